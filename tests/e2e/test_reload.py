import signal

import pytest


@pytest.fixture
def unwatched(game):
    game.configure("watch: off")
    game.block("Stone", {"Hard": 1})
    game.block("Slate", {"Parent": "Stone"})
    return game.serve()


def test_a_save_goes_live_and_is_logged(game):
    game.block("Stone", {"Hard": 1})
    game.block("Slate", {"Parent": "Stone"}, game.mod("a"))
    daemon = game.serve()
    game.block("Stone", {"Hard": 2})
    daemon.serves("Block:Slate", {"Hard": 2})
    daemon.logged(r"2 loaded \(Block:Slate, Block:Stone\), 0 removed, 0 failed in [\d.]+ ms")


def test_a_typo_is_explained_and_the_old_value_stays_until_the_repair(game):
    game.block("Stone", {"Hard": 1})
    game.block("Slate", {"Parent": "Stone"})
    daemon = game.serve()
    game.block("Slate", '{\n  "Parent": "Stnoe"\n}')
    daemon.logged(r'base/Server/Blocks/Slate.json:2:13: error: no Block "Stnoe" to inherit from; '
                  r'did you mean "Stone"\? \[parent-missing\]')
    assert daemon.get("Block:Slate") == {"Hard": 1} and daemon.json("ASSET.INFO", "Block:Slate")["stale"]
    game.block("Stnoe", {"Hard": 3})
    daemon.serves("Block:Slate", {"Hard": 3})
    assert daemon.codes() == []


def test_a_file_under_common_is_checked_as_it_comes_and_goes(game):
    game.block("Stone", {"Texture": "Blocks/Stone.png"})
    daemon = game.serve()
    assert daemon.codes() == ["file-missing"]
    texture = game.write(f"{game.mod('a')}/Common/Blocks/Stone.png", b"")
    daemon.until(lambda: daemon.codes() == [])
    texture.unlink()
    daemon.until(lambda: daemon.codes() == ["file-missing"])


def test_reload_tells_what_changed_and_what_fails(game, unwatched):
    (game.folder / "base/Server/Blocks/Slate.json").unlink()
    game.block("Broken", "{")
    game.write("base/Server/Items/Door.json", {"Block": {"Sound": "Nothing"}})
    assert unwatched.json("RELOAD") == {
        "generation": 2, "loaded": ["Item:Door"], "removed": ["Block:Slate"],
        "failed_keys": ["Block:Broken", "Block:Door"],
        "failed_files": ["base/Server/Blocks/Broken.json", "base/Server/Items/Door.json"], "failed": True,
        "new_problems": unwatched.json("PROBLEMS")}


def test_a_reload_that_finds_nothing_is_no_new_generation(game, unwatched):
    game.block("Stone", '{\n    "Hard": 1\n}')
    assert unwatched.json("RELOAD") == {
        "generation": 1, "loaded": [], "removed": [], "failed_keys": [], "failed_files": [], "failed": False}


def test_a_problem_found_later_still_has_its_line(game, unwatched):
    sound = game.write("base/Server/Sounds/Step.json", {})
    game.block("Slate", '{\n  // Clicks.\n  "States": {"Wet": {\n\t"Sound": "Step"}}}')
    assert not unwatched.json("RELOAD")["failed"]
    sound.unlink()
    unwatched.ask("RELOAD")
    [problem] = unwatched.json("PROBLEMS")
    assert (problem["line"], problem["column"], problem["address"], problem["field"]) == (
        4, 11, "Block:*Slate_States_Wet", "Sound")


def test_sighup_rescans(game, unwatched):
    game.block("Stone", {"Hard": 2})
    unwatched.process.send_signal(signal.SIGHUP)
    unwatched.serves("Block:Slate", {"Hard": 2})
