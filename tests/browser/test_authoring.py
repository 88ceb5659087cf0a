"""Creating, deleting, renaming and patching assets, and completion."""
import json

import pytest
from selenium.webdriver.common.keys import Keys

from browser import ON_TOP, SETTINGS, SLATE, field, in_both_browsers


def save(tab):
    tab.find("#source").send_keys(Keys.CONTROL, "s")
    tab.lists(".save-state", ["saved"])


@in_both_browsers
def test_a_search_that_finds_nothing_offers_to_create(game, workshop, tab):
    tab.open_with_token(workshop, "/")
    tab.press("/", "sound:Boom.json")
    tab.choose("a", "Create Boom.json")
    tab.shows(".form", "mine/Server/Sounds/Boom.json")
    tab.choose("button", "Open in the editor")
    tab.rewrite('{"Loud": true}')
    save(tab)
    assert workshop.get("Sound:Boom") == {"Loud": True}


@pytest.mark.parametrize("action, model, text", [
    ("New child", "Stone", '{\n  "Parent": "Stone"\n}\n'), ("Copy", "Slate", SLATE),
    ("Copy", "Layered", '{\n  "Parent": "Stone",\n  "Hard": 1,\n  "Sound": "Tap",\n  "A": 1.0,\n  "B": 2\n}\n'),
    ("Copy", "Moss", '{\n  "Hard": 6,\n  "Soft": true\n}\n')])
def test_a_child_and_a_copy_start_with_the_same_value(game, workshop, tab, action, model, text):
    game.block("Layered", {"Parent": "Stone", "A": 1.0})
    game.block("Layered", {"Parent": "super", "B": 2}, pack="mods/Green")
    game.write("base/Server/Blocks/Moss.patch", {"Hard": 6})
    workshop.ask("RELOAD")
    tab.open_with_token(workshop, f"/assets/Block/{model}")
    tab.choose("a", action)
    tab.fill("[name=key]", "stone")
    tab.shows(".notice", "exists already")
    tab.fill("[name=key]", "a/b")
    tab.shows(".notice", "cannot be a file's name")
    tab.fill("[name=key]", "Twin\n")
    tab.lists("#source", [text])
    save(tab)
    assert workshop.ask("GET", "Block:Twin") == workshop.ask("GET", f"Block:{model}")


@in_both_browsers
def test_deleting_shows_the_users_first_and_keeps_the_text(game, workshop, tab):
    game.block("Tile", {"Parent": "Slate"})
    workshop.ask("RELOAD")
    tab.open_with_token(workshop, "/assets/Block/Slate")
    tab.choose("a", "Delete")
    tab.lists('.relation[aria-label="Children"] a', ["Block:Tile"])
    tab.shows(".problem", "parent-missing")
    tab.shows(".notice", "will be served by the placeholder Block:Unknown")
    assert workshop.get("Block:Slate") == {"Hard": 1}
    tab.choose("button", "Delete anyway")
    tab.shows(".notice", "Slate.json is deleted")
    assert workshop.get("Block:Slate") is None
    tab.choose("button", "Bring its text back")
    save(tab)
    assert (game.folder / "mine/Server/Blocks/Slate.json").read_text() == SLATE


def test_deleting_an_override_shows_what_comes_back(game, workshop, tab):
    tab.open_with_token(workshop, "/delete/Block/Moss")
    tab.shows(".notice", "No writable pack has a file for it. It comes from T:Green")
    game.block("Moss", {"Hard": 9}, pack="mine")
    tab.shows(".notice", "The asset stays")
    assert tab.texts(field("Hard")) == ["2"]
    tab.choose("button", "Delete")
    workshop.serves("Block:Moss", {"Hard": 2, "Soft": True})


@in_both_browsers
def test_renaming_shows_the_users_and_the_plan_and_keeps_the_number(game, workshop, tab):
    game.block("Tile", {"Parent": "Slate"}, pack="mine")
    game.block("Roof", {"Parent": "Slate"})
    workshop.ask("RELOAD")
    number = workshop.ask("INDEX.OF", "Block:Slate")
    tab.open_with_token(workshop, "/assets/Block/Slate")
    tab.choose("a", "Rename")
    tab.lists(".relation a", ["Block:Roof", "Block:Tile"])
    tab.fill("[name=to]", "Stone\n")
    tab.shows(".notice", "This cannot be done")
    tab.fill("[name=to]", "Shale.json\n")
    tab.shows('[aria-label="Left to you"]', "a pack that is not writable")
    tab.shows('[aria-label="Edits"]', "Tile.json")
    assert workshop.get("Block:Shale") is None
    tab.choose("button", "Rename to Shale")
    tab.shows("[role=status]", "Renamed to Block:Shale. Something is left")
    assert workshop.ask("INDEX.OF", "Block:Shale") == number
    assert workshop.json("ASSET.INFO", "Block:Tile")["parent"] == "Shale"


@in_both_browsers
@pytest.mark.parametrize("rules", ["assetd", "mods"])
def test_a_change_to_a_mod_is_saved_as_a_patch_even_from_below(game, workshop, tab, rules):
    game.configure(f"{SETTINGS}patch_rules: {rules}", packs="[base, {path: mine, writable: true}]")
    workshop.ask("RELOAD")
    tab.open_with_token(workshop, "/edit/Block/Moss?pack=mine")
    tab.rewrite('{"Hard": 2, "Wet": {"Very": 1.0}}')
    tab.choose("button", "Make my change a patch")
    tab.lists("#source", ['{\n  "Wet": {\n    "Very": 1.0\n  },\n  "Soft": null\n}\n'])
    save(tab)
    assert workshop.get("Block:Moss") == {"Hard": 2, "Wet": {"Very": 1.0}}
    assert sorted(file.name for file in (game.folder / "mine/Server/Blocks").iterdir()) == ["Moss.patch", "Slate.json"]
    tab.choose("h1 a")
    tab.lacks(".strip")
    tab.choose(".layer a", "Open this patch")
    tab.shows("#source", "Very")
    tab.rewrite('{"Hard": 3} // harder')
    save(tab)
    assert workshop.get("Block:Moss") == {"Hard": 3, "Soft": True}
    tab.choose("a", "Delete")
    tab.choose("button", "Delete")
    workshop.serves("Block:Moss", {"Hard": 2, "Soft": True})


def test_a_patch_that_is_there_is_added_to_and_its_comments_stay(game, workshop, tab):
    patch = game.write("mine/Server/Blocks/Moss.patch", {"Wet": True})
    workshop.ask("RELOAD")
    tab.open_with_token(workshop, "/edit/Block/Moss")
    tab.rewrite('{"Parent": "super", "Hard": 4}')
    tab.click("button", "Make my change a patch")
    tab.shows("#source", "Wet")
    save(tab)
    assert json.loads(patch.read_text()) == {"Wet": True, "Hard": 4}

    patch.write_text('{"Wet": true} // damp')
    tab.click(".tab", "As its own file")
    tab.shows("#source", "super")
    tab.rewrite('{"Hard": 5}')
    tab.click("button", "Make my change a patch")
    tab.shows("#source", '// {\n//   "Hard": 5\n// }\n{"Wet": true} // damp')
    tab.shows(".notice", "so that text is kept too")
    tab.shows(".hint", "Also not saved:")


def test_a_patch_that_does_not_apply_is_not_called_good(game, workshop, tab):
    game.configure(SETTINGS, packs=ON_TOP)
    tab.open(workshop, "/edit/Block/Moss?patch=1")
    tab.rewrite('{"$Requires": "No:Such", "Hard": 3}')
    tab.shows(".trial .warning", "This patch is not applied")
    assert tab.texts(field("Hard")) == ["2"]


@in_both_browsers
def test_members_and_keys_are_completed(workshop, tab):
    tab.open(workshop, "/edit/Block/Slate")
    tab.fill("#source", '{"Name": "ü" "Sou')
    tab.lists(".offers code", ["Sound"])
    tab.press(Keys.DOWN, Keys.ENTER)
    tab.shows(".offers li", "Tap")
    tab.press(Keys.TAB)
    tab.has_focus("#source", '{"Name": "ü", "Sound": "Tap"')
    tab.press(', "Parent": ', Keys.CONTROL, " ")
    tab.shows('.offers [aria-selected="true"]')
    tab.click(".offers li", "Stone")
    tab.press("}")
    tab.lists(field("Hard"), ["1"])
    assert tab.texts("#source") == ['{"Name": "ü", "Sound": "Tap", "Parent": "Stone"}']


def test_an_offer_that_is_not_chosen_takes_neither_enter_nor_the_keyboard(workshop, tab):
    tab.open(workshop, "/edit/Block/Slate")
    tab.fill("#source", '{"Sou')
    tab.find(".offers")
    tab.press(Keys.ENTER)
    tab.lists("#source", ['{"Sou\n'])
    tab.press('"Sou')
    tab.find(".offers")
    tab.press(Keys.ESCAPE, Keys.TAB)
    tab.lacks("#source:focus, .offers")
