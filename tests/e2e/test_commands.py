import json
import subprocess
from unittest.mock import ANY

import pytest
import redis
from harness import Error, Wire

STONE = {"Hard": 1, "Drop": {"Items": ["Rock", "Dust"]}, "Tags": {"Type": ["Rock"]}}


@pytest.fixture
def daemon(game):
    game.block("Stone", STONE)
    game.block("Slate", {"Parent": "stone"})
    game.block("Straße", {})
    game.write("base/Server/Items/Door.json", {"Block": {"Parent": "Stone", "States": {"Open": {}}}})
    game.block("Stone", {"Parent": "super", "Hard": 2}, game.mod("a", Version="1.2"))
    return game.serve(listen=["unix:s", "tcp:127.0.0.1:0"])


def test_values_by_key_and_by_index(daemon):
    served = '{"Hard":2,"Drop":{"Items":["Rock","Dust"]},"Tags":{"Type":["Rock"]}}'
    index = daemon.ask("INDEX.OF", "Block:Stone")
    assert daemon.redis.mget("BLOCK:stone", f"Block#{index}", "Block:Nothing", "Block#99", "block:STRASSE") == [
        served, served, None, None, "{}"]
    assert daemon.redis.exists("Block:Stone", "Block:Nothing", "Block#0", "Block@Rock") == 3
    assert daemon.ask("INDEX.OF", "Item:Door") is None
    assert daemon.json("INDEX.TABLE", "Block")["keys"] == [
        "Empty", "Unknown", "*Door_States_Open", "Door", "Slate", "Stone", "Straße"]


@pytest.mark.parametrize("words, complaint", [
    (["GET", "Blok:Stone"], 'did you mean "Block"'),
    (["MGET", "Block:Stone", "Nothing:Stone"], "unknown store"),
    (["GET", "Stone"], "not an address"),
    (["GET", "Item#0"], "not indexed"),
    (["GET", "Block#x"], "not an integer"),
    (["GET", "Block@Rock"], "WRONGTYPE"),
    (["SMEMBERS", "Block:Stone"], "WRONGTYPE"),
    (["GET"], "wrong number of arguments"),
    (["SET", "Block:Stone", "{}"], "unknown command"),
    (["CLIENT", "PAUSE"], "unknown subcommand"),
    (["JSON.GET", "Block:Stone", ".Nothing"], "does not exist"),
    (["PACK.KEYS", "T:b"], 'did you mean "T:a"'),
    (["SCAN", "0", "COUNT"], "syntax error"),
    (["SELECT", "1"], "out of range"),
    (["GET", "a\r\n+OK\r\n:b"], r"\x0d\x0a"),
])
def test_a_bad_request_is_explained_and_the_connection_lives(daemon, words, complaint):
    wire = Wire(daemon)
    reply = wire.ask(*words)
    assert isinstance(reply, Error) and complaint in reply
    assert wire.ask("PING") == "PONG"


def test_json_get(daemon):
    assert daemon.redis.json().get("Block:Stone") == {**STONE, "Hard": 2}
    assert daemon.json("JSON.GET", "Block:Stone", "$.Drop.Items[1]") == ["Dust"]
    assert daemon.json("JSON.GET", "Block:Stone", ".Drop.Items[1]") == "Dust"
    assert daemon.json("JSON.GET", "Block:Stone", "$.Nothing") == []
    assert daemon.json("JSON.GET", "Block:Stone", ".Hard", "$..Type") == {".Hard": [2], "$..Type": [["Rock"]]}
    assert daemon.ask("JSON.GET", "Block:Nothing", "$") is None
    assert daemon.ask("JSON.GET", "Block:Stone", "INDENT", "\t", "NEWLINE", "\n", "SPACE", " ", "Tags") == (
        '{\n\t"Type": [\n\t\t"Rock"\n\t]\n}')


def test_tags(daemon):
    rocks = ["*Door_States_Open", "Door", "Slate", "Stone"]
    assert daemon.ask("SMEMBERS", "Block@Type=Rock") == rocks
    assert daemon.redis.scard("Block@Type") == 4 and daemon.redis.scard("Block@rock") == 0
    assert daemon.redis.sismember("Block@Rock", "SLATE") and not daemon.redis.sismember("Block@Rock", "Empty")
    assert daemon.ask("TAG.INDEXES", "Block", "Rock") == [daemon.ask("INDEX.OF", f"Block:{key}") for key in rocks]
    ids = [daemon.ask("TAG.ID", tag) for tag in ("Type", "Rock", "Type=Rock")]
    assert len(set(ids)) == 3 and daemon.ask("TAG.ID", "Wood") is None

    daemon.game.block("Stone", {"Tags": {"A": ["B"]}})
    daemon.ask("RELOAD")
    assert daemon.ask("SMEMBERS", "Block@Rock") == []
    assert [daemon.ask("TAG.ID", tag) for tag in ("Type", "Rock", "Type=Rock")] == ids


def test_where_an_asset_comes_from(daemon):
    assert daemon.json("ASSET.INFO", "block:door") == {
        "store": "Block", "key": "Door", "pack": "base", "file": "base/Server/Items/Door.json", "index": 3,
        "parent": "Stone", "container": "Item:Door", "tags": ["Rock", "Type", "Type=Rock"], "stale": False,
        "incomplete": False, "placeholder": False, "version": ANY}
    assert daemon.json("ASSET.INFO", "Block:Empty")["pack"] == "builtin"
    assert daemon.ask("ASSET.INFO", "Block:Nothing") is None
    assert daemon.json("ASSET.UNDER", "Block:Stone", "T:a") == STONE
    assert daemon.ask("ASSET.UNDER", "Block:Stone", "base") is None
    assert daemon.ask("ASSET.CHILDREN", "Block:Stone") == ["Block:Door", "Block:Slate"]
    assert daemon.ask("ASSET.CONTAINED", "Item:Door") == ["Block:Door"]


def test_listings(daemon):
    assert [store["name"] for store in daemon.json("STORE.LIST")] == ["Sound", "Block", "Loot", "Item"]
    assert [(pack["name"], pack["version"]) for pack in daemon.json("PACK.LIST")] == [("base", None), ("T:a", "1.2")]
    assert daemon.json("PACK.KEYS", "base")[-3:] == ["Block:Stone", "Block:Straße", "Item:Door"]
    assert daemon.redis.keys("*") == list(daemon.game.dump())
    assert daemon.redis.keys("BLOCK:s[lt]*e") == ["Block:Slate", "Block:Stone", "Block:Straße"]
    assert daemon.redis.dbsize() == 8


def test_scan_returns_each_lasting_key_once_across_reloads(game):
    for number in range(700):
        game.block(f"B{number}", {"Tags": {"Many": []}})
    daemon = game.serve()
    seen, cursor = [], None
    while cursor != 0:
        cursor, page = daemon.redis.scan(cursor or 0, match="block:b*", count=50)
        seen += page
        game.block(f"New{len(seen)}", {})
        daemon.ask("RELOAD")
    assert sorted(seen) == sorted(f"Block:B{number}" for number in range(700))
    assert len(daemon.redis.smembers("Block@Many")) == 700


def test_a_transaction_answers_in_order_whether_commands_are_quick_or_slow(daemon):
    pipeline = daemon.redis.pipeline()
    pipeline.get("Block:Empty").keys("Item:*").get("Nothing:X").dbsize()
    empty, items, error, count = pipeline.execute(raise_on_error=False)
    assert (empty, items, count) == ("{}", ["Item:Door"], 8) and isinstance(error, redis.ResponseError)

    wire = Wire(daemon)
    assert [wire.ask("MULTI"), wire.ask("PING"), wire.ask("DISCARD")] == ["OK", "QUEUED", "OK"]
    assert "without MULTI" in wire.ask("EXEC")
    wire.ask("MULTI")
    assert "not allowed" in wire.ask("RELOAD")
    assert wire.ask("EXEC").startswith("EXECABORT")


def test_resp3_has_maps_sets_and_its_own_nil(daemon):
    wire = Wire(daemon, tcp=True)
    assert wire.ask("HELLO", 4).startswith("NOPROTO")
    hello = wire.ask("hello", 3, "SETNAME", "plugin")
    assert (hello["server"], hello["proto"], hello["id"]) == ("assetd", 3, wire.ask("CLIENT", "ID"))
    assert wire.ask("CLIENT", "GETNAME") == "plugin"
    assert wire.ask("SMEMBERS", "Item@Nothing") == set()
    wire.send("GET", "Block:Nothing")
    assert wire.file.readline() == b"_\r\n"


def test_what_stock_clients_send_on_connecting(daemon):
    wire = Wire(daemon, tcp=True)
    for words in ("CLIENT SETINFO LIB-NAME jedis", "CLIENT SETINFO LIB-VER 5.2.0", "CLIENT SETNAME a", "SELECT 0",
                  "CLIENT MAINT_NOTIFICATIONS ON moving-endpoint-type internal-ip"):
        assert wire.ask(*words.split()) == "OK"
    assert wire.ask("CONFIG", "GET", "databases") == ["databases", "1"]
    assert "role:master" in wire.ask("INFO", "replication") and "loading:0" in wire.ask("info")
    assert wire.ask("GET", "__Booksleeve_TieBreak") is None
    assert wire.ask("ECHO", b"\xff\r\n\0") == "\udcff\r\n\0"
    assert "lib-name=jedis" in wire.ask("CLIENT", "INFO")
    assert daemon.redis.command()["mget"]["arity"] == -2
    assert len(wire.ask("COMMAND", "DOCS")) == 2 * wire.ask("COMMAND", "COUNT")
    assert wire.ask("SUBSCRIBE", "__Booksleeve_MasterChanged") == ["subscribe", "__Booksleeve_MasterChanged", 1]
    assert wire.ask("PING") == ["pong", ""]
    assert wire.ask("QUIT") == "OK" and wire.read_to_end() == b""


@pytest.mark.parametrize("protocol", ["-2", "-3"])
def test_redis_cli(daemon, protocol):
    result = subprocess.run(["redis-cli", protocol, "-p", str(daemon.port)], input="GET Block:Slate\nDBSIZE\n",
                            capture_output=True, text=True, check=True)
    value, count = result.stdout.splitlines()
    assert json.loads(value)["Hard"] == 2 and count == "8"


def test_redis_benchmark(daemon):
    result = subprocess.run(["redis-benchmark", "-s", daemon.path, "-n", "2000", "-P", "16", "-q", "GET", "Block#2"],
                            capture_output=True, text=True, check=True)
    assert "requests per second" in result.stdout and not result.stderr
