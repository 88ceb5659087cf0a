"""The Java client. Its stories are in clients/java/test, and ask the Director for all that happens outside the JVM."""
import contextlib
import ctypes.util
import json
import re
import select
import shutil
import signal
import socket
import subprocess
import threading

import pytest

from harness import IS_SANITIZED, PATIENCE, ROOT
from java_probe import java_command

needs_no_daemon = pytest.mark.skipif(IS_SANITIZED, reason="it runs none of the daemon's code")


@pytest.fixture(scope="session")
def java():
    return java_command()


def stories(group):
    source = (ROOT / f"clients/java/test/assetd/{group}.java").read_text()
    return [f"{group}.{name}" for name in re.findall(r"^    static void (\w+)\(Stage", source, re.MULTILINE)]


class Cable:
    """Forwards a port of the loopback, and can be cut while both ends live."""

    def __init__(self, find_port):
        self.find_port = find_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.is_cut = False
        self.ends = []
        self.lock = threading.Lock()
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while near := self.listener.accept()[0]:
                with self.lock:
                    self.ends.append(near)
                    if self.is_cut:
                        near.close()
                    else:
                        threading.Thread(target=self.forward, args=[near], daemon=True).start()

    def forward(self, near):
        with contextlib.suppress(OSError, ValueError), near, socket.socket() as far:
            far.connect(("127.0.0.1", self.find_port()))
            for end in near, far:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select([near, far], [], [])[0][0]).recv(1 << 16):
                (far if source is near else near).sendall(data)

    def cut(self):
        with self.lock:
            self.is_cut = True
            for end in self.ends:
                with contextlib.suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


class Director:
    """Each method below `play` is a request that a story can make."""

    def __init__(self, game, java):
        self.game = game
        self.java = java
        self.daemon = None
        # A restarted daemon has another port, which this also hides.
        self.cable = Cable(self.port)
        game.block("Stone", {"Hardness": 3, "Tags": {"Type": ["Rock"]}})
        game.block("Granite", {"Parent": "Stone"})
        game.block("Straße", {"Hardness": 7})
        (game.folder / "extra").mkdir()

    def configure(self, settings=""):
        self.game.configure("watch: off\npack_folders: [extra]\ngenerate_timeout_ms: 30000\n"
                            f"limits: {{event_bytes: 4KiB}}\n{settings}")

    def play(self, story, address="unix:s"):
        with subprocess.Popen([*self.java, "assetd.Stage", story, address], cwd=self.game.folder, encoding="utf-8",
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as jvm:
            watchdog = threading.Timer(2 * PATIENCE, jvm.kill)
            watchdog.start()
            try:
                for request, *arguments in map(json.loads, jvm.stdout):
                    # Left to end by itself, a JVM waits 300 ms for threads that are in a system call.
                    if request == "finish":
                        return
                    print(json.dumps(getattr(self, request)(*arguments)), file=jvm.stdin, flush=True)
                pytest.fail("the story failed; see its standard error")
            finally:
                watchdog.cancel()
                jvm.kill()
                self.thaw()

    def start(self):
        self.daemon = self.game.serve(listen=("unix:s", "tcp:127.0.0.1:0"))

    def kill(self):
        self.daemon.stop(signal.SIGKILL)

    def freeze(self):
        self.daemon.pause()

    def thaw(self):
        if self.daemon:
            self.daemon.resume()

    def port(self):
        if self.daemon.has_ended:
            raise ConnectionRefusedError("its port may be another process's by now")
        return self.daemon.port

    def cut(self):
        self.cable.cut()

    def mend(self):
        self.cable.is_cut = False

    def command(self, *words):
        return self.daemon.ask(*words)

    def packs(self):
        return self.daemon.packs()

    def values(self):
        return self.daemon.values()

    def write(self, path, content):
        self.game.write(path, content)

    def delete(self, path):
        file = self.game.folder / path
        shutil.rmtree(file) if file.is_dir() else file.unlink()

    def edit(self, key, content):
        self.game.block(key, content)
        self.command("RELOAD")

    def remove(self, key):
        self.delete(f"base/Server/Blocks/{key}.json")
        self.command("RELOAD")

    def count_up(self, key, last):
        for hardness in range(4, last + 1):
            self.edit(key, {"Hardness": hardness})

    def echo(self, value):
        return value

    def fold(self, names):
        """By the library and the options that the daemon uses: STABLE, COMPOSE and CASEFOLD."""
        utf8proc = ctypes.CDLL(ctypes.util.find_library("utf8proc"))
        folded = ctypes.c_char_p()
        results = []
        for name in map(str.encode, names):
            utf8proc.utf8proc_map(name, ctypes.c_ssize_t(len(name)), ctypes.byref(folded), 1 << 1 | 1 << 3 | 1 << 10)
            results.append(folded.value.decode())
        return results


@pytest.fixture
def director(game, java):
    director = Director(game, java)
    director.configure()
    yield director
    director.cable.close()


@needs_no_daemon
@pytest.mark.parametrize("story", stories("FormatStories"))
def test_without_a_server(director, story):
    director.play(story)


@pytest.mark.parametrize("story", [*stories("CacheStories"), *stories("WritingStories"), *stories("MediaStories"),
                                   *stories("OutageStories")])
def test_on_a_unix_socket(director, story):
    director.start()
    director.play(story)


@pytest.mark.parametrize("story", stories("NetworkStories"))
def test_over_tcp(director, story):
    director.write("admin.token", "secret")
    director.write("narrow.token", "narrow")
    director.configure("token_file: admin.token\n"
                       "tokens: {narrow: {file: narrow.token, read: {stores: [Block], files: true}}}")
    director.start()
    director.play(story, f"tcp:127.0.0.1:{director.cable.port}")


@pytest.mark.parametrize("story", stories("WorldStories"))
def test_in_the_example_game(director, story):
    director.delete("base")
    director.game.copy_example()
    director.start()
    director.play(story)


def test_a_daemon_that_answers_as_redis_is_no_mirror(director):
    director.configure("answer_as_redis: true")
    director.start()
    director.play("WritingStories.aWriteIsSeenByOwnLookupsWhenItCompletes")
