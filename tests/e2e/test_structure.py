"""scripts/lint-structure passes the project, and fails a copy of it with a fault planted."""
import json
import shutil
import subprocess

import pytest
from harness import ROOT


def lint(tree, *build):
    return subprocess.run([ROOT / "scripts/lint-structure", *build], cwd=tree, capture_output=True, text=True)


@pytest.fixture
def tree(tmp_path):
    for top in ("codecs", "config", "packs", "server", "store"):
        shutil.copytree(ROOT / top, tmp_path / top)
    return tmp_path


def compile_files(tree, files):
    (tree / "build").mkdir()
    commands = [{"file": f"../{name}", "output": f"{number}.o"} for number, name in enumerate(files)]
    for command, (name, text) in zip(commands, files.items()):
        (tree / name).write_text(text)
        subprocess.run(["gcc", "-c", command["file"], "-o", command["output"]], cwd=tree / "build", check=True)
    (tree / "build/compile_commands.json").write_text(json.dumps(commands))


def test_the_project_passes():
    result = lint(ROOT)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("source, header", [
    ("server/load/load.c", "server/daemon.h"),
    ("server/load/load.c", "../daemon.h"),
    ("server/net/client.c", "server/commands/dispatch.h"),
    ("server/os/log.c", "server/http/exchange.h"),
    ("packs/disk/watcher.c", "packs/scan.h"),
    ("codecs/base/text.c", "store/registry.h"),
])
def test_an_include_that_points_up_is_a_cycle(tree, source, header):
    (tree / source).write_text(f'#include "{header}"\n' + (tree / source).read_text())
    result = lint(tree)
    assert result.returncode == 1
    assert "form a cycle" in result.stderr and f"{source}:1 includes {header}" in result.stderr


def test_a_call_that_points_up_is_a_cycle_without_any_include(tree):
    compile_files(tree, {"server/planted.c": "void up(void) {}",
                         "server/load/planted.c": "void up(void); void down(void) { up(); }"})
    assert lint(tree).returncode == 0
    result = lint(tree, "build")
    assert result.returncode == 1
    assert "server/load -> server: server/load/planted.c uses up" in result.stderr


def test_only_the_system_layer_may_call_the_system(tree):
    call = "#include <stdlib.h>\nchar *%s(void) { return realpath(getenv(\"HOME\"), 0); }"
    compile_files(tree, {"server/os/planted.c": call % "inside", "store/planted.c": call % "outside"})
    (tree / "config/planted.h").write_text("#include <unistd.h>\n")
    result = lint(tree, "build")
    assert result.returncode == 1
    assert [line.split(",")[0] for line in result.stderr.splitlines()] == [
        "error: config/planted.h:1 includes unistd.h", "error: store/planted.c calls realpath"]
