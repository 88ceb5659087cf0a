"""Runs each file of tests/clients/lua on both runtimes, with a daemon of its own."""
import os
import subprocess
import sys

import pytest
from harness import PATIENCE, ROOT

sys.path.append(str(ROOT / "tests/clients"))

import stage  # noqa: E402 (found through the line above)

STORIES = ROOT / "tests/clients/lua"
ENVIRONMENT = {**os.environ, "LUA_PATH": f"{ROOT}/clients/lua/?.lua;{STORIES}/?.lua;;"}

pytestmark = pytest.mark.parametrize("runtime", ["lua5.4", "luajit"])


@pytest.mark.parametrize("file", sorted(file.name for file in STORIES.glob("test_*.lua")))
def test_stories(game, runtime, file):
    assert "passed: " in stage.run(game, [runtime, STORIES / file], ENVIRONMENT)


def test_the_example_runs_on_the_example_game(game, runtime):
    daemon = stage.serve_example_game(game)
    result = subprocess.run([runtime, ROOT / "clients/lua/example.lua", f"unix:{daemon.path}"], env=ENVIRONMENT,
                            capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    assert "Granite.png is loaded" in result.stdout and "from x = 0 to x = 5" in result.stdout
    assert daemon.get("Block:Marble")["Hardness"] == 4
