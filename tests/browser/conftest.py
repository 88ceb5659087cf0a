import runpy
import sys
from pathlib import Path

import pytest

E2E = Path(__file__).resolve().parents[1] / "e2e"
sys.path.append(str(E2E))
# That module cannot be imported, since this one has its name.
game = runpy.run_path(str(E2E / "conftest.py"))["game"]

from browser import Tab, start_chromium  # noqa: E402 (these need the path above)
from web import LISTEN  # noqa: E402


@pytest.fixture(scope="session")
def chromium():
    driver = start_chromium()
    yield driver
    driver.quit()


@pytest.fixture
def tab(chromium, game):
    """A new one, with storage of its own. It closes before the daemon stops, and no test may leave errors in it."""
    home = chromium.current_window_handle
    chromium.switch_to.new_window("tab")
    tab = Tab(chromium)
    yield tab
    complaints = tab.complaints()
    for handle in set(chromium.window_handles) - {home}:
        chromium.switch_to.window(handle)
        chromium.close()
    chromium.switch_to.window(home)
    assert complaints == []


@pytest.fixture
def example(game):
    """The daemon, on a copy of the example game."""
    game.copy_example()
    return game.serve(listen=LISTEN)
