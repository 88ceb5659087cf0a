"""A store with `typed` serves its schema's defaults, and whole numbers as integers."""
import json
import random
import signal

import jsonschema
import pytest
from engines import Engine
from harness import SHARED, STORES, Wire
from snapshots import USED, Snapshot, fill, kept, stalled_start

BLOCK = {
    "type": "object",
    "required": ["Hard"],
    "properties": {
        "Parent": {"default": "Stone"},
        "Hard": {"type": "integer", "default": 1},
        "Light": {"properties": {"Radius": {"type": "integer", "default": 0}, "Color": {"default": "White"}}},
        "Drops": {"items": {"properties": {"Count": {"type": "integer", "default": 1}}}}},
    "if": {"required": ["Kind"], "properties": {"Kind": {"const": "Metal"}}},
    "then": {"properties": {"Hard": {"default": 9}}},
}
NESTED = {"Box": {"default": {"Size": 4, "Skin": {}},
                  "properties": {"Size": {"default": 1}, "Open": {"default": False},
                                 "Skin": {"properties": {"Tint": {"default": 0}}}}},
          "At": {"prefixItems": [{"default": 0}, {"default": 0}, {"default": 0}]}}
TYPED = STORES.replace("    path: Blocks\n", "    path: Blocks\n    schema: block.json\n    typed: true\n")
UNTYPED = TYPED.replace("typed: true", "typed: false")
WRITABLE = "[base, {path: mine, writable: true}]"


def set_schema(game, **properties):
    schema = {**BLOCK, "properties": {**BLOCK["properties"], **properties}}
    game.write(".schema", schema).rename(game.folder / "block.json")
    return schema


@pytest.fixture
def typed(game):
    set_schema(game)
    (game.folder / "mine").mkdir()
    game.configure("watch: off", packs=WRITABLE, stores=TYPED)
    return game


def texts(game):
    """The bytes matter, since Python takes 12.0 for 12."""
    return {address.split(":")[1]: json.dumps(value, separators=(",", ":")) for address, value in game.values().items()}


def messages(game, *arguments):
    return {problem["address"]: f'{problem["code"]}: {problem["message"]}' for problem in game.problems(*arguments)}


def test_it_is_off_unless_asked_for_and_needs_a_schema(typed):
    typed.block("Stone", '{"Hard": 1.2e1, "Light": {}, "Weight": 2.0}')
    assert texts(typed)["Stone"] == '{"Hard":12,"Light":{"Radius":0,"Color":"White"},"Weight":2.0}'
    typed.configure(stores=TYPED.replace("    typed: true\n", ""))
    assert texts(typed)["Stone"] == '{"Hard":12.0,"Light":{},"Weight":2.0}'
    typed.configure(stores=TYPED.replace("    schema: block.json\n", ""))
    assert "assetd.yaml:9:12: the typed store Block needs a schema" in typed.run("check").stderr


def test_inheritance_patches_and_conflicts_see_only_what_was_written(typed):
    typed.block("Stone", {"Light": {"Radius": 2}, "States": {"Cast": {"Kind": "Metal"}}})
    typed.block("Iron", {"Parent": "Stone", "Kind": "Metal", "States": None, "Light": {"Color": None}})
    typed.block("Chalk", {})
    typed.block("Tuff", {"Hard": 5})
    typed.write("mine/Server/Blocks/Chalk.patch", {"Hard?": 3})
    typed.write("mine/Server/Blocks/Tuff.patch", {"Hard": None})
    for pack in typed.mod("a"), typed.mod("b"):
        typed.block("Clay", '{"Hard": 2.0}' if pack == "mods/a" else {"Kind": "Metal"}, pack)
    values = typed.values()
    hardness = {"Stone": 1, "*Stone_States_Cast": 9, "Iron": 9, "Chalk": 3, "Tuff": 1}
    assert {key: values[f"Block:{key}"]["Hard"] for key in hardness} == hardness
    assert values["Block:Iron"]["Light"] == {"Radius": 2, "Color": None} and "Parent" not in values["Block:Stone"]
    lost = [(conflict["field"], conflict["winner"].get("value")) for conflict in typed.serve().json("CONFLICTS", "T:a")]
    assert lost == [("Hard", None)]


def test_an_inline_asset_is_typed_by_its_own_store(typed):
    typed.write("base/Server/Items/Pick.json", '{"N": 1.0, "Block": {"Hard": 2.0, "Drops": [{}]}}')
    values = typed.serve().redis.mget("Item:Pick", "Block:Pick")
    assert values == ['{"N":1.0,"Block":"Pick"}', '{"Hard":2,"Drops":[{"Count":1}]}']


def test_no_default_is_claimed_where_a_missing_parent_may_have_set_it(typed):
    typed.block("Slate", '{"Parent": "Absent", "Light": {"Radius": 2.0}}')
    assert json.dumps(typed.values("--partial")["Block:Slate"]) == '{"Light": {"Radius": 2}}'


def test_built_ins_placeholders_and_values_of_a_store_made_at_run_time(typed):
    typed.write("base/Server/Spells/Fire.json", '{"Cost": 3.0}')
    daemon = typed.serve()
    assert daemon.get("Block:Unknown") == {"Solid": True, "Hard": 1}
    settings = {"path": "Spells", "indexed": True, "placeholder": {}, "typed": True}
    assert "needs a schema" in daemon.refusal("STORE.REGISTER", "Spell", json.dumps(settings))
    settings["schema"] = {"required": ["Cost"], "properties": {"Cost": {"type": "integer", "default": 5}}}
    daemon.ask("STORE.REGISTER", "Spell", json.dumps(settings))
    assert daemon.ask("GET", "Spell#0") == '{"Cost":3}'
    assert daemon.ask("REF.GET", daemon.ask("ALLOC.NEW", "Spell")) == '{"Cost":5}'
    (typed.folder / "base/Server/Spells/Fire.json").unlink()
    daemon.ask("RELOAD")
    assert daemon.ask("GET", "Spell#0") == '{"Cost":5}'


def test_a_bad_default_is_an_error_of_the_schema_and_a_client_does_not_learn_its_text(typed):
    typed.write("secret.json", '{"properties": {"A": {"type": "integer",\n "default": "hush"}}}')
    daemon = typed.serve()
    refusal = daemon.refusal("STORE.REGISTER", "A", '{"path": "A", "schema": "secret.json", "typed": true}')
    assert "secret.json:2:13" in refusal and "hush" not in refusal
    typed.configure(stores=TYPED.replace("block.json", "secret.json"))
    assert 'secret.json:2:13: this default must be an integer, not "hush"' in typed.run("check").stderr
    typed.configure(stores=UNTYPED.replace("block.json", "secret.json"))
    assert typed.run("check").returncode == 0


def test_a_default_that_means_not_set_is_left_out_with_a_warning(typed):
    set_schema(typed, Stack={"minimum": 1, "default": -1})
    typed.write("secret.json", {"properties": {"A": {"maxLength": 1, "default": "hush"}}})
    typed.block("Stone", {})
    daemon = typed.serve()
    daemon.ask("STORE.REGISTER", "A", '{"path": "A", "schema": "secret.json", "typed": true}')
    assert daemon.get("Block:Stone") == {"Hard": 1}
    problems = daemon.json("PROBLEMS")
    assert [(problem["code"], problem["severity"]) for problem in problems] == [("config", "warning")] * 2
    stack, secret = sorted(problem["message"] for problem in problems)
    assert stack.endswith("this default must be at least 1, not -1 (for the member Stack)")
    assert "secret.json:1:50: it does not fit" in secret and "member" not in secret


@pytest.mark.skipif(not (SHARED / "data/hytale").is_dir(), reason="needs the game's schemas")
def test_the_schema_that_the_game_exports_for_items_can_be_used(game):
    schema = SHARED / "data/hytale/schemas-2026.01.24/Item.json"
    game.configure(stores=f"stores: {{Item: {{path: Items, typed: true, schema: {schema}}}}}")
    game.write("base/Server/Items/Pick.json", '{"ItemLevel": 3.0}')
    value = game.values("-c", "assetd.yaml")["Item:Pick"]
    assert repr(value["ItemLevel"]) == "3" and value["Scale"] == 1 and "MaxStack" not in value


def test_a_default_that_spoils_a_value_is_named_as_the_cause(typed):
    typed.write("block.json", {**BLOCK, "maxProperties": 2, "dependentSchemas": {
        "Soft": {"properties": {"Hard": {"maximum": 0}}}}})
    typed.block("Wool", {"Soft": True})
    typed.block("Full", {"A": 1, "B": 2})
    typed.block("Own", {"Soft": True, "Hard": 3})
    assert messages(typed) == {
        "Block:Wool": "schema: Hard must be at most 0, not 1 (the schema's default)",
        "Block:Full": "schema: Block:Full must have at most 2 members, but has 3 (with the schema's defaults)",
        "Block:Own": "schema: Hard must be at most 0, not 3"}


def test_a_number_too_large_to_be_exact_is_left_with_a_warning(typed):
    typed.block("Vast", '{\n"Hard": 1e18}')
    assert [(p["code"], p["severity"], p["line"], p["field"]) for p in typed.problems()] == [
        ("number-rounded", "warning", 2, "Hard")]
    assert texts(typed)["Vast"] == '{"Hard":1e+18}'


def test_defaults_count_towards_the_limits(typed):
    typed.block("Many", {"Drops": [{}] * 200})
    typed.configure("limits: {file_bytes: 2000}", stores=TYPED)
    assert "larger than 2000 bytes with the schema's defaults" in messages(typed)["Block:Many"]
    typed.configure("limits: {inherited_bytes: 2000}", stores=TYPED)
    assert "or defaults come to more than" in messages(typed)["Block:Many"]


def test_a_default_is_a_reference_a_file_or_a_tag_like_any_other(typed):
    set_schema(typed, Sound={"default": "Tap"}, Texture={"default": "Plain.png"}, Tags={"default": {"Type": ["Misc"]}})
    typed.block("Stone", {})
    typed.block("Mute", {"Sound": None, "Texture": None, "Tags": {}})
    daemon = typed.serve()
    assert sorted(problem["message"] for problem in daemon.json("PROBLEMS")) == [
        'no Sound "Tap" for Sound (the schema\'s default)',
        'no file "Plain.png" under Common/ for Texture (the schema\'s default)']
    assert daemon.get("Block:Stone") is None and daemon.get("Block:Unknown")["Sound"] == "Tap"
    typed.write("base/Server/Sounds/Tap.json", {})
    typed.common("Plain.png", "")
    daemon.ask("RELOAD")
    assert daemon.codes() == [] and daemon.redis.smembers("Block@Type=Misc") == {"Empty", "Unknown", "Stone"}
    assert [link["address"] for link in daemon.json("ASSET.LINKS", "Block:Stone")] == ["Sound:Tap", "Common/Plain.png"]
    assert "Block:Stone" in typed.run("used-by", "Sound:Tap").stdout
    typed.block("Stone", "{")
    daemon.ask("RELOAD")
    assert [user["address"] for user in daemon.json("USED.BY", "Sound:Tap")] == ["Block:Stone"]
    typed.block("Stone", {})

    set_schema(typed, Tags={"default": ["Misc"]}, Loot={"default": {}})
    typed.block("Mute", {"Tags": {}})
    assert "default for Tags" in messages(typed)["Block:Stone"]
    assert "Loot must be a key of Loot in quotes, not an object (the schema's default)" in messages(typed)["Block:Mute"]


def test_explain_tells_defaults_from_what_was_set(typed):
    typed.block("Stone", '{"Hard": 4,\n"Light": {"Radius": 2.0},\n"Drops": [{"Count": 2}, {}]}')
    typed.write("mine/Server/Blocks/Stone.patch", {"Hard": None})
    daemon = typed.serve()
    fields = {field.pop("field"): field for field in daemon.json("EXPLAIN", "Block:Stone")["fields"]}
    default = {"pack": None, "file": None, "address": "Block:Stone", "via": "default"}
    assert fields["Light.Color"] == {"value": "White", "set_by": default, "replaced": []}
    assert fields["Hard"]["set_by"] == default
    assert [old["via"] for old in fields["Hard"]["replaced"]] == ["patch", "own"]
    assert fields["Light.Radius"]["set_by"]["line"] == 2 and "defaults" not in fields["Light.Radius"]
    assert (fields["Drops"]["set_by"]["via"], fields["Drops"]["defaults"]) == ("own", ["Drops[1].Count"])
    counts = daemon.json("EXPLAIN", "Block:Stone", "$.Drops[*].Count")["fields"]
    assert [field["set_by"]["via"] for field in counts] == ["own", "default"]
    text = typed.run("explain", "Block:Stone").stdout
    assert '  Light.Color = "White"\n      the schema\'s default\n' in text
    assert "Stone.json:3 (base)\n      with the schema's default for Drops[1].Count\n" in text


def test_every_way_out_gives_the_same_value(typed):
    written, served = '{"Hard": 2.0, "Drops": [{}]}', '{"Hard":2,"Drops":[{"Count":1}]}'
    typed.block("Stone", {"Drops": []})
    typed.block("Stone", written, "next")
    with Engine() as engine:
        typed.configure(f"watch: off\npublish: redis://127.0.0.1:{engine.port}", packs=WRITABLE, stores=TYPED)
        daemon = typed.serve()
        assert f'"value":{served}' in daemon.ask("ASSET.TRY", "mine", "Block:Stone", written)
        assert '{"field":"Hard","before":1,"after":2}' in typed.run("diff", "--json", "--with", "next").stdout
        cursor = daemon.json("STATUS")["cursor"]
        typed.block("Stone", written)
        daemon.ask("RELOAD")
        engine.catch_up(daemon)
        assert engine.redis.get("block:stone") == served
        assert daemon.ask("GET", "Block:Stone") == daemon.ask("JSON.GET", "Block:Stone") == served
        assert daemon.ask("REF.GET", "asset:Block:Stone") == texts(typed)["Stone"] == served
        assert f'"Block:Stone":{served}' in daemon.ask("CHANGES.WAIT", cursor, 1, "VALUES")
        assert f'"Stone":{served}' in daemon.ask("STORE.VALUES", "Block")
        assert daemon.ask("FIND", "Block", "@.Drops[0].Count == 1") == ["Stone"]
        assert daemon.ask("JSON.MGET", "Block:Stone", "$..Count") == ["[1]"]
        assert f'"value":{served}' in daemon.ask("ASSET.LAYERS", "Block:Stone")
        assert '{"field":"Hard","before":1,"after":2}' in daemon.ask("GENERATION.DIFF", 1, 2)
        daemon.ask("ASSET.PUT", "mine", "Block:Stone", "{}")
        assert daemon.ask("ASSET.UNDER", "Block:Stone", "mine") == served
        daemon.ask("GENERATION.ROLLBACK", 2)
        assert daemon.ask("GET", "Block:Stone") == served
        assert daemon.ask("ASSET.EXPORT", "Block:Stone") == '{"Hard":2.0,"Drops":[{}]}', "which is for a file"
        daemon.ask("GENERATION.RESUME")
        plugin = Wire(daemon)
        plugin.ask("GENERATE.REGISTER", "Block", "made")
        assert '"Stone":{"Hard":1}' in plugin.ask("GENERATE.NEXT", "made")
        plugin.close()
        daemon.stop()


def test_an_edit_of_the_schema_or_the_option_is_served_announced_and_rolled_back(typed):
    typed.configure(stores=TYPED)
    typed.block("Stone", {"Hard": 3})
    typed.block("Chalk", {"Hard": 1})
    typed.block("Clay", {"Solid": False, "Hard": 1})
    daemon = typed.serve()
    cursor = daemon.json("STATUS")["cursor"]
    set_schema(typed, Solid={"default": True})
    values = daemon.json("CHANGES.WAIT", cursor, 0, "VALUES")["values"]
    assert values == {"Block:Stone": {"Hard": 3, "Solid": True}, "Block:Chalk": {"Hard": 1, "Solid": True},
                      "Block:Empty": {"Hard": 1, "Solid": True}}
    set_schema(typed, Solid={"type": "boolean", "default": 5})
    daemon.until(lambda: daemon.codes() == ["config"])
    assert daemon.get("Block:Stone") == {"Hard": 3, "Solid": True}
    typed.configure(stores=UNTYPED)
    daemon.serves("Block:Stone", {"Hard": 3})
    daemon.ask("GENERATION.ROLLBACK", 2)
    assert daemon.get("Block:Stone") == {"Hard": 3, "Solid": True}
    assert daemon.restart().get("Block:Stone") == {"Hard": 3, "Solid": True}


def test_a_last_good_value_stays_typed_and_is_inherited_as_written_across_a_restart(typed):
    typed.block("Stone", {"N": 1})
    daemon = typed.serve()
    typed.block("Stone", "{")
    daemon.ask("RELOAD")
    daemon.stop()
    set_schema(typed, Hard={"default": 2})
    typed.block("Slate", {"Parent": "Stone"})
    daemon = typed.serve()
    assert daemon.get("Block:Slate") == {"N": 1, "Hard": 2} and daemon.get("Block:Stone") == {"N": 1, "Hard": 1}
    answer = daemon.json("EXPLAIN", "Block:Stone", ".Hard")
    assert answer["stale"] and answer["fields"][0]["set_by"]["via"] == "default"


def test_a_restart_answers_from_the_snapshot_only_while_the_typing_is_the_same(typed):
    fill(typed)
    typed.write("block.json", {"properties": {"Hard": {"default": 1}}})
    typed.block("Stone", {})
    daemon = typed.serve()
    assert kept(daemon) == ("sealed", None)
    daemon.stop(signal.SIGTERM)
    assert Snapshot((typed.folder / ".assetd/snapshot").read_bytes()).find(b"block:stone").value == b'{"Hard":1}'
    with stalled_start(typed) as daemon:
        assert daemon.get("Block:Stone") == {"Hard": 1} and USED in daemon.log
    for edit, value in ((lambda: typed.write("block.json", {"properties": {"Hard": {"default": 2}}}), {"Hard": 2}),
                        (lambda: typed.configure("watch: off", packs=WRITABLE, stores=UNTYPED), {})):
        assert kept(daemon) == ("sealed", None)
        daemon.stop(signal.SIGTERM)
        edit()
        daemon = typed.serve()
        assert USED not in daemon.log
        assert daemon.get("Block:Stone") == value


@pytest.mark.parametrize("path, value, patch", [
    (".Kind", "Metal", {"Kind": "Metal"}),
    (".Hard", 1, {"Hard": 1}),
    (".Light", {"Radius": 2, "Color": "White", "On": True}, {"Light": {"On": True}}),
    (".Drops[1].Count", 3, {"Drops~": [{}, {"Count": 3}]}),
    (".Drops[2]", 7, {"Drops~": [{}, {}, 7]}),
    (".Drops", [{"Item": "B", "Count": 1}], {"Drops": {"$Set": [{"Item": "B"}]}}),
    (".Box.Open", True, {"Box": {"Size": 4, "Skin": {"$Set": {}}, "Open": True}}),
    (".Box.Size", 2, {"Box": {"Size": 2, "Skin": {"$Set": {}}}}),
    (".At[1]", 6, {"At~": [{}, 6]}),
    (".At[2]", 6, {"At": [5, 0, 6]}),
])
def test_a_write_saves_no_default_that_it_can_do_without(typed, path, value, patch):
    set_schema(typed, **NESTED)
    typed.block("Stone", '{"Light": {"Radius": 2.0}, "Drops": [{"Item": "A", "Count": 2}, {"Item": "B"}], "At": [5]}')
    daemon = typed.serve()
    daemon.ask("REF.SET", "asset:Block:Stone", path, json.dumps(value))
    served = daemon.get("Block:Stone")
    assert daemon.json("REF.GET", "asset:Block:Stone", path) == value
    assert served["Hard"] == (9 if path == ".Kind" else 1) and served["Box"]["Skin"] == {"Tint": 0}
    daemon.ask("ASSET.SAVE", "mine", "Block:Stone")
    saved = json.loads((typed.folder / "mine/Server/Blocks/Stone.patch").read_text())
    assert {name: part for name, part in saved.items() if name != "$Priority"} == patch
    assert typed.values()["Block:Stone"] == served


def test_writing_a_whole_value_back_keeps_what_a_new_branch_would_change(typed):
    typed.block("Stone", {"Light": {}})
    daemon = typed.serve()
    wanted = {**daemon.get("Block:Stone"), "Kind": "Metal"}
    daemon.ask("REF.SET", "asset:Block:Stone", ".", json.dumps(wanted))
    assert daemon.get("Block:Stone") == wanted
    assert daemon.json("ASSET.LAYERS", "Block:Stone")["layers"][-1]["value"] == wanted
    fields = daemon.json("EXPLAIN", "Block:Stone")["fields"]
    assert {field["field"] for field in fields if field["set_by"]["via"] != "default"} == {"Hard", "Kind"}


def test_a_member_that_a_write_has_left_to_its_default_can_be_written_again(typed):
    set_schema(typed, **NESTED)
    typed.block("Stone", {"Box": {"Size": 7}})
    daemon = typed.serve()
    for path, size in (".", 4), (".Box", 1):
        daemon.ask("REF.SET", "asset:Block:Stone", path, "{}")
        assert daemon.get("Block:Stone")["Box"]["Size"] == size


def places_in(value, steps=()):
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    yield steps, value
    for step, part in parts:
        yield from places_in(part, (*steps, step))


def test_random_writes_change_just_the_place_that_they_name(typed):
    schema = set_schema(typed, **NESTED)
    typed.block("Stone", {"Light": {}, "Drops": [{"Item": "A"}, {}, {"Count": 3}], "At": []})
    daemon = typed.serve()
    dice = random.Random(1)
    for turn in range(150):
        if turn % 5 == 0 and turn:
            daemon.ask("ASSET.REVERT", "Block:Stone")
        expected = daemon.get("Block:Stone")
        steps, part = dice.choice([place for place in places_in(expected) if isinstance(place[1], (dict, list))])
        leaves = [step for (step, *rest), leaf in list(places_in(part))[1:]
                  if not rest and not isinstance(leaf, (dict, list))]
        if leaves:
            leaf = dice.choice(leaves)
            part[leaf] = dice.randrange(4)
            steps += (leaf,)
        else:
            dice.shuffle(part)
        steps, value = steps[:dice.randint(0, len(steps))], expected
        for step in steps:
            value = value[step]
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps) or "."
        daemon.ask("REF.SET", "asset:Block:Stone", path, json.dumps(value))
        assert daemon.get("Block:Stone") == expected, (turn, path)
        jsonschema.validate(expected, schema)
