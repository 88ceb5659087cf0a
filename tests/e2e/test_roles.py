"""NPC roles, prefabs, models and animations."""
import json

import pytest

ROLES = "base/Server/NPC/Roles"
WHOLE = {"Appearance": "Moth", "MaxHealth": 5, "NameTranslationKey": "server.moth", "MotionControllerList": []}
PARAMETERS = {"Speed": {"Value": 2}, "Gift": {"Value": "Gem"}, "Secret": {"Value": True, "Private": True},
              "Tools": {"Value": [], "TypeHint": "string"}, "Mood": {"Value": ""}}
TEMPLATE = {"Type": "Abstract", **WHOLE, "Parameters": PARAMETERS, "HotbarItems": {"Compute": "Tools"},
            "Instructions": [{"Reference": "Give", "Modify": {"What": {"Compute": "Gift"}}},
                             {"Reference": {"Compute": "Mood"}, "Interfaces": ["Mood"], "Nullable": True}]}
GIVE = {"Type": "Component", "Class": "Instruction", "Parameters": {"What": {"Value": ""}},
        "Content": {"Actions": [{"Type": "DropItem", "Item": {"Compute": "What"}}]}}


@pytest.fixture
def mod(hytale):
    """With an outline, so that nothing is in doubt."""
    hytale.write("game.json", {"format": "assetd-outline", "version": 1, "packs": ["Hytale:Hytale"],
                               "keys": {"ModelAsset": ["Moth"], "Item": ["Gem"], "BlockType": ["Stone"],
                                        "NPCRole": ["Template_Sheep"]}, "translations": ["server.moth"]})
    hytale.configure("profile: hytale\noutline: game.json", stores="")
    hytale.write(f"{ROLES}/Template.json", TEMPLATE)
    hytale.write(f"{ROLES}/Give.json", GIVE)
    hytale.write(f"{ROLES}/Leave.json", {**GIVE, "Parameters": {"_ImportStates": ["Gone"]}, "Content": {}})
    hytale.write(f"{ROLES}/Calm.json", {**GIVE, "Interface": "Mood"})
    return hytale


def variant(target="Template", **changes):
    return {"Type": "Variant", "Reference": target, "Modify": changes}


def generic(*instructions, **members):
    return {"Type": "Generic", **WHOLE, "Parameters": PARAMETERS, "Instructions": instructions, **members}


def state(name, **more):
    return {"Type": "State", "State": name, **more}


def assert_findings(game, files):
    """Each file has its content, and then nothing, or the severity and code, text at the place, and advice."""
    texts = {path: content if isinstance(content, str) else json.dumps(content, indent=1)
             for path, (content, *_) in files.items()}
    for path, text in texts.items():
        game.write(path, text)
    found = {}
    for problem in game.problems():
        found.setdefault(problem["file"], []).append(problem)
    for path, (_, *expected) in files.items():
        problems = found.pop(path, [])
        assert [f"{each['severity']} {each['code']}" for each in problems] == expected[:1], (path, problems)
        for problem in problems:
            assert texts[path].split("\n")[problem["line"] - 1][problem["column"] - 1:].startswith(expected[1]), problem
            assert expected[2] in problem["message"]
    assert found == {}


def assert_roles(game, *rows):
    assert_findings(game, {f"{ROLES}/Case_{number}.json": row for number, row in enumerate(rows)})


def test_modify_must_fit_the_parameters_of_its_target(mod):
    assert_roles(
        mod,
        (variant(Speed=3, Tools=[], Gift="gem", Mood="Calm"),),
        (variant("Template_Sheep", Anything=1),),
        (variant(Sped=3), "error role-modify", '"Sped"', 'did you mean "Speed"?'),
        (variant(Speed="3"), "error role-modify", '"3"', "is a number in Template, but a string here"),
        (variant(Secret=False), "error role-modify", '"Secret"', "Private"),
        (variant("Case_0", Speed=1), "error role-modify", '"Speed"', "that file itself declares"),
        (variant(Tools=["Gem", 1]), "error wrong-type", "[", "an array of one of these"),
        ({**variant(), "MaxHealth": 9}, "warning unknown-member", '"MaxHealth"', "under Modify"),
        (generic({"Reference": "Leave"}), "error role-modify", '"Leave"', "_ExportStates"),
    )


def test_a_name_is_judged_where_it_is_written_however_far_it_is_passed(mod):
    assert_roles(
        mod,
        (variant(Gift="Gemm"), "error ref-missing", '"Gemm"', 'no Item "Gemm" for Item; did you mean "Gem"?'),
        (variant(Tools=["Gem", "Droplist:Loot"]), "error ref-missing", '"Droplist:', 'no ItemDropList "Loot"'),
        (variant(Mood="Give"), "error role", '"Give"', 'Interface that is among ["Mood"]'),
        (variant(Mood="Clam"), "error ref-missing", '"Clam"', '"Calm"'),
        (variant("Template_Sheep", LovedItems=["Gem*", "Opal"]), "warning ref-missing", '"Opal"', "no Item"),
        (variant(_InteractionVars={"Hit": {"Interactions": [{"Parent": "Bite"}]}}), "error ref-missing", '"Bite"', ""),
        (generic(NameTranslationKey="server.mot"), "warning translation-missing", '"server.mot"', '"server.moth"'),
        (generic(Armor={"Compute": "['Gem', 'Hat']"}), "error ref-missing", '"[', '"Hat"'),
        ({**GIVE, "Parameters": {"What": {"Value": "Hat"}}}, "warning ref-missing", '"Hat"', "no Item"),
    )


def test_a_reference_must_suit_its_place(mod):
    local = {"Type": "Reference", "Name": "Rest"}
    assert_roles(
        mod,
        (variant("Case_1"), "error role", '"Case_1"', "circle"),
        (variant("Case_0"), "error role", '"Case_0"', "circle"),
        (variant("Case_0"),),
        (variant("Templat"), "error ref-missing", '"Templat"', 'did you mean "Template"?'),
        (variant("Give"), "error role", '"Give"', "is a Component"),
        (generic({"Sensor": {"Reference": "Give"}}), "error role", '"Give"', "this place needs Sensor"),
        (generic("Give"), "error role", '"Give"', '{"Reference": "Give"}'),
        (generic({"Actions": [{"Type": "ResetInstructions", "Instructions": ["Rest"]}]}),),
        (generic({"Reference": {"Compute": "'Give'"}}), "error role", "{", "Interfaces"),
        (generic(local, {"Reference": "Rest", "Local": True}),),
        (generic(local, {"Reference": "Nest", "Local": True}), "error role", '"Nest"', "Name"),
    )


def test_what_a_role_must_be_by_itself(mod):
    idle = {"Sensor": state("Idle"), "Actions": [state(".Nap")], "Instructions": [{"Sensor": state(".Nap")}]}
    assert_roles(
        mod,
        ("// A comment is fine here.\n" + json.dumps(variant()),),
        ("{'Type': 'Variant'}", "warning syntax", "'", "the game takes single quotes"),
        ('{"Type": "Variant" "Reference": "Template"}', "error syntax", '"Reference"', "comma"),
        (variant("Case_2", Speed=1),),
        ({"Type": "Varient"}, "error role", '"Varient"', '"Variant"'),
        ({"Type": "Generic", "Appearance": "Moth"}, "error member-missing", "{", '"MaxHealth", "MotionControllerList"'),
        (generic(MaxHealth=0), "error wrong-value", "0", "above 0"),
        (generic(Parameters={"A": 1}), "error role", '"A"', "Value"),
        (generic(Parameters={"A": {"Value": 1, "Privat": 1}}), "warning unknown-member", '"Privat"', '"Private"'),
        (generic(Parameters={"A": {"Value": []}}), "error role", "[]", "TypeHint"),
        (generic(idle, StartState="Idle"),),
        (generic(idle, {"Actions": [state("Idel")]}, StartState="Idle"), "error role-state", '"Idel"', '"Idle"'),
        (generic({"Sensor": state("Flee")}), "error role-state", '"Flee"', "nothing in this file sets"),
        (generic({"Sensor": state("Flee", IgnoreMissingSetState=True)}),),
    )


def test_expressions_are_typed(mod):
    def enabled(text):
        return generic({"Enabled": {"Compute": text}})

    faults = {"Sped > 1": '"Speed"', "Gift == 'a'": "not a string", "Speed && true": "a boolean", "Speed >": "a value",
              "mx(1, 2) > 1": '"max"', "min(1) > 1": "is 2, not 1", "(true": "')'", "isEmpty('a)": "never closed",
              "true false": "an operator", "(" * 100 + "true" + ")" * 100: "deeper"}
    assert_roles(
        mod,
        (enabled("-Speed ** 2 % .5 + 2e3 <= max(PI, random()) == !Secret || isEmptyStringArray([\"a\\\"\", Gift])"),),
        (enabled("Speed | 1"), "error wrong-type", "{", "takes a boolean, but has a number"),
        *((enabled(text), "error role-expression", '"' + text, advice) for text, advice in faults.items()),
    )


def test_assets_that_name_roles(mod):
    server = "base/Server"
    assert_findings(mod, {
        f"{ROLES}/Moth.json": (variant(),),
        f"{ROLES}/!Draft.json": ("{oops",),
        f"{ROLES}/NPCRole-Bee.json": (variant(),),
        f"{server}/NPC/Spawn/Beacons/A.json": ({"NPCs": [{"Id": "moth"}, {"Id": "Bee"}]},),
        f"{server}/NPC/Spawn/Beacons/B.json": ({"NPCs": [{"Id": "Mth"}]}, "error ref-missing", '"Mth"', '"Moth"'),
        f"{server}/NPC/Spawn/Beacons/C.json": ({"NPCs": [{"Id": "Template"}]}, "error role", '"Template"', "Abstract"),
        f"{server}/NPC/Groups/D.json": ({"IncludeRoles": ["$self", "Be*", "Ant"]}, "warning ref-missing", '"Ant"', ""),
        f"{server}/Item/Interactions/E.json": ({"Type": "Simple", "Next": {"Type": "SpawnNPC", "EntityId": "Ant"}},
                                               "warning ref-missing", '"Ant"', "EntityId"),
    })
    assert "BeaconNPCSpawn:A" in mod.run("used-by", "NPCRole:Moth").stdout


def test_prefabs_models_and_animations(mod):
    def prefab(*names, x=0, **more):
        return {"version": 8, "anchorX": 0, "anchorY": 0, "anchorZ": 0, **more,
                "blocks": [{"x": x, "y": 0, "z": 0, "name": name} for name in names]}

    rows = {
        ".prefab.json": [
            (prefab("50%Stone|Yaw=90"),),
            (prefab("Stoen"), "warning ref-missing", '"Stoen"', '"Stone"'),
            (prefab("101%Stone"), "error prefab", '"101', "0 to 100"),
            (prefab("Stone", "Stone"), "error prefab", "{", "an earlier block"),
            (prefab("Stone", x=40000), "error prefab", "{", "anchor"),
            (prefab(anchorY="1"), "error prefab", '"1"', "anchorY"),
        ],
        ".blockymodel": [
            ({"nodes": [{"children": [{}] * 254}]},),
            ({"nodes": [{"children": [{}] * 255}]}, "warning model", "{}", "255"),
            ({"nodes": [{"shape": {"type": "Box"}}]}, "warning model", '"Box"', '"box"'),
            ("{oops", "error syntax", "oops", ""),
        ],
        ".blockyanim": [
            ({"duration": 0, "nodeAnimations": {"Head": {"shapeVisible": [{"time": 5, "delta": False}]}}},),
            ({"duration": "60"}, "warning model", '"60"', "frames"),
        ],
    }
    assert_findings(mod, {f"base/{'Server/Prefabs' if 'prefab' in ending else 'Common'}/F{number}{ending}": row
                          for ending in rows for number, row in enumerate(rows[ending])})


def test_roles_count_as_users_even_when_broken(mod):
    mod.write(f"{ROLES}/Giver.json", variant(Gift="Gem"))
    mod.write(f"{ROLES}/Broken.json", '{"Type": "Generic", "Armor": ["Hat", "Gem"],')
    users = mod.run("used-by", "Item:Gem").stdout
    assert [name for name in ("Giver", "Broken", "Template", "Calm") if f"NPCRole:{name}," in users] == [
        "Giver", "Broken", "Template"]


def test_a_fault_towards_another_mod_only_warns(mod):
    library = mod.mod("Lib", Version="1.0.0")
    user = mod.mod("User", Dependencies={"T:Lib": ">=2.0.0"})
    mod.write(f"{library}/Server/NPC/Roles/Old.json", TEMPLATE)
    mod.write(f"{user}/Server/NPC/Roles/A.json", variant("Old", Newer=1))
    mod.write(f"{user}/Server/NPC/Roles/B.json", variant("Newer"))
    assert {(each["code"], each["severity"]) for each in mod.problems()} == {
        ("role-modify", "warning"), ("ref-missing", "warning"), ("pack-version", "warning")}


def test_a_role_is_judged_again_when_another_file_changes(mod):
    mod.write(f"{ROLES}/Moth.json", variant(Luck=1, Gift="Opal"))
    daemon = mod.serve()
    assert sorted(daemon.codes()) == ["ref-missing", "role-modify"]
    mod.write(f"{ROLES}/Template.json", {**TEMPLATE, "Parameters": {**PARAMETERS, "Luck": {"Value": 0}}})
    daemon.until(lambda: daemon.codes() == ["ref-missing"])
    mod.write("base/Server/Item/Items/Opal.json", {"TranslationProperties": {"Name": "server.moth"}})
    daemon.until(lambda: daemon.codes() == [])


def test_a_role_is_what_its_patches_make_of_it(mod):
    patches = mod.mod("Patches") + "/Server/NPC/Roles"
    mod.write(f"{ROLES}/Odd.json", generic(Armor=["Hat"]))
    mod.configure("profile: hytale\noutline: game.json\nignore_problems: [ref-missing:base]", stores="")
    assert_findings(mod, {
        f"{patches}/Template.patch": ({"Parameters": {"Luck": {"Value": 1}}},),
        f"{patches}/Lucky.json": (variant(Luck=2),),
        f"{patches}/Odd.patch": ({"Instructions+": [{"Reference": "Giv"}]}, "error ref-missing", '"Giv"', '"Give"'),
        f"{patches}/Give.patch": ({"Content": {"Enabled": {"Compute": "Who"}}}, "error role-expression", '"Who"', ""),
    })
