"""The commands behind the console's pages."""
import json

import pytest


@pytest.fixture
def daemon(game):
    game.configure("removal_grace_ms: 0", packs="[base, a.zip, {path: mine, writable: true}]")
    game.write("base/Server/Sounds/Tap.json", {})
    game.block("Stone", {"Hard": 1, "Sound": "tap", "Texture": "Lost.png", "States": {"Wet": {}}})
    game.block("Slate", {"Parent": "Stone"})
    game.archive("a.zip", {"Server/Blocks/Stone.json": '{"Parent": "super"} // zipped'})
    game.block("Stone", '{\n\t"Hard": é}', pack="mine")
    return game.serve()


def test_layers_show_what_each_pack_says_and_comes_to(daemon):
    layers = daemon.json("ASSET.LAYERS", "block:stone")["layers"]
    assert [(layer["pack"], layer["state"]) for layer in layers] == [
        ("base", "covered"), ("a.zip", "served"), ("mine", "failed")]
    assert (layers[1]["own"], layers[1]["value"]["Hard"], layers[2]["own"]) == ({"Parent": "super"}, 1, None)


def test_links_include_those_that_are_inherited(daemon):
    assert [(link["field"], link["kind"], link["address"], link["missing"])
            for link in daemon.json("ASSET.LINKS", "Block:Slate")] == [
        ("Sound", "ref", "Sound:Tap", False), ("Texture", "file", "Common/Lost.png", True),
        ("States.Wet", "contains", "Block:*Stone_States_Wet", False)]


def test_links_tell_a_confined_token_nothing_of_targets_that_it_may_not_read(game):
    game.write("admin.token", "all")
    game.write("shop.token", "some")
    game.configure("token_file: admin.token\ntokens: {shop: {file: shop.token, read: {stores: [Block]}}}")
    game.write("base/Server/Sounds/Tap.json", {})
    game.common("a.png", b"")
    game.block("Stone", {"Sound": "tap", "Texture": "a.png", "States": {"Wet": {}}})
    links = json.loads(game.serve().client(password="some").execute_command("ASSET.LINKS", "Block:Stone"))
    assert [(link["address"], link["missing"]) for link in links] == [
        ("Sound:tap", None), ("Common/a.png", None), ("Block:*Stone_States_Wet", False)]


def test_a_source_is_the_text_of_the_file_even_if_it_is_broken(daemon):
    assert daemon.ask("ASSET.SOURCE", "Block:Stone", "a.zip").endswith("// zipped")
    assert daemon.ask("ASSET.SOURCE", "Block:Stone", "mine") == '{\n\t"Hard": é}'
    assert daemon.ask("ASSET.SOURCE", "Block:Slate", "mine") is None
    daemon.game.block("Stone", b'{"Name": "caf\xe9"}', pack="mine")
    assert daemon.ask("ASSET.SOURCE", "Block:Stone", "mine") is None
    assert daemon.ask("ASSET.SOURCE", "Block:*Stone_States_Wet", "base") is None


def test_problems_come_in_pages_with_their_lines(daemon):
    page = daemon.json("PROBLEM.SEARCH", "OFFSET", 1, "COUNT", 1)
    assert (page["total"], page["counts"]["error"], len(page["problems"])) == (2, 2, 1)
    assert page["problems"][0]["source"] == {"text": '\t"Hard": é}', "first_column": 1, "cut": False}
    assert [daemon.json("PROBLEM.SEARCH", *words)["total"] for words in (
        ["TEXT", "LOST base/"], ["ADDRESS", "block:stone"], ["ADDRESS", "Sound:Tap"])] == [1, 2, 0]


def test_no_line_of_the_configuration_is_shown(game, daemon):
    game.configure("secret: hunter2")
    daemon.ask("RELOAD")
    problem, = daemon.json("PROBLEM.SEARCH", "TEXT", "config")["problems"]
    assert problem["line"] == 3 and "source" not in problem


def test_a_trial_tells_all_that_a_put_would_bring_and_writes_nothing(game, daemon):
    bad = daemon.json("ASSET.TRY", "mine", "Block:New", '{"Sound": "Tpa",\n"States": {"A": {"Parent": "No"}}}')
    assert bad["failed"] and [(p["code"], p["line"]) for p in bad["problems"]][0] == ("ref-missing", 1)
    good = daemon.json("ASSET.TRY", "mine", "Block:Stone", '{"Parent": "super", "Hard": 2}')
    assert (good["failed"], good["value"]["Hard"], good["changed"], good["problems"]) == (False, 2, 2, [])
    assert daemon.generation() == 1 and not (game.folder / "mine/Server/Blocks/New.json").exists()
    assert "READONLY" in daemon.refusal("ASSET.TRY", "base", "Block:New", "{}")
