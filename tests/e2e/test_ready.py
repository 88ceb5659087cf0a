"""/readyz and READY, and the metrics that say the same."""
import json
import resource
import shutil
import sqlite3

import pytest
from harness import Wire
from prometheus_client.parser import text_string_to_metric_families
from web import LISTEN, TOKEN, Web

QUIET = "watch: off\nremoval_grace_ms: 0\n"
ALARMS = ("held", "rolled_back", "rolled_back_to", "stale_assets", "stale_packs", "stale_config", "failed_assets",
          "failed_files", "reload_failing", "history_failing")


def serve(game, settings=QUIET, **options):
    game.configure(settings, **options)
    game.block("Stone", {"N": 1})
    game.common("a.png", "one")
    return game.serve(listen=LISTEN)


def get(daemon, path, **options):
    web = Web(daemon)
    response = web.send(path, **options)
    web.close()
    return response


def strict(daemon, query="strict"):
    """The body, having checked that the status and the plain probe agree with it."""
    response, plain = get(daemon, f"/readyz?{query}"), get(daemon, "/readyz")
    body = json.loads(response.body)
    assert response.status == (200 if body["current"] else 503)
    assert body["ready"] == body["current"] == (not body["reasons"])
    assert plain.status == 200 and json.loads(plain.body)["ready"] and json.loads(plain.body)["current"] is None
    assert not [word for word in ("Stone", "Ice", "base", ".json", "/") if word in response.body.decode()]
    return body


def alarms(daemon):
    """Those that are not 0, having checked that INFO has the same."""
    families = text_string_to_metric_families(get(daemon, "/metrics").body.decode())
    metrics = {family.name: family.samples[0].value for family in families if family.samples}
    info = daemon.redis.info("assets")
    assert [metrics[f"assetd_{name}"] for name in ALARMS] == [info[name] for name in ALARMS]
    return {name: info[name] for name in ALARMS if info[name]}


def test_strict_sees_every_kind_of_edit_that_is_not_loaded_and_loads_none(game):
    daemon = serve(game)
    for edit in (lambda: game.block("Stone", {"N": 2}), lambda: game.block("Ice", {}),
                 (game.folder / "base/Server/Blocks/Ice.json").unlink, lambda: game.common("a.png", "two"),
                 lambda: game.common("b.png", "new"), lambda: game.mod("New"),
                 lambda: game.configure(QUIET + "poll_ms: 50")):
        assert strict(daemon)["current"]
        before = daemon.generation()
        edit()
        assert strict(daemon, "strict=1")["reasons"] == ["The files have edits that are not loaded yet."]
        assert not strict(daemon, "strict=true")["current"] and daemon.generation() == before
        assert get(daemon, "/readyz?strict=0").status == 200
        daemon.ask("RELOAD")
    assert daemon.json("READY", "STRICT") == strict(daemon) and alarms(daemon) == {}
    assert "usage" in daemon.refusal("READY", "STRCT")


def test_under_inotify_one_request_right_after_a_deploy_is_enough(game):
    daemon = serve(game, "settle_ms: 40")
    for number in range(2, 6):
        game.block("Stone", {"N": number})
        game.block(f"Deep/{number}/Ice{number}", {})
        game.common("a.png", str(number))
        assert strict(daemon)["current"] and daemon.get("Block:Stone") == {"N": number}
    game.block("Stone", "{")
    assert strict(daemon)["stale"] == 1


def test_so_it_is_after_swapping_a_link(game):
    for release in (1, 2, 3):
        game.block("Ice", {"N": release}, pack=f"r{release}")
        game.common("b.png", "same", pack=f"r{release}")
    (game.folder / "current").symlink_to("r1")
    daemon = serve(game, "", packs="[base, current]")
    for release in (2, 3):
        (game.folder / "next").symlink_to(f"r{release}")
        (game.folder / "next").rename(game.folder / "current")
        assert strict(daemon)["current"] and daemon.get("Block:Ice") == {"N": release}


BREAKAGES = {
    "stale asset": (lambda game: game.block("Stone", "{"), {"stale_assets": 1, "failed_assets": 1}),
    "new broken file": (lambda game: game.block("Ice", "{"), {"failed_assets": 1}),
    "manifest": (lambda game: game.write("mods/M/manifest.json", "{"), {"failed_files": 1}),
    "new manifest": (lambda game: game.write("mods/New/manifest.json", "[]"), {"failed_files": 1}),
    "archive": (lambda game: game.write("mods/z.zip", "PK"), {"stale_packs": 1, "failed_files": 1}),
    "new archive": (lambda game: game.write("mods/new.zip", "PK"), {"failed_files": 1}),
    "pack": (lambda game: shutil.rmtree(game.folder / "base"), {"stale_packs": 1, "failed_files": 1}),
    "configuration": (lambda game: game.write("assetd.yaml", "packs: ["), {"stale_config": 1}),
    "batch": (lambda game: game.write("mods/M/Server/x.batch", "{"), {"failed_files": 1}),
}


@pytest.mark.parametrize("name", BREAKAGES)
def test_whatever_fails_to_load_fails_only_the_strict_probe(game, name):
    game.mod("M")
    game.archive("mods/z.zip", {"manifest.json": {"Group": "T", "Name": "Z"}})
    daemon = serve(game, QUIET + "patch_rules: mods")
    damage, expected = BREAKAGES[name]
    damage(game)
    assert not strict(daemon)["current"]
    daemon.ask("RELOAD")
    body = strict(daemon)
    assert len(body["reasons"]) == len(expected) and alarms(daemon) == expected
    assert body["stale"] == expected.get("stale_assets", 0) + expected.get("stale_packs", 0)


def test_warnings_and_errors_that_keep_nothing_from_loading_do_not_count(game):
    game.block("Ice", '{"N": 1, "N": 2}')
    game.mod("M", Dependencies={"T:Absent": "*"})
    game.write("mods/M/Server/Languages/en-US/a.lang", "no equals sign")
    daemon = serve(game, QUIET + "profile: hytale", stores="")
    assert {"pack-missing", "language-file"} <= set(daemon.codes()) and daemon.json("STATUS")["warnings"]
    assert strict(daemon)["current"] and alarms(daemon) == {}


def test_a_hold_and_a_rollback_count_even_if_nothing_differs(game):
    daemon = serve(game, QUIET + "commit: manual")
    game.block("Stone", {"N": 2})
    daemon.ask("RELOAD")
    body = strict(daemon)
    assert (body["held"], len(body["reasons"]), alarms(daemon)) == (True, 1, {"held": 1})
    daemon.ask("GENERATION.COMMIT")
    assert strict(daemon)["current"]
    daemon.ask("GENERATION.ROLLBACK", 2)
    body = strict(daemon)
    assert (body["current"], body["held"], body["rolled_back"]) == (False, False, True)
    assert alarms(daemon) == {"rolled_back": 1, "rolled_back_to": 2}
    daemon.ask("GENERATION.RESUME")
    assert strict(daemon)["current"]


def test_a_reload_that_was_not_committed_counts_until_one_is(game):
    daemon = serve(game)
    wire = Wire(daemon)
    wire.ask("PING")
    limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    assert "not committed" in wire.ask("RELOAD")
    assert "The files could not be compared with what is served." in wire.json("READY", "STRICT")["reasons"]
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, limits)
    assert not strict(daemon)["current"] and alarms(daemon) == {"reload_failing": 1}
    daemon.ask("RELOAD")
    assert strict(daemon)["current"]


def test_a_failing_history_is_only_flagged(game):
    daemon = serve(game)
    daemon.ask("HISTORY")
    other = sqlite3.connect(game.folder / ".assetd/history.db")
    other.execute("BEGIN IMMEDIATE")
    game.block("Stone", {"N": 2})
    daemon.ask("RELOAD")
    body = strict(daemon)
    assert (body["current"], body["history"], alarms(daemon)) == (True, "failing", {"history_failing": 1})
    other.close()


def test_a_crowd_shares_its_looks_and_none_is_older_than_the_request(game):
    daemon = serve(game)
    crowd = [Wire(daemon) for _ in range(40)]
    for wire in crowd:
        wire.socket.sendall(Wire.encode("READY", "STRICT") * 20)
    for number in range(2, 6):
        game.block("Stone", {"N": number})
        assert not daemon.json("READY", "STRICT")["current"]
        assert daemon.json("RELOAD", "DRYRUN")["loaded"] == daemon.json("RELOAD")["loaded"] == ["Block:Stone"]
        assert daemon.json("READY", "STRICT")["current"]
    for wire in crowd[::2]:
        wire.close()
    assert all("current" in json.loads(crowd[1].read()) for _ in range(20))


def test_the_daemon_stops_while_a_request_waits_for_a_load(game):
    daemon = serve(game, "settle_ms: 10000")
    wire = Wire(daemon)
    game.block("Stone", {"N": 2})
    wire.send("READY", "STRICT")
    assert daemon.get("Block:Stone") == {"N": 1}
    daemon.stop()
    assert b'"current":true' not in wire.read_to_end()


def test_no_token_is_needed_and_a_confined_one_learns_no_names_of_other_stores(game):
    game.write("token", "sesame")
    game.write("shop", "some")
    game.block("Ice", "{")
    game.configure(QUIET + "commit: manual\ntoken_file: token\nrequire_token: true\n"
                   "tokens: {shop: {file: shop, write: {stores: [Item]}}}", packs="[{path: base, writable: true}]")
    daemon = game.serve(listen=LISTEN)
    assert strict(daemon)["failed_assets"] == 1
    game.block("Stone", "[")
    assert json.loads(get(daemon, "/v1/commands/RELOAD", headers=TOKEN).body)["held"]
    shop = Wire(daemon)
    shop.ask("AUTH", "some")
    reply = shop.json("ASSET.PUT", "base", "Item:Axe", "{}")
    assert (reply["held"], reply["loaded"]) == (True, ["Item:Axe"])
    seen = json.dumps(reply) + shop.ask("STATUS") + shop.ask("INFO")
    assert "held:1" in seen and not [word for word in ("Stone", "Ice", "Block", ".json") if word in seen]
    assert shop.ask("GENERATION.PENDING").startswith("NOPERM")
