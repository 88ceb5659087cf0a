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


def test_explain_traces_the_tags_that_a_container_gives(modded, ask):
    modded.write("base/Server/Items/Tool.json", '{\n\n"Tags": {"Kind": ["Tool"]}}')
    modded.write("base/Server/Items/Door.json", '{"Parent": "Tool",\n"Block": {"States": {"Open": {}}}}')
    modded.write("mods/b/Server/Items/Tool.patch", '{\n"Tags": {"Age": ["Old"]}}')
    modded.block("Gate", {"Parent": "Door"})
    for address in "Block:Door", "Block:*Door_States_Open", "Block:Gate":
        fields = ask("explain", address, "Tags")["fields"]
        assert [(field["field"], field["set_by"]["address"], *origin(field["set_by"])) for field in fields] == [
            ("Tags.Kind", "Item:Tool", "container", "base", 3), ("Tags.Age", "Item:Tool", "container", "T:b", 2)]


def test_each_field_of_a_large_asset_has_its_own_line(modded, ask):
    def lines(members):
        return '{"Big": {\n' + ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in members) + "}}"
    names = [f"F{number}" for number in range(300)]
    modded.block("Wide", lines((name, ["x" * (600 if name == "F7" else 1)]) for name in names))
    modded.write("mods/a/Server/Blocks/Wide.patch", lines((f"{name}+", ["a"]) for name in reversed(names)))
    modded.write("mods/b/Server/Blocks/Wide.patch", lines([*((name, []) for name in names[::2]), ("F1?", [])]))
    assert [(c["field"], c["lost"]["line"], c["winner"]["line"]) for c in ask("conflicts")] == [
        (f"Big.F{number}", 301 - number, 2 + number // 2) for number in range(0, 300, 2)]
    fields = ask("explain", "Block:Wide", "$.Big.*")["fields"]
    assert [(f["field"], f["set_by"]["pack"], f["replaced"][-1]["line"]) for f in fields] == [
        (f"Big.F{number}", "T:a" if number % 2 else "T:b", 2 + number) for number in range(300)]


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


def test_a_broken_file_still_uses_what_its_kept_value_names(modded):
    def users(address):
        return [(edge["kind"], edge["file"].split("/")[-1]) for edge in daemon.json("USED.BY", address)]
    modded.write("base/Server/Items/Door.json", {"Block": {"Sound": "Crack"}})
    modded.write("base/Server/Items/Bell.json", {})
    modded.write("mods/b/Server/Items/Bell.patch", {"Sounds+": ["Crack"]})
    daemon = modded.serve()
    questions = [("USED.BY", address) for address in ("Sound:Crack", "Block:Stone", "Block:Door", "Common/slate.png")]
    questions += [("USES", address) for address in ("Block:Slate", "Block:Stone", "Item:Door", "Item:Bell")]
    before = [daemon.json(*question) for question in questions]
    for file in ("base/Server/Blocks/Slate.json", "mods/a/Server/Blocks/Stone.json", "base/Server/Blocks/Stone.json",
                 "base/Server/Items/Door.json", "mods/b/Server/Items/Bell.patch"):
        modded.write(file, "{")
        daemon.ask("RELOAD")
        assert [daemon.json(*question) for question in questions] == before, file
    assert users("Sound:Crack") == [("ref", "Door.json"), ("ref", "Stone.json"), ("ref", "Bell.patch")]
    assert "did you mean" in daemon.refusal("USED.BY", "Sound:Crak")


def test_diff_says_when_a_pack_only_lies_on_top(modded, ask):
    modded.write("base-v2/Server/Sounds/Crack.json", {})
    answer = ask("diff", "--with", "base-v2")
    assert answer["removed"] == [] and "only lies on top" in answer["note"]
    assert answer["note"] in modded.run("diff", "--with", "base-v2").stdout


def test_a_new_version_of_a_listed_pack_is_tried_in_its_place(game):
    for pack in "base", "base-v2":
        game.write(f"{pack}/manifest.json", {"Name": "Z"})
        game.block("Stone", {"Hard": 1}, pack)
    game.block("Slate", {})
    game.block("Stone", {"Parent": "super", "Wet": True}, game.mod("a"))
    assert json.loads(game.run("diff", "--with", "base-v2", "--json").stdout) == {
        "added": [], "removed": ["Block:Slate"], "changed": [], "broken": [], "problems": [], "conflicts": []}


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
