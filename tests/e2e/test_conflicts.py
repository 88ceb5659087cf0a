"""How `conflicts` is laid out for people, and the files that no store takes."""
import json

import pytest


def lost(result):
    return [(each["address"], each["lost"]["pack"], each["winner"]["pack"]) for each in json.loads(result.stdout)]


@pytest.fixture
def crowded(game):
    for name, keys in ("a", range(8)), ("b", range(6)), ("c", [7]):
        for key in keys:
            game.block(f"K{key}", {"X": name, "Y": name}, game.mod(name))
    return game


def test_many_lost_edits_start_as_a_line_for_each_pair(crowded):
    assert crowded.run("conflicts").stdout.splitlines()[:3] == [
        "T:a loses 12 edits to T:b, in Block:K0 and 5 more", "T:a loses 2 edits to T:c, in Block:K7", ""]
    assert "lost:" not in crowded.run("conflicts").stdout
    assert crowded.run("conflicts", "--verbose").stdout.count("lost:") == 14
    assert len(lost(crowded.run("conflicts", "--json"))) == 14


@pytest.mark.parametrize("has_daemon", [False, True])
def test_one_pair_can_be_asked_for(crowded, has_daemon):
    if has_daemon:
        crowded.serve()

    def between(packs, *more):
        return crowded.run("conflicts", "--between", packs, *more, *(["--connect", "unix:s"] * has_daemon))
    for packs in "T:a,T:c", "T:c, T:a", "mods/a,c", "T:c":
        assert lost(between(packs, "--json")) == [("Block:K7", "T:a", "T:c")] * 2
    assert between("T:a,T:b").stdout.count("lost:") == 12
    assert "No edit" in between("T:b,T:c").stdout
    typo = between("T:a,T:cc")
    assert (typo.returncode, typo.stdout) == (1, "") and 'did you mean "T:c"' in typo.stderr


def test_long_values_are_cut_around_where_they_differ(game):
    for name in "a", "b":
        game.block("Stone", {"List": ["é" * 9] * 50 + [f"only-{name}"] + ["z"] * 200}, game.mod(name))
    _, loser, winner = game.run("conflicts").stdout.splitlines()
    assert '"only-a"' in loser and '"only-b"' in winner
    assert len(loser) < 200 and "\\x" not in loser and loser.count("...") == 2


def test_other_bytes_at_one_common_path_are_a_lost_edit(game):
    files = {"differs": (None, "a", "b"), "equal": (None, "same", "same"), "override": ("old", None, "b"),
             "copied": ("old", "old", "b"), "reverted": ("old", "a", "old"), "cache.hash": (None, "a", "b")}
    for name, (base, a, _) in files.items():
        for pack, content in ("base", base), (game.mod("a"), a):
            if content:
                game.write(f"{pack}/Common/{name}", content)
    game.archive("mods/b.zip", {"manifest.json": {"Group": "T", "Name": "b"}, "Common/DIFFERS": "other",
                                **{f"Common/{name}": b for name, (_, _, b) in files.items()}})
    expected = [("Common/differs", "T:a", "T:b"), ("Common/reverted", "T:a", "T:b")]
    assert lost(game.run("conflicts", "--json")) == expected
    assert "mods/b.zip/Common/differs (T:b)" in game.run("conflicts").stdout
    daemon = game.serve()
    assert len(daemon.json("CONFLICTS")) == 2
    game.write("mods/a/Common/differs", "b")
    daemon.until(lambda: [each["address"] for each in daemon.json("CONFLICTS")] == ["Common/reverted"])


def test_roles_go_by_key_and_over_an_outline_the_lowest_pack_is_a_mod(game):
    (game.folder / "assetd.yaml").unlink()
    game.write("game/manifest.json", {"Group": "Hytale", "Name": "Hytale"})
    game.write("game/Server/Item/Items/Rope.json", {})
    game.write("outline.json", game.run("outline", "game").stdout)
    for name, indent in ("a", None), ("b", 2):
        server = f"{game.mod(name)}/Server"
        game.write(f"{server}/Item/Items/Gem.json", {"Quality": name})
        game.write(f"{server}/NPC/Roles/{name}/Moth.json", {"Type": "Generic", "Appearance": name})
        game.write(f"{server}/NPC/Roles/Twin.json", json.dumps({"Type": "Generic"}, indent=indent))
        game.write(f"{server}/Languages/en-US/server.lang", f"{name} = {name}\n")
    assert lost(game.run("conflicts", "--json", "--mods", "mods")) == []
    for option in ["--partial"], ["--outline", "outline.json"]:
        assert lost(game.run("conflicts", "--json", "--mods", "mods", *option)) == [
            ("Item:Gem", "T:a", "T:b"), ("NPCRole:Moth", "T:a", "T:b")]
    refusal = game.run("conflicts", "--outline", "outline.json", "--connect", "unix:s")
    assert refusal.returncode == 2 and "--outline" in refusal.stderr
