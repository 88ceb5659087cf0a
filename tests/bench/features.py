"""Games that each use one feature `n` times, for the growth table."""
from collections import namedtuple

STONE = "base/Server/Blocks/Stone.json"
STORES = {
    "Block": {"path": "Blocks", "indexed": True, "placeholder": {}, "fields": {
        "States": {"inherit": False},
        "States.*": {"contains": "Block", "mode": "inject-parent"},
        "Steps[]": {"contains": "Sound"},
        "Sounds[]": {"ref": "Sound"}}},
    "Sound": {"path": "Sounds"},
    "Scene": {"path": "Scenes", "extension": ".hvescn"},
}

# A reload is measured by saving `edited` with one more member. `question` is a command to measure as well. Each
# of `subscribers` is what one connection sends before. A `faulty` game must have errors, and any other must have none.
Game = namedtuple("Game", "files edited question stores subscribers faulty", defaults=(STONE, None, {}, (), False))
# What cannot be linear has a size that is past its limit.
Feature = namedtuple("Feature", "name usual past_limit make")
FEATURES = []


def feature(name, usual, past_limit=None):
    return lambda make: FEATURES.append(Feature(name, usual, past_limit, make))


def block(key):
    return f"base/Server/Blocks/{key}.json"


def members(n, value):
    return {f"M{i}": value for i in range(n)}


def nested(n, value):
    return {**members(500, value), "Inner": nested(n - 1, value)} if n else {}


def patches(n, patch):
    return {f"base/Server/Blocks/p{i // 100}/{i}/Stone.patch": patch(i) for i in range(n)}


def children(n):
    return {block(f"B{i}"): {"Parent": "Stone"} for i in range(n)}


def sounds(n):
    return {f"base/Server/Sounds/Sound_{i}.json": {} for i in range(n)}


def mod(number, files, needs=()):
    manifest = {"Group": "G", "Name": f"M{number}", "Dependencies": {f"G:M{other}": "*" for other in needs}}
    return {f"mods/m{number}/manifest.json": manifest,
            **{f"mods/m{number}/Server/{path}": value for path, value in files.items()}}


def mods(n, files, needs=lambda number: ()):
    return {path: value for i in range(n) for path, value in mod(i, files, needs(i)).items()}


def scene(key):
    return f"base/Server/Scenes/{key}.hvescn"


def entity(number, **more):
    return {"name": f"E{number}", "components": {"Transform": {"position": [number, 0, 0]}}, **more}


def entities(*entries):
    return {"scene": {"entities": list(entries)}}


def sub_scene(key):
    return {"components": {"SceneRoot": {"scene_path": f"Scenes/{key}.hvescn"}}}


@feature("Inline assets: states with another parent", 1500)
def _(n):
    return Game({block("Rock"): {}, STONE: {"States": members(n, {"Parent": "Rock"}), "Tags": {"T": ["a"]}}})


@feature("Inline assets: states that inherit from their container", 1500)
def _(n):
    return Game({STONE: {"States": members(n, {"N": 1})}})


@feature("Inline assets: states that also inherit all states", 150, past_limit=15_000)
def _(n):
    return Game({STONE: {"States": members(n, {"N": 1})}},
                stores={"fields": {"States.*": {"contains": "Block", "mode": "inject-parent"}}})


@feature("Inline assets: elements of an array", 1500)
def _(n):
    return Game({STONE: {"Steps": [{"N": i} for i in range(n)]}})


@feature("Inline assets: levels of states", 6, past_limit=100)
def _(n):
    level = {}
    for _ in range(n):
        level = {"Parent": "Rock", "States": {**members(50, {"Parent": "Rock"}), "S": level}}
    return Game({block("Rock"): {}, STONE: level})


@feature("Patches: of one asset", 500)
def _(n):
    return Game({STONE: {}, **patches(n, lambda i: {"N": i})})


@feature("Patches: that each add a member", 100, past_limit=6000)
def _(n):
    return Game({STONE: {}, **patches(n, lambda i: {f"M{i}": i})})


@feature("Patches: that each add a tag", 100, past_limit=7000)
def _(n):
    return Game({STONE: {}, **patches(n, lambda i: {"Tags": {"T+": [f"t{i}"]}})})


@feature("Patches: one that reaches into states", 300)
def _(n):
    return Game({block("Rock"): {}, STONE: {"States": members(n, {"Parent": "Rock"})},
                 **patches(1, lambda _: {"States": members(n, {"N": 1})})})


@feature("Patches: levels of one", 12)
def _(n):
    return Game({STONE: nested(n, 1), **patches(1, lambda _: nested(n, 2))})


@feature("Patches: of one inline asset", 500)
def _(n):
    return Game({STONE: {"States": {"On": {}}}, **patches(n, lambda i: {"States": {"On": {"N": i}}})})


@feature("Patches: that are skipped", 500)
def _(n):
    return Game({STONE: {}, **patches(n, lambda i: {"$Requires": "G:Absent", "N": i})})


@feature("Patches: one for each child of a parent", 500)
def _(n):
    return Game({STONE: {}, **children(n),
                 **{f"base/Server/Blocks/B{i}.patch": {"N": i} for i in range(n)}})


@feature("Patches: members of one", 2000)
def _(n):
    return Game({STONE: members(n, 1), **patches(1, lambda _: members(2 * n, 2))},
                question=("REF.SET", "asset:Block:Stone", ".M0", "3"))


@feature("Patches: elements added with `+`", 3000)
def _(n):
    return Game({STONE: {"L": list(range(n))}, **patches(1, lambda _: {"L+": list(range(2 * n))})})


@feature("Patches: elements found with `$Match`", 2000)
def _(n):
    return Game({STONE: {"L": [{"Id": i} for i in range(n)]},
                 **patches(1, lambda _: {"L": [{"$Match": "Id", "Id": i, "N": 1} for i in range(n)]})})


@feature("Conflicts: fields of one asset", 1500)
def _(n):
    return Game({STONE: members(n, 0), **mod(0, {"Blocks/Stone.patch": members(n, 1)}),
                 **mod(1, {"Blocks/Stone.patch": members(n, 2)})}, question=("CONFLICTS",))


@feature("Conflicts: assets", 500)
def _(n):
    layers = [{f"Blocks/B{i}.json": {"N": number} for i in range(n)} for number in range(2)]
    return Game({STONE: {}, **mod(0, layers[0]), **mod(1, layers[1])}, edited=None, question=("CONFLICTS",))


@feature("Tags: of one asset", 1000)
def _(n):
    return Game({STONE: {"Tags": {"T": [f"t{i}" for i in range(n)], **members(n, ["a"])}},
                 block("Slate"): {"Parent": "Stone", "Tags": {"T": [f"u{i}" for i in range(n)]}}})


@feature("Tags: assets that share them", 1000)
def _(n):
    return Game({STONE: {"Tags": {"T": ["a", "b"]}},
                 **{block(f"B{i}"): {"Parent": "Stone", "Tags": {"U": [f"u{i}"]}} for i in range(n)}},
                question=("SMEMBERS", "Block@a"))


@feature("References: from one asset", 1000)
def _(n):
    return Game({**sounds(n), STONE: {"Sounds": [f"Sound_{i}" for i in range(n)]}})


@feature("References: to one asset", 1000)
def _(n):
    return Game({**sounds(1), **{block(f"B{i}"): {"Sounds": ["Sound_0"]} for i in range(n)}}, edited=None,
                question=("USED.BY", "Sound:Sound_0"))


@feature("References: misspelt, among as many keys", 200)
def _(n):
    return Game({**sounds(n), **{block(f"B{i}"): {"Sounds": [f"Suond_{i}"]} for i in range(n)}}, edited=None,
                question=("PROBLEMS",), faulty=True)


@feature("References: missing, in one file", 1000)
def _(n):
    return Game({STONE: {"States": members(n, {"Sounds": ["Absent"]})}}, question=("PROBLEMS",), faulty=True)


@feature("Parents: links of ten chains", 100)
def _(n):
    return Game({STONE: {}, **{block(f"B{chain}_{i}"): {"Parent": f"B{chain}_{i - 1}" if i else "Stone", "N": i}
                               for chain in range(10) for i in range(n)}})


@feature("Parents: links that each add a member", 100, past_limit=5000)
def _(n):
    return Game({STONE: {}, **{block(f"B{i}"): {"Parent": f"B{i - 1}" if i else "Stone", f"M{i}": i}
                               for i in range(n)}})


@feature("Parents: children of one", 1000)
def _(n):
    return Game({STONE: {}, **children(n)})


@feature("Parents: members of parent and child", 2000)
def _(n):
    return Game({STONE: members(n, {"A": 1}), block("Slate"): {"Parent": "Stone", **members(n, {"B": 2})}})


@feature("Parents: levels of parent and child", 12)
def _(n):
    return Game({STONE: nested(n, 1), block("Slate"): {"Parent": "Stone", **nested(n, 2)}})


@feature("Scenes: entities of one", 500)
def _(n):
    return Game({scene("Top"): entities(*map(entity, range(n)))}, scene("Top"), ("SCENE.LOAD", "w", "Scene:Top"))


@feature("Scenes: levels of entities", 6, past_limit=100)
def _(n):
    level = []
    for _ in range(n):
        level = [*map(entity, range(50)), entity(50, children=level)]
    return Game({scene("Top"): entities(*level)}, scene("Top"), ("SCENE.LOAD", "w", "Scene:Top"))


@feature("Scenes: levels of sub-scenes", 6)
def _(n):
    files = {scene(f"S{i}"): entities(*map(entity, range(50)), *[sub_scene(f"S{i - 1}")] * (i > 0)) for i in range(n)}
    return Game(files, scene("S0"), ("SCENE.LOAD", "w", f"Scene:S{n - 1}"))


@feature("Scenes: users of a sub-scene with as many entities", 200)
def _(n):
    return Game({scene("Leaf"): entities(), scene("Part"): entities(*map(entity, range(n)), sub_scene("Leaf")),
                 **{scene(f"S{i}"): entities(sub_scene("Part")) for i in range(n)}}, scene("Part"))


@feature("Scenes: members of a cycle", 200)
def _(n):
    return Game({scene(f"S{i}"): entities(entity(0), sub_scene(f"S{(i + 1) % n}")) for i in range(n)}, edited=None,
                faulty=True)


@feature("Schemas: properties of one", 1000)
def _(n):
    schema = {"properties": members(n, {"type": "integer"}), "required": list(members(n, 0))}
    return Game({"schema.json": schema, STONE: members(n, 1)}, stores={"schema": "schema.json"})


@feature("Schemas: definitions that are referred to", 500)
def _(n):
    schema = {"$defs": members(n, {"type": "integer"}),
              "properties": {name: {"$ref": f"#/$defs/{name}"} for name in members(n, 0)}}
    return Game({"schema.json": schema, STONE: members(n, 1)}, stores={"schema": "schema.json"})


@feature("Schemas: levels of a value", 12)
def _(n):
    schema = {"properties": {"Inner": {"$ref": "#"}}, "additionalProperties": {"type": "integer"}}
    return Game({"schema.json": schema, STONE: nested(n, 1)}, stores={"schema": "schema.json"})


@feature("Schemas: values of an enum, and assets", 300)
def _(n):
    schema = {"properties": {"Kind": {"enum": list(members(n, 0))}}}
    return Game({"schema.json": schema, STONE: {}, **{block(f"B{i}"): {"Parent": "Stone", "Kind": f"M{i}"}
                                                      for i in range(n)}}, stores={"schema": "schema.json"})


@feature("Schemas: field rules of a store", 500)
def _(n):
    return Game({**sounds(1), STONE: members(n, "Sound_0")}, stores={"fields": members(n, {"ref": "Sound"})})


@feature("Packs: that each override one key", 99)
def _(n):
    return Game({STONE: {}, **mods(n, {"Blocks/Stone.json": {"Parent": "super", "States": {"On": {}}}})})


@feature("Packs: that each need the five before", 200)
def _(n):
    return Game({STONE: {}, **mods(n, {}, lambda number: range(max(number - 5, 0), number))})


@feature("Packs: files of one key in one pack", 500)
def _(n):
    winner = block("z/Stone")
    return Game({winner: {}, **{block(f"d{i // 100}/{i}/Stone"): {} for i in range(n)}}, edited=winner)


@feature("Subscribers: to each commit", 90)
def _(n):
    return Game({STONE: {}}, subscribers=["SUBSCRIBE assets"] * n)


@feature("Subscribers: each with a pattern of its own", 90)
def _(n):
    return Game({STONE: {}}, subscribers=[f"PSUBSCRIBE [a{i}]ssets*" for i in range(n)])


@feature("Subscribers: each tracking its own key, all of which change", 90)
def _(n):
    return Game({STONE: {}, **children(n)},
                subscribers=[f"HELLO 3\r\nCLIENT TRACKING ON\r\nGET Block:B{i}" for i in range(n)])


@feature("Subscribers: tracking all keys, of which 200 change", 90)
def _(n):
    return Game({STONE: {}, **children(200)}, subscribers=["HELLO 3\r\nCLIENT TRACKING ON BCAST"] * n)


@feature("Key length: letters", 100)
def _(n):
    return Game({STONE: {"States": {f"{i}{'É' * (n // 2 - 10)}": {} for i in range(1000)}}})


@feature("Key length: combining marks", 100)
def _(n):
    marks = "\u0301" * (n // 4 - 5) + "\u0316" * (n // 4 - 5)
    return Game({STONE: {"States": {f"{i}{marks}": {} for i in range(1000)}}},
                question=("MGET", *[f"Block:a{marks}"] * 1000))
