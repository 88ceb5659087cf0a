"""Runs the real binary on packs in a temporary folder."""
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import threading
import time
import zipfile
from pathlib import Path

import pytest
import redis
import wine

ROOT = Path(__file__).resolve().parents[2]
ASSETD = os.environ.get("ASSETD", str(ROOT / "build/assetd"))
SHARED = ROOT.parent / "shared"
BUILD = Path(ASSETD).parent
IS_SANITIZED = BUILD.name in ("address", "thread")
UNDER_WINE = BUILD.name == "windows"
# Has every game that does not say how to watch use that mode.
WATCH = os.environ.get("ASSETD_WATCH")
WATCHER = "libuv" if UNDER_WINE else WATCH or "inotify"
PATIENCE = int(os.environ.get("PATIENCE", 30))

STORES = """
stores:
  Sound: {path: Sounds}
  Block:
    path: Blocks
    indexed: true
    builtin: {Empty: {}, Unknown: {Solid: true}}
    placeholder: Unknown
    loads_after: [Sound]
    fields:
      Sound: {ref: Sound}
      Texture: {file: true}
      States.*: {contains: Block, mode: inject-parent}
      Loot: {contains: Loot, mode: inherit-id}
  Loot: {path: Loot}
  Item:
    path: Items
    loads_after: [Block]
    fields:
      Block: {contains: Block, mode: inherit-id-and-parent}
      Sounds[]: {contains: Sound}
"""


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def preloading(library, **variables):
    """An environment that puts a library of tests/support into the daemon."""
    if UNDER_WINE:
        pytest.skip("a Windows program takes no library of Linux")
    return {**os.environ, "LD_PRELOAD": str(BUILD / f"tests/lib{library}.so"),
            "ASAN_OPTIONS": "verify_asan_link_order=0", **variables}


def path_here(told):
    """Of a path that the daemon has told."""
    return Path(told.removeprefix("Z:"))


def assert_no_sanitizer_report(text):
    assert not re.search(r"Sanitizer|runtime error", text), text


def output_of(*command, **options):
    """Of a program that must succeed."""
    result = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def poll_until(ask, condition, pause):
    """For what no event tells of, such as a game's next tick. The first answer that meets the condition."""
    deadline = time.monotonic() + PATIENCE
    while not condition(answer := ask()):
        assert time.monotonic() < deadline, answer
        time.sleep(pause)
    return answer


class Game:
    """A folder with an assetd.yaml, the pack `base` and a `mods` folder."""

    def __init__(self, folder):
        self.folder = folder
        self.daemons = []
        (folder / "base").mkdir()
        (folder / "mods").mkdir()
        self.configure()

    def configure(self, settings="", packs="[base]", stores=STORES):
        watch = f"\nwatch: {WATCH}\n" if WATCH and "watch:" not in settings else ""
        draft = self.write(".draft", f"packs: {packs}\nmods: [mods]\n{settings}\n{stores}{watch}")
        draft.rename(self.folder / "assetd.yaml")

    def write(self, path, content):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(as_bytes(content))
        return file

    def block(self, key, content, pack="base"):
        return self.write(f"{pack}/Server/Blocks/{key}.json", content)

    def common(self, path, content, pack="base"):
        """As a whole, so that no reader meets half of it."""
        draft = self.write(f"{pack}/.draft", content)
        (self.folder / pack / "Common" / path).parent.mkdir(parents=True, exist_ok=True)
        return draft.rename(self.folder / pack / "Common" / path)

    def mod(self, name, **manifest):
        self.write(f"mods/{name}/manifest.json", {"Group": "T", "Name": name, **manifest})
        return f"mods/{name}"

    def archive(self, path, files):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(self.folder / path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, as_bytes(content))
        return self.folder / path

    def copy_example(self, into="."):
        shutil.copytree(ROOT / "examples", self.folder / into, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns(".assetd"))

    def run(self, *arguments, **options):
        result = subprocess.run([ASSETD, *map(str, arguments)], cwd=self.folder, capture_output=True,
                                text=True, timeout=120, **options)
        assert_no_sanitizer_report(result.stderr)
        return result

    def dump(self, *arguments):
        result = self.run("dump", *arguments)
        assert result.returncode == 0, result.stderr
        return {line["address"]: line for line in map(json.loads, result.stdout.split("\n")[:-1])}

    def values(self, *arguments):
        return {address: line["value"] for address, line in self.dump(*arguments).items()}

    def problems(self, *arguments):
        return json.loads(self.run("check", "--json", *arguments).stdout)["problems"]

    def codes(self, *arguments):
        return [problem["code"] for problem in self.problems(*arguments)]

    def serve(self, *arguments, listen=("unix:s",), **options):
        daemon = Daemon(self, [*map(str, arguments), *(f"--listen={address}" for address in listen)], options)
        self.daemons.append(daemon)
        daemon.wait_until_ready()
        return daemon


class Daemon:
    def __init__(self, game, arguments, options):
        self.game = game
        self.lines = []
        self.has_ended = False
        self.bridge = None
        self.news = threading.Condition()
        command = [*options.pop("wrapper", ()), ASSETD, "serve", *arguments]
        self.process = subprocess.Popen(command, cwd=game.folder, stderr=subprocess.PIPE, text=True, **options)
        self.reader = threading.Thread(target=self.read_log)
        self.reader.start()

    def read_log(self):
        for line in self.process.stderr:
            with self.news:
                self.lines.append(line)
                self.news.notify_all()
        with self.news:
            self.has_ended = True
            self.news.notify_all()

    @property
    def log(self):
        return "".join(self.lines)

    def until(self, condition):
        """Every commit that a client can see is logged, so this looks again after each line."""
        while True:
            seen = len(self.lines)
            if result := condition():
                return result
            with self.news:
                self.news.wait_for(lambda: len(self.lines) > seen or self.has_ended, PATIENCE)
            assert len(self.lines) > seen, f"waited in vain; the log is:\n{self.log}"

    def logged(self, pattern):
        return self.until(lambda: re.search(pattern, self.log))

    def wait_until_ready(self):
        addresses = self.logged(r"ready: listening on (.*)")[1]
        port = re.search(r"tcp:\S*:(\d+)", addresses)
        path = re.search(r"unix:(\S+)", addresses)
        self.port = port and int(port[1])
        self.path = path and str(self.game.folder / path[1])
        if self.path and UNDER_WINE:
            self.bridge = wine.Bridge(self.path)
        http = re.search(r"http:\S*:(\d+)", addresses)
        self.http_port = http and int(http[1])
        self.redis = self.client()

    def client(self, **options):
        place = {"unix_socket_path": self.path} if self.path else {"host": "127.0.0.1", "port": self.port}
        return redis.Redis(**place, decode_responses=True, socket_timeout=PATIENCE, **options)

    def ask(self, *words):
        """The reply as it was sent, without redis-py's conversions."""
        connection = self.redis.connection_pool.get_connection("")
        try:
            connection.send_command(*words)
            return connection.read_response()
        finally:
            self.redis.connection_pool.release(connection)

    def json(self, *words):
        reply = self.ask(*words)
        return reply and json.loads(reply)

    def get(self, address):
        return self.json("GET", address)

    def serves(self, address, value):
        self.until(lambda: self.get(address) == value)

    def codes(self):
        return [problem["code"] for problem in self.json("PROBLEMS")]

    def packs(self):
        return [pack["name"] for pack in self.json("PACK.LIST")]

    def values(self):
        addresses = self.redis.keys("*")
        return {address: value and json.loads(value) for address, value in zip(addresses, self.redis.mget(addresses))}

    def subscribe(self, *channels):
        wire = Wire(self)
        wire.send("SUBSCRIBE", *channels)
        assert [wire.read()[1] for _ in channels] == list(channels)
        return wire

    def generation(self):
        return self.json("STATUS")["generation"]

    def restart(self, how=signal.SIGKILL):
        self.stop(how)
        return self.game.serve()

    def refusal(self, *words):
        wire = Wire(self)
        reply = wire.ask(*words)
        wire.close()
        assert isinstance(reply, Error), reply
        return reply

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)

    def stop(self, how=signal.SIGTERM):
        # Wine turns this one into Ctrl+C, and lets the others kill.
        self.process.send_signal(signal.SIGINT if UNDER_WINE and how == signal.SIGTERM else how)
        try:
            status = self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.reader.join()
            self.process.stderr.close()
            if self.bridge:
                self.bridge.close()
        assert_no_sanitizer_report(self.log)
        assert status == 0 or how == signal.SIGKILL, self.log


class Push(list):
    pass


class Error(str):
    pass


class Wire:
    """A bare connection, for what client libraries hide or lack: RESP3, and wrong bytes."""

    def __init__(self, daemon, protocol=2, tcp=False):
        self.socket = socket.socket(socket.AF_INET if tcp else socket.AF_UNIX)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(("127.0.0.1", daemon.port) if tcp else daemon.path)
        self.file = self.socket.makefile("rb")
        if protocol == 3:
            self.ask("HELLO", 3)

    @staticmethod
    def encode(*words):
        words = [word if isinstance(word, bytes) else str(word).encode() for word in words]
        return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(word), word) for word in words)

    def send(self, *words):
        self.socket.sendall(self.encode(*words))

    def ask(self, *words):
        self.send(*words)
        return self.read()

    def read(self):
        line = self.file.readline()
        assert line, "the connection was closed"
        kind, rest = line[:1], line[1:-2].decode()
        if kind in b"+-":
            return Error(rest) if kind == b"-" else rest
        if kind == b"_" or rest == "-1":
            return None
        if kind == b":":
            return int(rest)
        if kind == b"$":
            return self.file.read(int(rest) + 2)[:-2].decode("utf-8", "surrogateescape")
        if kind == b"%":
            return dict((self.read(), self.read()) for _ in range(int(rest)))
        return {b"*": list, b"~": set, b">": Push}[kind](self.read() for _ in range(int(rest)))

    def json(self, *words):
        reply = self.ask(*words)
        assert not isinstance(reply, Error), reply
        return json.loads(reply)

    def bytes(self, *words):
        reply = self.ask(*words)
        assert not isinstance(reply, Error), reply
        return reply.encode("utf-8", "surrogateescape")

    def load(self, path, *options):
        """What MEDIA.INFO says, once it has loaded or failed."""
        return self.json("MEDIA.WAIT", self.ask("MEDIA.LOAD", path, *options))

    def message(self):
        return json.loads(self.read()[-1])

    def read_to_end(self):
        try:
            return self.file.read()
        except ConnectionResetError:
            return b""

    def close(self):
        self.file.close()
        self.socket.close()
