"""Ways to make the daemon's disk fail."""
import mmap
import os
import struct
from contextlib import suppress

from harness import preloading

NEVER = -1
KILL = 0
# A wrapper for a command, under which the modes of files bind even root.
BOUND_BY_MODES = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def unlock(folder):
    """Makes it and every folder inside readable again."""
    with suppress(FileNotFoundError):
        if folder.stat().st_mode & 0o700 != 0o700:
            folder.chmod(0o755)
        for child in folder.iterdir():
            if child.is_dir():
                unlock(child)


class Disk:
    """The other side of tests/support/broken_disk.c."""

    def __init__(self, game):
        path = game.write("plan", bytes(8))
        with path.open("r+b") as file:
            self.plan = mmap.mmap(file.fileno(), 8)
        self.env = preloading("broken_disk", BROKEN_DISK=str(path))
        self.fail_after(NEVER)

    def serve(self, game):
        daemon = game.serve(env=self.env)
        daemon.ask("ENTITY.SPAWN", "w")  # Waits for the file of ids, which would use up some of the calls.
        return daemon

    def fail_after(self, calls, failure=KILL):
        """In one store, since the daemon may be writing: a count that has run out beside KILL would end it."""
        self.plan[:] = struct.pack("ii", calls, failure)

    def has_failed_once(self):
        return struct.unpack("i", self.plan[:4])[0] < 0
