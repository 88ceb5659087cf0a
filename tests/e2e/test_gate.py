"""The setting `commit`: what is held, what lets it through, and what a restart leaves of it."""
import hashlib
import json
import signal

import pytest
from harness import STORES, Wire

QUIET = "watch: off\nremoval_grace_ms: 0\n"
WRITABLE = "[{path: base, writable: true}]"


def serve(game, mode, settings="", **options):
    game.configure(f"{QUIET}commit: {mode}\n{settings}", **options)
    game.block("Stone", {"N": 1})
    game.block("Granite", {"Parent": "Stone"})
    return game.serve()


def numbered(daemon):
    return daemon.json("INDEX.TABLE", "Block")["keys"][2:]


def test_clean_holds_a_release_with_one_bad_file_whole_until_it_is_mended(game):
    daemon = serve(game, "clean")
    events = daemon.subscribe("assets")
    game.block("Stone", {"N": 2})
    typo = game.block("Stoen", {})
    game.block("Ice", "{")
    reply = daemon.json("RELOAD")
    assert (reply["held"], reply["reason"], reply["generation"]) == (True, "errors", 1)
    assert reply["loaded"] == ["Block:Granite", "Block:Stoen", "Block:Stone"]
    assert daemon.json("RELOAD", "DRYRUN")["held"] is True
    assert daemon.get("Block:Granite") == {"N": 1} and numbered(daemon) == ["Granite", "Stone"] and daemon.codes() == []
    pending = daemon.json("GENERATION.PENDING")
    assert pending["held"] and [problem["code"] for problem in pending["problems"]] == ["syntax"]
    assert pending["changes"][0] == {"address": "Block:Granite", "change": "changed", "cause": "Block:Stone",
                                     "cause_kind": "parent", "fields": [{"field": "N", "before": 1, "after": 2}]}
    daemon.logged(r"held \w+: generation 1 stays(.|\n)*Ice.json")

    typo.unlink()
    game.block("Ice", {})
    assert daemon.json("RELOAD")["held"] is False
    message = events.message()
    assert (message["generation"], message["stores"][0]["loaded"]) == (2, ["Granite", "Ice", "Stone"])
    assert numbered(daemon) == ["Granite", "Stone", "Ice"] and not daemon.json("GENERATION.PENDING")["held"]


def test_clean_is_not_stopped_by_an_error_that_stood_already_unless_more_fails_for_it(game):
    game.block("Ice", "{")
    daemon = serve(game, "clean").restart()
    game.block("Stone", {"N": 2, "Sound": None})
    assert daemon.json("RELOAD")["held"] is False
    game.block("Slush", {"Parent": "Ice"})
    assert daemon.json("RELOAD")["held"] is True
    assert [problem["code"] for problem in daemon.json("GENERATION.PENDING")["problems"]] == ["syntax"]


def test_manual_commits_only_what_was_reviewed(game):
    daemon = serve(game, "manual")
    game.block("Stone", {"N": 2})
    reviewed = daemon.json("RELOAD")["id"]
    assert daemon.json("GENERATION.PENDING")["id"] == reviewed
    game.block("Stone", {"N": 3})
    assert daemon.refusal("GENERATION.COMMIT", reviewed).startswith("CONFLICT")
    assert daemon.get("Block:Stone") == {"N": 1}
    game.block("Stone", {"N": 2})
    reply = daemon.json("GENERATION.COMMIT", reviewed)
    assert (reply["generation"], reply["held"], daemon.get("Block:Stone")) == (2, False, {"N": 2})
    assert daemon.refusal("GENERATION.COMMIT", reviewed).startswith("CONFLICT")
    assert daemon.json("GENERATION.COMMIT")["generation"] == 2
    assert daemon.json("HISTORY", "Block:Stone")["changes"][0]["cause"] == "base/Server/Blocks/Stone.json"


def test_a_refused_commit_is_no_failure_of_the_history(game):
    daemon = serve(game, "clean")
    game.block("Stone", {"N": 2})
    assert daemon.refusal("GENERATION.COMMIT", "0123456789abcdef").startswith("CONFLICT")
    assert daemon.get("Block:Stone") == {"N": 2} and "is not held" not in daemon.ask("STATUS")


def test_a_change_that_is_undone_is_no_longer_held_and_leaves_no_last_good_value(game):
    daemon = serve(game, "manual")
    game.block("Stone", {"N": 2})
    daemon.ask("RELOAD")
    game.block("Stone", {"N": 1})
    game.configure(f"{QUIET}commit: manual\npartial: true")
    assert daemon.json("RELOAD")["held"] and daemon.json("GENERATION.PENDING")["settings"]
    game.configure(f"{QUIET}commit: manual")
    assert daemon.json("RELOAD")["held"] is False and daemon.generation() == 1
    game.block("Stone", {"N": 2})
    daemon.ask("RELOAD")
    game.block("Stone", "{")
    daemon.ask("GENERATION.COMMIT")
    assert daemon.get("Block:Stone") == {"N": 1}


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stop", "kill"])
@pytest.mark.parametrize("mode", ["clean", "manual"])
def test_a_hold_lasts_across_a_restart(game, mode, how):
    daemon = serve(game, mode)
    game.block("Stone", {"N": 2})
    game.block("Ice", {"Parent": "Stnoe"})
    game.block("Mud", {})
    (game.folder / "base/Server/Blocks/Granite.json").unlink()
    daemon.ask("RELOAD")
    served, pending = daemon.values(), daemon.json("GENERATION.PENDING")
    daemon = daemon.restart(how)
    assert (daemon.values(), daemon.json("GENERATION.PENDING")) == (served, pending)
    assert numbered(daemon) == ["Granite", "Stone"] and "held" in daemon.log
    assert daemon.json("GENERATION.COMMIT", pending["id"])["generation"] == 2
    assert daemon.values() == game.values()


def test_edits_made_while_it_was_down_meet_the_gate(game):
    serve(game, "clean").stop()
    game.block("Stone", {"N": 2})
    daemon = game.serve()
    assert (daemon.generation(), daemon.get("Block:Granite")) == (2, {"N": 2})
    daemon.stop()
    game.block("Stone", {"N": 3})
    game.block("Ice", "{")
    daemon = game.serve()
    assert (daemon.generation(), daemon.get("Block:Granite"), daemon.json("STATUS")["held"]) == (2, {"N": 2}, True)


def test_held_settings_stay_held_across_a_restart(game):
    game.write("schema.json", {"type": "object"})
    stores = STORES.replace("path: Blocks", "path: Blocks\n    schema: schema.json")
    game.write("base/Server/Spells/Fire.json", {"Hot": True})
    daemon = serve(game, "manual", stores=stores + "  Spell: {path: Spells}\n")
    served = daemon.values()
    game.write("schema.json", {"required": ["Other"]})
    game.configure(f"{QUIET}commit: manual", stores=stores)
    daemon.ask("RELOAD")
    daemon = daemon.restart()
    assert daemon.values() == served and daemon.json("STATUS")["held"] and daemon.codes() == []
    daemon.ask("GENERATION.COMMIT")
    assert "Spell:Fire" not in daemon.values() and "schema" in daemon.codes()


def test_turning_the_gate_off_lets_the_change_through(game):
    daemon = serve(game, "manual")
    game.block("Stone", {"N": 2})
    daemon.ask("RELOAD")
    game.configure(QUIET)
    assert "held" not in daemon.json("RELOAD") and daemon.get("Block:Stone") == {"N": 2}


def test_a_held_write_answers_as_usual_and_the_next_builds_on_it(game):
    daemon = serve(game, "manual", packs=WRITABLE)
    reply = daemon.json("ASSET.PUT", "base", "Block:Ice", '{"N": 5}')
    assert reply["held"] and reply["loaded"] == ["Block:Ice"] and reply["version"] != "0"
    assert daemon.json("PACK.FILL", "shop", "Block:Slush", '{"Parent": "Ice"}')["held"]
    assert daemon.json("ASSET.TRY", "base", "Block:Mud", "{}")["value"] == {}
    assert daemon.get("Block:Slush") is None and daemon.packs() == ["base"]
    pending = daemon.json("GENERATION.PENDING")
    assert [change["cause"] for change in pending["changes"]] == ["ASSET.PUT", "PACK.FILL"]
    assert pending["packs"]["added"] == ["shop"]
    first = daemon.json("GENERATION.PENDING", "COUNT", 1)
    rest = daemon.json("GENERATION.PENDING", "CURSOR", first["cursor"])
    assert first["changes"] + rest["changes"] == pending["changes"] and rest["cursor"] is None
    daemon.ask("GENERATION.COMMIT")
    assert daemon.get("Block:Slush") == {"N": 5}
    assert daemon.refusal("GENERATION.PENDING", "CURSOR", first["cursor"]).startswith("CONFLICT")


def test_what_ends_with_the_daemon_does_so_under_a_gate_too(game):
    game.write("extra/a/Server/Blocks/Added.json", {})
    game.write("extra/b/Server/Blocks/Lasting.json", {})
    game.write("base/Server/Spells/Fire.json", {})
    daemon = serve(game, "manual", "pack_folders: [extra]")
    daemon.ask("PACK.FILL", "shop", "Block:Coin", "{}")
    daemon.ask("PACK.ADD", "extra/a")
    daemon.ask("PACK.ADD", "extra/b", "PERSIST")
    daemon.ask("STORE.REGISTER", "Spell", "{path: Spells}")
    daemon.ask("GENERATION.COMMIT")
    before = set(daemon.values())
    daemon = daemon.restart()
    assert before - set(daemon.values()) == {"Block:Coin", "Block:Added", "Spell:Fire"}
    assert daemon.generation() == 3
    assert {(change["address"], change["cause"]) for change in daemon.json("HISTORY", "COUNT", 3)["changes"]} == {
        ("Block:Coin", "restart"), ("Block:Added", "restart"), ("Spell:Fire", "restart")}
    removal = game.run("pack", "remove", "b", "--persist", "--connect", daemon.path)
    assert removal.returncode == 1 and "held, and not live" in removal.stdout + removal.stderr
    daemon = daemon.restart()
    assert daemon.get("Block:Lasting") == {} and daemon.json("GENERATION.PENDING")["packs"]["removed"] == ["b"]


def test_a_generator_follows_what_is_held(game):
    daemon = serve(game, "manual")
    plugin, operator = Wire(daemon), Wire(daemon)
    plugin.ask("GENERATE.REGISTER", "Block", "loot")

    def answer():
        batch = plugin.json("GENERATE.NEXT", "loot")
        made = {key: {f"Loot:{key}": value} for key, value in batch["assets"].items() if key == "Stone"}
        assert plugin.ask("GENERATE.REPLY", "loot", batch["batch"], json.dumps(made)) == "OK"

    answer()
    assert operator.json("GENERATION.COMMIT")["loaded"] == ["Loot:Stone"]
    for number, is_held in (2, True), (1, False):
        game.block("Stone", {"N": number})
        operator.send("RELOAD")
        answer()
        assert json.loads(operator.read())["held"] is is_held
    assert daemon.get("Loot:Stone") == {"N": 1}


def test_files_under_common_follow_the_disk_while_a_change_is_held(game):
    game.common("Stone.png", "old")
    daemon = serve(game, "manual")
    files = daemon.subscribe("files")
    daemon.ask("FILE.LIST")
    game.block("Stone", {"N": 2})
    game.common("Stone.png", "newer")
    assert daemon.json("RELOAD")["held"] and "Stone.png" in json.dumps(files.message())
    listed, = daemon.json("FILE.LIST")["files"]
    assert daemon.ask("FILE.GET", "Stone.png") == "newer" and listed["sha256"] == hashlib.sha256(b"newer").hexdigest()
