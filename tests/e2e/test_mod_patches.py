"""Patches under `patch_rules: mods`, which change a file's text as Patchly and Hytalor do."""
import json

import pytest

FILE = {"N": 1, "O": {"A": 1, "B": 2}, "L": [1, {"Id": "x", "V": 1}, {"Id": "x", "V": 2}]}
X1, X2 = FILE["L"][1:]

# A patch, and the members of FILE that it changes. ... is for one that goes.
RULES = [
    ({"O": {"A": None, "C": {"D+": [1]}}, "N": {"Z": 1}}, {"O": {"B": 2, "C": {"D": [1]}}, "N": {"Z": 1}}),
    ({"N?": 5, "M?": 6, "O": None, "L": [7]}, {"M": 6, "O": ..., "L": [7]}),
    ({"L+": [1, 2, 2]}, {"L": [1, X1, X2, 2, 2]}),
    ({"L-": [2, 3, 1]}, {"L": [2, 3, 1, X1, X2]}),
    ({"L++": [1], "L--": [1]}, {"L": [1, 1, X1, X2, 1]}),
    ({"L~": [5, {}, {"V": 3}, 6]}, {"L": [5, X1, {"Id": "x", "V": 3}, 6]}),
    ({"L~": [None]}, {"L": [None, X1, X2]}),
    ({"L+": [3], "L~": [2], "L": [1]}, {"L": [2, 3]}),
    ({"L+": [{"$Match": "Id", "Id": "x", "V": 0}, {"$Match": "Id", "Id": "y"}]},
     {"L": [1, {"Id": "x", "V": 0}, {"Id": "x", "V": 0}, {"Id": "y"}]}),
    ({"L": [{"$Match": "Id", "Id": "y"}, 4]}, {"L": [1, X1, X2, 4]}),
    ({"L~": [{"$Match": "Id", "Id": "y"}]}, {"L": [{"Id": "y"}, X1, X2]}),
    ({"$Note": 1, "O": {"$Why": 2}, "K": [{"$Why": 3}]}, {"K": [{}]}),
    ({"O": {"$Requires": "T:z", "A": 5}, "L~": [{"$Requires": "T:z"}, {"V": 9}], "P": {"$Requires": "T:a"}},
     {"L": [1, {"Id": "x", "V": 9}, X2], "P": {}}),
    ({"$Requires": ["T:a:>=1.2.0", "-T:z", "T:z,$Hard", "-$Undefined", "$Ore.Base - 4", "T:a:what?"], "N": 2},
     {"N": 2}),
    ({"$Requires": "$Ore.Base - 5", "N": 2}, {}),
    ({"$Requires": "T:a:>=2", "N": 2}, {}),
    ({"N#": "round($Ore.Base / 2)", "A#": "round(3.5) + -2 * (1 + .25)", "B#": 3, "C#": "clamp(9, 0, $Globals.Two)",
      "D#": "int(-1.5) + floor(-1.5) + ceil(0.1) + abs(-3)", "E#": "min(3, 1, 2) + max(4)"},
     {"N": 2, "A": 1.5, "B": 3, "C": 2, "D": 1, "E": 5}),
    ({"N#": "1 / 0"}, {"N#": "1 / 0"}),
    ({"$Import": "Model", "N": 9}, {"N": 9, "O": {"A": 7, "B": 2}, "L": [{"Id": "x", "W": 1}], "Put": 1}),
    ({"O": {"$Import": ["Server/Blocks/Model.json", "Server/Own/Part.json"]}}, {"O": {"A": 7, "B": 8}}),
    ({"L+": [{"$Match": "Id", "Id": "x", "$Import": "Model"}]}, {"L": [1, {**X1, "W": 1}, {**X2, "W": 1}]}),
    ({"$Import": "Loop"}, {"Once": 1}),
]


@pytest.fixture
def mods(game):
    game.configure("patch_rules: mods")
    game.mod("a", Version="1.5.0")
    game.mod("b")
    return game


def write_all(game, files):
    """By "pack/path", where the pack is base, a or b."""
    for name, content in files.items():
        game.write(name if name.startswith("base/") else f"mods/{name}", content)


def place(thing):
    return f"{thing['file'].rsplit('/', 1)[1]}:{thing.get('line')}"


def test_each_rule_of_patchly(mods):
    write_all(mods, {
        "a/Globals.vars": {"Hard": False, "Two": 2},
        "b/Common/Settings/Globals.vars": {"Hard": True},
        "a/Server/Ore.vars": {"Base": "$Two * 2 + 1"},
        "b/Server/Ore.vars": {"$Requires": "-$Hard", "Base": 0},
        "base/Server/Blocks/Model.json": {"N": 7, "O": {"A": 7}, "L": [{"Id": "x", "W": 1}]},
        "a/Server/Blocks/Model.put": {"Put": 1},
        "a/Server/Blocks/Model.patch": {"Patched": 1},
        "a/Server/Blocks/Loop.put": {"$Import": "Loop", "Once": 1},
        "a/Server/Own/Part.json": {"O": {"B": 8}},
    })
    for number, (patch, _) in enumerate(RULES):
        write_all(mods, {f"base/Server/Blocks/K{number}.json": FILE, f"b/Server/Blocks/Sub/K{number}.patch": patch})
    values = mods.values()
    for number, (patch, changes) in enumerate(RULES):
        assert values[f"Block:K{number}"] == {name: value for name, value in {**FILE, **changes}.items()
                                              if value is not ...}, patch


def test_order_and_batches(mods):
    in_order = ["b/Server/Blocks/Early/K.patch", "a/Server/Blocks/Z/K.put", "a/Server/all.batch",
                "a/Server/Blocks/Z/inner.batch", "a/Server/Blocks/K.json.patch", "a/Server/Blocks/A/K.patch",
                "b/Server/Blocks/K.patch"]
    write_all(mods, {name: {"L++": [name], "$Priority": -1 if "Early" in name else 0} for name in in_order})
    write_all(mods, {"b/Server/Blocks/Off/x.batch": {"$Requires": "T:z"}, "b/Server/Blocks/Off/K.patch": {"N": 1},
                     "b/Server/Blocks/Off/New.put": {}, "b/Server/Blocks/Off/Plain.json": {}})
    values = mods.values()
    assert values["Block:K"] == {"L": in_order}
    assert "Block:New" not in values and values["Block:Plain"] == {}


def test_a_patch_comes_before_inheritance_and_inline_assets(mods):
    write_all(mods, {
        "base/Server/Blocks/Rock.json": {"Hard": 1, "L": [1]},
        "base/Server/Blocks/Wood.json": {"Hard": 2, "L": [2]},
        "base/Server/Blocks/Door.json": {"Parent": "Rock", "Hard": 5, "States": {"Shut": {}}},
        "base/Server/Blocks/Gate.json": {"Parent": "Door", "States": {}},
        "base/Server/Blocks/User.json": {"States": {"X": "*Door_States_Shut"}},
        "a/Server/Blocks/Door.patch": {"Parent": "Wood", "Hard": None, "L+": [3], "States": {"Shut": None, "Open": {}}},
    })
    values = mods.values()
    assert values["Block:Door"] == {"Hard": 2, "L": [3], "States": {"Open": "*Door_States_Open"}}
    assert values["Block:Gate"]["L"] == values["Block:*Door_States_Open"]["L"] == [3]
    assert "Block:*Door_States_Shut" not in values and mods.codes() == ["ref-missing"]


def test_problems_lie_in_the_file_that_wrote_the_part(mods):
    write_all(mods, {
        "base/Server/Sounds/Thud.json": {},
        "base/Server/Blocks/Door.json": '{"N": 1,\n"Texture": "gone.png"}',
        "a/Server/Blocks/Door.patch": '{\n\n"States": {"Open": {\n"Sound": "Thd"}},\n"N#": "$No",\n"L+": 1,\n'
                                      '"$Requries": "T:b",\n"$Import": "Dor"}',
        "b/Server/Blocks/Dor.patch": {},
        "b/Server/Bad.vars": '{\n"X": "1 +"}',
        "b/Server/x.batch": "{",
    })
    assert [(place(p), p["code"], p["severity"], p.get("suggestion")) for p in mods.problems()] == [
        ("Door.json:2", "file-missing", "error", None),
        ("Door.patch:4", "ref-missing", "error", "Thud"),
        ("Door.patch:5", "patch", "warning", None),
        ("Door.patch:6", "patch", "warning", None),
        ("Door.patch:7", "patch", "warning", None),
        ("Door.patch:8", "patch", "warning", "Door"),
        ("Bad.vars:2", "patch", "warning", None),
        ("Dor.patch:None", "patch-skipped", "warning", "Door"),
        ("x.batch:1", "syntax", "warning", None),
    ]


def test_questions_name_each_patch(mods):
    write_all(mods, {
        "base/Server/Blocks/Rock.json": {"Old": 0},
        "base/Server/Blocks/Door.json": '{"Parent": "Rock",\n"N": 1,\n"Own": 1, "Old": 1, "L": []}',
        "a/Server/Blocks/Door.patch": '{\n\n\n"N": 2, "Old": null, "L++": [1]}',
        "b/Server/Blocks/Door.patch": '{\n\n\n\n"N": 3, "Sound": "thud"}',
        "b/Server/Sounds/Thud.json": {},
    })
    daemon = mods.serve()
    answer = daemon.json("EXPLAIN", "Block:Door")
    assert [(layer["pack"][-1], layer["via"]) for layer in answer["layers"]] == [
        ("b", "patch"), ("a", "patch"), ("e", "own"), ("e", "parent")]
    fields = {field["field"]: [(place(origin), origin["via"], origin.get("value"))
                               for origin in (field["set_by"], *field["replaced"])] for field in answer["fields"]}
    assert fields["N"] == [("Door.patch:5", "patch", None), ("Door.patch:4", "patch", 2), ("Door.json:2", "own", 1)]
    assert fields["Own"] == [("Door.json:3", "own", None)]
    assert fields["Old"] == [("Rock.json:1", "parent", None), ("Door.json:3", "own", 1)]
    assert [(c["field"], place(c["lost"]), c["winner"]["pack"]) for c in daemon.json("CONFLICTS")] == [
        ("N", "Door.patch:4", "T:b")]
    assert [(layer["own"]["N"], layer["value"]["N"], layer["patch"], layer["state"])
            for layer in daemon.json("ASSET.LAYERS", "Block:Door")["layers"]] == [
        (1, 1, False, "served"), (2, 2, True, "served"), (3, 3, True, "served")]
    assert [edge["file"] for edge in daemon.json("USED.BY", "Sound:Thud")] == ["mods/b/Server/Blocks/Door.patch"]
    # Put back, it is patched once and not twice.
    assert daemon.json("ASSET.EXPORT", "Block:Door")["L"] == daemon.json("ASSET.EXPORT", "Block:Door", "OWN")["L"] == []


def test_an_absent_target(mods):
    mods.configure("patch_rules: mods\ngame_checks: true")
    write_all(mods, {"a/Server/Blocks/Stone.patch": '{"Parent": "Rock",\n"States": {"X": {"Sound": "Thudd"}}}',
                     "a/Server/NPC/Roles/Sheep.patch": {"MaxHealth": 1}})
    mods.write("outline.json", {"format": "assetd-outline", "version": 1, "packs": ["Hytale:Hytale"],
                                "keys": {"Block": ["Stone", "Rock"], "Sound": ["Thud"], "NPCRole": ["Sheep"]}})

    def check(*options):
        report = json.loads(mods.run("check", "--json", *options).stdout)
        gaps = {gap["reason"]: gap["count"] for gap in report["coverage"]["gaps"]}
        found = [(p["code"], p["severity"], p.get("excused", False)) for p in report["problems"]]
        return found, gaps.get("absent-base")

    assert check() == ([("patch-skipped", "warning", False)] * 2, None)
    problems, unchecked = check("--partial")
    assert problems.count(("patch-skipped", "warning", True)) == unchecked == 2
    assert mods.run("check", "--partial", "--strict").returncode == 0
    assert check("--outline", "outline.json") == ([("ref-missing", "error", False)], 2)
    write_all(mods, {"a/Server/Blocks/Stone.patch": {}, "b/Server/Patch/p.json": {
        "_BaseAssetPath": ["Server/Blocks/Stone.json", "Server/Blocks/Rock.json"], "$.L": 1, "Sound": "Clink"}})
    daemon = mods.serve("--outline", "outline.json")
    assert [(place(p), p["code"]) for p in daemon.json("PROBLEMS")] == [("p.json:1", "ref-missing")]
    write_all(mods, {"a/Server/Sounds/Clink.json": {}})
    daemon.until(lambda: daemon.codes() == [])


def test_a_near_miss_in_a_patch_is_shown_under_partial(mods):
    mods.configure("patch_rules: mods\ngame_checks: true\npartial: true")
    write_all(mods, {"a/Server/Blocks/Lantern.json": {}, "a/Server/Sounds/Clink.json": {},
                     "b/Server/Blocks/Lantern.patch": {"Sound": "Clnk"}, "b/Server/Blocks/Lanten.patch": {}})
    assert [(place(p), p["suggestion"], p.get("excused")) for p in mods.problems()] == [
        ("Lanten.patch:None", "Lantern", None), ("Lantern.patch:1", "Clink", None)]


def test_a_running_daemon_follows_each_kind_of_file(mods):
    write_all(mods, {"base/Server/Blocks/K.json": {"N": 1},
                     "a/Server/Blocks/K.patch": {"$Requires": "$On", "N#": "$On"}})
    daemon = mods.serve()
    for name, content, value in [
        ("b/Globals.vars", {"On": 2}, {"N": 2}),
        ("a/Server/all.batch", {"$Import": "Server/Own/Part.json"}, {"N": 2}),
        ("b/Server/Own/Part.json", {"P": 1}, {"N": 2, "P": 1}),
        ("b/Server/Patch/p.json", {"_BaseAssetPath": "Server/Blocks/*.json", "H": 1}, {"N": 2, "P": 1, "H": 1}),
        ("b/Globals.vars", {"On": 0}, {"N": 1, "H": 1}),
    ]:
        write_all(mods, {name: content})
        daemon.serves("Block:K", value)
    assert "inotify" not in daemon.log
    mods.configure()
    daemon.serves("Block:K", {"N": 1})
    mods.configure("patch_rules: mods")
    daemon.serves("Block:K", {"N": 1, "H": 1})


def test_hytalor_goes_by_path_and_after_patchly(mods):
    write_all(mods, {
        "base/Server/Blocks/Rock/K.json": '{"L": [0],\n"Texture": "gone.png"}',
        "b/Server/Blocks/K.patch": {"L+": ["patchly"]},
        "a/Server/Patch/low.json": '{"_BaseAssetPath": "Server/Blocks/Rock/K.json", "L": ["low"],\n\n"Sound": "Gone"}',
        "b/Server/Patch/Deep/high.json": {"_BaseAssetPath": "Server/Blocks/**", "_priority": 1, "L": ["high"]},
        "b/Server/Patch/!off.json": {"_BaseAssetPath": "Server/Blocks/**", "L": ["off"]},
        "b/Server/Patch/elsewhere.json": {"_BaseAssetPath": "Server/Blocks/K.json", "L": ["elsewhere"]},
        "b/Server/Patch/nowhere.json": {"_BaseAssetPath": "Server/Blocks/*", "L": ["nowhere"]},
    })
    assert mods.values("--partial")["Block:K"]["L"] == [0, "patchly", "high", "low"]
    assert [(place(p), p["code"]) for p in mods.problems()] == [
        ("K.json:2", "file-missing"), ("low.json:3", "ref-missing"), ("elsewhere.json:1", "patch-skipped"),
        ("nowhere.json:1", "patch-skipped")]


def test_edits_and_saves_change_the_resolved_value(mods):
    mods.configure("patch_rules: mods", packs="[base, {path: mine, writable: true}]")
    (mods.folder / "mine").mkdir()
    write_all(mods, {"base/Server/Blocks/Rock.json": {"L": [1], "Gone": 1},
                     "base/Server/Blocks/Door.json": {"Parent": "Rock"},
                     "a/Server/Blocks/Door.patch": {"States": {"Open": {}}},
                     "a/Server/Blocks/New.put": {"N": 1},
                     "b/Server/Blocks/Door.patch": {"$Priority": 1000000000, "L+": [2], "Gone": None,
                                                    "Nil": {"$Set": None}}})
    daemon = mods.serve()
    assert daemon.get("Block:Door") == {"L": [1, 2], "States": {"Open": "*Door_States_Open"}, "Nil": None}
    daemon.ask("REF.SET", "asset:Block:New", ".M", "null")
    daemon.ask("ASSET.SAVE", "mine", "Block:New")
    assert daemon.get("Block:New") == mods.values()["Block:New"] == {"N": 1, "M": None}
    write_all(mods, {"a/Server/Blocks/Rock.patch": {"P": 1}})
    daemon.serves("Block:Rock", {"L": [1], "Gone": 1, "P": 1})
    assert "nothing was changed" in daemon.refusal("ASSET.PUT", "mine", "Block:New", '{"Parent": "No"}', "FORCE")


def test_imports_that_multiply_are_refused_quickly(mods):
    for level in range(15):
        mods.write(f"mods/a/Server/Blocks/K{level}.put", {"$Import": [f"K{level + 1}"] * 20} if level else {})
    write_all(mods, {"a/Server/Blocks/K15.json": {"N": 1}})
    mods.configure("patch_rules: mods\nlimits: {inherited_bytes: 1000000}")
    assert "limit" in mods.codes()


def test_no_real_patch_has_a_fault_of_its_own(game, shared):
    (game.folder / "assetd.yaml").unlink()
    problems = game.problems("--partial", "--mods", shared / "data/mods")
    assert {p["code"] for p in problems if p["code"].startswith("patch")} == {"patch-skipped"}
    assert all(p.get("excused") or "requirement" in p["message"] for p in problems if p["code"] == "patch-skipped")
