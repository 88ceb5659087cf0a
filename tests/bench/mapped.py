"""The C client's mapped reader: its lookups beside LMDB's, how fresh it is, and the memory that readers share."""
import json
import random
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from measures import Commits, edit_block, in_turns
from world import key

READERS = 8


class Reader:
    """A process of mapped_lookups.c. Without lookups, it only follows the daemon."""

    def __init__(self, build, assetd, lookups=0):
        self.folder = tempfile.TemporaryDirectory(prefix="assetd-lmdb", dir=Path(assetd.socket).parent)
        self.process = subprocess.Popen([build / "tests/mapped_lookups", f"unix:{assetd.socket}", self.folder.name,
                                         str(lookups), "Block", "Item", "Sound"],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.assets = int(self.read())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()
        self.folder.cleanup()

    def send(self, *words):
        print(*words, file=self.process.stdin, flush=True)

    def read(self):
        return float(self.process.stdout.readline())

    def ask(self, *words):
        self.send(*words)
        return self.read()

    def memory(self):
        """Its share of each page that it has mapped: Pss."""
        return int(re.search(r"Pss:\s*(\d+) kB", Path(f"/proc/{self.process.pid}/smaps_rollup").read_text())[1]) * 1024


def present(assetd):
    """The daemon's snapshot, and the length of its delta."""
    facts, delta = assetd.client.execute_command("SNAPSHOT.FOLLOW")
    return json.loads(facts), len(delta or b"")


def compare(reader, kind, rounds):
    return in_turns(3 * rounds, *(partial(reader.ask, kind, side) for side in ("assetd", "lmdb")))


def any_block(world, dice):
    return dice.randrange(world.templates + 1, world.counts["Block"] - world.layers)


def compare_under_delta(reader, assetd, world, rounds):
    """A reader keeps a generation until it updates, so the delta stays while the daemon writes its next file."""
    dice = random.Random(2)
    count = world.files // 100
    for _ in range(5):
        for _ in range(count):
            edit_block(world, any_block(world, dice))
        assetd.client.execute_command("RELOAD")
        generation = reader.ask("sync")
        facts, delta = present(assetd)
        if delta and facts["generation"] == generation:
            assetd.client.execute_command("SNAPSHOT.SAVE")
            assetd.wait_until_idle()
            return f"By name, under a delta of {delta / 1e3:,.0f} KB", compare(reader, "name", rounds)
    raise RuntimeError("the daemon gave no delta")


def saves_ms(reader, assetd, world, count):
    """Both wait for each save, and for the same one."""
    dice = random.Random(3)
    commits = Commits(assetd)
    to_monotonic = time.monotonic() - time.perf_counter()
    for _ in range(count):
        number = any_block(world, dice)
        address = f"Block:{key('Block', number)}"
        revision = json.loads(world.path("base", "Block", number).read_text()).get("Revision", 100) + 1
        reader.send("await", address, f'"Revision":{revision}')
        _, started = edit_block(world, number)
        commits.wait()
        while json.loads(assetd.client.get(address)).get("Revision") != revision:
            commits.wait()
        subscribed = time.perf_counter()
        yield (reader.read() - to_monotonic - started) * 1e3, (subscribed - started) * 1e3


def measure_mapped(build, assetd, world, rounds, heading, row):
    assetd.client.execute_command("SNAPSHOT.SAVE")
    assetd.wait_until_idle()
    size = present(assetd)[0]["bytes"]
    with ExitStack() as stack:
        readers = [stack.enter_context(Reader(build, assetd)) for _ in range(READERS)]
        shared = sum(reader.memory() for reader in readers)
    heading("Memory of mapped readers", "Measure", "Readers", "The snapshot", "Ratio")
    row(f"{READERS} processes together (Pss)", f"{shared / 1e6:.0f} MB", f"{size / 1e6:.0f} MB", f"{shared / size:.2f}")

    with Reader(build, assetd, lookups=3 * world.files) as reader:
        results = [(name, compare(reader, kind, rounds))
                   for name, kind in (("By name", "name"), ("By index", "index"), ("A missing key", "missing"))]
        results.append(compare_under_delta(reader, assetd, world, rounds))
    heading(f"Mapped lookups among {reader.assets:,} assets, in C", "Measure", "assetd", "LMDB", "Times LMDB")
    for name, (ours, theirs) in results:
        row(name, f"{ours:.0f} ns", f"{theirs:.0f} ns", f"{theirs / ours:.2f}")

    with Reader(build, assetd) as reader:
        ours, theirs = map(median, zip(*saves_ms(reader, assetd, world, 20 * rounds)))
    heading("Save to new value in a plugin", "Measure", "A mapped reader", "A subscriber that then asks", "Ratio")
    row("Median", f"{ours:.1f} ms", f"{theirs:.1f} ms", f"{ours / theirs:.2f}")
