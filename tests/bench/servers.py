"""The two servers as child processes on private sockets, and what the kernel says that they use."""
import ctypes
import json
import re
import shutil
import subprocess
import threading
import time
from pathlib import Path
from socket import SO_REUSEADDR, SOL_SOCKET, socket

import redis

PEER = "Valkey" if shutil.which("valkey-server") else "Redis"
PEER_COMMAND = f"{PEER.lower()}-server"
# Debian's redis-server is a link to this program of redis-tools, and its package would enable a service.
PEER_PROGRAM = shutil.which(PEER_COMMAND) or "redis-check-rdb"


def peer_release():
    """Such as "Valkey 9.1.0"."""
    shown = subprocess.run([PEER_COMMAND, "--version"], executable=PEER_PROGRAM, check=True, capture_output=True,
                           text=True).stdout
    return f"{PEER} {re.search('v=([0-9.]+)', shown)[1]}"


class Server:
    def __init__(self, command, folder, socket, ready, program=None):
        """`seconds_to_answer` runs from before the process exists until it has answered a GET."""
        self.socket = str(folder / socket)
        self.client = redis.Redis(unix_socket_path=self.socket, socket_timeout=600)
        self.started = time.perf_counter()
        self.process = subprocess.Popen(command, executable=program, cwd=folder, stdout=subprocess.PIPE,
                                        stderr=subprocess.STDOUT, text=True)
        log = ""
        while not re.search(ready, log):
            line = self.process.stdout.readline()
            if not line:
                raise RuntimeError(f"{command[0]} ended:\n{log}")
            log += line
        self.client.get("Block:Unknown")
        self.seconds_to_answer = time.perf_counter() - self.started
        self.used_snapshot = "snapshot: nothing has changed" in log
        self.drain = threading.Thread(target=self.process.stdout.read)
        self.drain.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.kill()
        self.process.wait()
        self.drain.join()

    def cpu_seconds(self):
        """Of all its threads, in the kernel too, and finer than the ticks of /proc."""
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def wait_until_idle(self, pause=0.25, busy=0.005):
        """Until it uses no more than `busy` seconds of CPU in one pause."""
        before = -1
        while (now := self.cpu_seconds()) - before > busy:
            before = now
            time.sleep(pause)

    def memory(self, field="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) * 1024


class Assetd(Server):
    def __init__(self, program, folder, state=".assetd"):
        super().__init__([program, "serve", "--state", state], folder, "assetd.sock", "ready: listening")

    def wait_until_idle(self, *arguments, **options):
        """Its snapshot is written only after a pause."""
        while self.status().get("snapshot") == "behind":
            time.sleep(0.05)
        super().wait_until_idle(*arguments, **options)

    def status(self):
        return json.loads(self.client.execute_command("STATUS"))


class Redis(Server):
    """The peer: Valkey where that is on the PATH, and Redis otherwise."""

    def __init__(self, folder, name=None, primary=None):
        """With a name, it also listens on loopback, for a publisher and for replicas."""
        # It stays bound until the server listens, or another process could be given the port.
        reservation = socket()
        reservation.setsockopt(SOL_SOCKET, SO_REUSEADDR, 1)
        reservation.bind(("127.0.0.1", 0))
        self.port = reservation.getsockname()[1] if name else 0
        name = name or "redis"
        command = [PEER_COMMAND, "--bind", "127.0.0.1", "--port", str(self.port), "--unixsocket", f"{name}.sock",
                   "--save", "", "--dbfilename", f"{name}.rdb", "--repl-diskless-sync-delay", "0"]
        command += ["--replicaof", "127.0.0.1", str(primary.port)] if primary else []
        with reservation:
            super().__init__(command, folder, f"{name}.sock",
                             "Finished with success" if primary else "(?i)ready to accept connections", PEER_PROGRAM)

    def copy_values(self, assetd):
        addresses = assetd.client.keys("*")
        for start in range(0, len(addresses), 500):
            some = addresses[start:start + 500]
            self.client.mset(dict(zip(some, assetd.client.mget(some))))

    def copy_sets(self, assetd, addresses):
        for address in addresses:
            if members := assetd.client.smembers(address):
                self.client.sadd(address, *members)
