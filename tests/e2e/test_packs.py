import os
import struct
import zipfile

import pytest

STONE = "Server/Blocks/Stone.json"
MANIFEST = {"Group": "T", "Name": "a", "IncludesAssetPack": True}


def test_mods_load_in_waves_above_the_listed_packs(game):
    game.configure("base_pack: T:z\nprovided_packs: ['Game:*']")
    game.mod("a", Dependencies={"T:b": "*", "Game:Module": "*"})
    game.mod("b")
    game.mod("c", OptionalDependencies={"T:absent": "*"})
    game.mod("D", LoadBefore={"T:absent": "*"})
    game.mod("e", LoadBefore={"T:c": "*"})
    game.mod("z")
    daemon = game.serve()
    assert daemon.packs() == ["base", "T:z", "T:D", "T:b", "T:e", "T:a", "T:c"]
    assert daemon.codes() == []


def test_unmet_dependencies_are_reported_and_everything_still_loads(game):
    game.block("A", {}, game.mod("a", Dependencies={"T:absent": "*", "T:b": ">=2"}))
    game.block("B", {}, game.mod("b", Version="1.0", OptionalDependencies={"T:a": "*"}))
    assert {(p["code"], p["severity"]) for p in game.problems()} == {
        ("pack-missing", "error"), ("pack-version", "warning"), ("pack-order", "error")}
    assert {"Block:A", "Block:B"} <= set(game.dump())
    assert [p["severity"] for p in game.problems("--partial") if p["code"] == "pack-missing"] == ["warning"]


def test_names_come_from_manifests_or_files(game):
    game.configure(packs="[base, other/base, c.zip]")
    game.write("other/base/manifest.json", {"Group": "${group}", "Name": "${name}", "Version": "${version}"})
    game.archive("c.zip", {STONE: {}})
    daemon = game.serve()
    assert daemon.packs() == ["base", "other/base", "c.zip"] and daemon.codes() == []


def test_what_is_no_pack_in_a_mods_folder_is_skipped_with_its_reason(game):
    game.write("mods/notes.txt", "")
    game.write("mods/settings/config.json", {})
    game.block("Stone", {}, "mods/bare")
    game.block("Stone", {}, game.mod("off", DisabledByDefault=True))
    game.archive("mods/code.jar", {"manifest.json": {"Group": "T", "Name": "code", "Main": "x.Y"}, STONE: {}})
    game.mod("user", Dependencies={"T:code": "*"})
    assert "Block:Stone" not in game.dump()
    assert [(p["file"], p["severity"]) for p in game.problems()] == [
        ("mods/bare", "warning"), ("mods/code.jar", "note"), ("mods/off", "note"), ("mods/settings", "note")]


def test_of_two_packs_with_one_name_the_higher_version_loads(game):
    for file, version in ("a-10.zip", "1.10"), ("a-9.zip", "1.9"):
        game.archive(f"mods/{file}", {"manifest.json": {**MANIFEST, "Version": version}, STONE: {"V": version}})
    [problem] = game.problems()
    assert problem["code"] == "pack-duplicate" and "a-9.zip" in problem["message"] and "a-10.zip" in problem["message"]
    daemon = game.serve()
    assert daemon.get("Block:Stone") == {"V": "1.10"}
    (game.folder / "mods/a-10.zip").unlink()
    daemon.serves("Block:Stone", {"V": "1.9"})


@pytest.mark.parametrize("name, files", [
    ("a.jar", {"manifest.json": MANIFEST, STONE: {"N": 1}}),
    ("A.ZIP", {"a/manifest.json": MANIFEST, f"a/{STONE}": {"N": 1}, "__MACOSX/a/Server/Blocks/._Stone.json": "\0"}),
    ("a.zip.jar", {"manifest.json": {**MANIFEST, "IncludesAssetPack": False}, STONE: {"N": 1}}),
    ("a.zip", {"./Manifest.json": MANIFEST, "server\\blocks\\": "", "server\\blocks\\Stone.JSON": {"N": 1}}),
])
def test_archives_load_however_they_were_made(game, name, files):
    game.archive(f"mods/{name}", files)
    assert game.dump()["Block:Stone"] == {"address": "Block:Stone", "pack": "T:a", "value": {"N": 1}}
    assert game.codes() == []


def test_a_zip64_archive_is_read_only_where_needed(game):
    """The entries lie beyond a hole of 5 GB, which would take long to read and holds no archive."""
    with open(game.folder / "huge.zip", "wb") as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("Common/Stone.png", "damaged below")
        archive.start_dir += 5 << 30
        archive.writestr(STONE, '{"Texture": "Stone.png"}')
    with open(game.folder / "huge.zip", "r+b") as file:
        file.write(b"\0" * 64)
    assert game.values("huge.zip")["Block:Stone"] == {"Texture": "Stone.png"}
    assert game.codes("huge.zip") == []


def test_a_damaged_archive_or_entry_is_named_and_the_rest_is_served(game):
    game.block("Slate", {})
    game.write("mods/empty.zip", b"")
    whole = game.archive("mods/cut.zip", {"manifest.json": MANIFEST}).read_bytes()
    game.write("mods/cut.zip", whole[:-30])
    with zipfile.ZipFile(game.folder / "mods/a.zip", "w") as archive:
        archive.writestr("manifest.json", '{"Name": "a"}')
        archive.writestr(STONE, '{"N": 1111}')
        archive.writestr("Server/Blocks/Fine.json", "{}")
    game.write("mods/a.zip", (game.folder / "mods/a.zip").read_bytes().replace(b"1111", b"2222"))
    assert [(p["code"], p["file"]) for p in game.problems()] == [
        ("archive", f"mods/a.zip/{STONE}"), ("archive", "mods/cut.zip"), ("archive", "mods/empty.zip")]
    assert set(game.dump()) == {"Block:Empty", "Block:Unknown", "Block:Slate", "Block:Fine"}


def test_sizes_are_limited_whatever_an_archive_claims(game):
    game.configure("limits: {file_bytes: 1KiB, archive_bytes: 2KiB}", packs="[base, many.zip, liar.zip]")
    game.block("Large", {"A": "x" * 2000})
    game.archive("many.zip", {f"Server/Blocks/B{n}.json": {"A": "x" * 900} for n in range(3)})
    bomb = game.archive("liar.zip", {STONE: " " * 10_000_000}).read_bytes()
    game.write("liar.zip", bomb.replace(struct.pack("<I", 10_000_000), struct.pack("<I", 10)))
    assert game.codes() == ["limit", "archive", "limit"]


def test_nothing_reaches_outside_a_pack(game):
    secret = game.write("outside/Secret.json", {"Secret": 1})
    game.block("Stone", {})
    blocks = game.folder / "base/Server/Blocks"
    (blocks / "Link.json").symlink_to(secret)
    (blocks / "Folder").symlink_to(secret.parent)
    os.mkfifo(blocks / "Pipe.json")
    link = zipfile.ZipInfo("Server/Blocks/Zipped.json")
    link.external_attr = 0o120777 << 16
    game.archive("mods/a.zip", {"manifest.json": MANIFEST, "Server/Blocks/../../../Up.json": {}, link: str(secret),
                                "/Server/Blocks/Root.json": {}})
    assert set(game.dump()) == {"Block:Empty", "Block:Unknown", "Block:Stone"}
    assert game.codes() == ["unsafe-path"] * 6


def test_litter_is_ignored_and_names_match_in_any_case(game):
    game.block("Stone", {"N": 1})
    for name in ".Hidden.json", "Stone.json~", "#Stone.json#", ".git/Head.json", "Thumbs.db", "Notes.txt":
        game.write(f"base/Server/Blocks/{name}", "not JSON")
    game.write(f"{game.mod('a')}/server/blocks/STONE.JSON", '{"N": 2}\r\n'.encode("utf-16"))
    assert game.values()["Block:STONE"] == {"N": 2}
    assert game.codes() == []


def test_a_file_name_that_is_not_utf8_is_reported(game):
    game.write(os.fsdecode(b"base/Server/Blocks/Caf\xe9.json"), {})
    assert game.codes() == ["encoding"]
    assert r"Caf\xe9.json" in game.run("check").stdout


def test_a_pack_given_as_a_mods_folder_is_pointed_out(game):
    game.write("Mine/manifest.json", MANIFEST)
    assert "not a folder of packs" in game.run("check", "--mods", "Mine").stdout
