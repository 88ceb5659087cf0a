"""The manual: its links resolve, its doors lead everywhere, and what it shows is what the program does.

The walks and transcripts are read from the pages, in which `...` stands for any text.
"""
import os
import re
import shlex
import signal
import subprocess
import sys
import threading

import pytest
from harness import ASSETD, PATIENCE, ROOT, Wire

README = ROOT / "README.md"
PAGES = [README, ROOT / "examples/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WALKS = ["docs/modding.md", "docs/plugins.md", "docs/sidecar.md"]
DOORS = [*WALKS, "docs/contributing.md"]
RECIPES = ["docs/operating/deploying.md"]
INSTALLED = [README, ROOT / "docs", ROOT / "examples"]  # By packaging/meson.build.
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
CHANGE_ID = re.compile(r"\b[0-9a-f]{16}\b")
HTTP = "127.0.0.1:7380"


def name_of(page):
    return str(page.relative_to(ROOT))


def prose_of(page):
    return FENCE.sub("", page.read_text())


def links_of(page):
    """The file and the anchor of each relative link."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    parts = [target.partition("#") for target in targets if not re.match(r"\w+:", target)]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_and_anchor_resolves():
    assert [f"{name_of(page)}: {name_of(file)}#{anchor}" for page in PAGES for file, anchor in links_of(page)
            if not file.exists() or anchor and anchor not in anchors_of(file)] == []


def test_no_link_leaves_what_is_installed():
    assert [f"{name_of(page)}: {file}" for page in PAGES for file, _ in links_of(page)
            if not any(file.is_relative_to(place) for place in INSTALLED)] == []


def test_every_page_is_behind_a_door_of_the_readme():
    waiting = [ROOT / door for door in DOORS]
    assert set(waiting) <= {file for file, _ in links_of(README)}
    reached = {README}
    while waiting:
        page = waiting.pop()
        if page in PAGES and page not in reached:
            reached.add(page)
            waiting += [file for file, _ in links_of(page)]
    assert [name_of(page) for page in PAGES if page not in reached] == []


def pattern_of(shown):
    """`...` on a line of its own stands for any lines, and elsewhere for any part of one."""
    return "".join(r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
                   for line in shown.splitlines())


def looks_like(output, shown):
    return re.fullmatch(pattern_of(shown), output.rstrip("\n") + "\n" if output else "")


class Reader:
    """Does what a walk says, in a home folder of their own.

    In a `console` block, `$` marks a command and ^C stops the daemon. Any other block is saved as a file if the
    sentence before it ends in "as `PATH`:".
    """

    def __init__(self, game):
        self.game = game
        self.folder = ROOT
        self.daemon = None
        self.job = None
        self.ids = {}
        game.write(".gitconfig", "[user]\nname = Reader\nemail = reader@example.org\n")
        for name, program in ("assetd", ASSETD), ("python3", sys.executable):
            game.write(f"bin/{name}", f'#!/bin/sh\nexec {shlex.quote(os.path.abspath(program))} "$@"\n').chmod(0o755)
        # No more than this, so that no proxy of the caller's gets curl's requests.
        self.environment = {"HOME": str(game.folder), "PATH": f"{game.folder}/bin:{os.environ['PATH']}",
                            **{name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}}

    def follow(self, text):
        for block in FENCE.finditer(text):
            file = re.search(r"\bas\s`([^`]+)`:\s+\Z", text[:block.start()])
            if file:
                self.game.write(self.folder / file[1], block[2])
            elif block[1] == "console":
                for command, shown in re.findall(r"^(?:\$ |(?=\^C))(.*)\n((?:(?!\$ |\^C).*\n)*)", block[2], re.M):
                    self.type(command, shown)

    def type(self, command, shown):
        if command == "^C":
            self.daemon.stop(signal.SIGINT)
            self.daemon = None
        elif command == "kill %1":
            self.end_job()
        elif command.startswith("cd ~/"):
            self.folder = self.game.folder / command.removeprefix("cd ~/")
        elif command == "assetd serve" and "ready:" in shown:
            self.serve(shown)
        elif command.startswith("assetd get"):
            # A person types slower than the daemon reloads.
            self.daemon.until(lambda: looks_like(self.run(command), shown))
        else:
            output = self.start_job(command) if command.endswith("&") else self.run(command)
            if self.job:
                output += self.read_job(shown.count("\n") - output.count("\n"))
            for on_page, real in zip(CHANGE_ID.findall(shown), CHANGE_ID.findall(output)):
                self.ids.setdefault(on_page, real)
            assert looks_like(output, self.with_real_ids(shown)), f"$ {command}\n{output}"

    def with_real_ids(self, text):
        """A held change's id on the page stands for the one first seen in its place."""
        return CHANGE_ID.sub(lambda found: self.ids.get(found[0], found[0]), text)

    def with_own_port(self, text):
        """The page's port may be taken on this machine, so the daemon gets a free one."""
        return text.replace(HTTP, f"127.0.0.1:{self.daemon.http_port if self.daemon else 0}")

    def run(self, command):
        command = self.with_real_ids(self.with_own_port(command))
        result = subprocess.run(command, shell=True, cwd=self.folder, env=self.environment,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=PATIENCE)
        assert result.returncode == 0 or result.returncode in (1, 2) and result.stdout, f"$ {command}\n{result.stdout}"
        return result.stdout

    def serve(self, shown):
        assert re.search(r"^listen:", (self.folder / "assetd.yaml").read_text(), re.M), "it would take the usual ports"
        self.daemon = self.game.serve(listen=(), wrapper=("env", "-C", self.folder))
        for line in self.with_own_port(shown).splitlines():
            assert re.search(pattern_of(line), self.daemon.log), self.daemon.log

    def start_job(self, command):
        self.job = subprocess.Popen(shlex.split(command)[:-1], cwd=self.folder, env=self.environment,
                                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        return ""

    def read_job(self, count):
        """A job in the background prints into the same terminal."""
        watchdog = threading.Timer(PATIENCE, self.job.kill)
        watchdog.start()
        lines = [self.job.stdout.readline() for _ in range(count)]
        watchdog.cancel()
        return "".join(lines)

    def end_job(self):
        if self.job:
            self.job.kill()
            self.job.communicate()
            self.job = None


@pytest.mark.parametrize("page", WALKS + RECIPES)
def test_a_walk_goes_as_its_page_says(game, page):
    reader = Reader(game)
    try:
        reader.follow((ROOT / page).read_text())
    finally:
        reader.end_job()
    assert game.daemons, "the walk never came to serve anything"


def transcript_of(page):
    """Each command that the page marks with `>`, and the reply that it shows."""
    blocks = [body for kind, body in FENCE.findall(page.read_text()) if kind == "text" and body.startswith("> ")]
    return re.findall(r"^> (.*)\n((?:(?!> ).*\n)*)", "".join(blocks), re.M)


@pytest.mark.parametrize("page", filter(transcript_of, PAGES), ids=name_of)
def test_the_example_game_replies_as_the_page_shows(game, page):
    game.copy_example()
    wire = Wire(game.serve())
    # Handles and entity ids differ in each run, so one on the page stands for the one first seen in its place.
    long_number = re.compile(r"\d{10,}")
    ids = {}

    def with_real_ids(text):
        return long_number.sub(lambda number: ids.get(number[0], number[0]), text)

    for command, shown in transcript_of(page):
        reply = wire.ask(*shlex.split(with_real_ids(command)))
        output = "\n".join(map(str, reply if isinstance(reply, list) else [reply]))
        for on_page, real in zip(long_number.findall(shown), re.findall(r"\d+", output)):
            ids.setdefault(on_page, real)
        assert looks_like(output, with_real_ids(shown)), f"> {command}\n{output}"
    wire.close()
