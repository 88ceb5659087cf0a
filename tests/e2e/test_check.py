import json
import os
import pty
import re
import signal
import subprocess

import pytest
from harness import ASSETD


def test_the_caret_stands_under_the_fault_in_archives_and_other_encodings(game):
    game.archive("mods/a.zip", {"manifest.json": {"Name": "a"},
                                "Server/Blocks/Ice.json": '{\r\n\t"石": 1, "Sound": "Crak"}'.encode("utf-16")})
    game.write("base/Server/Sounds/Crack.json", {})
    first, line, caret, _ = game.run("check").stdout.splitlines()
    assert first.startswith('mods/a.zip/Server/Blocks/Ice.json:2:19: error: no Sound "Crak" for Sound; did you mean')
    assert caret.index("^") == line.index('"Crak"') + 1, "the wide character takes two cells"
    assert {"field": "Sound", "store": "Sound", "key": "Crak"}.items() <= game.problems()[0].items()


def test_a_source_line_is_found_inside_a_wrapping_folder(game):
    game.archive("mods/a.zip", {"a/manifest.json": {"Name": "a"}, "a/Server/Blocks/Ice.json": '{"A": oops}'})
    assert '1 | {"A": oops}' in game.run("check").stdout


def test_a_source_line_cannot_drive_the_terminal(game):
    game.block("Ice", '{"A": "\x1b[2J' + "x" * 5000 + '"}')
    text = game.run("check").stdout
    assert "\x1b" not in text and "\\x1b[2J" in text and len(text) < 500


@pytest.mark.parametrize("settings, is_coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour(game, settings, is_coloured):
    game.block("Ice", "{")
    screen, terminal = pty.openpty()
    subprocess.run([ASSETD, "check"], cwd=game.folder, stdout=terminal, env={"TERM": "xterm", **settings})
    assert (b"\x1b[1;31merror" in os.read(screen, 4096)) == is_coloured
    os.close(screen)
    os.close(terminal)


def test_strict_fails_on_warnings_but_not_on_what_partial_excuses(game):
    game.block("Ice", {"Parent": "Water"})
    assert game.run("check", "--strict", "--partial").returncode == 0
    game.block("Ice", '{"A": 1, "A": 2}')
    assert [game.run("check", *strict).returncode for strict in ([], ["--strict"])] == [0, 1]


def test_sarif(game):
    game.block("Thin Ice", '{\n "Parent": "Water"}')
    result = game.run("check", "--sarif")
    [run] = json.loads(result.stdout)["runs"]
    [finding] = run["results"]
    assert (result.returncode, finding["ruleId"], finding["level"]) == (1, "parent-missing", "error")
    assert "parent-missing" in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert finding["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "base/Server/Blocks/Thin%20Ice.json"},
        "region": {"startLine": 2, "startColumn": 12}}


def test_sarif_places_a_problem_of_the_settings_in_their_file(game):
    game.configure("disable_mods: [nope]", stores="stores: {Block: {path: Blocks, builtin: {Air: {Parent: Gas}}}}")
    results = json.loads(game.run("check", "--sarif").stdout)["runs"][0]["results"]
    assert {result["ruleId"]: result["locations"] for result in results} == dict.fromkeys(
        ["config", "parent-missing"], [{"physicalLocation": {"artifactLocation": {"uri": "assetd.yaml"}}}])


def test_watch_checks_again_after_each_save(game):
    game.block("Ice", "{")
    with subprocess.Popen([ASSETD, "check", "--watch", "--json"], cwd=game.folder, stdout=subprocess.PIPE) as check:
        reports = map(json.loads, check.stdout)
        assert next(reports)["failed"]
        game.block("Ice", {})
        assert any(not report["failed"] for report in reports)
        check.send_signal(signal.SIGINT)
    assert check.returncode == 0


def test_files_that_no_store_takes_are_explained(game):
    game.write("base/Server/Block/Stone.json", {})
    game.write("base/Server/Block/Deep/Slate.json", {})
    game.write("base/Server/Blocks/Ice.json.txt", {})
    game.write("base/Server/Blocks/notes.md", "")
    game.write("base/Server/Quests/First.json", {})
    notes = {p["file"].removeprefix("base/Server/"): p["message"] for p in game.problems()}
    assert list(notes) == ["Block", "Blocks/Ice.json.txt", "Quests"]
    assert "2 files" in notes["Block"] and "did you mean Server/Blocks" in notes["Block"]
    assert "stores: {Quests: {path: Quests}}" in notes["Quests"]
    assert game.run("check", "--strict").returncode == 0
    game.configure("ignored_folders: [quests]")
    assert len(game.problems()) == 2


def test_an_absent_base_game_is_said_once(game):
    game.configure("profile: hytale", stores="")
    for number in range(100):
        game.write(f"base/Server/Item/Items/I{number}.json", {"Parent": f"Template{number}"})
    game.write("base/Server/Item/Items/Typo.json", "{")
    result = game.run("check")
    assert result.returncode == 1 and result.stdout.count("--partial") == 1
    assert re.findall(r"\[([a-z-]+)\]$", result.stdout, re.M) == ["syntax"]
    assert game.run("check", "--verbose").stdout.count("[parent-missing]") == 100


def test_init_starts_what_passes_check_and_replaces_nothing(game):
    (game.folder / "assetd.yaml").unlink()
    assert game.run("init", "pack", 'My "Mod"').returncode == 0
    assert game.run("check", "--strict", 'My "Mod"').stdout.endswith("no problems\n")
    assert game.run("init").returncode == game.run("init", "pack", "mods/first").returncode == 0
    assert game.run("check", "--strict").stdout == "4 assets from 2 packs: no problems\n"
    assert [game.run("init", *words).returncode for words in ([], ["pack", "mods/first"])] == [2, 2]
