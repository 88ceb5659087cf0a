import re
import resource
import shutil
import signal
import sqlite3

import pytest
import redis
from harness import STORES


def table(daemon):
    return daemon.json("INDEX.TABLE", "Block")


def test_no_number_moves_or_is_reused(game):
    game.block("Stone", {})
    game.block("Ice", {"Cold": True}, game.mod("a"))
    daemon = game.serve()
    before = table(daemon)
    assert before["keys"] == ["Empty", "Unknown", "Ice", "Stone"]
    assert "NEW INDEX LEDGER" in daemon.log and before["id"] in daemon.log
    daemon.stop(signal.SIGKILL)

    shutil.move(game.folder / "mods/a", game.folder / "a")
    game.block("Aaa", {})
    daemon = game.serve()
    assert table(daemon) == {"id": before["id"], "keys": [*before["keys"], "Aaa"], "placeholders": [2]}
    assert "NEW INDEX LEDGER" not in daemon.log
    assert (daemon.get("Block#2"), daemon.get("Block:Ice")) == ({"Solid": True}, None)
    assert daemon.ask("INDEX.OF", "Block:ICE") == 2 and daemon.json("ASSET.INFO", "Block#2")["placeholder"]

    shutil.move(game.folder / "a", game.folder / "mods/a")
    daemon.serves("Block#2", {"Cold": True})


def test_a_second_daemon_on_the_state_is_refused(game):
    daemon = game.serve()
    second = game.run("serve", "--listen", "unix:s")
    assert second.returncode == 2 and f"process {daemon.process.pid}" in second.stderr
    assert daemon.client().ping()


def execute(sql):
    def damage(path):
        connection = sqlite3.connect(path)
        connection.executescript(sql)
        connection.close()
    return damage


@pytest.mark.parametrize("damage", [
    lambda path: path.write_bytes(b""),
    lambda path: path.write_bytes(b"garbage" * 1000),
    lambda path: path.write_bytes(path.read_bytes()[:-4096]),
    lambda path: path.write_bytes(path.read_bytes().replace(b"Stone", b"Stole", 1)),
    execute("DELETE FROM indexes WHERE number = 1"),
    execute("DELETE FROM indexes WHERE number = 2"),
    execute("DELETE FROM indexes"),
    execute("PRAGMA user_version = 2"),
], ids=["emptied", "overwritten", "cut", "changed", "gap", "last lost", "all lost", "newer format"])
def test_a_damaged_ledger_stops_the_daemon_and_its_backup_restores_it(game, damage):
    game.block("Stone", {})
    game.serve().stop()
    ledger = game.folder / ".assetd/ledger.db"
    damage(ledger)
    damaged = ledger.read_bytes()
    game.block("Aaa", {})
    result = game.run("serve", "--listen", "unix:s")
    assert result.returncode == 2 and "ledger.db" in result.stderr
    assert ledger.read_bytes() == damaged

    [backup] = game.folder.glob(".assetd/backups/*.1.db")
    shutil.copy(backup, ledger)
    assert table(game.serve())["keys"] == ["Empty", "Unknown", "Stone", "Aaa"]


def test_backups_rotate(game):
    game.configure("ledger_backups: 2")
    for key in "ABC":
        game.block(key, {})
        game.serve().stop()
    counts = [sqlite3.connect(path).execute("SELECT count(*) FROM indexes").fetchone()[0]
              for path in sorted(game.folder.glob(".assetd/backups/*"))]
    assert counts == [5, 4]


def test_ledger_id_guards_against_a_missing_or_foreign_ledger(game):
    daemon = game.serve()
    game.configure(f"ledger_id: '{table(daemon)['id']}'")
    daemon.stop()
    game.serve().stop()
    missing = game.run("serve", "--state", "elsewhere", "--listen", "unix:s")
    assert missing.returncode == 2 and not (game.folder / "elsewhere/ledger.db").exists()
    game.configure("ledger_id: abc")
    foreign = game.run("serve", "--listen", "unix:s")
    assert foreign.returncode == 2 and "expects abc" in foreign.stderr


def test_a_number_that_cannot_be_saved_is_never_seen(game):
    game.block("Stone", {"N": 1})
    daemon = game.serve()
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    game.block("Ice", {})
    with pytest.raises(redis.ResponseError, match="cannot write the index ledger"):
        daemon.ask("RELOAD")
    assert daemon.ask("INDEX.OF", "Block:Ice") is None and daemon.get("Block:Stone") == {"N": 1}
    assert "ledger" in daemon.json("STATUS")["reload_error"]

    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    daemon.serves("Block#3", {})
    assert daemon.json("STATUS")["reload_error"] is None


def grow_and_put_back(game, settings="", stop=signal.SIGTERM):
    """Returns the ledger's text from before the older copy came back."""
    game.configure(settings)
    game.serve().stop()
    older = (game.folder / ".assetd/ledger.db").read_bytes()
    daemon = game.serve()
    for key in ("Zinc", "Amber"):
        game.block(key, {})
        daemon.ask("RELOAD")
    daemon.stop(stop)
    newer = game.run("index", "export").stdout
    game.write(".assetd/ledger.db", older)
    return newer


def stored(game):
    return {path: path.read_bytes() for path in game.folder.glob(".assetd/**/ledger*.db")}


def refusal_to_start(game):
    before = stored(game)
    result = game.run("serve", "--listen", "unix:s")
    assert result.returncode == 2 and "is older than" in result.stderr and stored(game) == before
    return result.stderr


def forget_what_was_served(game):
    """As in a folder that an earlier release has written."""
    [served] = game.folder.glob(".assetd/served-*")
    served.unlink()


@pytest.mark.parametrize("has_tally", [True, False])
def test_an_older_ledger_stops_the_start_and_the_named_backup_mends_it(game, has_tally):
    grow_and_put_back(game)
    if not has_tally:
        forget_what_was_served(game)
    advice = refusal_to_start(game)
    assert "2 of the 4 numbers of the store block" in advice
    shutil.copy(game.folder / re.search(r"copy the backup (\S+)", advice)[1], game.folder / ".assetd/ledger.db")
    assert table(game.serve())["keys"][2:] == ["Zinc", "Amber"]


def test_it_is_noticed_without_backups_and_a_newer_export_mends_it(game):
    newer = grow_and_put_back(game, "ledger_backups: 0", signal.SIGKILL)
    assert "no backup here" in refusal_to_start(game)
    assert game.run("index", "import", "-", input=newer).returncode == 0
    assert table(game.serve())["keys"][2:] == ["Zinc", "Amber"]


def test_the_numbers_can_be_given_up_on_purpose(game):
    grow_and_put_back(game)
    for path in re.search(r"move (\S+) and (\S+) away", refusal_to_start(game)).groups():
        shutil.move(game.folder / path, game.folder)
    assert table(game.serve())["keys"][2:] == ["Amber", "Zinc"]


@pytest.mark.parametrize("has_tally", [True, False])
def test_an_import_that_parts_from_what_was_served_replaces_no_backup(game, has_tally):
    grow_and_put_back(game)
    if not has_tally:
        forget_what_was_served(game)
    backups = {path: data for path, data in stored(game).items() if path.parent.name == "backups"}
    result = game.run("index", "import", "-", input="Block 2 Amber\nBlock 3 Zinc\nBlock 4 More")
    assert result.returncode == 0 and "will not start yet" in result.stderr and backups.items() <= stored(game).items()
    assert "other keys among the first 4" in refusal_to_start(game)


def test_a_ledger_from_before_a_renaming_is_older_too(game):
    stone = game.block("Stone", {})
    game.serve().stop()
    older = (game.folder / ".assetd/ledger.db").read_bytes()
    stone.rename(stone.with_name("Rock.json"))
    game.configure("ledger_backups: 0", stores=STORES.replace("Blocks", "Blocks\n    aliases: {Stone: Rock}"))
    game.serve().stop()
    game.configure()
    game.serve().stop()
    game.write(".assetd/ledger.db", older)
    assert "other keys" in refusal_to_start(game)


def test_a_missing_ledger_is_made_anew_and_the_lost_ones_record_is_kept(game):
    grow_and_put_back(game)
    older = (game.folder / ".assetd/ledger.db").rename(game.folder / "older.db")
    daemon = game.serve()
    daemon.stop()
    assert "NEW INDEX LEDGER" in daemon.log
    older.rename(game.folder / ".assetd/ledger.db")
    refusal_to_start(game)


def test_a_damaged_tally_or_backup_does_not_stop_the_right_ledger(game):
    game.serve().stop()
    for path in [*game.folder.glob(".assetd/served-*"), *game.folder.glob(".assetd/backups/*")]:
        path.write_text("garbage")
    assert "cannot be read" in game.serve().log


def test_an_older_ledger_that_is_copied_under_a_running_daemon_is_not_added_to(game):
    game.configure("watch: off")
    game.serve().stop()
    older = (game.folder / ".assetd/ledger.db").read_bytes()
    game.block("Zinc", {})
    game.serve().stop()
    daemon = game.serve()
    game.write(".assetd/ledger.db", older)
    game.block("Amber", {})
    assert "replaced by an older one" in daemon.refusal("RELOAD")
    daemon.stop()
    assert "copy the backup" in refusal_to_start(game)
