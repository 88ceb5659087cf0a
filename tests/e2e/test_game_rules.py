"""The game's rules on assets, file names, images and sounds."""
import json
import struct

import pytest

ERROR, WARNING = "error", "warning"
MINE = {"member-missing", "wrong-value", "game-rule", "letter-case", "member-dropped", "stray-operator", "image",
        "sound", "wrong-folder"}


@pytest.fixture
def hytale(game):
    game.configure("profile: hytale\npartial: true", packs="[]", stores="")
    game.mod("A")
    return game


def png(width, height):
    return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height) + b"\x08\x06\0\0\0"


def ogg(channels):
    return b"OggS".ljust(28, b"\0") + b"\x01vorbis\0\0\0\0" + bytes([channels]) + b"\x44\xac\0\0"


def event(*files, loops=False):
    return {"Layers": [{"Files": [f"Sounds/{file}.ogg" for file in files], "Looping": loops}]}


def box(height):
    return {"Min": {"X": 0, "Y": 0, "Z": 0}, "Max": {"X": 1, "Y": height, "Z": 1}}


def recipe(*benches, **members):
    return {"Input": [{"ItemId": "Gem"}], "BenchRequirement": list(benches), **members}


def assert_findings(game, table):
    """Each row has a path, its content, and a severity, a code and a field for each problem of it."""
    for path, content, *_ in table:
        game.write(f"mods/A/{path}", content)
    found = {}
    for problem in game.problems():
        if problem["code"] in MINE:
            found.setdefault(problem["file"].split("/", 2)[2], []).append(
                (problem["severity"], problem["code"], problem.get("field")))
    assert found == {path: expected for path, _, *expected in table if expected}


SINGLE = {"Type": "Single", "Item": {"ItemId": "Gem"}}
ASSETS = [
    ("Item/Recipes/Good", recipe({"Id": "Bench"}, KnowledgeRequired=True, TimeSeconds=2)),
    ("Item/Recipes/No_Input", {"TimeSeconds": 1}, (ERROR, "member-missing", None)),
    ("Item/Recipes/Blank", {}, (WARNING, "member-missing", None)),
    ("Item/Recipes/Child", {"Parent": "Good"}, (WARNING, "member-missing", None)),
    ("Item/Recipes/Known", recipe({"Type": "Processing", "Id": "Kiln"}, KnowledgeRequired=True),
     (ERROR, "game-rule", "KnowledgeRequired")),
    ("Item/Recipes/Two", recipe({"Type": "DiagramCrafting", "Id": "Desk"}, Output=[{"ItemId": "A"}, {"ItemId": "B"}]),
     (ERROR, "game-rule", "Output")),
    ("Item/Recipes/Slow", recipe({"Id": "Fieldcraft"}, TimeSeconds=0.5), (WARNING, "game-rule", "TimeSeconds")),
    ("Item/Recipes/Nothing", {"Input": [{}, {"Quantity": 2}]}, (WARNING, "member-missing", "Input[1]")),
    ("Item/Items/Cart", {"Recipe": recipe({"Type": "Crafting"})}, (ERROR, "member-missing", "BenchRequirement[0]")),
    ("Drops/Good", {"Container": {"Type": "Choice", "Containers": [{"Type": "Empty"}, SINGLE]}}),
    ("Drops/None", {}),
    ("Drops/Plugin", {"Container": {"Type": "Lucky"}}),
    ("Drops/Void", {"Container": {"Type": "Multiple", "Containers": [{"Type": "Empty"}]}},
     (ERROR, "game-rule", "Container")),
    ("Drops/Bare", {"Container": {"Type": "Choice", "Containers": [{"Type": "Single"}, {"Type": "Droplist"}]}},
     (ERROR, "member-missing", "Container.Containers[0]"), (ERROR, "member-missing", "Container.Containers[1]")),
    ("Drops/Swapped", {"Container": {"Type": "Single", "Item": {"ItemId": "A", "QuantityMin": 3, "QuantityMax": 2}}},
     (WARNING, "game-rule", "Container.Item.QuantityMin")),
    ("Item/Block/Hitboxes/Flat", {"Boxes": [box(1), box(0)]}, (ERROR, "game-rule", "Boxes[1].Max.Y")),
    ("Item/Block/Hitboxes/None", {"Boxes": []}, (ERROR, "wrong-value", "Boxes")),
    ("Models/Ghost", {"EyeHeight": 1}, (ERROR, "member-missing", None)),
    ("Models/Heir", {"Parent": "Sheep", "AnimationSets": {"Idle": {"Animations": []}}},
     (ERROR, "wrong-value", "AnimationSets.Idle.Animations")),
    ("Item/Interactions/Both", {"Type": "Parallel", "Interactions": ["A", "B"]}),
    ("Item/Interactions/Lone", {"Parent": "Both", "Interactions": ["A"]}, (ERROR, "wrong-value", "Interactions")),
    ("Item/Interactions/Gap", {"Type": "Simple", "Next": {"Type": "Serial", "Interactions": ["A", None]}},
     (ERROR, "wrong-value", "Interactions[1]")),
    ("Item/Interactions/Stat", {"Type": "ChangeStat", "StatModifiers": {}}, (ERROR, "wrong-value", "StatModifiers")),
    ("Item/Interactions/Pan", {"Type": "Simple", "Camera": {"ThirdPerson": [{"Time": 1}, {"Time": 1}]}},
     (ERROR, "game-rule", "Camera.ThirdPerson[1].Time")),
    ("Item/Items/Toy", {"Interactions": {"Use": {"Cooldown": {}}}}, (WARNING, "member-missing", None)),
    ("NPC/Spawn/Markers/Clock", {"RealtimeRespawn": True, "NPCs": [
        {"RealtimeRespawnTime": 5}, {"SpawnAfterGameTime": "P1D"},
        {"RealtimeRespawnTime": 5, "SpawnAfterGameTime": "P1D"}]},
     (ERROR, "game-rule", "NPCs[1]"), (WARNING, "game-rule", "NPCs[2]")),
    ("NPC/Spawn/Beacons/Low", {"YRange": [4, -4], "DayTimeRange": [22, 4]}, (ERROR, "game-rule", "YRange")),
    ("Environments/Short", {"WaterTint": "#1a2b3c80", "WeatherForecasts": {str(hour): [] for hour in range(23)}},
     (ERROR, "member-missing", "WeatherForecasts")),
    ("Item/Block/Blocks/Red", {"ParticleColor": "red", "Tint": ["#f00", "rgb(1,2,3)", "#ff000"]},
     (ERROR, "wrong-value", "ParticleColor"), (ERROR, "wrong-value", "Tint[2]")),
    ("Item/Block/Migrations/First", {}, (ERROR, "game-rule", None)),
    ("Item/Interactions/Open", {"Type": "Simple", "Effects": {"ItemPlayerAnimationsId": ""}},
     (ERROR, "wrong-value", "Effects.ItemPlayerAnimationsId")),
    ("Item/Items/Plain", {"BlockType": "", "Set": "", "Icon": "", "Recipe": {"Input": [{"ResourceTypeId": ""}]}},
     (ERROR, "wrong-value", "Icon")),
    ("Item/Items/Ruby", {"$Comment": {"Todo?": 1}, "Tags": {"C++": []}, "Sides": {"X+": 1}}),
    ("Item/Items/Heir", {"Parent": "ruby"}, (WARNING, "letter-case", "Parent")),
    ("Drops/Small", {"Container": {"Type": "Single", "Item": {"ItemId": "RUBY"}}},
     (WARNING, "letter-case", "Container.Item.ItemId")),
    ("Item/Items/Plus", {"$Requires": "T:B", "L+": [1], "BlockType": {"Opacity?": "Solid"}},
     (WARNING, "stray-operator", "$Requires"), (WARNING, "stray-operator", "L+"),
     (WARNING, "stray-operator", "Opacity?")),
]


def test_assets(hytale):
    assert_findings(hytale, [(f"Server/{path}.json", *rest) for path, *rest in ASSETS])


def test_file_names(hytale):
    case, folder = (WARNING, "letter-case", None), (WARNING, "wrong-folder", None)
    assert_findings(hytale, [
        ("Server/Item/Items/Tier_2.json", {}),
        ("Server/Item/Items/Tier_2.patch", {"Categories+": ["A"]}),
        ("Server/Item/Items/Red_ruby.json", {}, case),
        ("Server/Item/Items/Loud.JSON", {}, case),
        ("Server/Item/items/Low.json", {}, case),
        ("Server/Item/Items/Twice.json.json", {}, (WARNING, "game-rule", None)),
        ("Server/languages/en-US/a.lang", "a = b", folder),
        ("Common/Languages/en-US/b.lang", "a = b", folder),
        ("Common/Languages/en-US/avatarCustomization/c.lang", "a = b"),
        ("Common/UI/Page.ui", "Group {}", folder),
        ("Common/Item/Items/Lost.json", {}, folder),
        ("Server/Common/Icons/Lost.png", png(64, 64), folder),
    ])


def test_images_and_sounds(hytale):
    image, sound = (WARNING, "image", None), (WARNING, "sound", None)
    assert_findings(hytale, [
        ("Common/Items/32.png", png(32, 32)),
        ("Common/Icons/Items/Small.png", png(32, 32)),
        ("Common/Items/Wide.png", png(96, 32)),
        ("Common/Items/Odd.png", png(64, 63)),
        ("Common/Icons/Items/Sharp@2x.png", png(128, 128)),
        ("Common/Items/Empty.png", b"", image),
        ("Common/Items/Cut.png", png(32, 32)[:20], image),
        ("Common/Items/Photo.png", b"\xff\xd8\xff\xe0", image),
        ("Common/Items/Away.png", "version https://git-lfs.github.com/spec/v1\n", image),
        ("Server/Item/Items/Good.json", {"Icon": "Icons/Items/Sharp.png", "Texture": "Items/Wide.png"}),
        ("Server/Item/Items/Told_Once.json", {"Texture": "Items/Photo.png"}),
        ("Server/Item/Items/Odd.json", {"Icon": "Icons/Items/Small.png", "Texture": "Items/Odd.png",
                                        "BlockType": {"Textures": [{"Up": "Items/32.png", "All": "Items/Wide.png"}]}},
         (WARNING, "image", "Icon"), (WARNING, "image", "Texture"), (WARNING, "image", "Textures[0].All")),
        ("Common/Sounds/One.ogg", ogg(1)),
        ("Common/Sounds/Two.ogg", ogg(2)),
        ("Common/Sounds/Opus.ogg", b"OggS".ljust(28, b"\0") + b"OpusHead", sound),
        ("Server/Audio/SoundEvents/Mono.json", event("One")),
        ("Server/Audio/SoundEvents/Hum.json", event("One", loops=True)),
        ("Server/Audio/SoundEvents/Wide.json", event("One", "Two")),
        ("Server/Audio/SoundEvents/Heir.json", {"Parent": "Wide"}),
        ("Server/Audio/SoundEvents/Unsure.json", event("One", "Of_The_Game")),
        ("Server/Item/Block/Blocks/Good.json", {"AmbientSoundEventId": "Hum", "InteractionSoundEventId": "Mono"}),
        ("Server/Item/Block/Blocks/Bad.json", {"AmbientSoundEventId": "Mono", "InteractionSoundEventId": "Hum"},
         (ERROR, "sound", "AmbientSoundEventId"), (ERROR, "sound", "InteractionSoundEventId")),
        ("Server/Item/Interactions/Hit.json",
         {"Type": "Simple", "Effects": {"LocalSoundEventId": "Wide", "WorldSoundEventId": "Heir"}},
         (ERROR, "sound", "Effects.WorldSoundEventId")),
        ("Server/Audio/ItemSounds/Set.json", {"SoundEvents": {"Drag": "Mono", "Drop": "Wide", "Take": "Unsure"}},
         (ERROR, "sound", "SoundEvents.Drag")),
        ("Server/Audio/AmbienceFX/Cave.json", {"AmbientBed": {"Track": "Sounds/One.ogg"}},
         (ERROR, "sound", "AmbientBed.Track")),
    ])


def test_a_shop_uses_its_items_and_a_near_miss_is_shown(hytale):
    hytale.write("mods/A/Server/Item/Items/Red_Ruby.json", {})
    trade = {"Output": {"ItemId": "Red_Ruby"}, "Input": [{"ItemId": "Red_Rubi"}, {"ItemId": "Coin_Of_The_Game"}]}
    hytale.write("mods/A/Server/BarterShops/Gems.json", {"TradeSlots": [{"Type": "Pool", "Trades": [trade]}]})
    assert [(p["field"], p["suggestion"]) for p in hytale.problems() if not p.get("excused")] == [
        ("TradeSlots[0].Trades[0].Input[0].ItemId", "Red_Ruby")]
    assert "BarterShopAsset:Gems" in hytale.run("used-by", "Item:Red_Ruby").stdout


def test_a_key_of_a_later_mod_needs_a_dependency(hytale):
    hytale.write("mods/A/Server/Item/Items/Heir.json", {"Parent": "Template"})
    hytale.write(f"{hytale.mod('B')}/Server/Item/Items/Template.json", {})
    assert hytale.codes() == []
    hytale.mod("Game", Group="Hytale", Name="Hytale")
    assert hytale.codes().count("game-rule") == 1
    hytale.mod("A", Dependencies={"T:B": "*"})
    assert "game-rule" not in hytale.codes()


def test_findings_follow_edits_of_other_files(hytale):
    hytale.write("mods/A/Server/Item/Items/Cart.json", {"MaxStack": 1, "Armor": {"ArmorSlot": "Head"}})
    hytale.write(f"{hytale.mod('B')}/Server/Item/Items/Cart.json", {"Parent": "super", "MaxStack": 9})
    hytale.write("mods/A/Server/Audio/SoundEvents/Bell.json", event("Bell"))
    hytale.write("mods/A/Server/Projectiles/Dart.json", {"HitSoundEventId": "Bell"})
    hytale.common("Sounds/Bell.ogg", ogg(1), "mods/A")
    daemon = hytale.serve()
    assert daemon.codes() == []
    hytale.common("Sounds/Bell.ogg", ogg(2), "mods/A")
    daemon.until(lambda: daemon.codes() == ["sound"])
    hytale.common("Sounds/Bell.ogg", ogg(1), "mods/A")
    hytale.write("mods/A/Server/Item/Items/Cart.json",
                 {"MaxStack": 1, "Armor": {"ArmorSlot": "Head"}, "Quality": "Default", "Recipe": {"Input": []}})
    daemon.until(lambda: daemon.codes() == ["member-dropped"])
    assert "drops Quality, Recipe of" in json.dumps(hytale.problems())
    assert daemon.get("Item:Cart") == {"MaxStack": 9, "Armor": {"ArmorSlot": "Head"}}
