"""Runs each file of tests/clients/lua on both runtimes, with a daemon of its own."""
import pytest
import stage
from harness import PATIENCE, ROOT, output_of
from lua_view import ENVIRONMENT, STORIES

pytestmark = pytest.mark.parametrize("runtime", ["lua5.4", "luajit"])


@pytest.mark.parametrize("file", sorted(file.name for file in STORIES.glob("test_*.lua")))
def test_stories(game, runtime, file):
    assert "passed: " in stage.run(game, [runtime, STORIES / file], ENVIRONMENT)


def test_the_example_runs_on_the_example_game(game, runtime):
    game.copy_example()
    daemon = game.serve()
    said = output_of(runtime, ROOT / "clients/lua/example.lua", f"unix:{daemon.path}", env=ENVIRONMENT,
                     timeout=PATIENCE)
    assert "Granite.png is loaded" in said and "from x = 0 to x = 5" in said
    assert daemon.get("Block:Marble")["Hardness"] == 4
