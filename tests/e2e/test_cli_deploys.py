"""The subcommands of a deploy: what they print, how they exit, and where they send the token."""
import json
import socket
import sqlite3
import threading

import pytest
from harness import STORES

QUIET = "watch: off\nremoval_grace_ms: 0\n"
LOCAL = "listen: [unix:s]\n"


def serve(game, mode, settings=LOCAL):
    game.configure(f"{QUIET}commit: {mode}\n{settings}")
    game.block("Stone", {"N": 1})
    game.block("Granite", {"Parent": "Stone"})
    return game.serve(listen=[])


@pytest.fixture
def cli(game):
    def run(words, status=0):
        result = game.run(*words.split())
        assert result.returncode == status, result.stdout + result.stderr
        return json.loads(result.stdout) if "--json" in words else result.stdout + result.stderr
    return run


@pytest.mark.parametrize("words", ["reload", "pending", "commit", "rollback 1", "resume", "ready", "history",
                                   "history diff 1 2", "generations", "generations name a"])
def test_no_daemon_is_2(game, cli, words):
    game.configure(LOCAL)
    assert "cannot connect" in cli(words, 2)


@pytest.mark.parametrize("words", ["rollback", "commit a b", "history diff", "history diff 1", "history A:b c",
                                   "history -n 0", "history -n x", "generations name", "generations unname a b",
                                   "generations name a -n 1", "generations 1", "reload --strict"])
def test_bad_usage_is_2_before_anything_is_asked(game, cli, words):
    game.configure(LOCAL)
    assert "cannot connect" not in cli(words, 2)


def test_reload_fails_for_as_long_as_a_file_does(game, cli):
    serve(game, "auto")
    assert "\n\n" not in cli("status")
    game.block("Stone", "{")
    assert "Stone.json:1:1: error: " in cli("reload", 1)
    assert "fails: base/Server/Blocks/Stone.json\n" in cli("reload", 1)
    assert cli("reload --json", 1)["failed"] and "\nStale: 2 assets" in cli("status")
    game.block("Stone", {"N": 2})
    assert cli("reload") == "Generation 3 is served: 2 loaded, 0 removed.\n"


@pytest.mark.parametrize("mode", ["auto", "clean"])
def test_pending_tells_of_a_save_that_is_not_loaded_and_leaves_it_so(game, cli, mode):
    daemon = serve(game, mode)
    assert "Nothing is held" in cli("pending")
    game.block("Granite", {})
    assert cli("pending", 1).startswith("~ Block:Granite\nThe daemon has not loaded")
    assert cli("pending --json", 1)["unloaded"]["loaded"] == ["Block:Granite"] and daemon.generation() == 1


def test_pending_follows_a_hold_through_saves_that_the_daemon_has_not_noticed(game, cli):
    daemon = serve(game, "clean")
    ice = game.block("Ice", "{")
    assert "[syntax]\n0 changed assets, 1 new error." in cli("pending", 1)
    assert "The gate is `clean`" in cli("status") and "A change is held: it brings a new error" in cli("status")
    game.block("Ice", {})
    assert "has not loaded" in cli("pending", 1) and daemon.generation() == 1
    ice.unlink()
    assert "Nothing is held" in cli("pending")


def test_pending_under_manual_sees_a_save_of_the_configuration(game, cli):
    serve(game, "manual")
    game.block("Ice", {}, "more")
    game.configure(f"{QUIET}commit: manual\n{LOCAL}", packs="[base, more]")
    assert "+ the pack more\n+ Block:Ice" in cli("pending", 1)


def test_commit_takes_only_what_was_reviewed(game, cli):
    daemon = serve(game, "manual")
    game.block("Stone", {"N": 2})
    game.mod("Winter")
    game.configure(f"{QUIET}commit: manual\n{LOCAL}", stores=STORES + "  Spell: {path: Spells}\n")
    assert cli("reload --json", 1)["held"]
    text = cli("pending", 1)
    assert "+ the pack T:Winter\n~ the stores or rules" in text
    assert "~ Block:Granite  (inherited from Block:Stone)\n    N: 1 -> 2\n" in text
    reviewed = cli("pending --json", 1)
    assert reviewed == daemon.json("GENERATION.PENDING") and f"Held as {reviewed['id']}" in text
    game.block("Stone", {"N": 3})
    assert "nothing was committed" in cli(f"commit {reviewed['id']}", 1) and daemon.generation() == 1
    cli(f"commit {cli('pending --json', 1)['id']}")
    assert daemon.get("Block:Granite") == {"N": 3}


def test_a_rollback_fails_each_reload_until_it_ends(game, cli):
    serve(game, "manual")
    game.block("Stone", {"N": 2})
    cli("commit")
    assert "no generation 9" in cli("rollback 9", 1)
    assert cli("rollback 2 --json")["rolled_back_to"] == 2
    assert "Rolled back to generation 2" in cli("reload", 1) and "Rolled back to generation 2" in cli("status")
    cli("rollback 1")
    assert "rollback" in cli("commit", 1)
    assert "`commit` is `manual`" in cli("resume", 1) and "Rolled back" not in cli("status")


def test_a_rollback_that_is_inexact_is_1(game, cli):
    def start_with_outline_of(key):
        game.write(f"{key}/Server/Blocks/{key}.json", {})
        game.write("outline", game.run("outline", key).stdout)
        return game.serve(listen=[])

    game.configure(f"{QUIET}{LOCAL}outline: outline")
    game.block("Ice", {"Parent": "Stone"})
    start_with_outline_of("Other").stop()
    start_with_outline_of("Stone")
    assert "1 value came out otherwise this time; see `assetd history diff 1 3`" in cli("rollback 1", 1)


def test_a_failing_history_is_told_and_holds_a_change(game, cli):
    serve(game, "clean")
    other = sqlite3.connect(game.folder / ".assetd/history.db")
    other.execute("BEGIN IMMEDIATE")
    game.block("Stone", {"N": 2})
    assert "the history cannot be written" in cli("reload", 1)
    assert "the history cannot be written" in cli("pending", 1)
    assert "The history is failing: " in cli("status")
    other.close()


def test_lists_are_whole_across_pages(game, cli):
    daemon = serve(game, "manual")
    for number in range(1100):
        game.block(f"B{number}", {"N": number})
    assert len(cli("pending --json", 1)["changes"]) == 1100
    cli("commit")
    whole = daemon.json("HISTORY", "COUNT", 10000)
    assert cli("history --count all --json") == whole and len(whole["changes"]) == 1100
    assert cli("history --json") == daemon.json("HISTORY") and "There is more" in cli("history")
    start = cli("history -n 1050 --json")
    assert start["changes"] + cli(f"history --cursor {start['cursor']} --json")["changes"] == whole["changes"]
    assert cli("history diff 2 1").endswith("\n1100 changes from generation 2 to 1\n")
    assert "No change is recorded" in cli("history Block:Stone") and "Blok" in cli("history Blok:Stone", 1)


def test_names(game, cli):
    daemon = serve(game, "auto")
    game.block("Stone", {"N": 2})
    cli("reload")
    assert cli("generations name good") == 'Generation 2 is named "good".\n'
    assert "which 2 was before" in cli("generations name 1 good")
    assert cli("generations --json") == daemon.json("GENERATION.LIST")
    assert cli("generations").endswith('start  "good"\n')
    assert "Generation 1 is no longer" in cli("generations unname good")
    cli("generations unname good", 1)


def test_text_from_packs_cannot_steer_the_terminal(game, cli):
    serve(game, "manual")
    game.block("Stone", {"N\x1b[2J": "\x9b2J\x07"})
    game.block("Ice", {"Parent": "\x1b[2J\nHeld as 0"})
    game.block("Mud\x1b[2J", "{")
    for text in cli("reload", 1), cli("pending", 1), cli("commit"), cli("history"), cli("history diff 1 2"):
        assert "2J" in text and not set(text) & set("\x1b\x9b\x07") and "\nHeld as 0\"" not in text


def test_a_change_over_loopback_sends_the_configured_token(game, cli):
    game.write("token", "sesame")
    game.write("shop", "some")
    settings = "token_file: token\ntokens: {shop: {file: shop}}\nlisten: ['tcp:127.0.0.1:%d']"
    game.mod("Winter")
    daemon = serve(game, "auto", settings % 0)
    game.configure(QUIET + settings % daemon.port)
    for words in "generations name a", "pack remove T:Winter", "rollback a", "resume", "commit":
        cli(words + " -c assetd.yaml")
    assert "NOAUTH" in cli(f"rollback a --connect 127.0.0.1:{daemon.port}", 2)
    for words in "rollback a", "pending", "reload", "history", "pack remove base":
        assert "NOPERM" in cli(words + " --token-file shop", 2)
    (game.folder / "token").unlink()
    cli("history")
    assert "token" in cli("resume", 2)


def test_the_token_is_not_sent_to_a_port_while_the_daemon_is_down(game, cli):
    def listen():
        connection, _ = stranger.accept()
        with connection:
            heard.append(connection.recv(1000))

    heard = []
    game.write("token", "sesame")
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        game.configure(f"token_file: token\nlisten: [unix:s, 'tcp:127.0.0.1:{stranger.getsockname()[1]}']")
        listener = threading.Thread(target=listen, daemon=True)
        listener.start()
        assert "the token was not sent" in cli("rollback 1 -c assetd.yaml", 2)
        listener.join()
    assert heard == [b""]


def test_ready_is_strict_only_when_asked(game, cli):
    serve(game, "manual")
    cli("ready --strict")
    game.block("Stone", {"N": 2})
    assert "not loaded" in cli("ready --strict", 1)
    cli("reload", 1)
    assert "held" in cli("ready") and cli("ready --strict --json", 1)["held"]


def test_pending_commits_nothing_when_the_gate_has_just_been_turned_off(game, cli):
    daemon = serve(game, "manual")
    game.block("Stone", {"N": 2})
    cli("reload", 1)
    game.configure(QUIET + LOCAL)
    cli("pending", 1)
    assert daemon.get("Block:Stone") == {"N": 1}


def test_a_held_write_through_a_reference_does_not_say_ok(game):
    daemon = serve(game, "manual")
    assert daemon.json("REF.SET", "asset:Block:Stone", ".N", 2)["held"] and daemon.get("Block:Stone") == {"N": 1}
