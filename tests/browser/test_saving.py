"""The editor loses nothing, and claims nothing untrue."""
import json
import re

import pytest
from selenium.webdriver.common.keys import Keys

from browser import ON_TOP, SETTINGS, SLATE, TOKEN, field, in_both_browsers
from harness import STORES

BELOW = "[base, {path: mine, writable: true}]"
PROTOCOL_WORDS = re.compile(r"FORCE|IFVERSION|AUTH|NOPERM|READONLY|CONFLICT|INVALID|[A-Z]{4,}\.[A-Z]{3,}")


def file_of(game, key="Slate"):
    return game.folder / f"mine/Server/Blocks/{key}.json"


def save(tab, state="saved"):
    tab.press(Keys.CONTROL, "s")
    tab.lists(".save-state", [state])


def restart(game, daemon):
    return game.serve(listen=["unix:s", f"http:127.0.0.1:{daemon.http_port}"])


@in_both_browsers
def test_saving_the_starting_text_keeps_what_is_not_inherited(game, workshop, tab):
    game.configure(SETTINGS, packs=ON_TOP, stores=STORES + "      Rare: {inherit: false}")
    game.write("mods/Green/Server/Items/Gem.json", '{"Rare": true, /* shiny */ "Block": {"Hard": 9}}')
    workshop.until(lambda: workshop.get("Item:Gem"))
    workshop.ask("RELOAD")
    before = workshop.values()
    tab.open(workshop, "/assets/Item/Gem")
    tab.choose("a", "Edit")
    tab.shows("#source", "shiny")
    tab.shows(".trial", "Saving changes no served value")
    tab.press(Keys.CONTROL, "s")
    tab.has_focus(".token input")
    tab.press(TOKEN, Keys.ENTER)
    tab.lists(".save-state", ["saved"])
    assert workshop.json("ASSET.INFO", "Item:Gem")["pack"] == "mine" and workshop.values() == before


def test_a_file_below_a_mod_is_said_to_be_covered_and_the_advice_works(game, workshop, tab):
    game.configure(SETTINGS, packs=BELOW)
    workshop.until(lambda: workshop.packs()[-1] == "T:Green")
    tab.open_with_token(workshop, "/edit/Block/Moss?pack=mine")
    tab.rewrite('{"Hard": 7}')
    tab.shows(".covered", "T:Green loads later, and has this asset too. The value in this file is not served.")
    assert tab.texts(field("Hard")) == ["2"]
    save(tab, "saved, but covered")
    tab.lacks(".notice.good")
    advice = tab.texts(".covered pre")[0].split("- ")[1]
    game.configure(SETTINGS, packs=f"[base, {advice}]")
    workshop.serves("Block:Moss", {"Hard": 7})
    tab.lists(".save-state", ["saved"])
    tab.lacks(".covered")


@pytest.mark.parametrize("rules", ["assetd", "mods"])
def test_the_preview_has_the_patches(game, workshop, tab, rules):
    game.configure(f"{SETTINGS}patch_rules: {rules}", packs=ON_TOP)
    game.write("mods/Green/Server/Blocks/Slate.patch", {"Hard": 5, "Wet": True})
    workshop.ask("RELOAD")
    tab.open_with_token(workshop, "/edit/Block/Slate")
    tab.rewrite('{"Hard": 2, "Dark": true}')
    tab.lists(".trial .member", ["Hard: 5", "Dark: true", "Wet: true"])
    tab.shows(".trial header", "with 1 other patch")
    save(tab)
    assert workshop.get("Block:Slate") == {"Hard": 5, "Dark": True, "Wet": True}


@pytest.mark.parametrize("watch", ["auto", "off"])
def test_a_change_to_a_file_that_is_not_unicode_is_a_conflict(game, workshop, tab, watch):
    game.configure(f"{SETTINGS}watch: {watch}", packs=ON_TOP)
    file_of(game).write_bytes(b'{"Name": "\xe9", "Hard": 1}')
    workshop.ask("RELOAD")
    tab.open_with_token(workshop, "/edit/Block/Slate")
    tab.lists("#source", ['{"Name": "\ufffd", "Hard": 1}'])
    tab.find('.primary[aria-disabled="true"]')
    tab.rewrite('{"Name": "e"}')
    theirs = b'{"Name": "\xe8", "Hard": 1}'
    file_of(game).write_bytes(theirs)
    tab.press(Keys.CONTROL, "s")
    tab.find(".disk-conflict")
    assert file_of(game).read_bytes() == theirs
    tab.choose("button", "Keep my text")
    save(tab)
    assert workshop.get("Block:Slate") == {"Name": "e"}


@in_both_browsers
def test_dropping_mine_can_be_undone(game, workshop, tab):
    tab.open(workshop, "/edit/Block/Slate")
    tab.rewrite('{"Hard": 3}')
    file_of(game).write_text('{"Hard": 4}')
    tab.choose("button", "drop mine")
    tab.has_focus("#source", '{"Hard": 4}')
    tab.choose("button", "Bring it back")
    tab.has_focus("#source", '{"Hard": 3}')
    tab.lists(".disk-conflict pre", ['{"Hard": 4}'])


def test_a_draft_stays_in_sight_without_its_store_or_pack(game, workshop, tab):
    workshop.ask("STORE.REGISTER", "Spell", "{path: Spells}")
    tab.open(workshop, "/edit/Spell/Fire")
    tab.rewrite('{"Heat": 9}')
    workshop.ask("STORE.UNREGISTER", "Spell")
    tab.lists("textarea.kept", ['{"Heat": 9}'])
    tab.driver.refresh()
    tab.choose("button", "Copy the text")
    tab.press(Keys.TAB)
    tab.find("#search").send_keys(Keys.CONTROL, "v")
    tab.lists("#search", ['{"Heat": 9}'])
    tab.click(".strip a", "Spell:Fire")
    workshop.ask("STORE.REGISTER", "Spell", "{path: Spells}")
    tab.lists("#source", ['{"Heat": 9}'])
    game.configure(SETTINGS, packs="[base, mine]")
    tab.shows(".refusal", "this pack is not writable")
    assert tab.texts("textarea.kept") == ['{"Heat": 9}'] and not PROTOCOL_WORDS.search(tab.texts("main")[0])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_the_mark_the_encoding_and_the_line_ends_stay(game, workshop, tab, encoding):
    file_of(game).write_bytes('\ufeff{\r\n"Hard": 2}'.encode(encoding))
    workshop.serves("Block:Slate", {"Hard": 2})
    tab.open_with_token(workshop, "/edit/Block/Slate")
    tab.rewrite('{\n"Name": "é"}')
    save(tab)
    assert file_of(game).read_bytes() == '\ufeff{\r\n"Name": "é"}'.encode(encoding)


def test_a_file_name_is_taken_for_its_key(game, workshop, tab):
    tab.open_with_token(workshop, "/assets/Block/Gold.JSON")
    tab.click("a", "Create")
    tab.lists("h1", ["Edit Block:Gold"])
    save(tab)
    assert sorted(file.name for file in file_of(game).parent.iterdir()) == ["Gold.json", "Slate.json"]


def test_a_comment_moves_a_problem_and_shows_in_the_editor(game, workshop, tab):
    file_of(game).write_text('{"Sound": "Tpa"}')
    tab.open(workshop, "/problems")
    tab.shows(".problem .place", "Slate.json:1:")
    generation = workshop.generation()
    file_of(game).write_text('// why\n{"Sound": "Tpa"}')
    tab.shows(".problem .place", "Slate.json:2:")
    assert workshop.generation() == generation
    tab.open(workshop, "/edit/Block/Slate")
    file_of(game).write_text('// how\n{"Sound": "Tpa"}')
    tab.shows("#source", "// how")
    tab.rewrite('// a\n// b\n{"Sound": "Tpa"}')
    tab.shows(".problem", "Go to line 3")


def test_messages_go_when_they_stop_being_true(game, workshop, tab):
    tab.open_with_token(workshop, "/edit/Block/Slate")
    tab.rewrite('{"Hard": 2}')
    file_of(game).unlink()
    tab.shows(".disk-conflict", "The file was removed")
    file_of(game).write_text(SLATE)
    tab.lacks(".disk-conflict")

    workshop.stop()
    tab.press(Keys.CONTROL, "s")
    tab.shows(".refusal", "it is not known whether this was saved")
    daemon = restart(game, workshop)
    tab.lacks("[role=alert]")
    save(tab)
    assert daemon.get("Block:Slate") == {"Hard": 2} and "Not saved" not in tab.texts("body")[0]
    file_of(game).write_text('{"Hard": 8}')
    tab.lists("#source", ['{"Hard": 8}'])
    assert tab.texts(".save-state") == [""]


def test_a_refusal_is_in_plain_words_and_goes_with_its_cause(game, workshop, tab):
    file_of(game).write_text(json.dumps({"States": {"Wet": {}}}))
    mud = game.block("Mud", {"Parent": "*Slate_States_Wet"})
    workshop.until(lambda: workshop.get("Block:Mud") is not None)
    tab.open_with_token(workshop, "/edit/Block/Slate")
    tab.rewrite('{"Hard": 2}')
    tab.press(Keys.CONTROL, "s")
    tab.shows(".refusal", "Not saved: base/Server/Blocks/Mud.json")
    assert tab.texts(".refusal button") == ["Save anyway", "Copy the text"]
    assert not PROTOCOL_WORDS.search(tab.texts("main")[0])
    mud.unlink()
    tab.lacks(".refusal")
    save(tab)


def test_a_write_that_the_disk_refuses_can_be_tried_again(game, workshop, tab):
    tab.open_with_token(workshop, "/edit/Sound/Boom")
    tab.rewrite('{"Loud": true}')
    obstacle = game.write("mine/Server/Sounds", "a file where a folder must be")
    tab.press(Keys.CONTROL, "s")
    tab.shows(".refusal", "Boom.json")
    tab.lists("textarea.kept", ['{"Loud": true}'])
    assert not PROTOCOL_WORDS.search(tab.texts("main")[0])
    obstacle.unlink()
    tab.shows("#source", "Loud")
    tab.find("#source").send_keys(Keys.CONTROL, "s")
    workshop.serves("Sound:Boom", {"Loud": True})
    tab.lacks(".refusal")


@pytest.mark.parametrize("key, code", [("s", "KeyS"), ("S", "KeyS"), ("ы", "KeyS"), ("s", "Semicolon")])
def test_ctrl_s_saves_from_anywhere_on_any_layout(workshop, tab, key, code):
    tab.open_with_token(workshop, "/edit/Block/Slate")
    tab.rewrite('{"Hard": 2}')
    tab.run("document.activeElement.blur()")
    tab.driver.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": "keyDown", "modifiers": 2, "key": key, "code": code})
    workshop.serves("Block:Slate", {"Hard": 2})


@in_both_browsers
@pytest.mark.parametrize("reads_need_it", ["true", "false"])
def test_a_new_token_is_asked_for_and_the_draft_is_kept(game, workshop, tab, reads_need_it):
    tab.open_with_token(workshop, "/edit/Block/Slate")
    tab.rewrite('{"Hard": 2}')
    workshop.stop()
    game.write("token", "barley")
    game.configure(f"{SETTINGS}require_token: {reads_need_it}", packs=ON_TOP)
    restart(game, workshop)
    if reads_need_it == "false":
        tab.press(Keys.CONTROL, "s")
    tab.find(".token")
    assert tab.texts("textarea") == ['{"Hard": 2}']
    tab.fill(".token input", "barley\n")
    tab.lacks(".token")
    tab.find("#source").send_keys(Keys.CONTROL, "s")
    tab.lists(".save-state", ["saved"])
    tab.lists(".connection", ["Live"])
    assert file_of(game).read_text() == '{"Hard": 2}'


def test_live_goes_out_while_the_daemon_hangs(workshop, tab):
    tab.open(workshop, "/packs")
    tab.lists(".connection", ["Live"])
    workshop.pause()
    try:
        tab.lists(".connection", ["Offline"])
        tab.shows("[role=alert]", "does not answer")
    finally:
        workshop.resume()
    tab.lists(".connection", ["Live"])


def test_a_held_save_is_said_to_be_held_and_can_be_edited_on(game, workshop, tab):
    game.configure(f"{SETTINGS}commit: manual", packs=ON_TOP)
    workshop.ask("RELOAD")
    tab.open_with_token(workshop, "/edit/Block/New")
    tab.rewrite('{"Hard": 2} // first')
    tab.shows(".trial", "The change would be held")
    save(tab, "saved, but held")
    tab.driver.refresh()
    tab.lists("#source", ['{"Hard": 2} // first'])
    tab.rewrite('{"Hard": 3}')
    save(tab, "saved, but held")
    assert workshop.get("Block:New") is None and file_of(game, "New").read_text() == '{"Hard": 3}'
