"""The state folder may have come with a mod, so nothing in it leads out of it."""
import os
import socket
import sqlite3
from contextlib import closing

import pytest
from harness import ROOT
from worlds import spawn

LEDGER = ROOT / "tests/formats/ledger-1.db"
ID = "74aac8e0"


@pytest.fixture
def outside(game):
    """Holds a ledger, so that SQLite would be glad to write there."""
    game.block("New", {})
    game.write(".assetd/ledger.db", LEDGER.read_bytes())
    (game.folder / ".assetd/backups").mkdir()
    file = game.write("outside/file", LEDGER.read_bytes())
    yield file.parent
    assert os.listdir(file.parent) == ["file"] and file.read_bytes() == LEDGER.read_bytes()


def plant(game, name, target):
    """A link, or without a target a pipe."""
    path = game.folder / ".assetd" / name
    if path.is_dir():
        path.rmdir()
    path.unlink(missing_ok=True)
    path.symlink_to(game.folder / "outside" / target) if target else os.mkfifo(path)


@pytest.mark.parametrize("target", ["file", "missing", None])
@pytest.mark.parametrize("name", ["lock", "ledger.db", "ledger.db-journal", "ledger.db-wal", "ledger.db-shm"])
def test_a_link_or_pipe_in_place_of_what_is_needed_stops_the_start(game, outside, name, target):
    plant(game, name, target)
    for words in ["serve --listen unix:s", "index import -", *["index export"] * (name != "lock")]:
        result = game.run(*words.split(), input="Block 9 Other")
        assert result.returncode == 2 and f".assetd/{name} is {'a link' if target else 'not a plain'}" in result.stderr


@pytest.mark.parametrize("target", ["file", None])
def test_one_in_place_of_anything_else_is_replaced(game, outside, target):
    kept = ["ids", f"served-{ID}", f"backups/ledger-{ID}.1.db"]
    for name in [*kept, "backups/ledger.new", "backups/ledger.new-journal"]:
        plant(game, name, target)
    daemon = game.serve()
    spawn(daemon)
    daemon.stop()
    assert "not backed up" not in daemon.log
    for name in kept:
        assert (game.folder / ".assetd" / name).is_file() and not (game.folder / ".assetd" / name).is_symlink()


def test_a_new_ledger_is_not_drafted_through_a_link(game, outside):
    (game.folder / ".assetd/ledger.db").unlink()
    for name in ["ledger.db.new", "ledger.db.new-journal", "ledger.db-journal", "ledger.db-wal"]:
        plant(game, name, "file")
    assert game.serve().ask("INDEX.OF", "Block:New") == 2


def test_backups_go_through_no_link(game, outside):
    plant(game, "backups", ".")
    game.serve().logged("not backed up: .assetd/backups is a link")


def test_a_lock_with_a_second_name_is_not_written(game, outside):
    os.link(outside / "file", game.folder / ".assetd/lock")
    game.serve()
    assert "is locked" in game.run("serve", "--listen", "unix:t").stderr


def test_the_socket_is_no_link_either(game, outside):
    game.configure("listen: [unix:.assetd/assetd.sock]")
    with socket.socket(socket.AF_UNIX) as other:
        other.bind(str(game.folder / "other"))
        other.listen()
        other.setblocking(False)
        plant(game, "assetd.sock", "../other")
        assert [game.run(word).returncode for word in ("serve", "status", "conflicts")] == [2, 2, 0]
        with pytest.raises(BlockingIOError):
            other.accept()


def test_a_journal_that_names_another_file_is_refused(game, outside):
    magic, name = bytes.fromhex("d9d505f920a163d7"), bytes(outside / "file")
    game.write(".assetd/ledger.db-journal",
               magic + bytes(504) + name + len(name).to_bytes(4, "big") + sum(name).to_bytes(4, "big") + magic)
    result = game.run("serve", "--listen", "unix:s")
    assert result.returncode == 2 and "no journal that assetd wrote" in result.stderr


@pytest.mark.parametrize("sql", [
    "UPDATE ledger SET id = '/../../x'",
    "DROP TABLE ledger; CREATE VIEW ledger AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) "
    "SELECT max(id) AS id FROM n",
], ids=["a path as its id", "an endless view"])
def test_a_ledger_is_only_data(game, outside, sql):
    with closing(sqlite3.connect(game.folder / ".assetd/ledger.db")) as ledger:
        ledger.executescript(sql)
    result = game.run("serve", "--listen", "unix:s")
    assert result.returncode == 2 and "ledger.db" in result.stderr


def test_the_folder_itself_may_be_the_users_link(game):
    (game.folder / "elsewhere").mkdir()
    (game.folder / ".assetd").symlink_to("elsewhere")
    game.serve().stop()
    assert len([*game.folder.glob("elsewhere/backups/*.1.db")]) == 1
