"""One function for each kind of measure. Where two things are compared, they take turns."""
import csv
import json
import os
import random
import subprocess
import time
from collections import namedtuple
from statistics import median

from world import key

Rate = namedtuple("Rate", "cpu_us per_second")
Cost = namedtuple("Cost", "seconds bytes seconds_to_load")
Latency = namedtuple("Latency", "count p99_ms longest_ms own_ms")


def in_turns(rounds, *measures):
    """The median of each measure, or of each of its fields."""
    results = zip(*([measure() for measure in measures] for _ in range(rounds)))
    return [type(runs[0])(*map(median, zip(*runs))) if isinstance(runs[0], tuple) else median(runs)
            for runs in results]


def rate(server, words, keys, requests, clients=50, pipeline=32):
    if server.client.execute_command(*(word.replace("__rand_int__", f"{keys - 1:012d}") for word in words)) is None:
        raise RuntimeError(f"{words} finds nothing, so its speed would mean nothing")
    before = server.cpu_seconds()
    # It ends with an error as soon as a reply is one.
    table = subprocess.run(["redis-benchmark", "-s", server.socket, "-c", str(clients), "-P", str(pipeline),
                            "-n", str(requests), "-r", str(keys), "--csv", *words],
                           check=True, capture_output=True, text=True).stdout
    return Rate((server.cpu_seconds() - before) / requests * 1e6, float(next(csv.DictReader(table.split("\n")))["rps"]))


def seconds_to_read(build, world):
    started = time.perf_counter()
    count = subprocess.run([build / "tests/read_files", "base/Server", "mod/Server"], cwd=world.folder, check=True,
                           capture_output=True).stdout
    if int(count) != world.files:
        raise RuntimeError(f"{int(count)} of {world.files} files were read")
    return time.perf_counter() - started


def seconds_to_decode(build, folder, paths, depth):
    started = time.perf_counter()
    count = subprocess.run([build / "tests/decode_files", depth], cwd=folder, check=True, capture_output=True,
                           text=True, input="\n".join(paths)).stdout
    if int(count) != len(paths):
        raise RuntimeError(f"{int(count)} of {len(paths)} files were decoded")
    return time.perf_counter() - started


def seconds_to_load(assetd, paths, depth):
    """From the first command until the batch has loaded. Then it is released and collected."""
    ask = assetd.client.execute_command
    started = time.perf_counter()
    batch = ask("BATCH.NEW", *["PIXELS"] * (depth == "pixels"))
    ask("BATCH.ADD", batch, *paths)
    failed = json.loads(ask("MEDIA.WAIT", batch))["failed"]
    seconds = time.perf_counter() - started
    ask("MEDIA.RELEASE", batch)
    if failed or ask("MEDIA.COLLECT") != len(paths) + 1:
        raise RuntimeError(f"the batch did not load and go as it should: {failed}")
    return seconds


class Commits:
    def __init__(self, assetd):
        self.channel = assetd.client.pubsub()
        self.channel.subscribe("assets")
        self.channel.get_message(timeout=60)

    def wait(self):
        if not self.channel.get_message(timeout=600):
            raise RuntimeError("no commit came")


def edit_block(world, number, in_place=False):
    """Unless in place, it renames a new file over the old. Returns the new Hardness and the time."""
    path = world.path("base", "Block", number)
    value = json.loads(path.read_text())
    value["Hardness"] = value["Revision"] = value.get("Revision", 100) + 1
    draft = path.with_name(".draft")
    started = time.perf_counter()
    (path if in_place else draft).write_text(json.dumps(value, indent=2))
    if not in_place:
        os.rename(draft, path)
    return value["Hardness"], started


def save_ms(assetd, world, commits, in_place=False, dice=random.Random(1)):
    number = dice.randrange(world.templates + 1, world.counts["Block"] - world.layers)
    hardness, started = edit_block(world, number, in_place)
    while json.loads(assetd.client.get(f"Block:{key('Block', number)}".lower()))["Hardness"] != hardness:
        commits.wait()
    return (time.perf_counter() - started) * 1e3


def wait_for_mirror(assetd):
    started = time.perf_counter()
    while (status := assetd.status())["publish_state"] != "following":
        if status["publish_error"]:
            raise RuntimeError(status["publish_error"])
        time.sleep(0.01)
    return time.perf_counter() - started


def latency_during(build, assetd, world, action):
    probe = subprocess.Popen([build / "tests/probe_latency", assetd.socket, str(world.counts["Block"]), "own"],
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    probe.stdout.readline()
    action()
    count, *milliseconds = probe.communicate()[0].split()
    return Latency(int(count), *map(float, milliseconds))


def idle_share(server, seconds):
    server.wait_until_idle()
    before = server.cpu_seconds()
    time.sleep(seconds)
    return (server.cpu_seconds() - before) / seconds
