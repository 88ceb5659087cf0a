"""Redis servers on loopback, for the tests of the mirror."""
import os
import shutil
import socket
import subprocess
import tempfile
import threading

import redis
from harness import PATIENCE

# Debian's redis-server is a link to this program of redis-tools, and its own package would start a service.
# REDIS_SERVER may name valkey-server instead.
PROGRAM = os.environ.get("REDIS_SERVER") or shutil.which("redis-server") or "redis-check-rdb"
RESERVATIONS = []


def free_port():
    """It stays bound, so that the system gives it to no other test. A server can still ask for it by number."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    RESERVATIONS.append(reservation)
    return reservation.getsockname()[1]


class Engine:
    def __init__(self, *options, primary=None, port=None, database=0, password=None):
        self.port = port or free_port()
        self.folder = tempfile.TemporaryDirectory()
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "",
                   "--dir", self.folder.name, "--repl-diskless-sync-delay", "0", *options]
        command += ["--replicaof", "127.0.0.1", str(primary.port)] if primary else []
        command += ["--requirepass", password] if password else []
        self.process = subprocess.Popen(command, executable=PROGRAM, stdout=subprocess.PIPE, text=True)
        log = ""
        while ("Finished with success" if primary else "Ready to accept") not in log:
            line = self.process.stdout.readline()
            assert line, f"the server ended with {self.process.wait()}; its log is:\n{log}"
            log += line
        self.drain = threading.Thread(target=self.process.stdout.read)
        self.drain.start()
        self.redis = redis.Redis("127.0.0.1", self.port, database, password, PATIENCE, decode_responses=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.folder.cleanup()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.drain.join()
        self.process.stdout.close()

    def catch_up(self, daemon, prefix=""):
        """Returns once it has the daemon's generation."""
        with self.redis.pubsub() as messages:
            messages.subscribe("assets")
            while messages.get_message(timeout=PATIENCE):
                if self.redis.hget(f"{prefix}assetd", "cursor") == daemon.json("STATUS")["cursor"]:
                    return
        raise AssertionError(f"the mirror does not catch up; the log is:\n{daemon.log}")
