import json

import pytest
import redis


@pytest.fixture
def modded(game):
    game.block("Stone", '{\n"Hard": 1,\n"Drop": {"Item": "Rock", "N": 1},\n"Uses": ["wall"],\n"Sound": "Crack"}')
    game.block("Slate", '{"Parent": "Stone",\n"Texture": "slate.png"}')
    game.write("base/Common/slate.png", b"")
    game.write("base/Server/Sounds/Crack.json", {})
    game.block("Stone", '{"Parent": "super",\n\n"Hard": 2}', game.mod("a"))
    game.write(f"{game.mod('b')}/Server/Blocks/Stone.patch", '{\n"Uses+": ["path"]}')
    return game


@pytest.fixture(params=["offline", "daemon"])
def ask(request, modded):
    def ask(*words):
        if request.param == "daemon":
            if not modded.daemons:
                modded.serve()
            modded.daemons[0].ask("RELOAD")
            words += ("--connect", "unix:s")
        result = modded.run(*words, "--json")
        assert result.stdout, result.stderr
        assert modded.run(*words).stdout.strip()
        return json.loads(result.stdout)
    return ask


def origin(place):
    return place["via"], place["pack"], place["line"]


def test_explain_follows_parents_super_and_patches(ask):
    fields = {field["field"]: field for field in ask("explain", "block:slate")["fields"]}
    assert list(fields) == ["Hard", "Drop.Item", "Drop.N", "Uses", "Sound", "Texture"]
    assert origin(fields["Texture"]["set_by"]) == ("own", "base", 2)
    assert origin(fields["Hard"]["set_by"]) == ("parent", "T:a", 3)
    assert origin(fields["Uses"]["set_by"]) == ("patch", "T:b", 2)
    assert [(old["pack"], old["line"], old["value"]) for old in fields["Hard"]["replaced"]] == [("base", 2, 1)]
    [part] = ask("explain", "Block:Stone", "Drop.N")["fields"]
    assert origin(part["set_by"]) == ("super", "base", 3)


def test_conflicts_are_only_the_edits_that_are_lost(modded, ask):
    modded.write(f"{modded.mod('c')}/Server/Blocks/Stone.patch", {"Uses+": ["roof"], "Hard": 2})
    assert ask("conflicts") == []
    modded.block("Stone", {"Hard": 1, "Drop": {"Item": "Gem", "N": 1}, "Uses": ["wall"]}, "mods/c")
    modded.write("mods/c/Server/Blocks/Stone.patch", {"Uses": ["roof"]})
    assert [(c["field"], c["lost"]["pack"], c["lost"]["value"], c["winner"]["pack"]) for c in ask("conflicts")] == [
        ("Hard", "T:a", 2, "T:c"), ("Uses", "T:b", ["wall", "path"], "T:c")]


def test_the_graph_goes_both_ways(ask):
    def edges(*words):
        return [(edge["kind"], edge["address"]) for edge in ask(*words)]
    assert edges("uses", "Block:Slate") == [("file", "Common/slate.png"), ("parent", "Block:Stone")]
    assert edges("uses", "Block:Stone") == [("ref", "Sound:Crack")]
    assert edges("used-by", "sound:crack") == [("ref", "Block:Stone")]
    assert edges("used-by", "Block:Stone") == [("parent", "Block:Slate")]
    assert edges("used-by", "Common/slate.png") == [("file", "Block:Slate")]


def test_diff_tries_a_pack_without_changing_anything(modded, ask):
    modded.archive("new.zip", {"manifest.json": {"Name": "new"}, "Server/Blocks/Ice.json": {},
                               "Server/Blocks/Stone.patch": {"Hard": 7}})
    added = ask("diff", "--with", "new.zip")
    assert (added["added"], added["removed"], added["broken"]) == (["Block:Ice"], [], [])
    assert added["changed"] == [{"address": address, "fields": [{"field": "Hard", "before": 2, "after": 7}]}
                                for address in ("Block:Slate", "Block:Stone")]
    assert [conflict["lost"]["pack"] for conflict in added["conflicts"]] == ["T:a"]
    modded.block("Moss", {}, "mods/a")
    modded.block("Peat", {"Parent": "Moss"}, "mods/b")
    removed = ask("diff", "--without", "T:a")
    assert ("Block:Moss" in removed["removed"], removed["broken"]) == (True, ["Block:Peat"])
    assert modded.run("diff", "--without", "mods/a").returncode == 1
    for daemon in modded.daemons:
        assert daemon.packs() == ["base", "T:a", "T:b"] and daemon.ask("INDEX.OF", "Block:Ice") is None


def test_audit_compares_the_load_order_with_the_fields(modded, ask):
    modded.configure(stores="stores: {A: {path: A}, B: {path: B}, "
                            "C: {path: C, loads_after: [A], fields: {X: {ref: B}}}}")
    [finding] = ask("audit")
    assert (finding["store"], finding["unused"]) == ("C", ["A"])
    assert [(need["store"], need["fields"]) for need in finding["missing"]] == [("B", ["X"])]


def test_a_question_about_nothing_says_why(modded):
    modded.block("Broken", "{")
    for words, complaint in [("explain Block:Stnoe", 'did you mean "Stone"'), ("explain Block:Broken", "[syntax]"),
                             ("uses Blok:Stone", 'did you mean "Block"'), ("explain Block:Stone Soft", "nothing at"),
                             ("diff --without T:z", "unknown pack"), ("diff --with gone", "cannot find")]:
        result = modded.run(*words.split())
        assert result.returncode == 1 and complaint in result.stderr, result.stderr


def test_over_tcp_a_stranger_cannot_try_any_path(modded):
    modded.block("Secret", {}, "private")
    daemon = modded.serve(listen=["tcp:127.0.0.1:0"])
    with pytest.raises(redis.ResponseError, match="inside the configured"):
        daemon.ask("DIFF", "WITH", "private")
