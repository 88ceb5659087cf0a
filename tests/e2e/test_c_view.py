"""The C client's live view, against the daemon, and against a stand-in for what the daemon cannot be made to do."""
import json
import os
import shutil

import pytest
import stage
from c_view import ViewProbe
from harness import BUILD, ROOT, STORES, Wire, poll_until
from stand_in import StandIn, bulk

SAMPLE = ROOT / "tests/formats/view-1.json"
BUILTIN = {"Empty": {}, "Unknown": {"Solid": True}}


@pytest.fixture
def view(game):
    probes = []

    def start(store="Block", address="s", keep=None, snapshot=None, **options):
        probes.append(ViewProbe(address and f"unix:{game.folder / address}", store, keep and game.folder / keep,
                                snapshot and game.folder / snapshot, **options))
        return probes[-1]

    yield start
    for started in probes:
        started.close()


def save(daemon, **blocks):
    """None removes a block."""
    for key, value in blocks.items():
        if value is None:
            (daemon.game.folder / f"base/Server/Blocks/{key}.json").unlink()
        else:
            daemon.game.block(key, value)
    daemon.ask("RELOAD")


def catch_up(probe, daemon):
    return probe.tick_until(lambda status: status["connected"] and status["cursor"] == daemon.json("STATUS")["cursor"])


def until_error(probe, start):
    return probe.tick_until(lambda status: (status["error"] or "").startswith(start) and not status["connected"])


def kept(game, name="kept"):
    return json.loads((game.folder / name).read_text())


def until_kept(game, condition):
    """Nothing announces a keep."""
    poll_until(lambda: (game.folder / "kept").exists() and condition(kept(game)), bool, 0.01)


def test_stories(game):
    assert "PASSED" in stage.run(game, [BUILD / "clients/c/test_view"], os.environ)


def test_it_has_the_bytes_of_get_under_keys_in_any_case(game, view):
    game.block("Straße", '{"Text": "é\\u0000 \\"}\\\\", "N": [0.1, 1e300, -0.0, 12.0, 9007199254740993]}')
    game.block("a{b}, c", {"Deep": [[[{"Null": None}]]], "States": {"On": {}}})
    game.block("Large", {"Text": "x" * 300000})
    for number in range(1100):
        game.block(f"{'bB'[number % 2]}{number}", {"N": number})
    daemon = game.serve()
    probe = view("bLOCK")
    wire = Wire(daemon)
    keys = [address.removeprefix("Block:") for address in wire.ask("KEYS", "Block:*")]
    assert catch_up(probe, daemon) == [(keys, [], [])] and list(probe.ask("values")) == keys and len(keys) > 1100
    for key in *keys[::50], "Straße", "a{b}, c", "*a{b}, c_States_On", "Large":
        assert probe.ask("get", key.upper()) == [key, wire.ask("GET", f"Block:{key}")]
    assert [probe.ask("get", key) for key in ("", "b1100", "zz", "é" * 4000, "x" * 40000)] == [None] * 5
    wire.close()


def test_a_tick_names_the_changes_net_of_all_that_it_skipped(game, view):
    for key in "Stone", "Ice", "Back", "Clay":
        game.block(key, {"N": 1})
    daemon = game.serve()
    probe = view(keep="kept")
    catch_up(probe, daemon)
    before = probe.ask("values")
    save(daemon, Stone={"N": 2}, Back={"N": 2}, Passing={}, Ice=None)
    save(daemon, Back={"N": 1}, Passing=None, apple={}, Zinc={}, Clay=None, CLAY={"N": 1})
    after = {**BUILTIN, "apple": {}, "Zinc": {}, "Back": {"N": 1}, "CLAY": {"N": 1}, "Stone": {"N": 2}}
    until_kept(game, lambda file: file["values"] == after)
    assert probe.ask("values") == before
    assert catch_up(probe, daemon) == [(["apple", "Zinc"], ["CLAY", "Stone"], ["Ice"])]
    game.write("base/Server/Sounds/Bell.json", {})
    save(daemon)
    assert catch_up(probe, daemon) == []
    assert probe.ask("close") is None and kept(game)["cursor"] == daemon.json("STATUS")["cursor"]


def test_it_opens_while_the_daemon_is_down_and_outlasts_a_restart(game, view):
    game.block("Stone", {"N": 1})
    game.block("Ice", {})
    probe = view()
    until_error(probe, "DISCONNECTED")
    assert probe.ask("load", 1)["error"].startswith("TIMEOUT the view has no content yet: unix:")
    assert probe.ask("describe")["origin"] is None and probe.ask("get", "Stone") is False
    daemon = game.serve()
    assert probe.ask("load")["count"] == 4 and probe.ask("describe")["connected"]
    daemon.stop()
    assert until_error(probe, "DISCONNECTED") == [] and probe.ask("describe")["origin"] == "daemon"
    game.block("Stone", {"N": 2})
    assert catch_up(probe, game.serve()) == [([], ["Stone"], [])]


def test_a_daemon_that_hangs_counts_as_down(game, view):
    daemon = game.serve()
    probe = view(timeout_ms=200)
    catch_up(probe, daemon)
    daemon.pause()
    try:
        until_error(probe, "TIMEOUT")
        assert probe.ask("values") == BUILTIN
    finally:
        daemon.resume()
    save(daemon, Stone={})
    assert catch_up(probe, daemon) == [(["Stone"], [], [])]


def test_an_unknown_store_is_told_from_an_empty_one(game, view):
    daemon = game.serve()
    empty, gems = view("Sound"), view("Gem", keep="kept")
    assert empty.ask("load")["count"] == 0 and empty.ask("describe")["connected"]
    assert gems.ask("load")["error"].startswith("ERR unknown store") and gems.ask("get", "Ruby") is False
    game.write("base/Server/Gems/Ruby.json", {})
    for _ in range(2):
        game.configure(stores=STORES + "  Gem: {path: Gems}\n")
        save(daemon)
        assert catch_up(gems, daemon) == [(["Ruby"], [], [])]
        game.configure()
        save(daemon)
        assert gems.tick_until(lambda status: not status["cursor"]) == [([], [], ["Ruby"])]
        assert not gems.ask("describe")["connected"]
    assert catch_up(empty, daemon) == [] and empty.ask("describe")["error"] is None
    assert gems.ask("close") is None and kept(game)["values"] == {"Ruby": {}}


def test_a_wait_does_not_fail_for_a_refusal_from_before_it(game, view):
    answer = [b"-ERR unknown store: Block\r\n"]
    with StandIn(game.folder / "s", lambda words: answer[0] if words[0] == "STORE.VALUES" else None):
        probe = view()
        assert probe.ask("load")["error"] == probe.ask("load", 0)["error"] == "ERR unknown store: Block"
        answer[0] = reply(cursor="r-1", values={"A": {}}, next=None)
        assert probe.ask("load")["count"] == 1


def test_it_sends_its_token_over_tcp(game):
    game.write("token", stage.TOKEN).chmod(0o600)
    game.configure("token_file: token\nrequire_token: true")
    address = f"127.0.0.1:{stage.serve(game).port}"
    for token, outcome in (None, "NOAUTH"), ("wrong", "WRONGPASS"), (stage.TOKEN, "loaded"):
        probe = ViewProbe(address, "Block", token=token)
        assert probe.ask("load").get("error", "loaded").startswith(outcome)
        probe.close()


def test_it_starts_from_what_it_kept_and_names_what_has_changed_since(game, view):
    game.block("Stone", {"N": 1.5, "Text": "a b"})
    game.block('Qu"ote', {})
    game.block("Ice", {})
    daemon = game.serve()
    first = view(keep="kept")
    catch_up(first, daemon)
    until_kept(game, lambda file: "Stone" in file["values"])
    save(daemon, Late={})
    catch_up(first, daemon)
    values, status = first.ask("values"), first.ask("describe")
    assert first.ask("close") is None and status["file_error"] is None
    assert kept(game) == {"assetd_view": 1, "store": "Block", "cursor": status["cursor"], "values": values}
    assert [path.name for path in game.folder.glob("kept*")] == ["kept"]

    daemon.stop()
    game.write("kept", json.dumps(kept(game), indent=2))
    probe = view("BLOCK", keep="kept")
    assert probe.ask("load")["count"] == 6 and probe.ask("values") == values
    assert {**probe.ask("describe"), "error": None} == {**status, "origin": "kept", "connected": False}
    game.block("Ice", {"N": 2})
    assert catch_up(probe, game.serve()) == [([], ["Ice"], [])]


def test_the_sample_of_the_format_opens(game, view):
    shutil.copy(SAMPLE, game.folder / "kept")
    probe = view(keep="kept")
    assert probe.ask("load")["count"] == 2 and probe.ask("values") == kept(game)["values"]
    assert probe.ask("get", "STRASSE") == ["Straße", '{"Speed":1.5,"Drops":[],"States":{}}']
    assert probe.ask("close") is None and (game.folder / "kept").read_bytes() == SAMPLE.read_bytes()


def test_a_bad_kept_file_is_reported_and_not_used(game, view):
    good = SAMPLE.read_bytes()
    for name, (content, reason) in {
        "cut": (good[:-5], "cut short"),
        "damaged": (good.replace(b"3,", b"3;"), f"damaged at byte {good.index(b'3,') + 2}"),
        "malformed": (good.replace("ß".encode(), b"\xdf"), "damaged at byte"),
        "longer": (good + b"{}", "damaged at byte"),
        "deep": (good.replace(b"[]", b"[" * 100000), "damaged at byte"),
        "twice": (good.replace("Straße".encode(), b"STONE"), "a key twice"),
        "foreign": (good.replace(b"Block", b"Item"), "a view of Item, not of Block"),
        "later": (b'{"values": [], "assetd_view": 2}', "later release"),
        "other": (b'{"cursor": null, "values": {}}', "not a kept view"),
        "empty": (b"", "is empty"),
    }.items():
        game.write(name, content)
        probe = view(keep=name)
        until_error(probe, "DISCONNECTED")
        status = probe.ask("describe")
        assert status["origin"] is None and status["file_error"].startswith(f"FILE {game.folder / name}: ")
        assert reason in status["file_error"]
    catch_up(probe, game.serve())
    assert probe.ask("close") is None and kept(game, "empty")["values"] == BUILTIN


def test_a_failure_to_keep_is_reported_and_the_view_goes_on(game, view):
    game.serve()
    os.mkfifo(game.folder / "pipe")
    for path, reason in ("none/kept", "No such file or directory"), ("pipe", "it is not a regular file"):
        expected = f"FILE cannot keep the view in {game.folder / path}: {reason}"
        probe = view(keep=path)
        probe.tick_until(lambda status: status["file_error"] == expected and status["connected"])
        assert probe.ask("values") == BUILTIN and probe.ask("close") == expected


def test_a_snapshot_answers_alone_or_until_the_daemon_comes(game, view):
    game.block("Stone", {"N": 1})
    game.block("Ice", {})
    assert game.run("snapshot", "out.snap").returncode == 0
    game.write("cut.snap", (game.folder / "out.snap").read_bytes()[:-1])
    game.write("bad", "{")
    shutil.copy(SAMPLE, game.folder / "kept")
    alone, both = view(address=None, snapshot="out.snap"), view(keep="bad", snapshot="out.snap")
    for probe in alone, both:
        assert probe.ask("load")["count"] == 4 and probe.ask("get", "stone") == ["Stone", '{"N":1}']
        assert probe.ask("describe").items() >= {"origin": "snapshot", "cursor": None, "connected": False}.items()
    assert "bad: its JSON is cut short" in both.ask("describe")["file_error"]
    assert view(address="none", keep="kept", snapshot="out.snap").ask("load")["count"] == 2
    for store, file, reason in ("Blok", "out.snap", "no store Blok"), ("Block", "cut.snap", "cut short"):
        assert reason in view(store, None, snapshot=file).ask("load")["error"]
    game.block("Stone", {"N": 2})
    assert catch_up(both, game.serve()) == [([], ["Stone"], [])]


def reply(**members):
    return bulk(json.dumps(members).encode())


def test_it_shows_no_part_of_a_reading_and_begins_a_lapsed_one_again(game, view):
    script = [reply(cursor="r-1", values={"Old": {}}, next="a"), b"-EXPIRED begin again\r\n",
              reply(cursor="r-2", values={"B": {}}, next="b"), reply(cursor="r-2", values={"A": {}}, next=None),
              reply(cursor="r-9", resync=True, values=None), reply(cursor="r-9", values={"A": {}}, next="c")]
    asked = []
    with StandIn(game.folder / "s", lambda words: asked.append(words) or (script.pop(0) if script else None)):
        probe = view()
        assert probe.ask("load")["count"] == 2
        assert probe.tick_until(lambda status: not status["connected"]) == []
        assert list(probe.ask("values")) == ["A", "B"] and probe.ask("describe")["cursor"] == "r-2"
    assert [words[2:] for words in asked[:5]] == [[], ["a"], [], ["b"], ["10000", "VALUES", "STORE", "Block"]]


def test_it_keeps_what_it_had_when_the_daemon_is_old_or_sends_nonsense(game, view):
    shutil.copy(SAMPLE, game.folder / "kept")
    for number, (code, reason, answer) in enumerate([
        ("UNSUPPORTED", "too old", lambda words: b"-ERR unknown command 'STORE.VALUES'\r\n"),
        ("PROTOCOL", "unexpected", lambda words: b":1\r\n"),
        ("PROTOCOL", "cut short", lambda words: bulk(b'{"cursor":"r-1","values":{"A":{')),
        ("PROTOCOL", "unexpected", lambda words: reply(cursor="r-1", values={})),
        ("PROTOCOL", "without a cursor", lambda words: reply(cursor=None, values={}, next=None)),
        ("PROTOCOL", "twice", lambda words: reply(cursor="r-1", values={"a": {}, "A": {}}, next=None)),
        ("PROTOCOL", "two generations", lambda words: reply(cursor=f"r-{len(words)}", values={}, next="a")),
    ]):
        with StandIn(game.folder / f"s{number}", answer):
            probe = view(address=f"s{number}", keep="kept")
            assert probe.ask("load")["count"] == 2 and until_error(probe, code) == []
            assert reason in probe.ask("describe")["error"] and probe.ask("values") == kept(game)["values"]
