"""A restart loses no last good value, and generation numbers go on."""
import os
import shutil
import signal

import pytest
from failures import BOUND_BY_MODES, unlock
from harness import STORES

QUIET = "watch: off\nremoval_grace_ms: 0\n"
MODS = QUIET + "patch_rules: mods"


def state_of(daemon):
    values = daemon.values()
    return (values, {address: daemon.json("ASSET.INFO", address) for address in values}, daemon.json("PROBLEMS"),
            daemon.json("PACK.LIST"))


def zipped(game, files):
    return game.archive("mods/m.zip", {"manifest.json": {"Group": "T", "Name": "m"}, **files})


# Settings, the files at first, and then those that break something. None removes a file.
BREAKAGES = {
    "syntax": (QUIET, {"Blocks/Stone.json": {"N": 1}, "Blocks/Granite.json": {"Parent": "Stone"}},
               {"Blocks/Stone.json": "{"}),
    "parent gone": (QUIET, {"Blocks/Stone.json": {"N": 1},
                            "Blocks/Door.json": {"Parent": "Stone", "States": {"On": {}}}},
                    {"Blocks/Stone.json": None}),
    "inline": (QUIET, {"Items/Door.json": {"Block": {"N": 1, "States": {"Open": {"M": 2}}}, "Sounds": [{"V": 1}]}},
               {"Items/Door.json": "[1,"}),
    "inline alone": (QUIET, {"Blocks/Stone.json": {"N": 1}, "Items/Door.json": {"Block": {"Parent": "Stone"}}},
                     {"Items/Door.json": {"New": 1, "Block": {"Parent": "Stnoe"}}}),
    "cycle": (QUIET, {"Blocks/A.json": {"N": 1}, "Blocks/B.json": {"Parent": "A"}}, {"Blocks/A.json": {"Parent": "B"}}),
    "patch": (QUIET, {"Blocks/Stone.json": {"L": [1]}, "Blocks/Stone.patch": {"L+": [2]}}, {"Blocks/Stone.patch": "{"}),
    "patch of text": (MODS, {"Blocks/Stone.json": {"L": [1]}, "Blocks/Stone.patch": {"L+": [2]}},
                      {"Blocks/Stone.patch": "{"}),
    "its target": (MODS, {"Blocks/Stone.json": {"L": [1], "States": {"On": {}}}, "Blocks/Stone.patch": {"L+": [2]}},
                   {"Blocks/Stone.json": "{"}),
    "its result": (MODS, {"Blocks/Stone.json": {"L": [1]}, "Blocks/Stone.patch": {"L+": [2]}},
                   {"Blocks/Stone.patch": {"Parent": "None"}}),
    "hytalor": (MODS, {"Blocks/Stone.json": {"N": 1},
                       "Patch/P.json": {"_BaseAssetPath": "Server/Blocks/Stone.json", "N": 2}}, {"Patch/P.json": "{"}),
}


def put(game, files):
    for path, content in files.items():
        file = game.write(f"base/Server/{path}", content)
        if content is None:
            file.unlink()


@pytest.mark.parametrize("when", ["before", "meanwhile"])
@pytest.mark.parametrize("name", BREAKAGES)
def test_what_is_broken_keeps_its_last_good_value(game, name, when):
    settings, good, bad = BREAKAGES[name]
    game.configure(settings)
    put(game, good)
    daemon = game.serve()
    at_first = daemon.values()
    if when == "meanwhile":
        daemon.stop(signal.SIGKILL)
        shutil.copytree(game.folder / ".assetd", game.folder / "other")
        daemon = game.serve("--state", "other")
    put(game, bad)
    daemon.ask("RELOAD")
    live = state_of(daemon)
    assert any(info["stale"] for info in live[1].values()) and live[0] != game.values()
    daemon = daemon.restart()
    assert state_of(daemon) == live and daemon.generation() == 2
    daemon = daemon.restart(signal.SIGTERM)
    assert state_of(daemon) == live and daemon.generation() == 2 and "no longer" not in daemon.log

    put(game, good)
    assert daemon.json("RELOAD")["generation"] == 3
    assert daemon.values() == at_first and daemon.json("STATUS")["stale"] == 0


# Settings, the files of each reload before a restart, and those of one after it.
STORIES = {
    "inline fails, then its container": (
        QUIET, [{"Items/Door.json": {"Block": {"N": 1}}}, {"Items/Door.json": {"Block": {"Parent": "Stnoe"}}},
                {"Items/Door.json": "{"}], {}),
    "a failed container is read again": (
        QUIET, [{"Items/Gate.json": {}, "Blocks/Stone.json": {"N": 1},
                 "Items/Door.json": {"Parent": "Gate", "Block": {"Parent": "Stone"}}},
                {"Items/Gate.json": None}, {"Items/Door.json": "{"},
                {"Items/Door.json": {"Parent": "Gate", "Block": {"Parent": "Stone"}}}],
        {"Blocks/Stone.json": {"N": 2}}),
    "a failed patch has an inline patch": (
        QUIET, [{"Blocks/Door.json": {"N": 1}, "Items/Door.json": {"Block": {}},
                 "Items/Door.patch": {"Block": {"M": 1}}}, {"Items/Door.json": {}}], {"Blocks/Door.json": {"N": 2}}),
    "a broken target has moved": (
        MODS, [{"Blocks/Z/Stone.json": {"N": 1}}, {"Blocks/Z/Stone.json": None, "Blocks/A/Stone.json": "{"},
               {"Blocks/Stone.patch": {"Parent": "Stnoe"}}], {"Blocks/Stnoe.json": {"M": 1}}),
    "a broken file takes the place of a put": (
        MODS, [{"Blocks/Stone.put": {"L++": [1]}}, {"Blocks/Stone.json": "{"}], {}),
    "a broken target has lost its patch": (
        MODS, [{"Blocks/Rock.json": {"N": 1}, "Blocks/Stone.json": {"Parent": "Rock"}, "Blocks/Stone.patch": {"M": 1}},
               {"Blocks/Stone.json": "{"}, {"Blocks/Stone.patch": None}], {"Blocks/Rock.json": {"N": 2}}),
}


@pytest.mark.parametrize("name", STORIES)
def test_it_goes_on_as_a_daemon_that_never_stopped(game, name):
    settings, before, after = STORIES[name]
    game.configure(settings)
    daemon, twin = game.serve(), game.serve("--state", "other", listen=["unix:t"])
    for files in [*before, None, after]:
        if files is None:
            daemon = daemon.restart()
        put(game, files or {})
        assert daemon.json("RELOAD")["generation"] == twin.json("RELOAD")["generation"]
        assert state_of(daemon) == state_of(twin)


def test_a_lower_layer_keeps_its_value_for_the_one_above(game):
    game.configure(QUIET)
    game.block("Stone", {"N": 1})
    game.block("Stone", {"Parent": "super", "M": 1}, game.mod("a"))
    game.serve().stop()
    game.block("Stone", "{")
    game.block("Stone", {"Parent": "super", "M": 2}, "mods/a")
    assert game.serve().get("Block:Stone") == {"N": 1, "M": 2}


def cut_archive(game):
    path = game.folder / "mods/m.zip"
    path.write_bytes(path.read_bytes()[:40])


@pytest.mark.parametrize("damage", [
    cut_archive,
    lambda game: game.write("mods/a/manifest.json", "{"),
    lambda game: (game.folder / "mods").rename(game.folder / "away"),
    pytest.param(lambda game: (game.folder / "mods/a/Server").chmod(0),
                 marks=pytest.mark.skipif(os.geteuid() == 0, reason="root reads everything")),
], ids=["archive", "manifest", "mods folder", "folder"])
def test_a_pack_that_cannot_be_read_keeps_what_it_held(game, damage):
    def furnish():
        zipped(game, {"Server/Blocks/Ice.json": {"Texture": "Ice.png"}, "Common/Ice.png": "ice"})
        game.block("Mud", {}, game.mod("a"))

    game.configure(QUIET)
    furnish()
    daemon = game.serve()
    damage(game)
    daemon.ask("RELOAD")
    live = state_of(daemon)
    daemon = daemon.restart()
    assert state_of(daemon) == live and {"Block:Ice", "Block:Mud"} <= set(live[0]) and daemon.generation() == 2

    if (game.folder / "mods/a/Server").exists():
        (game.folder / "mods/a/Server").chmod(0o755)
    (game.folder / "mods").mkdir(exist_ok=True)
    furnish()
    zipped(game, {"Server/Blocks/Snow.json": {"Texture": "Ice.png"}})
    daemon.ask("RELOAD")
    assert daemon.values() == game.values() and daemon.codes() == game.codes() == ["file-missing"]


def told_by(daemon):
    """The history has too little of an image to judge it."""
    return [(problem["file"], problem["message"]) for problem in daemon.json("PROBLEMS") if problem["code"] != "image"]


def lock_empty_folder(game):
    (game.folder / "mods/a/Server/Item").chmod(0)


@pytest.mark.parametrize("damage", [cut_archive, lambda game: game.write("mods/a/manifest.json", "{"),
                                    lambda game: (game.folder / "mods").rename(game.folder / "away"),
                                    lock_empty_folder],
                         ids=["archive", "manifest", "mods folder", "empty folder"])
def test_and_keeps_its_problems_so_that_the_start_holds_nothing(game, damage):
    game.configure(QUIET + "commit: manual\nprofile: hytale", stores="")
    zipped(game, {"Server/Odd/Ice.json": {}})
    game.write(game.mod("a") + "/Common/Icons/Mud.png", "no image")
    game.mod("b", Version=1, Dependencies={"a": "*"})
    (game.folder / "mods/a/Server/Item/Items").mkdir(parents=True)
    daemon = game.serve(wrapper=BOUND_BY_MODES)
    damage(game)
    daemon.ask("GENERATION.COMMIT")
    problems = told_by(daemon)
    daemon.stop()
    daemon = game.serve(wrapper=BOUND_BY_MODES)
    unlock(game.folder)
    assert (daemon.generation(), daemon.json("STATUS")["held"], told_by(daemon)) == (2, False, problems)


def test_a_schema_that_came_meanwhile_leaves_the_values_that_it_refuses(game):
    game.block("Stone", {"N": 1})
    game.serve().stop()
    game.configure(stores=STORES.replace("path: Blocks", "path: Blocks\n    schema: {properties: {N: {const: 2}}}"))
    daemon = game.serve()
    assert daemon.get("Block:Stone") == {"N": 1} and daemon.json("ASSET.INFO", "Block:Stone")["stale"]


def test_on_error_drop_and_tools_without_a_daemon_keep_nothing(game):
    game.block("Stone", {"N": 1})
    game.serve().stop()
    game.block("Stone", "{")
    assert "Block:Stone" not in game.values()
    game.configure("on_error: drop")
    assert game.serve().get("Block:Stone") is None


def test_numbers_go_on_while_cursors_end_with_their_run(game):
    game.configure(QUIET)
    daemon = game.serve()
    game.block("Stone", {"N": 1})
    daemon.ask("RELOAD")
    cursor = daemon.json("STATUS")["cursor"]
    daemon = daemon.restart()
    assert daemon.generation() == 2 and daemon.json("CHANGES.SINCE", cursor)["reason"] == "other-run"
    daemon.stop()
    game.block("Stone", {"N": 2})
    daemon = game.serve()
    change = daemon.json("HISTORY")["changes"][0]
    assert (daemon.generation(), change["generation"], change["cause"]) == (3, 3, "base/Server/Blocks/Stone.json")
    assert change["fields"] == [{"field": "N", "before": 1, "after": 2}]


def test_another_spelling_of_the_paths_is_no_change(game):
    game.configure(QUIET + "commit: manual")
    game.block("Stone", {"N": 1})
    game.serve().stop()
    daemon = game.serve("-c", game.folder / "assetd.yaml")
    assert (daemon.generation(), daemon.json("STATUS")["held"]) == (1, False)


def test_what_only_the_history_has_takes_no_number_from_a_new_ledger(game):
    gone = game.block("Gone", {})
    game.block("Stone", {})
    game.serve().stop()
    gone.unlink()
    (game.folder / ".assetd/ledger.db").unlink()
    assert game.serve().json("INDEX.TABLE", "Block")["keys"][2:] == ["Stone"]


def test_a_large_first_generation_is_recorded_before_the_next(game):
    game.configure(QUIET)
    game.archive("mods/m.zip", {"manifest.json": {"Group": "T", "Name": "m"},
                                **{f"Server/Sounds/S{number}.json": {} for number in range(1500)}})
    game.block("Stone", {"N": 1})
    daemon = game.serve()
    game.block("Stone", "{")
    daemon.ask("RELOAD")
    daemon = daemon.restart()
    assert daemon.get("Block:Stone") == {"N": 1}
    assert [row["generation"] for row in daemon.json("GENERATION.LIST")["generations"]] == [2, 1]
