"""A store's `schema`, as generators write them: Java's numbers, deep unions, and files that many share."""
import json

import jsonschema
import pytest

NUMBER = {"type": "number"}


def store_for_each(game, schemas):
    for name, schema in schemas.items():
        game.write(f"{name}.json", schema)
    game.configure(stores="stores:\n" + "".join(
        f"  {name.replace('/', '')}: {{path: {name}, schema: {name}.json}}\n" for name in schemas))


def refused(game, store, values):
    for number, value in enumerate(values):
        game.write(f"base/Server/{store}/V{number}.json", value)
    problems = [p for p in game.problems() if f"/{store}/" in p["file"]]
    assert {p["code"] for p in problems} <= {"schema"}
    return [value for n, value in enumerate(values) if any(p["file"].endswith(f"/V{n}.json") for p in problems)]


def test_tuples_bounds_by_a_sibling_and_bare_nan_are_read(game):
    store_for_each(game, {"A": json.dumps({"description": "NaN", "properties": {
        "Range": {"items": [NUMBER, NUMBER]}, "Least": {"maximum": {"$data": "1/Most"}},
        "X": {"default": float("nan"), "maximum": float("inf")}}})})
    wrong = [{"Range": [1, "x"]}, {"Least": 3, "Most": 2}]
    assert refused(game, "A", [{"Range": [1, 2], "X": 1e300}, {"Least": 3}, {"Least": 2, "Most": 2}, *wrong]) == wrong
    assert game.run("schema").returncode == 0
    for file in (game.folder / ".vscode/assetd").glob("*.json"):
        jsonschema.Draft7Validator.check_schema(json.loads(file.read_text()))


def nested(innermost):
    for _ in range(12):
        innermost = {"In": innermost, "Type": "T14"}
    return innermost


@pytest.mark.parametrize("keyword", ["anyOf", "oneOf"])
def test_a_deep_union_is_entered_by_its_discriminator(game, keyword):
    store_for_each(game, {"A": {keyword: [
        {"type": "object", "properties": {"In": {"$ref": "#"}, "Type": {"const": f"T{i}"}, "Size": NUMBER}}
        for i in range(15)]}})
    wrong = nested({"Type": "T3", "Size": "x"})
    assert refused(game, "A", [nested({"Type": "T3"}), wrong]) == [wrong]
    assert game.problems()[0]["field"] == "In." * 12 + "Size"


def test_a_deep_union_without_one_passes_too(game):
    store_for_each(game, {"A": {"anyOf": [{"properties": {"In": {"$ref": "#"}, "Type": {"pattern": f"^T{i}$"}}}
                                          for i in range(15)]}})
    assert refused(game, "A", [nested({"Type": "T3"})]) == []


def test_stores_that_share_files_each_read_them_as_they_would_alone(game):
    game.write("shared.json", {"$ref": "#/definitions/any", "required": ["X"], "definitions": {"any": {}}})
    store_for_each(game, {
        "A": {"$ref": "shared.json"}, "B": {"allOf": [{"$ref": "shared.json"}, {"$ref": "A.json"}]},
        "Old": {"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "shared.json"},
        "C": {"$id": "https://example.org/s", "$ref": "#/$defs/d", "$defs": {"d": {"required": ["X"]}}},
        "D": {"$id": "https://example.org/s", "$ref": "#/$defs/d", "$defs": {"d": {"required": ["Y"]}}}})
    values = [{"X": 1}, {"Y": 1}]
    assert [refused(game, store, values) for store in ("A", "B", "Old", "C", "D")] == [
        [{"Y": 1}], [{"Y": 1}], [], [{"Y": 1}], [{"X": 1}]]


@pytest.mark.parametrize("repeated", [3, 300, 700])
def test_an_object_as_wide_as_a_file_of_definitions_still_shows_a_duplicate(game, repeated):
    members = [f'"M{i}": {{"A": 1, "B": 2}}' for i in range(800)]
    game.block("Wide", "{" + ",".join(members) + "}")
    game.block("Twice", "{" + ",".join([*members, members[repeated]]) + "}")
    assert [(p["code"], p["file"].split("/")[-1]) for p in game.problems()] == [("duplicate-member", "Twice.json")]
