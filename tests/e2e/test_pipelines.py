"""Requests that are sent as arrays are read ahead, and answered from what was prefetched. Inline ones are not."""
import random

import pytest
from harness import Error, Wire

KEYS = [*(f"Rock{number}" for number in range(60)), "Straße", "L" * 200]
GROUPS = ["Type", "T", "T=a", "a", "é"]
VALUES = ["a", "b", "a=b", "Type", "", "é"]
RARE_VALUES = ['"', "\\", "n" * 300]
TAGS = [*GROUPS, *VALUES, *RARE_VALUES, *(f"{group}={value}" for group in GROUPS for value in VALUES), "type", '\\"']
PATHS = ["$", ".", "", "$.N", ".N", "N", "$.List[1].A", "List[1]", "$.List[2]", ".None", "$..A", "$.List[-1]", "$.",
         "$.Tags.T[0]", "NOESCAPE", "INDENT"]


def edit(game, dice, key):
    groups = dice.sample(GROUPS, dice.randrange(4))
    value = {"Tags": {group: dice.sample(VALUES + RARE_VALUES * (dice.random() < 0.2), 2) for group in groups}}
    if dice.random() < 0.5:
        # The same tags as in its last edit, but further on or further back.
        value = {"Text": "x" * dice.choice([0, 9, 200, 70_000]), "Tags": {"T": [VALUES[len(key) % 2]]}}
    value.update({"N": dice.randrange(100), "List": [0, {"A": key, "Tags": {"Type": ["b"]}}]})
    if dice.random() < 0.3:
        value = {"Parent": dice.choice(KEYS[:5]), **value}
    if dice.random() < 0.1:
        del value["Tags"]
    file = game.block(key, "{" if dice.random() < 0.1 else value)
    if dice.random() < 0.15:
        file.unlink()


def spell(dice, name):
    return dice.choice([str, str, str.upper, str.lower])(name)


def draw_request(dice):
    store = spell(dice, dice.choice(["Block"] * 12 + ["Item", "Blok", ""]))
    key = spell(dice, dice.choice([*KEYS, "Nothing", "", "x" * 1100]))
    index = dice.choice([*range(70), "007", -1, 1 << 32, "x", ""])
    tag = f"{store}@{dice.choice(TAGS)}"
    address = dice.choice([f"{store}:{key}"] * 5 + [f"{store}#{index}"] * 4 + [tag, store])
    name, *arguments = dice.choice([
        ["GET", address], ["JSON.GET", address, dice.choice(PATHS)], ["SISMEMBER", tag, key],
        [dice.choice(["INDEX.OF", "TYPE", "EXISTS", "ASSET.INFO", "SCARD", "SISMEMBER", "GOT"]), address],
        dice.choice([["SISMEMBER", address, key], ["GET"], ["GET", address, key], ["ASSET.SOURCE", address, "base"],
                     ["EXISTS", *[address] * 9], ["COMMAND", "COUNT"], ["COMMAND", "INFO", "GET"], ["MULTI"], ["EXEC"],
                     ["EXEC"], ["EXEC"]])])
    return [spell(dice, name), *arguments]


def inline(*words):
    return " ".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"' for word in words).encode() + b"\n"


def ask_all(wire, requests, encode=Wire.encode):
    replies = []
    for start in range(0, len(requests), 50):
        some = requests[start:start + 50]
        wire.socket.sendall(b"".join(encode(*words) for words in some))
        replies += [wire.read() for _ in some]
    return replies


def assert_tags_agree(wire, dice):
    members = {tag: wire.ask("SMEMBERS", f"Block@{tag}") for tag in TAGS}
    pairs = [(tag, key) for tag in TAGS for key in KEYS]
    replies = ask_all(wire, [["SISMEMBER", f"Block@{tag}", spell(dice, key)] for tag, key in pairs])
    assert replies == [key in members[tag] for tag, key in pairs] and sum(replies) > 50


def assert_paths_agree(wire):
    """An option makes JSON.GET take the general way."""
    requests = [["JSON.GET", f"Block:{key}", path] for key in KEYS[:9] for path in PATHS if path != "INDENT"]
    assert ask_all(wire, requests) == ask_all(wire, [[*words, "NOESCAPE"] for words in requests])


def assert_mget_agrees(wire, dice):
    addresses = [dice.choice([f"Block:{spell(dice, key)}", f"Block#{dice.randrange(70)}"]) for key in KEYS * 2]
    assert wire.ask("MGET", *addresses) == ask_all(wire, [["GET", address] for address in addresses], inline)


@pytest.mark.parametrize("protocol", [2, 3])
def test_prefetched_lookups_answer_as_plain_ones_do_through_random_edits(game, protocol):
    dice = random.Random(protocol)
    game.configure("watch: off")
    for key in KEYS:
        edit(game, dice, key)
    wire = Wire(game.serve(), protocol)
    for _ in range(5):
        requests = [*(draw_request(dice) for _ in range(1000)), ["EXEC"]]
        replies = ask_all(wire, requests)
        for words, reply, plain in zip(requests, replies, ask_all(wire, requests, inline)):
            assert reply == plain, words
        assert sum(str(reply).startswith("{") for reply in replies) > 30
        assert_tags_agree(wire, dice)
        assert_paths_agree(wire)
        assert_mget_agrees(wire, dice)
        for key in dice.sample(KEYS, 25):
            edit(game, dice, key)
        assert not isinstance(wire.ask("RELOAD"), Error)


def test_a_name_with_subcommands_is_looked_up_for_each_request(game):
    requests = [["COMMAND"], ["COMMAND", "COUNT"], ["COMMAND"]]
    listed, count, again = ask_all(Wire(game.serve()), requests)
    assert listed == again and isinstance(count, int)


def test_a_request_that_was_read_ahead_is_held_to_the_limit(game):
    game.configure("limits: {request_bytes: 1024}")
    wire = Wire(game.serve())
    wire.socket.sendall(Wire.encode("PING") + Wire.encode("ECHO", "x" * 1024) + Wire.encode("PING"))
    assert wire.read_to_end() == b"+PONG\r\n-ERR limit: the request is too large (limits.request_bytes)\r\n"
