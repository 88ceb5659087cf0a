"""The commands that an editor, such as the console, changes a pack's files with."""
import json

import pytest

from harness import IS_SANITIZED, STORES
from web import LISTEN, Web

ON_TOP = "[base, {path: mine, writable: true, after_mods: true}]"
ITEM_RULES = STORES + '      Rare: {inherit: false}\n      Recipe: {generates: {store: Loot, key: "${key}_Recipe"}}'


@pytest.fixture
def daemon(game):
    game.configure("watch: off\nremoval_grace_ms: 0", packs=ON_TOP, stores=ITEM_RULES)
    game.write("base/Server/Sounds/Tap.json", {})
    game.block("Stone", {"Hard": 1, "Sound": "Tap"})
    game.block("Moss", {"Hard": 2}, pack=game.mod("Green"))
    game.block("Slate", '{"Hard": 1} // soft', pack="mine")
    return game.serve(listen=LISTEN)


def opened(daemon, address, which="ASSET", pack="mine"):
    return daemon.json("EDIT.OPEN", pack, address, which)


def save(daemon, address, text, which="ASSET", pack="mine"):
    file = opened(daemon, address, which, pack)
    return daemon.json("EDIT.SAVE", pack, address, which, file["hash"] or 0, file["text"] if text is None else text)


def test_a_listed_pack_can_load_after_the_mods_and_before_those_that_plugins_add(game, daemon):
    daemon.ask("PACK.CREATE", "memory")
    assert daemon.packs() == ["base", "T:Green", "mine", "memory"]
    game.configure(packs=ON_TOP.replace("after_mods: true", "after_mods: false"))
    daemon.ask("RELOAD")
    assert daemon.packs() == ["base", "mine", "T:Green", "memory"]


@pytest.mark.parametrize("rules", ["assetd", "mods"])
@pytest.mark.parametrize("packs", [ON_TOP, "[base, {path: mine, writable: true}]",
                                   "[{path: mine, writable: true}, base]"])
def test_no_starting_text_changes_a_value(game, packs, rules):
    (game.folder / "mine").mkdir()
    game.configure(f"patch_rules: {rules}\nremoval_grace_ms: 0", packs=packs, stores=ITEM_RULES)
    mod = game.mod("Green")
    for pack, key, value in [
            ("base", "Gem.json", {"Rare": 1, "List": [1], "Block": {"States": {"On": {"Lit": True}}}, "Recipe": {}}),
            ("base", "Ruby.json", {"Parent": "Gem", "Sounds": [{"Loud": 1}], "Block": {"Red": True}}),
            (mod, "Gem.json", {"Parent": "super", "Rare": 2, "Shiny": True}),
            (mod, "Ruby.patch", {"List++": [2], "Rare": 3}),
            (mod, "Jade.put", {"List++": [3]}),
            (mod, "Opal.json", '{"Rare": 1, "A": 1} // in this order')]:
        game.write(f"{pack}/Server/Items/{key}", value)
    game.block("Ruby", {"Covers": "the inline one"}, pack=mod)
    daemon = game.serve()
    before = daemon.values()
    assert daemon.codes() == []
    for address in before:
        save(daemon, address, None)
        assert daemon.values() == before, address
        daemon.ask("ASSET.DEL", "mine", address)


@pytest.mark.bulk
def test_no_starting_text_changes_a_value_of_the_real_mods(hytale, shared):
    (hytale.folder / "mine").mkdir()
    hytale.write("assetd.yaml", json.dumps({
        "profile": "hytale", "partial": True, "mods": [str(shared / "data/mods")],
        "packs": [{"path": "mine", "writable": True, "after_mods": True}]}))
    daemon = hytale.serve()
    addresses = daemon.redis.keys("*")
    before = daemon.redis.mget(addresses)
    assert len(addresses) > 5000
    for address in addresses[::25 if IS_SANITIZED else 1]:
        text = opened(daemon, address)["text"]
        trial = daemon.json("EDIT.TRY", "mine", address, "ASSET", text)
        assert (trial["failed"], trial["changed"]) == (False, 0), address
        if address.startswith(("Item:", "BarterShopAsset:")):
            daemon.ask("EDIT.SAVE", "mine", address, "ASSET", 0, text)
    assert daemon.redis.keys("*") == addresses and daemon.redis.mget(addresses) == before


def test_a_new_file_has_the_spelling_of_its_key_and_inherits_where_it_can(daemon):
    assert opened(daemon, "block:MOSS") == {
        "file": "mine/Server/Blocks/Moss.json", "hash": None, "text": '{\n  "Parent": "super"\n}\n', "damage": None}


def test_a_broken_file_of_another_pack_is_offered_for_mending(game, daemon):
    game.block("Bad", '{"Hard" 1}')
    daemon.ask("RELOAD")
    assert opened(daemon, "Block:Bad")["text"] == '{"Hard" 1}'


@pytest.mark.parametrize("theirs", [b'{"Hard": 1} // firm', b'{"Name": "\xe9"}', None])
def test_a_save_or_a_deletion_goes_by_the_bytes_on_disk(game, daemon, theirs):
    known = opened(daemon, "Block:Slate")["hash"]
    file = game.block("Slate", theirs or "", pack="mine")
    if not theirs:
        file.unlink()
    assert daemon.refusal("EDIT.SAVE", "mine", "Block:Slate", "ASSET", known, "{}").startswith("CONFLICT")
    assert daemon.refusal("EDIT.DELETE", "mine", "Block:Slate", "ASSET", known).startswith("CONFLICT")
    assert (file.read_bytes() if file.exists() else None) == theirs
    save(daemon, "Block:Slate", "{}")
    assert file.read_text() == "{}" and daemon.get("Block:Slate") == {}


def test_a_file_that_no_scan_has_seen_is_not_taken_for_absent(game, daemon):
    game.block("New", '{"A": 1}', pack="mine")
    assert opened(daemon, "Block:New")["text"] == '{"A": 1}'
    assert daemon.refusal("EDIT.SAVE", "mine", "Block:New", "ASSET", 0, "{}").startswith("CONFLICT")


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_save_keeps_the_encoding(game, daemon, encoding, mark):
    file = game.block("Slate", f'{mark}{{"Name": "ü"}}\r\n'.encode(encoding), pack="mine")
    assert opened(daemon, "Block:Slate")["text"] == '{"Name": "ü"}\r\n'
    save(daemon, "Block:Slate", '{"Name": "🪨"}')
    assert file.read_bytes() == f'{mark}{{"Name": "🪨"}}'.encode(encoding)
    assert daemon.get("Block:Slate") == {"Name": "🪨"}


@pytest.mark.parametrize("rules", ["assetd", "mods"])
@pytest.mark.parametrize("pack", ["mine", "memory"])
def test_a_patch_is_tried_saved_and_deleted(game, daemon, pack, rules):
    game.configure(f"watch: off\npatch_rules: {rules}", packs=ON_TOP)
    daemon.ask("PACK.CREATE", "memory")
    trial = daemon.json("EDIT.TRY", pack, "Block:Moss", "PATCH", '{"Wet": true}')
    assert (trial["value"], trial["changed"], trial["skipped"]) == ({"Hard": 2, "Wet": True}, 1, False)
    assert daemon.json("EDIT.TRY", pack, "Block:None", "PATCH", "{}")["skipped"]
    assert daemon.json("EDIT.TRY", pack, "Block:Moss", "PATCH", "{")["failed"]
    assert daemon.refusal("EDIT.SAVE", pack, "Block:Moss", "PATCH", 0, "{").startswith("INVALID")
    for number in 3, 4:
        save(daemon, "Block:Moss", f'{{"Hard": {number}}}', "PATCH", pack)
        assert daemon.get("Block:Moss") == {"Hard": number}
    assert daemon.json("EDIT.TRY", pack, "Block:Moss", "PATCH")["value"] == {"Hard": 2}
    daemon.ask("EDIT.DELETE", pack, "Block:Moss", "PATCH", opened(daemon, "Block:Moss", "PATCH", pack)["hash"])
    assert daemon.get("Block:Moss") == {"Hard": 2}


def test_one_of_several_patches_is_named_by_its_file_and_nothing_else_can_be(game, daemon):
    game.write("mine/Server/Blocks/Moss.patch", {"A": 1})
    second = game.write("mine/Server/Blocks/More/Moss.put", {"B": 1})
    daemon.ask("RELOAD")
    save(daemon, "Block:Moss", '{"B": 2}', "mine/Server/Blocks/More/Moss.put")
    assert second.read_text() == '{"B": 2}' and daemon.get("Block:Moss") == {"Hard": 2, "A": 1, "B": 2}
    assert daemon.refusal("EDIT.OPEN", "mine", "Block:Moss", "assetd.yaml").startswith("GONE")
    assert daemon.refusal("EDIT.OPEN", "base", "Block:Stone", "ASSET").startswith("READONLY")


def test_a_trial_of_a_put_has_the_patches(game, daemon):
    game.write("base/Server/Blocks/Slate.patch", {"Wet": True})
    daemon.ask("RELOAD")
    assert daemon.json("ASSET.TRY", "mine", "Block:Slate", '{"Hard": 5}')["value"] == {"Hard": 5, "Wet": True}


def test_a_trial_lists_the_problems_that_the_file_had_before_too(game, daemon):
    game.block("Slate", '{"A": 1, "A": 2}', pack="mine")
    daemon.ask("RELOAD")
    trial = daemon.json("EDIT.TRY", "mine", "Block:Slate", "ASSET", '\n{"A": 1, "A": 2, "Sound": "Tpa"}')
    assert trial["failed"] and [problem["line"] for problem in trial["problems"]] == [2, 2]


@pytest.mark.parametrize("pack", ["mine", "memory"])
def test_completion_says_what_to_replace_in_texts(daemon, pack):
    daemon.ask("PACK.CREATE", "memory")
    found = daemon.json("EDIT.COMPLETE", pack, "Block:Slate", "ASSET", '{"🪨": 1 "Sound": "T', 'x"}')
    offer, = found["offers"]
    assert (found["replaces_before"], found["replaces_after"], offer["inserts"]) == ("T", 'x"', ['Tap"', "", ""])
    for before in "", "{", '{"', "[", "{}":
        assert "offers" in daemon.json("EDIT.COMPLETE", pack, "Block:Slate", "PATCH", before, "")


def test_a_rename_keeps_the_number_and_to_writable_packs_and_to_its_plan(game, daemon):
    roof = game.block("Roof", {"Parent": "Slate"})
    game.write("mine/Server/Blocks/Slate.patch", {"Wet": True})
    daemon.ask("RELOAD")
    number = daemon.ask("INDEX.OF", "Block:Slate")
    assert "not writable" in daemon.refusal("RENAME.PLAN", "Block:Moss", "Lichen")
    plan = daemon.json("RENAME.PLAN", "Block:Slate", "Shale")
    assert [(left["kind"], left["file"]) for left in plan["left"]] == [("use", "base/Server/Blocks/Roof.json")]
    tile = game.block("Tile", {"Parent": "Slate"}, pack="mine")
    assert daemon.refusal("RENAME.APPLY", "Block:Slate", "Shale", plan["id"]).startswith("CONFLICT")
    assert "aliases" not in (game.folder / "assetd.yaml").read_text()

    daemon.ask("RENAME.APPLY", "Block:Slate", "Shale", daemon.json("RENAME.PLAN", "Block:Slate", "Shale")["id"])
    assert [json.loads(file.read_text())["Parent"] for file in (roof, tile)] == ["Slate", "Shale"]
    assert daemon.get("Block:Tile") == {"Hard": 1, "Wet": True}
    assert daemon.restart().ask("INDEX.OF", "Block:Shale") == number


@pytest.mark.parametrize("settings", ["", "commit: manual"])
def test_renames_in_a_watched_pack_keep_the_number(game, daemon, settings):
    game.configure(settings, packs=ON_TOP)
    daemon.ask("GENERATION.COMMIT")
    number, key = daemon.ask("INDEX.OF", "Block:Slate"), "Slate"
    for new in "Shale", "Schist", "Flint":
        daemon.ask("RENAME.APPLY", f"Block:{key}", new, daemon.json("RENAME.PLAN", f"Block:{key}", new)["id"])
        daemon.ask("GENERATION.COMMIT")
        assert daemon.ask("INDEX.OF", f"Block:{new}") == number
        key = new


def test_no_rename_is_made_while_the_configuration_is_broken(game, daemon):
    plan = daemon.json("RENAME.PLAN", "Block:Slate", "Shale")
    game.configure("no_such: 1", packs=ON_TOP)
    assert "mend that first" in daemon.refusal("RENAME.APPLY", "Block:Slate", "Shale", plan["id"])
    assert daemon.get("Block:Slate") == {"Hard": 1}


def test_the_status_counts_changes_that_bring_no_event(game, daemon):
    def noticed():
        daemon.ask("RELOAD")
        return daemon.json("STATUS")["changes_noticed"]

    game.block("Bad", {"Sound": "Tpa"})
    count, generation = noticed(), daemon.generation()
    assert noticed() == count
    game.block("Bad", '\n{"Sound": "Tpa"}')
    assert (noticed(), daemon.generation()) == (count + 1, generation)


def test_a_search_gives_the_same_pages_by_offset_and_by_cursor(game, daemon):
    for number in range(9):
        game.write(f"base/Server/Items/I{number}.json", {"Recipe": {}, "Block": {}, "Sounds": [{}]})
    daemon.ask("RELOAD")
    for words in "", "i3":
        whole = daemon.json("SEARCH", "TEXT", words)["assets"]
        after = []
        for start in range(0, len(whole), 2):
            page = daemon.json("SEARCH", "TEXT", words, "COUNT", 2, *after)
            assert page == daemon.json("SEARCH", "TEXT", words, "COUNT", 2, "OFFSET", start)
            assert page["assets"] == whole[start:start + 2]
            after = ["AFTER", page["next"]]
        assert page["next"] is None
    assert [hit["address"] for hit in whole] == ["Item:I3", "Block:I3", "Loot:I3_Recipe", "Sound:*I3_Sounds_0"]


def test_conflicts_name_a_generated_asset_that_is_still_served(game):
    game.configure(stores=ITEM_RULES)
    game.write(f"{game.mod('a')}/Server/Items/Door.json", {"Recipe": {"Planks": 6}, "Wide": True})
    game.write(f"{game.mod('b')}/Server/Items/Door.json", {})
    conflicts = json.loads(game.run("conflicts", "--json").stdout)
    assert {each["field"]: each.get("served_as") for each in conflicts} == {
        "Recipe.Planks": "Loot:Door_Recipe", "Wide": None}
    assert "still served as Loot:Door_Recipe" in game.run("conflicts").stdout


@pytest.mark.parametrize("path, accept, is_page", [
    ("/nowhere", "text/html", True), ("/nowhere", "*/*", False), ("/v1/nowhere", "text/html, */*", False)])
def test_only_a_browser_gets_a_page_for_an_unknown_address(daemon, path, accept, is_page):
    web = Web(daemon)
    answer = web.send(path, headers={"Accept": accept})
    web.close()
    assert (answer.status, answer.headers["Content-Type"].startswith("text/html")) == (404, is_page)
