"""Saving into a writable pack, without losing the user's text or the disk's."""
import pytest
from selenium.webdriver.common.keys import Keys

from browser import field
from web import LISTEN

PACKS = "[base, {path: mine, writable: true}]"
SLATE = '{"Hard": 1} // soft'


@pytest.fixture
def daemon(game):
    game.write("token", "sesame")
    game.configure("token_file: token", packs=PACKS)
    game.write("base/Server/Sounds/Tap.json", {})
    game.block("Stone", {"Hard": 1, "Sound": "Tap"})
    game.block("Slate", SLATE, pack="mine")
    return game.serve(listen=LISTEN)


def on_disk(game, key):
    return (game.folder / f"mine/Server/Blocks/{key}.json").read_bytes().decode()


def save_with_token(tab):
    tab.click("button", "Save")
    tab.has_focus(".token input")
    tab.press("sesame", Keys.ENTER)


def edit_slate(tab, daemon, text):
    tab.open(daemon, "/edit/Block/Slate")
    tab.lists("#source", [SLATE])
    tab.fill("#source", text)


def test_an_override_shows_its_problems_before_it_is_saved(game, daemon, tab):
    tab.open(daemon, "/assets/Block/Stone")
    tab.click("a", "Edit")
    tab.shows("#source", '"Parent": "super"')
    tab.fill("#source", '{"Parent": "super",\n"Sound": "Tpa"}')
    tab.lists(".problem .source mark", ['"Tpa"'])
    tab.find('.primary[aria-disabled="true"]')
    tab.click("button", "Go to line 2")
    tab.press(Keys.DELETE * 5, '"Tap", /* mine */ "Hard": 2.0')
    tab.lists(field("Hard"), ["2.0"])
    assert daemon.generation() == 1
    save_with_token(tab)
    tab.lists(".save-state", ["saved"])
    assert on_disk(game, "Stone") == '{"Parent": "super",\n"Sound": "Tap", /* mine */ "Hard": 2.0}'

    tab.fill("#source", '{"Hard": 3}')
    tab.press(Keys.CONTROL, "s")
    daemon.serves("Block:Stone", {"Hard": 3})


def test_a_new_asset_is_created(game, daemon, tab):
    tab.open(daemon, "/assets/Block/a%20%25%3F%23")
    tab.click("a", "Create")
    tab.fill("#source", '{"Hard": 4}')
    save_with_token(tab)
    daemon.serves("Block:a %?#", {"Hard": 4})


def test_an_inline_asset_points_to_its_container(example, tab):
    tab.open(example, "/edit/Action/*Unwrap_Steps_0")
    tab.click(".notice a", "Action:Unwrap")
    tab.shows("#source", "Sequence")


def test_line_ends_are_kept(game, daemon, tab):
    game.block("Slate", '{\r\n"Hard": 2}', pack="mine")
    daemon.serves("Block:Slate", {"Hard": 2})
    tab.open(daemon, "/edit/Block/Slate")
    tab.fill("#source", '{\n"Hard": 3}')
    save_with_token(tab)
    tab.lists(".save-state", ["saved"])
    assert on_disk(game, "Slate") == '{\r\n"Hard": 3}'


def test_a_file_that_is_not_text_is_not_passed_off_as_whole(game, daemon, tab):
    tab.open(daemon, "/edit/Block/Slate")
    game.block("Slate", b'{"Name": "\xe9"}', pack="mine")
    tab.shows(".notice", "A save replaces it")


def test_an_untouched_text_follows_the_disk_and_a_typed_one_does_not(game, daemon, tab):
    tab.open(daemon, "/edit/Block/Slate")
    game.block("Slate", '{"Hard": 2}', pack="mine")
    tab.lists("#source", ['{"Hard": 2}'])
    tab.fill("#source", '{"Hard": 3}')
    game.block("Slate", '{"Hard": 4}', pack="mine")
    tab.lists(".disk-conflict pre", ['{"Hard": 4}'])
    tab.has_focus("#source", '{"Hard": 3}')
    tab.find('.primary[aria-disabled="true"]')
    tab.click("button", "Keep my text")
    save_with_token(tab)
    daemon.serves("Block:Slate", {"Hard": 3})


@pytest.mark.parametrize("theirs", ['{"Hard": 1} // only the comment differs', '{"Hard": 9}'])
def test_a_save_does_not_overwrite_an_edit_that_the_daemon_has_not_seen(game, tab, theirs):
    game.write("token", "sesame")
    game.configure("token_file: token\nwatch: off", packs=PACKS)
    game.block("Slate", SLATE, pack="mine")
    edit_slate(tab, game.serve(listen=LISTEN), '{"Hard": 2}')
    tab.lists(field("Hard"), ["2"])
    tab.click("button", "Save")
    tab.has_focus(".token input")
    # A load that was still under way would find the edit before the save does.
    tab.find("#page[aria-busy=false]")
    game.block("Slate", theirs, pack="mine")
    tab.press("sesame", Keys.ENTER)
    tab.lists(".disk-conflict pre", [theirs])
    assert (on_disk(game, "Slate"), tab.texts("#source")) == (theirs, ['{"Hard": 2}'])
    tab.click("button", "Take the disk")
    tab.lists("#source", [theirs])


def test_typed_text_outlasts_navigation_and_a_reload(daemon, tab):
    edit_slate(tab, daemon, '{"Hard": unfinished')
    tab.click("#bar a", "Packs")
    tab.shows("h1", "Packs")
    tab.driver.refresh()
    tab.click(".strip a", "Block:Slate")
    tab.lists("#source", ['{"Hard": unfinished'])
    tab.click("button", "Discard")
    tab.driver.switch_to.alert.accept()
    tab.lists("#source", [SLATE])


def test_each_pack_has_its_own_draft(daemon, tab):
    daemon.ask("PACK.CREATE", "memory")
    edit_slate(tab, daemon, '{"Hard": 2}')
    tab.click("option", "memory")
    tab.shows("#source", "super")
    tab.fill("#source", '{"Hard": 3}')
    save_with_token(tab)
    daemon.serves("Block:Slate", {"Hard": 3})
    tab.click("a", "Block:Slate in mine")
    tab.lists("#source", ['{"Hard": 2}'])


def test_a_save_that_brings_an_error_must_be_insisted_on(game, daemon, tab):
    game.block("Slate", {"States": {"Wet": {}}}, pack="mine")
    game.block("Mud", {"Parent": "*Slate_States_Wet"})
    daemon.until(lambda: daemon.get("Block:Mud") is not None)
    tab.open(daemon, "/edit/Block/Slate")
    tab.fill("#source", '{"Hard": 2}')
    tab.shows(".problem", "parent-missing")
    save_with_token(tab)
    tab.click("button", "Save anyway")
    daemon.serves("Block:Slate", {"Hard": 2})


def test_it_explains_what_to_configure(game, tab):
    game.block("Slate", SLATE, pack="mine")
    tab.open(game.serve(listen=LISTEN), "/edit/Block/Slate")
    tab.shows(".card", "writable: true")
    game.configure(packs=PACKS)
    tab.fill("#source", '{"Hard": 2}')
    tab.click("button", "Save")
    tab.shows(".notice", "--token-file")
    assert tab.texts("#source") == ['{"Hard": 2}']
