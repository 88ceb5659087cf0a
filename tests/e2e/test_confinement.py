import pytest
from harness import Error, Wire
from worlds import SCENES, entry, put_scene, spawn

PACKS = "[base, {path: mine, writable: true}]"
TOKENS = """
token_file: admin.token
tokens:
  shop:
    file: shop.token
    read: {stores: [%s], components: [Transform]}
    write: {stores: [item], components: [Chest], resources: ["shop.*"]}
"""


@pytest.fixture
def daemon(game):
    (game.folder / "mine").mkdir()
    game.write("admin.token", "all")
    game.write("shop.token", "some")
    game.configure(TOKENS % "Sound, Scene", packs=PACKS, stores=SCENES)
    game.block("Secret", {})
    game.write("base/Server/Sounds/Bell.json", {})
    game.write("base/Server/Items/Door.json", {"Block": {}})
    put_scene(game, "A", entry("x", Health={}))
    return game.serve(listen=["unix:s", "tcp:127.0.0.1:0"])


@pytest.fixture
def shop(daemon):
    wire = Wire(daemon, protocol=3, tcp=True)
    assert wire.ask("AUTH", "some") == "OK"
    yield wire
    wire.close()


def test_a_token_reaches_what_it_declares(daemon, shop):
    entity = spawn(daemon, Transform={}, Chest={}, Health={})
    for words in (["GET", "SOUND:Bell"], ["KEYS", "item:*"], ["SCAN", 0, "MATCH", "Sound:*"], ["SCARD", "Item@x"],
                  ["ASSET.PUT", "mine", "Item:Key", "{}"], ["REF.SET", "asset:Item:Key", ".N", 1],
                  ["RESOURCE.SET", "shop.till", 1], ["REF.SET", f"component:w/{entity}/Chest", ".slots", 2],
                  ["ENTITY.QUERY", "w", "Transform"], ["SUBSCRIBE", "assets:Item"]):
        assert not isinstance(shop.ask(*words), Error), words
    assert list(shop.json("ENTITY.GET", "w", entity)["components"]) == ["Transform", "Chest"]
    clone = shop.ask("REF.CLONE", f"component:w/{entity}/Transform", ".")
    assert shop.ask("REF.SET", clone, ".scale[0]", 2) == "OK"


def test_and_nothing_else(daemon, shop):
    entity = spawn(daemon, Transform={}, Health={})
    daemon.ask("RESOURCE.SET", "bank", 1)
    foreign = daemon.ask("REF.CLONE", "asset:Block:Secret", ".")
    query = daemon.ask("QUERY.OPEN", "w", "Health")
    generation = daemon.generation()
    for words in (
        ["GET", "Block:Secret"], ["MGET", "Item:Door", "Block#2"], ["JSON.GET", "Block:Secret"], ["KEYS", "*"],
        ["SCAN", 0], ["SCAN", 0, "MATCH", "Item:*", "MATCH", "*"], ["INDEX.TABLE", "Block"], ["SMEMBERS", "Block@x"],
        ["ASSET.EXPORT", "Item:Door"], ["EXPLAIN", "Item:Door"], ["PROBLEMS"], ["FILE.GET", "a"], ["RELOAD"],
        ["SUBSCRIBE", "assets"], ["PSUBSCRIBE", "*"], ["CLIENT", "TRACKING", "ON", "BCAST"], ["CHANGES.SINCE"],
        ["ASSET.PUT", "mine", "Sound:A", "{}"], ["ASSET.PUT", "mine", "Item:Secret", '{"Block": {}}'],
        ["PACK.FILL", "p", "Item:A", "{}", "Block:B", "{}"], ["PACK.REMOVE", "base"], ["STORE.REGISTER", "X", "{}"],
        ["REF.GET", "asset:Block:Secret", "."], ["REF.SET", "asset:Sound:Bell", ".N", 1], ["REF.GET", foreign, "."],
        ["REF.GET", "resource:bank", "."], ["RESOURCE.DEL", "bank"], ["QUERY.NEXT", query], ["QUERY.CLOSE", query],
        ["REF.CLONE", f"component:w/{entity}/Health", "."], ["ENTITY.MOVE", "w", entity, "POSITION", "[1,1,1]"],
        ["ENTITY.QUERY", "w", "WITHOUT", "Health"], ["ENTITY.DESPAWN", "w", entity], ["ENTITY.DISABLE", "w", entity],
        ["ENTITY.SPAWN", "w", '{"components": {"Health": {}}}'], ["WORLD.DROP", "w"], ["SCENE.LOAD", "v", "Scene:A"],
        ["SCENE.PRELOAD", "Scene:A"], ["SCENE.SAVE", "w", "mine", "Scene:B"],
    ):
        assert str(shop.ask(*words)).startswith("NOPERM"), words
    assert daemon.generation() == generation and shop.json("RESOURCE.LIST") == []
    assert shop.ask("AUTH", "all") == "OK" and shop.ask("GET", "Block:Secret") == "{}"


def test_an_edit_to_the_lists_holds_for_open_connections(game, daemon, shop):
    shop.ask("SUBSCRIBE", "assets:Sound")
    game.configure(TOKENS % "Block", packs=PACKS, stores=SCENES)
    daemon.ask("RELOAD")
    daemon.ask("ASSET.PUT", "mine", "Sound:New", "{}")
    assert shop.ask("GET", "Block:Secret") == "{}" and "NOPERM" in shop.ask("GET", "Sound:Bell")
    game.configure("", packs=PACKS, stores=SCENES)
    daemon.ask("RELOAD")
    assert "NOPERM" in shop.ask("GET", "Block:Secret")


def test_a_token_can_be_required_on_this_host_too(game):
    game.write("admin.token", "all")
    game.configure("token_file: admin.token\nrequire_token: true\nlisten: ['unix:s']")
    wire = Wire(game.serve())
    assert "NOAUTH" in wire.ask("GET", "Block:Empty") and game.run("get", "Block:Empty").stdout == "{}\n"
    wire.close()


def test_two_tokens_cannot_share_a_password(game):
    game.write("admin.token", "same")
    game.write("shop.token", "same")
    game.configure(TOKENS % "")
    result = game.run("serve", "--listen", "unix:s")
    assert result.returncode == 2 and "same password" in result.stderr
