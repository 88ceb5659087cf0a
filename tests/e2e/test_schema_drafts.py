"""Each draft of JSON Schema, against Python's validator for it."""
import itertools

import jsonschema
import pytest

DRAFTS = {"4": jsonschema.Draft4Validator, "6": jsonschema.Draft6Validator, "7": jsonschema.Draft7Validator,
          "2019": jsonschema.Draft201909Validator, "2020": jsonschema.Draft202012Validator}
NUMBER, TEXT = {"type": "number"}, {"type": "string"}
SCHEMAS = [
    {"items": [NUMBER, TEXT]}, {"items": [NUMBER], "additionalItems": False}, {"additionalItems": False},
    {"items": [NUMBER], "additionalItems": TEXT}, {"items": NUMBER, "additionalItems": False},
    {"prefixItems": [TEXT]}, {"contains": TEXT}, {"const": 1}, {"propertyNames": {"enum": ["a"]}},
    {"dependencies": {"a": ["b"], "b": {"required": ["c"]}}}, {"dependentRequired": {"a": ["b"]}},
    {"dependentSchemas": {"a": {"required": ["b"]}}}, {"if": NUMBER, "then": {"minimum": 2}},
    {"maximum": 2, "exclusiveMaximum": True}, {"minimum": 1, "exclusiveMinimum": True},
    {"minimum": 1, "exclusiveMinimum": False}, {"$ref": "#/definitions/number", "minimum": 2},
    {"unevaluatedProperties": False},
]
VALUES = [1, 2, "x", [], [1], ["x"], [1, "x"], [1, 2], [1, "x", "y"], {"a": 1}, {"a": 1, "b": 1}, {"b": 1, "c": 1}]


def uri(draft):
    return DRAFTS[draft].META_SCHEMA["$schema"]


def refused(game, schema, values):
    game.write("block.json", schema)
    game.configure(stores="stores: {Block: {path: Blocks, schema: block.json}}")
    for number, value in enumerate(values):
        game.block(f"B{number}", value)
    numbers = {int(problem["address"].removeprefix("Block:B")) for problem in game.problems()}
    return [value for number, value in enumerate(values) if number in numbers]


@pytest.mark.parametrize("draft", DRAFTS)
def test_a_declared_draft_decides_what_each_keyword_means(game, draft):
    validator = DRAFTS[draft]
    fields = {f"F{number}": schema for number, schema in enumerate(SCHEMAS)
              if validator(validator.META_SCHEMA).is_valid(schema)}
    schema = {"$schema": uri(draft), "properties": fields, "definitions": {"number": NUMBER}}
    values = [{name: value} for name, value in itertools.product(fields, VALUES)]
    assert refused(game, schema, values) == [value for value in values if not validator(schema).is_valid(value)]


@pytest.mark.parametrize("draft, name", [("4", "id"), ("7", "$id")])
def test_an_id_may_be_an_anchor_and_another_file_follows_the_draft(game, draft, name):
    game.write("pair.json", {"items": [NUMBER, TEXT]})
    schema = {"$schema": uri(draft), "$ref": "#top", "definitions": {
        "top": {name: "#top", "properties": {"Pair": {"$ref": "pair.json"}}}}}
    assert refused(game, schema, [{"Pair": [1, "x"]}, {"Pair": [1, 2]}]) == [{"Pair": [1, 2]}]


def test_a_recursive_reference_reaches_the_schema_that_extends_it(game):
    game.write("tree.json", {"$recursiveAnchor": True, "properties": {"Twig": {"$recursiveRef": "#"}}})
    schema = {"$schema": uri("2019"), "$recursiveAnchor": True, "$ref": "tree.json", "properties": {"Age": NUMBER}}
    assert refused(game, schema, [{"Twig": {"Age": 1}}, {"Twig": {"Age": "x"}}]) == [{"Twig": {"Age": "x"}}]
