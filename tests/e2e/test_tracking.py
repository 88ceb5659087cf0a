import json
import os
import random
import shutil
import subprocess

import pytest
from engines import Engine
from harness import ROOT, Push, Wire


@pytest.fixture
def daemon(game):
    game.configure("watch: off\nremoval_grace_ms: 0\nlimits: {tracked_keys: 8}", packs="[{path: base, writable: true}]")
    game.block("Stone", {"Hard": 1, "States": {"Wet": {}}})
    game.block("Slate", {"Parent": "Stone"})
    game.block("Ice", {"Tags": {"Cold": []}}, game.mod("a"))
    return game.serve(listen=["unix:s", "tcp:127.0.0.1:0"])


@pytest.fixture(scope="module")
def engine():
    with Engine() as engine:
        yield engine


def tracker(daemon, *options, reads=()):
    wire = Wire(daemon, 3)
    assert wire.ask("CLIENT", "TRACKING", "ON", *options) == "OK"
    for request in reads:
        wire.ask(*request.split())
    return wire


def invalidated(wire):
    """All that was pushed before now."""
    keys = []
    wire.send("PING")
    while isinstance(reply := wire.read(), Push):
        assert reply[0] == "invalidate"
        keys += reply[1]
    return sorted(keys)


def edit_stone(daemon, **value):
    daemon.game.block("Stone", {"States": {"Wet": {}}, **value})
    daemon.ask("RELOAD")


def test_every_spelling_that_was_read_is_invalidated_once(daemon):
    index = daemon.ask("INDEX.OF", "Block:Stone")
    wire = tracker(daemon, reads=[f"MGET block:STONE Block:Stone BLOCK#0{index} Block:Ice", "JSON.GET Block:slate",
                                  "EXISTS Block:*Stone_States_Wet"])
    edit_stone(daemon, Hard=2)
    assert invalidated(wire) == [
        f"BLOCK#0{index}", "Block:*Stone_States_Wet", "Block:Stone", "Block:slate", "block:STONE"]
    edit_stone(daemon, Hard=3)
    assert invalidated(wire) == []


def test_misses_tags_and_removed_packs_are_invalidated_by_name(game, daemon):
    wire = tracker(daemon, reads=["GET Block:New", "GET Block#6", "GET Block:Ice", "SMEMBERS block@Cold",
                                  "SCARD Block@X"])
    game.block("New", {})
    daemon.ask("RELOAD")
    assert invalidated(wire) == ["Block#6", "Block:New"]
    shutil.rmtree(game.folder / "mods/a")
    daemon.ask("RELOAD")
    assert invalidated(wire) == ["Block:Ice", "block@Cold"]

    ice = f"Block#{daemon.ask('INDEX.OF', 'Block:Ice')}"
    wire.ask("GET", ice)
    game.block("Unknown", {"Purple": True})
    daemon.ask("RELOAD")
    assert invalidated(wire) == [ice]


def test_new_rules_invalidate_everything(game, daemon):
    wire = tracker(daemon, reads=["GET Block:Empty"])
    game.configure("watch: off\npartial: true")
    daemon.ask("RELOAD")
    assert invalidated(wire) == ["Block:Empty"]


def test_what_is_no_longer_tracked_for_lack_of_room_is_invalidated(daemon):
    keys = [f"Block:K{number}" for number in range(12)]
    wire = tracker(daemon, reads=["MGET " + " ".join(keys)])
    evicted = invalidated(wire)
    for key in keys:
        daemon.game.block(key[6:], {})
    daemon.ask("RELOAD")
    assert len(evicted) == 4 and sorted(evicted + invalidated(wire)) == sorted(keys)


def test_a_writer_hears_before_it_is_answered(daemon):
    wire = tracker(daemon, reads=["GET Block:Slate"])
    assert wire.ask("ASSET.PUT", "base", "Block:Stone", "{}") == ["invalidate", ["Block:Slate"]]
    assert "Block:Slate" in json.loads(wire.read())["loaded"]


def test_a_transaction_that_outlasts_a_commit_reads_one_generation_and_is_told(game, daemon):
    game.configure("watch: off\nlimits: {client_queue_bytes: 256KiB}")
    game.block("Big", {"Text": "x" * 100_000})
    daemon.ask("RELOAD")
    wire = tracker(daemon, reads=["MULTI", *["GET Block:Big"] * 40, "GET Block:Slate"])
    wire.send("EXEC")
    assert wire.file.readline() == b"*41\r\n"
    edit_stone(daemon, Hard=2)
    assert json.loads([wire.read() for _ in range(41)][-1])["Hard"] == 1
    assert "Block:Slate" in invalidated(wire)


def test_broadcast_opt_in_opt_out_and_off(daemon):
    broadcast = tracker(daemon, "BCAST", "PREFIX", "block:s")
    opt_in = tracker(daemon, "OPTIN", reads=["CLIENT CACHING YES", "GET Block:Slate", "GET Block:Stone"])
    opt_out = tracker(daemon, "OPTOUT", reads=["CLIENT CACHING NO", "GET Block:Slate", "GET Block:Stone"])
    off = tracker(daemon, reads=["GET Block:Stone", "CLIENT TRACKING OFF"])
    edit_stone(daemon, Hard=2)
    assert [invalidated(wire) for wire in (broadcast, opt_in, opt_out, off)] == [
        ["Block:Slate", "Block:Stone"], ["Block:Slate"], ["Block:Stone"], []]
    assert broadcast.ask("CLIENT", "TRACKINGINFO") == {"flags": {"on", "bcast"}, "redirect": 0, "prefixes": ["block:s"]}
    assert "needs BCAST" in off.ask("CLIENT", "TRACKING", "ON", "PREFIX", "a")


def test_each_key_has_a_push_of_its_own_except_in_a_broadcast(daemon):
    reader, broadcast = tracker(daemon, reads=["MGET Block:Stone Block:Slate"]), tracker(daemon, "BCAST")
    edit_stone(daemon, Hard=2)
    assert sorted(reader.read()[1] for _ in range(2)) == [["Block:Slate"], ["Block:Stone"]]
    assert {"Block:Slate", "Block:Stone"} < set(broadcast.read()[1])


@pytest.mark.parametrize("between", [
    "CLIENT ID", "CLIENT SETNAME a,CLIENT GETNAME", "CLIENT TRACKING ON OPTIN", "CLIENT ID 1", "CLIENT NOPE", "NOPE",
    "GET", "PING", "MULTI,EXEC", "MULTI,DISCARD", "MULTI,NOPE,EXEC", "MULTI,CLIENT CACHING YES,EXEC"])
def test_a_choice_to_cache_lasts_as_long_as_in_redis(daemon, engine, between):
    ours, theirs = Wire(daemon, 3), Wire(engine, 3, tcp=True)
    for wire in ours, theirs:
        for request in "CLIENT TRACKING ON OPTIN", "CLIENT CACHING YES", *between.split(","):
            wire.ask(*request.split())
    assert ours.ask("CLIENT", "TRACKINGINFO") == theirs.ask("CLIENT", "TRACKINGINFO")
    for wire in ours, theirs:
        wire.ask("GET", "Block:Stone")
    edit_stone(daemon, Hard=2)
    engine.redis.set("Block:Stone", "{}")
    assert invalidated(ours) == invalidated(theirs)


def test_a_choice_to_cache_covers_a_whole_transaction(daemon):
    wire = tracker(daemon, "OPTIN", reads=["CLIENT CACHING YES", "MULTI", "GET Block:Stone", "GET block:stone", "EXEC",
                                           "GET Block:Slate"])
    edit_stone(daemon, Hard=2)
    assert invalidated(wire) == ["Block:Stone", "block:stone"]


def test_a_broadcast_names_each_key_under_its_prefixes_once(daemon):
    chance = random.Random(3)
    choices = ["", "s", "sound:", "SOUND:a", "sound:ab", "Sound:ß", "item:", "item:b", "item@", "item@T=a", "z"]
    wires = {}
    for _ in range(30):
        prefixes = tuple(chance.sample(choices, chance.randint(1, 4)))
        wires[prefixes] = tracker(daemon, "BCAST", *(word for prefix in prefixes for word in ("PREFIX", prefix)))
    widened = tracker(daemon, "BCAST", reads=["CLIENT TRACKING ON BCAST PREFIX z"])
    keys = [f"{store}:{a}{b}" for store in ("Sound", "Item") for a in "aBs" for b in "abS"]
    daemon.ask("PACK.FILL", "p", *(word for key in keys for word in (key, '{"Tags": {"T": ["A"]}}')))
    everything = invalidated(widened)
    assert set(keys) | {"Item@T=A"} < set(everything)
    for prefixes, wire in wires.items():
        folded = tuple(prefix.casefold() for prefix in prefixes)
        assert invalidated(wire) == [key for key in everything if key.casefold().startswith(folded)], prefixes


def test_a_large_commit_reaches_every_cache_before_its_message_and_its_writers_reply(game, daemon):
    game.configure("watch: off")
    daemon.ask("RELOAD")
    keys = sorted(f"Sound:{'s' * 400}{number}" for number in range(3000))
    writer, listener = tracker(daemon), Wire(daemon, 3)
    redirected, broadcast = tracker(daemon, "REDIRECT", listener.ask("CLIENT", "ID")), tracker(daemon, "BCAST")
    for wire in writer, redirected:
        assert wire.ask("EXISTS", *keys) == 0
    for wire in listener, broadcast:
        wire.ask("SUBSCRIBE", "assets")
    writer.send("PACK.FILL", "many", *(word for key in keys for word in (key, "{}")))
    for wire in writer, listener, broadcast:
        heard = []
        while (push := wire.read())[0] == "invalidate":
            heard += push[1]
        assert sorted(heard) == keys


def test_a_reader_hears_that_its_listener_has_gone(daemon):
    listener = Wire(daemon, 3)
    number = listener.ask("CLIENT", "ID")
    reader = tracker(daemon, "REDIRECT", number, reads=["GET Block:Stone"])
    listener.close()
    while "broken_redirect" not in reader.ask("CLIENT", "TRACKINGINFO")["flags"]:
        pass
    edit_stone(daemon, Hard=2)
    assert reader.read() == ["tracking-redir-broken", number]


def confine(daemon, stores):
    daemon.game.write("shop", "some")
    daemon.game.configure("watch: off\ntokens: {shop: {file: shop, read: {stores: [%s]}}}" % stores)
    daemon.ask("RELOAD")


def test_a_confined_token_hears_nothing_of_other_stores_through_what_came_before(daemon):
    confine(daemon, "Sound, Item")
    broadcast = tracker(daemon, "BCAST", reads=["AUTH some"])
    early = tracker(daemon, reads=["MGET Block:Stone Block:Ice Sound:Old", "AUTH some"])
    daemon.game.write("base/Server/Sounds/New.json", {})
    edit_stone(daemon, Hard=2)
    assert invalidated(broadcast) == ["Sound:New"]
    assert invalidated(early) == ["Block:Ice", "Block:Stone"], "whether they have changed or not"

    early.ask("MGET", "Item:A", "Item:B")
    confine(daemon, "Sound")
    daemon.ask("PACK.FILL", "p", "Item:A", "{}")
    assert {"Item:A", "Item:B"} <= set(invalidated(early))


def test_a_confined_token_redirects_only_to_its_own_connections(daemon):
    confine(daemon, "Sound")
    reader, own, other = Wire(daemon), Wire(daemon), Wire(daemon, 3)
    assert reader.ask("AUTH", "some") == own.ask("AUTH", "some") == "OK"
    assert reader.ask("CLIENT", "TRACKING", "ON", "REDIRECT", other.ask("CLIENT", "ID")).startswith("NOPERM")
    assert reader.ask("CLIENT", "TRACKING", "ON", "REDIRECT", own.ask("CLIENT", "ID")) == "OK"


def test_a_huge_commit_invalidates_everything(daemon):
    broadcast, reader = tracker(daemon, "BCAST"), tracker(daemon, reads=["GET Block:Stone"])
    daemon.ask("PACK.FILL", "many", *(word for n in range(20_001) for word in (f"Sound:S{n}", "{}")))
    assert broadcast.read() == ["invalidate", None] and invalidated(reader) == ["Block:Stone"]


def test_resp2_hears_through_a_redirect(daemon):
    listener, reader = Wire(daemon), Wire(daemon)
    assert reader.ask("CLIENT", "TRACKING", "ON", "REDIRECT", listener.ask("CLIENT", "ID")) == "OK"
    listener.ask("SUBSCRIBE", "__redis__:invalidate")
    reader.ask("GET", "block:slate")
    edit_stone(daemon, Hard=2)
    assert listener.read() == ["message", "__redis__:invalidate", ["block:slate"]]


def test_hello_can_answer_as_redis_for_clients_that_insist(game):
    game.configure("answer_as_redis: true")
    wire = Wire(game.serve())
    assert {"server": "redis", "version": "7.4.0"}.items() <= wire.ask("HELLO", 3).items()
    assert "server_name:assetd" in wire.ask("INFO")


@pytest.mark.skipif("NODE_CLIENT" not in os.environ, reason="scripts/test --all installs node-redis")
def test_node_redis_with_its_cache_on_sees_an_edit(game):
    game.block("Stone", {"Hard": 1})
    game.block("Slate", {"Parent": "Stone"})
    daemon = game.serve(listen=["tcp:127.0.0.1:0"])
    script = shutil.copy(ROOT / "tests/e2e/node/cached_reader.js", os.environ["NODE_CLIENT"])
    with subprocess.Popen(["node", script, str(daemon.port)], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as node:
        def read(address):
            print(address, file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())
        assert [read("block:SLATE") for _ in range(2)] == [{"value": {"Hard": 1}, "hits": hits} for hits in (0, 1)]
        game.block("Stone", {"Hard": 2})
        daemon.serves("Block:Slate", {"Hard": 2})
        assert read("block:SLATE") == {"value": {"Hard": 2}, "hits": 1}
