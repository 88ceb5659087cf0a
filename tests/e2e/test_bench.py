import re
import subprocess
import sys

import pytest
from harness import BUILD, IS_SANITIZED, ROOT
from samples import image, sound


@pytest.mark.skipif(IS_SANITIZED, reason="the benchmark is for the plain build")
def test_the_benchmark_runs_and_fills_each_table(game):
    game.write("a.png", image())
    game.write("a.ogg", sound("ogg"))
    result = subprocess.run([sys.executable, "-B", ROOT / "tests/bench/bench.py", "--files=1000", "--rounds=1",
                             f"--build={BUILD}", f"--media={game.folder}"],
                            capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    tables = result.stdout.split("\n## ")[1:]
    assert len(tables) == 13 and all(re.search(r"---\|\n\|.*\d\.\d", table) for table in tables)
