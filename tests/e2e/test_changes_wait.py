"""CHANGES.WAIT, over the socket and as a long poll."""
import json
import random
import socket
import time

import pytest
from harness import PATIENCE, STORES, Wire
from web import LISTEN, TOKEN, Web

SETTINGS = "watch: off\nremoval_grace_ms: 0\ntoken_file: token\n"


@pytest.fixture
def daemon(game):
    game.write("token", "sesame")
    game.configure(SETTINGS)
    game.block("Stone", {"Hard": 1})
    game.block("Granite", {"Parent": "Stone"})
    game.write("base/Server/Items/Axe.json", {})
    return game.serve(listen=[*LISTEN, "tcp:127.0.0.1:0"])


def cursor_of(daemon):
    return daemon.json("CHANGES.SINCE")["cursor"]


def edit(daemon, key="Stone", **value):
    daemon.game.block(key, value)
    daemon.ask("RELOAD")


def reconfigure(daemon, settings="", stores=STORES):
    daemon.game.configure(SETTINGS + settings, stores=stores)
    daemon.ask("RELOAD")


def waiting(daemon, *words, **options):
    """A connection that waits. The PONG shows that the daemon has read the command behind it too."""
    wire = Wire(daemon, **options)
    wire.socket.sendall(Wire.encode("PING") + Wire.encode("CHANGES.WAIT", cursor_of(daemon), *words))
    assert wire.read() == "PONG"
    return wire


def polling(daemon, query, **headers):
    """Likewise for HTTP, where only the count of commands shows it."""
    return requesting(daemon, "GET", f"/v1/changes?since={cursor_of(daemon)}&{query}", headers=headers)


def requesting(daemon, *request, **options):
    web, before = Web(daemon), command_count(daemon)
    web.connection.request(*request, **options)
    asked = 1
    while command_count(daemon) == before + asked:
        asked += 1
    return web


def command_count(daemon):
    return daemon.redis.info()["total_commands_processed"]


def await_client_count(daemon, count):
    deadline = time.monotonic() + PATIENCE
    while daemon.redis.info()["connected_clients"] != count:
        assert time.monotonic() < deadline


def answer(wire):
    return json.loads(wire.read())


def test_it_answers_as_changes_since_does_once_something_changes(daemon):
    start = cursor_of(daemon)
    plain, full = waiting(daemon, 0), waiting(daemon, 60_000, "values", protocol=3)
    plain.send("GET", "Block:Stone")
    daemon.ask("RELOAD")
    edit(daemon, Hard=2)
    since = daemon.ask("CHANGES.SINCE", start)
    assert [plain.read(), plain.read()] == [since, '{"Hard":2}']
    assert full.read() == since[:-1] + ',"values":{"Block:Granite":%s,"Block:Stone":%s}}' % tuple(
        daemon.ask("MGET", "Block:Granite", "Block:Stone"))
    assert daemon.ask("CHANGES.WAIT", start, 0) == since


def test_the_time_runs_out_and_a_transaction_does_not_wait(daemon):
    present = daemon.json("CHANGES.SINCE")
    began = time.monotonic()
    assert daemon.json("CHANGES.WAIT", present["cursor"], 50, "VALUES") == {**present, "values": {}}
    assert time.monotonic() - began >= 0.05
    wire = Wire(daemon)
    assert [wire.ask("MULTI"), wire.ask("CHANGES.WAIT", present["cursor"], 0)] == ["OK", "QUEUED"]
    assert json.loads(wire.ask("EXEC")[0]) == present


def test_a_transaction_gets_the_values_of_its_own_generation(daemon):
    start = cursor_of(daemon)
    reconfigure(daemon, "limits: {client_queue_bytes: 256KiB}")
    edit(daemon, "Big", Text="x" * 100_000)
    before, wire = daemon.ask("CHANGES.WAIT", start, 0, "VALUES"), Wire(daemon)
    for request in "MULTI", *["GET Block:Big"] * 40, f"CHANGES.WAIT {start} 0 VALUES":
        wire.ask(*request.split())
    wire.send("EXEC")
    assert wire.file.readline() == b"*41\r\n"
    edit(daemon, "Big")
    assert [wire.read() for _ in range(41)][40] == before


def test_bad_arguments_and_confined_tokens_are_refused(game, daemon):
    cursor = cursor_of(daemon)
    assert "not a cursor" in daemon.refusal("CHANGES.WAIT", "yesterday", 0)
    for wait in -1, "soon", 2**40:
        assert "milliseconds" in daemon.refusal("CHANGES.WAIT", cursor, wait)
    assert "syntax error" in daemon.refusal("CHANGES.WAIT", cursor, 0, "KEYS")
    daemon.stop()
    game.write("shop", "shop")
    game.configure(SETTINGS + "tokens: {shop: {file: shop, read: {stores: [Block]}}}")
    wire = Wire(game.serve())
    assert wire.ask("AUTH", "shop") == "OK" and wire.ask("CHANGES.WAIT", cursor, 0, "VALUES").startswith("NOPERM")


def test_each_address_comes_once_as_it_is_spelled_now(game, daemon):
    start = cursor_of(daemon)
    edit(daemon, 'Stra"ße', N=1)
    edit(daemon, "Ice")
    (game.folder / 'base/Server/Blocks/Stra"ße.json').unlink()
    (game.folder / "base/Server/Blocks/Ice.json").unlink()
    edit(daemon, 'STRA"SSE', N=2)
    reconfigure(daemon, stores=STORES[:STORES.index("  Item:")])
    reply = dict(json.loads(daemon.ask("CHANGES.WAIT", start, 0, "VALUES"), object_pairs_hook=list))
    assert sorted(reply["values"]) == [("Block:Ice", None), ('Block:STRA"SSE', [("N", 2)]), ("Item:Axe", None)]


@pytest.mark.parametrize("setting, count, length, reason", [
    ("limits: {event_bytes: 1KiB}", 100, 0, "too-large"),
    ("limits: {client_queue_bytes: 16KiB}", 3, 6000, "too-large"),
    ("event_history: 0", 1, 0, "too-old"),
])
def test_values_that_cannot_be_whole_are_a_resync(game, daemon, setting, count, length, reason):
    reconfigure(daemon, setting)
    start, wire = cursor_of(daemon), waiting(daemon, 0, "VALUES")
    for number in range(count):
        game.block(f"Brick{number}", {"Text": "x" * length})
    daemon.ask("RELOAD")
    lost = {**daemon.json("CHANGES.SINCE"), "resync": True, "reason": reason, "values": None}
    assert answer(wire) == lost == daemon.json("CHANGES.WAIT", start, 0, "VALUES")
    assert daemon.json("CHANGES.WAIT", "0-1", 0, "VALUES") == {**lost, "reason": "other-run"}


def test_a_copy_that_follows_the_values_equals_the_daemon(game, daemon):
    chance = random.Random(18)
    rules = [STORES, STORES[:STORES.index("  Item:")], STORES.replace("inject-parent", "inherit-id"),
             STORES.replace("  Item:", "  ITEM:"), STORES.replace("Solid: true", "Solid: false")]

    def folded(values):
        return {address.casefold(): value for address, value in values.items()}

    def change_block():
        key = chance.choice(["Stone", "Granite", "Ice"])
        for spelling in key, key.upper():
            (game.folder / f"base/Server/Blocks/{spelling}.json").unlink(missing_ok=True)
        content = chance.choice([None, "{", {"N": chance.random()}, {"Parent": "Stone"},
                                 {"N": 1, "States": {"On": {}}}])
        if content:
            game.block(chance.choice([key, key.upper()]), content)
        daemon.ask("RELOAD")

    def roll_back():
        wire.ask("GENERATION.ROLLBACK", chance.randint(1, daemon.generation()))

    steps = [change_block] * 4 + [lambda: reconfigure(daemon, stores=chance.choice(rules)), roll_back,
                                  lambda: wire.ask("GENERATION.RESUME"), lambda: wire.ask("GENERATION.RESUME")]
    wire, cursor, copy = Wire(daemon), cursor_of(daemon), folded(daemon.values())
    for _ in range(40):
        for step in chance.choices(steps, k=chance.randint(1, 4)):
            step()
        reply = daemon.json("CHANGES.WAIT", cursor, 1, "VALUES")
        cursor = reply["cursor"]
        copy = {address: value for address, value in {**copy, **folded(reply["values"])}.items() if value is not None}
        assert copy == folded(daemon.values())
    assert daemon.generation() > 40


@pytest.mark.parametrize("count, length", [(200, 10), (20, 100_000), (6, 1_200_000)])
def test_a_crowd_gets_one_answer_whoever_leaves(daemon, count, length):
    crowd = [waiting(daemon, 0, "VALUES") for _ in range(count)]
    for wire in crowd[::2]:
        wire.close()
    edit(daemon, "Big", Text="x" * length)
    reply, = {wire.read() for wire in crowd[1::2]}
    assert json.loads(reply)["values"] == {"Block:Big": {"Text": "x" * length}}


def test_those_who_hang_up_are_dropped_and_those_who_only_stop_sending_are_answered(daemon):
    half_closed = [waiting(daemon, 0), waiting(daemon, 60_000, tcp=True)]
    for wire in half_closed:
        wire.socket.shutdown(socket.SHUT_WR)
    count = daemon.redis.info()["connected_clients"]
    for client in waiting(daemon, 60_000), waiting(daemon, 0, tcp=True), polling(daemon, "wait=60000"):
        client.close()
    await_client_count(daemon, count)
    edit(daemon, Hard=2)
    assert [len(answer(wire)["changes"]) for wire in half_closed] == [1, 1]


def test_a_stop_ends_the_wait(daemon):
    crowd = [waiting(daemon, 0), waiting(daemon, 60_000, "VALUES")]
    daemon.stop()
    assert [wire.read_to_end() for wire in crowd] == [b"", b""]


def test_a_subscriber_has_its_message_before_the_answer(daemon):
    wire = Wire(daemon, 3)
    wire.ask("SUBSCRIBE", "assets")
    wire.send("CHANGES.WAIT", cursor_of(daemon), 0)
    edit(daemon, Hard=2)
    assert [wire.message()] == answer(wire)["changes"]


def test_a_long_poll_outlasts_the_idle_limit(daemon):
    reconfigure(daemon, "limits: {http_idle_ms: 500}")
    start, web = cursor_of(daemon), polling(daemon, "wait=0&values")
    other = Web(daemon)
    assert other.json("/v1/commands", "POST", ["CHANGES.WAIT", start, 2100]) == other.json("/v1/changes")
    edit(daemon, "Ice", Cold=True)
    reply = json.load(web.connection.getresponse())
    assert reply.pop("values") == {"Block:Ice": {"Cold": True}}
    assert reply == web.json(f"/v1/changes?since={start}") == daemon.json("CHANGES.SINCE", start)
    for query in "wait=1", f"since={start}&values", f"since={start}&wait=", "since=&wait=1":
        assert web.status(f"/v1/changes?{query}") == 400


def test_a_long_poll_gets_no_values_once_a_token_is_required(game, daemon):
    stranger, friend = polling(daemon, "wait=0&values"), polling(daemon, "wait=0&values", **TOKEN)
    game.block("Secret", {})
    reconfigure(daemon, "require_token: true")
    refusal = stranger.connection.getresponse()
    assert refusal.status == 401 and b"Secret" not in refusal.read()
    assert json.load(friend.connection.getresponse())["values"] == {"Block:Secret": {}}


def test_nor_does_one_that_follows_the_snapshot(game, daemon):
    now = daemon.json("SNAPSHOT.SAVE")
    request = "POST", "/v1/commands", json.dumps(["SNAPSHOT.FOLLOW", now["id"], now["cursor"], 0])
    stranger = requesting(daemon, *request, headers={"Content-Type": "application/json"})
    friend = requesting(daemon, *request, headers={"Content-Type": "application/json", **TOKEN})
    game.block("Secret", {})
    reconfigure(daemon, "require_token: true")
    assert stranger.connection.getresponse().status == 401
    assert friend.connection.getresponse().status == 200


@pytest.mark.parametrize("settings, status", [("", 401), ("tokens: {shop: {file: old, read: {stores: [Item]}}}", 403)])
def test_a_long_poll_gets_no_values_once_its_token_is_replaced(game, daemon, settings, status):
    web = polling(daemon, "wait=0&values", **TOKEN)
    game.write("old", "sesame")
    game.write("token", "barley")
    game.block("Secret", {})
    reconfigure(daemon, settings + "\nevent_history: 9")
    refusal = web.connection.getresponse()
    assert refusal.status == status and b"Secret" not in refusal.read()
