import json
import re
import subprocess

from harness import ROOT

TYPES = ".vscode/assetd/lua/assetd-types.lua"


def annotate(game, schema=None, settings="", store="Spell"):
    game.write("spell.json", schema or {})
    stores = {store: {"path": "Spells", "schema": "spell.json", "fields": {"Next[]": {"ref": store}}}}
    game.configure(settings, stores="stores: " + json.dumps(stores))
    result = game.run("schema")
    assert result.returncode == 0, result.stderr
    return (game.folder / TYPES).read_text()


def fields(text, name):
    body = re.search(rf"^---@class {re.escape(name)}(?:: .*)?\n((?:---@field .*\n)*)", text, re.M)[1]
    return dict(re.findall(r'^---@field (\[".*?"\]\??|\S+) (.*)', body, re.M))


def test_a_store_has_a_class_from_its_schema_and_rules(game):
    text = annotate(game, {"required": ["Cost"], "additionalProperties": False, "properties": {
        "Cost": {"type": "integer", "description": "In mana."}, "School": {"enum": ["Fire", "Ice"]},
        "Range": {"anyOf": [{"type": "number"}, {"type": "null"}]}, "clone": {"type": "string"},
        "Runes": {"type": "object", "additionalProperties": {"type": "boolean"}}}})
    assert text.startswith("---@meta\n")
    assert fields(text, "assetd.asset.Spell") == {
        "Cost": "integer # In mana.", "School?": '"Fire"|"Ice"', "Range?": "number|assetd.Null",
        "Runes?": "assetd.asset.Spell.Runes", "Next?": "(string)[]|assetd.Reference"}
    assert fields(text, "assetd.asset.Spell.Runes") == {"[string]": "boolean"}


def test_each_asset_type_takes_its_own_handles(game):
    text = annotate(game, store="Model")
    assert fields(text, "assetd.Stores") == {"Model": "assetd.store.Model"}
    for kind in ("store", "media"):
        methods = fields(text, f"assetd.{kind}.Model")
        handle = f"assetd.{kind}_handle.Model"
        assert methods["load"].endswith(handle) and methods["add_asset"].endswith(handle)
        assert f"handle: {handle})" in methods["get_asset"]


def test_the_annotations_name_the_media_types_and_methods_of_the_client(game):
    text = annotate(game)
    client = ROOT / "clients/lua/assetd"
    media_types = re.search(r"MEDIA_TYPES = {(.*)}", (client / "assets.lua").read_text())[1]
    assert set(fields(text, "assetd.Media")) == set(re.findall(r"\w+", media_types))
    assert re.findall(r"Reference:(\w+)\(", text) and set(re.findall(r"Reference:(\w+)\(", text)) == set(
        re.findall(r"function methods:(\w+)", (client / "reference.lua").read_text()))


def test_components_are_typed_by_schema_or_by_defaults(game):
    chest = {"defaults": {"slots": 9, "lid": {"open": False}}, "schema": {"properties": {"slots": {"type": "integer"}}}}
    text = annotate(game, settings="components: " + json.dumps({"Chest": chest}))
    assert fields(text, "assetd.fields.Chest") == {"slots": "integer", "lid": "assetd.fields.Chest.lid"}
    assert fields(text, "assetd.fields.Chest.lid") == {"open": "boolean"}
    assert fields(text, "assetd.fields.Transform")["position"] == "(number)[]|assetd.Reference"
    assert fields(text, "assetd.Components")["Chest"] == "assetd.component.Chest"
    assert "assetd.component.Chest: assetd.fields.Chest\n" in text


def test_a_recursive_schema_names_its_own_class(game):
    text = annotate(game, {"type": "object", "properties": {"Then": {"$ref": "#"}}})
    assert fields(text, "assetd.asset.Spell.Then")["Then?"] == "assetd.asset.Spell.Then"


def test_names_and_descriptions_stay_text(game):
    odd = "a\nos.exit(3)\r---@class Odd\n]]"
    text = annotate(game, {"description": odd, "properties": {
        odd: {"type": "object"}, "two words": {"type": "object", "description": odd}, "private": {"enum": [odd]}}})
    spell = fields(text, "assetd.asset.Spell")
    assert spell['["two words"]?'].startswith("assetd.asset.Spell.two_20words # a os.exit(3) ")
    assert spell['["private"]?'] == "string"
    assert not re.search(r"^(os\.exit|---@class Odd)", text, re.M)
    assert subprocess.run(["lua5.4", game.folder / TYPES]).returncode == 0


def test_the_users_own_lua_settings_are_kept(game):
    file = game.write(".vscode/settings.json", {"Lua.workspace.library": ["engine"], "Lua.runtime.version": "LuaJIT"})
    annotate(game)
    annotate(game)
    settings = json.loads(file.read_text())
    assert settings["Lua.workspace.library"] == ["engine", ".vscode/assetd/lua"]
    assert settings["Lua.runtime.version"] == "LuaJIT"


def test_scenes_are_not_taken_for_json(game):
    game.configure(stores="stores: {Scene: {path: Scenes, extension: .hvescn}}")
    assert game.run("schema").returncode == 0
    settings = json.loads((game.folder / ".vscode/settings.json").read_text())
    assert settings["files.associations"]["**/Server/**/*.hvescn"] == "yaml" and not settings["json.schemas"]
