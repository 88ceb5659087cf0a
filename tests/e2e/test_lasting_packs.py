"""PERSIST on PACK.ADD and PACK.REMOVE, and `assetd pack`."""
import errno
import itertools
import json
import os
import shutil
import signal

import pytest
import redis
from failures import NEVER, Disk
from web import LISTEN, TOKEN, Web

SETTINGS = "pack_folders: [extra]\nremoval_grace_ms: 0\n"
FILE = ".assetd/packs.json"


@pytest.fixture
def game(game):
    game.configure(SETTINGS)
    game.block("Stone", {"By": "base"})
    game.block("Stone", {"By": "a"}, game.mod("a"))
    game.write("extra/event/manifest.json", {"Group": "T", "Name": "Event"})
    game.block("Stone", {"By": "event"}, "extra/event")
    return game


@pytest.fixture
def daemon(game):
    """With the mod removed and the event added, for good."""
    daemon = game.serve()
    daemon.ask("PACK.REMOVE", "T:a", "PERSIST")
    daemon.ask("PACK.ADD", "event", "persist")
    return daemon


def restart(daemon, *arguments):
    daemon.stop(signal.SIGKILL)
    return daemon.game.serve(*arguments)


def lasting(daemon):
    return [(change["change"], change["name"], change["in_force"]) for change in daemon.json("PACK.PERSISTED")]


def repoint(link, target):
    link.with_name(".new").symlink_to(target)
    link.with_name(".new").rename(link)


def test_changes_outlast_a_kill_and_can_be_seen_but_not_by_tools_without_a_daemon(game, daemon):
    daemon = restart(daemon)
    assert [(pack["name"], pack.get("persisted")) for pack in daemon.json("PACK.LIST")] == [
        ("base", None), ("T:Event", True)]
    assert lasting(daemon) == [("remove", "T:a", True), ("add", "T:Event", True)]
    assert '"T:a" (mods/a) was removed with PERSIST' in daemon.log
    assert game.values()["Block:Stone"] == {"By": "a"}
    game.block("Stone", {"By": "edit"}, "extra/event")
    daemon.serves("Block:Stone", {"By": "edit"})

    daemon.ask("PACK.ADD", "mods/a", "PERSIST")
    daemon.ask("PACK.REMOVE", "T:Event", "PERSIST")
    daemon = restart(daemon)
    assert (daemon.packs(), lasting(daemon)) == (["base", "T:a"], [])


def test_a_change_without_persist_ends_with_the_daemon_even_if_it_undoes_a_lasting_one(daemon):
    daemon.ask("PACK.ADD", "a")
    daemon.ask("PACK.REMOVE", "T:Event")
    daemon.ask("RELOAD")
    assert daemon.packs() == ["base", "T:a"]
    assert lasting(daemon) == [("remove", "T:a", False), ("add", "T:Event", False)]
    assert restart(daemon).packs() == ["base", "T:Event"]


def test_repeating_a_change_with_persist_makes_it_last_and_keeps_the_order(game):
    game.block("Stone", {"By": "late"}, "extra/late")
    daemon = game.serve()
    changes = [("PACK.REMOVE", "T:a"), ("PACK.ADD", "event"), ("PACK.ADD", "late")]
    for change in changes:
        daemon.ask(*change)
    assert not (game.folder / FILE).exists()
    for _ in range(2):
        for change in [*reversed(changes), *changes]:
            assert daemon.json(*change, "PERSIST")["loaded"] == []
        daemon = restart(daemon)
        assert daemon.packs() == ["base", "T:Event", "late"] and len(lasting(daemon)) == 3
    for words in [(), ("PERSIST",), ("PERSIST",)]:
        daemon.ask("PACK.REMOVE", "T:Event", *words)
    assert restart(daemon).packs() == ["base", "late"]


def test_what_is_refused_leaves_the_file_alone(game, daemon):
    before = (game.folder / FILE).read_bytes()
    game.write("extra/broken.zip", "no archive")
    game.write(os.fsdecode(b"mods/caf\xe9/manifest.json"), {"Group": "T", "Name": "Cafe"})
    daemon.ask("PACK.CREATE", "mine")
    for *words, reason in [("PACK.REMOVE", "mine", "in memory"), ("PACK.ADD", "mine", "in memory"),
                           ("PACK.REMOVE", "base", "listed in"), ("PACK.REMOVE", "typo", "unknown pack"),
                           ("PACK.REMOVE", "event", "unknown pack"), ("PACK.REMOVE", "T:Cafe", "UTF-8"),
                           ("PACK.ADD", "broken.zip", "cannot open"), ("PACK.ADD", "../base", "inside the")]:
        assert reason in daemon.refusal(*words, "PERSIST")
    assert "only option is PERSIST" in daemon.refusal("PACK.REMOVE", "T:Event", "FOREVER")
    assert "no lasting change" in daemon.refusal("PACK.FORGET", "base")
    assert daemon.packs() == ["base", "T:Cafe", "T:Event", "mine"]
    assert (game.folder / FILE).read_bytes() == before


def test_a_failure_at_any_write_changes_nothing(game):
    game.configure(SETTINGS + "ledger_backups: 0")
    disk = Disk(game)
    daemon = disk.serve(game)
    daemon.ask("PACK.REMOVE", "T:a", "PERSIST")
    before = (game.folder / FILE).read_bytes()
    reasons = []
    for calls in itertools.count():
        game.block(f"New{calls}", {}, "extra/event")
        disk.fail_after(calls, -errno.ENOSPC)
        try:
            daemon.ask("PACK.ADD", "event", "PERSIST")
        except redis.ResponseError as error:
            reasons.append(str(error))
        else:
            if not disk.has_failed_once():
                break
            daemon.ask("PACK.REMOVE", "T:Event", "PERSIST")  # Some calls may fail without harm.
        assert (daemon.packs(), len(lasting(daemon))) == (["base"], 1)
        assert (game.folder / FILE).read_bytes() == before
    disk.fail_after(NEVER)
    assert "packs.json" in reasons[0] and "ledger" in reasons[-1]
    assert restart(daemon).packs() == ["base", "T:Event"]


def test_it_does_not_matter_how_the_daemon_is_started(game, daemon):
    (game.folder / "alias").symlink_to(".")
    for arguments in [("-c", game.folder / "assetd.yaml"), ("-c", "base/../alias/assetd.yaml")]:
        daemon = restart(daemon, *arguments)
        assert daemon.packs() == ["base", "T:Event"]
        daemon.ask("PACK.REMOVE", "T:a", "PERSIST")
        daemon.ask("PACK.ADD", "event", "PERSIST")
    daemon.stop()
    daemon = game.serve("-c", "../assetd.yaml", listen=[f"unix:{game.folder}/s"], wrapper=["env", "-C", "base"])
    assert daemon.packs() == ["base", "T:Event"] and len(lasting(daemon)) == 2

    game.write("assetd.yaml", (game.folder / "assetd.yaml").read_text().replace("[mods]", "[alias/mods]"))
    daemon.ask("RELOAD")
    assert daemon.packs() == ["base", "T:Event"]


def test_changes_follow_a_link_to_the_next_release(game):
    for release in "one", "two":
        for part in "base", "mods", "extra":
            shutil.copytree(game.folder / part, game.folder / release / part)
        game.write(f"{release}/assetd.yaml", (game.folder / "assetd.yaml").read_text())
        game.block("Stone", {"By": release}, f"{release}/extra/event")
    repoint(game.folder / "current", "one")
    arguments = "-c", "current/assetd.yaml", "--state", "state"
    daemon = game.serve(*arguments)
    daemon.ask("PACK.REMOVE", "T:a", "PERSIST")
    daemon.ask("PACK.ADD", "event", "PERSIST")
    repoint(game.folder / "current", "two")
    daemon.serves("Block:Stone", {"By": "two"})
    daemon = restart(daemon, *arguments)
    assert (daemon.packs(), daemon.get("Block:Stone")) == (["base", "T:Event"], {"By": "two"})


def test_a_removed_mod_stays_out_after_it_or_its_folder_was_away(game, daemon):
    (game.folder / "mods/a").rename(game.folder / "away")
    game.write("assetd.yaml", (game.folder / "assetd.yaml").read_text().replace("[mods]", "[]"))
    daemon = restart(daemon)
    assert daemon.codes() == ["config"] and lasting(daemon)[0] == ("remove", "T:a", False)
    daemon.ask("PACK.ADD", "event", "PERSIST")
    game.configure(SETTINGS)
    (game.folder / "away").rename(game.folder / "mods/a")
    daemon.ask("RELOAD")
    assert (daemon.packs(), daemon.codes()) == (["base", "T:Event"], [])
    daemon = restart(daemon)
    assert daemon.packs() == ["base", "T:Event"]
    daemon.ask("PACK.FORGET", "mods/a")
    assert daemon.packs() == restart(daemon).packs() == ["base", "T:a", "T:Event"]


@pytest.mark.parametrize("words", [("PACK.REMOVE", "T:Event", "PERSIST"), ("PACK.REMOVE", "event", "PERSIST"),
                                   ("PACK.FORGET", "T:Event")])
def test_an_added_pack_that_has_gone_is_a_problem_and_can_be_dropped(game, daemon, words):
    daemon.stop()
    shutil.rmtree(game.folder / "extra")
    daemon = game.serve()
    assert daemon.codes() == ["unreadable"]
    daemon.ask(*words)
    assert daemon.codes() == [] and lasting(restart(daemon)) == [("remove", "T:a", True)]


def test_an_added_link_is_followed_but_never_out_of_the_configured_folders(game):
    link = game.folder / "extra/now"
    game.block("Stone", {"By": "next"}, "extra/next")
    game.block("Stone", {"By": "outside"}, "outside")
    repoint(link, "event")
    daemon = game.serve()
    daemon.ask("PACK.ADD", "now", "PERSIST")
    repoint(link, "../outside")
    daemon.serves("Block:Stone", {"By": "a"})
    daemon = restart(daemon)
    assert (daemon.get("Block:Stone"), daemon.codes()) == ({"By": "a"}, ["config"])
    repoint(link, "next")
    daemon.serves("Block:Stone", {"By": "next"})


def test_a_mod_is_brought_back_through_a_pack_folder_that_holds_the_mods(game):
    game.configure("pack_folders: [.]")
    daemon = game.serve()
    daemon.ask("PACK.REMOVE", "T:a", "PERSIST")
    daemon.ask("PACK.ADD", "mods/a", "PERSIST")
    assert (daemon.packs(), lasting(daemon)) == (["base", "T:a"], [])


def entries(count=1, **members):
    change = {"change": "add", "name": "x", "folder": "extra", "real_folder": "/none", "pack": "event", **members}
    return json.dumps({"version": 1, "changes": [change] * count})


def test_an_entry_cannot_name_a_folder_of_its_own(game):
    game.write(FILE, "\ufeff" + entries(folder="base", real_folder=str(game.folder / "base"), pack="Server"))
    daemon = game.serve()
    assert (daemon.packs(), daemon.codes()) == (["base", "T:a"], ["config"])


def test_a_damaged_file_refuses_the_start_and_says_how_to_go_on(game):
    def refusal():
        result = game.run("serve", "--listen", "unix:s")
        assert result.returncode == 2 and "packs.json" in result.stderr and "move it away" in result.stderr
        return result.stderr

    for content, reason in [("", "not JSON"), (entries()[:-2], "not JSON"), ("[]", "lacks"),
                            ('{"version": 1}', "lacks"), ('{"version": 2}', "later assetd"),
                            ('{"version": 1, "changes": [7]}', "entry 1"), (entries(change="remov"), '"change"'),
                            (entries(pack="../base"), '"pack"'), (entries(pack="/base"), '"pack"'),
                            (entries(pack=None), '"pack"'), (entries(1001), "more than 1000"),
                            (" " * 2**20 + entries(), "too large")]:
        game.write(FILE, content)
        assert reason in refusal()
    assert game.run("check").returncode == 0
    repoint(game.folder / FILE, game.write("elsewhere", entries()))
    assert "a link" in refusal()
    (game.folder / FILE).unlink()
    assert game.serve().packs() == ["base", "T:a"]


def test_the_command_line(game):
    def pack(*words):
        result = game.run("pack", *words, "--connect", "unix:s")
        return result.returncode, result.stdout + result.stderr

    assert pack("list")[0] == 2
    game.write("extra/bad/Server/Blocks/Bad.json", "{")
    daemon = game.serve()
    assert pack("remove", "T:a", "--persist") == (0, "removed T:a for good: generation 2, 1 loaded, 0 removed\n")
    assert json.loads(pack("add", "./extra/event/", "--json")[1])["loaded"] == ["Block:Stone"]
    assert pack("list") == (0, "base  base\nT:Event  extra/event\n\nLasting changes:\nremove  T:a  mods/a\n")
    assert json.loads(pack("list", "--json")[1]) == {
        "packs": daemon.json("PACK.LIST"), "persisted": daemon.json("PACK.PERSISTED")}
    status, text = pack("add", "bad")
    assert status == 1 and "until the daemon ends" in text and "Bad.json:1:1: error: " in text
    assert [pack(*words.split())[0] for words in (
        "remove typo", "forget T:a", "forget T:a", "add", "drop x", "list x", "list --persist")] == [
            1, 0, 1, 2, 2, 2, 2]


def test_the_routes_and_the_command_line_need_the_token_over_tcp(game):
    game.write("token", "sesame")
    game.configure(SETTINGS + "token_file: token")
    daemon = game.serve(listen=[*LISTEN, "tcp:127.0.0.1:0"])
    web = Web(daemon)
    for method, path, packs, count in [("POST", "/v1/packs?path=event&persist", ["T:a", "T:Event"], 1),
                                       ("DELETE", "/v1/packs/T:a?persist", ["T:Event"], 2),
                                       ("DELETE", "/v1/persisted/mods%2Fa", ["T:a", "T:Event"], 1)]:
        assert web.status(path, method) == 401
        web.json(path, method, headers=TOKEN)
        assert (daemon.packs()[1:], len(web.json("/v1/persisted"))) == (packs, count)
    web.close()
    words = "pack", "remove", "T:a", "--connect", f"127.0.0.1:{daemon.port}"
    assert [game.run(*words, *more).returncode for more in [(), ("--token-file", "token")]] == [2, 0]
