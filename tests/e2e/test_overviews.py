"""What the commands that describe the whole daemon show to a token that is confined, or to none."""
import resource
import socket

import pytest
from harness import Wire

SETTINGS = """
watch: off
require_token: true
token_file: admin.token
tokens: {shop: {file: shop.token, read: {stores: [Item]}}}
publish: redis://127.0.0.1:%d
"""


@pytest.fixture
def daemon(game):
    game.write("admin.token", "all")
    game.write("shop.token", "some")
    game.write("base/Server/Items/Key.json", {})
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        game.configure(SETTINGS % closed_port.getsockname()[1])
        daemon = game.serve()
        yield daemon
        daemon.stop()


@pytest.fixture
def wire(daemon):
    wire = Wire(daemon)
    yield wire
    wire.close()


def test_no_token_gets_nothing(wire):
    for words in ["STATUS", "INFO", "STORE.LIST", "PACK.LIST", "PACK.KEYS base", "PROBLEMS", "CONFIG GET *",
                  "INDEX.TABLE Block", "INDEX.DIGEST Block"]:
        assert wire.ask(*words.split()).startswith("NOAUTH"), words


def test_a_confined_token_is_shown_only_its_stores(wire):
    wire.ask("AUTH", "some")
    assert [(store["name"], store["loads_after"]) for store in wire.json("STORE.LIST")] == [("Item", [])]
    assert {"assets": 1, "stores": 1, "index_digest": "0" * 16}.items() <= wire.json("STATUS").items()
    assert {"assets:1", "db0:keys=1,expires=0,avg_ttl=0"} <= set(wire.ask("INFO").split())
    for words in ["PACK.LIST", "PACK.KEYS base", "PROBLEMS", "INDEX.TABLE Block", "INDEX.DIGEST Block"]:
        assert wire.ask(*words.split()).startswith("NOPERM"), words


def test_and_no_path_or_address(game, daemon, wire):
    daemon.logged("publish: ")
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    game.block("New", {})
    wire.ask("AUTH", "all")
    wire.ask("RELOAD")
    whole = wire.json("STATUS")
    assert "ledger.db" in whole["reload_error"] and "127.0.0.1" in whole["publish"] and whole["listen"] == ["unix:s"]
    wire.ask("AUTH", "some")
    shown = wire.json("STATUS")
    assert list(shown) == list(whole) and shown["ledger_id"] == whole["ledger_id"]
    assert [shown[name] for name in ("reload_error", "publish", "publish_error", "listen")] == ["hidden"] * 3 + [[]]
