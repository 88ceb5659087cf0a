import json

import jsonschema
import pytest
from harness import ROOT, STORES

BLOCK = {"type": "object", "required": ["Hard"], "additionalProperties": False,
         "properties": {"Hard": {"type": "integer", "minimum": 0}, "Sound": {"type": "string"},
                        "Kind": {"enum": ["Rock", "Wood"]}, "Max": {}, "States": {}},
         "if": {"required": ["Max"]}, "then": {"properties": {"Hard": {"maximum": 5}}}}


@pytest.fixture
def typed(game):
    game.write("block.json", BLOCK)
    game.configure(stores=STORES.replace("    path: Blocks\n", "    path: Blocks\n    schema: block.json\n"))
    return game


def places(game, *arguments):
    return [(p["file"].split("/")[-1], p["line"], p["column"], p["address"], p.get("field"))
            for p in game.problems(*arguments) if p["code"] == "schema"]


def test_the_resolved_value_is_checked_and_all_faults_are_found(typed):
    typed.block("Stone", {"Hard": 1})
    typed.block("Slate", {"Parent": "Stone"})
    typed.block("Wrong", '{"Hard": -1,\n "Knid": 1,\n "Kind": "Rokc"}')
    typed.block("Door", '{"Hard": 1, "States": {\n"Open": {"Hard": "x"}}}')
    assert places(typed) == [("Door.json", 2, 18, "Block:*Door_States_Open", "Hard"),
                             ("Wrong.json", 1, 10, "Block:Wrong", "Hard"), ("Wrong.json", 2, 2, "Block:Wrong", "Knid"),
                             ("Wrong.json", 3, 10, "Block:Wrong", "Kind")]
    text = typed.run("check").stdout
    assert 'did you mean "Kind"' in text and 'did you mean "Rock"' in text
    assert {"Block:Slate", "Block:Door"} <= typed.dump().keys() and "Block:Wrong" not in typed.dump()


def test_an_inherited_value_is_shown_where_it_was_written(typed):
    typed.block("Stone", '{\n"Hard": 9}')
    typed.block("Slate", {"Parent": "Stone", "Max": 1})
    assert places(typed) == [("Stone.json", 2, 9, "Block:Slate", "Hard")]


def test_a_missing_parent_may_have_had_the_required_members(typed):
    typed.block("Slate", {"Parent": "Stone"})
    typed.block("Bare", {})
    assert [place[3] for place in places(typed, "--partial")] == ["Block:Bare"]


def test_an_edited_schema_takes_effect_and_a_broken_one_does_not(typed):
    typed.block("Stone", {"Hard": 1, "Wet": True})
    daemon = typed.serve()
    assert daemon.get("Block:Stone") is None
    typed.write("block.json", {"required": ["Hard"]})
    daemon.serves("Block:Stone", {"Hard": 1, "Wet": True})
    typed.write("block.json", '{"required": "Hard"}')
    daemon.until(lambda: daemon.codes() == ["config"])
    typed.block("Bare", {})
    daemon.until(lambda: sorted(daemon.codes()) == ["config", "schema"])
    assert typed.run("check").returncode == 2


def editor_validator(folder, store):
    schemas = {file.as_uri(): json.loads(file.read_text()) for file in (folder / ".vscode/assetd").glob("*.json")}
    uri = (folder / f".vscode/assetd/{store}.schema.json").as_uri()
    jsonschema.Draft202012Validator.check_schema(schemas[uri])
    return jsonschema.Draft202012Validator(schemas[uri], resolver=jsonschema.RefResolver(uri, schemas[uri], schemas))


def test_editor_schemas_offer_keys_and_fit_files_as_they_are_typed(typed):
    typed.write("base/Server/Sounds/Crack.json", {})
    typed.write(".vscode/settings.json", {"editor.tabSize": 2})
    assert typed.run("schema").returncode == typed.run("schema").returncode == 0
    settings = json.loads((typed.folder / ".vscode/settings.json").read_text())
    assert settings["editor.tabSize"] == 2 and len(settings["json.schemas"]) == 4
    assert all((typed.folder / schema["url"]).is_file() for schema in settings["json.schemas"])
    blocks = editor_validator(typed.folder, "Block")
    assert "Crack" in (typed.folder / ".vscode/assetd/Sound.schema.json").read_text()
    assert blocks.is_valid({"Parent": "Stone", "$Comment": "", "Sound": "Crack", "States": {"Open": {"Hard": 1}}})
    assert not blocks.is_valid({"Hard": "x"}) and not blocks.is_valid({"Hrad": 1})


def test_settings_with_comments_are_left_alone(typed):
    settings = typed.write(".vscode/settings.json", "{ // mine\n}")
    assert "left alone" in typed.run("schema").stderr
    assert settings.read_text() == "{ // mine\n}"


def test_every_file_of_the_example_game_fits_its_editor_schema(game):
    assert game.run("schema", "-c", ROOT / "examples/assetd.yaml", "--out", ".").returncode == 0
    stores = {"Sounds": "Sound", "Actions": "Action", "Blocks": "Block", "Items": "Item", "Recipes": "Recipe"}
    for folder, store in stores.items():
        validator = editor_validator(game.folder, store)
        assert not validator.is_valid({"Type": "Play", "Misspelt": 1})
        files = list((ROOT / "examples").glob(f"**/Server/{folder}/**/*.json"))
        assert files
        for file in files:
            validator.validate(json.loads(file.read_text()))


def test_editor_schemas_follow_an_older_draft(typed):
    typed.write("block.json", {"$schema": "http://json-schema.org/draft-04/schema#", "properties": {
        "Hard": {"maximum": 5, "exclusiveMaximum": True},
        "Range": {"items": [{"type": "string"}], "additionalItems": {"type": "number"}}}})
    assert typed.run("schema").returncode == 0
    blocks = editor_validator(typed.folder, "Block")
    assert blocks.is_valid({"Hard": 4, "Range": ["far", 2]}) and not blocks.is_valid({"Hard": 5})
