import shutil

import pytest
from harness import STORES


def table(daemon):
    return daemon.json("INDEX.TABLE", "Block")


def test_an_export_rebuilds_the_same_ledger_elsewhere(game):
    game.block("Zinc", {})
    daemon = game.serve()
    game.block(" A, b", {})
    daemon.serves("Block: A, b", {})
    before = table(daemon)
    text = game.run("index", "export").stdout
    assert text.splitlines()[2:] == ["Block\t0\tEmpty", "Block\t1\tUnknown", "Block\t2\tZinc", 'Block\t3\t" A, b"']
    assert "locked" in game.run("index", "import", "-", input=text).stderr
    daemon.stop()
    shutil.rmtree(game.folder / ".assetd")
    assert game.run("index", "import", "-", input=text).returncode == 0
    assert table(game.serve()) == before and game.run("index", "export").stdout == text


@pytest.mark.parametrize("text", [
    b"Block 3 Stone\nBlock 0 Empty\n", b"block,0,Empty\r\nblock,3,Stone\r\n",
    '"Block";"0";"Empty"\n\nBlock; 3; Stone'.encode("utf-16")])
def test_a_games_numbering_is_adopted_with_its_gaps(game, text):
    game.block("Stone", {})
    game.block("Apple", {})
    assert game.run("index", "import", game.write("numbers.txt", text)).returncode == 0
    daemon = game.serve()
    assert table(daemon)["keys"] == ["Empty", ".unused-1", ".unused-2", "Stone", "Unknown", "Apple"]
    assert daemon.get("Block#1") == {"Solid": True}


@pytest.mark.parametrize("line, complaint", [
    ("Block 2 Ice", 'already belongs to "Stone"'), ("Block 4 STONE", "would move to 4"),
    ("Block 3 Other", 'already belongs to "New"'), ("Blok 4 Ice", 'did you mean "Block"'),
    ("Block x Ice", "expected a store"), ("Block 2000000000 Ice", "limit")])
def test_an_import_that_would_move_a_number_changes_nothing(game, line, complaint):
    game.block("Stone", {})
    game.serve().stop()
    before = game.run("index", "export").stdout
    result = game.run("index", "import", "-", input=f"Block 3 New\n{line}\n")
    assert result.returncode == 1 and "-:2: " in result.stderr and complaint in result.stderr
    assert game.run("index", "export").stdout == before


def with_alias(game):
    game.configure(stores=STORES.replace("    path: Blocks\n", "    path: Blocks\n    aliases: {Stone: Rock}\n"))


def test_a_renamed_block_keeps_its_number(game):
    stone = game.block("Stone", {"Hard": 1})
    game.block("Zinc", {})
    game.serve().stop()
    with_alias(game)
    daemon = game.serve()
    stone.rename(stone.with_name("Rock.json"))
    daemon.serves("Block:Rock", {"Hard": 1})
    assert table(daemon)["keys"] == ["Empty", "Unknown", "Rock", "Zinc"] and daemon.get("Block#2") == {"Hard": 1}
    daemon.stop()
    game.configure()
    assert game.serve().ask("INDEX.OF", "Block:Rock") == 2


def test_an_alias_that_comes_too_late_moves_nothing(game):
    stone = game.block("Stone", {})
    game.block("Rock", {})
    game.serve().stop()
    stone.unlink()
    with_alias(game)
    daemon = game.serve()
    assert table(daemon)["keys"] == ["Empty", "Unknown", "Rock", "Stone"] and daemon.codes() == ["alias"]


def test_a_digest_tells_whether_two_daemons_of_one_ledger_agree(game):
    game.configure("watch: off")
    first = game.serve()
    game.run("index", "import", "-", "--state", "second", input=game.run("index", "export").stdout)
    second = game.serve("--state", "second", listen=["unix:t"])

    def views(*count):
        return [daemon.json("INDEX.DIGEST", "Block", *count) for daemon in (first, second)]

    shared, same = views()
    assert shared == same and (shared["id"], shared["count"]) == (table(first)["id"], 2)
    for daemon, keys in ((first, "AB"), (second, "BA")):
        for key in keys:
            block = game.block(key, {})
            daemon.ask("RELOAD")
            block.unlink()
    one, other = views()
    assert (one["id"], one["count"]) == (other["id"], other["count"]) and one["digest"] != other["digest"]
    assert [daemon.json("STATUS")["index_digest"] for daemon in (first, second)] == [one["digest"], other["digest"]]
    assert views(2) == [shared, shared]
    assert all("from 0 to 4" in first.refusal("INDEX.DIGEST", "Block", count) for count in (-1, 5))


def test_a_digest_follows_a_renaming_as_a_fresh_start_has_it(game):
    stone = game.block("Stone", {})
    with_alias(game)
    daemon = game.serve()
    before = daemon.json("INDEX.DIGEST", "Block")
    stone.rename(stone.with_name("Rock.json"))
    daemon.serves("Block:Rock", {})
    after = daemon.json("INDEX.DIGEST", "Block")
    daemon.stop()
    assert before != after == game.serve().json("INDEX.DIGEST", "Block")
