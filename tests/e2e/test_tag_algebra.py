"""SINTER, SUNION and SDIFF."""
import json
import random

import pytest
from harness import Push, Wire

SHOP = "tokens: {shop: {file: shop, read: {stores: [Item]}}}\n"


def tagged(*tags):
    return {"Tags": {tag: [] for tag in tags}}


@pytest.fixture
def daemon(game):
    game.write("shop", "some")
    game.configure("watch: off\n" + SHOP)
    game.block("Stone", tagged("Rock", "Grey"))
    game.block("granite", tagged("Rock"))
    game.write("base/Server/Items/STONE.json", tagged("Rare"))
    return game.serve()


def test_they_agree_with_pythons_sets(daemon):
    chance = random.Random(1)
    shares = {"A": 0.7, "B": 0.5, "C": 0.05, "D": 0.01, "None": 0}
    assets = {f"{chance.choice('kK')}{number}": {tag for tag, share in shares.items() if chance.random() < share}
              for number in range(1500)}
    daemon.ask("PACK.FILL", "many", *(word for key, tags in assets.items()
                                      for word in (f"Loot:{key}", json.dumps(tagged(*tags)))))
    for _ in range(60):
        tags = chance.choices(list(shares), k=chance.randint(1, 4))
        sets = [{key for key in assets if tag in assets[key]} for tag in tags]
        for command, operation in ("SINTER", set.intersection), ("SUNION", set.union), ("SDIFF", set.difference):
            assert daemon.ask(command, *(f"loot@{tag}" for tag in tags)) == sorted(operation(*sets), key=str.lower)


def test_the_sets_of_two_stores_share_a_key_in_any_case(daemon):
    assert daemon.ask("SINTER", "Block@Rock", "Item@Rare") == ["Stone"]
    assert daemon.ask("SUNION", "Item@Rare", "Block@Rock") == ["granite", "STONE"]
    assert daemon.ask("SDIFF", "Block@Rock", "Item@Rare") == ["granite"]
    assert Wire(daemon, protocol=3).ask("SINTER", "Block@Rock", "Block@Grey") == {"Stone"}


@pytest.mark.parametrize("command", ["SINTER", "SUNION", "SDIFF"])
def test_each_address_is_checked_and_tracked(game, daemon, command):
    assert daemon.refusal(command, "Block@None", "Block:Stone").startswith("WRONGTYPE")
    assert "unknown store" in daemon.refusal(command, "Block@None", "Blok@Rock")
    assert daemon.ask("COMMAND", "INFO", command)[0][3:6] == [1, -1, 1]
    shop = Wire(daemon)
    assert shop.ask("AUTH", "some") == "OK" and shop.ask(command, "Item@Rare") == ["STONE"]
    assert shop.ask(command, "Item@Rare", "Block@Rock").startswith("NOPERM")
    cache = Wire(daemon, protocol=3)
    cache.ask("CLIENT", "TRACKING", "ON")
    cache.ask(command, "Item@Rare", "Block@Grey")
    game.block("granite", tagged("Rock", "Grey"))
    daemon.ask("RELOAD")
    assert cache.read() == Push(["invalidate", ["Block@Grey"]])
