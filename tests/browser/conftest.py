import runpy
import sys
from pathlib import Path

import pytest

E2E = Path(__file__).resolve().parents[1] / "e2e"
sys.path.append(str(E2E))
# That module cannot be imported, since this one has its name.
game = runpy.run_path(str(E2E / "conftest.py"))["game"]

from browser import ON_TOP, SETTINGS, SLATE, TOKEN, Tab, start_chromium  # noqa: E402 (these need the path above)
from firefox import start_firefox  # noqa: E402
from web import LISTEN  # noqa: E402


@pytest.fixture(scope="session")
def chromium():
    driver = start_chromium()
    yield driver
    driver.quit()


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    driver = start_firefox(tmp_path_factory.mktemp("firefox"))
    yield driver
    driver.quit()


@pytest.fixture
def tab(request, game):
    """A new one, with storage of its own. It closes before the daemon stops, and no test may leave errors in it."""
    name = getattr(request, "param", "chromium")
    driver = request.getfixturevalue(name)
    home = driver.current_window_handle
    driver.switch_to.new_window("tab")
    tab = Tab(driver)
    yield tab
    # Firefox hands out no log.
    complaints = tab.complaints() if name == "chromium" else []
    for handle in set(driver.window_handles) - {home}:
        driver.switch_to.window(handle)
        driver.close()
    driver.switch_to.window(home)
    assert complaints == []


@pytest.fixture
def workshop(game):
    """A daemon with a token, a mod, and the writable pack `mine` on top."""
    game.write("token", TOKEN)
    (game.folder / "mine").mkdir()
    game.configure(SETTINGS, packs=ON_TOP)
    game.write("base/Server/Sounds/Tap.json", {})
    game.block("Stone", {"Hard": 1, "Sound": "Tap"})
    game.block("Moss", {"Hard": 2, "Soft": True}, pack=game.mod("Green"))
    game.block("Slate", SLATE, pack="mine")
    return game.serve(listen=LISTEN)


@pytest.fixture
def example(game):
    """The daemon, on a copy of the example game."""
    game.copy_example()
    return game.serve(listen=LISTEN)
