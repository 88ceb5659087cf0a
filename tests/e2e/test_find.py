"""FIND, FIND.TABLE and `assetd find`."""
import csv
import io
import json
import random
from urllib.parse import quote

import pytest
from harness import Wire
from test_stalls import cost
from web import LISTEN, Web

ITEMS = {
    "Sword": {"Damage": 12, "Name": "Iron sword", "Drops": [{"Item": "Gem"}, {"Item": "Rock"}]},
    "axe": {"Parent": "Sword", "Damage": 10.5, "Name": "斧", "Drops": [{"Item": "Log"}]},
    "Stick": {"Damage": -1, "Name": None},
    "Rope": {"Damage": "11"},
}


def item(game, key, value):
    game.write(f"base/Server/Items/{key}.json", value)


@pytest.fixture
def armoury(game):
    game.write("shop", "some")
    game.configure("watch: off\ntokens: {shop: {file: shop, read: {stores: [Item]}}}")
    for key, value in ITEMS.items():
        item(game, key, value)
    return game


@pytest.fixture
def daemon(armoury):
    return armoury.serve(listen=LISTEN)


@pytest.mark.parametrize("text, keys", [
    ("@.Damage > 10", ["axe", "Sword"]), ("?(@.Damage==12.0)", ["Sword"]), ("@", ["axe", "Rope", "Stick", "Sword"]),
    ("!@.Name", ["Rope"]), ("@.Name == null", ["Stick"]),
    ("@.Drops[?@.Item == 'Log'] || $.Damage < 0", ["axe", "Stick"]),
    ("search(@.Name, 'sw.rd') && length(@.Drops) == 2", ["Sword"]), ("@.damage", []),
])
def test_a_filter_gives_sorted_keys(daemon, text, keys):
    assert daemon.ask("FIND", "item", text) == Wire(daemon, protocol=3).ask("FIND", "Item", text) == keys
    assert Web(daemon).json(f"/v1/stores/Item/keys?filter={quote(text)}") == keys


def test_it_agrees_with_a_plain_search_of_many_values(daemon):
    chance = random.Random(1)
    values = {f"{chance.choice('kK')}{number}": {"A": chance.randrange(20), "B": chance.choice("xy")}
              for number in range(3000)}
    daemon.ask("PACK.FILL", "many", *(word for key in values for word in (f"Loot:{key}", json.dumps(values[key]))))
    for least in range(0, 21, 5):
        expected = [key for key, value in values.items() if value["A"] >= least and value["B"] != "x"]
        assert daemon.ask("FIND", "Loot", f"@.A >= {least} && @.B != 'x'") == sorted(expected, key=str.lower)


def test_wrong_requests_say_where(daemon):
    assert daemon.refusal("FIND", "Item", "@.Damage >").startswith("ERR in the filter, at character 11")
    assert "at character 16: this pattern" in daemon.refusal("FIND", "Item", r"search(@.Name, '\\d')")
    for wrong in "", "@.A], $[?@.B", "Damage > 10", "@.A" + " && @.A" * 4000, "(" * 500 + "@" + ")" * 500:
        assert daemon.refusal("FIND", "Sound", wrong).startswith("ERR in the filter")
    for command in "FIND", "FIND.TABLE":
        assert 'did you mean "Item"' in daemon.refusal(command, "Itme", "@")
        shop = Wire(daemon)
        assert shop.ask("AUTH", "some") == "OK" and shop.ask(command, "Block", "@").startswith("NOPERM")
    assert "in the field $.Drops[" in daemon.refusal("FIND.TABLE", "Item", "@", "Drops[")
    assert "named twice" in daemon.refusal("FIND.TABLE", "Item", "@", "A", "A")
    assert "limit" in daemon.refusal("FIND.TABLE", "Item", "@", *(f"A{number}" for number in range(65)))


def test_costly_requests_are_stopped_and_are_not_the_loops(game, daemon):
    deep = {"L": list(range(300))}
    for _ in range(60):
        deep = {"A": deep, "B": [1] * 50}
    daemon.ask("PACK.FILL", "many", "Loot:Deep", json.dumps(deep))
    replies = []
    for text in "count(@..*..*..*..[?@ == 'none']) > 0", "@..[?@..[?@..[?@..[?@ == 'none']]]]":
        loop, whole = cost(daemon, lambda: replies.append(daemon.refusal("FIND", "Loot", text)))
        assert loop < whole / 2
    assert replies == ['ERR limit: at the key "Deep", the path selects more than 1048576 values',
                       'ERR limit: at the key "Deep", the filter takes too much work']
    game.configure("watch: off\nlimits: {client_queue_bytes: 64KiB}")
    daemon.ask("RELOAD")
    assert "client_queue_bytes" in daemon.refusal("FIND.TABLE", "Loot", "@", "$..*")


def test_a_pattern_from_a_value_that_cannot_be_used_is_named(daemon):
    daemon.ask("PACK.FILL", "many", "Loot:Odd", '{"Rule": {"Id": "a", "Pattern": "a{99999}"}}')
    assert 'at the key "Odd", the pattern "a{99999}"' in daemon.refusal("FIND", "Loot", "@[?match(@.Id, @.Pattern)]")
    assert 'at the key "Odd", in the field [?match(@.Id, @.Pattern)], the pattern' in daemon.refusal(
        "FIND.TABLE", "Loot", "@", "[?match(@.Id, @.Pattern)]")


def test_a_search_ends_when_its_client_goes(daemon):
    """Each of the two would take minutes, and together they leave no thread for a third."""
    daemon.ask("PACK.FILL", "many", "Loot:Long", json.dumps({"Text": "a" * 30_000}),
               *(word for number in range(1000) for word in (f"Loot:L{number}", '{"Parent": "Long"}')))
    fields = [f"[?search(@, 'a{{5}}[b-c{number}]')]" for number in range(64)]
    for _ in range(2):
        wire = Wire(daemon)
        wire.socket.sendall(Wire.encode("PING") + Wire.encode("FIND.TABLE", "Loot", "@", *fields))
        assert wire.read() == "PONG"
        wire.close()
    assert daemon.json("FIND.TABLE", "Item", "@")["searched"] == len(ITEMS)


def test_a_table_tells_missing_from_null_and_what_it_did_not_search(game, daemon):
    item(game, "Broken", "{")
    item(game, "Stick", "{")
    daemon.ask("RELOAD")
    assert daemon.json("FIND.TABLE", "item", "@.Damage != 10.5", "Name", "@.Drops[*].Item") == {
        "store": "Item", "searched": 4, "failed": 1, "fields": ["Name", "@.Drops[*].Item"], "rows": [
            {"key": "Rope", "stale": False, "values": {}}, {"key": "Stick", "stale": True, "values": {"Name": None}},
            {"key": "Sword", "stale": False, "values": {"Name": "Iron sword", "@.Drops[*].Item": ["Gem", "Rock"]}}]}
    notes = game.run("find", "Item", "--fields=Damge", "--connect=unix:s").stderr
    assert "since they fail: 1" in notes and "last good value: 1" in notes and 'no row has the field "Damge"' in notes


@pytest.mark.parametrize("asks", [False, True], ids=["packs", "daemon"])
def test_the_command_line_prints_keys_or_columns(armoury, asks):
    options = ["--connect=unix:s"] if asks and armoury.serve() else []
    assert armoury.run("find", "Item", "@.Damage > 10", *options).stdout == "axe\nSword\n"
    result = armoury.run("find", "Item", "@.Name", "--fields", "Damage, Name", "--fields=Drops[0,1].Item", *options)
    assert (result.returncode, result.stderr, result.stdout.splitlines()) == (0, "", [
        "Key    Damage  Name        Drops[0,1].Item",
        "axe      10.5  斧          Log",
        "Stick      -1  null        -",
        'Sword      12  Iron sword  ["Gem","Rock"]'])
    result = armoury.run("find", "Item", "@.Damge > 10", "--fields=Name", *options)
    assert (result.returncode, result.stdout) == (0, "") and "no asset passes the filter, of 4" in result.stderr
    assert json.loads(armoury.run("find", "Item", "--json", *options).stdout)["searched"] == 4
    assert armoury.run("find", "Itme", *options).returncode == 1
    for wrong in ["@.Damage >"], ["--fields=A,"], ["--csv", "--json"]:
        assert armoury.run("find", "Item", *wrong, *options).returncode == 2


def test_packs_may_be_named_with_or_without_a_filter(game):
    game.write("other/Server/Items/Bow.json", {"Damage": 3})
    for words in ["other"], ["@.Damage", "other"]:
        assert game.run("find", "Item", *words).stdout == "Bow\n"


def test_csv_keeps_users_text_as_text(game):
    texts = {'Say "hi", then\nleave': 'Say "hi", then\nleave', "=1+1": "'=1+1", " @x": "' @x", "-2": "'-2", "": "",
             "+a;=b": "'+a;=b", "\t=c": "'\\x09=c", "\x1b[2J\r": "\\x1b[2J\\x0d", "é" * 100: "é" * 100}
    for number, text in enumerate(texts):
        item(game, f"={number}", {"a,b": text, "N": -number, "O": {"A": [1, 2]}})
    result = game.run("find", "Item", "--csv", "--fields", "['a,b'],@.N,O,None")
    assert list(csv.reader(io.StringIO(result.stdout))) == [
        ["Key", "['a,b']", "'@.N", "O", "None"],
        *([f"'={number}", shown, str(-number), '{"A":[1,2]}', ""] for number, shown in enumerate(texts.values()))]
    table = game.run("find", "Item", "--fields", "['a,b']").stdout
    assert "\x1b" not in table and len(table.splitlines()) == 1 + len(texts) and table.endswith("é" * 60 + "...\n")
