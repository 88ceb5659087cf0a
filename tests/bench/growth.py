"""Measures each feature at a usual size and at ten times that, and prints the ratios of CPU time as Markdown."""
import argparse
import json
import os
import socket
import sys
import tempfile
import time
from collections import namedtuple
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from features import FEATURES, STORES
from measures import Commits
from servers import Assetd

MOST_RATIO = 15
Cost = namedtuple("Cost", "start reload question")


def write_game(folder, game):
    config = {"packs": ["base", {"path": "over", "writable": True}], "mods": ["mods"], "settle_ms": 1,
              "listen": ["unix:assetd.sock"],
              "stores": {**STORES, "Block": {**STORES["Block"], **game.stores}}}
    for name in "base", "over", "mods":
        (folder / name).mkdir(parents=True)
    for name, value in {"assetd.yaml": config, **game.files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(value, ensure_ascii=False))


def settled_cpu(assetd):
    """A daemon frees and logs for a moment after it has answered."""
    assetd.wait_until_idle(pause=0.02, busy=0.0001)
    return assetd.cpu_seconds()


def cpu_of(assetd, action):
    before = settled_cpu(assetd)
    action()
    return settled_cpu(assetd) - before


def reload_cpu(assetd, folder, game):
    def save():
        draft = folder / "draft"
        draft.write_text(json.dumps({**game.files[game.edited], "Revision": time.time_ns()}, ensure_ascii=False))
        os.rename(draft, folder / game.edited)
        commits.wait()

    commits = Commits(assetd)
    with ExitStack() as connections:
        for commands in game.subscribers:
            connection = connections.enter_context(socket.socket(socket.AF_UNIX))
            connection.connect(assetd.socket)
            connection.sendall(f"{commands}\r\n".encode())
            if connection.recv(1) == b"-":
                raise RuntimeError(f"refused: {commands}")
        return cpu_of(assetd, save)


def measure(program, folder, game):
    with Assetd(program, folder) as assetd:
        start = settled_cpu(assetd)
        if bool(assetd.status()["errors"]) != game.faulty:
            raise RuntimeError(f"the game is not loaded as it was meant: {assetd.status()}")
        return Cost(start, game.edited and reload_cpu(assetd, folder, game),
                    game.question and cpu_of(assetd, lambda: assetd.client.execute_command(*game.question)))


def measure_sizes(options, feature):
    """The median cost of each kind at size 2, which stands for the fixed cost, and at the two sizes."""
    usual = max(feature.usual // options.shrink, 3)
    games = [feature.make(size) for size in (2, usual, 10 * usual)]
    with tempfile.TemporaryDirectory(prefix="assetd-growth") as root:
        folders = [Path(root, str(number)) for number in range(len(games))]
        for folder, game in zip(folders, games):
            write_game(folder, game)
        rounds = [[measure(options.program, folder, game) for folder, game in zip(folders, games)]
                  for _ in range(options.rounds)]
    return usual, [Cost(*(runs[0] and median(runs) for runs in zip(*costs))) for costs in zip(*rounds)]


def noise_of(fixed):
    """A smaller cost cannot be told from the changes in the fixed cost, or from the scheduler's doing."""
    return max(fixed / 3, 0.001)


def ratio_of(usual, fixed, small, large):
    """For each use beyond the two that the fixed cost includes, so that linear growth gives 10."""
    return (large - fixed) / max(small - fixed, noise_of(fixed)) * (usual - 2) / (usual - 0.2)


def print_row(options, feature):
    """Returns the greatest ratio."""
    usual, costs = measure_sizes(options, feature)
    cells, ratios = [], []
    for fixed, small, large in zip(*costs):
        if fixed is None:
            cells += ["", ""]
            continue
        ratios.append(ratio_of(usual, fixed, small, large))
        shown = f"{ratios[-1]:.1f}"
        if small - fixed < noise_of(fixed):
            shown = f"over {shown}" if ratios[-1] > options.most else "–"
        cells += [f"{max(large - fixed, 0) * 1e3:.1f} ms", shown]
    print(f"| {feature.name}{' (limited)' * bool(feature.past_limit)} | {usual:,} | {' | '.join(cells)} |", flush=True)
    return max(ratios)


def print_refusal(options, feature):
    with tempfile.TemporaryDirectory(prefix="assetd-growth") as root:
        write_game(Path(root), feature.make(feature.past_limit))
        with Assetd(options.program, Path(root)) as assetd:
            seconds = settled_cpu(assetd)
            if {problem["code"] for problem in json.loads(assetd.client.execute_command("PROBLEMS"))} != {"limit"}:
                raise RuntimeError(f"no limit was met: {feature.name}")
    print(f"| {feature.name} | {feature.past_limit:,} | {seconds * 1e3:,.0f} ms |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench growth", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the rows whose name has one of these")
    parser.add_argument("--rounds", type=int, default=3, help="each cost is the median of this many")
    parser.add_argument("--shrink", type=int, default=1, help="divides each size, for a quick trial")
    parser.add_argument("--most", type=float, default=MOST_RATIO, help="a greater ratio gives the status 1")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    options = parser.parse_args()
    options.program = options.build.resolve() / "assetd"
    features = [feature for feature in FEATURES
                if any(word.lower() in feature.name.lower() for word in options.words or [""])]
    if not features or options.rounds < 1 or options.shrink < 1:
        parser.error("a word must be in the name of a row, and --rounds and --shrink are at least 1")
    print("\n## Growth\n\n| Feature | Usual size | Start | Ratio | Reload | Ratio | Command | Ratio |\n|" + "---|" * 8)
    steep = [feature.name for feature in features if print_row(options, feature) > options.most
             and not feature.past_limit]
    print("\n## Past a limit\n\n| Feature | Size | Start |\n|---|---|---|")
    for feature in features:
        if feature.past_limit:
            print_refusal(options, feature)
    if steep:
        sys.exit(f"Ten times the size costs more than {options.most:g} times as much: {'; '.join(steep)}")


if __name__ == "__main__":
    main()
