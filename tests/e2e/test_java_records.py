"""Java records from schemas: what is generated, what javac makes of it, and what its decoders give."""
import contextlib
import json
import subprocess

import pytest

from harness import ROOT, Game, output_of
from java_probe import java_command
from probes import LineProbe
from test_java import needs_no_daemon

TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
DRAFT_7 = "http://json-schema.org/draft-07/schema#"
NASTY = 'Ends */ here \\u002a\\u002f, \\user "x" @deprecated <b> %s \u00e9 \U0001f9f1 \r\n\\'


def holding(required=(), **members):
    return {"type": "object", "properties": members, "required": list(required)}


@pytest.fixture(scope="module")
def probe():
    with contextlib.closing(LineProbe([*java_command(), "assetd.RecordsProbe"])) as probe:
        yield probe


class Build:
    """A plugin's build, whose generated class is p.Content."""

    def __init__(self, game, probe):
        self.game, self.probe = game, probe
        self.source = game.folder / "generated/p/Content.java"
        self.classes = game.folder / "classes"
        self.classes.mkdir()

    def generate(self, *words, **schemas):
        files = [f"{name}={self.game.write(f'schemas/{name}.json', schema)}" for name, schema in schemas.items()]
        return self.probe.ask("generate", "--class", "p.Content", f"--out={self.source.parents[1]}", *words, *files)

    def compile(self, source):
        return self.probe.ask("compile", source, self.classes)

    def make(self, *words, **schemas):
        assert self.generate(*words, **schemas) is None
        assert self.compile(self.source) == ""

    def decode(self, name, value):
        """The record as text, or why it is refused."""
        answer = self.probe.ask("decode", self.classes, f"p.Content${name}", json.dumps(value))
        return answer["error"] if isinstance(answer, dict) else answer


@pytest.fixture
def build(game, probe):
    return Build(game, probe)


@pytest.fixture(scope="module")
def records(tmp_path_factory, probe):
    """One compilation for the tests that only decode."""
    build = Build(Game(tmp_path_factory.mktemp("records")), probe)
    build.game.write("schemas/my parts.json", '\ufeff// Shared.\n{"$defs": {"a/b": {"$anchor": "count", '
                     '"type": ["integer",], "maximum": Infinity, "default": 1, /* NaN */}}}')
    build.make(**MEMBERS, **REFERENCES, **COMBINATIONS, **ODDITIES)
    return build


MEMBERS = dict(Item=holding(
    ["Stack", "Owner"], Stack=INTEGER, Owner={"type": ["string", "null"]}, Name=TEXT, Extra={}, Never=False,
    Weight={"type": "number", "default": 1}, Note={"type": ["string", "null"], "default": "none"},
    Rarity={"enum": ["Common", "veryRare"], "default": "Common"}, Unfit={"type": "integer", "default": "x"}))


@needs_no_daemon
def test_members_are_required_optional_or_have_defaults(records):
    least = {"Stack": 12.0, "Owner": None}
    assert records.decode("Item", least) == ("Item[stack=12, owner=Optional.empty, name=Optional.empty, extra=null, "
                                             "weight=1.0, note=Optional[none], rarity=Common, unfit=Optional.empty]")
    most = {"Stack": 2 ** 63 - 1, "Owner": "me", "Name": "Axe", "Extra": [1], "Weight": "-Infinity", "Note": None,
            "Rarity": "veryRare", "Unfit": 3, "Unheard": 1}
    assert records.decode("Item", most) == (
        "Item[stack=9223372036854775807, owner=Optional[me], name=Optional[Axe], extra=[1], weight=-Infinity, "
        "note=Optional.empty, rarity=veryRare, unfit=Optional[3]]")
    assert records.decode("Item", {"Stack": 1}) == "Owner is missing"
    assert records.decode("Item", []) == "the value must be an object, not an array"
    for name, wrong, fault in [("Stack", 12.5, "an integer, not 12.5"), ("Stack", 2 ** 63, "an integer of 64 bits"),
                               ("Stack", 1e17, "written without a point"), ("Weight", "1", 'a number, not "1"'),
                               ("Rarity", "common", 'one of ["Common","veryRare"]')]:
        assert records.decode("Item", {**least, name: wrong}).startswith(f"{name} must be {fault}")


REFERENCES = dict(
    Tree=holding(["Kids"], Kids={"type": "array", "items": {"$ref": "#"}}, Size={"$ref": "my parts.json#count"}),
    Counts={"additionalProperties": {"$ref": "my%20parts.json#/$defs/a~1b"}},
    Nest={"type": "array", "items": {"$ref": "#"}},
    Loop=holding(Next={"$ref": "#", "default": {}}, Tree={"$ref": "Tree.json", "default": {"Kids": []}}),
    Null=holding(Next={"$ref": "#", "default": {"Next": None}}),
    Old={"$schema": DRAFT_7, "$id": "https://example.com/old",
         "definitions": {"n": {"$id": "number", "type": "number"}},
         "properties": {"A": {"$ref": "number", "type": "integer"}, "Open": {"items": [TEXT]},
                        "B": {"items": [TEXT, {"type": "null"}], "maxItems": 2}},
         "additionalProperties": INTEGER})


@needs_no_daemon
def test_references_nest_and_recur(records):
    assert records.decode("Tree", {"Kids": [{"Kids": [], "Size": 2}]}) == "Tree[kids=[Tree[kids=[], size=2]], size=1]"
    assert records.decode("Tree", {"Kids": [{"Kids": []}, {"Kids": [{}]}]}) == "Kids[1].Kids[0].Kids is missing"
    assert records.decode("Counts", {"b": 1.0, "a": 2}) == "Counts[value={b=1, a=2}]"
    assert records.decode("Nest", [[[]]]) == "Nest[value=[[[]]]]"
    assert records.decode("Loop", {}) == "Loop[next=Optional.empty, tree=Tree[kids=[], size=1]]"
    assert records.decode("Null", {}) == "Null[next=Optional.empty]"
    assert records.decode("Old", {"A": 1.5, "Open": ["x", 1], "B": ["x", None], "C": 3}) == (
        'Old[a=Optional[1.5], open=Optional[["x", 1]], b=Optional[[Optional[x], Optional.empty]], others={C=3}]')


COMBINATIONS = dict(
    Both={"allOf": [holding(["A"], A={"type": "number"}), holding(A=INTEGER, B=TEXT)],
          "if": {"required": ["B"]}, "then": holding(["C"], C=INTEGER)},
    Step={**holding(["Type"], Delay=INTEGER), "oneOf": [holding(["Sound"], Type={"const": "Play"}, Sound=TEXT),
                                                        holding(Type={"enum": ["Wait", "Idle"]})]},
    Either={"anyOf": [holding(["A", "B"], A=INTEGER, B=TEXT), holding(["A"], A=TEXT)]},
    Sides={"propertyNames": {"enum": ["Top", "Side"]}, "additionalProperties": TEXT},
    Needy={"dependencies": {"A": ["B"], "B": holding(C=INTEGER)}, "$schema": DRAFT_7, "type": "object"},
    Bare=holding(Never=False))


@needs_no_daemon
def test_combinations(records):
    assert records.decode("Both", {"A": 1.0, "C": 2}) == "Both[a=1, b=Optional.empty, c=Optional[2]]"
    assert records.decode("Step", {"Type": "Play", "Sound": "x"}) == (
        "StepPlay[delay=Optional.empty, type=Play, sound=x]")
    assert records.decode("Step", {"Type": "Idle", "Delay": 1}) == "StepWait[delay=Optional[1], type=Idle]"
    assert records.decode("Step", {"Type": "Jump"}) == 'Unknown[json={"Type":"Jump"}]'
    assert records.decode("Either", {"A": "x"}) == (
        "Either[a=LongOrString[asNumber=Optional.empty, asString=Optional[x]], b=Optional.empty]")
    assert records.decode("Either", {"A": True}) == "A must be of the kind Number or String, not true"
    assert records.decode("Sides", {"Top": "x"}) == "Sides[top=Optional[x], side=Optional.empty]"
    assert records.decode("Needy", {"C": 1}) == "Needy[c=Optional[1]]"
    assert records.decode("Bare", 5) == "the value must be an object, not 5"


NAMES = ["class", "Class", "$Type", "type", "Type", "toString", "decode", "3D", "", "UVScale", "größe", "json", "yield"]
WORDS = ["a b", "A_B", "", "1", NASTY]
ODDITIES = dict(
    Windows=json.dumps(holding(A={"type": "string", "default": "$1 \\ ,] // NaN"})).encode("utf-16"),
    Game={"enum": ["IntoFloor", "AB", "Ab"], "hytale": {"type": "Enum"}},
    String={**holding(**{name: {"type": "integer", "default": at} for at, name in enumerate(NAMES)}),
            "description": NASTY},
    Content=holding(**{NASTY: {"enum": WORDS, "default": NASTY, "description": NASTY, "title": NASTY}}),
    Wide=holding(Long={"type": "string", "default": "\u20ac" * 30000},
                 **{f"M{at}": {"type": "integer", "default": at} for at in range(300)}))


@needs_no_daemon
def test_any_name_and_any_text_compile(records):
    assert records.decode("String_", {}) == ("String_[class__2=0, class_=1, type_3=2, type_2=3, type=4, toString_=5, "
                                             "decode_=6, _3D=7, unnamed=8, uvScale=9, größe=10, json=11, yield=12]")
    assert records.decode("Content_", {}).endswith(f"={NASTY}]")
    assert records.decode("Windows", {}) == "Windows[a=$1 \\ ,] // NaN]"
    assert records.decode("Game", "INTO_FLOOR") == "Game[value=IntoFloor]"
    assert records.decode("Game", "Ab") == "Game[value=Ab]"
    assert "must be one of" in records.decode("Game", "ab")
    wide = records.decode("Wide", {"M299": 7})
    assert "\u20ac" * 30000 in wide and all(f"m{at}={at}," in wide for at in range(299)) and "m299=7]" in wide


@pytest.mark.parametrize("schema, fault", [
    ('/* One,\ntwo. */ {\n"type": ', "Bad.json: not JSON: expected a value in line 3"),
    (b'{"title": "T\xfcr"}', "Bad.json: it is not UTF-8"),
    (holding(A={"$ref": "#/$defs/a"}), 'Bad.json#/properties/A: $ref "#/$defs/a": there is no such place'),
    ({"$ref": "absent.json"}, "absent.json: there is no such file"),
    ({"$ref": "https://example.com/a.json"}, "nothing is fetched"),
    ({"allOf": [{"$ref": "#"}]}, "the schema loops"),
    (holding(A={"type": "int"}), 'Bad.json#/properties/A: there is no type "int"'),
    (holding(A=5), "Bad.json#/properties/A: a schema must be"),
    ({"allOf": [{"anyOf": [holding(A=TEXT), holding(B=TEXT)]}] * 40}, "limit"),
    ({"oneOf": [holding(A={"const": "a"}), holding(A={"enum": [*map(str, range(1000))]})]}, "more than 1000 tags"),
    ({"$ref": "#/$defs/0", "$defs": {"5000": {}, **{at: holding(A={"$ref": f"#/$defs/{at + 1}", "default": {}})
                                                    for at in range(5000)}}}, "too deep"),
])
@needs_no_daemon
def test_a_bad_schema_is_refused_with_its_place(build, schema, fault):
    assert fault in build.generate(Bad=schema)["error"]
    assert not build.source.exists()


def test_a_daemon_gives_the_same_records_as_its_files(build):
    build.game.copy_example("example")
    build.game.configure(stores="stores:\n  Block: {path: Blocks, schema: example/schemas/block.json}\n"
                         "  Item: {path: Items, schema: example/schemas/item.json}\n  Bare: {path: Bare}\n"
                         + "".join(f"  {name}: {{path: {name}, schema: {{$ref: '#/$defs/a', $defs: {{a: "
                                   f"{{required: [{name}]}}}}}}}}\n" for name in ("One", "Two")))
    daemon = build.game.serve()
    assert [uri.rsplit("/", 1)[1] for uri in daemon.json("STORE.SCHEMA", "item")] == ["item.json", "common.json"]
    address = f"--from=unix:{daemon.path}"
    assert build.generate(address, "Block", "Item") is None
    written = build.source.stat().st_mtime_ns
    files = ROOT / "examples/schemas"
    assert build.generate(f"Block={files}/block.json", f"Item={files}/item.json") is None
    assert build.source.stat().st_mtime_ns == written
    assert "has no schema" in build.generate(address, "Bare")["error"]
    assert "unknown store" in build.generate(address, "Blok")["error"]
    build.make(address, "One", "Two")
    assert (build.decode("One", {"One": 1}), build.decode("Two", {"One": 1})) == ("One[one=1]", "Two is missing")


def test_records_have_the_defaults_of_a_typed_store(build):
    def giving(**defaults):
        return holding(**{name: {**INTEGER, "default": value} for name, value in defaults.items()})

    one = {"$ref": "#/definitions/one"}
    definitions = {"one": {**INTEGER, "default": 1}, "base": giving(A=1, B=1, C=1)}
    schemas = dict(
        Layered={**giving(A=3), "$ref": "#/definitions/base", "allOf": [giving(A=2, B=2)]},
        Nested={"allOf": [holding(In={**giving(A=1, B=1), "default": {}}), holding(In=giving(A=2))],
                **holding(In=giving(B=3), Last={"allOf": [one, {"default": 2}]})},
        Old={"$schema": DRAFT_7, **holding(A={**one, "default": 2})},
        Tagged={**holding(Type={"default": "B"}), "oneOf": [holding(Type={"const": tag}) for tag in "AB"]},
        Hanging={**giving(A=1), "if": True, "then": giving(A=2)})
    for name, schema in schemas.items():
        build.game.write(f"{name}.json", {**schema, "definitions": definitions})
        build.game.write(f"base/Server/{name}/Key.json", {})
    build.game.configure(stores="stores:\n" + "".join(
        f"  {name}: {{path: {name}, schema: {name}.json, typed: true}}\n" for name in schemas))
    daemon = build.game.serve()
    build.make(f"--from=unix:{daemon.path}", *schemas)
    typed = [build.decode(name, daemon.get(f"{name}:Key")) for name in schemas]
    assert typed == ["Layered[a=3, b=2, c=1]", "Nested[in=NestedIn[b=3, a=2], last=2]", "Old[a=2]", "TaggedB[type=B]",
                     "Hanging[a=Optional[2]]"]
    assert [build.decode(name, {}) for name in schemas] == [*typed[:-1], "Hanging[a=Optional.empty]"]


def test_a_plugin_runs_on_records_and_a_misspelt_member_does_not_compile(build):
    game = build.game
    generate = [*java_command(), "assetd.records.Generate", "--class", "p.Content", "--out", build.source.parents[1]]
    refusal = subprocess.run([*generate, "Block"], capture_output=True, text=True)
    assert refusal.returncode == 1 and "needs --from" in refusal.stderr
    build.make(f"Block={ROOT}/examples/schemas/block.json")
    plugin = """
        class Plugin {
            public static void main(String[] arguments) {
                var blocks = assetd.LiveView.open(new assetd.Options("unix:s"), "Block", p.Content.Block::decode);
                blocks.awaitContent(java.time.Duration.ofSeconds(30));
                blocks.tick();
                System.out.print(blocks.get("granite").hardness().orElse(0.0));
            }
        }"""
    said = build.compile(game.write("Plugin.java", plugin.replace("hardness", "hardnes")))
    assert "cannot find symbol" in said and "hardnes()" in said
    assert build.compile(game.write("Plugin.java", plugin)) == ""
    game.block("Stone", {"Hardness": 3})
    game.block("Granite", {"Parent": "Stone"})
    game.serve()
    *java, jars = java_command()
    assert output_of(*java, f"{jars}:classes", "Plugin", cwd=game.folder) == "3.0"


@needs_no_daemon
def test_hytale_schemas(build, shared):
    folder = shared / "data/hytale/schemas-2026.01.24"
    build.make(*(f"{name}={folder}/{name}.json" for name in ("Trail", "ItemDropList", "ModelAsset")))
    trail = build.decode("Trail", {"TexturePath": "a.png", "LifeSpan": 20.0, "$Comment": "x"})
    assert all(part in trail for part in ("texturePath=Optional[a.png]", "lifeSpan=20,", "renderMode=BlendLinear"))
    drops = {"Container": {"Type": "Multiple", "Containers": [{"Type": "Single", "Item": {"ItemId": "Ore"}}]}}
    assert "SingleItemDropContainer[" in build.decode("ItemDropList", drops)
