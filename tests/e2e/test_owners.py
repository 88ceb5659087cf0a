"""A client with no token, or a confined one, cannot spoil what another has. Its own things work."""
import pytest
from harness import Error, Wire
from samples import hero, image
from worlds import SCENES, spawn

TOKENS = """
token_file: admin.token
media: {keep_ms: 600000}
tokens:
  viewer:
    file: viewer.token
    read: {components: [Transform], files: true}
    write: {components: [Chest]}
  listener:
    file: listener.token
    read: {stores: [Sound]}
    write: {resources: ["*"]}
"""


@pytest.fixture
def daemon(game):
    for name in ("admin", "viewer", "listener"):
        game.write(f"{name}.token", name)
    game.configure(TOKENS, stores=SCENES)
    game.common("Models/Hero.glb", hero().glb())
    for path in ("Textures/Bumps.png", "Red.png", "Other.png"):
        game.common(path, image())
    return game.serve(listen=["unix:s", "tcp:127.0.0.1:0"])


@pytest.fixture
def connect(daemon):
    wires = []

    def connect(token):
        wires.append(Wire(daemon, tcp=True))
        assert not token or wires[-1].ask("AUTH", token) == "OK"
        return wires[-1]
    yield connect
    for wire in wires:
        wire.close()


LESSER = pytest.mark.parametrize("token", [None, "viewer"])


@LESSER
def test_a_lease_of_the_same_name_is_another_lease(daemon, connect, token):
    alloc = daemon.ask("ALLOC.NEW", "Transform", "LEASE", "game")
    handle = daemon.ask("MEDIA.LOAD", "Red.png", "LEASE", "game")
    one, other = connect(token), connect(token)
    assert isinstance(one.ask("ALLOC.RELEASE", alloc, "LEASE", "game"), Error)
    assert "holds no reference" in one.ask("MEDIA.RELEASE", handle, "LEASE", "game")
    assert one.ask("MEDIA.LEASE", "game", 0) == 0 and daemon.ask("MEDIA.LEASE", "game") == 2

    assert one.ask("MEDIA.ACQUIRE", handle, "LEASE", "game") == 2
    assert other.ask("MEDIA.RELEASE", handle, "LEASE", "game") == 1


def test_full_rights_can_give_up_what_a_lesser_lease_holds(daemon, connect):
    wire = connect(None)
    handles = [wire.ask("MEDIA.LOAD", path, "LEASE", "early") for path in ("Red.png", "Other.png")]
    assert wire.ask("AUTH", "admin") == "OK"
    assert wire.ask("MEDIA.RELEASE", handles[0], "LEASE", "early") == 0
    assert wire.ask("MEDIA.LEASE", "early", 0) == 1 and daemon.json("MEDIA.STATUS")["leases"] == 0


@LESSER
def test_a_reader_has_its_rows_as_they_were_and_stops_no_writer(daemon, connect, token):
    entity = spawn(daemon, Transform={"position": [1, 1, 1]})
    query = connect(token).ask("QUERY.OPEN", "w", "Transform", "TIMEOUT", 60000)
    assert daemon.ask("ENTITY.MOVE", "w", entity, "POSITION", "[2,2,2]") == "OK" and daemon.ask("WORLD.DROP", "w") == 1
    pooled = connect(token)
    assert [row["components"]["Transform"]["position"] for row in pooled.json("QUERY.NEXT", query)] == [[1, 1, 1]]
    assert pooled.ask("QUERY.CLOSE", query) == 1


def test_a_confined_token_locks_only_what_it_may_write(daemon, connect):
    entity = spawn(daemon, Transform={}, Chest={})
    connect("viewer").ask("QUERY.OPEN", "w", "Transform", "Chest", "TIMEOUT", 60000)
    assert daemon.ask("ENTITY.ADD", "w", entity, "Transform") == "OK"
    assert daemon.refusal("ENTITY.ADD", "w", entity, "Chest").startswith("LOCKED")


@LESSER
def test_anothers_query_and_batch_are_out_of_reach(daemon, connect, token):
    spawn(daemon, Transform={})
    query = daemon.ask("QUERY.OPEN", "w", "Transform", "TIMEOUT", 60000)
    batch = daemon.ask("BATCH.NEW", "LEASE", "game")
    wire = connect(token)
    for words in (["QUERY.NEXT", query], ["QUERY.CLOSE", query], ["BATCH.ADD", batch, "Red.png"]):
        assert wire.ask(*words).startswith("NOPERM"), words
    assert len(daemon.json("QUERY.NEXT", query)) == 1
    assert len(connect(token).ask("BATCH.ADD", wire.ask("BATCH.NEW"), "Red.png")) == 1


def test_readers_cannot_use_up_the_queries_of_writers(daemon, connect):
    wire = connect(None)
    for _ in range(1001):
        wire.send("QUERY.OPEN", "w", "Transform", "TIMEOUT", 60000)
    assert [isinstance(wire.read(), Error) for _ in range(1001)] == [False] * 1000 + [True]
    assert daemon.ask("QUERY.OPEN", "w", "Transform") > 0


def test_without_a_token_only_what_no_writer_has_held_is_unloaded(daemon, connect):
    admin, wire = connect("admin"), connect(None)
    model = admin.ask("MEDIA.LOAD", "Models/Hero.glb::Mesh_0", "WAIT")
    member, = admin.ask("BATCH.ADD", admin.ask("BATCH.NEW"), "Red.png")
    stored = admin.ask("MEDIA.STORE", "Made.png", image(), "WAIT")
    kept = [wire.ask("MEDIA.FIND", path) for path in ("Models/Hero.glb", "Textures/Bumps.png")]
    for handle in (*kept, member, stored):
        assert wire.ask("MEDIA.UNLOAD", handle).startswith("NOPERM")
    assert admin.ask("MEDIA.STATE", model) == "loaded"
    assert wire.ask("MEDIA.UNLOAD", wire.ask("MEDIA.LOAD", "Other.png", "WAIT")) == 1


def test_a_token_with_no_component_has_no_worlds_and_no_types(daemon, connect):
    entity = spawn(daemon, "Bare")
    wire = connect("listener")
    for words in (
        ["ENTITY.SPAWN", "w"], ["ENTITY.DESPAWN", "w", entity], ["ENTITY.DISABLE", "w", entity], ["WORLD.DROP", "w"],
        ["ENTITY.MOVE", "w", entity, "PARENT", 0], ["ENTITY.GET", "w", entity], ["ENTITY.QUERY", "w"], ["WORLD.LIST"],
        ["WORLD.INFO", "w"], ["ALLOC.NEW", "Health"], ["ALLOC.NEW", "Blok"],
        ["RESOURCE.SET", "r", "{}", "TYPE", "Health"], ["REF.GET", "asset:Blok:Stone"],
    ):
        assert wire.ask(*words).startswith("NOPERM"), words
    assert wire.json("COMPONENT.LIST") == [] and wire.ask("ALLOC.NEW", "Sound").startswith("alloc:")
    assert [kind["name"] for kind in connect("viewer").json("COMPONENT.LIST")] == ["Chest", "Transform"]
