"""`--schemas`, with a small export in the game's dialect."""
import json

import pytest

NULL, TEXT, WHOLE = {"type": "null"}, {"type": "string"}, {"type": "integer"}
FLOAT = {"anyOf": [{"anyOf": [{"type": "number", "minimum": 0}, {**TEXT, "pattern": "^(-?Infinity|NaN)$"}]}, NULL]}
COLOR = {"anyOf": [{**TEXT, "pattern": r"^\s*#([0-9a-fA-F]{3}){1,2}\s*$"}, {**TEXT, "pattern": r"^rgb\(.*\)$"}]}
STEP = {"anyOf": [TEXT, {"$ref": "Interaction.json#"}], "hytaleAssetRef": "Interaction"}


def record(title="", path=None, **members):
    root = {"path": path, "extension": ".json", "internalKeys": ["Blank"]} if path else {}
    return {"type": "object", "title": title, "additionalProperties": False,
            "hytale": {"mergesProperties": True, **root},
            "properties": {"$Comment": {}, "Parent": {**TEXT, "hytaleParent": {"type": title}}, **members}}


def common(name):
    return {"$ref": f"common.json#/definitions/{name}"}


def union(names, **field):
    return {"anyOf": [common(name) for name in names],
            "hytaleSchemaTypeField": {"property": "Type", "values": names, **field}}


def computed(form):
    return {"anyOf": [form, {"type": "object", "required": ["Compute"], "properties": {"Compute": TEXT},
                             "additionalProperties": False}]}


def role_union(**branches):
    def has_type(rule):
        return {"type": "object", "required": ["Type"], "properties": {"Type": rule}}
    return {"if": has_type({"enum": list(branches)}), "else": False,
            "hytaleSchemaTypeField": {"property": "Type", "values": list(branches)},
            "then": {"anyOf": [{"if": has_type({"const": name}), "else": False,
                                "then": {"type": "object", "properties": members, "additionalProperties": False}}
                               for name, members in branches.items()]}}


EXPORT = {
    "Item": record(
        "Item", "Item/Items", MaxStack={**WHOLE, "exclusiveMinimum": 0}, Scale=FLOAT, Tint=COLOR,
        Glows={"type": "boolean"}, Set={"type": ["string", "null"]}, Name={**TEXT, "minLength": 1},
        Size={**TEXT, "enum": ["Small", "Large"]}, Sum={**TEXT, "title": "CalculationType", "enum": ["AddUp"]},
        Drop=record(Least={**WHOLE, "maximum": {"$data": "1/Most"}}, Most=WHOLE),
        Range={"type": "array", "items": [WHOLE, WHOLE], "minItems": 2, "maxItems": 2},
        Notes={"type": "array", "items": TEXT, "uniqueItems": True}, Offset=record("Vector3f", Yaw=FLOAT),
        Priority=record("InteractionPriority"), Repeat={**WHOLE, "anyOf": [{"minimum": 1}, {"const": -1}]},
        Slots={"type": "object", "additionalProperties": WHOLE, "propertyNames": {"enum": ["Head", "Chest"]}},
        Prices={"type": "object", "additionalProperties": WHOLE},
        Parts={"type": "object", "additionalProperties": False, "properties": {"Chest": record()}},
        Aim=union(["Box", "Ball"]), Ticker=union(["Box", "Ball"], defaultValue="Ball"), Use=STEP,
        Rune={**TEXT, "hytaleAssetRef": "Rune"}, Badge=TEXT, Block=record(Items={"type": "array", "items": WHOLE}),
        Decal={**TEXT, "hytaleCommonAsset": {"requiredRoots": ["Decals/"], "requiredExtension": "png"}}),
    "Interaction": {**union(["Simple", "Serial"]), "hytale": {"path": "Item/Interactions", "extension": ".json"}},
    "Rune": record("Rune", "Magic/Runes", Power=WHOLE),
    "common": {"definitions": {
        "Box": record(Type={"const": "Cube"}, Width=WHOLE), "Ball": record(Radius=WHOLE),
        "Simple": record(RunTime=FLOAT, Next=STEP),
        "Serial": record(RunTime=FLOAT, Next={"type": "array"}, Steps=WHOLE)}},
    "NPCRole": {**role_union(Generic={"MaxHealth": computed(WHOLE)}, Component={"Class": TEXT, "Content": {}}),
                "hytale": {"path": "NPC/Roles", "extension": ".json"}},
    "other": {"definitions": {"NPCType:Sensor": role_union(Player={"Range": computed(WHOLE)})}},
}

ERROR, WARNING = "error", "warning"
# An item, and then what is said of it: the text at the place, the severity, the code and the suggestion.
ITEMS = [
    ('{"MaxStack": 4, "Scale": "NaN", "Tint": "#11223344", "Set": null, "$Comment": 1, "Sum": "add_UP"}',),
    ('{"Offset": {"X": 1, "Yaw": 2}, "Priority": 3, "Repeat": -1, "Notes": ["a", null], "Drop": {"Least": 5}}',),
    ('{"Aim": {"Type": "Box", "Width": 1}, "Ticker": {"Type": "Odd", "Radius": 1}, "Rune": "Blank"}',),
    ('{"Ticker": {"Radius": 1}, "Decal": "Decals/Star.png", "Rune": "fire"}',),
    ('{"Use": {"Parent": "Wait", "Next": "Wait"}}',),
    ('{"Parent": "Base", "Aim": {"Width": 2}}',),
    ('{"MaxStak": "skipped"}', '"MaxStak"', WARNING, "unknown-member", "MaxStack"),
    ('{"maxstack": 1}', '"maxstack"', WARNING, "unknown-member", "MaxStack"),
    ('{"$Remark": 1}', '"$Remark"', WARNING, "unknown-member", None),
    ('{"Parts": {"Chets": {}}}', '"Chets"', WARNING, "unknown-member", "Chest"),
    ('{"MaxStack": "5"}', '"5"', ERROR, "wrong-type", None),
    ('{"MaxStack": 1.0}', "1.0", ERROR, "wrong-type", None),
    ('{"MaxStack": "NaN"}', '"NaN"', ERROR, "wrong-type", None),
    ('{"MaxStack": 0}', "0", ERROR, "wrong-value", None),
    ('{"Glows": "true"}', '"true"', ERROR, "wrong-type", None),
    ('{"Scale": "big"}', '"big"', ERROR, "wrong-type", None),
    ('{"Scale": null}', "null", ERROR, "wrong-type", None),
    ('{"Scale": -1.5}', "-1.5", ERROR, "wrong-value", None),
    ('{"Drop": null}', "null", ERROR, "wrong-type", None),
    ('{"Drop": []}', "[]", ERROR, "wrong-type", None),
    ('{"Drop": {"Least": 3, "Most": 2}}', "3", ERROR, "wrong-value", None),
    ('{"Tint": "red"}', '"red"', ERROR, "wrong-value", None),
    ('{"Name": ""}', '""', ERROR, "wrong-value", None),
    ('{"Size": "small"}', '"small"', ERROR, "wrong-value", "Small"),
    ('{"Size": "Huge"}', '"Huge"', ERROR, "wrong-value", None),
    ('{"Repeat": 0}', "0", ERROR, "wrong-value", None),
    ('{"Range": [1]}', "[1]", ERROR, "wrong-value", None),
    ('{"Range": [1, true]}', "true", ERROR, "wrong-type", None),
    ('{"Notes": ["a", "b", "a"]}', '"a"]', ERROR, "wrong-value", None),
    ('{"Slots": {"Haed": 1}}', '"Haed"', ERROR, "wrong-value", "Head"),
    ('{"Prices": {"$Comment": "cheap"}}', '"cheap"', ERROR, "wrong-type", None),
    ('{"Aim": {"Type": "Bal", "Odd": 1}}', '"Bal"', WARNING, "unknown-type", "Ball"),
    ('{"Aim": {"Type": "Box", "Radius": 1}}', '"Radius"', WARNING, "unknown-member", None),
    ('{"Aim": {"Width": 1}}', '{"Width"', ERROR, "member-missing", None),
    ('{"Aim": {"type": "Box"}}', '"type"', ERROR, "member-missing", "Type"),
    ('{"Ticker": {"Radius": "x"}}', '"x"', ERROR, "wrong-type", None),
    ('{"Parent": "Base", "Aim": {"Radius": 2}}', '"Radius"', WARNING, "unknown-member", None),
    ('{"Use": {"Type": "Simple", "Next": {"Parent": "Wait", "RunTime": []}}}', "[]", ERROR, "wrong-type", None),
    ('{"Use": "Wiat"}', '"Wiat"', ERROR, "ref-missing", "Wait"),
    ('{"Rune": "Fyre"}', '"Fyre"', ERROR, "ref-missing", "Fire"),
    ('{"Decal": "Decals/Stra.png"}', '"Decals', ERROR, "file-missing", "Decals/Star.png"),
    ('{"Decal": "Other/Moon.png"}', '"Other', WARNING, "file-misplaced", None),
    ('{"Badge": "Badges/Gone.png"}', '"Badges', WARNING, "file-missing", None),
]
PATCHES = [
    ('{"$Priority": 1, "Notes+": ["a"], "Range~": [1], "MaxStack": null, "Set?": "a", "Aim": {"Width": 3}}',),
    ('{"Noets+": ["a"]}', '"Noets+"', WARNING, "unknown-member", "Notes"),
    ('{"Notes-": [7]}', "7", ERROR, "wrong-type", None),
    ('{"Aim": {"Width": "x"}}', '"x"', ERROR, "wrong-type", None),
]
ROLES = [
    ('{"Type": "Generic", "MaxHealth": {"Compute": "1"}, "Comment": ""}',),
    ('{"Type": "Generic", "MaxHelth": 1}', '"MaxHelth"', WARNING, "unknown-member", "MaxHealth"),
    ('{"Type": "Component", "Class": "Sensor", "Content": {"Type": "Player", "Rnage": 1}}',
     '"Rnage"', WARNING, "unknown-member", "Range"),
]
OURS = {"unknown-member", "unknown-type", "wrong-type", "wrong-value", "member-missing", "ref-missing", "file-missing",
        "file-misplaced"}


@pytest.fixture
def modded(game):
    for name, schema in EXPORT.items():
        game.write(f"export/Schema/{name}.json", {"$id": f"{name}.json", **schema})
    game.configure("schemas: export", stores="")
    game.write("base/Server/Item/Items/Base.json", {"Aim": {"Type": "Box"}})
    game.write("base/Server/Item/Interactions/Wait.json", {"Type": "Simple"})
    game.write("base/Server/Magic/Runes/Fire.json", {"Power": 1})
    for path in "Decals/Star.png", "Other/Moon.png":
        game.common(path, "")
    return game


def item(game, key, content):
    return game.write(".draft", content).rename(game.folder / f"base/Server/Item/Items/{key}.json")


def said(problems, file):
    return [(p["column"], p["severity"], p["code"], p.get("suggestion"))
            for p in problems if p.get("file", "").endswith("/" + file) and p["code"] in OURS]


def gaps(game, *arguments):
    coverage = json.loads(game.run("check", "--json", *arguments).stdout)["coverage"]
    return {gap["reason"]: gap["count"] for gap in coverage["gaps"]}


def test_each_file_is_judged_as_the_game_decodes_it(modded):
    files = {f"Item/Items/I{i}.json": row for i, row in enumerate(ITEMS)}
    files |= {f"Item/Items/P{i}.patch": row for i, row in enumerate(PATCHES)}
    files |= {f"NPC/Roles/R{i}.json": row for i, row in enumerate(ROLES)}
    for path, (text, *_) in files.items():
        modded.write(f"base/Server/{path}", text)
    for i in range(len(PATCHES)):
        item(modded, f"P{i}", {"Aim": {"Type": "Box"}})
    problems = modded.problems()
    for path, (text, *fault) in files.items():
        found = said(problems, path.split("/")[-1])
        if "Roles" in path:
            found = [problem for problem in found if problem[2] != "member-missing"]
        assert found == ([(text.index(fault[0]) + 1, *fault[1:])] if fault else []), text


def test_they_only_report_but_add_the_stores_that_the_profile_lacks(modded):
    item(modded, "Ruby", {"MaxStack": "ten", "Rune": "Fire"})
    values = modded.values()
    assert values["Item:Ruby"]["MaxStack"] == "ten" and values["Rune:Fire"] == {"Power": 1}
    assert "Item:Ruby" in modded.run("used-by", "Rune:Fire").stdout
    assert modded.run("check").returncode == 1
    modded.configure(stores="")
    assert "Rune:Fire" not in modded.values() and "wrong-type" not in modded.codes()
    assert gaps(modded)["no-schemas"] == 3
    assert "wrong-type" in modded.codes("--schemas", "export/Schema")


def test_a_type_from_an_absent_parent_leaves_what_all_types_agree_on(modded):
    item(modded, "Sure", {"Use": {"Parent": "Absent", "Next": [1], "OfAPlugin": 1}})
    item(modded, "Typo", '{"Use": {"Parent": "Absent", "RunTme": 1, "RunTime": true}}')
    item(modded, "Likely", '{"Use": {"Parent": "Absent", "Next": 1, "Steps": 1}}')
    item(modded, "Plugin", {"Use": {"Type": "Teleport", "Anything": 1}})
    problems = modded.problems("--partial")
    assert said(problems, "Sure.json") == []
    assert said(problems, "Typo.json") == [(30, WARNING, "unknown-member", "RunTime"),
                                           (54, WARNING, "wrong-type", None)]
    assert said(problems, "Likely.json") == [(38, WARNING, "wrong-type", None)]
    assert {"absent-base": 3, "unknown-type": 1}.items() <= gaps(modded, "--partial").items()


def test_an_incomplete_export_says_what_it_lacks_and_judges_the_rest(modded):
    (modded.folder / "export/Schema/common.json").unlink()
    item(modded, "Ruby", {"MaxStack": "ten"})
    lack, = [p for p in modded.problems() if p["code"] == "config"]
    assert lack["severity"] == WARNING and "common.json" in lack["message"]
    assert "wrong-type" in modded.codes() and gaps(modded)["no-schema"] == 2


@pytest.mark.parametrize("content, cause", [
    ('{"type": "object",\n"properties": {', "Rune.json:2:"), ("", "Rune.json:1:"),
    ({"$ref": "Rune.json#"}, "circle"), ({"hytale": {"path": "../Up"}}, "Rune.json describes a store")])
def test_a_broken_export_is_refused_with_the_cause(modded, content, cause):
    modded.write("export/Schema/Rune.json", content)
    result = modded.run("check")
    assert result.returncode == 2 and cause in result.stderr


def test_a_folder_that_is_no_export_is_refused(modded):
    assert "cannot read the folder" in modded.run("check", "--schemas", "gone").stderr
    assert "none of the game's schemas" in modded.run("check", "--schemas", "mods").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_is_read_however_it_was_saved(modded, encoding):
    rune = record("Rune", "Magic/Runes", Power={**TEXT, "description": 'No "NaN"'})
    if encoding != "utf-16":
        rune["default"] = [float("nan"), float("-inf")]
    modded.write("export/Schema/Rune.json", json.dumps(rune, indent=1).replace("\n", "\r\n").encode(encoding))
    assert said(modded.problems(), "Fire.json") == [(11, ERROR, "wrong-type", None)]


def test_a_configuration_that_came_with_a_mod_learns_no_text_from_outside(game):
    game.write("private/notes.json", "{swordfish}")
    game.write(game.mod("M") + "/assetd.yaml", "schemas: ../../private\npacks: [.]")
    outer, game.folder = game.folder, game.folder / "mods/M"
    result = game.run("check")
    game.folder = outer
    assert result.returncode == 2 and "notes.json:1:2" in result.stderr and "swordfish" not in result.stderr


@pytest.mark.parametrize("by_flag", [False, True])
def test_a_daemon_follows_the_parent_and_the_export(modded, by_flag):
    item(modded, "Child", {"Parent": "Base", "Aim": {"Width": 2}})
    if by_flag:
        (modded.folder / "assetd.yaml").unlink()
    daemon = modded.serve(*(["--schemas", "export", "base"] if by_flag else []))

    def child():
        return [problem[2] for problem in said(daemon.json("PROBLEMS"), "Child.json")]

    def export(content):
        modded.write(".draft", content).rename(modded.folder / "export/Schema/common.json")

    assert child() == []
    item(modded, "Base", {"Aim": {"Type": "Ball"}})
    daemon.until(lambda: child() == ["unknown-member"])
    export("{")
    daemon.until(lambda: "config" in daemon.codes())
    assert child() == ["unknown-member"]
    export({"definitions": {**EXPORT["common"]["definitions"], "Ball": record(Width=TEXT)}})
    daemon.until(lambda: child() == ["wrong-type"] and "config" not in daemon.codes())


@pytest.mark.parametrize("version", ["2026.01.24", "2026.02"])
def test_real_mods_pass_the_real_exports_but_for_drift(game, shared, version):
    (game.folder / "assetd.yaml").unlink()
    problems = game.problems("--partial", "--mods", shared / "data/mods",
                             "--schemas", shared / f"data/hytale/schemas-{version}")
    failed = {p["file"] for p in problems if p["severity"] == ERROR}
    assert len(failed) < 18 and any(p.get("field") == "SubCategory" for p in problems)
