"""Random edits, cut connections and restarts. Each client's view must always be one whole generation, name just what
changed, and end up equal to `dump`."""
import os
import random
import signal
import socket
import threading
from contextlib import ExitStack, closing, suppress

import c_view
import java_view
import lua_view
import pytest
from harness import IS_SANITIZED, poll_until

KEYS = ["Stone", "Ice", "Straße", "ΟΔΟΣ", "Café", "a b", "Unknown", "1"]
VALUES = [None, True, 0, -1.5, 12.0, 2**40, "", 'é"\\\n\U0001f600', [], {}, [None, {}], {"A": {"B": []}}]
MANY = 1100  # More than a page.
SEEDS = range(int(os.environ.get("VIEW_SEEDS", 1 if IS_SANITIZED else 2)))


class Relay:
    """A TCP port in front of the daemon's socket. It can cut connections, also in the middle of a reply."""

    def __init__(self, path):
        self.path = path
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = "127.0.0.1:%d" % self.listener.getsockname()[1]
        self.open = set()
        self.allowances = []  # For each next connection, the bytes of replies that it gets.
        self.threads = [threading.Thread(target=self.accept)]
        self.threads[0].start()

    def accept(self):
        with suppress(OSError):
            while True:
                self.threads.append(threading.Thread(target=self.relay, args=[self.listener.accept()[0]]))
                self.threads[-1].start()

    def relay(self, client):
        with client, socket.socket(socket.AF_UNIX) as daemon, suppress(OSError):
            daemon.connect(self.path)
            allowance = 1 << 62
            with suppress(IndexError):
                allowance = self.allowances.pop()
            self.open.add(client)
            requests = threading.Thread(target=self.copy, args=[client, daemon, 1 << 62])
            requests.start()
            self.copy(daemon, client, allowance)
            requests.join()
            self.open.discard(client)

    def copy(self, source, sink, allowance):
        with suppress(OSError):
            while data := source.recv(min(allowance, 1 << 16)):
                sink.sendall(data)
                allowance -= len(data)
        self.shut(source, sink)

    @staticmethod
    def shut(*sockets):
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def cut(self, allowances=()):
        self.allowances = list(allowances)
        self.shut(*self.open.copy())

    def close(self):
        self.shut(self.listener)
        self.threads[0].join()
        self.cut()
        for thread in self.threads:
            thread.join()
        self.listener.close()


class Plugin:
    def __init__(self, client, address, keep):
        self.name = client.__name__
        self.open = lambda: client.ViewProbe(address, "block", keep)
        self.probe, self.values, self.cursor = self.open(), {}, None

    def tick(self, generations):
        told = self.probe.ask("tick")
        if told["cursor"] != self.cursor or told["added"] or told["changed"] or told["removed"]:
            before = {key.casefold(): (key, value) for key, value in self.values.items()}
            self.values, self.cursor = self.probe.ask("values") or {}, told["cursor"]
            after = {key.casefold(): (key, value) for key, value in self.values.items()}
            assert self.values == generations[self.cursor], self.name
            assert {name: sorted(told[name]) for name in ("added", "changed", "removed")} == {
                "added": sorted(after[key][0] for key in after.keys() - before.keys()),
                "changed": sorted(after[key][0] for key in after.keys() & before.keys() if before[key] != after[key]),
                "removed": sorted(before[key][0] for key in before.keys() - after.keys())}, self.name
        return told

    def tick_until(self, generations, condition):
        poll_until(lambda: {"client": self.name, **self.tick(generations)}, condition, 0.002)

    def close(self):
        self.probe.close()


class Story:
    def __init__(self, game, seed, stack):
        self.game = game
        self.chance = random.Random(seed)
        self.generations = {}
        game.configure("watch: off\nremoval_grace_ms: 0\nevent_history: 3\nlimits: {event_bytes: 16KiB}")
        game.block("Base", {})
        for number in range(MANY):
            game.block(f"One of many {number}", {"Parent": "Base"})
        self.daemon = game.serve()
        self.note()
        self.relay = stack.enter_context(closing(Relay(self.daemon.path)))
        self.plugins = [stack.enter_context(closing(Plugin(client, self.relay.address, game.folder / client.__name__)))
                        for client in (c_view, java_view, lua_view)]

    def note(self):
        """Only RELOAD commits, so every generation that a view can have is noted before its next tick."""
        self.cursor = self.daemon.json("CHANGES.SINCE")["cursor"]
        self.generations[self.cursor] = self.blocks_of(self.daemon.values())

    @staticmethod
    def blocks_of(values):
        return {address[len("Block:"):]: value for address, value in values.items() if address.startswith("Block:")}

    def write(self):
        pick = self.chance.choice
        key = pick(KEYS)
        for spelling in key, key.upper():
            (self.game.folder / f"base/Server/Blocks/{spelling}.json").unlink(missing_ok=True)
        pick([lambda: None, lambda: self.game.block("Base", {"All": self.chance.randrange(2)}),
              lambda: self.game.write(f"base/Server/Items/{key}.json", {"Block": {"N": self.chance.randrange(2)}}),
              *[lambda: self.game.block(pick([key, key.upper()]), {"V": pick(VALUES)})] * 5])()

    def edit(self):
        for _ in range(self.chance.randint(1, 3)):
            self.write()
        self.daemon.ask("RELOAD")
        self.note()

    def cut(self):
        self.relay.cut(self.chance.choice([(), [self.chance.randrange(1, 40_000) for _ in self.plugins]]))
        for _ in range(self.chance.choice([0, 1, 5])):
            self.edit()

    def restart(self):
        self.daemon.stop(self.chance.choice([signal.SIGTERM, signal.SIGKILL]))
        for plugin in self.plugins:
            plugin.tick_until(self.generations, lambda told: not told["connected"])
        self.write()
        self.daemon = self.game.serve()
        self.note()

    def restart_plugins(self):
        """While the daemon is down, so they have only what they kept."""
        self.catch_up()
        self.daemon.stop()
        for plugin in self.plugins:
            plugin.close()
            plugin.probe, plugin.values, plugin.cursor = plugin.open(), {}, None
            plugin.tick_until(self.generations, lambda told: told["cursor"] and not told["connected"])
            assert plugin.values == self.generations[self.cursor], plugin.name
        self.write()
        self.daemon = self.game.serve()
        self.note()

    def catch_up(self):
        expected = self.blocks_of(self.game.values())
        for plugin in self.plugins:
            plugin.tick_until(self.generations, lambda told: told["connected"] and told["cursor"] == self.cursor)
            assert plugin.probe.ask("values") == expected, plugin.name

    def run(self):
        self.catch_up()
        steps = [self.edit] * 24 + [self.cut] * 4 + [self.restart] * 2 + [self.restart_plugins]
        for step in self.chance.sample(steps, len(steps)):
            step()
            if self.chance.random() < 0.5:
                self.catch_up()
            else:
                self.chance.choice(self.plugins).tick(self.generations)
        self.catch_up()


@pytest.mark.parametrize("seed", SEEDS)
def test_each_view_is_one_whole_generation_and_comes_to_equal_dump(game, seed):
    with ExitStack() as stack:
        Story(game, seed, stack).run()
