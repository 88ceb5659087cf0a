"""The example game server, from its progress bar through a crash of the daemon."""
import json
import re
import signal
import subprocess
import threading

from harness import PATIENCE
from test_java import java  # noqa: F401 (a fixture)


class Console:
    def __init__(self, process):
        self.lines = iter(process.stdout)
        self.seen = []

    def shows(self, *patterns):
        """Reads on until each has matched a line of its own, in any order. Gives the last match."""
        waiting = list(patterns)
        for line in self.lines:
            self.seen.append(line)
            for pattern in waiting:
                if match := re.search(pattern, line):
                    waiting.remove(pattern)
                    break
            if not waiting:
                return match
        raise AssertionError(f"never shown: {waiting}\n{''.join(self.seen)}")

    def status(self, daemon_state):
        match = self.shows(rf"tick (\d+): 4096 blocks of total hardness (\S+), assetd {daemon_state}")
        return int(match[1]), float(match[2])


def set_hardness(game, hardness):
    stone = json.loads((game.folder / "base/Server/Blocks/Stone.json").read_text())
    game.block("Stone", {**stone, "Hardness": hardness})


def assert_level_is_built(console, daemon, *other_news):
    console.shows(": built Scene:Village", *[": placed Scene:House"] * 2, ": placed Scene:Well", *other_news)
    assert len(daemon.json("WORLD.INFO", "hearthvale")["roots"]) == 4
    assert daemon.json("MEDIA.STATUS")["handles"] > 1


def play(game, console):
    console.shows(r"loading Scene:Village \[\.+\] 0%")
    daemon = game.serve()
    console.shows(r"loading Scene:Village \[#+\] 100%")
    assert_level_is_built(console, daemon)
    console.status("up")

    set_hardness(game, 5)
    console.shows(r"Granite went from 3.0 to 5.0", r"Stone went from 3.0 to 5.0")
    tick_before, hardness_before = console.status("up")

    daemon.stop(signal.SIGKILL)
    console.shows("assetd is down")
    tick, hardness = console.status("down")
    assert tick > tick_before and hardness == hardness_before

    set_hardness(game, 7)
    daemon = game.serve()
    assert_level_is_built(console, daemon, r"Granite went from 5.0 to 7.0")
    set_hardness(game, 9)
    console.shows(r"Granite went from 7.0 to 9.0")
    assert not [line for line in console.seen if "playing without" in line]


def test_the_game_server_plays_through_edits_and_a_crash(game, java):  # noqa: F811
    game.copy_example()
    with subprocess.Popen([*java, "hearthvale.GameServer", "unix:s"], cwd=game.folder, stdout=subprocess.PIPE,
                          text=True) as server:
        watchdog = threading.Timer(2 * PATIENCE, server.kill)
        watchdog.start()
        try:
            play(game, Console(server))
        finally:
            watchdog.cancel()
            server.kill()
