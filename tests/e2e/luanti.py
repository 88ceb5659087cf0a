"""Debian's real Luanti server with its default game, the mod, and the probe of tests/clients/luanti."""
import functools
import json
import os
import select
import shutil
import socket
import subprocess
import time

from harness import PATIENCE, ROOT, output_of

SETTINGS = {"bind_address": "127.0.0.1", "ipv6_server": "false", "server_announce": "false", "mg_name": "singlenode",
            "chunksize": 1, "dedicated_server_step": 0.02, "secure.enable_security": "true",
            "secure.http_mods": "assetd", "assetd.start_seconds": PATIENCE}


@functools.cache
def server_program():
    output_of(ROOT / "scripts/get-luanti")
    return ROOT / "build/luanti/bin/minetestserver"


def free_udp_port():
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        return taken.getsockname()[1]


class Server:
    def __init__(self, world, settings):
        self.world = world
        if not world.exists():
            output_of(ROOT / "scripts/build-luanti-mod", world / "worldmods")
            shutil.copytree(ROOT / "tests/clients/luanti", world / "worldmods/probe")
            (world / "world.mt").write_text("gameid = minetest\nbackend = dummy\n")
        settings = {**SETTINGS, "port": free_udp_port(), **settings}
        (world / "server.conf").write_text("".join(f"{name} = {value}\n" for name, value in settings.items()))
        with open(world / "log", "w") as log:
            # No more of an environment than this, so that no proxy of the caller's gets the mod's requests.
            self.process = subprocess.Popen(
                [server_program(), "--world", world, "--config", world / "server.conf", "--logfile", ""],
                env={"HOME": world, "PATH": os.environ["PATH"]}, stdout=subprocess.PIPE, stderr=log, text=True)

    @property
    def log(self):
        return (self.world / "log").read_text(errors="replace")

    def ask(self, expression):
        """Its value in the server's next step."""
        (self.world / "draft").write_text(expression)
        (self.world / "draft").rename(self.world / "question")
        is_answered = select.select([self.process.stdout], [], [], PATIENCE)[0]
        line = is_answered and self.process.stdout.readline()
        assert line, f"the server has ended or hangs; its log is:\n{self.log}"
        return (json.loads(line) or {}).get("value")

    def until(self, condition):
        """Looks again after each step."""
        deadline = time.monotonic() + PATIENCE
        while not condition():
            status = self.status()
            assert time.monotonic() < deadline, f"waited in vain; the status is:\n{status}\nThe log is:\n{self.log}"

    def logged(self, *texts):
        self.until(lambda: all(text in self.log for text in texts))

    def status(self):
        return self.ask("status()")

    def says(self, *lines):
        """Waits until the chat command gives these lines. One that ends in `...` is the start of its line."""
        def fits(line, shown):
            return line.startswith(shown[:-3]) if shown.endswith("...") else line == shown

        def is_so():
            said = self.status().split("\n")
            return len(said) == len(lines) and all(map(fits, said, lines))
        self.until(is_so)

    def dig(self, node):
        return self.ask(f"dig('{node}')")

    def craft(self, *slots, method="normal"):
        return self.ask(f"craft({', '.join(map(repr, [method, *slots]))})")

    def makes(self, *slots):
        return self.craft(*slots)["made"]

    def texture(self, expression):
        """The bytes that the engine sends to players for the texture of that name."""
        path = self.ask(f"media({expression})")
        return path and (self.world / path).read_bytes()

    def stop(self):
        self.process.terminate()
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        assert self.process.returncode == 0 and "The mod has failed" not in self.log, self.log
