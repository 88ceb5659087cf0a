"""A start with enough files to read ahead of the walk, fill sets in batches and pack the files' texts."""
import json
import sqlite3
from contextlib import closing

import pytest

COUNT = 4500
STORES = """
stores:
  Block: {path: Blocks, indexed: true, placeholder: {}, fields: {Drops: {ref: Block, missing: warn}}}
"""
KEYS = [f"{'Rock_of_the_valley' if number % 2 else 'b'}{number * 7919 % COUNT}" for number in range(COUNT)]


def own(number):
    return {"Parent": "Stone", "Story": f"Quarried in the hills, in the year {number}.",
            "Tags": {"Age": [f"A{number % 3}"]}, "Drops": "Gravel" if number == 7 else "Stone"}


@pytest.fixture
def daemon(game):
    game.configure("watch: off\nremoval_grace_ms: 0\n", stores=STORES)
    game.block("Stone", {"N": 1})
    game.block("Gravel", {})
    for number, key in enumerate(KEYS):
        game.write(f"base/Server/Blocks/{number % 5}/{key}.json", json.dumps(own(number), indent=2))
    return game.serve()


def test_every_key_has_its_number_its_tags_and_its_own_text(game, daemon):
    in_order = sorted([*KEYS, "Stone", "Gravel"], key=str.lower)
    with closing(sqlite3.connect(game.folder / ".assetd/ledger.db")) as ledger:
        assert list(ledger.execute("SELECT number, key FROM indexes ORDER BY number")) == list(enumerate(in_order))
    assert daemon.client().smembers("Block@Age=A1") == set(KEYS[1::3])

    (game.folder / "base/Server/Blocks/Gravel.json").unlink()
    daemon.ask("RELOAD")
    assert [(problem["code"], problem["line"], problem["column"])
            for problem in daemon.json("PROBLEMS")] == [("ref-missing", 9, 12)]

    # The history was written from packed texts.
    daemon = daemon.restart()
    game.block("Stone", {"N": 2})
    assert daemon.json("ASSET.EXPORT", f"Block:{KEYS[9]}", "OWN") == own(9)
    daemon.ask("RELOAD")
    assert [daemon.get(f"Block:{key}")["N"] for key in KEYS[::97]] == [2] * len(KEYS[::97])
    daemon.ask("GENERATION.ROLLBACK", 1)
    assert daemon.json("ASSET.EXPORT", f"Block:{KEYS[-1]}", "OWN") == own(COUNT - 1)
    assert daemon.get(f"Block:{KEYS[-1]}")["N"] == 1
