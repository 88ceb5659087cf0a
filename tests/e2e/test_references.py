import json
import random

import pytest
import samples
from harness import Wire
from worlds import SCENES, entry, put_scene, spawn

PACKS = "[base, {path: mine, writable: true}]"
STONE = {"Hard": 1, "Drop": {"Item": "Rock", "N": 1}, "Faces": [{"U": 1, "V": 2}, {"U": 3}], "Grid": [[1, 2], [3]]}
TYPED = SCENES.replace("    indexed: true", "    indexed: true\n    schema: {properties: {Hard: {type: number}}}")


@pytest.fixture
def daemon(game):
    (game.folder / "mine").mkdir()
    game.configure("removal_grace_ms: 0", packs=PACKS, stores=TYPED)
    game.block("Stone", STONE)
    game.block("Slate", {"Parent": "Stone"})
    return game.serve()


@pytest.fixture
def wire(daemon):
    wire = Wire(daemon)
    yield wire
    wire.close()


def test_a_component_is_read_and_written_by_path_until_it_is_gone(daemon, wire):
    entity = spawn(daemon, Transform={})
    base = f"component:w/{entity}/Transform"
    assert wire.ask("REF.SET", base, ".position[-1]", "5.5") == "OK"
    assert wire.json("REF.GET", base, '["position"]') == [0, 0, 5.5]
    assert wire.json("REF.KIND", base, ".") == {"kind": "object", "members": ["position", "rotation", "scale"]}
    assert wire.json("REF.KIND", base, "$.rotation") == {"kind": "array", "length": 4}
    assert wire.json("REF.KIND", base, "scale[0]") == {"kind": "number", "value": 1}
    wire.ask("REF.SET", base, ".", '{"scale": [2, 2, 2]}')
    assert wire.json("REF.GET", base) == {"position": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [2, 2, 2]}
    wire.ask("ENTITY.REMOVE", "w", entity, "Transform")
    assert wire.ask("REF.GET", base, ".").startswith("GONE")
    assert wire.ask("REF.SET", base, ".", "{}").startswith("GONE")


@pytest.mark.parametrize("path, value, complaint", [
    (".position[0]", '"x"', "INVALID Transform.position[0] must be a number"),
    (".position[3]", "1", "INVALID Transform.position"),
    (".position[4]", "1", "NOPATH there is nothing at .position[4]"),
    (".postion", "[1,2,3]", 'did you mean "position"'),
    (".postion[0]", "1", "NOPATH there is nothing at .postion"),
    (".", "5", "INVALID Transform must be an object"),
    (".position[0]", "1 2", "INVALID"),
    (".position[0]", "", "INVALID"),
    (".position[*]", "1", "ERR"),
    ("..position", "1", "ERR"),
])
def test_a_write_that_does_not_fit_changes_nothing(daemon, wire, path, value, complaint):
    base = f"component:w/{spawn(daemon, Transform={})}/Transform"
    before = wire.ask("REF.GET", base, ".")
    assert complaint in wire.ask("REF.SET", base, path, value)
    assert wire.ask("REF.GET", base, ".") == before


def test_a_field_that_a_scene_brought_does_not_stop_other_writes(game, daemon, wire):
    put_scene(game, "A", entry("Lamp", PointLight={"flicker": 1}))
    wire.ask("RELOAD")
    wire.ask("SCENE.LOAD", "w", "Scene:A")
    base = f"component:w/{wire.ask('ENTITY.QUERY', 'w', 'PointLight')[0]}/PointLight"
    assert wire.ask("REF.SET", base, ".radius", 2) == "OK" and wire.json("REF.GET", base, ".flicker") == 1


def test_a_resource_lives_from_its_set_to_its_del_and_keeps_its_type(wire):
    wire.ask("RESOURCE.SET", "score", '{"list": []}')
    wire.ask("RESOURCE.SET", "boss", "{}", "TYPE", "Health")
    assert [wire.ask("REF.SET", "resource:score", path, 7) for path in (".list[0]", '["a b"]')] == ["OK", "OK"]
    assert wire.json("REF.GET", "resource:score", ".") == {"list": [7], "a b": 7}
    assert "INVALID" in wire.ask("RESOURCE.SET", "boss", '{"points": "x"}')
    assert wire.json("RESOURCE.LIST") == [{"name": "boss", "type": "Health"}, {"name": "score", "type": None}]
    assert [wire.ask("RESOURCE.DEL", "score") for _ in range(2)] == [1, 0]
    assert wire.ask("REF.SET", "resource:score", ".", 1).startswith("GONE")


def test_a_clone_is_independent_and_keeps_the_type_of_its_part(daemon, wire):
    entity = spawn(daemon, Transform={"position": [1, 2, 3]})
    base = f"component:w/{entity}/Transform"
    clone = wire.ask("REF.CLONE", base, ".position")
    inner = wire.ask("REF.CLONE", clone, "[1]")
    wire.ask("REF.SET", clone, "[0]", 9)
    assert (wire.json("REF.GET", clone, "."), wire.json("REF.GET", base, ".position")) == ([9, 2, 3], [1, 2, 3])
    wire.ask("ENTITY.DESPAWN", "w", entity)
    assert "INVALID" in wire.ask("REF.SET", clone, ".", "[1]") and "INVALID" in wire.ask("REF.SET", inner, ".", "null")
    assert wire.json("REF.GET", inner, ".") == 2
    assert "INVALID Block.Hard" in wire.ask("REF.SET", wire.ask("REF.CLONE", "asset:Block:Stone", "."), ".Hard", "[]")


def test_an_alloc_lives_while_a_connection_or_a_lease_holds_it(daemon, wire):
    counted = wire.ask("ALLOC.NEW", "Health")
    assert (wire.ask("ALLOC.ACQUIRE", counted), wire.ask("ALLOC.RELEASE", counted)) == (2, 1)
    assert wire.json("REF.GET", counted, ".") == {"points": 20} and "STALE" in wire.ask("MEDIA.READ", counted[6:])
    assert wire.ask("ALLOC.RELEASE", counted) == 0 and wire.ask("ALLOC.ACQUIRE", counted).startswith("GONE")
    other = Wire(daemon)
    own, leased = other.ask("ALLOC.NEW", "block", '{"Hard": 2}'), other.ask("ALLOC.NEW", "Chest", "LEASE", "pool")
    other.ask("RESET")
    other.close()
    assert wire.ask("REF.GET", own, ".").startswith("GONE") and wire.json("REF.GET", leased, ".slots") == 9
    wire.ask("MEDIA.LEASE", "pool", 0)
    assert wire.ask("REF.GET", leased, ".").startswith("GONE")
    assert 'did you mean "Health"' in wire.ask("ALLOC.NEW", "Helth")


def test_a_handle_is_a_base_to_read(game, wire):
    game.common("a.png", samples.image())
    wire.ask("RELOAD")
    handle = wire.ask("MEDIA.LOAD", "a.png", "WAIT")
    assert wire.json("REF.GET", f"asset:{handle}", ".width") == wire.json("REF.GET", handle, ".width") == 2
    assert wire.ask("REF.SET", f"asset:{handle}", ".width", 3).startswith("READONLY")
    wire.ask("MEDIA.RELEASE", handle)
    wire.ask("MEDIA.COLLECT")
    assert wire.ask("REF.GET", f"asset:{handle}", ".").startswith("GONE")


def test_writing_an_asset_is_a_patch_that_leaves_other_fields_to_their_files(game, daemon, wire):
    assert wire.ask("REF.SET", "asset:block:stone", ".Drop.N", 5) == "OK"
    assert wire.ask("REF.SET", "asset:Block:Stone", ".Faces[0].U", "null") == "OK"
    game.block("Stone", {**STONE, "Hard": 2, "Drop": {"Item": "Gem", "N": 1}, "Faces": [{"U": 1, "V": 9}, {"U": 4}]})
    wanted = {**STONE, "Hard": 2, "Drop": {"Item": "Gem", "N": 5}, "Faces": [{"U": None, "V": 9}, {"U": 4}]}
    daemon.serves("Block:Slate", wanted)
    setters = {field["field"]: field["set_by"]["pack"] for field in wire.json("EXPLAIN", "Block:Stone")["fields"]}
    assert (setters["Drop.N"], setters["Drop.Item"]) == ("assetd:edits", "base")
    wire.ask("REF.SET", "asset:Block:Stone", ".Drop", '{"Other": 1}')
    assert wire.json("EXPLAIN", "Block:Stone", ".Drop")["fields"][0]["set_by"]["pack"] == "assetd:edits"
    assert wire.json("ASSET.REVERT", "Block:Stone")["loaded"] == ["Block:Slate", "Block:Stone"]
    assert daemon.get("Block:Stone")["Drop"] == {"Item": "Gem", "N": 1}
    assert "no unsaved edits" in wire.ask("ASSET.REVERT", "Block:Stone")


@pytest.mark.parametrize("base, path, value, complaint", [
    ("asset:Block:Stone", ".Hard", '"x"', "INVALID"), ("asset:Block:Stone", ".Sound", '"Nothing"', "ref-missing"),
    ("asset:Block:Stone", ".Parent", '"Empty"', "INVALID"), ("asset:Block:Stone", ".", "[]", "INVALID"),
    ("asset:Block:Stone", ".States", '{"Wet": {}}', "INVALID"), ("asset:Block:Nothing", ".Hard", 1, "GONE"),
    ("Block:Stone", ".Hard", 1, "is no base"),
])
def test_a_refused_write_to_an_asset_commits_nothing(daemon, wire, base, path, value, complaint):
    assert complaint in wire.ask("REF.SET", base, path, value)
    assert daemon.generation() == 1


def places(value, path=""):
    yield path or ".", None, None
    steps = [*value, "new", "a+", "$x", "b~", "é😀\n"] if isinstance(value, dict) else range(len(value) + 1)
    for step in dict.fromkeys(steps):
        inner = f"{path}[{json.dumps(step)}]"
        yield inner, value, step
        part = value.get(step) if isinstance(value, dict) else (value + [0])[step]
        if isinstance(part, (dict, list)):
            yield from (place for place in places(part, inner) if place[1] is not None)


def test_any_writes_give_just_that_value_and_a_save_keeps_it(game, daemon, wire):
    chance = random.Random(11)
    game.write("mine/Server/Blocks/Stone.patch", '{"Mine": true} // by hand')
    wire.ask("RELOAD")
    model = daemon.get("Block:Stone")
    for turn in range(80):
        path, container, step = chance.choice([p for p in places(model) if p[1] is not None and p[2] != "Hard"])
        text = chance.choice(["null", "2.5", '"{"', "{}", "[]", '{"a": null, "c-": [{}]}', '[[1], {"$Set": 1}, null]'])
        if isinstance(container, list) and step == len(container):
            container.append(None)
        container[step] = json.loads(text)
        assert wire.ask("REF.SET", "asset:Block:Stone", path, text) == "OK", path
        if turn % 16 == 15:
            wire.json("ASSET.SAVE", "mine", "Block:Stone")
        assert daemon.get("Block:Stone") == model, path
    assert game.values()["Block:Stone"] == model
    folder = game.folder / "mine/Server/Blocks"
    assert sorted(file.name for file in folder.iterdir()) == ["Stone.json.patch", "Stone.patch"]
    assert (folder / "Stone.patch").read_text().endswith("by hand")


def test_a_saved_edit_is_a_small_patch(game, daemon, wire):
    wire.ask("REF.SET", "asset:Block#3", ".Faces[1].U", 8)
    assert "READONLY" in wire.ask("ASSET.SAVE", "base", "Block:Stone")
    wire.json("ASSET.SAVE", "mine", "Block:Stone")
    saved = json.loads((game.folder / "mine/Server/Blocks/Stone.patch").read_text())
    assert saved == {"$Priority": 1000000000, "Faces~": [{}, {"U": 8}]}
    assert wire.json("PACK.KEYS", "assetd:edits") == []


def test_a_transaction_writes_components_but_not_assets(daemon, wire):
    base = f"component:w/{spawn(daemon, Health={})}/Health"
    for words in (["MULTI"], ["REF.SET", base, ".points", 1], ["REF.SET", "asset:Block:Stone", ".Hard", 2]):
        wire.ask(*words)
    component, asset = wire.ask("EXEC")
    assert component == "OK" and "MULTI" in asset


def test_writing_a_whole_object_pins_only_what_differs(game, daemon, wire):
    wire.ask("REF.SET", "asset:Block:Stone", ".", json.dumps({**STONE, "Hard": 7, "Drop": {"N": 1}}))
    game.block("Stone", {**STONE, "Grid": [], "Drop": {"Item": "Gem", "N": 2}})
    daemon.serves("Block:Stone", {**STONE, "Hard": 7, "Grid": [], "Drop": {"N": 2}})


def test_a_clone_of_a_field_that_its_type_no_longer_has_is_gone(game, daemon, wire):
    clone = wire.ask("REF.CLONE", wire.ask("ALLOC.NEW", "Health", '{"hp": 1}'), ".hp")
    game.configure(packs=PACKS, stores=TYPED.replace("{points: 20}}", "{points: 20}, aliases: {hp: points}}"))
    wire.ask("RELOAD")
    wire.ask("REF.SET", clone, ".", 2)
    assert wire.ask("REF.KIND", clone, ".").startswith("GONE")
