"""The C client's mapped reader, against the daemon, and against a stand-in for what the daemon cannot be made to do."""
import json
import os
import shutil
import struct
import zlib
from pathlib import Path

import pytest
import stage
from c_reader import Probe, Refused
from harness import BUILD, Error, Wire
from snapshots import Snapshot, follow
from stand_in import StandIn, bulk

LONG = "É" * 100
ADDRESSES = ["Block:Stone", "bLOCK:sTONE", "Block:STRASSE", "Block:straße", f"Block:{'e' * 100}", f"Block:{LONG}",
             "Block:" + "e\u0301" * 100, "Bloc\u212a:Stone", "Block:*stone_states_on", "Block:Ice", "Block:New",
             "Sound:Bell", "Block:", ":", "", "Stone", "Block", "Blok:Stone", "Sound#0", "Block#", "Block#-1",
             "Block#-0", "Block#+1", "Block# 1", "Block#007", "Block#4294967297", "Block#" + "9" * 20,
             "Block@Type=Rock", "Block@a:b", "Block:\udcff", "Block:" + "x" * 40000, "Block:" + "é" * 4000,
             *(f"block#{index}" for index in range(9))]


@pytest.fixture
def quarry(game):
    game.block("Stone", {"N": 1.5, "Tags": {"Type": ["Rock"], "a:b": []}, "States": {"On": {}}})
    game.block("Straße", {"Parent": "Stone", "Text": "é\u0000"})
    game.block(LONG, {})
    game.block("Ice", {"Tags": {"Type": ["Rock"]}})
    game.write("base/Server/Sounds/Bell.json", {})
    return game


@pytest.fixture
def probe(game):
    probes = []

    def start(address="s", file=None, **options):
        probes.append(Probe(address and f"unix:{game.folder / address}", file and game.folder / file, **options))
        return probes[-1]

    yield start
    for started in probes:
        started.close()


def build_artefact(game, name="out.snap"):
    assert game.run("snapshot", name).returncode == 0
    return (game.folder / name).read_bytes()


def set_stone(daemon, number):
    daemon.game.block("Stone", {"N": number})
    daemon.ask("RELOAD")
    return json.dumps({"N": number}, separators=(",", ":"))


def until_connected(reader, is_connected):
    while (status := reader.ask("status"))["connected"] != is_connected:
        assert reader.ask("wait")
    return status


def assert_agrees(reader, daemon):
    wire = Wire(daemon)
    for address in ADDRESSES:
        value, index = (wire.ask(name, address.encode("utf-8", "surrogateescape")) for name in ("GET", "INDEX.OF"))
        assert reader.ask("get", address) == (False if isinstance(value, Error) else value), address
        assert reader.ask("index", address) == (None if isinstance(index, Error) else index), address
    keys = wire.json("INDEX.TABLE", "Block")["keys"]
    assert [reader.ask("key", "BLOCK", index) for index in range(len(keys) + 1)] == [*keys, None]
    assert [f"Block:{key}" for key in reader.ask("keys", "block")] == wire.ask("KEYS", "Block:*")
    for tag in "block@Type=Rock", "Block@type=rock", "Block@a:b":
        assert reader.ask("tagged", tag) == wire.ask("SMEMBERS", tag)
        for key in "STONE", "strasse", "Ice", "New", "None":
            assert reader.ask("has", tag, key) == wire.ask("SISMEMBER", tag, key)
    wire.close()


def test_stories(game):
    assert "PASSED" in stage.run(game, [BUILD / "clients/c/test_reader"], os.environ)


def test_it_answers_as_the_daemon_does_from_the_file_and_under_a_delta(quarry, probe):
    daemon = quarry.serve()
    reader = probe()
    assert reader.ask("status") == {"connected": True, "shared": True, "generation": daemon.generation()}
    assert reader.ask("tagged", "Block@Type=Rock")[:2] == ["*Stone_States_On", "Ice"]
    assert_agrees(reader, daemon)
    (quarry.folder / "base/Server/Blocks/Ice.json").unlink()
    quarry.block("New", {"Parent": "Stone"})
    daemon.ask("RELOAD")
    assert reader.ask("sync") == daemon.generation() and reader.ask("get", "Block:Ice") is None
    assert_agrees(reader, daemon)
    assert reader.ask("describe")["cursor"] == daemon.json("STATUS")["cursor"]


def test_it_lets_go_of_each_file_that_the_daemon_replaces(quarry, probe):
    daemon = quarry.serve()
    reader = probe()
    for number in range(6):
        value = set_stone(daemon, number)
        reader.until(value, "get", "Block:Stone")
        daemon.ask("SNAPSHOT.SAVE")
    assert reader.ask("sync") and reader.ask("status")["shared"]
    assert 1 <= Path(f"/proc/{reader.process.pid}/maps").read_text().count(".assetd/") <= 3


def test_it_answers_while_the_daemon_is_down_and_catches_up(quarry, probe):
    reader = probe()
    assert (reader.ask("get", "Block:Ice"), reader.ask("describe")["has_snapshot"]) == (False, False)
    daemon = quarry.serve()
    reader.until(set_stone(daemon, 2), "get", "Block:Stone")
    daemon.stop()
    assert until_connected(reader, False)["generation"] and reader.ask("sync") is None
    assert reader.ask("get", "Block:Stone") == '{"N":2}' and "DISCONNECTED" in reader.ask("describe")["error"]
    quarry.block("Stone", {"N": 3})
    daemon = quarry.serve()
    assert reader.ask("sync") == daemon.generation() and reader.ask("get", "Block:Stone") == '{"N":3}'
    assert reader.ask("describe")["ledger_changes"] == 0

    daemon.stop()
    shutil.rmtree(quarry.folder / ".assetd")
    daemon = quarry.serve()
    assert reader.ask("sync") == daemon.generation()
    status = reader.ask("describe")
    assert (status["ledger_changes"], status["ledger_id"]) == (1, daemon.json("SNAPSHOT.SAVE")["ledger_id"])


def test_a_daemon_that_hangs_counts_as_down(quarry, probe):
    daemon = quarry.serve()
    reader = probe(timeout_ms=150)
    until_connected(reader, True)
    daemon.pause()
    try:
        until_connected(reader, False)
        assert reader.ask("describe")["error"].startswith("TIMEOUT") and reader.ask("get", "Sound:Bell") == "{}"
    finally:
        daemon.resume()
    assert reader.ask("sync") and reader.ask("status")["connected"]


def test_a_file_answers_alone_or_until_the_daemon_comes(quarry, probe):
    build_artefact(quarry)
    alone, both = probe(None, "out.snap"), probe("s", "out.snap")
    for reader in alone, both:
        assert reader.ask("status") == {"connected": False, "shared": True, "generation": None}
        assert json.loads(reader.ask("get", "Block:Stone"))["N"] == 1.5 and reader.ask("sync") is None
    both.until(set_stone(quarry.serve(), 2), "get", "Block:Stone")
    assert json.loads(alone.ask("get", "Block:Stone"))["N"] == 1.5


def test_a_bad_file_is_refused_with_the_reason(quarry, probe):
    good = build_artefact(quarry)
    os.mkfifo(quarry.folder / "pipe")
    for name, content in {"cut": good[:-1], "damaged": good[:-50] + b"?" + good[-49:], "foreign": b"{}", "empty": b"",
                          "later": good[:8] + b"\2" + good[9:]}.items():
        quarry.write(name, content)
    for name, reason in {"cut": "cut short", "damaged": "checksum", "foreign": "not a snapshot", "empty": "is empty",
                         "later": "later release", "pipe": "not a regular file", "none": "No such file"}.items():
        for address in None, "s":
            with pytest.raises(Refused, match=f"^FILE .*/{name}: .*{reason}"):
                probe(address, name)
    quarry.serve()
    reader = probe("s", "cut")
    assert reader.ask("get", "Sound:Bell") == "{}" and "cut short" in reader.ask("describe")["error"]


def test_it_sends_its_token_over_tcp(quarry):
    quarry.write("token", stage.TOKEN).chmod(0o600)
    quarry.configure("token_file: token\nrequire_token: true")
    address = f"tcp:127.0.0.1:{stage.serve(quarry).port}"
    for token, code in (None, "NOAUTH"), ("wrong", "WRONGPASS"):
        with pytest.raises(Refused, match=code):
            Probe(address, token=token)
    reader = Probe(address, token=stage.TOKEN)
    assert reader.ask("sync") and reader.ask("has", "Block@Type=Rock", "ice")
    reader.close()


def serving(data, path, delta=None, sent=None, **members):
    """The answers of a daemon that never changes, and that sends its file a little at a time."""
    facts = {"id": Snapshot(data).id, "path": str(path), "bytes": len(data), "generation": 7, "cursor": "run-7",
             "ledger_id": "l", "changed": True, **members}

    def answer(words):
        if words[0] == "SNAPSHOT.READ":
            return bulk((data if sent is None else sent)[int(words[2]):][:500])
        if len(words) < 4:
            return b"*2\r\n" + bulk(json.dumps(facts).encode()) + bulk(delta)

    return answer


@pytest.mark.parametrize("path", ["none", "pipe", "other.snap", "damaged"])
def test_it_takes_a_copy_where_the_path_is_of_no_use(quarry, probe, path):
    build_artefact(quarry, "other.snap")
    quarry.block("Stone", {"N": 2})
    data = build_artefact(quarry)
    os.mkfifo(quarry.folder / "pipe")
    quarry.write("damaged", data[:-50] + b"?" + data[-49:])
    answer = serving(data, quarry.folder / path)
    interruptions = [b"-GONE there is a newer one\r\n"]
    with StandIn(quarry.folder / "s",
                 lambda words: interruptions.pop() if interruptions and words[2:3] == ["500"] else answer(words)):
        reader = probe()
        assert reader.ask("status") == {"connected": True, "shared": False, "generation": 7} and not interruptions
        assert reader.ask("get", "Block:Stone") == '{"N":2}' and f"/{path}: " in reader.ask("describe")["error"]


def test_it_copies_from_the_real_daemon_too(quarry, probe):
    daemon = quarry.serve()
    daemon.ask("SNAPSHOT.SAVE")

    def without_path(words):
        wire = Wire(daemon)
        if words[0] == "SNAPSHOT.READ":
            reply = bulk(wire.bytes(*words))
        else:
            facts, delta = follow(wire)
            reply = b"*2\r\n" + bulk(facts.replace(".assetd", "elsewhere").encode()) + bulk(delta)
        wire.close()
        return None if words[0] == "SNAPSHOT.FOLLOW" and len(words) == 4 else reply

    with StandIn(quarry.folder / "far", without_path):
        reader = probe("far")
        assert not reader.ask("status")["shared"]
        assert_agrees(reader, daemon)


def test_it_keeps_what_it_had_when_the_daemon_is_old_or_sends_nonsense(quarry, probe):
    old = build_artefact(quarry, "old.snap")
    quarry.block("Stone", {"N": 2})
    data = build_artefact(quarry)
    path = quarry.folder / "out.snap"
    stranger = data[:12] + struct.pack("<I", 1) + data[16:-8]
    stranger += struct.pack("<Q", zlib.crc32(stranger))
    renamed = data[:-40] + old[-40:-8]
    renamed += struct.pack("<Q", zlib.crc32(renamed))
    for number, (expected, answer) in enumerate([
        ("UNSUPPORTED .*too old", lambda words: b"-ERR unknown command 'SNAPSHOT.FOLLOW'\r\n"),
        ("PROTOCOL .*FOLLOW", lambda words: b"*2\r\n:1\r\n:2\r\n"),
        ("PROTOCOL .*FOLLOW", serving(data, path, bytes=1 << 40)),
        ("PROTOCOL .*nothing has changed", serving(data, path, changed=False)),
        ("PROTOCOL .*READ", serving(data, "", sent=data[:-1])),
        ("PROTOCOL .*READ", serving(data, "", sent=data + b"more")),
        ("PROTOCOL .*another snapshot", serving(data, "", sent=renamed)),
        ("FILE .*checksum", serving(data, "", sent=data[:-50] + b"?" + data[-49:])),
        ("FILE .*delta.*cut short", serving(data, path, delta=stranger[:-1])),
        ("FILE .*delta of another", serving(data, path, delta=stranger)),
    ]):
        with StandIn(quarry.folder / f"s{number}", answer):
            with pytest.raises(Refused, match=expected):
                probe(f"s{number}")
            reader = probe(f"s{number}", "old.snap")
            while not reader.ask("describe")["error"]:
                assert reader.ask("wait")
            assert json.loads(reader.ask("get", "Block:Stone"))["N"] == 1.5 and not reader.ask("status")["connected"]
