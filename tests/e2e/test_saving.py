"""No half of a save is served. The sleeps here act out slow writers; none waits for the daemon."""
import json
import os
import subprocess
import sys
import time

import pytest
from test_watching import STONE, repeating

# Far longer than files take to settle, and far shorter than the daemon waits for a writer.
PAUSE = 0.06


def write_slowly(file, *pieces):
    with open(file, "w") as out:
        for piece in pieces:
            time.sleep(PAUSE)
            out.write(piece)
            out.flush()
        time.sleep(PAUSE)


def outcome(feed):
    message = feed.message()
    return message["generation"], message["loaded"], message["removed"], message["failed"]


@pytest.mark.parametrize("prepare", [lambda file: None, os.unlink, lambda file: file.rename(f"{file}~")],
                         ids=["in place", "removed first", "moved to a backup first"])
@pytest.mark.closings
def test_a_slow_save_is_one_change_though_its_start_is_valid(game, prepare):
    game.configure("removal_grace_ms: 2000")
    file = game.block("Stone", {})
    daemon = game.serve()
    feed = daemon.subscribe("assets:Block")
    prepare(file)
    with open(file, "w") as out:
        for text in '{"Hard": 1}', '{"Hard": 1, ', '{"Hard": 1, "Soft": 2}':
            time.sleep(PAUSE)
            out.seek(0)
            out.write(text)
            out.flush()
    assert outcome(feed) == (2, ["Stone"], [], []) and daemon.get("Block:Stone") == {"Hard": 1, "Soft": 2}


@pytest.mark.closings
def test_a_file_that_is_made_while_the_scan_waits_for_it_is_not_read_empty(game):
    game.configure("removal_grace_ms: 2000")
    file = game.block("Stone", {})
    daemon = game.serve()
    feed = daemon.subscribe("assets:Block")
    file.unlink()
    time.sleep(PAUSE)
    write_slowly(file, '{"Hard":', "2}")
    assert outcome(feed) == (2, ["Stone"], [], [])


@pytest.mark.closings
def test_a_new_file_and_one_under_common_are_announced_once_whole(game):
    game.block("Stone", {})
    picture = game.common("a.txt", "old")
    daemon = game.serve()
    blocks, files = daemon.subscribe("assets:Block"), daemon.subscribe("files")
    daemon.ask("FILE.LIST")
    write_slowly(game.folder / "base/Server/Blocks/Ice.json", "{", "}")
    assert outcome(blocks) == (2, ["Ice"], [], [])
    write_slowly(picture, "one", "two")
    assert [file["size"] for file in files.message()["changed"]] == [6]


@pytest.mark.closings
def test_the_start_of_the_configuration_is_not_taken_for_all_of_it(game):
    game.block("Stone", {})
    daemon = game.serve()
    feed = daemon.subscribe("assets")
    file = game.folder / "assetd.yaml"
    start, rest = file.read_text().split("  Block:\n", 1)
    write_slowly(file, start, "  Block:\n" + rest + "  Extra: {path: Extras}\n")
    stores = feed.message()["store_list"]
    assert (stores["added"], stores["removed"]) == (["Extra"], [])


@pytest.mark.closings
def test_an_open_file_holds_up_no_other_and_is_read_once_its_writer_rests(game):
    file = game.block("Stone", {"Hard": 1})
    daemon = game.serve()
    feed = daemon.subscribe("assets:Block")
    with open(file, "w") as out:
        out.write('{"Hard": 2}')
        with repeating(lambda: (out.write(" "), out.flush(), time.sleep(0.002))):
            game.block("Ice", {})
            assert outcome(feed) == (2, ["Ice"], [], [])
        assert outcome(feed) == (3, ["Stone"], [], [])


def test_a_link_is_not_waited_for_as_a_file_that_is_open(game):
    game.block("Stone", {})
    source = game.write("Ice.json", {})
    daemon = game.serve()
    feed = daemon.subscribe("assets:Block")
    os.link(source, game.folder / "base/Server/Blocks/Ice.json")
    game.block("Stone", {"Hard": 2})
    assert outcome(feed) == (2, ["Ice", "Stone"], [], [])


@pytest.mark.closings
def test_a_copy_with_one_slow_file_is_one_generation(game):
    game.block("Stone", {})
    daemon = game.serve()
    feed = daemon.subscribe("assets:Block")
    with open(game.folder / "base" / STONE, "w") as out:
        for number in range(10):
            game.block(f"B{number}", {})
        time.sleep(0.2)
        out.write('{"Hard": 2}')
    assert len(feed.message()["loaded"]) == 11


def test_a_number_that_is_set_is_all_that_is_waited_for(game):
    game.configure("settle_ms: 1")
    file = game.block("Stone", {"Hard": 1})
    daemon = game.serve()
    with open(file, "w") as out:
        out.write('{"Hard": 2}')
        # Under `auto`, this writer would be waited for until the other's change had long been served.
        with repeating(lambda: (out.write(" "), out.flush(), time.sleep(0.002))):
            game.block("Ice", {})
            daemon.serves("Block:Ice", {})
            assert daemon.get("Block:Stone") == {"Hard": 2}


WRITER = """
import json, random, sys, time
dice = random.Random(1)
for number in range(1, int(sys.argv[2]) + 1):
    with open(sys.argv[1], "w") as out:
        time.sleep(dice.uniform(0, 0.002))
        out.write(json.dumps({"N": number}))
    time.sleep(dice.uniform(0.005, 0.008))
"""


@pytest.mark.closings
def test_saves_that_begin_just_as_the_last_is_read_make_no_error(game):
    file = game.block("Stone", {"N": 0})
    daemon = game.serve()
    count = 150
    subprocess.run([sys.executable, "-c", WRITER, file, str(count)], check=True)
    daemon.serves("Block:Stone", json.loads(file.read_text()))
    assert "error" not in daemon.log
