import json
import re
import shlex

import pytest
from harness import ROOT, WATCHER


def test_check_prints_each_problem_with_its_place(game):
    game.block("Stone", {})
    game.block("Ice", '{\n  "Name": "é", "Parent": "Stnoe"\n}')
    game.block("Snow", {"Parent": "Ice"})
    result = game.run("check")
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        'base/Server/Blocks/Ice.json:2:26: error: no Block "Stnoe" to inherit from; did you mean "Stone"? '
        "(takes down 1 other asset) [parent-missing]",
        '    2 |   "Name": "é", "Parent": "Stnoe"',
        "      |                          ^",
        "3 assets from 1 pack: 1 error"]
    report = json.loads(game.run("check", "--json").stdout)
    assert (report["failed"], report["assets"]) == (True, 3)
    assert {"pack": "base", "address": "Block:Ice", "field": "Parent", "count": 1,
            "affected": ["Block:Snow"]}.items() <= report["problems"][0].items()


def test_partial_counts_what_is_missing_unless_asked_to_list_it(game):
    game.block("Ice", {"Parent": "Water", "Sound": "Crack", "States": {"A": {"Sound": "Drip"}}})
    brief = game.run("check", "--partial")
    assert brief.returncode == 0 and "Water" not in brief.stdout
    assert re.findall(r"^ +(\d+) +(\w+)$", brief.stdout, re.M) == [("1", "Block"), ("2", "Sound")]
    assert game.run("check", "--partial", "--verbose").stdout.count(": warning: ") == 3


def test_dump_is_sorted_and_neither_it_nor_check_writes_anything(game):
    game.block("a", '{"N": [0.10, 2.0]}')
    game.block("B", "{")
    game.block("Z", {})
    result = game.run("dump")
    assert result.returncode == 0
    assert result.stdout.splitlines()[0] == '{"address":"Block:a","pack":"base","value":{"N":[0.1,2.0]}}'
    assert list(game.dump()) == ["Block:a", "Block:Empty", "Block:Unknown", "Block:Z"]
    game.run("check")
    assert not (game.folder / ".assetd").exists()


def test_without_a_configuration_a_mod_is_a_hytale_mod(game):
    (game.folder / "assetd.yaml").unlink()
    game.write("Mod/Server/Item/Items/Rock.json", '{"BlockType": {}, /* mine */}')
    assert "BlockType:Rock" in game.dump("Mod")
    assert game.codes("Mod/") == ["json-dialect"] * 2


def test_get_and_status_find_the_daemon_by_its_configuration(game):
    game.configure("listen: ['unix:here']")
    game.block("Stone", {"Drop": [1]})
    assert "cannot connect" in game.run("status").stderr
    game.serve(listen=[])
    assert game.run("get", "block:stone").stdout == '{\n  "Drop": [\n    1\n  ]\n}\n'
    assert game.run("get", "Block:Stone", "$.Drop[0]", "--json", "--connect", "unix:here").stdout == "[1]\n"
    assert [game.run("get", address).returncode for address in ("Block:Nothing", "Nothing:Stone")] == [1, 1]
    assert re.search(rf"^watch +{WATCHER}$", game.run("status").stdout, re.M)
    assert json.loads(game.run("status", "--json").stdout)["assets"] == 3


@pytest.mark.parametrize("arguments, complaint", [
    ("", "Usage"),
    ("chekc", 'did you mean "check"'),
    ("check --partal", 'did you mean "--partial"'),
    ("check --mods", "needs DIR"),
    ("check --mods nowhere", "cannot find the mods folder nowhere"),
    ("check nowhere", "cannot find the pack nowhere"),
    ("check assetd.yaml", "a pack is a folder"),
    ("check -c nowhere.yaml", "nowhere.yaml"),
    ("serve --listen 7379", "not an address"),
    ("dump --connect x", "does not take"),
    ("get", "usage"),
    ("profile other", "unknown profile"),
])
def test_bad_usage_exits_with_2(game, arguments, complaint):
    result = game.run(*arguments.split())
    assert result.returncode == 2 and complaint in result.stderr


def test_a_bad_setting_exits_with_2_and_gives_its_line(game):
    game.configure("partail: true")
    result = game.run("check")
    assert result.returncode == 2
    assert 'assetd.yaml:3:1: unknown setting "partail"; did you mean "partial"?' in result.stderr


def test_help_and_version(game):
    assert re.fullmatch(r"assetd \d+\.\d+\.\d+\n", game.run("--version").stdout)
    assert "--verbose" in game.run("check", "--help").stdout
    assert "--verbose" not in game.run("help", "serve").stdout


@pytest.mark.parametrize("topic", ["settings", "commands", "routes", "components", "problems"])
def test_the_reference_pages_are_current(game, topic):
    page = ROOT / f"docs/reference/{topic}.md"
    assert page.read_text() == game.run("help", topic).stdout, f"run: build/assetd help {topic} > {page}"


def test_the_example_game_is_clean_and_answers_all_that_its_page_asks(game):
    game.copy_example("examples")
    daemon = game.serve("-c", "examples/assetd.yaml")
    assert daemon.codes() == []
    rows = re.findall(r"^\|[^|]*\| `([^`]*)` \| `([^`]*)` \|", (ROOT / "examples/README.md").read_text(), re.M)
    assert len(rows) > 10
    for file, request in rows:
        assert (game.folder / "examples" / file).is_file() and daemon.ask(*shlex.split(request))


def test_the_readme_walk_through(game):
    game.copy_example("examples")
    daemon = game.serve("-c", "examples/assetd.yaml")
    readme = (ROOT / "README.md").read_text()
    before, after = re.findall(r"GET Block:Granite\n(\{.*\})", readme)
    assert daemon.ask("GET", "Block:Granite") == before
    old, new, file = re.search(r"sed -i 's/(.*)/(.*)/' (\S+)", readme).groups()
    game.write(file, (game.folder / file).read_text().replace(old, new))
    daemon.serves("Block:Granite", json.loads(after))


@pytest.mark.parametrize("text", ["", "\ufeff\n", "# Nothing yet.\n", "---\n"])
def test_an_empty_configuration_is_named(game, text):
    game.write("assetd.yaml", text)
    alone, with_a_pack = game.run("check"), game.run("check", "base")
    assert alone.returncode == 2 and "assetd.yaml:1:1: the file is empty" in alone.stderr
    assert with_a_pack.returncode == 0 and "assetd.yaml:1:1: warning: the file is empty" in with_a_pack.stderr
