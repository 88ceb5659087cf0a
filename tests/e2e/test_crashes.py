"""Whatever happens to the process or its disk, no index that a client saw is lost or moved."""
import errno
import random
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
import redis
from failures import NEVER, Disk
from harness import IS_SANITIZED, STORES

SETTINGS = "watch: off\nremoval_grace_ms: 0\nledger_backups: 0"


class Witness:
    """A client that remembers each number that it was given."""

    def __init__(self):
        self.keys = []

    def look(self, daemon):
        keys = daemon.json("INDEX.TABLE", "Block")["keys"]
        assert keys[:len(self.keys)] == self.keys and len(set(keys)) == len(keys)
        self.keys = keys


def replace_blocks(game, dice):
    """With none of the old files left, a lost number could not come back the same by luck."""
    shutil.rmtree(game.folder / "base/Server", ignore_errors=True)
    keys = [f"B{dice.getrandbits(40):x}" for _ in range(dice.choice([1, 3, 60]))]
    for key in keys:
        game.block(key, {})
    return keys


def test_kill_9_at_any_point_of_a_reload(game):
    game.configure("watch: off\nremoval_grace_ms: 0")
    dice, disk, witness = random.Random(1), Disk(game), Witness()
    outcomes = set()
    for number in range(40 if IS_SANITIZED else 200):
        disk.fail_after(NEVER)
        daemon = game.serve(env=disk.env)
        witness.look(daemon)
        keys = replace_blocks(game, dice)
        # Either from inside a write of the ledger or its backup, or from outside after some lookups.
        if number % 2:
            disk.fail_after(dice.randrange(50))
        daemon.process.send_signal(signal.SIGHUP)
        try:
            for _ in range(dice.randrange(40)):
                witness.look(daemon)
            if number % 2:
                daemon.ask("RELOAD")
                witness.look(daemon)
        except redis.ConnectionError:
            outcomes.add("killed in a write")
        daemon.stop(signal.SIGKILL)
        outcomes.add("seen" if keys[0] in witness.keys else "unseen")
        replace_blocks(game, dice)
    disk.fail_after(NEVER)
    witness.look(game.serve())
    assert outcomes == {"seen", "unseen", "killed in a write"}


@pytest.mark.parametrize("failure", [errno.ENOSPC, errno.EIO], ids=errno.errorcode.get)
def test_each_write_of_the_ledger_fails_in_turn(game, failure):
    game.configure(SETTINGS)
    dice, disk, witness = random.Random(2), Disk(game), Witness()
    daemon = disk.serve(game)
    for calls in range(1000):
        keys = replace_blocks(game, dice)
        disk.fail_after(calls, failure)
        try:
            daemon.ask("RELOAD")
            break
        except redis.ResponseError as error:
            assert "index ledger" in str(error)
        witness.look(daemon)
        assert keys[0] not in witness.keys and daemon.get("Block:Empty") == {}

        disk.fail_after(NEVER)
        keys = replace_blocks(game, dice)
        daemon.ask("RELOAD")
        witness.look(daemon)
        assert keys[0] in witness.keys
        if calls % 2:
            daemon.stop(signal.SIGKILL)
            daemon = disk.serve(game)
    witness.look(daemon)
    daemon.stop(signal.SIGKILL)
    replace_blocks(game, dice)
    witness.look(game.serve())
    assert 8 < calls < 999


def fail_each_call_in_turn(game, change):
    """Yields the daemon after each reload that failed. The change is the same each time, so that no call is skipped."""
    disk = Disk(game)
    for calls in range(1000):
        shutil.rmtree(game.folder / ".assetd", ignore_errors=True)
        shutil.rmtree(game.folder / "base/Server", ignore_errors=True)
        game.configure(SETTINGS)
        game.block("Stone", {})
        daemon = disk.serve(game)
        change()
        disk.fail_after(calls, errno.EIO)
        try:
            daemon.ask("RELOAD")
            assert calls > 8
            return
        except redis.ResponseError:
            disk.fail_after(NEVER)
        yield daemon


def keys_after_a_restart(game, daemon):
    daemon.stop(signal.SIGKILL)
    daemon = game.serve()
    keys = daemon.json("INDEX.TABLE", "Block")["keys"]
    daemon.stop()
    return keys[2:]


def test_numbers_of_a_commit_that_failed_at_its_last_sync_are_free_again(game):
    def add_blocks():
        game.block("Ice", {})
        game.block("Mud", {})

    for daemon in fail_each_call_in_turn(game, add_blocks):
        (game.folder / "base/Server/Blocks/Ice.json").unlink()
        daemon.ask("RELOAD")
        assert daemon.ask("INDEX.OF", "Block:Mud") == 3
        assert keys_after_a_restart(game, daemon) == ["Stone", "Mud"]


def test_an_alias_whose_commit_failed_can_be_taken_back(game):
    stone, rock = (game.folder / f"base/Server/Blocks/{key}.json" for key in ("Stone", "Rock"))

    def rename():
        game.configure(SETTINGS, stores=STORES.replace("indexed: true", "indexed: true\n    aliases: {Stone: Rock}"))
        stone.rename(rock)

    for daemon in fail_each_call_in_turn(game, rename):
        game.configure(SETTINGS)
        rock.rename(stone)
        daemon.ask("RELOAD")
        assert keys_after_a_restart(game, daemon) == ["Stone"]


def test_a_disk_that_is_really_full(game):
    (game.folder / ".assetd").mkdir()
    on_small_disk = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=1m none .assetd && exec "$@"', "-"]
    if subprocess.run([*on_small_disk, "true"], cwd=game.folder, capture_output=True).returncode:
        pytest.skip("this host allows no private mounts")
    game.configure("ledger_backups: 0")
    game.block("Stone", {"N": 1})
    daemon, witness = game.serve(wrapper=on_small_disk), Witness()
    state = Path(f"/proc/{daemon.process.pid}/cwd/.assetd")
    with pytest.raises(OSError, match="No space"):
        (state / "filler").write_bytes(bytes(2 << 20))
    game.block("Ice", {})
    daemon.logged("not committed.*full")
    witness.look(daemon)
    assert "Ice" not in witness.keys and daemon.get("Block:Stone") == {"N": 1}

    (state / "filler").unlink()
    daemon.serves("Block#3", {})
    witness.look(daemon)
    shutil.copy(state / "ledger.db", game.folder / ".assetd")
    daemon.stop(signal.SIGKILL)
    game.block("Aaa", {})
    witness.look(game.serve())
