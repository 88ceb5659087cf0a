import json

import pytest


@pytest.fixture
def daemon(game):
    game.configure("pack_folders: [extra]\nlimits: {memory_pack_bytes: 8KiB}")
    game.block("Stone", {"By": "base"})
    game.block("Stone", {"By": "a"}, game.mod("a"))
    game.block("Stone", {"By": "event"}, "extra/event")
    return game.serve()


def test_an_added_pack_goes_on_top_is_watched_and_can_be_removed(game, daemon):
    assert daemon.json("PACK.ADD", "event")["loaded"] == ["Block:Stone"]
    assert daemon.json("PACK.ADD", game.folder.joinpath("extra/event").as_posix())["loaded"] == []
    assert daemon.packs() == ["base", "T:a", "event"]
    game.block("Stone", {"By": "edit"}, "extra/event")
    daemon.serves("Block:Stone", {"By": "edit"})
    daemon.ask("PACK.REMOVE", "event")
    assert daemon.get("Block:Stone") == {"By": "a"}


def test_a_mod_can_be_taken_out_and_put_back(daemon):
    daemon.ask("PACK.REMOVE", "T:a")
    daemon.ask("RELOAD")
    assert daemon.get("Block:Stone") == {"By": "base"}
    daemon.ask("PACK.ADD", "mods/a")
    assert daemon.get("Block:Stone") == {"By": "a"}


def test_only_a_sound_pack_under_a_configured_folder_is_added(game, daemon):
    game.block("Stone", {}, "outside")
    game.block("Stone", {}, "extra2/near")
    (game.folder / "extra/link").symlink_to("../outside")
    game.write("extra/broken.zip", "no archive")
    game.write("extra/twin/manifest.json", {"Group": "T", "Name": "a"})
    for path in "../outside", "link", str(game.folder / "outside"), "extra2/near", "nothing", ".":
        assert "inside the configured" in daemon.refusal("PACK.ADD", path)
    assert "cannot open the archive" in daemon.refusal("PACK.ADD", "broken.zip")
    assert "already loaded" in daemon.refusal("PACK.ADD", "twin")
    assert "listed in the configuration" in daemon.refusal("PACK.REMOVE", "base")
    assert daemon.json("RELOAD")["generation"] == 1


def test_a_pack_in_memory_is_filled_all_or_nothing(daemon):
    daemon.ask("PACK.FILL", "mine", "Block:Wall", '{"Parent": "Stone", "Sound": "Thud"}', "Sound:Thud", "{}",
               "Block:Stone", '{"Parent": "super", "N": 1}')
    assert daemon.get("Block:Wall") == {"By": "a", "N": 1, "Sound": "Thud"} and daemon.generation() == 2
    assert "memory:mine/Block/Bad:1:2" in daemon.refusal("PACK.FILL", "mine", "Block:Fine", "{}", "Block:Bad", "{x")
    assert "limit" in daemon.refusal("PACK.FILL", "mine", "Block:Big", json.dumps({"A": "x" * 9000}))
    assert "another kind of pack" in daemon.refusal("PACK.CREATE", "base")
    assert daemon.get("Block:Fine") is None

    daemon.ask("ASSET.DEL", "mine", "Block:Stone")
    daemon.ask("ASSET.PUT", "mine", "Sound:Thud", '{"V": 1}')
    assert daemon.json("PACK.KEYS", "mine") == ["Sound:Thud", "Block:Wall"]
    assert daemon.json("PACK.REMOVE", "mine")["removed"] == ["Sound:Thud", "Block:Wall"]


def test_a_plugin_registers_a_store_of_its_own(game, daemon):
    game.write("base/Server/Rpg/Spells/Fire.json", {"Makes": "Stone"})
    spells = json.dumps({"path": "Rpg/Spells", "indexed": True, "placeholder": {},
                         "fields": {"Makes": {"ref": "Block"}}})
    assert daemon.json("STORE.REGISTER", "Spell", spells)["loaded"] == ["Spell:Fire"]
    assert daemon.json("STORE.REGISTER", "Spell", spells)["generation"] == 2
    daemon.ask("PACK.FILL", "mine", "Spell:Air", "{}")
    game.write("base/Server/Rpg/Spells/Fire.json", {"N": 1})
    daemon.serves("Spell#0", {"N": 1})

    assert daemon.json("STORE.UNREGISTER", "spell")["removed"] == ["Spell:Air", "Spell:Fire"]
    daemon.ask("STORE.REGISTER", "Spell", spells)
    game.configure("partial: true")
    daemon.ask("RELOAD")
    assert daemon.json("INDEX.TABLE", "Spell")["keys"] == ["Fire", "Air"] and daemon.get("Spell:Air") == {}


@pytest.mark.parametrize("words, complaint", [
    (["STORE.REGISTER", "Spell", '{"pth": "Spells"}'], 'Spell:1:2: unknown setting "pth"; did you mean "path"?'),
    (["STORE.REGISTER", "Spell", "{path: S, loads_after: Item, loads_before: Block}"], "cycle"),
    (["STORE.REGISTER", "Spell", "{path: Blocks}"], "both take"),
    (["STORE.REGISTER", "A:B", "{path: S}"], "name cannot"),
    (["STORE.REGISTER", "Spell", ""], "needs a path"),
    (["STORE.REGISTER", "block", "{path: S}"], "belongs to the configuration"),
    (["STORE.UNREGISTER", "Block"], "belongs to the configuration"),
])
def test_a_store_that_cannot_be_is_refused(daemon, words, complaint):
    assert complaint in daemon.refusal(*words)
    assert daemon.json("RELOAD")["generation"] == 1


def test_a_mod_loads_once_the_pack_in_memory_that_had_its_name_is_removed(game, daemon):
    daemon.ask("PACK.CREATE", "T:b")
    game.block("Late", {}, game.mod("b"))
    assert daemon.json("RELOAD")["failed_files"] == ["mods/b"]
    assert "Block:Late" in daemon.ask("DIFF", "WITHOUT", "T:b")
    reply = daemon.json("PACK.REMOVE", "T:b")
    assert reply["loaded"] == ["Block:Late"] and not reply["failed"]


def test_no_mod_can_take_the_name_of_the_edits(game, daemon):
    game.write("mods/m/manifest.json", {"Group": "assetd", "Name": "edits"})
    daemon.ask("RELOAD")
    assert daemon.ask("REF.SET", "asset:Block:Stone", ".By", "1") == "OK"
    assert daemon.packs() == ["base", "T:a", "assetd:edits"] and daemon.codes() == ["pack-duplicate"]


@pytest.mark.parametrize("is_mod_at_first", [True, False])
def test_a_pack_that_was_added_from_the_mods_is_gone_once_removed(game, is_mod_at_first):
    game.configure("watch: off")
    daemon = game.serve()
    game.block("Late", {}, game.mod("b") if is_mod_at_first else "mods/b")
    assert daemon.json("PACK.ADD", "mods/b")["loaded"] == ["Block:Late"]
    game.mod("b")
    assert daemon.json("PACK.REMOVE", "T:b")["removed"] == ["Block:Late"]


def test_a_mod_can_be_removed_while_its_mods_folder_is_away(game, daemon):
    (game.folder / "mods").rename(game.folder / "away")
    daemon.ask("PACK.REMOVE", "T:a")
    assert daemon.get("Block:Stone") == {"By": "base"}


def test_room_can_be_made_under_a_lowered_limit(game, daemon):
    daemon.ask("PACK.FILL", "mine", *(word for key in "ABCD" for word in (f"Sound:{key}", "{}")))
    game.configure("limits: {memory_pack_bytes: 1KiB}")
    assert daemon.json("ASSET.DEL", "mine", "Sound:A")["removed"] == ["Sound:A"]
