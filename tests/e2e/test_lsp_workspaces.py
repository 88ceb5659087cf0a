"""How `assetd lsp` finds its packs, and follows them."""
import os
import shutil
import stat

import pytest
import wine
from editor import Editor, path_of, text_in
from harness import ROOT, UNDER_WINE

ICE = "base/Server/Blocks/Ice.json"
SOUNDS = "Server/Audio/SoundEvents"
THUD = f"{SOUNDS}/Thud.json"


@pytest.fixture
def bare(game):
    (game.folder / "assetd.yaml").unlink()
    (game.folder / "base").rmdir()
    (game.folder / "mods").rmdir()
    return game


def manifest(name, **more):
    return {"Group": "T", "Name": name, "Version": "1.0.0", "IncludesAssetPack": True, **more}


def write_mod(game, folder, name, sound="{", **more):
    game.write(f"{folder}/{THUD}", sound)
    game.write(f"{folder}/manifest.json", manifest(name, **more))


def files_with(editor, code):
    editor.settle()
    return sorted(file for file, codes in editor.codes().items() if code in codes)


@pytest.mark.parametrize("mods, copies", [
    (["."], ["build/resources/main"]),
    (["src/main/resources"], ["build/resources/main", "bin"]),
    (["A", "B"], []),
    (["mods/A", "mods/B"], []),
    (["A/src/main/resources", "B"], ["A/build/resources/main", "build"]),
])
def test_mods_are_found_but_not_their_copies_and_nothing_is_written(bare, mods, copies):
    for number, folder in enumerate(mods + copies):
        write_mod(bare, folder, f"Mod{number}")
    before = sorted(bare.folder.rglob("*"))
    with Editor(bare.folder) as editor:
        assert files_with(editor, "syntax") == [os.path.normpath(f"{mod}/{THUD}") for mod in mods]
        assert {editor.uri(f"{mod}/{THUD}") for mod in mods} <= set(editor.published)
        editor.type(f"{mods[0]}/{THUD}", '{"Parent": "OfTheBaseGame"}')
        assert editor.diagnostics(f"{mods[0]}/{THUD}") == []
        [notice] = editor.shown()
        assert "base game" in notice
    assert sorted(bare.folder.rglob("*")) == before


def test_gradle_mods_load_in_the_order_of_their_manifests(bare):
    write_mod(bare, "A/src/main/resources", "A", {"Parent": "super"}, Dependencies={"T:B": "*"})
    write_mod(bare, "B/src/main/resources", "B", {})
    bare.write("game.json", (ROOT / "tests/formats/outline-1.json").read_bytes())
    with Editor(bare.folder, settings={"outline": "game.json"}) as editor:
        assert editor.shown() == []
        assert files_with(editor, "pack-order") == files_with(editor, "parent-missing") == []


def test_no_packs_are_told_of_and_a_mod_or_a_configuration_may_come_later(bare):
    with Editor(bare.folder) as editor:
        assert "No packs" in editor.shown()[0]
        write_mod(bare, "src/main/resources", "Late")
        editor.until(lambda: f"src/main/resources/{THUD}" in editor.codes())
        bare.block("Ice", {"Parent": "Nothing"})
        bare.configure()
        editor.until(lambda: editor.codes().get(ICE) and f"src/main/resources/{THUD}" not in editor.codes())


@pytest.mark.parametrize("member", ["rootUri", "rootPath", "workspaceFolders", None])
def test_the_folder_may_be_given_in_any_way(game, member):
    game.block("Ice", "{")
    uri = game.folder.as_uri() + "/"
    path = wine.windows_path(game.folder) if UNDER_WINE else str(game.folder)
    given = {"rootUri": uri, "rootPath": path, "workspaceFolders": [{"uri": uri, "name": "game"}]}
    start = {"rootUri": None, **({member: given[member]} if member else {})}
    with Editor(game.folder, "--stdio", start=start, cwd=ROOT if member else game.folder) as editor:
        assert editor.diagnostics(ICE)


def test_folders_come_and_go_and_each_configuration_is_a_project(game):
    for name in "one", "two":
        game.write(f"{name}/assetd.yaml", "packs: [p]\nstores: {Block: {path: Blocks}}")
    game.block("Stone", {}, "one/p")
    game.block("Ice", {"Parent": "Stone"}, "two/p")
    write_mod(game, "mod", "Mod")
    one, two, mod = ({"uri": (game.folder / name).as_uri(), "name": name} for name in ("one", "two", "mod"))
    with Editor(game.folder, start={"workspaceFolders": [one, two]}) as editor:
        assert files_with(editor, "parent-missing") == ["two/p/Server/Blocks/Ice.json"]
        editor.tell("workspace/didChangeWorkspaceFolders", event={"added": [mod], "removed": [one]})
        assert files_with(editor, "syntax") == [f"mod/{THUD}"]
        assert files_with(editor, "parent-missing") == ["two/p/Server/Blocks/Ice.json"]
        editor.tell("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": [two, mod]})
        editor.settle()
        assert editor.codes() == {}


def test_files_are_named_as_the_editor_spells_them(game):
    game.block("Ä (1)", "{")
    game.block("Ö (2)", "{")
    (game.folder / "a link").symlink_to(".")
    with Editor(game.folder / "a link") as editor:
        assert editor.diagnostics("base/Server/Blocks/Ä (1).json")
        own = editor.folder.as_uri() + "/base/Server/%42locks/%c3%96%20(2).json"
        editor.tell("textDocument/didOpen", textDocument={"uri": own, "version": 4, "text": "[]"})
        assert editor.diagnostics("base/Server/Blocks/Ö (2).json") == []
        assert editor.published[own]["version"] == 4 and editor.published[own]["diagnostics"]


def test_a_linked_mod_is_named_through_its_link_and_cleared_when_that_goes(game):
    game.block("Ice", "{", "elsewhere")
    game.write("elsewhere/manifest.json", manifest("A"))
    (game.folder / "mods/A").symlink_to("../elsewhere")
    with Editor(game.folder) as editor:
        assert files_with(editor, "syntax") == ["mods/A/Server/Blocks/Ice.json"]
        (game.folder / "mods/A").unlink()
        editor.until(lambda: not editor.codes())


def test_the_configuration_is_followed_as_it_is_typed_and_a_broken_one_shows_why(game):
    game.block("Ice", {"Parent": "Nothing"})
    good = (game.folder / "assetd.yaml").read_text()
    game.write("assetd.yaml", "pakcs: [base]")
    with Editor(game.folder) as editor:
        [problem] = editor.diagnostics("assetd.yaml")
        assert text_in("pakcs: [base]", problem["range"]) == "pakcs" and "nothing is checked" in editor.shown()[0]
        editor.type("assetd.yaml", good + "commit: manual\n")
        assert files_with(editor, "config") == [] and editor.codes() == {ICE: ["parent-missing"]}
        editor.type(ICE, "{")
        editor.type("assetd.yaml", good + "oops: [")
        assert files_with(editor, "config") == ["assetd.yaml"] and editor.codes()[ICE] == ["syntax"]
        editor.type("assetd.yaml", good + "ignore_problems: [syntax]\ndisable_mods: [Nobody]")
        editor.settle()
        assert editor.codes() == {"assetd.yaml": ["config"]}
    assert not (game.folder / ".assetd").exists()


def test_a_mods_own_configuration_is_not_trusted(bare):
    write_mod(bare, "mod", "Mod")
    bare.write("secret", "hunter2: [")
    (bare.folder / "mod/assetd.yaml").symlink_to("../secret")
    with Editor(bare.folder / "mod") as editor:
        [complaint] = editor.shown()
        assert "would read" in complaint and "hunter2" not in complaint


def test_a_configuration_that_lists_no_packs_is_for_the_mod_beside_it(bare):
    write_mod(bare, ".", "Mod", {"Parent": "Nothing"})
    bare.write("assetd.yaml", "profile: hytale")
    with Editor(bare.folder) as editor:
        assert files_with(editor, "parent-missing") == [THUD]


def test_settings_give_the_game_and_a_wrong_one_is_shown(bare):
    write_mod(bare, "mod", "Mod", {"Parent": "Crash"})
    bare.archive("Assets.zip", {"manifest.json": {"Group": "Hytale", "Name": "Hytale"}, f"{SOUNDS}/Clash.json": {}})
    with Editor(bare.folder / "mod", settings={"game": "..", "schemas": "nowhere", "mods": 7}) as editor:
        assert 'did you mean "Clash"' in editor.diagnostics(THUD)[0]["message"]
        assert "`mods`" in editor.shown()[0] and "`schemas`" in editor.shown()[1]
        settings = {"game": "", "schemas": None, "mods": [], "outline": ["../game.json"]}
        editor.tell("workspace/didChangeConfiguration", settings={"assetd": settings})
        assert "game.json" in editor.shown()[2] and editor.diagnostics(THUD) == []
        outline = bare.run("outline", "Assets.zip").stdout
        bare.write("game.json", outline)
        editor.until(lambda: THUD in editor.codes())
        bare.write("game.json", outline.replace("Clash", "Crash"))
        editor.until(lambda: THUD not in editor.codes())
        editor.type(THUD, "{")
        editor.tell("workspace/didChangeConfiguration", settings={**settings, "ignore": ["syntax"]})
        assert editor.diagnostics(THUD) == []


def test_files_are_followed_on_disk_but_a_buffer_wins_until_it_is_closed(game):
    game.block("Ice", {"Parent": "Stone"})
    with Editor(game.folder) as editor:
        editor.until(lambda: ICE in editor.codes())
        game.block("Deep/Stone", {})
        editor.until(lambda: not editor.codes())
        editor.type(ICE, "{}")
        shutil.rmtree(game.folder / "base/Server/Blocks/Deep")
        assert editor.diagnostics(ICE) == []
        editor.close(ICE)
        assert editor.diagnostics(ICE)


def test_the_editors_hints_are_taken_where_nothing_is_watched(game):
    game.configure("watch: poll\npoll_ms: 3600000")
    with Editor(game.folder) as editor:
        editor.type("base/Server/Blocks/New.json", "{}")
        editor.settle()
        game.block("Ice", "{")
        editor.tell("workspace/didChangeWatchedFiles", changes=[{"uri": editor.uri(ICE), "type": 1}])
        assert editor.diagnostics(ICE)


def test_a_file_in_an_archive_is_shown_as_a_read_only_copy(game):
    def publish(text):
        files = {"manifest.json": {"Group": "T", "Name": "Z"}, "Server/Blocks/Ice.json": text}
        game.archive("draft", files).rename(game.folder / "mods/z.zip")
        editor.until(lambda: text[12:-2] in str(editor.published))
        [(uri, params)] = editor.published.items()
        assert path_of(uri).read_text() == text and text_in(text, params["diagnostics"][0]["range"]) == text[11:-1]
        return path_of(uri)

    with Editor(game.folder) as editor:
        publish('{"Parent": "Nothing"}')
        copy = publish('{"Parent": "Elsewhere"}')
        assert stat.S_IMODE(copy.stat().st_mode) == 0o444
        [private] = [folder for folder in copy.parents if folder.name.startswith("assetd-archives-")]
        assert stat.S_IMODE(private.stat().st_mode) == 0o700
        editor.type(copy, "{}")
        assert editor.diagnostics(copy) and editor.published[copy.as_uri()]["version"] == editor.version
    assert not private.exists()
