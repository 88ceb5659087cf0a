import csv
import json
import re
import subprocess

import yaml


def read_table(shared, name):
    with open(shared / "reference" / name) as file:
        return list(csv.DictReader(file, delimiter="\t"))


def item(game, key, value):
    game.write(f"base/Server/Item/Items/{key}.json", value)


def test_the_printed_profile_is_a_configuration_with_the_same_effect(hytale):
    item(hytale, "Door", {"BlockType": {"State": {"Definitions": {"Open": {}}}}, "Recipe": {}, "Quality": "X"})
    built_in = hytale.dump(), hytale.problems()
    hytale.configure(stores=hytale.run("profile", "hytale").stdout)
    assert (hytale.dump(), hytale.problems()) == built_in
    assert "BlockType:*Door_State_Definitions_Open" in built_in[0]


def test_a_recipe_is_generated_and_not_inherited(hytale):
    recipe = {"Input": [{"ItemId": "Unknown"}], "OutputQuantity": 4}
    item(hytale, "Plank", {"Recipe": recipe})
    item(hytale, "Dark_Plank", {"Parent": "Plank"})
    values = hytale.values()
    output = {"ItemId": "Plank", "Quantity": 4}
    assert values["CraftingRecipe:Plank_Recipe_Generated_0"] == {**recipe, "PrimaryOutput": output, "Output": [output]}
    assert values["Item:Plank"] == {"Recipe": recipe} and values["Item:Dark_Plank"] == {}
    assert sum(address.startswith("CraftingRecipe:") for address in values) == 1


def test_categories_icons_and_nested_drops(hytale):
    hytale.write("base/Server/Item/Category/CreativeLibrary/Blocks.json", {})
    hytale.write("base/Common/Icons/Items/Rock@2x.png", b"")
    item(hytale, "Rock", {"Categories": ["Blocks.Rocks", "Tools.Axes"], "Icon": "Icons/Items/Rock.png"})
    single = {"Type": "Single", "Item": {"ItemId": "Gem"}}
    hytale.write("base/Server/Drops/Ore.json",
                 {"Container": {"Type": "Multiple", "Containers": [{"Type": "Choice", "Containers": [single]}]}})
    assert [(p["severity"], p["field"]) for p in hytale.problems()] == [
        ("warning", "Container.Containers[0].Containers[0].Item.ItemId"), ("warning", "Categories[1]")]


def test_the_profile_has_the_stores_of_the_reference(game, shared):
    stores = yaml.safe_load(game.run("profile", "hytale").stdout)["stores"]
    rows = read_table(shared, "stores.tsv")
    assert list(stores) == [row["name"] for row in rows]
    for row in rows:
        store = stores[row["name"]]
        assert (store["path"], store.get("extension", ".json")) == (row["path"], row["extension"])
        assert ",".join(store.get("loads_after", [])) == row["loads_after"]
        assert ",".join(store.get("builtin", [])) == row["builtin_keys"]
        assert store.get("indexed", False) == (row["indexed"] == "yes")
        if row["indexed"] == "yes":
            assert store["placeholder"] == ("Unknown" if "Unknown" in row["builtin_keys"] else {})


def test_the_profile_has_the_field_rules_of_the_reference(game, shared):
    stores = yaml.safe_load(game.run("profile", "hytale").stdout)["stores"]
    by_key = set()
    for row in read_table(shared, "merge.tsv"):
        rule = stores[row["store"]]["fields"][row["field_path"]]
        assert rule["merge"] == "by-key" if row["rule"] == "map-merge" else rule["inherit"] is False
        by_key |= {(row["store"], row["field_path"])} if row["rule"] == "map-merge" else set()
    for row in read_table(shared, "fields.tsv"):
        fields, path = stores[row["store"]]["fields"], row["field_path"]
        rule, (kind, _, mode) = fields[path], row["kind"].partition(":")
        if kind == "file":
            assert rule["file"] and f"Common/{{{','.join(rule['under'])}}}/**{rule['extension']}" == row["target"]
        else:
            assert rule["contains" if mode else "ref"] == row["target"]
            assert rule.get("mode", "generate-id") == (mode.lower().replace("_", "-") or "generate-id")
            assert rule["missing"] == ("warn" if re.match("late|unchecked", row["note"]) else "error")
        for step in re.finditer(r"\.(\*|\{key\})", path):
            outer = path[:step.start()]
            assert fields[outer]["merge"] == ("by-key" if (row["store"], outer) in by_key else "replace")


def test_every_file_of_the_real_mods_is_accounted_for(game, shared):
    (game.folder / "assetd.yaml").unlink()
    mods = shared / "data/mods"
    daemon = game.serve("--partial", "--mods", mods)
    packs = {pack["path"]: pack["name"] for pack in daemon.json("PACK.LIST")}
    assert len(packs) == 15 and daemon.json("STATUS")["errors"] == 0

    served = covered = 0
    for store in daemon.json("STORE.LIST"):
        for file in mods.glob(f"*/Server/{store['path']}/**/*{store['extension']}"):
            address = f"{store['name']}:{file.stem}"
            if daemon.json("ASSET.INFO", address)["file"] == str(file):
                served += 1
            else:
                assert address in daemon.json("PACK.KEYS", packs[str(mods / file.relative_to(mods).parts[0])])
                covered += 1
    assert (served, covered) == (1804, 1)

    state = daemon.redis.keys(r"BlockType:\**_State_Definitions_*")[0]
    container = daemon.json("ASSET.INFO", state)["container"]
    assert state.split(":")[1] in daemon.get(container)["State"]["Definitions"].values()
    by_index = subprocess.run(["redis-cli", "-s", daemon.path, "GET", f"BlockType#{daemon.ask('INDEX.OF', state)}"],
                              capture_output=True, check=True)
    assert json.loads(by_index.stdout) == daemon.get(state)
    weapons = daemon.redis.smembers("Item@Type=Weapon")
    assert weapons and all("Weapon" in daemon.get(f"Item:{key}")["Tags"]["Type"] for key in weapons)
