"""The Java client's mapped reader."""
import contextlib
import ctypes.util
import json
import os
import select
import socket
from pathlib import Path

import pytest
import redis

from java_probe import Probe, java_command
from test_java import Cable, Director, stories

KEYS = ["Stone", "Granite", "Straße", "ΟΔΟΣ", "İı", "Ꭰꮃ", "ﬁre", "E\u0301cu", "\U00010570x", "Ice", "Eight_Eight_Eight"]
WRONG = ["Block", "", "Nothing:Stone", "Nothing#1", "Sound#0", "Block#", "Block#-", "Block#+1", "Block#1x", "Block#٣",
         "Block#9223372036854775808", "Block@Type=Rock"]
ODD = ["Block:", "Block#-0", "Block#-1", "Block#002", "Block#4294967298", "Block:Stone:", "Sound:Stone", "Block:ıİ",
       "Block:" + "x" * 3000, "Block:" + "é" * 9000, "BLOC\u212a:Stone", "BLOC\u212a#2"]


class Meddler(Cable):
    """A cable that replaces bytes by as many others, in both directions."""
    old = new = b""

    def forward(self, near):
        with contextlib.suppress(OSError, ValueError), near, socket.socket() as far:
            far.connect(("127.0.0.1", self.find_port()))
            while data := (source := select.select([near, far], [], [])[0][0]).recv(1 << 16):
                (far if source is near else near).sendall(data.replace(self.old, self.new))


class SnapshotDirector(Director):
    def save(self):
        return self.daemon.json("SNAPSHOT.SAVE")["path"]

    def export(self, name):
        self.write(name, Path(self.save()).read_bytes())

    def count_replaced(self, pid):
        return sum(str(self.game.folder) in line and "(deleted)" in line
                   for line in Path(f"/proc/{pid}/maps").read_text().splitlines())

    def marks(self):
        """All that have a combining class, which is the second member of a letter's properties."""
        properties = ctypes.CDLL(ctypes.util.find_library("utf8proc")).utf8proc_get_property
        properties.restype = ctypes.POINTER(ctypes.c_int16)
        return [letter for letter in range(0x20000) if properties(letter)[1]]

    def replace(self, old, new):
        self.cable.new, self.cable.old = new.encode(), old.encode()

    def show_path(self, path):
        """Spaces after it keep the JSON's length."""
        real = json.dumps(self.save())
        self.replace(real, json.dumps(path).ljust(len(real)))


@pytest.fixture
def director(game):
    director = SnapshotDirector(game, java_command())
    director.configure()
    director.start()
    yield director
    director.cable.close()


@pytest.mark.parametrize("story", [*stories("SnapshotStories"), *stories("SnapshotFileStories"),
                                   *stories("FoldingStories")])
def test_on_the_same_host(director, story):
    director.play(story)


@pytest.mark.parametrize("story", stories("RemoteStories"))
def test_on_another_host(director, story):
    os.mkfifo(director.game.folder / "pipe")
    director.cable.close()
    director.cable = Meddler(director.port)
    director.play(story, f"tcp:127.0.0.1:{director.cable.port}")


def assert_agrees(probe, daemon):
    def asked(*words):
        try:
            return daemon.ask(*words)
        except redis.ResponseError:
            return False

    spellings = [spelling for key in KEYS for spelling in (key, key.upper(), key.lower())]
    table = daemon.json("INDEX.TABLE", "Block")
    indexes = range(len(table["keys"]) + 1)
    for address in [*(f"bLOCK:{key}" for key in spellings), *(f"Block#{index}" for index in indexes), *WRONG, *ODD]:
        assert probe.ask("get", address) == asked("GET", address), address
        assert json.dumps(probe.ask("index", address)) == json.dumps(asked("INDEX.OF", address)), address
    assert [probe.ask("key", "block", index) for index in indexes] == [*table["keys"], None]
    assert [index for index in indexes if probe.ask("placeholder", "Block", index)] == table["placeholders"]
    assert [f"Block:{key}" for key in probe.ask("keys", "BLOCK")] == daemon.ask("KEYS", "Block:*")
    for tag in "block@Type=Rock", "Block@Type=rock", "Block@Type=Ünï", "Block@Rock", "Nothing@Rock", "Block:Stone":
        assert probe.ask("tagged", tag) == asked("SMEMBERS", tag), tag
        for key in spellings:
            assert probe.ask("has", tag, key) == bool(asked("SISMEMBER", tag, key)), (tag, key)


def test_every_lookup_agrees_with_the_daemon(director):
    game = director.game
    for key in KEYS[3:-2]:
        game.block(key, {"Name": key, "Tags": {"Type": ["Rock", "Ünï"]}})
    director.command("RELOAD")
    director.export("built")
    with contextlib.closing(Probe(file=game.folder / "built")) as alone:
        assert alone.ask("status") == {"connected": False, "shared": True, "generation": None}
        assert_agrees(alone, director.daemon)

    with contextlib.closing(Probe(f"unix:{director.daemon.path}")) as probe:
        assert probe.ask("sync") == director.daemon.generation()
        for key in "Granite", "ΟΔΟΣ", "ﬁre":
            director.delete(f"base/Server/Blocks/{key}.json")
        game.block("FIRE", {"Parent": "Stone"})
        game.block("İı", {"Tags": {"Type": ["Soil"]}})
        game.block(KEYS[-1], {"Parent": "Stone"})
        director.edit("Ice", {"Tags": {"Type": ["Ünï"]}})
        assert probe.ask("sync") == director.daemon.generation()
        assert_agrees(probe, director.daemon)

        director.kill()
        game.block("Granite", {"Hardness": 9})
        assert probe.ask("get", "Block:Granite") is None
        director.start()
        generation = probe.ask("sync")
        assert probe.ask("status") == {"connected": True, "shared": True, "generation": generation}
        assert_agrees(probe, director.daemon)
