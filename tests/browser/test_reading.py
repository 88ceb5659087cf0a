"""Finding things, finding one's way back, and tables."""
import pytest
from selenium.webdriver.common.keys import Keys

from browser import field, in_both_browsers
from harness import STORES
from web import LISTEN

RECIPES = STORES + '      Recipe: {inherit: false, generates: {store: Loot, key: "${key}_Recipe"}}'


@in_both_browsers
def test_back_forward_and_a_reload_keep_the_place(game, tab):
    game.write("base/Server/Sounds/Tap.json", {f"T{n}": n for n in range(99)})
    game.block("Stone", {"Shut": {"A": 1}, **{f"F{n}": n for n in range(130)}, "Sound": "Tap"})
    tab.open(game.serve(listen=LISTEN), "/assets/Block/Stone")
    tab.click(".fold", "Shut")
    tab.click('[data-field="F60"] .origin')
    tab.click(".rest .more")
    link = field("Sound") + " a"
    tab.run("arguments[0].focus()", tab.find(link))
    first = tab.run("return scrollY")
    tab.press(Keys.ENTER)
    tab.click('[data-field="T90"] .origin')
    second = tab.run("return scrollY")

    def is_at_stone():
        tab.has_focus(link)
        assert tab.run("return scrollY") == pytest.approx(first, abs=2) and len(tab.texts(".history")) == 1
        assert tab.texts('.fold[aria-expanded="false"]') == ["Shut"]

    tab.driver.back()
    is_at_stone()
    tab.driver.refresh()
    is_at_stone()
    tab.driver.forward()
    tab.has_focus('[data-field="T90"] .origin[aria-expanded="true"]')
    assert tab.run("return scrollY") == pytest.approx(second, abs=2) and min(first, second) > 100


def test_the_caret_an_open_sub_scene_and_a_result_are_found_again(example, tab):
    tab.open(example, "/assets/Scene/Village")
    tab.choose(".entity .fold", "Smithy")
    tab.shows(".entities .entities", "Lantern")
    tab.driver.refresh()
    tab.shows(".entities .entities", "Lantern")
    tab.press("/", "ore")
    tab.lists("h1", ["4 assets"])
    tab.press(Keys.DOWN, Keys.DOWN, Keys.ENTER)
    tab.choose("a", "Edit")
    tab.run("arguments[0].focus(); arguments[0].setSelectionRange(3, 5)", tab.find("#source"))
    tab.run("history.go(-2)")
    tab.has_focus(".result", "Silver_Ore")
    tab.run("history.go(2)")
    tab.has_focus("#source")
    assert tab.run("return [source.selectionStart, source.selectionEnd]") == [3, 5]


@pytest.mark.parametrize("typed", ["Iron_Door", "iron door"])
def test_an_item_comes_before_its_block_and_its_recipe(game, tab, typed):
    game.configure(stores=RECIPES)
    game.write("base/Server/Items/Iron_Door.json", {"Block": {}, "Recipe": {}})
    game.write("base/Server/Sounds/Iron_Door_Slam.json", {})
    tab.open(game.serve(listen=LISTEN))
    tab.press("/", typed)
    tab.lists(".result .store", ["Item", "Block", "Sound", "Loot"])


def test_a_tag_with_a_space_is_found_and_pages_go_both_ways(game, tab):
    for number in range(120):
        game.block(f"B{number:03}", {"Tags": {"Type": ["Hard Rock"]}})
    tab.open(game.serve(listen=LISTEN))
    tab.press("/", "type=hard rock")
    tab.lists("h1", ["120 assets"])
    for label, first in ("Last", "B100"), ("Previous", "B050"), ("Previous", "B000"):
        tab.choose(".pager a", label)
        tab.until(lambda: tab.texts(".result .key")[0] == first)
    tab.choose(".result")
    tab.choose(".tag", "Type=Hard Rock")
    tab.lists("h1", ["120 assets"])


def test_long_values_are_shown_where_they_differ(game, tab):
    game.block("Stone", {})
    for name in "left", "right":
        game.block("Stone", {"Text": f"{'same ' * 100}{name}{' alike' * 100}"}, pack=game.mod(name))
    tab.open(game.serve(listen=LISTEN), "/packs")
    tab.lists(".conflict mark", ["left", "right"])
    assert all(len(text) < 200 for text in tab.texts(".conflict td"))
    tab.choose("button", "Show all")
    tab.shows(".conflict td", "same " * 100)


def test_a_recipe_that_is_still_served_is_not_called_lost(game, tab):
    game.configure(stores=RECIPES)
    game.write(f"{game.mod('a')}/Server/Items/Door.json", {"Recipe": {"Planks": 6}})
    game.write(f"{game.mod('b')}/Server/Items/Door.json", {})
    tab.open(game.serve(listen=LISTEN), "/packs")
    tab.shows(".conflict", "still served as Loot:Door_Recipe")
    assert tab.texts(".badge") == ["still served", "covers it"]
    game.write("mods/b/Server/Items/Door.json", {"Recipe": {"Planks": 1}})
    tab.lists(".conflict .badge", ["lost", "wins"] * 2)


def test_a_file_is_also_used_by_those_that_inherit_the_use(game, tab):
    game.common("T.png", "")
    game.common("U.png", "")
    game.block("Stone", {"Texture": "T.png"})
    game.block("Granite", {"Parent": "Stone"})
    game.block("Gneiss", {"Parent": "Granite"})
    game.block("Marble", {"Parent": "Stone", "Texture": "U.png"})
    tab.open(game.serve(listen=LISTEN), "/files/T.png")
    tab.lists(".relation a", ["Block:Stone", "Block:Granite", "Block:Gneiss"])
    assert tab.texts(".relation .badge") == ["inherited"] * 2


def test_a_scene_with_its_own_root_is_not_nested_in_itself(game, tab):
    game.configure(stores="stores: {Scene: {path: Scenes, extension: .hvescn}}")
    root = {"name": "House", "components": {"SceneRoot": {"scene_path": "Scenes/House.hvescn"}}}
    game.write("base/Server/Scenes/House.hvescn", {"scene": {"entities": [{**root, "children": [{"name": "Lamp"}]}]}})
    game.write("base/Server/Scenes/Town.hvescn", {"scene": {"entities": [{**root, "name": "Inn"}]}})
    daemon = game.serve(listen=LISTEN)
    tab.open(daemon, "/assets/Scene/House")
    assert tab.texts(".entity > :first-child") == ["House", "Lamp"] and tab.texts(".entity .badge") == ["root"]
    tab.open(daemon, "/assets/Scene/Town")
    tab.choose(".entity .fold", "Inn")
    tab.lists(".entity > :first-child", ["Inn", "House", "Lamp"])


@in_both_browsers
@pytest.mark.parametrize("section", ["indexes", "tables"])
def test_the_store_is_changed_by_keyboard_and_the_focus_stays(game, tab, section):
    game.configure(stores="stores:\n" + "".join(
        f"  {name}: {{path: {name}, indexed: true, placeholder: {{}}}}\n" for name in "ABC"))
    for store in "ABC":
        game.write(f"base/Server/{store}/In{store}.json", {})
    tab.open(game.serve(listen=LISTEN), f"/{section}/A")
    tab.run("arguments[0].focus()", tab.find("select"))
    for store in "BC":
        tab.press(Keys.DOWN)
        tab.lists("tbody a", [f"In{store}"])
        tab.has_focus("select", store)


def test_a_removed_number_names_its_placeholder(game, workshop, tab):
    number = workshop.ask("INDEX.OF", "Block:Slate")
    (game.folder / "mine/Server/Blocks/Slate.json").unlink()
    for path in "/indexes/Block", "/assets/Block/Slate", f"/?q=Block%23{number}", "/?q=slate", "/history":
        tab.open(workshop, path)
        tab.shows("main", "the placeholder Block:Unknown")


@pytest.mark.parametrize("path", ["/nowhere/at/all", "/v1/nothing", "/deploy/constructor", "/assets/No/Store"])
def test_an_unknown_address_has_a_way_back(workshop, tab, path):
    tab.open(workshop, path)
    tab.choose("main a", "Search the assets")
    tab.find(".result")


@in_both_browsers
def test_a_table_has_chosen_columns_a_filter_and_an_order(game, tab):
    for key, hardness in ("Clay", 2), ("Iron", 10), ("Stone", 9.0):
        game.block(key, {"Hard": hardness, "Max-Count": [len(key)]})
    game.block("Bad", "{")
    tab.open(game.serve(listen=LISTEN), "/?store=Block")
    tab.choose("a", "As a table")
    tab.shows("thead", '["Max-Count"]')
    tab.shows(".notice", "1 asset with no value could not be searched")
    tab.choose('[aria-label="Remove the column Solid"]')
    tab.fill("[name=filter]", "@.Hard >\n")
    tab.find("main [role=alert]")
    tab.fill("[name=filter]", "@.Hard > 2\n")
    tab.lists("tbody code", ["10", "[4]", "9.0", "[5]"])
    tab.choose("thead a", "Hard")
    tab.lists("tbody th", ["Stone", "Iron"])
    tab.has_focus("thead a", "Hard")
    tab.fill("[name=column]", "hard\n")
    tab.shows(".notice", "No row has hard")
    tab.driver.refresh()
    game.block("Clay", {"Hard": 3})
    tab.lists("tbody th", ["Clay", "Stone", "Iron"])
