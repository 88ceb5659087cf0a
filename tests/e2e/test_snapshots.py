"""`assetd snapshot`, `get --snapshot`, and the commands that mapped readers use."""
import json
import os
import shutil
import signal

import pytest
from harness import Error, Wire, path_here
from snapshots import Snapshot, View, follow, kept

STONE = {"N": 1.5, "L": [1, {"N": 2}], "Tags": {"Type": ["Rock"]}, "States": {"On": {}}}


@pytest.fixture
def quarry(game):
    game.block("Stone", STONE)
    game.block("Straße", {"Parent": "Stone", "Text": "é\u0000"})
    game.block("Ice", {})
    game.write("base/Server/Sounds/Bell.json", {})
    return game


def snapshot(game, *arguments):
    result = game.run("snapshot", "out.snap", *arguments)
    assert result.returncode == 0, result.stderr
    return (game.folder / "out.snap").read_bytes()


def state_of(game):
    return {path: (path.read_bytes(), path.stat().st_ctime_ns)
            for path in (game.folder / ".assetd").rglob("*") if path.is_file()}


def view_of(daemon):
    text, delta = follow(Wire(daemon))
    return View(path_here(json.loads(text)["path"]).read_bytes(), delta)


def test_get_answers_from_a_snapshot_as_from_the_daemon(quarry):
    daemon = quarry.serve()
    (quarry.folder / "base/Server/Blocks/Ice.json").unlink()
    daemon.ask("RELOAD")
    snapshot(quarry, "--connect", "unix:s")
    questions = [["bLOCK:STRASSE"], ["Block:Stone", ".L[1]"], ["Block:Stone", "$..N"], ["Block:Stone", ".No"],
                 ["Block:Stone", "$["], ["Block:*Stone_States_On"], ["Block:Ice"], ["Block:"], ["Blok:Stone"],
                 ["Stone"], ["Sound#0"], ["Block#-1"], *([f"Block#{index}"] for index in range(9))]

    def answers(*source):
        results = [quarry.run("get", *source, *question) for question in questions]
        return [(result.returncode, result.stdout, result.stderr) for result in results]

    expected = answers("--connect", "unix:s")
    daemon.stop()
    for path in "base", ".assetd":
        shutil.rmtree(quarry.folder / path)
    quarry.write("assetd.yaml", "broken: [")
    assert answers("--snapshot", "out.snap") == expected
    assert json.loads(expected[0][1])["Text"] == "é\u0000" and expected[6][0] == 1


def test_the_same_values_and_ledger_give_the_same_bytes(quarry):
    daemon = quarry.serve()
    quarry.block("Stone", {**STONE, "N": 2})
    daemon.ask("RELOAD")
    quarry.block("Stone", json.dumps(STONE, indent=4))
    daemon.ask("RELOAD")
    fetched = snapshot(quarry, "--connect", "unix:s")
    assert snapshot(quarry) == fetched == (quarry.folder / ".assetd/snapshot").read_bytes()
    daemon.stop()
    shutil.copytree(quarry.folder / "base", quarry.folder / "elsewhere")
    shutil.rmtree(quarry.folder / "base")
    quarry.configure(packs="[]")
    before = state_of(quarry)
    assert snapshot(quarry, "elsewhere") == fetched
    assert state_of(quarry) == before


def test_offline_no_index_is_made_up(quarry):
    result = quarry.run("snapshot", "out.snap", "--json")
    assert json.loads(result.stdout)["without_index"] == 6 and not (quarry.folder / ".assetd").exists()
    result = quarry.run("get", "--snapshot", "out.snap", "Block#0")
    assert result.returncode == 1 and "no ledger" in result.stderr
    index = quarry.serve().ask("INDEX.OF", "Block:Ice")
    quarry.daemons[0].stop()
    quarry.block("Aaa", {"New": True})
    assert "1 in indexed stores has no index" in quarry.run("snapshot", "out.snap").stdout
    view = View((quarry.folder / "out.snap").read_bytes())
    assert [view.ask("index", "Block:Ice"), view.ask("index", "Block:Aaa"), view.get("Block#6")] == [index, None, None]
    assert view.get("Block:Aaa") == b'{"New":true}'


def test_a_bad_ledger_or_target_is_refused_and_errors_are_told(quarry):
    quarry.block("Broken", "{")
    assert "1 error" in quarry.run("snapshot", "out.snap").stderr
    before = quarry.archive("mod.zip", {"a": "b"}).read_bytes()
    for target in "mod.zip", "base":
        result = quarry.run("snapshot", target)
        assert result.returncode == 2 and "is not replaced" in result.stderr
    assert (quarry.folder / "mod.zip").read_bytes() == before
    quarry.write(".assetd/ledger.db", "not a ledger")
    result = quarry.run("snapshot", "other.snap")
    assert result.returncode == 2 and "ledger.db" in result.stderr and not (quarry.folder / "other.snap").exists()


@pytest.mark.parametrize("spoil, reason", [
    (lambda data: data[:-1], "cut short"), (lambda data: b"", "empty"), (lambda data: b"{}" * 99, "not a snapshot"),
    (lambda data: data.replace(b"Rock", b"Rick"), "checksum"), (lambda data: data + b"\n", "longer"),
    (lambda data: data[:8] + b"\2" + data[9:], "later release")])
def test_a_spoilt_file_is_refused_and_the_daemon_makes_its_own_again(quarry, spoil, reason):
    quarry.serve().stop()
    file = quarry.folder / ".assetd/snapshot"
    good = file.read_bytes()
    file.write_bytes(spoil(good))
    result = quarry.run("get", "--snapshot", file, "Block:Ice")
    assert (result.returncode, result.stdout) == (2, "") and reason in result.stderr
    daemon = quarry.serve()
    daemon.logged(f"warning: .*{reason}.*made again")
    assert kept(daemon)[0] == "current" and file.read_bytes() == good
    file.write_bytes(spoil(good)[:-1])
    assert view_of(daemon).whole.data == good


def test_a_link_or_a_pipe_in_its_place_is_replaced_and_not_followed(quarry):
    victim = quarry.write("victim", "precious")
    (quarry.folder / ".assetd").mkdir()
    (quarry.folder / ".assetd/snapshot.new").symlink_to(victim)
    os.mkfifo(quarry.folder / ".assetd/snapshot")
    os.mkfifo(quarry.folder / ".assetd/snapshot.seal")
    assert view_of(quarry.serve()).get("Block:Ice") == b"{}" and victim.read_text() == "precious"


def test_a_failure_to_write_is_told_and_passes(quarry):
    (quarry.folder / ".assetd/snapshot.new").mkdir(parents=True)
    daemon = quarry.serve()
    assert "cannot write" in daemon.refusal("SNAPSHOT.FOLLOW") and daemon.get("Block:Ice") == {}
    assert kept(daemon)[0] == "failing" and "snapshot_failing:1" in daemon.ask("INFO")
    (quarry.folder / ".assetd/snapshot.new").rmdir()
    daemon.logged("the snapshot is written again")
    assert view_of(daemon).get("Block:Ice") == b"{}"


def test_a_follower_gets_only_what_changed_as_soon_as_it_does(quarry):
    quarry.configure("watch: off")
    daemon = quarry.serve()
    wire = Wire(daemon)
    first = json.loads(follow(wire)[0])
    whole = path_here(first["path"]).read_bytes()
    assert (first["id"], first["bytes"], first["changed"]) == (Snapshot(whole).id, len(whole), True)
    for wait in [], [1]:
        text, delta = follow(wire, first["id"], first["cursor"], *wait)
        assert (json.loads(text), delta) == ({**first, "changed": False}, None)
    assert json.loads(follow(wire, first["id"], "0123456789ab-1", 0)[0]) == first

    wire.send("SNAPSHOT.FOLLOW", first["id"], first["cursor"], 0)
    quarry.block("Ice", {"Tags": {"Type": ["Rock"]}})
    daemon.ask("RELOAD")
    text, delta = wire.read()
    view = View(whole, delta.encode("utf-8", "surrogateescape"))
    assert json.loads(text)["cursor"] == daemon.json("STATUS")["cursor"]
    assert [record.key for record in view.delta.keys("Block")] == ["Ice"]
    assert view.ask("tagged", "Block@Type=Rock") == daemon.ask("SMEMBERS", "Block@Type=Rock")

    # Without anyone asking, the file catches up.
    assert kept(daemon)[0] == "current"
    assert View(path_here(first["path"]).read_bytes()).get("Block:Ice") == view.get("Block:Ice")
    assert daemon.refusal("SNAPSHOT.READ", first["id"], 0, 1).startswith("GONE")


@pytest.mark.parametrize("change", ["large", "rules"])
def test_a_change_that_no_delta_can_hold_gives_a_new_file(quarry, change):
    quarry.configure("limits: {client_queue_bytes: 64KiB}")
    daemon = quarry.serve()
    before = view_of(daemon)
    if change == "large":
        quarry.block("Ice", {"Text": "x" * 40000})
        daemon.ask("RELOAD")
    else:
        daemon.ask("STORE.REGISTER", "Spell", json.dumps({"path": "Spells", "builtin": {"Fire": {}}}))
    view = view_of(daemon)
    assert view.delta is None and view.whole.id != before.whole.id
    assert view.get("Block:Ice" if change == "large" else "Spell:Fire")
    assert snapshot(quarry, "--connect", "unix:s") == view.whole.data


def test_a_snapshot_has_what_is_served_and_not_what_is_held(quarry):
    quarry.configure("commit: manual")
    daemon = quarry.serve()
    quarry.block("Ice", {"N": 2})
    daemon.ask("RELOAD")
    assert View(snapshot(quarry, "--connect", "unix:s")).get("Block:Ice") == b"{}"
    daemon.ask("GENERATION.COMMIT")
    assert view_of(daemon).get("Block:Ice") == b'{"N":2}'
    daemon.ask("GENERATION.ROLLBACK", 1)
    daemon.stop(signal.SIGTERM)
    assert View((quarry.folder / ".assetd/snapshot").read_bytes()).get("Block:Ice") == b"{}"


def test_wrong_requests_are_refused(quarry):
    quarry.write("shop.token", "some")
    quarry.configure("tokens: {shop: {file: shop.token, read: {stores: [Sound]}}}")
    daemon = quarry.serve()
    info = daemon.json("SNAPSHOT.SAVE")
    wire = Wire(daemon)
    assert wire.bytes("SNAPSHOT.READ", info["id"], 0, 8) == b"ASSETDSN"
    assert wire.bytes("SNAPSHOT.READ", info["id"], info["bytes"], 8) == b""
    for words in (["READ", info["id"], -1, 1], ["READ", info["id"], info["bytes"] + 1, 1], ["READ", info["id"], 0, "x"],
                  ["FOLLOW", "id"], ["FOLLOW", "id", "cursor", -1]):
        assert daemon.refusal(f"SNAPSHOT.{words[0]}", *words[1:]).startswith("ERR")
    wire.ask("AUTH", "some")
    for words in ["SNAPSHOT.SAVE"], ["SNAPSHOT.FOLLOW"], ["SNAPSHOT.READ", info["id"], 0, 8]:
        reply = wire.ask(*words)
        assert isinstance(reply, Error) and reply.startswith("NOPERM")
