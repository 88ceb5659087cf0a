"""Scene files: how they load, fail and import."""
import json
import random

import pytest
import samples
from harness import STORES, Wire
from worlds import SCENES, entry, put_scene, sub_scene, tree


@pytest.fixture
def game(game):
    game.configure("removal_grace_ms: 0", stores=SCENES)
    return game


def lines(game):
    return [(p["code"], p["severity"], p.get("line"), p.get("column")) for p in game.problems()]


def test_a_scene_is_served_as_json_and_takes_layers_and_patches(game):
    game.write("base/Server/Scenes/A.hvescn", "scene:\n  entities:\n    - &one {name: One}\n    - *one\n")
    game.write("base/Server/Scenes/B.hvescn", "scene: {entities: []}")
    mod = game.mod("M")
    game.write(f"{mod}/Server/Scenes/A.patch", {"scene": {"entities+": [{"name": "Two"}]}})
    game.write(f"{mod}/Server/Scenes/b.HVESCN", "Parent: super\nscene: {sky: .5}")
    values = game.values()
    assert [e["name"] for e in values["Scene:A"]["scene"]["entities"]] == ["One", "One", "Two"]
    assert values["Scene:b"] == {"scene": {"entities": [], "sky": 0.5}}


@pytest.mark.parametrize("body, found, words", [
    ("- components:\n      PointLigth: {}", ("unknown-component", "warning", 4, 7), 'did you mean "PointLight"'),
    ("- components:\n      Transform: {postion: 1}", ("unknown-field", "warning", 4, 19), 'did you mean "position"'),
    ("- components:\n      Transform: {position: [1, x, 3]}", ("schema", "error", 4, 33), "must be a number"),
    ("- components:\n      Camera: {fov: wide}", ("schema", "error", 4, 21), "must be a number"),
    ("- components:\n      Chest: {slots: 0}", ("schema", "error", 4, 22), "slots"),
    ("- components:\n      Health: {points: many}", ("schema", "error", 4, 24), "must be a number"),
    ("- components:\n      Transform: [1]", ("schema", "error", 4, 18), "must be an object"),
    ("- Transform: {}", ("unknown-field", "warning", 3, 5), "indent it under"),
    ("- children:\n    - components: {Chest: {sound: a.ogg}}", ("file-missing", "error", 4, 35), "a.ogg"),
    ("- components: {MeshRenderer: {mesh_path: 'a.glb::Mesh_0'}}", ("file-missing", "error", 3, 44), '"a.glb"'),
    ("- {}\n  - components: {SceneRoot: {scene_path: Scenes/Inn.hvescn}}", ("ref-missing", "error", 4, 42), '"Inn"'),
    ("- name: a\n\tcomponents: {}", ("syntax", "error", 4, 1), "not tabs"),
    ("- {name: a, name: b}", ("syntax", "error", 3, 15), "given twice"),
    ("- &a {children: [*a]}", ("limit", "error", 3, 19), "part of itself"),
    ("- just a name", ("schema", "error", 3, 5), "must be an entity"),
    ("assetd_format: 2", ("schema", "error", 3, 18), "later assetd"),
])
def test_a_mistake_is_told_with_its_place(game, body, found, words):
    game.write("base/Server/Scenes/A.hvescn", f"scene:\n  entities:\n  {body}\n")
    assert lines(game) == [found]
    assert words in game.problems()[0]["message"]
    assert ("Scene:A" in game.values()) == (found[1] == "warning" or found[0] == "file-missing")


@pytest.mark.parametrize("text, words", [
    ("", "must hold a mapping"), ("Scene: {Name: x}\nEntities: []", "older layout"), ("entities: []", "needs `scene`"),
])
def test_a_file_of_another_shape_says_what_is_expected(game, text, words):
    game.write("base/Server/Scenes/A.hvescn", text)
    assert words in game.problems()[0]["message"]


def test_aliases_cannot_blow_a_scene_up(game):
    levels = "".join(f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12))
    game.write("base/Server/Scenes/A.hvescn", "a0: &a0 x\n" + levels)
    assert game.codes() == ["limit"]


def test_a_cycle_fails_each_scene_on_it_until_it_is_opened(game):
    put_scene(game, "A", sub_scene("B"))
    put_scene(game, "B", sub_scene("C"))
    put_scene(game, "C", entry("Leaf"))
    put_scene(game, "Outside", sub_scene("A"))
    daemon = game.serve()
    put_scene(game, "C", entry("Leaf"), entry("Holder", children=[sub_scene("a")]))
    assert daemon.json("RELOAD")["failed_keys"] == ["Scene:A", "Scene:B", "Scene:C"]
    assert "A -> B -> C -> A" in daemon.json("PROBLEMS")[0]["message"]
    assert daemon.codes() == game.codes() == ["scene-cycle"] * 3
    daemon.ask("SCENE.LOAD", "w", "Scene:Outside")
    assert len(daemon.ask("ENTITY.QUERY", "w", "NAMED", "Leaf")) == 1
    put_scene(game, "C", entry("Leaf"))
    daemon.until(lambda: daemon.codes() == [])


def test_after_any_edits_the_cycles_are_those_that_a_start_finds(game):
    game.configure("removal_grace_ms: 0\non_error: drop\nwatch: off", stores=SCENES)
    chance = random.Random(7)
    for key in "ABCDE":
        put_scene(game, key)
    daemon = game.serve()
    seen = set()
    for _ in range(25):
        key, inner = chance.choice("ABCDE"), chance.sample("ABCDE", chance.choice([0, 1, 1, 2]))
        put_scene(game, key, entry("x"), *map(sub_scene, inner))
        failed = daemon.json("RELOAD")["failed_keys"]
        assert failed == [problem["address"] for problem in game.problems()]
        seen.add(len(failed))
    assert len(seen) > 2


def test_a_cycle_that_only_a_patch_closes_is_refused_when_it_is_loaded(game):
    put_scene(game, "A", sub_scene("B"))
    put_scene(game, "B", entry("x"))
    game.write("base/Server/Scenes/B.patch", {"scene": {"entities+": [sub_scene("A")]}})
    daemon = game.serve()
    assert "cycle" in daemon.refusal("SCENE.LOAD", "w", "Scene:A")
    assert daemon.json("WORLD.LIST") == []


def test_sub_scenes_that_multiply_are_refused_and_the_world_stays(game):
    game.configure("limits: {world_bytes: 1MiB}", stores=SCENES)
    put_scene(game, "S0", entry("Leaf"))
    for level in range(1, 30):
        put_scene(game, f"S{level}", *[sub_scene(f"S{level - 1}")] * 10)
    daemon = game.serve()
    daemon.ask("SCENE.LOAD", "w", "Scene:S1")
    assert "limits.world_bytes" in daemon.refusal("SCENE.LOAD", "w", "Scene:S29")
    assert daemon.json("WORLD.INFO", "w")["entities"] == 21


def test_the_first_entry_of_an_editors_file_is_the_root_and_rotations_follow_the_setting(game):
    game.configure("rotation_order: wxyz", stores=SCENES)
    put_scene(game, "A", entry("Top", SceneRoot={"scene_name": "Level", "scene_path": "assets\\scenes\\a.hvescn"}),
              entry("Camera", Transform={"rotation": [1, 2, 3, 4]}, Camera={"fov": 45}),
              {"components": {"Tag": {"name": "Tagged"}, "Transform": None}})
    daemon = game.serve()
    root = tree(daemon, "w", daemon.ask("SCENE.LOAD", "w", "Scene:A"))
    camera, tagged = root["children"]
    assert (root["name"], tagged["name"]) == ("Top", "Tagged")
    assert root["components"]["SceneRoot"] == {"scene_name": "Level", "scene_path": "Scenes/A.hvescn"}
    assert [e["components"]["Transform"]["rotation"] for e in (camera, tagged)] == [[2, 3, 4, 1], [0, 0, 0, 1]]
    assert camera["components"]["Camera"]["fov_degrees"] == 45 and "fov" not in camera["components"]["Camera"]


def test_a_path_finds_the_scene_store_of_its_folder(game):
    game.configure(stores=STORES + "  Scene: {path: Scenes, extension: hvescn}\n"
                   "  Prefab: {path: Prefabs, extension: .hvescn}")
    put_scene(game, "Door", entry("Wrong"))
    game.write("base/Server/Prefabs/Door.hvescn", {"scene": {"entities": [entry("Right")]}})
    paths = ["prefabs/Door.hvescn", "Prefab:Door"]
    put_scene(game, "A", *[entry("x", SceneRoot={"scene_path": path}) for path in paths])
    daemon = game.serve()
    daemon.ask("SCENE.LOAD", "w", "Scene:A")
    assert len(daemon.ask("ENTITY.QUERY", "w", "NAMED", "Right")) == 2
    assert [edge["address"] for edge in daemon.json("USES", "Scene:A")] == ["Prefab:Door"]


def test_a_preload_holds_every_file_of_the_scene_and_its_sub_scenes(game):
    game.common("Models/Hero.glb", samples.hero().glb())
    game.common("Textures/Bumps.png", samples.image())
    game.common("a.wav", samples.sound("wav"))
    put_scene(game, "Room", entry("x", children=[entry("y", Chest={"sound": "a.wav"})]),
              entry("z", MeshRenderer={"mesh_path": "Lost.glb"}))
    put_scene(game, "Base", sub_scene("Room"), sub_scene("Room"),
              entry("h", MeshRenderer={"mesh_path": "Models/Hero.glb::Mesh_0",
                                       "material_path": "Models/Hero.glb#material"}))
    game.write("base/Server/Scenes/A.hvescn", "Parent: Base")
    wire = Wire(game.serve())
    batch = wire.json("MEDIA.WAIT", wire.ask("SCENE.PRELOAD", "Scene:A"))
    assert (batch["total"], batch["progress"], [f["path"] for f in batch["failed"]]) == (4, 1, ["Lost.glb"])
    assert wire.ask("MEDIA.STATE", wire.ask("MEDIA.FIND", "Textures/Bumps.png")) == "loaded"
    assert "WRONGTYPE" in wire.ask("SCENE.PRELOAD", "Block:Empty")
    assert 'did you mean "Room"' in wire.ask("SCENE.PRELOAD", "Scene:Rooom")
    wire.close()


def test_a_scene_imports_to_a_container_that_a_store_and_a_handle_both_read(game):
    text = "scene:\n  entities:\n    - {name: One, children: [{}]}\n"
    game.write("art/A.hvescn", text)
    assert game.run("import", "art/A.hvescn", "base/Common/A.hlasset").returncode == 0
    container = (game.folder / "base/Common/A.hlasset").read_bytes()
    assert container[24:28] == b"\7\0\0\0" and container.endswith(text.encode())
    facts = json.loads(game.run("inspect", "--json", "base/Common/A.hlasset").stdout)
    assert (facts["type"], facts["entities"]) == ("scene", 2)
    game.write("base/Server/Scenes/A.hvescn", container)
    assert game.values()["Scene:A"]["scene"]["entities"][0]["name"] == "One"
    game.write("art/B.hvescn", "scene:\n  entities: 3")
    result = game.run("import", "art/B.hvescn", "base/Common/B.hlasset")
    assert result.returncode == 1 and "line 2, column 13" in result.stdout + result.stderr


@pytest.mark.parametrize("settings, words", [
    ("components: {A: {defaults: {n: x}, schema: {properties: {n: {type: number}}}}}", "does not fit its schema"),
    ("components: {A/B: {}}", "without slashes"),
    ("components: {A: {aliases: {b: c}}}", "must name a field"),
    ("components: {A: {default: {}}}", 'did you mean "defaults"'),
])
def test_a_bad_component_type_is_an_error_of_the_configuration(game, settings, words):
    game.configure(settings)
    result = game.run("check")
    assert result.returncode == 2 and "assetd.yaml:3:" in result.stderr and words in result.stderr
