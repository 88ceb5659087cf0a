import random
import signal

import pytest
import yaml
from harness import Wire
from worlds import SCENES, entry, put_scene, spawn, sub_scene, tree

PACKS = "[base, {path: mine, writable: true}]"


@pytest.fixture
def daemon(game):
    (game.folder / "mine").mkdir()
    game.configure("removal_grace_ms: 0", packs=PACKS, stores=SCENES)
    put_scene(game, "House", entry("Walls", [entry("Lamp", PointLight={"radius": 2})], Odd={"kept": [None]}))
    put_scene(game, "Town", entry("Sun", DirectionalLight=None), sub_scene("House"))
    return game.serve(listen=["unix:s", "tcp:127.0.0.1:0"])


def names(daemon, *terms):
    return [daemon.json("ENTITY.GET", "w", entity)["name"] for entity in daemon.ask("ENTITY.QUERY", "w", *terms)]


def test_a_load_gives_a_root_over_the_scene_with_its_sub_scenes_and_defaults(daemon):
    root = daemon.ask("SCENE.LOAD", "w", "scene:town")
    found = daemon.json("ENTITY.GET", "w", root)
    assert (found["name"], found["parent"]) == ("Town", None)
    assert found["components"]["SceneRoot"] == {"scene_name": "Town", "scene_path": "Scenes/Town.hvescn"}
    assert [daemon.json("ENTITY.GET", "w", child)["parent"] for child in found["children"]] == [root, root]
    walls = tree(daemon, "w", root)["children"][1]["children"][0]
    assert walls["components"] == {"Odd": {"kept": [None]}}
    assert walls["children"][0]["components"] == {"PointLight": {"color": [1, 1, 1], "intensity": 1, "radius": 2}}
    assert daemon.json("WORLD.INFO", "w") == {"name": "w", "entities": 5, "roots": [root]}


@pytest.mark.parametrize("position", [["[1, 2.5, -3]"], [1, 2.5, -3], ["1,2.5,-3"]])
def test_an_instance_is_added_at_its_position(daemon, position):
    first = daemon.ask("SCENE.LOAD", "w", "Scene:Town")
    second = daemon.ask("SCENE.INSTANTIATE", "w", "Scene:House", *position)
    assert daemon.json("REF.GET", f"component:w/{second}/Transform", ".position") == [1, 2.5, -3]
    assert "INVALID" in daemon.refusal("SCENE.INSTANTIATE", "w", "Scene:House", "[1, 2]")
    assert daemon.json("WORLD.INFO", "w")["roots"] == [first, second]


def test_a_load_spares_marked_entities_with_their_subtrees(daemon):
    old = daemon.ask("SCENE.LOAD", "w", "Scene:Town")
    player = spawn(daemon, "Player", old, Persistent={})
    spawn(daemon, "Hat", player)
    gizmo = spawn(daemon, "Gizmo", EditorOnly=True)
    spawn(daemon, "Litter")
    new = daemon.ask("SCENE.LOAD", "w", "Scene:House")
    assert names(daemon) == ["Player", "Hat", "Gizmo", "House", "Walls", "Lamp"]
    assert daemon.json("WORLD.INFO", "w")["roots"] == [player, gizmo, new]
    assert daemon.ask("ENTITY.GET", "w", old) is None


def test_entities_move_and_go_with_their_subtrees(daemon):
    a, b = spawn(daemon, "A"), spawn(daemon, "B")
    c = spawn(daemon, "C", b)
    assert daemon.ask("ENTITY.MOVE", "w", b, "PARENT", a, "POSITION", "[1,2,3]") == "OK"
    assert tree(daemon, "w", a)["children"][0]["components"]["Transform"]["position"] == [1, 2, 3]
    assert "own subtree" in daemon.refusal("ENTITY.MOVE", "w", a, "PARENT", c)
    assert "INVALID" in daemon.refusal("ENTITY.MOVE", "w", b, "PARENT", 0, "POSITION", "[]")
    assert daemon.json("ENTITY.GET", "w", b)["parent"] == a
    assert [daemon.ask("ENTITY.DESPAWN", "w", b) for _ in range(2)] == [2, 0]
    assert tree(daemon, "w", a)["children"] == [] and "GONE" in daemon.refusal("ENTITY.ADD", "w", c, "Health")
    assert [daemon.ask("WORLD.DROP", "w") for _ in range(2)] == [1, 0]


def test_queries_follow_components_and_disabling(daemon):
    a = spawn(daemon, "A", Health={})
    b = spawn(daemon, "B", a, Health={}, Chest={})
    assert (names(daemon, "Health"), names(daemon, "Health", "WITHOUT", "Chest")) == (["A", "B"], ["A"])
    daemon.ask("ENTITY.DISABLE", "w", a)
    assert (names(daemon, "Health"), names(daemon, "Chest", "DISABLED")) == ([], ["B"])
    daemon.ask("ENTITY.MOVE", "w", b, "PARENT", 0)
    assert names(daemon, "Health") == ["B"]
    daemon.ask("ENTITY.ENABLE", "w", a)
    daemon.ask("ENTITY.ADD", "w", a, "Chest", '{"slots": 3}')
    assert [daemon.ask("ENTITY.REMOVE", "w", b, "Chest") for _ in range(2)] == [1, 0]
    assert names(daemon, "Chest", "Health") == ["A"] and daemon.ask("ENTITY.QUERY", "other", "Chest") == []


@pytest.mark.parametrize("words, complaint", [
    (["ENTITY.SPAWN", "w", '{"components": {"Chest": {"slots": 0}}}'], "INVALID Chest.slots"),
    (["ENTITY.SPAWN", "w", '{"components": {"Transform": {"postion": 1}}}'], 'did you mean "position"'),
    (["ENTITY.SPAWN", "w", '{"nmae": "x"}'], "INVALID"),
    (["ENTITY.SPAWN", "w", '{"parent": 5}'], "GONE"),
    (["ENTITY.SPAWN", "w", "{} {}"], "INVALID"),
    (["ENTITY.SPAWN", "a/b"], "cannot name a world"),
    (["SCENE.LOAD", "w", "Scene:Twon"], 'did you mean "Town"'),
    (["SCENE.SAVE", "w", "mine", "Scene:X"], "GONE"),
    (["ENTITY.GET", "w", "first"], "not an integer"),
    (["QUERY.OPEN", "w", "Health", "TIMEOUT", 60001], "TIMEOUT"),
])
def test_a_refused_command_makes_no_world(daemon, words, complaint):
    assert complaint in daemon.refusal(*words)
    assert daemon.json("WORLD.LIST") == []


def test_changing_a_world_over_tcp_needs_the_token(daemon):
    wire = Wire(daemon, tcp=True)
    assert "NOPERM" in wire.ask("SCENE.LOAD", "w", "Scene:Town") and wire.ask("ENTITY.QUERY", "w") == []
    wire.close()


def test_no_id_comes_twice_even_after_a_kill_or_when_the_clock_is_behind(game, daemon):
    first = spawn(daemon)
    daemon.ask("WORLD.DROP", "w")
    second = spawn(daemon)
    daemon.stop(signal.SIGKILL)
    assert first < second < spawn(game.serve()) < 2**53
    game.daemons[-1].stop()
    ahead = second + 10**14
    game.write(".assetd/ids", f"assetd ids, format 1\n{ahead}\n")
    assert spawn(game.serve()) == ahead


def test_an_open_query_keeps_what_it_reads_from_changing_until_it_ends(daemon):
    holder = spawn(daemon, "Holder")
    read = [spawn(daemon, name, holder, Health={}, Chest={}) for name in "ABC"]
    query = daemon.ask("QUERY.OPEN", "w", "Health", "TIMEOUT", 60000)
    later = spawn(daemon, "Later", Health={})
    for words in (["REF.SET", f"component:w/{read[2]}/Health", ".points", 1], ["ENTITY.ADD", "w", read[0], "Health"],
                  ["ENTITY.REMOVE", "w", read[0], "Health"], ["ENTITY.DESPAWN", "w", holder], ["WORLD.DROP", "w"],
                  ["SCENE.LOAD", "w", "Scene:Town"]):
        assert daemon.refusal(*words).startswith(f"LOCKED the open query {query}")
    assert daemon.ask("REF.SET", f"component:w/{read[0]}/Chest", ".slots", 1) == "OK"
    assert daemon.ask("REF.SET", f"component:w/{later}/Health", ".points", 1) == "OK"
    pages = [daemon.json("QUERY.NEXT", query, 2) for _ in range(3)]
    assert [[row["name"] for row in page] for page in pages] == [["A", "B"], ["C"], []]
    assert pages[1] == [{"id": read[2], "name": "C", "components": {"Health": {"points": 20}}}]
    assert [daemon.ask("QUERY.CLOSE", query) for _ in range(2)] == [1, 0]
    assert daemon.ask("ENTITY.DESPAWN", "w", holder) == 4


def test_an_open_query_expires(daemon):
    entity = spawn(daemon, Health={})
    query = daemon.ask("QUERY.OPEN", "w", "Health", "TIMEOUT", 20)
    # A generator that is never given a second batch is the daemon's own clock.
    wire = Wire(daemon)
    wire.ask("GENERATE.REGISTER", "Sound", "none")
    wire.ask("GENERATE.REPLY", "none", wire.json("GENERATE.NEXT", "none")["batch"], "{}")
    assert wire.ask("GENERATE.NEXT", "none", 30) is None
    wire.close()
    assert daemon.ask("ENTITY.REMOVE", "w", entity, "Health") == 1
    assert "GONE" in daemon.refusal("QUERY.NEXT", query)


TEXTS = ["", "true", "No", "12", ".5", "~", "a: b", " x ", "é\n\t\"\\", "\u0085\u2028\x7f\ufeff\0",
         "😀", "x" * 2000, "- #"]


@pytest.mark.parametrize("order", ["xyzw", "wxyz"])
def test_a_saved_world_loads_as_the_same_world(game, daemon, order):
    game.configure(f"removal_grace_ms: 0\nrotation_order: {order}", packs=PACKS, stores=SCENES)
    daemon.ask("RELOAD")
    chance = random.Random(3)
    root = daemon.ask("SCENE.LOAD", "w", "Scene:Town")
    daemon.ask("ENTITY.DESPAWN", "w", daemon.ask("ENTITY.QUERY", "w", "PointLight")[0])
    for text in [*TEXTS, None]:
        odd = {text.strip("\0") if text else "k": [text, 1.0, 1e300, -2**63, None, {}, [[]], [{"a": False}, 1]]}
        entity = spawn(daemon, text, chance.choice(daemon.ask("ENTITY.QUERY", "w", "DISABLED")), Odd=odd,
                       Tag={"name": "t"}, Transform={"rotation": [1, 2, 3, 4]})
        daemon.ask(chance.choice(["ENTITY.DISABLE", "ENTITY.ENABLE"]), "w", entity)
    before = tree(daemon, "w", root)
    assert daemon.json("SCENE.SAVE", "w", "mine", "Scene:Saved", "IFVERSION", 0)["loaded"] == ["Scene:Saved"]
    assert "CONFLICT" in daemon.refusal("SCENE.SAVE", "w", "mine", "Scene:Saved", "IFVERSION", 0)
    assert yaml.safe_load((game.folder / "mine/Server/Scenes/Saved.hvescn").read_text())["scene"]["assetd_format"] == 1
    (game.folder / "base/Server/Scenes/House.hvescn").unlink()
    daemon.stop()
    daemon = game.serve()
    before["components"]["SceneRoot"]["scene_path"] = "Scenes/Saved.hvescn"
    assert repr(tree(daemon, "v", daemon.ask("SCENE.LOAD", "v", "Scene:Saved"))) == repr(before)


def test_the_tops_of_a_saved_world_go_under_the_new_root(daemon):
    tops = [daemon.ask("SCENE.INSTANTIATE", "w", "Scene:House", f"[{x},0,0]") for x in (1, 2)]
    assert "READONLY" in daemon.refusal("SCENE.SAVE", "w", "base", "Scene:Two")
    daemon.ask("SCENE.SAVE", "w", "mine", "Scene:Two")
    loaded = tree(daemon, "v", daemon.ask("SCENE.LOAD", "v", "Scene:Two"))
    assert loaded["children"] == [tree(daemon, "w", top) for top in tops]


def test_a_long_chain_of_parents_is_refused_by_a_save_and_despawns(daemon):
    first = spawn(daemon)
    pipeline = daemon.redis.pipeline(transaction=False)
    for parent in range(first, first + 50000):
        pipeline.execute_command("ENTITY.SPAWN", "w", f'{{"parent": {parent}}}')
    pipeline.execute()
    daemon.ask("ENTITY.DISABLE", "w", first)
    assert "limits.nesting" in daemon.refusal("SCENE.SAVE", "w", "mine", "Scene:Deep")
    assert daemon.ask("ENTITY.DESPAWN", "w", first) == 50001


def test_what_is_dropped_makes_room_again(game, daemon):
    game.configure("limits: {world_bytes: 16KiB}", packs=PACKS, stores=SCENES)
    daemon.ask("RELOAD")
    wire = Wire(daemon)
    counts = []
    for _ in range(2):
        replies = [wire.ask("SCENE.INSTANTIATE", "w", "Scene:Town") for _ in range(20)]
        assert "limits.world_bytes" in replies[-1] and "limits.world_bytes" in wire.ask("RESOURCE.SET", "r", [0] * 2000)
        counts.append(daemon.json("WORLD.INFO", "w")["entities"])
        assert isinstance(wire.ask("SCENE.LOAD", "w", "Scene:Town"), int)
        wire.ask("WORLD.DROP", "w")
    assert counts[0] == counts[1] > 10
    wire.close()
