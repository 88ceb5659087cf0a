"""No client's work holds up the others. Costs are shares of the daemon's own processor time, not times."""
import json
from pathlib import Path

import pytest
from harness import Wire
from worlds import SCENES, entry, put_scene, spawn, sub_scene

LARGE = json.dumps({f"f{number}": number for number in range(50_000)})
CROWD = 100 * 200


@pytest.fixture
def daemon(game):
    (game.folder / "mine").mkdir()
    game.configure(packs="[base, {path: mine, writable: true}]", stores=SCENES)
    game.block("Large", LARGE)
    put_scene(game, "Street", *[entry("Lamp", Health={}) for _ in range(99)])
    put_scene(game, "City", *[sub_scene("Street") for _ in range(200)])
    return game.serve()


def cost(daemon, action):
    """The nanoseconds that the loop and the whole daemon have run meanwhile."""
    def read():
        times = {}
        for thread in Path(f"/proc/{daemon.process.pid}/task").iterdir():
            try:
                times[int(thread.name)] = int((thread / "schedstat").read_text().split()[0])
            except (FileNotFoundError, ProcessLookupError):
                pass
        return times
    before = read()
    action()
    spent = {thread: time - before.get(thread, 0) for thread, time in read().items()}
    return spent[daemon.process.pid], sum(spent.values())


def test_large_work_is_not_the_loops(daemon):
    root = daemon.ask("SCENE.LOAD", "w", "City")
    daemon.ask("RESOURCE.SET", "r", LARGE)
    for words in (
        ["SCENE.LOAD", "v", "City"], ["ENTITY.QUERY", "w", "NAMED", "Nobody"], ["WORLD.DROP", "v"],
        ["QUERY.OPEN", "w", "Health", "TIMEOUT", 1], ["ALLOC.NEW", "Block", LARGE], ["RESOURCE.SET", "s", LARGE],
        ["REF.SET", "resource:r", ".f49999", 0], ["ENTITY.ADD", "w", root, "Odd", LARGE], ["ENTITY.DESPAWN", "w", root],
    ):
        loop, whole = cost(daemon, lambda: daemon.ask(*words))
        assert loop < whole * 0.75, words[0]
    for words in (["REF.GET", "asset:Block:Large", ".f49999"], ["ASSET.INFO", "Block:Large"]):
        loop, whole = cost(daemon, lambda: [daemon.ask(*words) for _ in range(20)])
        assert loop < whole * 0.75, words[0]


def test_a_pipeline_of_short_requests_gives_way(daemon):
    daemon.ask("RESOURCE.SET", "r", json.dumps({"rest": [0] * 7000, "n": 0}))
    eager, other = Wire(daemon), Wire(daemon)
    assert eager.ask("PING") == other.ask("PING")
    daemon.pause()
    eager.socket.sendall(b"".join(Wire.encode("REF.SET", "resource:r", ".n", n + 1) for n in range(1000)))
    other.send("REF.GET", "resource:r", ".n")
    daemon.resume()
    assert int(other.read()) < 1000
    assert {eager.read() for _ in range(1000)} == {"OK"} and other.ask("REF.GET", "resource:r", ".n") == "1000"
    eager.close()
    other.close()


def send_and_leave(daemon, count, *words):
    wires = [Wire(daemon) for _ in range(count)]
    assert all(wire.ask("PING") for wire in wires)
    daemon.pause()
    for wire in wires:
        wire.send(*words)
        wire.close()
    daemon.resume()


def test_a_question_whose_client_has_gone_is_dropped(daemon):
    question = ["EXPLAIN", "Block:Large"]
    one = cost(daemon, lambda: daemon.ask(*question))[1]
    assert cost(daemon, lambda: (send_and_leave(daemon, 40, *question), daemon.ask(*question)))[1] < 10 * one


def test_a_client_that_left_without_its_reply_is_forgotten(daemon):
    send_and_leave(daemon, 5, "PING")
    assert any(len(daemon.redis.client_list()) == 1 for _ in range(100))


def test_a_write_whose_client_has_gone_is_still_done(daemon):
    send_and_leave(daemon, 3, "SCENE.INSTANTIATE", "w", "City")
    # Each look waits its turn behind work of the same kind.
    assert any(daemon.ask("SCENE.INSTANTIATE", "later", "Street") and
               {"name": "w", "entities": 3 * (CROWD + 1)} in daemon.json("WORLD.LIST") for _ in range(5000))


def test_slow_writes_to_one_thing_take_turns_and_none_is_lost(daemon):
    entity = spawn(daemon, Odd=json.loads(LARGE))
    daemon.ask("RESOURCE.SET", "r", LARGE)
    bases = ["resource:r", f"component:w/{entity}/Odd", daemon.ask("REF.CLONE", "resource:r", "LEASE", "test")]
    wires = [Wire(daemon) for _ in range(4)]
    for number, wire in enumerate(wires):
        for base in bases:
            wire.send("REF.SET", base, f".by{number}", number)
        wire.send("SCENE.INSTANTIATE", "w", "Street")
    for wire in wires:
        assert [wire.read() for _ in bases] == ["OK"] * 3 and wire.read() > entity
        wire.close()
    for base in bases:
        assert [daemon.json("REF.GET", base, f".by{number}") for number in range(4)] == [0, 1, 2, 3]
    assert len(daemon.ask("ENTITY.QUERY", "w", "Health")) == 4 * 99


def test_a_long_batch_is_filled_in_slices_and_in_order(game, daemon):
    paths = [f"{number}.txt" for number in range(5000)]
    wire = Wire(daemon)
    batch = wire.ask("BATCH.NEW")
    assert "ERR" in wire.ask("BATCH.ADD", batch, *paths, "../out") and wire.json("MEDIA.INFO", batch)["progress"] == 1
    handles = wire.ask("BATCH.ADD", batch, *paths)
    assert [wire.ask("MEDIA.PATH", handle) for handle in handles[::100]] == paths[::100]
    wire.close()


def test_a_list_that_the_loop_would_go_through_has_a_limit(daemon):
    for words in (["INFO"], ["CONFIG", "GET"], ["UNSUBSCRIBE"], ["PUNSUBSCRIBE"]):
        assert "limit" in daemon.refusal(*words, *range(8193))
    assert daemon.ask("CONFIG", "GET", *range(8191), "databases") == ["databases", "1"]
