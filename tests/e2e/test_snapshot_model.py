"""Random edits and restarts. The mapped readers, the daemon and a fresh start without a snapshot must all agree."""
import json
import os
import random
import shutil
import signal
from collections import Counter
from contextlib import closing, nullcontext

import c_reader
import java_probe
import pytest
from harness import STORES, Daemon, Error, Game, Wire, path_here
from snapshots import USED, View, fill, follow, kept, stalled

KEYS = ["Stone", "Ice", "Straße", "İz", "ΟΔΟΣ", "Café", "Unknown", "Old", "New"]
TAGS = ["Type", "Rock", "Type=Rock", "Soft", "Type=é"]
PACKS = ["base", "base", "mods/a", "mods/b"]
QUESTIONS = [
    *(("get", f"{store}:{spell(key)}") for store in ("Block", "iTEM") for key in KEYS for spell in (str, str.upper)),
    *((question, f"Block:{form % key}") for question in ("get", "index") for key in KEYS
      for form in ("%s", "*%s_States_On")),
    *(("get", f"Block#{index}") for index in range(30)),
    *(("tagged", f"{store}@{tag}") for store in ("block", "Item") for tag in TAGS),
    *(("has", "Block@Rock", key.lower()) for key in KEYS),
]
COMMANDS = {"get": "GET", "index": "INDEX.OF", "tagged": "SMEMBERS", "has": "SISMEMBER"}
SEEDS = range(int(os.environ.get("SNAPSHOT_SEEDS", 2)))


def lookups_of(daemon):
    """Only what a snapshot can answer."""
    with closing(Wire(daemon)) as wire:
        wire.socket.sendall(b"".join(Wire.encode(COMMANDS[question], *words) for question, *words in QUESTIONS))
        return {question: wire.read() for question in QUESTIONS}


def lists_of(daemon):
    keys = daemon.json("INDEX.TABLE", "Block")["keys"]
    return {("keys", "Block"): [address[len("Block:"):] for address in daemon.ask("KEYS", "Block:*")],
            **{("key", "Block", str(index)): key for index, key in enumerate([*keys, None])}}


class PlainReader:
    """It follows as the page on the format says."""

    def __init__(self, path):
        self.path = path
        self.info = {"id": "", "cursor": ""}

    def ask(self, *words):
        if words != ("sync",):
            return self.view.ask(*words)
        with closing(Wire(self)) as wire:
            while True:
                text, delta = follow(wire, self.info["id"], self.info["cursor"])
                info = json.loads(text)
                whole = path_here(info["path"]).read_bytes()
                if whole[-40:-8].hex() == info["id"]:
                    break
        if info["changed"]:
            self.view, self.info = View(whole, delta), info
        return info["generation"]

    def close(self):
        pass


class Story:
    def __init__(self, game, seed):
        self.game = game
        self.chance = random.Random(seed)
        self.seen = Counter()
        fill(game)
        self.configure()
        game.mod("a"), game.mod("b")
        for _ in range(12):
            self.save()
        self.daemon = game.serve()
        self.readers = [PlainReader(self.daemon.path),
                        *(client.Probe(f"unix:{self.daemon.path}") for client in (c_reader, java_probe))]

    def configure(self, alias="", placeholder="Unknown"):
        self.game.configure("watch: off\nremoval_grace_ms: 0",
                            stores=STORES.replace("placeholder: Unknown", f"placeholder: {placeholder}{alias}"))

    def place(self):
        """Its file is removed, under whatever spelling it has."""
        pick = self.chance.choice
        key = pick(KEYS)
        folder = self.game.folder / pick(PACKS) / "Server" / pick(["Blocks", "Blocks", "Items"])
        spellings = [key, key.upper()]
        for spelling in spellings:
            (folder / f"{spelling}.json").unlink(missing_ok=True)
        return folder / f"{pick([key, *spellings])}.json"

    def save(self):
        options = {"N": self.chance.randrange(10), "Parent": self.chance.choice(KEYS[:2]), "States": {"On": {}},
                   "Tags": {"Type": self.chance.sample(["Rock", "Soft", "é"], 2)}}
        value = {name: value for name, value in options.items()
                 if self.chance.random() < (0.2 if name == "Parent" else 0.6)}
        self.game.write(self.place(), value)

    def edit(self):
        self.chance.choice([self.save] * 6 + [self.place] * 3 + [
            lambda: self.game.write(self.place(), "{"),
            lambda: self.game.mod("b", DisabledByDefault=self.chance.random() < 0.5),
            lambda: self.configure(self.chance.choice(["", "\n    aliases: {Old: New}"]),
                                   self.chance.choice(["Unknown", "Empty"]))])()

    def command(self, *words):
        with closing(Wire(self.daemon)) as wire:
            self.seen[words[0]] += not isinstance(wire.ask(*words), Error)

    def reload(self):
        for _ in range(self.chance.randint(1, 3)):
            self.edit()
        self.command("RELOAD")

    def roll_back(self):
        self.command("GENERATION.ROLLBACK", self.chance.randint(1, self.daemon.generation()))
        self.compare()
        self.chance.choice([self.reload, self.restart])()
        self.command("GENERATION.RESUME")

    def edit_live(self):
        self.command("REF.SET", f"asset:Block:{self.chance.choice(KEYS)}", ".Live", 1)

    def start_without_snapshot(self):
        folder = self.game.folder / ".copy"
        folder.mkdir()
        copy = Game(folder)
        shutil.copytree(self.game.folder, folder, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns(".copy", "snapshot*", "s"))
        daemon = copy.serve()
        answers = {**lookups_of(daemon), **lists_of(daemon)}
        daemon.stop(signal.SIGKILL)
        shutil.rmtree(folder)
        return answers

    def restart(self):
        before = self.compare()
        how = self.chance.choice([signal.SIGTERM, signal.SIGTERM, signal.SIGKILL])
        if self.chance.random() < 0.2:
            self.edit()
        if how == signal.SIGKILL and self.chance.random() < 0.3:
            kept(self.daemon)
        self.daemon.stop(how)
        self.require_of_readers(before)
        if self.chance.random() < 0.2:
            self.edit()
        fresh = self.start_without_snapshot()
        has_seal = (self.game.folder / ".assetd/snapshot.seal").exists()
        with stalled(self.game) if has_seal else nullcontext():
            self.daemon = Daemon(self.game, ["--listen=unix:s"], {"env": self.game.env})
            self.game.daemons.append(self.daemon)
            if has_seal and self.daemon.logged("snapshot: .*")[0].startswith(USED):
                self.daemon.wait_until_ready()
                assert lookups_of(self.daemon) == {question: fresh[question] for question in QUESTIONS}
                self.seen["early"] += 1
        self.daemon.wait_until_ready()
        assert self.compare() == fresh
        self.seen["restart"] += 1

    def require_of_readers(self, expected):
        for reader in self.readers:
            assert {question: reader.ask(*question) for question in expected} == expected, reader

    def compare(self):
        expected = {**lists_of(self.daemon), **lookups_of(self.daemon)}
        for reader in self.readers:
            assert reader.ask("sync") == self.daemon.generation(), reader
        self.require_of_readers(expected)
        self.seen["delta"] += self.readers[0].view.delta is not None
        return expected

    def step(self):
        self.chance.choice([self.reload] * 8 + [self.restart] * 4 + [self.roll_back, self.edit_live])()
        self.compare()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_readers_the_daemon_and_a_fresh_start_agree(game, seed):
    story = Story(game, seed)
    try:
        for _ in range(40):
            story.step()
    finally:
        for reader in story.readers:
            reader.close()
    print(story.seen)
    assert story.seen["delta"] and 0 < story.seen["early"] < story.seen["restart"]
