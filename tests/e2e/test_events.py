import json
import subprocess

import pytest
from harness import ASSETD, Wire


@pytest.fixture
def daemon(game):
    game.configure("watch: off\nremoval_grace_ms: 0\nevent_history: 3\nlimits: {event_bytes: 2KiB}")
    game.block("Stone", {"Hard": 1})
    game.block("Ice", {})
    game.write("base/Server/Items/Axe.json", {})
    return game.serve()


def edit(daemon, hardness):
    daemon.game.block("Stone", {"Hard": hardness})
    daemon.ask("RELOAD")


def test_a_commit_is_one_message_with_each_store_in_load_order(game, daemon):
    everything, blocks, pattern = daemon.subscribe("assets"), daemon.subscribe("assets:block"), Wire(daemon, 3)
    pattern.ask("PSUBSCRIBE", "assets:I*")
    (game.folder / "base/Server/Blocks/Ice.json").unlink()
    (game.folder / "base/Server/Items/Axe.json").unlink()
    game.block("Stone", "{")
    game.write("base/Server/Sounds/Step.json", {})
    daemon.ask("RELOAD")

    message = everything.message()
    assert (message["type"], message["generation"], message["errors"]) == ("commit", 2, 1)
    sound, block, item = message["stores"]
    assert (sound["loaded"], item["removed"], item["replaced"]) == (["Step"], ["Axe"], [])
    assert block == {"store": "Block", "loaded": [], "removed": ["Ice"], "replaced": ["Ice"], "failed": ["Stone"],
                     "stale": ["Stone"], "files": ["base/Server/Blocks/Ice.json"],
                     "failed_files": ["base/Server/Blocks/Stone.json"]}
    assert block.items() <= blocks.message().items()
    assert pattern.read()[:3] == ["pmessage", "assets:I*", "assets:Item"]


def test_redis_py_subscribes_and_unsubscribes(daemon):
    channels = daemon.redis.pubsub()
    channels.subscribe("assets")
    messages = channels.listen()
    assert next(messages)["type"] == "subscribe"
    edit(daemon, 2)
    assert json.loads(next(messages)["data"])["stores"][0]["loaded"] == ["Stone"]
    channels.unsubscribe()
    assert [message["type"] for message in messages] == ["unsubscribe"]


def test_a_message_that_is_too_large_becomes_resync(game, daemon):
    feed = daemon.subscribe("assets")
    for number in range(100):
        game.block(f"B{number}", {})
    daemon.ask("RELOAD")
    assert feed.message() == {"type": "resync", "generation": 2, "cursor": daemon.json("STATUS")["cursor"]}


def test_a_plugin_catches_up_or_is_told_that_it_cannot(game, daemon):
    start = daemon.json("CHANGES.SINCE")["cursor"]
    feed = daemon.subscribe("assets")
    for hardness in 2, 3, 4:
        edit(daemon, hardness)
    heard = [feed.message() for _ in range(3)]
    assert daemon.json("CHANGES.SINCE", start)["changes"] == heard
    assert daemon.json("CHANGES.SINCE", heard[2]["cursor"]) == {
        "generation": 4, "cursor": heard[2]["cursor"], "resync": False, "reason": None, "changes": []}
    edit(daemon, 5)
    assert daemon.json("CHANGES.SINCE", start)["reason"] == "too-old"
    assert "not a cursor" in daemon.refusal("CHANGES.SINCE", "yesterday")
    daemon.stop()
    assert {"resync": True, "reason": "other-run"}.items() <= game.serve().json("CHANGES.SINCE", start).items()


def test_a_transaction_gives_the_cursor_of_the_generation_that_it_reads(game, daemon):
    start = daemon.json("CHANGES.SINCE")["cursor"]
    game.configure("watch: off\nlimits: {client_queue_bytes: 256KiB}")
    game.block("Big", {"Text": "x" * 100_000})
    daemon.ask("RELOAD")
    before = [daemon.ask("CHANGES.SINCE"), daemon.ask("CHANGES.SINCE", start), daemon.ask("GET", "Block:Stone")]
    wire = Wire(daemon)
    for request in "MULTI", *["GET Block:Big"] * 40, "CHANGES.SINCE", f"CHANGES.SINCE {start}", "GET Block:Stone":
        wire.ask(*request.split())
    wire.send("EXEC")
    assert wire.file.readline() == b"*43\r\n"
    edit(daemon, 2)
    assert [wire.read() for _ in range(43)][40:] == before


def test_thousands_of_subscriptions_are_confirmed_and_served_in_order(daemon):
    names = [f"{number}{'é' * 20}" for number in range(3000)]
    wire = Wire(daemon, 3)
    wire.socket.sendall(Wire.encode("SUBSCRIBE", *names, "ASSETS") + Wire.encode("PSUBSCRIBE", *names, "*:block")
                        + Wire.encode("PING"))
    assert [wire.read()[1:] for _ in range(6002)] == [
        [name, count] for count, name in enumerate([*names, "ASSETS", *names, "*:block"], 1)]
    assert wire.read() == "PONG"
    wire.send("UNSUBSCRIBE", *names)
    assert [wire.read()[2] for _ in names][-1] == 3002
    edit(daemon, 2)
    wire.send("PUNSUBSCRIBE")
    assert [wire.read()[:2] for _ in range(2)] == [["message", "ASSETS"], ["pmessage", "*:block"]]
    assert [wire.read()[1] for _ in range(3001)] == sorted([*names, "*:block"])


def test_a_long_history_is_given_whole(game, daemon):
    game.configure("watch: off")
    daemon.ask("RELOAD")
    start, feed = daemon.json("CHANGES.SINCE")["cursor"], daemon.subscribe("assets")
    for pack in "ab":
        daemon.ask("PACK.FILL", pack, *(word for n in range(100) for word in (f"Sound:{pack * 500}{n}", "{}")))
    assert daemon.json("CHANGES.SINCE", start)["changes"] == [feed.message(), feed.message()]


def test_watch_prints_the_feed(game, daemon):
    with subprocess.Popen([ASSETD, "watch", "--connect", daemon.path], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as watch:
        assert "watching" in watch.stderr.readline()
        edit(daemon, 2)
        assert [watch.stdout.readline().split() for _ in range(2)] == [["generation", "2"], ["loaded", "Block:Stone"]]
        daemon.stop()
        assert "lost the connection" in watch.stderr.read() and watch.wait() == 2
