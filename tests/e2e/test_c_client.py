"""libassetd, as built beside the daemon: its cmocka tests, and an installed copy."""
import os
import re

import harness
import stage
from harness import BUILD, PATIENCE, ROOT

LIBRARY = BUILD / "clients/c/libassetd.so"
SANITIZERS = {"address": ["-fsanitize=address,undefined"], "thread": ["-fsanitize=thread"]}


def output_of(*command, **variables):
    return harness.output_of(*command, env={**os.environ, **variables}, timeout=4 * PATIENCE)


def test_stories(game):
    assert "PASSED" in stage.run(game, [BUILD / "clients/c/test_client"], os.environ)


def test_stories_of_subscriptions(game):
    assert "PASSED" in stage.run(game, [BUILD / "clients/c/test_subscription"], os.environ)


def test_the_library_has_a_soname_and_exports_just_its_header():
    declared = set(re.findall(r"\b(assetd_\w+)\(", (ROOT / "clients/c/assetd.h").read_text()))
    assert set(output_of("nm", "-D", "--defined-only", "--just-symbols", LIBRARY).split()) == declared
    assert "soname: [libassetd.so.0]" in output_of("readelf", "-d", LIBRARY, LC_ALL="C")


def test_the_example_builds_against_an_installed_copy_and_runs_on_the_example_game(game, tmp_path):
    output_of("meson", "install", "-C", BUILD, "--no-rebuild", DESTDIR=str(tmp_path))
    description, = tmp_path.glob("**/assetd.pc")
    prefix = next(tmp_path.glob("**/include/assetd.h")).parents[1]
    flags = output_of("pkg-config", f"--define-variable=prefix={prefix}", "--cflags", "--libs", description).split()
    output_of("cc", "-std=c11", "-pedantic", "-Wall", "-Wextra", "-Werror", *SANITIZERS.get(BUILD.name, []),
              ROOT / "clients/c/example.c", *flags, "-o", tmp_path / "example")
    game.copy_example()
    daemon = game.serve()
    said = output_of(tmp_path / "example", f"unix:{daemon.path}", LD_LIBRARY_PATH=str(description.parents[1]))
    assert "Textures/Granite.png has" in said and "x = 5" in said
