"""Prints the time from a keystroke to the frame that shows its results, in a world of 100,000 files."""
import statistics
import sys
import tempfile
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("e2e", "bench")]

from browser import Tab, start_chromium  # noqa: E402 (these need the path above)
from harness import Game  # noqa: E402
from samples import image  # noqa: E402
from web import LISTEN  # noqa: E402
from world import World  # noqa: E402

FILES = 100000
QUERIES = ["block_000000012345", "type=rock", "item 777", "family42 lit", "sound_00000000499"]

# A task queued from an animation frame runs after that frame is painted.
STOPWATCH = """
const page = document.getElementById('page');
let pressed, stop;
addEventListener('keydown', (event) => {
  pressed = event.timeStamp;
  window.time = new Promise((resolve) => { stop = resolve; });
});
document.addEventListener('redraw', () => {
  if (page.ariaBusy === 'false') requestAnimationFrame(() => setTimeout(() => stop(performance.now() - pressed)));
});"""


def measure(tab, daemon, query):
    tab.open(daemon)
    tab.run(STOPWATCH)
    tab.press("/")
    for letter in query:
        tab.press(letter)
        yield tab.run("return time")


def main():
    with tempfile.TemporaryDirectory(prefix="assetd") as folder, start_chromium() as chromium:
        game = Game(Path(folder))
        World(folder, FILES, seed=1).write()
        # The world's textures are empty files, which would make the icons too cheap.
        for texture in game.folder.glob("base/Common/Textures/*.png"):
            texture.write_bytes(image(size=(32, 32)))
        daemon = game.serve(listen=LISTEN)
        try:
            times = sorted(time for query in QUERIES for time in measure(Tab(chromium), daemon, query))
            print(f"{daemon.ask('DBSIZE')} assets, {len(times)} keystrokes: median {statistics.median(times):.0f} ms, "
                  f"95th percentile {times[len(times) * 95 // 100]:.0f} ms, slowest {times[-1]:.0f} ms")
        finally:
            daemon.stop()


if __name__ == "__main__":
    main()
