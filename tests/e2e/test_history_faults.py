"""A history that is lost, damaged or cannot be written. None of that ever costs a number."""
import errno
import os
import shutil
import signal
import sqlite3
from contextlib import closing, contextmanager

import pytest
import redis
from harness import IS_SANITIZED
from test_crashes import NEVER, Disk

QUIET = "watch: off\nremoval_grace_ms: 0\nledger_backups: 0\n"


def history(game):
    return game.folder / ".assetd/history.db"


def numbered(daemon):
    return daemon.json("INDEX.TABLE", "Block")["keys"][2:]


def change(game, statement):
    with closing(sqlite3.connect(history(game))) as database, database:
        assert database.execute(statement).rowcount


def overwrite(game, start, end):
    content = history(game).read_bytes()
    history(game).write_bytes(content[:start] + b"\xa5" * len(content[start:end]) + content[end:])


def link(game):
    history(game).rename(game.folder / "elsewhere")
    history(game).symlink_to(game.folder / "elsewhere")


DAMAGES = {
    "removed": lambda game: history(game).unlink(),
    "emptied": lambda game: history(game).write_bytes(b""),
    "cut short": lambda game: os.truncate(history(game), 9000),
    "its start": lambda game: overwrite(game, 0, 100),
    "its middle": lambda game: overwrite(game, 12288, 40000),
    "a row gone": lambda game: change(game, "DELETE FROM current WHERE kind = 3"),
    "a content changed": lambda game: change(game, "UPDATE contents SET bytes = replace(bytes, '2', '7')"),
    "an older copy": lambda game: shutil.copy(game.folder / "older", history(game)),
    "a later format": lambda game: sqlite3.connect(history(game)).execute("PRAGMA user_version = 2").connection.close(),
    "a link": link,
}


def live_a_little(game, mode, rolls_back=False):
    """Ends with Stone at 2 served, and at 3 on disk beside a new Ice."""
    game.configure(f"{QUIET}commit: {mode}")
    game.block("Stone", {"N": 1})
    game.serve().stop()
    shutil.copy(history(game), game.folder / "older")
    daemon = game.serve()
    game.block("Stone", {"N": 2})
    daemon.ask("GENERATION.COMMIT")
    if rolls_back:
        daemon.ask("GENERATION.ROLLBACK", 2)
    daemon.stop()
    game.block("Stone", {"N": 3})
    game.block("Ice", {})


@pytest.mark.parametrize("damage", DAMAGES)
def test_under_auto_it_warns_and_starts_from_the_packs(game, damage):
    live_a_little(game, "auto")
    DAMAGES[damage](game)
    daemon = game.serve()
    assert "warning" in daemon.log and "history.db" in daemon.log
    assert daemon.values() == game.values() and numbered(daemon) == ["Stone", "Ice"] and daemon.generation() > 2
    if damage in ("a later format", "a link"):
        assert daemon.json("STATUS")["history"] == "failing"
        return
    game.block("Stone", "{")
    daemon = daemon.restart()
    assert daemon.get("Block:Stone") == {"N": 3} and "HISTORY" not in daemon.log


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("mode, rolls_back", [("manual", False), ("auto", True)], ids=["gate", "rollback"])
def test_under_a_gate_or_a_rollback_it_refuses_and_says_how_to_go_on(game, damage, mode, rolls_back):
    live_a_little(game, mode, rolls_back)
    DAMAGES[damage](game)
    for _ in range(2):
        result = game.run("serve", "--listen", "unix:s")
        assert result.returncode == 2 and "move .assetd/history.db* and .assetd/history-mark away" in result.stderr
    assert "Ice" not in game.run("index", "export").stdout

    for file in game.folder.glob(".assetd/history*"):
        file.unlink()
    daemon = game.serve()
    assert daemon.values() == game.values() and numbered(daemon) == ["Stone", "Ice"]


@pytest.mark.parametrize("mode", ["auto", "clean", "manual"])
def test_a_state_folder_that_never_had_one_starts_from_the_packs(game, mode):
    game.configure(f"{QUIET}commit: {mode}")
    game.block("Stone", {})
    game.block("Ice", "{")
    daemon = game.serve()
    assert daemon.get("Block:Stone") == {} and not daemon.json("STATUS")["held"] and "istory" not in daemon.log
    daemon.stop(signal.SIGKILL)
    for file in game.folder.glob(".assetd/history.db*"):
        file.unlink()
    log = game.serve().log if mode == "auto" else game.run("serve", "--listen", "unix:s").stderr
    assert "the history is missing" in log


@contextmanager
def locked(game):
    with closing(sqlite3.connect(history(game))) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


def test_under_auto_one_that_cannot_be_written_holds_no_commit_and_no_start(game):
    live_a_little(game, "auto")
    with locked(game):
        daemon = game.serve()
        game.block("Stone", {"N": 4})
        assert daemon.json("RELOAD")["generation"] == 4 and daemon.get("Block:Stone") == {"N": 4}
        assert "locked" in daemon.json("STATUS")["history_error"]
        daemon.logged("warning: .*cannot write the history")
        assert daemon.json("HISTORY")["recorded"] == 2
        assert "nothing was changed" in daemon.refusal("GENERATION.ROLLBACK", 1)
        assert daemon.get("Block:Stone") == {"N": 4} and not daemon.json("STATUS")["rolled_back"]
    daemon.ask("RELOAD")
    assert daemon.json("STATUS")["history"] == "ok"
    assert daemon.json("HISTORY", "Block:Stone")["changes"][0]["fields"] == [{"field": "N", "before": 2, "after": 4}]
    with locked(game):
        game.block("Stone", {"N": 5})
        daemon.ask("RELOAD")
        daemon.stop(signal.SIGKILL)
    assert game.serve().generation() > 5


@pytest.mark.parametrize("mode", ["clean", "manual"])
def test_under_a_gate_the_change_stays_held(game, mode):
    live_a_little(game, mode)
    with locked(game):
        daemon = game.serve()
        assert daemon.json("RELOAD")["held"] and "stays held" in daemon.refusal("GENERATION.COMMIT")
        assert daemon.get("Block:Stone") == {"N": 2} and numbered(daemon) == ["Stone"]
    assert "Ice" not in game.run("index", "export").stdout
    assert daemon.json("RELOAD" if mode == "clean" else "GENERATION.COMMIT")["generation"] == 3
    assert daemon.values() == game.values()


@pytest.mark.parametrize("damage", ["removed", "its middle"])
def test_one_that_is_lost_while_it_runs_begins_again(game, damage):
    live_a_little(game, "manual")
    daemon = game.serve()
    DAMAGES[damage](game)
    assert "cannot" in daemon.refusal("HISTORY")
    daemon.ask("GENERATION.COMMIT")
    assert daemon.logged("THE HISTORY") and daemon.values() == game.values()
    served = daemon.values()
    game.block("Stone", {"N": 4})
    assert daemon.restart().values() == served


@pytest.mark.parametrize("words, after", [(["GENERATION.COMMIT"], (3, {"N": 3}, ["Stone", "Ice"], False)),
                                          (["GENERATION.ROLLBACK", 1], (3, {"N": 1}, ["Stone"], True))],
                         ids=["commit", "rollback"])
def test_each_write_of_an_operators_command_fails_in_turn(game, words, after):
    def state_of(daemon):
        return daemon.generation(), daemon.get("Block:Stone"), numbered(daemon), daemon.json("STATUS")["rolled_back"]

    live_a_little(game, "manual")
    shutil.copytree(game.folder / ".assetd", game.folder / "saved")
    disk = Disk(game)
    for calls in range(0, 1000, 5 if IS_SANITIZED else 1):
        shutil.rmtree(game.folder / ".assetd")
        shutil.copytree(game.folder / "saved", game.folder / ".assetd")
        daemon = disk.serve(game)
        fails_once = calls % 3 == 1
        disk.fail_after(calls, -errno.EIO if fails_once else errno.EIO)
        try:
            daemon.ask(*words)
            expected = after
        except redis.ResponseError:
            expected = 2, {"N": 2}, ["Stone"], False
        disk.fail_after(NEVER)
        daemon.ask("RELOAD")
        assert state_of(daemon) == expected
        daemon = daemon.restart()
        assert state_of(daemon) == expected
        daemon.stop(signal.SIGKILL)
        if expected == after and not fails_once:
            break
    assert 9 < calls < 990


def test_a_bound_that_leaves_nothing_to_roll_back_to_is_told(game):
    game.configure("history_bytes: 1KiB")
    game.serve().logged("no other generation is kept")
