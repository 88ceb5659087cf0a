"""What the history tells, how it is bounded, and rollbacks."""
import hashlib
import json
import re
import signal
import sqlite3
from contextlib import closing

import pytest
from harness import STORES, Wire

QUIET = "watch: off\nremoval_grace_ms: 0\n"


@pytest.fixture
def daemon(game):
    game.configure(QUIET, packs="[{path: base, writable: true}]")
    game.block("Stone", {"N": 1, "Light": {"Radius": 1}})
    game.block("Granite", {"Parent": "Stone"})
    return game.serve()


def save(daemon, key, content):
    daemon.game.block(key, content)
    return daemon.json("RELOAD")


def all_pages(daemon, member, *words):
    page = daemon.json(*words, "COUNT", 1)
    items = page[member]
    while page["cursor"]:
        page = daemon.json(*words, "CURSOR", page["cursor"], "COUNT", 2)
        items += page[member]
    return items


def kept(daemon):
    return [row["generation"] for row in all_pages(daemon, "generations", "GENERATION.LIST")]


def test_each_change_has_its_time_its_cause_and_its_fields(game, daemon):
    save(daemon, "Stone", {"N": 2, "Light": {"Radius": 1, "Colour": "red"}})
    daemon.ask("ASSET.PUT", "base", "Block:Granite", '{"Parent": "Stone", "N": 3}')
    game.write("base/Server/Blocks/Granite.patch", {"N": 4})
    daemon.ask("RELOAD")
    daemon.ask("REF.SET", "asset:Block:Granite", ".N", "5")
    save(daemon, "Stone", "{")
    changes = daemon.json("HISTORY", "block:GRANITE")["changes"]
    assert [(change["generation"], change["cause"], change["cause_kind"]) for change in changes] == [
        (5, "REF.SET", "command"), (4, "base/Server/Blocks/Granite.patch", "file"), (3, "ASSET.PUT", "command"),
        (2, "Block:Stone", "parent")]
    assert changes[-1]["fields"] == [{"field": "N", "before": 1, "after": 2}, {"field": "Light.Colour", "after": "red"}]
    assert all(re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", change["time"]) for change in changes)
    assert daemon.json("HISTORY", "Block#2") == daemon.json("HISTORY", "Block:Granite")
    assert all_pages(daemon, "changes", "HISTORY", "Block:Granite") == changes
    everything = daemon.json("HISTORY")["changes"]
    assert [change["address"] for change in everything[-2:]] == ["Block:Granite", "Block:Stone"]
    assert all_pages(daemon, "changes", "HISTORY") == everything and len(everything) == 5


def test_assets_come_and_go(game, daemon):
    save(daemon, "Ice", {"N": 1})
    (game.folder / "base/Server/Blocks/Ice.json").unlink()
    daemon.ask("RELOAD")
    save(daemon, "Ice", {"N": 2})
    assert [(change["change"], change["fields"]) for change in daemon.json("HISTORY", "Block:Ice")["changes"]] == [
        ("added", [{"field": "N", "after": 2}]), ("removed", [{"field": "N", "before": 1}]),
        ("added", [{"field": "N", "after": 1}])]
    assert daemon.json("GENERATION.DIFF", 1, 3)["changes"] == []
    assert daemon.json("GENERATION.DIFF", 4, 2)["changes"] == [
        {"address": "Block:Ice", "change": "changed", "fields": [{"field": "N", "before": 2, "after": 1}]}]


@pytest.mark.parametrize("words, said", [
    (["HISTORY", "Blok:Stone"], 'did you mean "Block"'), (["HISTORY", "Stone"], "Store:Key"),
    (["HISTORY", "CURSOR", "x"], "invalid cursor"), (["HISTORY", "COUNT", 0], "COUNT must be"),
    (["GENERATION.DIFF", 1, 9], "no generation 9"), (["GENERATION.ROLLBACK", "good"], 'no generation named "good"'),
    (["GENERATION.ROLLBACK", -1], "no generation -1"), (["GENERATION.NAME", 1, 2], "no number"),
    (["GENERATION.NAME", 1, "a\nb"], "plain text"), (["GENERATION.UNNAME", "good"], "no generation is named")])
def test_mistakes_are_named(daemon, words, said):
    assert said in daemon.refusal(*words) and not daemon.json("STATUS")["rolled_back"]


def test_a_rollback_is_an_ordinary_commit_that_lasts_until_it_is_ended(game, daemon):
    good = daemon.values()
    assert daemon.json("GENERATION.NAME", "good") == {"name": "good", "generation": 1, "was": None}
    (game.folder / "base/Server/Blocks/Granite.json").unlink()
    game.block("Stone", {"N": 2})
    save(daemon, "Ice", {})
    table = daemon.json("INDEX.TABLE", "Block")["keys"]
    files = {path: path.read_bytes() for path in game.folder.glob("base/**/*.json")}
    events, cache = daemon.subscribe("assets"), Wire(daemon, protocol=3)
    cache.ask("CLIENT", "TRACKING", "ON")
    cache.ask("GET", "Block:Ice")

    reply = daemon.json("GENERATION.ROLLBACK", "good")
    assert (reply["generation"], reply["rolled_back_to"], reply["removed"]) == (3, 1, ["Block:Ice"])
    store, = events.message()["stores"]
    assert (store["loaded"], store["replaced"]) == (["Granite", "Stone"], ["Ice"])
    assert cache.read() == ["invalidate", ["Block:Ice"]]
    assert daemon.json("HISTORY")["changes"][0]["cause"] == "GENERATION.ROLLBACK 1"
    assert files == {path: path.read_bytes() for path in game.folder.glob("base/**/*.json")}

    assert save(daemon, "Mud", {})["held"] and daemon.refusal("GENERATION.COMMIT").startswith("CONFLICT")
    for how in signal.SIGKILL, signal.SIGTERM:
        daemon = daemon.restart(how)
        assert daemon.values() == good and daemon.json("INDEX.TABLE", "Block")["keys"] == table
        status = daemon.json("STATUS")
        assert (status["generation"], status["rolled_back_to"]) == (3, 1)
        assert "rolled back to generation 1" in daemon.log

    assert daemon.json("GENERATION.RESUME")["generation"] == 4 and daemon.values() == game.values()
    daemon = daemon.restart()
    assert not daemon.json("STATUS")["rolled_back"] and daemon.json("GENERATION.RESUME")["generation"] == 4


def test_a_rollback_to_the_served_generation_pins_it(game, daemon):
    assert daemon.json("GENERATION.ROLLBACK", 1)["generation"] == 1 and not daemon.json("STATUS")["held"]
    daemon.stop(signal.SIGKILL)
    game.block("Stone", {"N": 2})
    daemon = game.serve()
    assert daemon.get("Block:Stone")["N"] == 1 and daemon.json("GENERATION.PENDING")["reason"] == "rollback"


def test_resuming_goes_through_the_gate(game, daemon):
    save(daemon, "Stone", "{")
    daemon.ask("GENERATION.ROLLBACK", 1)
    game.configure(QUIET + "commit: clean")
    assert daemon.json("GENERATION.RESUME")["reason"] == "errors"
    status = daemon.restart().json("STATUS")
    assert (status["held"], status["rolled_back"], status["stale"]) == (True, False, 0)


def test_a_rollback_brings_back_settings_packs_in_memory_and_last_good_values(game, daemon):
    game.write("base/Server/Spells/Fire.json", {"Tags": {"Hot": []}})
    game.configure(QUIET, stores=STORES + "  Spell: {path: Spells, indexed: true, placeholder: {}}\n")
    daemon.ask("PACK.FILL", "shop", "Item:Coin", "{}")
    then = save(daemon, "Stone", "{")["generation"]
    values, tag = daemon.values(), daemon.ask("TAG.ID", "Hot")
    daemon.ask("PACK.REMOVE", "shop")
    game.configure(QUIET)
    save(daemon, "Stone", {"N": 7})

    assert "inexact" not in daemon.json("GENERATION.ROLLBACK", then)
    assert daemon.values() == values and daemon.json("ASSET.INFO", "Block:Stone")["stale"]
    assert daemon.ask("TAG.ID", "Hot") == tag
    del values["Item:Coin"]
    daemon = daemon.restart()
    assert daemon.values() == values and daemon.get("Spell#0") == values["Spell:Fire"]
    daemon.ask("GENERATION.RESUME")
    assert daemon.values() == game.values() and "Spell:Fire" not in daemon.values()


def test_a_renamed_key_has_its_number_on_both_sides_of_a_rollback(game, daemon):
    number = daemon.ask("INDEX.OF", "Block:Granite")
    game.configure(QUIET, stores=STORES.replace("indexed: true", "indexed: true\n    aliases: {Granite: Rock}"))
    (game.folder / "base/Server/Blocks/Granite.json").rename(game.folder / "base/Server/Blocks/Rock.json")
    daemon.ask("RELOAD")
    game.configure(QUIET)
    daemon.ask("RELOAD")
    table = daemon.json("INDEX.TABLE", "Block")
    daemon.ask("GENERATION.ROLLBACK", 1)
    assert daemon.ask("INDEX.OF", "Block:Granite") == number
    daemon = daemon.restart()
    daemon.ask("GENERATION.RESUME")
    assert daemon.json("INDEX.TABLE", "Block") == table


def test_values_that_come_out_otherwise_are_told(game):
    def outline(*keys):
        for key in keys:
            game.block(key, {}, "game")
        game.write("outline.json", game.run("outline", "game").stdout)

    outline("Other")
    game.configure(QUIET + "outline: outline.json\ncommit: manual")
    game.block("Ice", {"Parent": "Stone"})
    game.serve().stop()
    outline("Stone")
    daemon = game.serve()
    assert daemon.generation() == 2 and "no longer give the same values" in daemon.log
    assert daemon.json("HISTORY")["changes"][0]["cause"] == "restart"
    game.block("Mud", {})
    daemon.ask("GENERATION.COMMIT")
    assert daemon.json("GENERATION.ROLLBACK", 1)["inexact"] == 1


def noise(seed):
    return {"Noise": [hashlib.sha256(f"{seed} {line}".encode()).hexdigest() for line in range(1000)]}


def test_its_size_is_bounded_but_what_is_named_or_served_stays(game, daemon):
    game.configure(QUIET + "history_bytes: 1MiB")
    for seed in range(40):
        save(daemon, "Stone", noise(seed))
        if seed == 3:
            daemon.ask("GENERATION.NAME", 4, "four")
    daemon = daemon.restart(signal.SIGTERM)
    assert (game.folder / ".assetd/history.db").stat().st_size <= 1 << 20
    generations = kept(daemon)
    assert generations[0] == 41 and generations[-1] == 4 and 3 < len(generations) < 12
    assert daemon.json("HISTORY")["complete_after"] == generations[-2]
    assert daemon.json("GENERATION.DIFF", "four", 41)["changes"][1]["fields"] == [
        {"field": "Noise", "before": noise(2)["Noise"], "after": noise(39)["Noise"]}]

    game.configure(QUIET + "history_bytes: 0")
    daemon.ask("GENERATION.ROLLBACK", "four")
    daemon.ask("GENERATION.UNNAME", "four")
    daemon = daemon.restart(signal.SIGTERM)
    assert kept(daemon) == [42, 4] and daemon.get("Block:Granite") == noise(2)


def test_age_counts_from_when_a_generation_was_replaced(game, daemon):
    for number in range(3):
        save(daemon, "Stone", {"N": number + 2})
    daemon.stop()
    with closing(sqlite3.connect(game.folder / ".assetd/history.db")) as history, history:
        history.execute("UPDATE generations SET time = 0, ended = iif(generation < 3, 0, ended)")
    assert kept(game.serve().restart(signal.SIGTERM)) == [4, 3]


def test_each_content_is_stored_once_and_none_is_left_behind(game, daemon):
    for seed in 0, 1, 0, 1, 0:
        save(daemon, "Stone", noise(seed))
    daemon.stop()

    def large_contents():
        with closing(sqlite3.connect(game.folder / ".assetd/history.db")) as history:
            return history.execute("SELECT count(*) FROM contents WHERE length(bytes) > 9999").fetchone()[0]

    assert large_contents() == 4  # Each as a file, and as a value.
    game.configure(QUIET + "history_bytes: 0")
    daemon = game.serve()
    save(daemon, "Stone", {})
    save(daemon, "Stone", {"N": 1})
    daemon.stop()
    assert large_contents() == 0


def test_what_changes_state_needs_the_token(game):
    game.write("token", "secret")
    game.configure("token_file: token")
    daemon = game.serve(listen=["unix:s", "tcp:127.0.0.1:0"])
    wire = Wire(daemon, tcp=True)
    for words in (["GENERATION.COMMIT"], ["GENERATION.ROLLBACK", 1], ["GENERATION.RESUME"], ["GENERATION.NAME", "a"],
                  ["GENERATION.UNNAME", "a"]):
        assert wire.ask(*words).startswith(("NOAUTH", "NOPERM"))
    assert json.loads(wire.ask("HISTORY"))["changes"] == []
