import resource
import shutil
import signal
import sqlite3

import pytest
import redis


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
