"""A restart answers from the snapshot only if a start without one would serve the same."""
import json
import os
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest
from harness import STORES, Wire
from snapshots import USED, fill, kept, stalled_start
from web import Web

LOOKUPS = [
    ["GET", "block:STONE"], ["GET", "Block:None"], ["GET", "Block#3"], ["GET", "Block#-1"], ["GET", "Block#99"],
    ["MGET", "Block:Stone", "Block:Gone", *(f"Block#{index}" for index in range(16))],
    ["EXISTS", "Block:Stone", "Block:Gone", "Block@Rock", "Block@rock"], ["TYPE", "Block@Rock"], ["TYPE", "Block:Gone"],
    ["TYPE", "Block:Stone"], ["INDEX.OF", "Block:gone"], ["INDEX.OF", "Block#3"], ["INDEX.OF", "Item:Filler0"],
    ["SMEMBERS", "Block@Type=Rock"], ["SMEMBERS", "Block@No"], ["SCARD", "block@Rock"],
    ["SISMEMBER", "Block@Rock", "STRASSE"], ["SISMEMBER", "Block@Rock", "Gone"], ["PING"], ["SELECT", 0],
    ["JSON.GET", "Block:Stone", "$.Tags.Type[0]"], ["JSON.GET", "Block:Stone", ".No"], ["JSON.GET", "Block:Gone"],
    ["CLIENT", "SETNAME", "a"], ["CLIENT", "GETNAME"], ["NOSUCH"], ["GET"],
]


@pytest.fixture
def town(game):
    fill(game)
    game.configure("watch: off")
    game.block("Stone", {"N": 1, "Tags": {"Type": ["Rock"]}})
    game.block("Straße", {"Parent": "Stone"})
    game.block("Gone", {"Parent": "Stone"})
    game.block("Ice", {"N": 1}, game.mod("cold"))
    game.archive("mods/hot.zip", {"manifest.json": {"Group": "T", "Name": "hot"}, "Server/Blocks/Lava.json": {"N": 1}})
    game.write("mods/Plugin_Data/config.json", {})
    return game


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_lookups_are_answered_before_the_load_and_the_rest_waits(town, how):
    daemon = town.serve()
    (town.folder / "base/Server/Blocks/Gone.json").unlink()
    daemon.ask("RELOAD")
    expected = [*map(lambda words, wire=Wire(daemon, 3): wire.ask(*words), LOOKUPS)]
    if how == signal.SIGKILL:
        assert kept(daemon) == ("sealed", None)
    daemon.stop(how)
    file = (town.folder / ".assetd/snapshot").stat()
    town.write("mods/Plugin_Data/config.json", {"Saved": True})
    town.write("base/server.log", "stopped")
    town.write("base/Server/Blocks/.Stone.json.swp", "")

    with stalled_start(town, listen=("unix:s", "http:127.0.0.1:0")) as daemon:
        wire, pipeline, wrong, leaver = Wire(daemon, 3), Wire(daemon), Wire(daemon), Wire(daemon)
        pipeline.socket.sendall(b"".join(Wire.encode(*words.split()) for words in (
            "GET Block:Ice", "STATUS", "MULTI", "GET Block:Ice", "EXEC")))
        wrong.socket.sendall(b"GET Blok:Stone\r\n")
        leaver.send("DBSIZE")
        leaver.close()
        assert [wire.ask(*words) for words in LOOKUPS] == expected
        assert pipeline.read() == '{"N":1}' and "load:" not in daemon.log
        web = Web(daemon)
        assert web.json("/v1/assets/Block/Ice") == {"N": 1} and web.status("/healthz") == 200
        web.connection.request("GET", "/metrics")
    assert b"assetd_generation 2" in web.connection.getresponse().read()
    assert json.loads(pipeline.read())["generation"] == 2
    assert [pipeline.read() for _ in range(3)] == ["OK", "QUEUED", ['{"N":1}']]
    assert 'did you mean "Block"' in wrong.read()
    assert kept(daemon) == ("sealed", None)
    assert (town.folder / ".assetd/snapshot").stat().st_ino == file.st_ino and "warning" not in daemon.log


def test_tokens_hold_from_the_first_answer(town):
    town.write("admin.token", "all")
    town.write("shop.token", "some")
    town.configure("token_file: admin.token\nrequire_token: true\n"
                   "tokens: {shop: {file: shop.token, read: {stores: [Item]}}}")
    town.serve().stop()
    with stalled_start(town) as daemon:
        wire = Wire(daemon)
        assert wire.ask("GET", "Block:Ice").startswith("NOAUTH")
        wire.ask("AUTH", "some")
        assert wire.ask("MGET", "Item:Filler0", "Block:Ice").startswith("NOPERM")
        assert wire.ask("EXISTS", "Item:Filler0") == 1
        wire.ask("AUTH", "all")
        assert wire.ask("GET", "Block:Ice") == '{"N":1}'


def test_an_edit_behind_the_snapshot_is_served_and_a_stop_meanwhile_is_clean(town):
    town.serve().stop()
    with stalled_start(town) as daemon:
        waiting = Wire(daemon)
        waiting.send("STATUS")
        daemon.process.terminate()
        assert waiting.read_to_end() == b""
    daemon.stop()
    with stalled_start(town) as daemon:
        town.block("Ice", {"N": 2}, "mods/cold")
        assert daemon.get("Block:Ice") == {"N": 1}
    assert daemon.generation() == 2 and daemon.get("Block:Ice") == {"N": 2}
    daemon.logged("warning: the snapshot differed")


def test_a_snapshot_that_is_cut_while_it_answers_only_makes_lookups_wait(town):
    town.serve().stop()
    with stalled_start(town) as daemon:
        wire = Wire(daemon)
        assert wire.ask("GET", "Block:Ice") == '{"N":1}'
        os.truncate(town.folder / ".assetd/snapshot", 0)
        wire.send("GET", "Block:Ice")
        assert daemon.refusal("NOSUCH").startswith("ERR")
    assert wire.read() == '{"N":1}' and kept(daemon) == ("sealed", None)


def rewrite_unseen(game):
    """As `cp -p` or `rsync --inplace -t` would: the same size, inode and modification time."""
    path = game.folder / "base/Server/Blocks/Stone.json"
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"1", b"2"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def relink(game):
    shutil.copytree(game.folder / "base", game.folder / "next")
    game.block("Stone", {"N": 2}, "next")
    (game.folder / "base").rename(game.folder / "former")
    (game.folder / "base").symlink_to("next")


def add_number(game):
    text = game.run("index", "export").stdout
    last = text.splitlines()[-1].split()
    game.write("numbers.txt", text + "\t".join([last[0], str(int(last[1]) + 1), "Imported"]) + "\n")
    assert game.run("index", "import", "numbers.txt").stdout.startswith("1 numbers added")


def forget_state(game):
    for path in (game.folder / ".assetd").iterdir():
        if not path.name.startswith("snapshot"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


CHANGES = {
    "content": (rewrite_unseen, "packs"),
    "new file": (lambda game: game.block("Deep/Er/New", {}), "packs"),
    "removal": (lambda game: (game.folder / "base/Server/Blocks/Gone.json").unlink(), "packs"),
    "renaming": (lambda game: os.rename(*(game.folder / f"base/Server/Blocks/{n}one.json" for n in "Gg")), "packs"),
    "patch variables": (lambda game: game.write("mods/cold/a.vars", {}), "packs"),
    "common": (lambda game: game.common("a.png", ""), "packs"),
    "manifest": (lambda game: game.mod("cold", DisabledByDefault=True), "packs"),
    "new mod": (lambda game: game.block("Stone", {}, game.mod("Plugin_Data")), "packs"),
    "archive": (lambda game: game.archive("mods/hot.zip", {"manifest.json": {"Group": "T", "Name": "hot"}}), "packs"),
    "link": (relink, "packs"),
    "settings": (lambda game: game.configure("watch: off", stores=STORES.replace("true}", "false}")), "settings"),
    "lasting": (lambda game: shutil.copy(game.folder / "packs.json", game.folder / ".assetd"), "settings"),
    "ledger": (add_number, "ledger"),
    "state": (forget_state, "ledger"),
    "damage": (lambda game: os.truncate(game.folder / ".assetd/snapshot", 5000), "damaged"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_after_any_change_the_snapshot_is_not_used(town, name):
    change, reason = CHANGES[name]
    daemon = town.serve()
    if name == "lasting":
        daemon.ask("PACK.REMOVE", "T:cold", "PERSIST")
        shutil.copy(town.folder / ".assetd/packs.json", town.folder)
        daemon.ask("PACK.FORGET", "T:cold")
        daemon.stop()
        daemon = town.serve()
    daemon.stop()
    assert (town.folder / ".assetd/snapshot.seal").exists()
    change(town)
    daemon = town.serve()
    daemon.logged(f"snapshot: not used for this start, since .*{reason}")
    assert USED not in daemon.log
    assert USED in daemon.restart(signal.SIGTERM).log


@pytest.mark.parametrize("arguments", [["--partial"], ["extra"], ["--mods", "extra"]])
def test_the_command_line_counts_as_settings(town, arguments):
    town.block("Stone", {}, "extra")
    town.serve().stop()
    assert "snapshot: not used" in town.serve(*arguments).log


def test_an_edit_that_no_load_has_taken_prevents_the_seal(town):
    daemon = town.serve()
    for number in range(2, 6):
        town.block("Stone", {"N": number})
        daemon.ask("RELOAD")
        # Mostly within one tick of the clock, so that only the content differs.
        town.block("Stone", {"N": -number})
        daemon = daemon.restart(signal.SIGTERM)
        assert daemon.get("Block:Stone") == {"N": -number} and USED not in daemon.log


def test_a_ledger_that_changes_under_the_daemon_prevents_the_seal(town):
    daemon = town.serve()
    assert kept(daemon) == ("sealed", None)
    with closing(sqlite3.connect(town.folder / ".assetd/ledger.db")) as ledger, ledger:
        ledger.execute("UPDATE indexes SET key = 'Other' WHERE key = 'Ice'")
    daemon.stop()
    result = town.run("serve", "--listen=unix:s", env=town.env)
    assert result.returncode == 2 and "ready" not in result.stderr


@pytest.mark.parametrize("words", [["REF.SET", "asset:Block:Stone", ".N", 2], ["PACK.REMOVE", "T:cold"],
                                   ["STORE.REGISTER", "Spell", '{"path": "Spells"}']])
def test_what_ends_with_the_daemon_is_not_served_from_the_snapshot(town, words):
    daemon = town.serve()
    before = daemon.values()
    daemon.ask(*words)
    daemon = daemon.restart(signal.SIGTERM)
    assert daemon.values() == before and USED not in daemon.log


@pytest.mark.parametrize("gate", ["auto", "manual"])
def test_a_last_good_value_is_served_early_only_with_its_history(town, gate):
    town.configure(f"watch: off\ncommit: {gate}")
    daemon = town.serve()
    town.block("Ice", "{", "mods/cold")
    daemon.ask("RELOAD")
    if gate == "manual":
        daemon.ask("GENERATION.COMMIT")
    daemon.stop()
    with stalled_start(town) as daemon:
        assert daemon.get("Block:Ice") == {"N": 1}
    daemon.stop()
    with closing(sqlite3.connect(town.folder / ".assetd/history.db")) as history, history:
        history.execute("CREATE TABLE meddling (a)")
    assert "since the history has changed" in town.serve().log
    town.daemons[-1].stop()
    for path in (town.folder / ".assetd").glob("history*"):
        path.unlink()
    daemon = town.serve()
    assert daemon.get("Block:Ice") is None and USED not in daemon.log


def test_a_hold_or_a_rollback_is_never_sealed(town):
    daemon = town.serve()
    town.block("Stone", {"N": 2})
    daemon.ask("RELOAD")
    daemon.ask("GENERATION.ROLLBACK", 1)
    daemon = daemon.restart(signal.SIGTERM)
    assert daemon.get("Block:Stone")["N"] == 1 and USED not in daemon.log
    assert kept(daemon) == ("current", "a change is held, or a rollback is in force")
