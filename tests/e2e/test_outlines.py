"""Outlines, near misses, problems to ignore, and what `check` says that it did not look at."""
import json
import os
import shlex

import pytest
from harness import ROOT, UNDER_WINE

ITEMS = "Server/Item/Items"
NAMED = {"TranslationProperties": {"Name": "server.items.Pebble.name"}}


def outline(game, *packs):
    result = game.run("outline", *packs)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture
def outlined(hytale):
    hytale.write("game.json", (ROOT / "tests/formats/outline-1.json").read_bytes())
    hytale.configure("profile: hytale\noutline: game.json", stores="")
    return hytale


def test_an_outline_has_every_name_and_no_content(hytale):
    hytale.archive("Assets.zip", {
        "manifest.json": {"Group": "Hytale", "Name": "Hytale"},
        f"{ITEMS}/Door.json": {"BlockType": {"Secret": 1}, "Parent": "Gone"},
        f"{ITEMS}/Broken.json": "{oops",
        "Server/NPC/Roles/Birds/Owl.json": "{oops",
        "Server/Languages/en-US/server.lang": "items.Door.name = Secret",
        "Common/Icons/Door.png": "Secret",
    })
    text = outline(hytale, "Assets.zip")
    made = json.loads(text)
    assert "Secret" not in text
    assert (made["version"], made["packs"], made["translations"]) == (1, ["Hytale:Hytale"], ["server.items.Door.name"])
    assert (made["keys"]["Item"], made["keys"]["NPCRole"]) == (["Broken", "Door"], ["Owl"])
    assert "Door" in made["keys"]["BlockType"] and "Common/Icons/Door.png" in made["files"]


def test_no_outline_is_made_of_a_pack_that_cannot_be_read(hytale):
    hytale.write("Assets.zip", "PK half of it")
    result = hytale.run("outline", "Assets.zip")
    assert (result.returncode, result.stdout) == (1, "")
    assert "Assets.zip" in result.stderr


def test_outlined_names_satisfy_references_and_parents_and_are_not_served(outlined):
    outlined.write(f"base/{ITEMS}/Pick.json", {**NAMED, "Parent": "Template_Tool", "BlockType": {},
                                               "Icon": "Icons/ItemsGenerated/Pebble.png"})
    outlined.write(f"base/{ITEMS}/Pebble.json", {"Parent": "super"})
    assert outlined.problems() == []
    daemon = outlined.serve()
    assert sorted(daemon.redis.keys("Item:[PT]*")) == ["Item:Pebble", "Item:Pick"]
    assert daemon.get("Item:Template_Tool") is None
    assert daemon.json("ASSET.INFO", "Item:Pick")["incomplete"]


def test_with_an_outline_a_missing_base_name_is_a_problem_with_a_suggestion(outlined):
    outlined.write(f"base/{ITEMS}/Pick.json", {**NAMED, "Parent": "Template_Tol"})
    result = outlined.run("check")
    assert result.returncode == 1
    assert 'did you mean "Template_Tool"? [parent-missing]' in result.stdout
    assert "--partial" not in result.stdout
    outlined.write(f"base/{ITEMS}/Pick.json", {**NAMED, "Parent": "Nothing_Like_It"})
    result = outlined.run("check", "--partial")
    assert result.returncode == 0
    assert 'warning: no Item "Nothing_Like_It"' in result.stdout


def test_a_daemon_follows_its_outline_and_keeps_the_last_good_one(outlined):
    outlined.write(f"base/{ITEMS}/Pick.json", {**NAMED, "Parent": "Template_Axe"})
    daemon = outlined.serve()
    assert daemon.codes() == ["parent-missing"]
    newer = (outlined.folder / "game.json").read_text().replace("Template_Tool", "Template_Axe")
    outlined.write("game.json", newer)
    daemon.until(lambda: daemon.codes() == [] and daemon.get("Item:Pick"))
    outlined.write("game.json", newer[:50])
    daemon.logged("game.json:")
    assert daemon.get("Item:Pick")


@pytest.mark.parametrize("text, complaint", [
    ("", "game.json:1:1"),
    ('{"keys": {}}', "this is not an outline"),
    ('{"format": "assetd-outline", "version": 2}', "game.json:1:41: this assetd does not know"),
    ('{"format": "assetd-outline", "version": 1, "files": [1]}', "game.json:1:54"),
])
def test_a_bad_outline_is_refused_with_its_place(hytale, text, complaint):
    hytale.write("game.json", text)
    result = hytale.run("check", "--outline", "game.json")
    assert result.returncode == 2
    assert complaint in result.stderr


def test_an_outline_that_a_windows_shell_redirected_is_read(outlined):
    outlined.write("game.json", (outlined.folder / "game.json").read_text().replace("\n", "\r\n").encode("utf-16"))
    outlined.write(f"base/{ITEMS}/Pick.json", {**NAMED, "Parent": "Pebble"})
    assert outlined.problems() == []


def test_partial_shows_near_misses_of_the_mods_own_names_and_counts_the_rest(hytale):
    hytale.write(f"base/{ITEMS}/Ruby_Base.json", {})
    hytale.write(f"base/{ITEMS}/Tier2_Base.json", {})
    hytale.write("base/Server/Languages/en-US/server.lang", "items.Opal.name = Opal")
    hytale.write("base/Common/Items/Ruby/Old/Blade.blockymodel", {"nodes": []})
    hytale.write("base/Common/NPC/Blade.blockymodel", {"nodes": []})
    children = {"Typo": {"Parent": "Ruby_Bsae"}, "Moved": {"Model": "Items/Ruby/Blade.blockymodel"},
                "Renamed": {"Parent": "Opal"}, "Vanilla": {"Parent": "Rock_Stone"},
                "Numbered": {"Parent": "Tier3_Base"}}
    for key, value in children.items():
        hytale.write(f"base/{ITEMS}/{key}.json", value)
    result = hytale.run("check", "--partial")
    assert [key for key in children if f"{key}.json:" in result.stdout] == ["Typo", "Moved", "Renamed"]
    assert result.returncode == 0
    assert result.stdout.endswith("3 warnings, apart from the 2 missing\n")
    assert hytale.run("check", "--partial", "--strict").returncode == 1


def test_a_file_in_another_case_is_not_blamed_on_the_base_game(hytale):
    hytale.write(f"base/{ITEMS}/Bell.json", {"Model": "Items/Bell.blockymodel"})
    hytale.write("base/Common/items/bell.blockymodel", {"nodes": []})
    said = hytale.run("check").stdout
    assert 'did you mean "items/bell.blockymodel"?' in said
    assert "base game" not in said


def test_check_says_what_it_did_not_look_at(hytale):
    hytale.write(f"base/{ITEMS}/Bell.json", {})
    hytale.write("base/Server/MyPlugin/Own.json", [1])
    hytale.write("base/Common/Sounds/Notes.wav", "")
    coverage = json.loads(hytale.run("check", "--json", "--verbose").stdout)["coverage"]
    assert {gap["reason"]: gap["files"] for gap in coverage["gaps"]} == {
        "no-check": ["base/Common/Sounds/Notes.wav"], "plugin": ["base/Server/MyPlugin/Own.json"],
        "no-schemas": [f"base/{ITEMS}/Bell.json"]}
    assert [coverage[name] for name in ("checked", "in_part", "not_checked", "plugin_files")] == [1, 1, 1, 1]
    said = hytale.run("check").stdout
    assert "Checked 1 of 2 files" in said and "no schemas: members were not checked" in said
    assert " from 1 pack: " in said.splitlines()[-1]


@pytest.mark.skipif(UNDER_WINE, reason="test_windows.py has Windows' place")
@pytest.mark.parametrize("data", ["data", "My Home/.local/share", "My Home/.var/app/com.hypixel.HytaleLauncher/data"])
def test_check_says_how_to_use_a_game_that_is_installed(hytale, data):
    def check(*words):
        home = {"HOME": str(hytale.folder / "My Home"), "XDG_DATA_HOME": str(hytale.folder / "data")}
        return hytale.run("check", *words, env={**os.environ, **home}).stdout

    assert "is installed" not in check("--partial")
    game = hytale.archive(f"{data}/Hytale/install/release/package/game/latest/Assets.zip",
                          {"manifest.json": {"Group": "Hytale", "Name": "Hytale"}, f"{ITEMS}/Pebble.json": {}})
    command, = [shlex.split(line) for line in check("--partial").splitlines() if line.startswith("    assetd ")]
    assert command == ["assetd", "outline", str(game), ">", "game-outline.json"]
    hytale.write("game-outline.json", outline(hytale, game))
    assert "is installed" not in check("--outline", "game-outline.json") + check(game)


def test_without_the_profile_the_games_checks_do_not_run(game):
    game.write("base/Server/NPC/Roles/Guard.json", "{oops")
    result = game.run("check")
    assert result.returncode == 0
    assert "Checked" not in result.stdout


@pytest.mark.parametrize("setting, flags, left", [
    ("", [], ["A/One", "B/Two"]),
    ("ignore_problems: [syntax]", [], []),
    ("ignore_problems: {syntax: [Server/NPC/Roles/A]}", [], ["B/Two"]),
    ("", ["--ignore", "syntax:*/Two.json"], ["A/One"]),
])
def test_a_code_can_be_turned_off(hytale, setting, flags, left):
    hytale.configure(f"profile: hytale\n{setting}", stores="")
    for name in ("A/One", "B/Two"):
        hytale.write(f"base/Server/NPC/Roles/{name}.json", "{oops")
    result = hytale.run("check", "--json", *flags)
    report = json.loads(result.stdout)
    assert [problem["file"] for problem in report["problems"]] == [f"base/Server/NPC/Roles/{n}.json" for n in left]
    assert (result.returncode, report.get("ignored", 0)) == (bool(left), 2 - len(left))


def test_an_unknown_code_to_ignore_is_refused(hytale):
    result = hytale.run("check", "--ignore", "ref-mising")
    assert result.returncode == 2
    assert '"ref-missing"' in result.stderr


def test_files_that_only_the_checks_read_do_not_keep_an_archive_from_loading(hytale):
    hytale.configure("profile: hytale\nlimits: {archive_bytes: 2500}", stores="")
    models = {f"Common/{name}.blockymodel": {"nodes": [], "note": "x" * 1000} for name in "ABC"}
    hytale.archive("mods/Big.zip", {"manifest.json": {"Group": "T", "Name": "Big"}, f"{ITEMS}/Bell.json": {}, **models})
    report = json.loads(hytale.run("check", "--json", "--verbose").stdout)
    assert [gap["files"] for gap in report["coverage"]["gaps"] if gap["reason"] == "unread"] == [
        ["mods/Big.zip/Common/C.blockymodel"]]
    assert not report["failed"] and "Item:Bell" in hytale.dump()


def test_what_only_the_game_would_refuse_is_written_and_reported(outlined):
    outlined.configure("profile: hytale\noutline: game.json", packs="[{path: base, writable: true}]", stores="")
    daemon = outlined.serve()
    daemon.ask("ASSET.PUT", "base", "BeaconNPCSpawn:Moths", '{"NPCs": [{"Id": "Moth"}]}')
    assert daemon.get("BeaconNPCSpawn:Moths") == {"NPCs": [{"Id": "Moth"}]}
    assert [(problem["severity"], problem["code"]) for problem in daemon.json("PROBLEMS")] == [("error", "ref-missing")]
