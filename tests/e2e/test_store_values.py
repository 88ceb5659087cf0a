"""STORE.VALUES, and CHANGES.WAIT for one store: the two halves of a live view."""
import json

import pytest
from harness import STORES, Wire
from test_changes_wait import SETTINGS, answer, cursor_of, edit, reconfigure, requesting, waiting
from web import LISTEN, Web

SHOP = "tokens: {shop: {file: shop, read: {stores: [%s]}}}\n"
MANY = 3000


@pytest.fixture
def daemon(game):
    game.write("token", "sesame")
    game.write("shop", "some")
    game.configure(SETTINGS + SHOP % "Item")
    game.block("Stone", {"Hard": 1})
    game.block("Straße", {"Parent": "Stone", "Wide": 12.0})
    game.block("Broken", "{")
    game.write("base/Server/Items/Axe.json", {})
    return game.serve(listen=LISTEN)


def fill(daemon, version, count=MANY, padding=0):
    value = json.dumps({"V": version, "Padding": "x" * padding})
    daemon.ask("PACK.FILL", "many", *(word for number in range(count) for word in (f"Item:I{number}", value)))


def pages(daemon, store, page=None):
    """Each over a connection of its own."""
    while page is None or page["next"]:
        wire = Wire(daemon)
        page = wire.json("STORE.VALUES", store, *([page["next"]] if page else []))
        wire.close()
        yield page


def test_a_small_store_is_one_page_of_what_get_gives(daemon):
    values = ",".join(f'"{key}":{daemon.ask("GET", f"Block:{key}")}' for key in ("Empty", "Stone", "Straße", "Unknown"))
    page = daemon.ask("STORE.VALUES", "bLOCK")
    assert page == f'{{"cursor":"{cursor_of(daemon)}","values":{{{values}}},"next":null}}'
    assert daemon.json("STORE.VALUES", "Sound")["values"] == {}
    assert Web(daemon).json("/v1/stores/Block/values") == daemon.json("STORE.VALUES", "Block")


def test_pages_stay_in_one_generation_and_the_feed_goes_on_from_it(daemon):
    fill(daemon, 0)
    start, read = cursor_of(daemon), []
    for version, page in enumerate(pages(daemon, "Item"), 1):
        assert page["cursor"] == start
        read += page["values"].items()
        fill(daemon, version, MANY + version)
    assert version > 2
    assert sorted(read) == [("Axe", {}), *sorted((f"I{number}", {"V": 0, "Padding": ""}) for number in range(MANY))]
    missed = daemon.json("CHANGES.WAIT", start, 0, "VALUES")["values"]
    assert {**{f"Item:{key}": value for key, value in read}, **missed} == {
        address: value for address, value in daemon.values().items() if address.startswith("Item:")}


def test_pages_are_cut_by_size_to_fit_the_clients_queue(daemon):
    fill(daemon, 0, 40, 30_000)
    assert 5 <= len(list(pages(daemon, "Item"))) <= 6
    reconfigure(daemon, "limits: {client_queue_bytes: 64KiB}")
    assert sum(len(page["values"]) for page in pages(daemon, "Item")) == 41


def test_a_reading_outlasts_its_store(daemon):
    daemon.ask("STORE.REGISTER", "Extra", "{path: Extras}")
    daemon.ask("PACK.FILL", "many", *(word for number in range(MANY) for word in (f"Extra:E{number}", "{}")))
    first = daemon.json("STORE.VALUES", "Extra")
    daemon.ask("STORE.UNREGISTER", "Extra")
    assert sum(len(page["values"]) for page in [first, *pages(daemon, "Extra", first)]) == MANY
    assert "unknown store" in daemon.refusal("STORE.VALUES", "Extra")


def test_a_next_that_cannot_be_served_is_refused(daemon):
    fill(daemon, 0)
    first, kept = daemon.json("STORE.VALUES", "Item")["next"], []
    for wrong in "", "0", cursor_of(daemon), first + "x", first.rsplit(".", 1)[0], first.replace(".", ".-"):
        assert "is not the `next`" in daemon.refusal("STORE.VALUES", "Item", wrong)
    assert "not of the store" in daemon.refusal("STORE.VALUES", "Block", first)
    assert 'did you mean "Item"' in daemon.refusal("STORE.VALUES", "Itme")
    for hard in range(2, 19):
        edit(daemon, Hard=hard)
        kept.append(daemon.json("STORE.VALUES", "Item")["next"])
        assert daemon.json("STORE.VALUES", "Item", first)["values"]
    assert daemon.refusal("STORE.VALUES", "Item", kept[0]).startswith("EXPIRED")
    assert Web(daemon).status(f"/v1/stores/Item/values?next={kept[0]}") == 409
    assert daemon.restart().refusal("STORE.VALUES", "Item", kept[-1]).startswith("EXPIRED")


def test_a_transaction_reads_its_own_generation(daemon):
    wire = Wire(daemon)
    assert [wire.ask(*words) for words in (["MULTI"], ["STORE.VALUES", "Item"], ["CHANGES.SINCE"])][-1] == "QUEUED"
    page, present = map(json.loads, wire.ask("EXEC"))
    assert page == {"cursor": present["cursor"], "values": {"Axe": {}}, "next": None}


def test_a_wait_for_one_store_has_only_that_stores_messages_and_values(game, daemon):
    start, channel = cursor_of(daemon), daemon.subscribe("assets:Item")
    items, blocks, sounds = (waiting(daemon, 0, "VALUES", "STORE", store) for store in ("iTEM", "Block", "Sound"))
    game.write("base/Server/Items/Axe.json", {"Cuts": True})
    edit(daemon, "Ice")
    present = {**daemon.json("CHANGES.SINCE"), "values": {}}
    expected = {**present, "changes": [channel.message()], "values": {"Item:Axe": {"Cuts": True}}}
    assert answer(items) == expected == daemon.json("CHANGES.WAIT", start, 0, "STORE", "Item", "VALUES")
    assert Web(daemon).json(f"/v1/changes?since={start}&wait=0&values&store=Item") == expected
    assert answer(blocks)["values"] == {"Block:Ice": {}}
    assert answer(sounds) == present


def test_a_store_that_has_gone_gives_its_removals_and_then_an_error(daemon):
    wire = waiting(daemon, 0, "VALUES", "STORE", "Item")
    reconfigure(daemon, stores=STORES[:STORES.index("  Item:")])
    assert answer(wire)["values"] == {"Item:Axe": None}
    assert "unknown store" in daemon.refusal("CHANGES.WAIT", cursor_of(daemon), 0, "STORE", "Item")
    start = cursor_of(daemon)
    edit(daemon, Hard=2)
    assert "unknown store" in daemon.refusal("CHANGES.WAIT", start, 0, "STORE", "Item")
    assert "syntax error" in daemon.refusal("CHANGES.WAIT", cursor_of(daemon), 0, "VALUES", "STORE")


def test_a_confined_token_follows_its_own_store_while_it_has_the_right(game, daemon):
    shop, start = Wire(daemon), cursor_of(daemon)
    shop.ask("AUTH", "some")
    assert shop.json("STORE.VALUES", "Item")["values"] == {"Axe": {}}
    for words in ["STORE.VALUES", "Block"], ["CHANGES.WAIT", start, 1, "STORE", "Block"], ["CHANGES.WAIT", start, 1]:
        assert shop.ask(*words).startswith("NOPERM")

    def wait():
        cursor = cursor_of(daemon)
        shop.socket.sendall(Wire.encode("PING") + Wire.encode("CHANGES.WAIT", cursor, 0, "VALUES", "STORE", "Item"))
        assert shop.read() == "PONG"
        return requesting(daemon, "GET", f"/v1/changes?since={cursor}&wait=0&values&store=Item",
                          headers={"Authorization": "Bearer some"}).connection

    web = wait()
    game.write("base/Server/Items/Axe.json", {"N": 1})
    edit(daemon, "Secret")
    reply = shop.read()
    assert json.loads(reply)["values"] == {"Item:Axe": {"N": 1}} and "Secret" not in reply
    assert json.load(web.getresponse()) == json.loads(reply)

    web = wait()
    game.write("base/Server/Items/Axe.json", {"N": 2})
    reconfigure(daemon, SHOP % "Sound")
    assert shop.read().startswith("NOPERM") and web.getresponse().status == 403
