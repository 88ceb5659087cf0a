import json
import subprocess
import sys

import pytest
from harness import ROOT, Wire

ROCK = {"Tags": {"Type": ["Rock"]}}


class Plugin(Wire):
    def __init__(self, daemon, store="Block", pack="made"):
        super().__init__(daemon)
        self.pack = pack
        assert self.ask("GENERATE.REGISTER", store, pack) == "OK"

    def next(self):
        self.batch = json.loads(self.ask("GENERATE.NEXT", self.pack))
        return self.batch

    def reply(self, answer):
        return self.ask("GENERATE.REPLY", self.pack, self.batch["batch"], json.dumps(answer))


@pytest.fixture
def daemon(game):
    game.configure("generate_timeout_ms: 60000", packs="[{path: base, writable: true}]")
    game.block("Stone", {"Hard": 1})
    game.block("Slate", {"Parent": "Stone"})
    return game.serve()


def started(daemon):
    plugin = Plugin(daemon)
    plugin.next()
    assert plugin.reply({"Stone": {"Item:Stone": {"N": 1}, "Item:Pebble": {}}, "Slate": {"Item:Slate": {}}}) == "OK"
    daemon.serves("Item:Stone", {"N": 1})
    return plugin


def test_a_generator_first_gets_the_whole_store_and_then_adds_to_each_commit(game, daemon):
    plugin = started(daemon)
    assert plugin.batch["full"] and list(plugin.batch["assets"]) == ["Empty", "Slate", "Stone", "Unknown"]
    feed = daemon.subscribe("assets")
    game.block("Stone", {"Hard": 2})
    assert plugin.next()["assets"] == {"Slate": {"Hard": 2}, "Stone": {"Hard": 2}} and not plugin.batch["full"]

    assert daemon.get("Block:Stone") == {"Hard": 1}, "lookups go on, and the commit has not happened"
    assert plugin.ask("ASSET.PUT", "base", "Block:A", "{}").startswith("BUSY")
    assert "not a key of this batch" in plugin.reply({"Empty": {}})
    assert "no store" in plugin.reply({"Stone": {"Itme:A": {}}})
    assert plugin.reply({"stone": {"Item:Stone": {"N": 2}}}) == "OK"
    block, item = feed.message()["stores"]
    assert (block["loaded"], item["loaded"], item["removed"]) == (["Slate", "Stone"], ["Stone"], ["Pebble", "Slate"])
    assert "READONLY" in daemon.refusal("ASSET.PUT", "made", "Item:A", "{}")


def test_a_removed_key_takes_what_it_generated_with_it(game, daemon):
    plugin = started(daemon)
    (game.folder / "base/Server/Blocks/Slate.json").unlink()
    assert plugin.next()["removed"] == ["Slate"]
    plugin.reply({})
    daemon.serves("Item:Slate", None)
    assert daemon.json("PACK.KEYS", "made") == ["Item:Pebble", "Item:Stone"]


def test_a_slow_generator_is_left_behind_and_then_starts_over(game, daemon):
    game.configure("generate_timeout_ms: 500")
    daemon.ask("RELOAD")
    plugin = started(daemon)
    (game.folder / "base/Server/Blocks/Slate.json").unlink()
    plugin.next()
    daemon.serves("Block:Slate", None)
    assert daemon.json("ASSET.INFO", "Item:Slate")["stale"] and plugin.reply({}).startswith("EXPIRED")
    game.block("Stone", {"Hard": 2})
    daemon.serves("Block:Stone", {"Hard": 2})
    assert daemon.log.count("did not answer") == 1

    assert plugin.next()["full"]
    plugin.reply({"Stone": {"Item:Stone": {}}})
    daemon.serves("Item:Slate", None)
    assert not daemon.json("ASSET.INFO", "Item:Stone")["stale"]


def test_a_dead_generator_holds_up_nothing_and_its_pack_stays(game, daemon):
    plugin = started(daemon)
    game.block("Stone", {"Hard": 2})
    plugin.next()
    plugin.close()
    daemon.serves("Block:Stone", {"Hard": 2})
    assert daemon.get("Item:Stone") == {"N": 1}
    assert daemon.json("PACK.REMOVE", "made")["removed"] == ["Item:Pebble", "Item:Slate", "Item:Stone"]


def test_a_generator_that_writes_its_own_input_does_not_wait_for_itself(daemon):
    plugin = started(daemon)
    assert "Block:New" in plugin.ask("ASSET.PUT", "base", "Block:New", "{}")
    assert "New" in plugin.next()["assets"]


def test_waiting_for_a_batch_can_time_out_and_the_daemon_can_stop_meanwhile(game, daemon):
    plugin = started(daemon)
    assert plugin.ask("GENERATE.NEXT", "made", 1) is None
    assert "another kind of pack" in plugin.ask("GENERATE.REGISTER", "Block", "base")
    game.block("Stone", {"Hard": 2})
    plugin.next()
    daemon.stop()


def test_a_large_store_comes_in_several_batches_of_one_commit(game, daemon):
    daemon.ask("PACK.FILL", "many", *(part for number in range(1500) for part in (f"Sound:S{number}", "{}")))
    plugin, generation = Plugin(daemon, "Sound"), daemon.generation()
    for more in True, False:
        assert plugin.next()["more"] is more
        plugin.reply({key: {f"Loot:{key}": {}} for key in plugin.batch["assets"]})
    daemon.until(lambda: daemon.generation() == generation + 1)
    assert len(daemon.json("PACK.KEYS", "made")) == 1500


def test_the_example_plugin_follows_the_rocks_and_its_slabs_keep_their_numbers(game):
    game.block("Stone", {**ROCK, "Hardness": 4})
    game.block("Ice", {})
    daemon = game.serve()
    plugin = subprocess.Popen([sys.executable, ROOT / "examples/plugins/slabs.py", daemon.path])
    try:
        daemon.serves("Block:Stone_Slab", {**ROCK, "Hardness": 2.0, "Shape": "Slab"})
        feed = daemon.subscribe("assets:Block")
        game.block("Granite", {"Parent": "Stone"})
        assert feed.message()["loaded"] == ["Granite", "Granite_Slab"]
        game.block("Stone", {**ROCK, "Hardness": 5})
        assert len(feed.message()["loaded"]) == 4 and daemon.get("Block:Granite_Slab")["Hardness"] == 2.5
        table = daemon.json("INDEX.TABLE", "Block")
        assert table["keys"][2:] == ["Ice", "Stone", "Stone_Slab", "Granite", "Granite_Slab"]

        daemon.stop(9)
        daemon = game.serve()
        daemon.until(lambda: daemon.json("INDEX.TABLE", "Block") == table)
        game.block("Stone", {"Hardness": 5})
        daemon.until(lambda: daemon.redis.keys("*_Slab") == [])
    finally:
        plugin.kill()
        plugin.wait()


def test_of_two_keys_that_give_one_address_the_last_in_order_wins_and_the_other_waits(game, daemon):
    plugin = Plugin(daemon)
    plugin.next()
    plugin.reply({key: {"Item:Shared": {"From": key}} for key in ("Stone", "Slate")})
    daemon.serves("Item:Shared", {"From": "Stone"})
    game.block("Slate", {})
    plugin.next()
    plugin.reply({"Slate": {"Item:Shared": {"From": "the new Slate"}}})
    daemon.serves("Block:Slate", {})
    assert daemon.get("Item:Shared") == {"From": "Stone"}
    (game.folder / "base/Server/Blocks/Stone.json").unlink()
    plugin.next()
    plugin.reply({})
    daemon.serves("Item:Shared", {"From": "the new Slate"})


def test_a_generator_hears_when_another_takes_back_a_change_in_the_same_commit(game, daemon):
    def start(pack, answer):
        plugin = Plugin(daemon, "Block", pack)
        plugin.next()
        plugin.reply(answer)
        daemon.ask("RELOAD")
        return plugin

    slab = {"Stone": {"Block:Slab": {"Parent": "Stone"}}}
    lower, upper = start("lower", slab), start("upper", {})
    # Its pack keeps its place, but it is now asked last.
    lower = start("lower", slab)
    game.block("Stone", {"Hard": 2})
    assert upper.next()["assets"]["Slab"] == {"Hard": 2}
    upper.reply({})
    lower.next()
    lower.reply({"Stone": {"Block:Slab": {"Parent": "Stone", "Hard": 1}}})
    assert upper.next()["assets"] == {"Slab": {"Hard": 1}}


def test_a_generator_has_its_name_to_itself_from_the_start(daemon):
    plugin = Plugin(daemon)
    assert "generator" in daemon.refusal("PACK.CREATE", "made")
    assert "generator" in daemon.refusal("PACK.FILL", "made", "Item:A", "{}")
    assert "REF.SET" in plugin.ask("GENERATE.REGISTER", "Block", "assetd:edits")


def test_a_dry_run_does_not_queue_behind_a_commit(game, daemon):
    plugin = started(daemon)
    game.block("Stone", {"Hard": 2})
    plugin.next()
    assert daemon.json("RELOAD", "DRYRUN")["loaded"] == ["Block:Slate", "Block:Stone"]
    assert plugin.reply({}) == "OK"
