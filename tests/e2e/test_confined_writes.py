"""A confined token's writes reach, and tell of, only its own stores."""
import pytest
from harness import Error, Wire

SETTINGS = """
watch: off
token_file: admin.token
disable_mods: [idle]
tokens:
  shop: {file: shop.token, write: {stores: [Item, Sound]}}
  mason: {file: mason.token, write: {stores: [Block]}}
  guest: {file: guest.token, read: {stores: [Sound]}}
"""


@pytest.fixture
def daemon(game):
    for name in "admin", "shop", "mason", "guest":
        game.write(f"{name}.token", name)
    game.configure(SETTINGS, packs="[{path: base, writable: true}]")
    game.mod("idle")
    game.write("base/Server/Sounds/Bell.json", {})
    game.block("Secret", {"Sound": "Bell"})
    game.block("Secret_Broken", "{")
    game.write("base/Server/Blocks/Secret.patch", {"$Requires": ["Other:Hard"], "N": 99})
    game.write("mods/Secret_Mod/manifest.json", "{")
    return game.serve()


def ask(daemon, token, *words):
    wire = Wire(daemon)
    wire.ask("AUTH", token)
    reply = wire.ask(*words)
    wire.close()
    return reply


def test_the_reply_names_only_what_the_token_may_read(game, daemon):
    game.block("Secret_New", {})
    game.block("Secret_Wrong", {"Parent": "Secret_Nwe"})
    game.write("base/Server/Items/Cracked.json", "{")
    reply = ask(daemon, "shop", "ASSET.PUT", "base", "Item:Coin", "{}")
    assert "Secret" not in reply and '"loaded":["Item:Coin"]' in reply
    assert '"failed_keys":["Item:Cracked"],"failed_files":["base/Server/Items/Cracked.json"]' in reply
    assert reply.count('"code"') == 1 and daemon.get("Block:Secret_New") == {}


def test_and_so_does_a_refusal(game, daemon):
    game.common("Secret.png", "")
    refusal = ask(daemon, "shop", "ASSET.DEL", "base", "Sound:Bell")
    assert refusal.startswith("INVALID") and "Secret" not in refusal and "FORCE" not in refusal
    for text, hidden in ('{"Sound": "Bel"}', "Bell"), ('{"Texture": "Secrat.png"}', "Secret"):
        words = ["ASSET.PUT", "base", "Block:New", text]
        assert hidden in daemon.refusal(*words)
        refusal = ask(daemon, "mason", *words)
        assert "missing]" in refusal and hidden not in refusal


def test_force_breaks_only_the_stores_that_the_token_may_write(daemon):
    assert ask(daemon, "shop", "ASSET.DEL", "base", "Sound:Bell", "FORCE").startswith("NOPERM")
    assert daemon.get("Sound:Bell") == {}
    ask(daemon, "shop", "ASSET.PUT", "base", "Item:Coin", "{}")
    ask(daemon, "shop", "ASSET.PUT", "base", "Item:Gem", '{"Parent": "Coin"}')
    assert '"failed_keys":["Item:Gem"]' in ask(daemon, "shop", "ASSET.DEL", "base", "Item:Coin", "FORCE")


def test_a_new_pack_may_not_switch_a_patch_of_another_store_or_take_the_name_of_a_mod(daemon):
    for name in "Other:Hard", "T:idle":
        assert ask(daemon, "shop", "PACK.CREATE", name).startswith("NOPERM")
        assert ask(daemon, "shop", "PACK.FILL", name, "Item:Coin", "{}").startswith("NOPERM")
    assert ask(daemon, "guest", "PACK.CREATE", "mine").startswith("NOPERM")
    assert daemon.generation() == 1
    assert not isinstance(ask(daemon, "shop", "PACK.CREATE", "mine"), Error)
    assert '"loaded":["Block:Secret"]' in ask(daemon, "mason", "PACK.CREATE", "Other:Hard")
