"""Paths in JSON.GET, JSON.MGET and all else that takes one."""
import json
import random
import re
import select
from urllib.parse import quote

import pytest
from harness import Error, Wire
from snapshots import fill, stalled_start
from test_stalls import cost
from test_tracking import invalidated, tracker
from web import LISTEN, Web

ORE = {"Least": 2, "Max-Count": [1, 2, 3], "Drops": [
    {"Id": "Gem", "Weight": 3, "Tags": ["Rare", "Blue"]}, {"Id": "Ore_Tin", "Weight": 1.5, "Tags": []}, {"Id": "Dust"}]}
ODD = {"a": {"b": 1}, "a ": {"c": 2}, "a b": 3, "l": [0, 1, 2, 3], "0": 4, "a]": 5, "*a": 6, "q": 7, "u": 8, "nu": 9,
       "\n": 10, '"': 11, "\ufffd": 12, "?": 13, "\U0001f600": 14}
HEAVY = "$.Drops[?@.Weight > 2].Id"


@pytest.fixture
def daemon(game):
    game.configure("watch: off")
    game.block("Ore", ORE)
    game.block("Odd", ODD)
    game.block("Mud", {"Drops": [{"Id": "Worm", "Weight": 9}]})
    return game.serve(listen=LISTEN)


def test_each_part_of_the_standard(daemon):
    for path, expected in {
        HEAVY: ["Gem"],
        "$.Drops[?(@.Weight <= $.Least)].Id": ["Ore_Tin"],
        "$.Drops[?!@.Weight || @.Weight == 3.0 && @.Id != 'Coal'].Id": ["Gem", "Dust"],
        "$.Drops[?@.Id < 'H' && @.No == @.Other].Id": ["Gem", "Dust"],
        "$.Drops[?@.Tags[?@ == 'Rare']].Id": ["Gem"],
        "$.Drops[?length(@.Tags) == 0, 0].Id": ["Ore_Tin", "Gem"],
        "$.Drops[?count(@.*) == 1].Id": ["Dust"],
        "$[?value(@..Tags[0]) == 'Rare'][-1].Id": ["Dust"],
        r"$.Drops[?match(@.Id, '\\p{Lu}..')].Id": ["Gem"],
        "$.Drops[?search(@.Id, 'T[a-z]')].Id": ["Ore_Tin"],
        "$.Drops[?search(@.Id, '.*Tin.*|.*^G')].Id": ["Gem", "Ore_Tin"],
        "$.Drops[?search(@.Id, '.*') && match(@.Id, '.*t')].Id": ["Dust"],
        "$.Drops[?search(@.Id, 'O(x|.*T)')].Id": ["Ore_Tin"],
        "$.Drops[?search(@.Id, '.*?e') || search(@.Id, 'e{2,1}') || search(@.Id, '[z-a]')]": [],
        "$..[?@ == 3]": [3, 3],
        "$['Max-Count'][::-1]": [3, 2, 1],
        "$['Max-Count'][::0]": [],
        "$ .Drops\n[\t0 ] .Id": ["Gem"],
    }.items():
        assert daemon.json("JSON.GET", "Block:Ore", path) == expected, path
    assert daemon.json("JSON.GET", "Block:Ore", ".Least", HEAVY) == {".Least": [2], HEAVY: ["Gem"]}


def test_loose_paths_keep_the_answers_of_the_first_release(daemon):
    wire = Wire(daemon)
    for path, expected in {
        "": ODD, ".": ODD, "a.b": 1, "['a'].b": 1, "..b": 1, "l[1:]": 1, "*.b": 1,
        "$.a b": [3], "$.0": [4], "$.a]": [5], "$.*a": [6], "$.?": [13], "$.a ": [{"c": 2}], "$. a": [], "$.a .c": [2],
        "$.a.['b']": [1], b"$.\xff": [12], "$.l.length()": [],
        "$.l[01]": [1], "$.l[-0]": [0], "$.l[\t1\n]": [1], "$.l[9223372036854775807]": [],
        "$.l[-9223372036854775808:02]": [0, 1], "$.l[1::9223372036854775807]": [1],
        r"$['\q']": [7], r"$['\"']": [11], "$['\n']": [10], r"$['\u']": [8], r"$['\n\u']": [9],
        r"$['\ud83d\ude00']": [14], "$['[?']": [],
        "$" + ".a" * 40_000: [], "$.l[" + "1," * 20_000 + "1]": [1] * 20_001,
    }.items():
        assert wire.json("JSON.GET", "Block:Odd", path) == expected, path[:80]
    assert wire.ask("JSON.GET", "Block:None", "$[") is None


def test_loose_paths_keep_the_limits_of_the_first_release(game):
    game.block("Ones", {"l": [1] * 2100})
    wire = Wire(game.serve())
    assert wire.json("JSON.GET", "Block:Ones", "$.l[" + "*," * 500 + "*].none") == []
    assert wire.ask("JSON.GET", "Block:Ones", "$.l[" + "*," * 2000 + "*].none").startswith("ERR limit")


def test_a_blank_between_steps_is_part_of_a_name_only_if_that_selects_something(daemon):
    assert [daemon.json("JSON.GET", "Block:Odd", path) for path in ("$.a .b", "$.a .*", "$.l\n[1]")] == [[1], [2], [1]]
    assert [daemon.json("REF.GET", "asset:Block:Odd", path) for path in ("$.a .c", "$.l [1]")] == [2, 1]


NUMBER = r"[ \t\r\n]*(?:-?\d+[ \t\r\n]*)?"
SELECTOR = (r""" *(?:\*|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*") *|[ \t\r\n]*-?\d+[ \t\r\n]*"""
            rf"|{NUMBER}:{NUMBER}(?::[ \t\r\n]*(?:0*[1-9]\d*[ \t\r\n]*)?)?")
STEP = rf"\.{{0,2}}\[(?:{SELECTOR})(?:,(?:{SELECTOR}))*\]|\.\.?[^.[\0]+"
# The loose syntax, but for what a \u must be followed by, and the size of numbers.
LOOSE = re.compile(rf"(?:\$|[^$.[\0][^.[\0]*|)(?:{STEP})*|\.", re.DOTALL)


def is_unreadable(reply):
    return isinstance(reply, Error) and reply.startswith("ERR cannot read the path")


def test_no_loose_path_is_refused(daemon):
    chance = random.Random(1)
    pieces = [".a", ".l", "..", ".*", "[0]", "[1:]", "['a']", "[", "]", "[", "]", *".'\"\\,:*-01 \n\0?$@é"]
    paths = [chance.choice(["$", ""]) + "".join(chance.choices(pieces, k=chance.randrange(6))) for _ in range(4000)]
    wire = Wire(daemon)
    refused = {path for path in paths if is_unreadable(wire.ask("JSON.GET", "Block:Odd", path))}
    assert len(refused) > 1000 and len(set(paths) - refused) > 500
    assert [path for path in refused if LOOSE.fullmatch(path)] == []
    assert [path for path in set(paths) - refused if not LOOSE.fullmatch(path) and not re.search(r"[ \n?]", path)] == []


def test_the_compliance_suite(game, shared):
    """An asset is an object. So each document is also served as the member v, with $['v'] for each $ in the path."""
    cases = json.loads((shared / "data/jsonpath-suite/cts.json").read_text())["tests"]
    game.block("Any", {})
    for number, case in enumerate(cases):
        if "document" in case:
            game.block(f"Wrapped{number}", {"v": case["document"]})
        if isinstance(case.get("document"), dict):
            game.block(f"Bare{number}", case["document"])
    wire = Wire(game.serve())

    def spelled(value):
        """Python takes true for 1."""
        return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True)

    for number, case in enumerate(cases):
        selector = case["selector"]
        if case.get("invalid_selector"):
            is_loose = LOOSE.fullmatch(selector) and not re.search(r"\\u|\d{19}", selector)
            reply = wire.ask("JSON.GET", "Block:Any", selector)
            # A \u is let through only where the path ends too soon for its digits.
            assert is_unreadable(reply) != bool(is_loose or re.fullmatch(r'\$\["(\\uD800)?\\u.?"\]', selector)), case
            continue
        wrapped = re.sub(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|\$""", lambda it: it[1] or "$['v']", selector)
        asked = [(f"Block:Wrapped{number}", wrapped), (f"Block:Wrapped{number}", wrapped.replace("$['v']", "$.v"))]
        asked += [(f"Block:Bare{number}", selector)] * isinstance(case["document"], dict)
        for words in asked:
            assert spelled(wire.json("JSON.GET", *words)) in map(spelled, case.get("results") or [case["result"]]), case
    assert len(cases) > 700


def test_an_error_says_where_also_if_nothing_would_match(daemon):
    for path, complaint in {
        "$.None[": "character 8: expected a name in quotes",
        "$.None[?@.a = 1]": 'character 13: "=" is no operator',
        "$.None[?@.a > 1": "character 16: expected ], but the path ends",
        "$.é[?match(@, 'a{99999}')]": "character 15: this pattern cannot be used",
        "$.Max-Count[0": "character 14: expected ]",
        "$.Max-Count[?@ > 1]": 'character 6: a name with "-" goes in brackets',
        ".Drops[?@.Id]": "character 8: a filter needs a path that starts with $",
        ".Drops[::-1]": "character 8: a step below 1 needs",
        "$.Drops['a]": "character 9: this string has no closing quote",
    }.items():
        for words in (["JSON.GET", "Block:Ore"], ["JSON.MGET", "Block:None"], ["REF.GET", "asset:Block:Ore"]):
            assert daemon.refusal(*words, path).startswith(f"ERR cannot read the path '{path}' at {complaint}")


def test_mget_answers_as_redisjson(daemon):
    addresses = ["Block:Ore", "block:mud", "Block:None", "Block:Odd", f"Block#{daemon.ask('INDEX.OF', 'Block:Ore')}"]
    assert daemon.ask("JSON.MGET", *addresses, HEAVY) == ['["Gem"]', '["Worm"]', None, "[]", '["Gem"]']
    assert daemon.redis.json().mget(addresses, ".Drops[0].Weight") == [3, 9, None, None, 3]
    assert daemon.redis.json().mget(addresses * 200, "$..Least") == [[2], [], None, [], [2]] * 200
    assert "wrong number" in daemon.refusal("JSON.MGET", "Block:Ore")
    for path in ("$", "$..Id"):
        assert "unknown store" in daemon.refusal("JSON.MGET", "Block:Ore", "Blok:Ore", path)
        assert daemon.refusal("JSON.MGET", "Block:Ore", "Block@Rock", path).startswith("WRONGTYPE")
    assert Wire(daemon).ask("COMMAND", "INFO", "JSON.MGET")[0][:6] == ["json.mget", -3, ["readonly"], 1, -2, 1]


def test_mget_is_cached_under_its_addresses_and_not_its_path(game, daemon):
    wire = tracker(daemon, reads=["JSON.MGET Block:Ore block:NEW Block:Mud"])
    for key in ("Ore", "New", "Mud"):
        game.block(key, {"Edited": True})
    daemon.ask("RELOAD")
    assert invalidated(wire) == ["Block:Ore", "block:NEW"]


def test_mget_needs_the_right_to_each_address(game):
    game.write("admin.token", "all")
    game.write("shop.token", "some")
    game.configure("token_file: admin.token\ntokens: {shop: {file: shop.token, read: {stores: [Sound]}}}")
    game.write("base/Server/Sounds/Bell.json", {"N": 1})
    wire = Wire(game.serve())
    wire.ask("AUTH", "some")
    assert wire.ask("JSON.MGET", "Sound:Bell", "Sound:None", "$.N") == ["[1]", None]
    for addresses in (["Block:Empty"], ["Sound:Bell", "Block:Empty"], ["Block:Empty", "Sound:Bell"]):
        assert wire.ask("JSON.MGET", *addresses, "$").startswith("NOPERM")


def test_a_quick_restart_answers_quick_paths_and_holds_the_others(game):
    fill(game)
    game.block("Ore", ORE)
    game.serve().stop()
    held = [["JSON.GET", "Block:Ore", "$.Drops[?match(@.Id, 'G.*')].Weight"], ["JSON.MGET", "Block:Ore", "$..Least"],
            ["JSON.MGET", "Block:Ore", "Blok:Ore", "$"]]
    with stalled_start(game) as daemon:
        wires = [Wire(daemon) for _ in held]
        for wire, words in zip(wires, held):
            wire.send(*words)
        assert daemon.ask("JSON.MGET", "Block:Ore", "Block:None", HEAVY) == ['["Gem"]', None]
        assert daemon.json("JSON.GET", "Block:Ore", HEAVY) == ["Gem"]
        assert is_unreadable(daemon.refusal("JSON.MGET", "Block:Ore", "$["))
        assert select.select([wire.socket for wire in wires], [], [], 0)[0] == []
    assert [wire.read() for wire in wires[:2]] == ["[3]", ["[2]"]] and "unknown store" in wires[2].read()


def test_costly_paths_leave_the_loop_and_end(game):
    game.block("Text", {"s": "a" * 60})
    game.block("Ones", {"l": [1] * 20_000})
    daemon = game.serve()
    wire = Wire(daemon)
    replies = []
    for words in (["JSON.GET", "Block:Text", "$[?match(@, '(a|aa)*(a|aa)*[bc]')]"],
                  ["JSON.GET", "Block:Ones", "$.l[?" + "@ > 1 || " * 20 + "@ > 1]"],
                  ["JSON.MGET", *["Block:Ones"] * 200, "$.l[-1]"]):
        loop, whole = cost(daemon, lambda: replies.append(wire.ask(*words)))
        assert loop < whole / 2, words[-1]
    assert replies == ["ERR limit: the path takes too much work", "[]", ["[1]"] * 200]


def test_a_search_that_starts_with_any_text_costs_no_more(daemon):
    daemon.ask("PACK.FILL", "many", "Block:Long", json.dumps({"Text": "a word " * 10_000}))
    assert daemon.json("JSON.GET", "Block:Long", "$[?search(@, '.*(sword|axe).*|.*[Bb]ow')]") == []


def test_other_readers_take_the_same_paths(game, daemon):
    assert game.run("snapshot", "all.snapshot").returncode == 0
    for source in (["--connect", "unix:s"], ["--snapshot", "all.snapshot"]):
        assert json.loads(game.run("get", "Block:Ore", HEAVY, *source).stdout) == ["Gem"]
        assert "at character 7" in game.run("get", "Block:Ore", "$[?@.a=1]", *source).stderr
    web = Web(daemon)
    assert web.json(f"/v1/commands/JSON.GET?arg=Block:Ore&arg={quote(HEAVY)}") == ["Gem"]
    assert web.json("/v1/commands", "POST", ["JSON.MGET", "Block:Mud", "Block:None", HEAVY]) == [["Worm"], None]
    assert len(daemon.json("EXPLAIN", "Block:Ore", "$[?@ == 2]")["fields"]) == 1
    assert daemon.json("REF.GET", "asset:Block:Ore", "$ .Drops[\n0]\n['Id']") == "Gem"
    assert "no path to one value" in daemon.refusal("REF.GET", "asset:Block:Ore", HEAVY)
