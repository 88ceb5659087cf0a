"""A reader that knows only docs/reference/snapshot-format.md, and what the tests of snapshots share."""
import fcntl
import hashlib
import struct
import time
import unicodedata
import zlib
from collections import namedtuple
from contextlib import contextmanager
from functools import partial

from harness import PATIENCE, Wire, preloading

NONE = 0xFFFFFFFF
MASK = (1 << 64) - 1
USED = "snapshot: nothing has changed"
Record = namedtuple("Record", "name key value index")


def siphash(key, data):
    low, high = struct.unpack("<QQ", key)
    v = [low ^ 0x736F6D6570736575, high ^ 0x646F72616E646F6D, low ^ 0x6C7967656E657261, high ^ 0x7465646279746573]

    def turn(word, bits):
        return (word << bits | word >> 64 - bits) & MASK

    def mix():
        for a, b, bits in (0, 1, 13), (2, 3, 16), (2, 1, 17), (0, 3, 21):
            v[a] = v[a] + v[b] & MASK
            v[b] = turn(v[b], bits) ^ v[a]
            v[a] = turn(v[a], 32) if b == 1 else v[a]

    for word, in struct.iter_unpack("<Q", data + bytes(7 - len(data) % 8) + bytes([len(data) % 256])):
        v[3] ^= word
        mix()
        v[0] ^= word
    v[2] ^= 0xFF
    mix(), mix(), mix()
    return v[0] ^ v[1] ^ v[2] ^ v[3]


def fold(name):
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


class Snapshot:
    def __init__(self, data):
        self.data = data
        self.format, self.kind, length, self.stores, self.slots = self.words(8, 5)
        assert (data[:8], length) == (b"ASSETDSN", len(data))
        assert self.words(length - 8, 2) == (zlib.crc32(data[:-8]), 0)
        self.id, self.base = data[-40:-8].hex(), data[48:80].hex()
        assert self.id == hashlib.sha256(data[:-40]).hexdigest()

    def words(self, at, count):
        return struct.unpack_from(f"<{count}I", self.data, at)

    def record(self, at):
        name, key, value, index = self.words(at, 4)
        at += 16 + name
        return Record(self.data[at - name:at], self.data[at:at + key].decode(),
                      None if value == NONE else self.data[at + key + 1:at + key + 1 + value],
                      None if index == NONE else index)

    def find(self, name):
        code = siphash(self.data[32:48], name)
        for probe in range(128):
            upper, at = self.words(80 + 24 * self.stores + 8 * ((code + probe) % self.slots), 2)
            if not at or (upper == code >> 32 and self.record(at).name == name):
                return self.record(at) if at else None

    def row(self, store):
        return self.words(80 + 24 * self.find(fold(store).encode()).index, 6)

    def keys(self, store):
        return [*map(self.record, self.words(*self.row(store)[1:3]))]

    def tagged(self, store, tag):
        record = self.find(f"{fold(store)}@{tag}".encode())
        return [self.record(at) for at, in struct.iter_unpack("<I", record.value if record else b"")]

    def numbers(self, store):
        at, count = self.row(store)[3:5]
        pairs = self.words(at, 2 * count)
        return dict(zip(pairs[::2], map(self.record, pairs[1::2])))


class View:
    """A snapshot under its delta. It answers as the clients' probes do."""

    def __init__(self, whole, delta=None):
        self.whole, self.delta = Snapshot(whole), delta and Snapshot(delta)
        assert not delta or (self.delta.kind, self.delta.base) == (1, self.whole.id)
        self.parts = [part for part in (self.delta, self.whole) if part]

    def find(self, address):
        store, _, key = address.partition(":")
        name = f"{fold(store)}:{fold(key)}".encode()
        return next(filter(None, (part.find(name) for part in self.parts)), Record(name, "", None, None))

    def at(self, store, index):
        return next(filter(None, (part.numbers(store).get(int(index)) for part in self.parts)), None)

    def merge(self, records_of):
        records = [record for record in records_of(self.whole) if not (self.delta and self.delta.find(record.name))]
        return [record.key for record in sorted(records + (records_of(self.delta) if self.delta else []))]

    def get(self, address):
        if ":" in address:
            return self.find(address).value
        store, index = address.split("#")
        record = self.at(store, index)
        return record and (record.value or self.parts[0].find(fold(store).encode()).value)

    def ask(self, question, subject, other=None):
        if question == "get":
            value = self.get(subject)
            return value and value.decode()
        if question == "index":
            return self.find(subject).index
        if question == "key":
            record = self.at(subject, other)
            return record and record.key
        if question == "keys":
            return self.merge(lambda part: part.keys(subject))
        members = self.merge(lambda part: part.tagged(*subject.split("@", 1)))
        return members if question == "tagged" else fold(other) in map(fold, members)


def follow(wire, *words):
    """The JSON of SNAPSHOT.FOLLOW as text, and the delta."""
    reply = wire.ask("SNAPSHOT.FOLLOW", *words)
    assert isinstance(reply, list), reply
    return reply[0], reply[1] and reply[1].encode("utf-8", "surrogateescape")


def fill(game):
    """Enough assets for a seal. Each daemon gets the library that can stall it, since a seal covers libraries too."""
    game.env = preloading("stalled_disk", STALLED_DISK=str(game.write(".stall", "")))
    game.serve = partial(game.serve, env=game.env)
    game.block("Stall", {})
    game.block("Filler", {"States": {f"S{number}": {"N": number} for number in range(5)}})
    for part in range(10):
        game.write(f"base/Server/Items/Filler{part}.json", {"Sounds": [{"N": number} for number in range(100)]})


def kept(daemon):
    """What STATUS says of the snapshot, once nothing is left to do. No event tells of that."""
    wire = Wire(daemon)
    deadline = time.monotonic() + PATIENCE
    while (status := wire.json("STATUS"))["snapshot"] == "behind":
        assert time.monotonic() < deadline, status
        wire.ask("CHANGES.WAIT", status["cursor"], 10)
    wire.close()
    return status["snapshot"], status["snapshot_reason"]


@contextmanager
def stalled(game):
    """No first load can finish until the block ends."""
    with open(game.folder / ".stall", "rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def stalled_start(game, **options):
    with stalled(game):
        yield game.serve(**options)
