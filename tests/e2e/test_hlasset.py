import json
import struct

import pytest
from harness import Wire
from samples import QUAD, SPIRV, hdr, hero, hlasset, image, read_hlasset, sound

GUID = "01234567-89ab-cdef-fedc-ba9876543210"
RED, BLUE = bytes([255, 0, 0, 255]), bytes([0, 0, 255, 255])


def lines(game, *arguments):
    return [json.loads(line) for line in game.run(*arguments, "--json").stdout.splitlines()]


def results(game, *arguments):
    return {line["path"].split("/")[-1]: line["result"] for line in lines(game, *arguments)}


def fnv(data):
    state = 0xcbf29ce484222325
    for byte in data:
        state = (state ^ byte) * 0x100000001b3 % (1 << 64)
    return state


def test_a_model_is_written_as_the_engine_reads_it(game):
    source = game.common("Models/Hero.glb", hero().mesh(QUAD[:3], None).mesh(mode=1).glb())
    game.common("Textures/Bumps.png", image(tuple(BLUE), (1, 1)))
    result = game.run("import", source, "base/Common/Out/Hero.hlasset", "--meta", "by=me", "--meta", "_import_time=0")
    assert result.returncode == 0, result.stderr
    asset = read_hlasset((game.folder / "base/Common/Out/Hero.hlasset").read_bytes())
    pairs, content = asset["pairs"], source.read_bytes()
    assert (asset["type"], asset["version"], pairs["_source_path"], pairs["by"]) == (1, 1, "Models/Hero.glb", "me")
    assert pairs["_source_hash"] == f"{len(content)}:{fnv(content[:4096])}" and int(pairs["_import_time"]) > 1e9
    vertices = b"".join(struct.pack("<12f", *position, 0, 1, 0, 0, 0, 1, 0, 0, 1) for position in QUAD + QUAD[:3])
    assert asset["payload"] == (
        struct.pack("<II", 7, 9) + vertices + struct.pack("<9I5f", 0, 1, 2, 0, 2, 3, 4, 5, 6, 0.8, 0.5, 0.25, 1, 1) +
        struct.pack("<3I", 2, 1, 8) + RED * 2 + struct.pack("<3I", 1, 1, 4) + BLUE + bytes(24))

    wire = Wire(game.serve())
    model = wire.load(f"guid:{asset['guid'].upper()}")
    assert (model["path"], model["triangles"], model["images"]) == ("Out/Hero.hlasset", 3, 2)
    assert wire.bytes("MEDIA.READ", wire.ask("MEDIA.LOAD", f"guid:{asset['guid']}::Texture_1")) == BLUE


def test_a_folder_is_imported_with_progress_and_each_payload_loads(game):
    sources = {"a.png": image(), "a.hdr": hdr([[(128, 0, 0, 129)]]), "Deep/a.ogg": sound("ogg"), "a.spv": SPIRV}
    for name, content in {**sources, "bad.png": b"", "notes.txt": b"", ".hidden.png": b""}.items():
        game.write(f"art/{name}", content)
    result = game.run("import", "art", "base/Common")
    assert result.returncode == 1
    assert "[5/5] failed base/Common/bad.png.hlasset from art/bad.png: it is" in result.stderr
    assert result.stdout.startswith("[1/5] imported base/Common/Deep/a.ogg.hlasset from art/Deep/a.ogg, GUID ")
    written = [read_hlasset((game.folder / f"base/Common/{name}.hlasset").read_bytes()) for name in sources]
    assert [(asset["type"], asset["payload"]) for asset in written] == [
        (2, struct.pack("<3I", 2, 1, 4) + RED * 2), (3, struct.pack("<3I4f", 1, 1, 4, 1, 0, 0, 1)),
        (4, sources["Deep/a.ogg"]), (5, SPIRV)]
    assert len({asset["guid"] for asset in written}) == 4 and written[0]["pairs"]["_source_path"] == "../../art/a.png"
    wire = Wire(game.serve())
    assert [wire.load(f"{name}.hlasset")["type"] for name in sources] == ["texture", "texture", "audio", "shader"]


def test_importing_again_keeps_the_guid_and_what_others_wrote(game):
    game.write("a.png", image())
    target = game.write("a.hvetex", hlasset(2, b"", [("srgb", "yes"), ("_source_hash", "1:1")], version=7))
    assert lines(game, "import", "a.png", "a.hvetex")[0]["guid"] == GUID
    asset = read_hlasset(target.read_bytes())
    assert (asset["version"], asset["pairs"]["srgb"], asset["pairs"]["_source_path"]) == (7, "yes", "a.png")

    before = target.read_bytes()
    game.write("bad.png", image()[:50])
    for source, destination in ("bad.png", "a.hvetex"), ("a.png", "a.png"), ("assetd.yaml", "b.hlasset"):
        assert game.run("import", source, destination).returncode == 1
    assert target.read_bytes() == before and (game.folder / "a.png").read_bytes() == image()
    assert not (game.folder / "b.hlasset").exists()


def test_outdated_sees_what_the_engines_hash_misses(game):
    model = hero()
    game.write("art/Models/a.gltf", model.gltf("a.bin"))
    buffer = game.write("art/Models/a.bin", model.buffer)
    texture = game.write("art/Textures/Bumps.png", image())
    noise = game.write("art/a.wav", sound("wav"))
    assert game.run("import", "art", "out").returncode == 0 == game.run("outdated", "out").returncode
    guid = read_hlasset((game.folder / "out/a.wav.hlasset").read_bytes())["guid"]
    noise.write_bytes(noise.read_bytes()[:-1] + b"\1")
    buffer.write_bytes(model.buffer.replace(struct.pack("<f", 2), struct.pack("<f", 3)))
    assert game.run("outdated", "out").returncode == 1
    assert results(game, "reimport", "out") == {
        "a.gltf.hlasset": "imported", "Bumps.png.hlasset": "current", "a.wav.hlasset": "imported"}
    assert read_hlasset((game.folder / "out/a.wav.hlasset").read_bytes())["guid"] == guid

    texture.write_bytes(image((1, 2, 3, 4)))
    noise.unlink()
    assert results(game, "outdated", "out") == {
        "a.gltf.hlasset": "outdated", "Bumps.png.hlasset": "outdated", "a.wav.hlasset": "sourceless"}


def test_a_file_of_the_engine_is_judged_by_its_own_hash(game):
    game.write("a.spv", SPIRV)
    for name, size in ("same", len(SPIRV)), ("other", 1):
        game.write(name, hlasset(5, SPIRV, [("_source_path", "a.spv"), ("_source_hash", f"{size}:{fnv(SPIRV)}")]))
    assert results(game, "outdated", ".") == {"same": "current", "other": "outdated"}


def test_containers_are_known_by_their_magic_and_read_leniently(game):
    pairs = [("k", "first"), ("k", "second")]
    game.common("a.dat", hlasset(1000, b"anything", pairs, version=9) + b"trailing")
    game.common("rgb.hvecube", hlasset(3, struct.pack("<3I3f", 1, 1, 3, 1, 2, 3), guid=(1, 2)))
    daemon = game.serve()
    wire = Wire(daemon)
    custom = wire.load("a.dat")
    assert custom["hlasset"] == {"guid": GUID, "type": 1000, "version": 9, "metadata": {"k": "first"}}
    assert wire.bytes("MEDIA.READ", custom["handle"]) == b"anything"
    assert wire.bytes("FILE.GET", "a.dat").startswith(b"HLASSET")
    guid = f"guid:{1:016x}{2:016x}"
    assert wire.bytes("MEDIA.READ", wire.ask("MEDIA.LOAD", guid)) == struct.pack("<4f", 1, 2, 3, 1)

    assert "no .hlasset" in wire.ask("MEDIA.LOAD", f"guid:{3:032x}")
    game.common("twin.hlasset", hlasset(0, b"", guid=(1, 2)))
    daemon.ask("RELOAD")
    assert "twin.hlasset" in wire.ask("MEDIA.LOAD", guid) and "no GUID" in wire.ask("MEDIA.LOAD", "guid:12")


@pytest.mark.parametrize("content, complaint", [
    (hlasset(0, b"abc")[:-1], "cut short in its payload"),
    (hlasset(0, b"", [("k", "v")])[:42], "cut short in its header"),
    (hlasset(1, struct.pack("<II", 1 << 31, 3)), "shorter than its sizes say"),
    (hlasset(1, struct.pack("<II48x3I", 1, 3, 0, 0, 1)), "index 2 is 1"),
    (hlasset(2, struct.pack("<3I", 1 << 31, 1 << 31, 4)), "shorter than its sizes say"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_damaged_container_is_refused(game, content, complaint):
    assert complaint in game.run("inspect", game.write("a.hlasset", content)).stderr


def test_inspect_in_words(game):
    shown = game.run("inspect", game.common("Models/Hero.glb", hero().glb())).stdout
    assert "type: model\nformat: glb\nmeshes: 1\nprimitives: 1\nvertices: 4\ntriangles: 2\n" in shown
