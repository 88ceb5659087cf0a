import os
import resource
import shutil
import tempfile
from pathlib import Path

import pytest
import wine

pytest.register_assert_rewrite("harness")

# After the line above, to get its assertions explained.
from harness import BUILD, SHARED, UNDER_WINE, WATCHER, Game  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "bulk: takes much data along paths that smaller tests take too")
    config.addinivalue_line("markers", "closings: needs to hear that a file is closed, as only inotify does")


def pytest_runtest_setup(item):
    if BUILD.name in ("thread", "windows") and item.get_closest_marker("bulk"):
        pytest.skip("it is slow under TSan and Wine, and smaller tests take the same paths")
    if WATCHER != "inotify" and item.get_closest_marker("closings"):
        pytest.skip("libuv's file events do not tell when a file is closed")
    if UNDER_WINE and (reason := wine.reason_to_leave_out(item)):
        pytest.skip(reason)


@pytest.fixture(autouse=UNDER_WINE)
def without_the_ways_of_linux(monkeypatch):
    def skip(*_, **__):
        pytest.skip("Wine does not show this to a Windows program")

    for owner, name in (os, "symlink"), (os, "mkfifo"), (Path, "chmod"), (resource, "prlimit"):
        monkeypatch.setattr(owner, name, skip)


@pytest.fixture
def game():
    # Not tmp_path, whose long names would not fit a socket's 107 bytes.
    game = Game(Path(tempfile.mkdtemp(prefix="assetd")))
    yield game
    for daemon in game.daemons:
        if not daemon.process.stderr.closed:
            daemon.stop()
    shutil.rmtree(game.folder)


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the shared test data is absent")
    return SHARED


@pytest.fixture
def hytale(game):
    game.configure("profile: hytale", stores="")
    return game
