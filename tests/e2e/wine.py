"""Runs the Windows program under Wine, for tests that were written for Linux."""
import re
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WINE = ROOT / "scripts/wine"
DRIVE_C = ROOT / "build/wine/drive_c"


def command(program, *arguments):
    return [str(WINE), str(ROOT / f"build/windows/{program}.exe"), *map(str, arguments)]


def windows_path(path):
    return f"Z:{path}".replace("/", "\\")


def pipe_name(socket_path):
    return "\\\\.\\pipe\\" + windows_path(socket_path)


def to_windows_uris(body):
    """As VS Code spells them."""
    return body.replace(f"file://{DRIVE_C}/".encode(), b"file:\0").replace(b"file:///", b"file:///z%3A/").replace(
        b"file:\0", b"file:///c%3A/")


def from_windows_uris(body):
    assert not re.search(rb"file:///(?![a-zA-Z]%3A/)", body), body
    body = re.sub(rb"file:///[cC]%3A/", f"file://{DRIVE_C}/".encode(), body)
    return re.sub(rb"file:///[zZ]%3A/", b"file:///", body)


def relay(source, sink):
    with suppress(OSError):
        while piece := source.recv(1 << 16):
            sink.sendall(piece)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
    source.close()


class Bridge:
    """A Unix socket at the path that the daemon was given, which leads to its named pipe."""

    def __init__(self, path):
        self.path = Path(path)
        self.process = subprocess.Popen(command("tests/bridge", pipe_name(self.path.resolve())), stdout=subprocess.PIPE)
        self.port = int(self.process.stdout.readline())
        self.path.unlink(missing_ok=True)
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(path)
        self.listener.listen(1024)
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", self.port))
                far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for ends in (near, far), (far, near):
                    threading.Thread(target=relay, args=ends, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.path.unlink(missing_ok=True)
        self.process.kill()
        self.process.communicate()
