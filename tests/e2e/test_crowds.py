"""However many clients there are, and however they behave, the others are served."""
import os
import resource
import socket

import pytest
from harness import WATCHER, Wire

CROWD = 5000
GET = Wire.encode("GET", "Block:Stone")


@pytest.fixture
def crowd():
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if hard < CROWD + CROWD // 4:
        pytest.skip("this host allows too few open files")
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    wires = []
    yield wires
    for wire in wires:
        wire.close()


def join(crowd, daemon):
    """Asking first keeps the queue of connections short."""
    crowd.append(Wire(daemon))
    assert crowd[-1].ask("PING") == "PONG"
    return crowd[-1]


def test_5000_clients_that_stall_trickle_never_read_or_behave(game, crowd):
    game.block("Stone", {"N": 1})
    game.block("Big", {"Text": "x" * 10_000})
    daemon = game.serve()
    wires = [join(crowd, daemon) for _ in range(CROWD)]
    deaf, stalled, trickling, listening, polite = wires[:200], *(wires[200 + i::4] for i in range(4))
    for wire in deaf:
        wire.socket.sendall(Wire.encode("GET", "Block:Big") * 50)
    for wire in stalled:
        wire.socket.sendall(b"*2\r\n$4\r\nECHO\r\n$30000000\r\nonly the start")
    for wire in listening:
        wire.ask("SUBSCRIBE", "assets")
    for number, byte in enumerate(GET):
        for wire in trickling:
            wire.socket.send(bytes([byte]))
        assert polite[number].ask("GET", "Block:Stone") == '{"N":1}'
    assert all(wire.read() == '{"N":1}' for wire in trickling)

    game.block("Stone", {"N": 2})
    assert all(wire.message()["stores"][0]["loaded"] == ["Stone"] for wire in listening)
    assert all(wire.ask("GET", "Block:Stone") == '{"N":2}' for wire in polite)
    assert all(len(deaf[0].read()) > 10_000 for _ in range(50))


def test_clients_cannot_take_the_descriptors_that_a_reload_needs(game, crowd):
    game.block("Stone", {})
    daemon = game.serve(wrapper=["prlimit", "--nofile=128"])
    early = join(crowd, daemon)
    crowd.extend(Wire(daemon) for _ in range(300))
    assert "limit: max number of clients" in crowd[-1].read()
    game.block("Ice", {"N": 1})
    daemon.until(lambda: early.ask("INDEX.OF", "Block:Ice") == 3)

    for wire in crowd[1:]:
        wire.socket.shutdown(socket.SHUT_WR)
        wire.read_to_end()
    join(crowd, daemon)


def test_with_no_descriptor_at_all_it_serves_what_it_has_and_then_catches_up(game):
    game.block("Stone", {"N": 1})
    daemon = game.serve()
    daemon.ask("RELOAD")
    limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)
    taken = set(map(int, os.listdir(f"/proc/{daemon.process.pid}/fd")))
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (min(set(range(1000)) - taken), limits[1]))
    assert b"PONG" not in Wire(daemon).read_to_end()
    game.block("Stone", {"N": 2})
    daemon.logged("not committed.*Too many open files")
    assert daemon.get("Block:Stone") == {"N": 1}

    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, limits)
    daemon.serves("Block:Stone", {"N": 2})
    assert Wire(daemon).ask("PING") == "PONG" and daemon.json("STATUS")["watch"] == WATCHER


@pytest.mark.parametrize("hoard", [
    b"*1000000\r\n" + b"$0\r\n\r\n" * 100_000,
    Wire.encode("SUBSCRIBE", *range(2000)),
    Wire.encode("MULTI") + Wire.encode("GET", "x" * 1000) * 1500,
], ids=["arguments", "subscriptions", "transaction"])
def test_all_that_a_client_makes_the_daemon_keep_counts_against_the_total(game, hoard):
    game.configure("limits: {total_queue_bytes: 1MiB}")
    daemon = game.serve()
    try:
        (wire := Wire(daemon)).socket.sendall(hoard)
    except ConnectionError:
        pass
    daemon.logged("total_queue_bytes")
    wire.close()
    assert daemon.redis.ping()
