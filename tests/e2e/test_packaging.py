"""Manifests, and how mods are packaged and installed, as Hytale sees them."""
import json

import pytest

ERROR, WARNING = "error", "warning"
ITEM = "Server/Item/Items/Key.json"
CODE = {"Main": "ex.Plugin"}
ASSETS = {**CODE, "IncludesAssetPack": True}


@pytest.fixture
def hytale(game):
    game.configure("profile: hytale", packs="[]", stores="")
    return game


def pack(game, file, name, *paths, **manifest):
    files = {"manifest.json": {"Group": "T", "Name": name, **manifest}, **dict.fromkeys(paths, {})}
    game.archive(f"mods/{file}", files)


def findings(game, *arguments):
    """By the file name of the mod."""
    found = {}
    for problem in game.problems(*arguments):
        if problem["severity"] != "note":
            found.setdefault(problem["file"].split("/")[1], []).append((problem["severity"], problem["code"]))
    return found


REJECTED, DOUBTED = (ERROR, "manifest-rejected"), (WARNING, "manifest-rejected")
MANIFESTS = [
    ({"Version": "v1.2", "ServerVersion": "2026.03.26-89796e57b", "Authors": [{"Name": "A", "Chat": 1}], "Tool": {}},),
    ({"Version": "${version}", "ServerVersion": "@server@", "Description": None},),
    *(({"ServerVersion": text, "LoadBefore": {"T:X": text}},)
      for text in ["", "*", "0.5.x", "0.5.0", "=0.5.7", "^ 1.2.3", ">=0.5.0-pre.0 <0.6.0", "1.0.1 - 2.0.1 || ~3.1.1"]),
    ({"ServerVersion": "0.5.7"}, REJECTED),
    ({"ServerVersion": "2026.02.17"}, DOUBTED),
    ({"ServerVersion": ">= 0.5"}, DOUBTED),
    ({"OptionalDependencies": {"T:X": "^1 || 1.2.3"}}, REJECTED),
    ({"OptionalDependencies": {"T:X": "newest"}}, REJECTED),
    ({"OptionalDependencies": {"X": "*"}}, REJECTED),
    ({"Dependencies": []}, REJECTED),
    ({"Authors": ["x"]}, REJECTED),
    ({"Authors": "x"}, REJECTED),
    ({"Version": "1.0.0.1"}, REJECTED),
    ({"Name": None}, REJECTED),
    ({"IncludesAssetPack": "true"}, REJECTED),
    ({"SubPlugins": [{"Version": 1}]}, REJECTED, REJECTED),
    ({"DisableByDefault": True}, (WARNING, "unknown-member")),
    ({"LoadBefore": {"t:m0": "*"}}, (WARNING, "letter-case")),
    ({"DisabledByDefault": True, "Authors": ["x"]},),
]


def test_manifests(hytale):
    for number, (manifest, *_) in enumerate(MANIFESTS):
        hytale.mod(f"M{number}", **manifest)
    pack(hytale, "Built.zip", "Built", Version="${version}")
    assert findings(hytale) == {"Built.zip": [REJECTED], **{
        f"M{number}": expected for number, (_, *expected) in enumerate(MANIFESTS) if expected}}


def test_layouts(hytale):
    pack(hytale, "Good.jar", "Good", ITEM, "ex/Plugin.class", "defaults/Models/A.json", f"backup/{ITEM}", **ASSETS)
    pack(hytale, "Code.jar", "Code", "ex/server/Plugin.class", "config.json", **CODE)
    pack(hytale, "Deep.jar", "Deep", f"assets/{ITEM}", **ASSETS)
    pack(hytale, "Mute.jar", "Mute", ITEM, **CODE)
    pack(hytale, "Low.zip", "Low", "server/Item/Items/Low.json")
    pack(hytale, "Typo.zip", "Typo", "Server/Item/Items/Typo.json", "Commons/Any/A.png")
    hytale.archive("mods/Wrapped.zip", {"W/manifest.json": {"Name": "W"}, "W/Server/Item/Items/Wrapped.json": {}})
    hytale.write(f"{hytale.mod('Flat')}/Item/Items/Key.json", {})
    hytale.write("mods/Project/src/main/resources/manifest.json", {"Name": "Project"})
    hytale.write("mods/Data/Item/Items/Saved.json", {})
    hytale.write("mods/Other.rar", "")
    error, warning = [(ERROR, "packaging")], [(WARNING, "packaging")]
    assert findings(hytale) == {
        "Deep.jar": error, "Flat": error, "Wrapped.zip": error, "Low.zip": [(WARNING, "letter-case")],
        **dict.fromkeys(["Mute.jar", "Typo.zip", "Project", "Other.rar"], warning)}
    assert hytale.run("check").stdout.count(f"move it to {ITEM}") == 2
    assert "Item:Wrapped" in hytale.values()


def test_a_folder_that_is_nearly_a_stores_is_named_with_the_right_one(hytale):
    homes = {"Item/Block/BlockBoundingBoxes": "Item/Block/Hitboxes", "RootInteractions": "Item/RootInteractions",
             "Items/Tools": "Item/Items", "Iten/Items": "Item/Items", "Mine/Entity/Effects": "Entity/Effects",
             "Server/Drops": "Drops", "NPC/Role": "NPC/Roles", "Plugin/Models": None}
    for folder in homes:
        hytale.write(f"{hytale.mod('A')}/Server/{folder}/Key.json", {})
    assert {p["file"]: p["message"].split("move it to ")[1] for p in hytale.problems() if p["code"] != "unclaimed"} == {
        f"mods/A/Server/{folder}/Key.json": f"{home}, under Server/" for folder, home in homes.items() if home}


@pytest.mark.parametrize("old, new", [(CODE, CODE), (ASSETS, CODE), (CODE, ASSETS)])
def test_two_versions_of_a_plugin_are_both_named(hytale, old, new):
    pack(hytale, "Homes-1.jar", "Homes", Version="1", **old)
    pack(hytale, "Homes-2.jar", "Homes", Version="2", **new)
    [problem] = [problem for problem in hytale.problems() if problem["severity"] == ERROR]
    assert "Homes-1.jar" in problem["message"] and "Homes-2.jar" in problem["message"]
    hytale.configure("profile: hytale\ndisable_mods: [Homes-1.jar]", packs="[]", stores="")
    assert findings(hytale) == {}


def test_sub_plugins_and_empty_groups_meet_dependencies_and_give_the_order(hytale):
    hytale.mod("A", Dependencies={"T:Doors": "^2.0.0"})
    hytale.mod("B", Dependencies={":Locks": "*", "U:Keys": "*"})
    hytale.mod("Locks", Group="")
    hytale.mod("Z", LoadBefore={":Locks": "*"})
    pack(hytale, "Homes.jar", "Homes", Version="1", SubPlugins=[{"Name": "Doors", "Version": "2.1"}], **ASSETS)
    pack(hytale, "Tools.jar", "Tools", SubPlugins=[{"Group": "U", "Name": "Keys"}], **CODE)
    assert findings(hytale) == {}
    assert hytale.serve().packs() == ["T:Homes", "T:Z", "Locks", "T:A", "T:B"]


def test_an_absent_mod_is_shown_under_partial_and_fails_nothing(hytale):
    hytale.mod("A", Dependencies={"T:Library": "*"})
    pack(hytale, "Code.jar", "Code", Dependencies={"T:Off": "*"}, **CODE)
    pack(hytale, "Off.jar", "Off", DisabledByDefault=True, **CODE)
    result = hytale.run("check", "--partial", "--strict")
    assert result.returncode == 0 and '"T:Library"' in result.stdout
    assert findings(hytale) == dict.fromkeys(["A", "Code.jar"], [(ERROR, "pack-missing")])


def test_removing_a_required_mod_breaks_its_dependants(hytale):
    def diff(*arguments):
        result = hytale.run("diff", "--partial", "--json", *arguments)
        answer = json.loads(result.stdout)
        return result.returncode, answer["broken"], answer.get("broken_mods")

    pack(hytale, "Code.jar", "Code", **CODE)
    hytale.mod("Bare", Dependencies={"T:Code": "*", "T:Never": "*"})
    hytale.write(f"{hytale.mod('Lib')}/Server/Item/Items/Base.json", {"MaxStack": 5})
    hytale.write(f"{hytale.mod('User', Dependencies={'T:Lib': '*'})}/Server/Item/Items/Own.json", {})
    hytale.write(f"{hytale.mod('Z')}/Server/Item/Items/Child.json", {"Parent": "Base"})
    hytale.write("mods/Z/Server/Item/Items/Grandchild.json", {"Parent": "Child"})
    assert diff("--without", "T:Lib") == (1, ["Item:Child", "Item:Grandchild", "Item:Own"], ["T:User"])
    assert diff("--without", "T:Code") == diff("--without", "Code.jar") == (1, [], ["T:Bare"])
    assert diff("--without", "T:Z") == (0, [], None)
    pack(hytale, "../Code-2.jar", "Code", **CODE)
    assert '"pack-duplicate"' not in hytale.run("diff", "--json", "--with", "Code-2.jar").stdout


def test_a_daemon_sees_a_layout_mended(hytale):
    hytale.write(f"{hytale.mod('A')}/Item/Items/Key.json", {})
    daemon = hytale.serve()
    assert daemon.codes() == ["packaging"]
    (hytale.folder / "mods/A/Server").mkdir()
    (hytale.folder / "mods/A/Item").rename(hytale.folder / "mods/A/Server/Item")
    daemon.until(lambda: daemon.codes() == [])
    (hytale.folder / "mods/A/Server").rename(hytale.folder / "mods/A/Sever")
    daemon.until(lambda: daemon.codes() == ["packaging"])
