"""The mirror in Redis, and its replicas."""
import contextlib
import json
import queue
import random
import re
import shutil
import signal
import socket
import threading

import pytest
from engines import Engine, free_port
from harness import PATIENCE, ROOT, STORES, Game, poll_until
from web import LISTEN, Web

SETTINGS = "removal_grace_ms: 0\nwatch: off\n"


@pytest.fixture
def engine():
    with Engine() as engine:
        yield engine


def publish(game, port, more="", rest="", **options):
    game.configure(f"{SETTINGS}publish: redis://127.0.0.1:{port}{rest}\n{more}", **options)


def content(engine, prefix=""):
    """All that it holds for readers."""
    readers = {"string": engine.redis.get, "set": engine.redis.smembers, "hash": engine.redis.hgetall}
    return {key[len(prefix):]: readers[engine.redis.type(key)](key) for key in engine.redis.keys(f"{prefix}*")
            if key[len(prefix):] not in ("assetd", "assetd/keys")}


def expected(daemon):
    """The same, as the daemon's own commands give it."""
    keys = {}
    for address in daemon.redis.keys("*"):
        keys[address.casefold()] = daemon.ask("GET", address)
        store = address.split(":")[0]
        for tag in daemon.json("ASSET.INFO", address)["tags"]:
            keys[f"{store.casefold()}@{tag}"] = daemon.redis.smembers(f"{store}@{tag}")
    for store in (store["name"].casefold() for store in daemon.json("STORE.LIST") if store["indexed"]):
        table = daemon.json("INDEX.TABLE", store)
        keys[f"{store}#table"] = {str(index): key for index, key in enumerate(table["keys"])}
        keys.update({f"{store}#{index}": daemon.ask("GET", f"{store}#{index}") for index in range(len(table["keys"]))})
        if table["placeholders"]:
            keys[f"{store}#placeholders"] = set(map(str, table["placeholders"]))
    return keys


def assert_mirrored(daemon, *engines, prefix=""):
    for engine in engines:
        engine.catch_up(daemon, prefix)
        assert content(engine, prefix) == expected(daemon)


@contextlib.contextmanager
def writes(engine):
    """Gives a list that is filled at the end with the keys that were written, other than the mirror's own two."""
    keys = []
    engine.redis.config_set("notify-keyspace-events", "EA")
    with engine.redis.pubsub() as events:
        events.psubscribe("__keyevent*")
        events.get_message(timeout=PATIENCE)
        yield keys
        engine.redis.publish("__keyevent", "end")
        while (key := events.get_message(timeout=PATIENCE)["data"]) != "end":
            keys += [key] if not key.startswith("assetd") else []


def test_after_any_edits_the_mirror_equals_the_daemon_and_each_commit_is_announced(game, engine):
    chance = random.Random(5)
    publish(game, engine.port, rest="?prefix=my%20game/")
    daemon = game.serve()
    engine.catch_up(daemon, "my game/")
    ours, theirs = daemon.subscribe("assets"), engine.redis.pubsub()
    theirs.subscribe("assets")
    theirs.get_message(timeout=PATIENCE)
    for _ in range(60):
        for name in chance.sample(["stone", "straße", "ice", "unknown"], 2):
            for file in game.folder.glob("base/Server/Blocks/*"):
                if file.stem.casefold() == name.casefold():
                    file.unlink()
            tags = {"Tags": {"T": chance.sample(["a", "A", "b"], chance.randint(0, 2))}}
            value = chance.choice([None, "{", {"Parent": "Ice"}, {"States": {"On": {}}, **tags}, tags, {"N": 1}])
            if value is not None:
                game.block(chance.choice([name, name.upper()]), value)
        before = daemon.generation()
        if daemon.json("RELOAD")["generation"] > before:
            assert json.loads(theirs.get_message(timeout=PATIENCE)["data"]) == {**ours.message(), "prefix": "my game/"}
            assert content(engine, "my game/") == expected(daemon)
    assert daemon.log.count("is reconciled") == 1 and daemon.generation() > 40
    assert engine.redis.smembers("my game/assetd/keys") - {"block#placeholders"} <= set(expected(daemon))


def test_only_what_changed_is_sent_even_after_a_restart(game, engine):
    publish(game, engine.port)
    for key in ("Ice", "Sand", "Stone"):
        game.block(key, {"Tags": {"Type": [key]}})
    engine.redis.set("item:theirs", "kept")
    daemon = game.serve()
    engine.catch_up(daemon)
    with writes(engine) as keys:
        game.block("Stone", {"Tags": {"Type": ["Stone"]}, "Hard": 2})
        daemon.ask("RELOAD")
        engine.catch_up(daemon)
    assert sorted(keys) == ["block#4", "block:stone"]

    daemon.stop(signal.SIGKILL)
    (game.folder / "base/Server/Blocks/Ice.json").unlink()
    with writes(engine) as keys:
        daemon = game.serve()
        engine.catch_up(daemon)
    assert sorted(keys) == ["block#2", "block#placeholders", "block:ice", "block@Ice", "block@Type", "block@Type=Ice"]
    assert content(engine) == {**expected(daemon), "item:theirs": "kept"}


def test_a_mirror_that_was_emptied_or_damaged_is_put_right(game, engine):
    publish(game, engine.port)
    game.block("Stone", {"Tags": {"Type": ["Rock"]}})
    daemon = game.serve()
    engine.catch_up(daemon)
    engine.redis.flushall()
    assert_mirrored(daemon, engine)
    engine.redis.set("block@Type", "of another kind")
    engine.redis.sadd("block@Rock", "Ghost")
    game.block("Slate", {"Parent": "Stone"})
    daemon.ask("RELOAD")
    daemon.until(lambda: daemon.log.count("is reconciled") == 3)
    assert_mirrored(daemon, engine)


def test_new_rules_and_aliases_reach_the_mirror(game, engine):
    publish(game, engine.port)
    game.write("base/Server/Loot/Gem.json", {})
    stone = game.block("Stone", {})
    daemon = game.serve()
    engine.catch_up(daemon)
    daemon.stop()
    stone.rename(stone.with_name("Rock.json"))
    publish(game, engine.port, stores=STORES.replace("indexed: true", "indexed: true\n    aliases: {Stone: Rock}"))
    daemon = game.serve()
    assert_mirrored(daemon, engine)
    publish(game, engine.port, stores="stores: {Block: {path: Blocks}}")
    daemon.ask("RELOAD")
    assert_mirrored(daemon, engine)
    assert list(content(engine)) == ["block:rock"]


def test_lookups_go_on_and_lag_shows_while_the_engine_is_away(game):
    port = free_port()
    publish(game, port)
    daemon = game.serve(listen=LISTEN)
    daemon.logged("warning: publish: .*cannot connect")
    for number in range(70):
        game.block("Stone", {"N": number})
        daemon.ask("RELOAD")
    status = daemon.json("STATUS")
    assert (status["publish_state"], status["publish_lag"]) == ("down", 71) and status["publish_lag_ms"] > 0
    assert b"\nassetd_publish_lag_generations 71\n" in Web(daemon).send("/metrics").body
    with Engine(port=port) as engine:
        assert_mirrored(daemon, engine)
        daemon.logged("is reconciled")
        status = daemon.json("STATUS")
        assert [status[f"publish_{name}"] for name in ("state", "lag", "lag_ms", "error")] == ["following", 0, 0, None]
        assert daemon.log.count("warning: publish") == 1

        engine.process.send_signal(signal.SIGSTOP)
        for number in range(70):
            game.block("Ice", {"N": number})
            daemon.ask("RELOAD")
        assert daemon.get("Block:Ice") == {"N": 69} and daemon.json("STATUS")["publish_lag"] == 70
        engine.process.send_signal(signal.SIGCONT)
        assert_mirrored(daemon, engine)
        engine.process.send_signal(signal.SIGSTOP)
        daemon.stop()


def relay_until_mid_transaction(listener, port, is_armed, has_cut):
    """Passes one connection on, but once armed, stops within the next large write."""
    def send_back():
        with contextlib.suppress(OSError):
            while data := far.recv(65536):
                near.sendall(data)
    near = listener.accept()[0]
    far = socket.create_connection(("127.0.0.1", port))
    threading.Thread(target=send_back, daemon=True).start()
    while data := near.recv(65536):
        if is_armed.is_set() and b"$3\r\nSET\r\n" in data:
            far.sendall(data[:len(data) // 2])
            has_cut.put((near, far))
            return
        far.sendall(data)


def test_replicas_never_see_half_a_generation_when_the_primary_dies_in_mid_publish(game):
    game.block("Stone", {"N": 1})
    for number in range(300):
        game.block(f"Heir{number}", {"Parent": "Stone"})
    with Engine() as primary, Engine(primary=primary) as first, Engine(primary=primary) as second:
        listener = socket.create_server(("127.0.0.1", 0))
        port = listener.getsockname()[1]
        is_armed, has_cut = threading.Event(), queue.Queue()
        threading.Thread(target=relay_until_mid_transaction, args=(listener, primary.port, is_armed, has_cut),
                         daemon=True).start()
        publish(game, port)
        daemon = game.serve()
        assert_mirrored(daemon, first, second)
        before = expected(daemon)

        is_armed.set()
        game.block("Stone", {"N": 2})
        (game.folder / "base/Server/Blocks/Heir0.json").unlink()
        daemon.ask("RELOAD")
        connections = has_cut.get(timeout=PATIENCE)
        assert any("x" in client["flags"] for client in primary.redis.client_list()), "it is inside a MULTI"
        primary.kill()
        for each in (listener, *connections):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()
        daemon.logged("warning: publish")
        assert content(first) == content(second) == before and daemon.get("Block:Heir9") == {"N": 2}

        first.redis.execute_command("REPLICAOF", "NO", "ONE")
        second.redis.execute_command("REPLICAOF", "127.0.0.1", first.port)
        publish(game, first.port)
        daemon.ask("RELOAD")
        assert_mirrored(daemon, first, second)
        assert content(second) != before


def test_a_reader_of_a_replica_sees_each_generation_whole(game, engine):
    keys = [f"block:heir{number}" for number in range(2000)]
    game.block("Stone", {"N": 0})
    for key in keys:
        game.block(key[6:], {"Parent": "Stone", "Pad": "x" * 200})
    publish(game, engine.port)
    daemon = game.serve()
    with Engine(primary=engine) as replica:
        replica.catch_up(daemon)
        for number in range(1, 6):
            game.block("Stone", {"N": number})
            reload = threading.Thread(target=daemon.ask, args=("RELOAD",))
            reload.start()
            seen = None
            while seen != number:
                value, = set(replica.redis.mget(keys))
                seen = json.loads(value)["N"]
            reload.join()


@pytest.fixture
def rival(game, engine):
    (game.folder / "rival").mkdir()
    rival = Game(game.folder / "rival")
    rival.daemons = game.daemons
    publish(game, engine.port)
    publish(rival, engine.port)
    return rival


def test_a_publisher_with_another_ledger_is_refused_until_the_mirror_is_given_up(game, engine, rival):
    game.block("Stone", {})
    rival.block("Ice", {})
    first = game.serve()
    engine.catch_up(first)
    second = rival.serve()
    second.logged(f"error: publish: .* belongs to the ledger {first.json('STATUS')['ledger_id']}")
    assert second.json("STATUS")["publish_state"] == "refused" and second.get("Block:Ice") == {}
    assert_mirrored(first, engine)
    first.stop()
    engine.redis.delete("assetd", "block#table")
    assert_mirrored(second, engine)


def test_of_two_copies_of_a_ledger_the_later_takes_over_unless_a_number_would_move(game, engine, rival):
    game.serve().stop()
    shutil.copytree(game.folder / ".assetd", rival.folder / ".assetd")
    game.block("Stone", {})
    first = game.serve()
    engine.catch_up(first)
    second = rival.serve()
    second.logged('error: publish: .*Block#2 is "Stone", but in this ledger it is not given out')
    rival.block("Stone", {"Mine": True})
    second.ask("RELOAD")
    first.logged("has taken it over")
    assert first.json("STATUS")["publish_lag"] == first.generation()
    assert_mirrored(second, engine)


@pytest.mark.parametrize("secret, more", [(":p%40ss@", ""), ("default:p%40ss@", ""), ("", "publish_password_file: p")])
def test_a_password_is_sent_and_never_shown(game, secret, more):
    game.write("p", "p@ss\n")
    with Engine(password="p@ss", database=3) as engine:
        game.configure(f"publish: redis://:wrong@127.0.0.1:{engine.port}")
        daemon = game.serve()
        daemon.logged("warning: publish: .*WRONGPASS")
        game.configure(f"publish: redis://{secret}127.0.0.1:{engine.port}/3\n{more}")
        daemon.ask("RELOAD")
        assert_mirrored(daemon, engine)
        shown = daemon.log + game.run("status", "--connect", "unix:s").stdout
        assert f"redis://127.0.0.1:{engine.port}/3" in shown and "p@ss" not in shown and "p%40ss" not in shown


@pytest.mark.parametrize("secret, more, rule", [
    ("pub@", "publish_password_file: p", ">p@ss"), ("pub:@", "publish_password_file: p", ">p@ss"),
    ("pub@", "", "nopass"), ("pub:@", "", "nopass"), ("other@", "", "off")])
def test_a_user_is_sent_with_or_without_a_password(game, secret, more, rule):
    game.write("p", "p@ss")
    with Engine(password="other") as engine:
        engine.redis.execute_command("ACL", "SETUSER", "pub", "on", rule, "+@all", "~*", "&*")
        game.configure(f"publish: redis://{secret}127.0.0.1:{engine.port}\n{more}")
        assert_mirrored(game.serve(), engine)
        assert ("pub" in {client["user"] for client in engine.redis.client_list()}) == (rule != "off")


def fill_up(engine):
    """Too little for a block of 2 MiB, which is there both by key and by index."""
    engine.redis.config_set("maxmemory", 4 << 20)


def test_the_permissions_in_the_manual_are_enough_and_a_missing_channel_is_named(game):
    rules = re.search(r"^ACL SETUSER publisher (.*?)```", (ROOT / "docs/operating/fleet.md").read_text(), re.M | re.S)
    rules = rules[1].split()
    game.block("Large", {"Text": "x" * (2 << 20), "Tags": {"Type": ["Rock"]}})
    with Engine(database=1) as engine:
        engine.redis.execute_command("ACL", "SETUSER", "publisher", *(rule for rule in rules if rule[0] != "&"))
        setting = f"{SETTINGS}publish: redis://publisher:PASSWORD@127.0.0.1:{engine.port}/1?prefix=hearthvale/\n"
        game.configure(setting)
        daemon = game.serve()
        daemon.logged("warning: publish: .*NOPERM.*&assets")
        engine.redis.execute_command("ACL", "SETUSER", "publisher", *rules)
        assert_mirrored(daemon, engine, prefix="hearthvale/")
        engine.redis.acl_log_reset()
        game.configure(setting + "partial: true")
        game.mod("a")
        daemon.ask("RELOAD")
        engine.catch_up(daemon, "hearthvale/")
        fill_up(engine)
        game.block("Large", {})
        daemon.ask("RELOAD")
        assert_mirrored(daemon, engine, prefix="hearthvale/")
        assert engine.redis.execute_command("ACL", "LOG") == []


def test_a_full_mirror_shrinks_and_claims_no_generation_meanwhile(game, engine):
    publish(game, engine.port)
    small = game.block("Small", {"Tags": {"Type": ["Rock"]}})
    large = game.block("Large", {"Text": "x" * (2 << 20), "Tags": {"Type": ["Rock"]}})
    game.block("Stone", {"Text": "long"})
    daemon = game.serve()
    engine.catch_up(daemon)
    fill_up(engine)
    before = content(engine)
    game.block("Stone", {})
    daemon.ask("RELOAD")
    daemon.logged("warning: publish: .*OOM")
    assert content(engine) == before and engine.redis.hget("assetd", "generation") == "1"

    small.unlink()
    daemon.ask("RELOAD")
    status = await_status(daemon, lambda status: status["publish_lag"] == 3)
    assert status["publish_state"] == "down" and engine.redis.hmget("assetd", "generation", "cursor") == [None, None]
    large.unlink()
    daemon.ask("RELOAD")
    assert_mirrored(daemon, engine)


def await_status(daemon, condition):
    """For a change that is not logged."""
    return poll_until(lambda: daemon.json("STATUS"), condition, 0.01)


def test_a_mirror_that_becomes_a_replica_or_falls_silent_is_not_said_to_follow(game, engine):
    publish(game, engine.port)
    daemon = game.serve()
    daemon.logged("is reconciled")
    with socket.create_server(("127.0.0.1", 0)) as silent_primary:
        engine.redis.execute_command("REPLICAOF", *silent_primary.getsockname())
        daemon.logged("warning: publish: .*READONLY")
        status = daemon.json("STATUS")
        assert status["publish_state"] == "down" and "READONLY" in status["publish_error"]
        engine.redis.execute_command("REPLICAOF", "NO", "ONE")
    daemon.until(lambda: daemon.log.count("is reconciled") == 2)
    engine.process.send_signal(signal.SIGSTOP)
    status = await_status(daemon, lambda status: status["publish_state"] == "down")
    assert status["publish_lag_ms"] > 2000 and "not answered" in status["publish_error"]


def test_a_replica_is_no_place_to_publish_to(game, engine):
    with Engine(primary=engine) as replica:
        publish(game, replica.port)
        game.serve().logged("warning: publish: .*READONLY")


@pytest.mark.parametrize("address, words", [
    ("rediss://:hunter2@127.0.0.1", "TLS"), ("127.0.0.1:6379", "write redis://"), ("redis://127.0.0.1:0", "port"),
    ("redis://:hunter2@@127.0.0.1", "percent-encode"), ("redis://127.0.0.1/x", "database"),
    ("redis://127.0.0.1?prefx=a", "only option"),
])
def test_a_bad_address_is_an_error_of_the_configuration(game, address, words):
    game.configure(f"publish: {address}")
    result = game.run("check")
    assert result.returncode == 2 and words in result.stderr and "hunter2" not in result.stderr
