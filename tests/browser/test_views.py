"""What each page shows, and getting there by keyboard."""
import pytest
from selenium.webdriver.common.keys import Keys

from browser import field
from harness import ROOT
from web import LISTEN


def relation(title):
    return f'.relation[aria-label="{title}"] a'


def test_search_by_keyboard_and_back(example, tab):
    tab.open(example, "/packs")
    tab.press("/", "block: ore")
    tab.lists(".result .key", ["Copper_Ore", "Silver_Ore"])
    tab.press(Keys.DOWN, Keys.DOWN)
    tab.has_focus(".result", "Silver_Ore")
    tab.press(Keys.UP, Keys.ENTER)
    tab.lists("h1", ["Block:Copper_Ore"])
    tab.press(Keys.TAB)
    tab.has_focus("h1 a", "Block")
    tab.driver.back()
    tab.lists(".result .key", ["Copper_Ore", "Silver_Ore"])
    assert tab.texts("#search") == ["block: ore"]
    tab.press("/", "pebble", Keys.ENTER)
    tab.lists("h1", ["Item:Pebble"])


def test_search_by_tag_and_store_with_icons(example, tab):
    tab.open(example, "/assets/Block/Granite")
    tab.click(".tag", "Type=Rock")
    tab.click(".stores a", "Block")
    tab.lists(".result .key", ["Copper_Ore", "Granite", "Silver_Ore", "Stone"])
    tab.until(lambda: len(tab.texts(".icon [data-size]")) == 4)
    assert tab.path == "/?tag=Type%3DRock&store=Block"


def test_generated_keys_come_last_also_across_pages(game, tab):
    for number in range(30):
        game.block(f"B{number:02}", {"States": {"On": {}}})
    tab.open(game.serve(listen=LISTEN), "/?q=block:b")
    assert len(tab.texts(".result")) == 30
    tab.fill("#search", "block")
    tab.lists("h1", ["62 assets"])
    keys = tab.texts(".result .key")
    tab.click(".pager a", "Next")
    tab.shows(".pager a", "First")
    assert keys + tab.texts(".result .key") == [
        *(f"B{n:02}" for n in range(30)), "Empty", "Unknown", *(f"*B{n:02}_States_On" for n in range(30))]


def test_fields_name_their_pack_and_link_to_what_they_name(example, tab):
    tab.open(example, "/assets/block/silver_ore")
    names = ["Hardness", "Tags.Type", "Frosted"]
    packs = [tab.find(f'[data-field="{name}"] .by') for name in names]
    assert [pack.text for pack in packs] == ["Hearthvale:DeepMines", "Hearthvale:Base", "Hearthvale:Winter"]
    assert len({pack.value_of_css_property("color") for pack in packs}) == 3
    tab.click('[data-field="Hardness"] .origin')
    tab.shows(".history", "Over 3 from Hearthvale:Base, inherited, in Block:Stone")
    assert tab.texts(relation("Parent")) == ["Block:Copper_Ore"]
    assert tab.texts(relation("Inline assets")) == ["Loot:Silver_Ore"]
    assert tab.texts(relation("Refers to")) == ["Sound:Ring", "Sound:Step_Stone"]
    tab.click(field("Sounds.Break.Sound") + " a")
    tab.lists(relation("Used by"), ["Block:Silver_Ore"])
    tab.click(".graph .users a")
    tab.click(field("Texture") + " a")
    tab.lists("h1", ["Common/Textures/Silver_Ore.png"])
    tab.find(".large-preview [data-size]")


def test_layers_stand_side_by_side(example, tab):
    tab.open(example, "/assets/Item/Pebble")
    assert tab.texts(".layer .pack") == ["Hearthvale:Base", "Hearthvale:Winter", "Hearthvale:DeepMines"]
    assert len(set(tab.run("return [...document.querySelectorAll('.layer')].map((e) => e.offsetTop)"))) == 1
    assert '"Kind+": ["Rubble"]' in tab.texts(".layer pre")[2]
    tab.click("button", "Show what each comes to")
    tab.shows(".layer pre", '["Material", "Throwable"]')


def test_numbers_and_order_are_as_served(game, tab):
    game.block("Stone", '{"b": 9223372036854775807, "2": 2.0, "1": [1e100, -0.5], "__proto__": {"code": "x"}}')
    daemon = game.serve(listen=LISTEN)
    tab.open(daemon, "/assets/Block/Stone")
    rows = tab.texts(".member")
    assert rows[:2] + rows[3:] == ["b: 9223372036854775807", "2: 2.0", "__proto__ {1}", 'code: "x"']
    assert "".join(tab.texts(".layer pre")[0].split()) == daemon.ask("GET", "Block:Stone")


def test_a_sound_plays_through_a_referenced_asset(game, tab):
    game.configure(stores="stores: {Sound: {path: Sounds, fields: {File: {file: true}}},"
                          " Block: {path: Blocks, fields: {Sound: {ref: Sound}}}}")
    game.common("Tap.wav", (ROOT / "examples/base/Common/Sounds/Creak.wav").read_bytes())
    game.write("base/Server/Sounds/Tap.json", {"File": "Tap.wav"})
    game.block("Stone", {"Sound": "Tap"})
    game.block("Bell", {"NoRule": "Tap.wav"})
    daemon = game.serve(listen=LISTEN)
    tab.open(daemon, "/assets/Block/Stone")
    tab.shows("figcaption", "through Sound:Tap")
    audio = tab.find("audio")
    tab.run("return arguments[0].play()", audio)
    tab.until(lambda: audio.get_property("currentTime") > 0)
    tab.open(daemon, "/assets/Block/Bell")
    tab.find("audio")


def test_a_scene_opens_its_sub_scenes_and_components(example, tab):
    tab.open(example, "/assets/Scene/Village")
    assert tab.texts(".entity > :first-child") == ["Sun", "Camera", "Square", "Old Well", "Smithy", "Inn"]
    tab.find(".entity .fold", "Smithy").send_keys(Keys.ENTER)
    tab.shows(".entities .entities .entities .entities", "Lantern")
    tab.click(".components", "Chest")
    tab.click(".component-values a", "Models/Chest.gltf")
    tab.shows(".file-text", '"asset"')


def test_packs_in_order_with_their_conflicts(game, tab):
    game.block("Stone", {"Hard": 1})
    game.block("Stone", {"Hard": 2}, pack=game.mod("a"))
    game.block("Stone", {"Hard": 3.0}, pack=game.mod("b"))
    tab.open(game.serve(listen=LISTEN), "/packs")
    assert tab.texts(".packs .pack") == ["base", "T:a", "T:b"]
    assert (tab.texts(".conflict .pack"), tab.texts(".conflict tbody code")) == (["T:a", "T:b"], ["Hard", "2", "3.0"])
    tab.click(".packs a", "T:a")
    tab.lists(".address-grid a", ["Block:Stone"])


def test_excused_problems_are_kept_apart_and_many_are_paged(game, tab):
    for number in range(60):
        game.block(f"B{number:02}", {"Sound": "Absent"})
    game.block("Broken", "{]")
    tab.open(game.serve("--partial", listen=LISTEN), "/problems")
    assert tab.texts(".problem .address") == ["Block:Broken"]
    tab.click(".tab", "Excused")
    tab.click(".pager a", "Next")
    tab.lists(".problem .address", [f"Block:B{number}" for number in range(50, 60)])
    tab.fill(".filter", "b07")
    tab.lists(".problem .address", ["Block:B07"])


def test_a_large_value_is_traced_only_on_request(game, tab):
    game.block("Wide", {**{f"F{number}": number for number in range(100)}, "Text": "x" * 300000})
    tab.open(game.serve(listen=LISTEN), "/assets/Block/Wide")
    assert tab.texts(".origin") == []
    tab.click("button", "Show who set each field")
    tab.shows(".origin", "base")


def test_huge_things_come_in_parts(game, tab):
    game.block("Root", {})
    game.block("Vast", {"Text": "x" * 100000, "List": list(range(20000)), **{f"F{n}": n for n in range(6000)}})
    daemon = game.serve(listen=LISTEN)
    daemon.ask("PACK.FILL", "many", *(word for n in range(10000) for word in (f"Block:C{n:04}", '{"Parent":"Root"}')))
    for path in "/assets/Block/Vast", "/packs/many", "/indexes/Block", "/assets/Block/Root":
        tab.open(daemon, path)
        assert tab.run("return document.querySelectorAll('*').length") < 2000 and len(tab.texts("main")[0]) < 20000
    tab.click(".relation .more", "9,992 left")
    assert len(tab.texts(relation("Children"))) == 208
    tab.open(daemon, "/indexes/Block?page=999")
    tab.shows(".pager", "10,001–10,004 of 10,004")
    tab.fill(".filter", "#1")
    tab.lists(".indexes td a", ["Unknown"])


@pytest.mark.parametrize("scheme, width", [("light", 700), ("dark", 700), ("light", 820), ("dark", 380)])
def test_every_view_fits_half_a_screen(example, tab, scheme, width):
    example.ask("ASSET.PUT", "Hearthvale:Base", "Item:Long_" + "Name_" * 20, '{"Parent": "Door"}')
    example.ask("GENERATION.ROLLBACK", 1)
    tab.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                               {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
    tab.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                               {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
    for path, heading in {"/": "assets", "/assets/Item/Door": "Door", "/edit/Item/Door": "Edit", "/indexes": "Indexes",
                          "/packs": "Packs", "/problems": "Problems", "/files/No.png": "No.png",
                          "/assets/No/No": "cannot be shown", "/edit": "No such page", "/new": "New",
                          "/delete/Item/Door": "Delete", "/rename/Block/Granite?to=Gneiss": "Rename",
                          "/history": "History", "/deploy": "Deploy", "/deploy/rollback/2": "Roll back",
                          "/tables/Block": "Table"}.items():
        tab.open(example, path)
        tab.shows("h1", heading)
        assert tab.run("return document.documentElement.scrollWidth <= document.documentElement.clientWidth"), path
    red = int(tab.run("return getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"))
    assert (red < 128) == (scheme == "dark")
