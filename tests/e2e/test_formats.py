"""What users have stored opens in every later release. tests/formats has a sample of each version of each format, as
the program wrote it. A sample is never changed or removed, and a new version adds one."""
import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import ROOT
from snapshots import Snapshot, fill
from worlds import SCENES, spawn, tree

SAMPLES = ROOT / "tests/formats"
LEDGER_ID = "74aac8e03bccf184a16053ee1eb4dc0e"
KEYS = ["Empty", "Unknown", "Ice", "Straße", "Added Later"]


def samples(pattern):
    return pytest.mark.parametrize("sample", sorted(SAMPLES.glob(pattern)), ids=lambda path: path.name)


def assert_keeps_its_numbers(game):
    game.configure(f"ledger_id: {LEDGER_ID}")
    game.block("Aaa", {})
    game.block("STRASSE", {"Kept": True})
    daemon = game.serve()
    assert daemon.json("INDEX.TABLE", "Block") == {
        "id": LEDGER_ID, "keys": [*KEYS[:3], "STRASSE", KEYS[4], "Aaa"], "placeholders": [2, 4]}
    assert daemon.get("Block#3") == {"Kept": True}


@samples("ledger-*.db")
def test_a_ledger(game, sample):
    game.write(".assetd/ledger.db", sample.read_bytes())
    assert_keeps_its_numbers(game)


@samples("ledger-*.txt")
def test_an_exported_ledger(game, sample):
    assert game.run("index", "import", sample).returncode == 0
    assert_keeps_its_numbers(game)


@samples("served-*")
def test_the_tally_of_what_was_served(game, sample):
    game.write(".assetd/ledger.db", (SAMPLES / "ledger-1.db").read_bytes())
    served = game.write(f".assetd/served-{LEDGER_ID[:8]}", sample.read_text().replace("\n5 ", "\n4 "))
    assert "is older than" in game.run("serve", "--listen", "unix:s").stderr
    shutil.copy(sample, served)
    assert_keeps_its_numbers(game)


@samples("ids-*")
def test_the_ceiling_of_ids(game, sample):
    game.write(".assetd/ids", sample.read_bytes())
    daemon = game.serve()
    assert spawn(daemon) >= int(sample.read_text().split()[-1]) and "cannot be read" not in daemon.log


@samples("packs-*.json")
def test_lasting_pack_changes(game, sample):
    game.configure("pack_folders: [extra]")
    game.mod("a")
    game.block("Stone", {}, "extra/event")
    game.write(".assetd/packs.json", sample.read_bytes())
    daemon = game.serve()
    assert daemon.packs() == ["base", "event"]
    daemon.ask("PACK.ADD", "event", "PERSIST")
    written = json.loads((game.folder / ".assetd/packs.json").read_text())
    assert (SAMPLES / f"packs-{written['version']}.json").is_file()


@samples("texture-*.hlasset")
def test_an_imported_file(game, sample):
    shutil.copy(ROOT / "tests/formats/texture.png", game.folder)
    shutil.copy(sample, game.folder / "texture.hlasset")
    facts = json.loads(game.run("inspect", "--json", "texture.hlasset").stdout)
    assert (facts["width"], facts["height"], facts["hlasset"]["metadata"]["author"]) == (2, 1, "sample")
    assert game.run("outdated", "texture.hlasset").stdout.split()[0] == "current"


@samples("scene-*.hvescn")
def test_a_saved_scene(game, sample):
    game.configure(stores=SCENES)
    game.write("base/Server/Scenes/Saved.hvescn", sample.read_bytes())
    daemon = game.serve()
    root = tree(daemon, "w", daemon.ask("SCENE.LOAD", "w", "Scene:Saved"))
    house, = root["children"]
    lamp, = house["children"]
    assert (root["name"], house["components"]["SceneRoot"]["scene_path"]) == ("Town", "Scenes/House.hvescn")
    assert (lamp["enabled"], lamp["components"]["Transform"]["rotation"]) == (False, [1, 2, 3, 4])
    assert daemon.codes() == []


@samples("scalars-*.hvescn")
def test_a_saved_scene_whose_strings_look_like_other_things(game, sample):
    game.configure(stores=SCENES)
    game.write("base/Server/Scenes/A.hvescn", sample.read_bytes())
    [entity] = game.values()["Scene:A"]["scene"]["entities"]
    assert [entity["name"], *entity["components"]["Notes"]["values"]] == [
        "0x1F", "0x1F", "0o17", "!!str 12", ".inf", "-.INF", ".nan", "nULL", "tRue", "1e3", "a:\xa0b", "```", "",
        31, 1e30, -2.5e-7, 1.0, 9007199254740993, True, None]


@samples("edits-*.patch")
def test_saved_edits(game, sample):
    game.block("Stone", {"Hard": 1, "Faces": [{"U": 1, "V": 2}]})
    game.write("base/Server/Blocks/Stone.patch", sample.read_bytes())
    assert game.values()["Block:Stone"] == {"Hard": None, "Faces": [{"U": 8, "V": 2}]}


@samples("history-[0-9]*.db")
def test_a_history(game, sample):
    """It was rolled back to the generation "broken", with none of these files left."""
    game.configure("commit: manual")
    game.write(".assetd/history.db", sample.read_bytes())
    daemon = game.serve()
    assert {address: value for address, value in daemon.values().items() if value} == {
        "Block:Unknown": {"Solid": True}, "Block:Stone": {"N": 2, "L": [1, 2], "Texture": "Stone.png"},
        "Block:Straße": {"N": 2, "L": [1, 2], "Texture": "Stone.png"}, "Item:Door": {"Block": "Door"},
        "Block:Door": {"Open": False}, "Spell:Fire": {"Heat": 3}}
    status = daemon.json("STATUS")
    assert (status["generation"], status["rolled_back_to"], status["stale"]) == (5, 3, 4)
    assert [(problem["file"], problem["line"]) for problem in daemon.json("PROBLEMS")] == [
        ("base/Server/Items/Door.json", 2), ("mods/a/Server/Blocks/Stone.patch", 1)]
    changes = daemon.json("HISTORY", "Block:Straße")["changes"]
    assert [(change["generation"], change["cause"]) for change in changes] == [
        (5, "GENERATION.ROLLBACK 3"), (4, "Block:Stone"), (2, "Block:Stone")]
    assert [row["names"] for row in daemon.json("GENERATION.LIST")["generations"]] == [[], [], ["broken"], [], []]
    assert "inexact" not in daemon.json("GENERATION.ROLLBACK", 1) and daemon.get("Block:Straße")["N"] == 1


@samples("history-mark-*")
def test_the_mark_of_a_history(game, sample):
    game.write(".assetd/history-mark", sample.read_bytes())
    assert "A rollback to generation 3 is in force" in game.run("serve", "--listen", "unix:s").stderr


@samples("snapshot-[0-9]*.snap")
def test_a_snapshot(game, sample):
    assert [json.loads(game.run("get", "--snapshot", sample, address).stdout)
            for address in ("block:STRASSE", "Block#4", "Block#2", "Sound:Bell")] == [
        *[{"N": 1, "Tags": {"Type": ["Rock"]}}] * 2, {"Solid": True}, {}]


@samples("snapshot-seal-*")
def test_the_seal_of_another_build_only_means_a_whole_start(game, sample):
    game.write(".assetd/snapshot", (SAMPLES / "snapshot-1.snap").read_bytes())
    game.write(".assetd/snapshot.seal", sample.read_bytes())
    daemon = game.serve()
    assert daemon.get("Block:Stone") is None and "since assetd, a library or the user has changed" in daemon.log


def test_a_state_folder_of_the_first_release_gets_a_history(game):
    for name, sample in ("ledger.db", "ledger-1.db"), ("ids", "ids-1"):
        game.write(f".assetd/{name}", (SAMPLES / sample).read_bytes())
    game.configure("commit: manual")
    game.block("Ice", {"N": 1})
    game.serve().stop()
    game.block("Ice", {"N": 2})
    assert game.serve().get("Block#2") == {"N": 1}


def test_each_format_that_is_written_today_has_its_sample(game):
    game.configure(packs="[{path: base, writable: true}]", stores=SCENES)
    fill(game)
    daemon = game.serve()
    spawn(daemon)
    daemon.ask("SCENE.SAVE", "w", "base", "Scene:A")
    daemon.stop()
    game.run("import", SAMPLES / "texture.png", "a.hlasset")
    names = [f"snapshot-{Snapshot((game.folder / '.assetd/snapshot').read_bytes()).format}.snap"]
    for name in "ledger", "history":
        with closing(sqlite3.connect(game.folder / f".assetd/{name}.db")) as database:
            names.append(f"{name}-{database.execute('PRAGMA user_version').fetchone()[0]}.db")
    for name, text in (("ledger-%s.txt", game.run("index", "export").stdout),
                       ("ids-%s", (game.folder / ".assetd/ids").read_text()),
                       ("history-mark-%s", (game.folder / ".assetd/history-mark").read_text()),
                       ("snapshot-seal-%s", (game.folder / ".assetd/snapshot.seal").read_text()),
                       ("served-%s", next(game.folder.glob(".assetd/served-*")).read_text()),
                       ("scene-%s.hvescn", (game.folder / "base/Server/Scenes/A.hvescn").read_text()),
                       ("texture-%s.hlasset", game.run("inspect", "--json", "a.hlasset").stdout)):
        names.append(name % re.search(r"format\W+(\d+)", str(text))[1])
    assert [name for name in names if not (SAMPLES / name).is_file()] == []
