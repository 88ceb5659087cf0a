import pytest
from harness import STORES, WATCHER


@pytest.fixture
def daemon(game):
    game.block("Stone", {"By": "base"})
    game.block("Stone", {"By": "a"}, game.mod("a"))
    game.block("Stone", {"By": "b"}, game.mod("b"))
    game.block("Stone", {"By": "c"}, game.mod("c", DisabledByDefault=True))
    return game.serve()


@pytest.mark.parametrize("settings, packs", [
    ("disable_mods: [T:b]", ["base", "T:a"]),
    ("enable_mods: [c]", ["base", "T:a", "T:b", "T:c"]),
    ("mod_order: [T:b, T:a]", ["base", "T:b", "T:a"]),
])
def test_settings_disable_enable_and_order_mods(game, daemon, settings, packs):
    game.configure(settings)
    daemon.serves("Block:Stone", {"By": packs[-1][-1]})
    assert daemon.packs() == packs


def test_a_mod_setting_that_names_no_mod_is_a_warning(game, daemon):
    game.configure("disable_mods: ['T:bb']")
    daemon.logged('warning: disable_mods names "T:bb".*did you mean "T:b"')


@pytest.mark.parametrize("text, complaint", [
    ("packs: [base]\nmdos: [mods]\n" + STORES, r'assetd.yaml:2:1: error: unknown setting "mdos"'),
    ("packs: [bsae]\n" + STORES, "cannot find the pack bsae"),
    ("packs: [base\n", "not valid YAML"),
    ("", "the file is empty"),
    (None, "cannot read the file"),
], ids=["setting", "pack", "syntax", "empty", "gone"])
def test_a_broken_configuration_leaves_the_old_in_force(game, daemon, text, complaint):
    if text is None:
        (game.folder / "assetd.yaml").unlink()
    else:
        game.write("assetd.yaml", text)
    daemon.logged(complaint)
    game.block("Stone", {"By": "b", "Edited": True}, "mods/b")
    daemon.serves("Block:Stone", {"By": "b", "Edited": True})
    assert "config" in daemon.codes()
    game.configure()
    daemon.until(lambda: "config" not in daemon.codes())


def test_stores_and_rules_change_live_and_numbers_outlast_their_store(game, daemon):
    stores = daemon.subscribe("stores")
    game.write("base/Server/Spells/Fire.json", {"Sound": {}})
    game.configure(stores="stores: {Spell: {path: Spells, fields: {Sound: {contains: Sound}}}, Sound: {path: Sounds}}")
    message = stores.message()
    assert (message["added"], message["removed"]) == (["Spell"], ["Block", "Loot", "Item"])
    assert daemon.values() == game.values() == {"Sound:*Fire_Sound": {}, "Spell:Fire": {"Sound": "*Fire_Sound"}}
    assert "unknown store" in daemon.refusal("GET", "Block:Stone")

    game.block("Aaa", {})
    game.configure()
    assert stores.message()["removed"] == ["Spell"]
    assert daemon.values() == game.values()
    assert daemon.json("INDEX.TABLE", "Block")["keys"] == ["Empty", "Unknown", "Stone", "Aaa"]


def test_a_kept_value_outlasts_new_rules_unless_they_drop_it(game, daemon):
    game.block("Stone", "{", "mods/b")
    daemon.until(lambda: "syntax" in daemon.codes())
    game.configure("partial: true")
    daemon.until(lambda: daemon.json("STATUS")["partial"])
    assert daemon.get("Block:Stone") == {"By": "b"}
    game.configure("on_error: drop")
    daemon.serves("Block:Stone", {"By": "a"})


def test_the_watch_mode_changes_live_and_the_listeners_wait_for_a_restart(game, daemon):
    game.configure("watch: off\nsocket_mode: '0600'")
    daemon.logged("`socket_mode` takes effect at the next start")
    assert daemon.json("STATUS")["watch"] == "off"
    game.configure()
    daemon.ask("RELOAD")
    assert daemon.json("STATUS")["watch"] == WATCHER
    game.block("New", {})
    daemon.serves("Block:New", {})


def test_a_dry_run_tells_what_would_change_and_changes_nothing(game):
    game.configure("watch: off")
    stone = game.block("Stone", {})
    daemon = game.serve()
    stone.unlink()
    game.block("Zinc", {})
    expected = {"generation": 1, "loaded": ["Block:Zinc"], "removed": ["Block:Stone"], "failed": False, "dry_run": True}
    assert expected.items() <= daemon.json("RELOAD", "DRYRUN").items()
    assert daemon.get("Block:Stone") == {} and daemon.generation() == 1
    game.block("Aaa", {})
    daemon.ask("RELOAD")
    assert daemon.json("INDEX.TABLE", "Block")["keys"][3:] == ["Aaa", "Zinc"]
