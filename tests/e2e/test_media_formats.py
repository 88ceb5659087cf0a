import base64
import csv
import io
import json
import math
import os
import struct
from collections import Counter

import pytest
from harness import Wire
from PIL import Image
from samples import QUAD, SPIRV, Model, exr, float_exr, hdr, hero, image, jpeg_with_sampling, png_that_claims, sound

COUNTS = ["meshes", "primitives", "vertices", "triangles", "materials", "images"]


@pytest.fixture
def wire(game):
    return Wire(game.serve())


def decode(wire, name, content):
    return wire.json("MEDIA.WAIT", wire.ask("MEDIA.STORE", name, content))


def read_view(wire, mesh, primitive, name, layout):
    view = primitive["views"][name]
    assert view["offset"] % 16 == 0
    return list(struct.iter_unpack(layout, wire.bytes("MEDIA.READ", mesh["handle"], view["offset"], view["length"])))


def first_primitive(wire, model):
    mesh = wire.json("MEDIA.INFO", decode(wire, "a.glb", model.glb())["sub_assets"]["Mesh_0"])
    primitive = mesh["primitives"][0]
    return primitive, lambda name, layout: read_view(wire, mesh, primitive, name, layout)


def assert_meshlets_hold_each_triangle_once(primitive, read):
    positions = [vertex[:3] for vertex in read("vertices", "<12f")]
    *centre, radius = primitive["sphere"]
    assert all(math.dist(position, centre) <= radius * 1.00001 for position in positions)
    corners = [index for index, in read("meshlet_vertices", "<I")]
    local = [index for index, in read("meshlet_triangles", "B")]
    found = Counter()
    for first_vertex, first, vertices, triangles, *bounds in read("meshlets", "<4I8f"):
        assert vertices <= 64 and 0 < triangles <= 124 and max(local[first:first + 3 * triangles]) < vertices
        found.update(tuple(corners[first_vertex + index] for index in local[at:at + 3])
                     for at in range(first, first + 3 * triangles, 3))
    assert found == Counter(read("indices", "<3I"))


def test_the_khronos_samples(game, shared):
    rows = list(csv.DictReader((shared / "data/gltf/EXPECTED.tsv").open(encoding="utf-8"), delimiter="\t"))
    game.archive("samples.zip", {f"Common/{path.relative_to(shared / 'data/gltf')}": path.read_bytes()
                                 for path in (shared / "data/gltf").rglob("*") if path.is_file()})
    wire = Wire(game.serve("samples.zip"))
    for row in rows:
        model = wire.load(row["file"], "PIXELS")
        result = game.run("inspect", "--json", shared / "data/gltf" / row["file"])
        if "Draco" in row["file"]:
            assert "KHR_draco_mesh_compression" in model["error"] and "KHR_draco_mesh_compression" in result.stderr
            continue
        for found in model, json.loads(result.stdout), wire.load(row["file"], "METADATA"):
            assert [found.get(name) for name in COUNTS] == [int(row[name]) for name in COUNTS], found
        parts = [wire.json("MEDIA.INFO", handle) for handle in model["sub_assets"].values()]
        assert sum(part["triangles"] for part in parts if part["type"] == "mesh") == int(row["triangles"])
        for part in parts:
            for slot in part.get("textures", {}).values():
                assert wire.bytes("MEDIA.READ", slot["handle"])
            for primitive in part.get("primitives", []):
                if primitive["mode"] == "triangles":
                    assert_meshlets_hold_each_triangle_once(
                        primitive, lambda name, layout: read_view(wire, part, primitive, name, layout))
    assert len(rows) == 28


def test_one_batch_loads_every_image_and_sound_of_the_real_mods(game, shared):
    mods = shared / "data/mods"
    files = {str(path.relative_to(mods)): path for path in mods.rglob("*") if path.suffix in (".png", ".ogg")}
    game.archive("all.zip", {f"Common/{name}": path.read_bytes() for name, path in files.items()})
    wire = Wire(game.serve("all.zip"))
    batch = wire.ask("BATCH.NEW", "PIXELS")
    handles = wire.ask("BATCH.ADD", batch, *files)
    assert wire.json("MEDIA.WAIT", batch)["failed"] == []
    assert Counter(wire.json("MEDIA.INFO", handle)["format"] for handle in handles) == {"png": 1272, "ogg": 39}
    for handle, path in zip(handles, files.values()):
        found, content = wire.bytes("MEDIA.READ", handle), path.read_bytes()
        expected = Image.open(path).convert("RGBA").tobytes() if path.suffix == ".png" else content
        # Pillow cuts 16 bits off, where we round.
        assert found == expected or (content[24] == 16 and all(
            abs(ours - theirs) <= 1 for ours, theirs in zip(found, expected, strict=True))), path


def test_a_grid_is_split_into_meshlets(wire):
    side = 40
    quads = [y * side + x for y in range(side - 1) for x in range(side - 1)]
    primitive, read = first_primitive(wire, Model().mesh(
        [(x, y, x * y % 3) for y in range(side) for x in range(side)],
        [corner + step for corner in quads for step in (0, 1, side, 1, side + 1, side)] + [5, 5, 5]))
    assert primitive["meshlets"] > 24 and primitive["bounds"] == {"min": [0, 0, 0], "max": [39, 39, 2]}
    assert_meshlets_hold_each_triangle_once(primitive, read)


@pytest.mark.parametrize("mode, triangles", [(5, [(0, 1, 2), (1, 3, 2)]), (6, [(1, 2, 0), (2, 3, 0)])])
def test_strips_and_fans_become_lists(wire, mode, triangles):
    assert first_primitive(wire, Model().mesh(indices=None, mode=mode))[1]("indices", "<3I") == triangles


def test_attributes_are_converted_and_filled_in(wire):
    model = Model()
    model.mesh(attributes={"TEXCOORD_0": model.accessor([(0, 255)] * 4, 5121, normalized=True),
                           "TEXCOORD_1": model.accessor([(-128, 127)] * 4, 5120, normalized=True),
                           "COLOR_0": model.accessor([(0.5, 0, 1)] * 4)})
    model.json["accessors"][3]["sparse"] = {
        "count": 1, "indices": {"bufferView": model.view(b"\3"), "componentType": 5121},
        "values": {"bufferView": model.view(struct.pack("<3f", 7, 8, 9))}}
    primitive, read = first_primitive(wire, model)
    assert read("vertices", "<12f") == [(*position, 0, 1, 0, 0, 1, 1, 0, 0, 1) for position in [*QUAD[:3], (7, 8, 9)]]
    assert (read("uv1", "<2f")[0], read("colors", "<4f")[0]) == ((-1, 1), (0.5, 0, 1, 1))
    assert (primitive["has_normals"], primitive["has_uvs"]) == (False, True)


def test_nodes_lightmaps_and_shaders_of_vulkan_schnee(game):
    engine = {"lightingProperties": {"hasLightmaps": True}, "lightmapProperties": {"lightmapPath": "Maps\\a.hdr"}}
    model = Model(scenes=[{"nodes": [1]}], extensionsRequired=["VULKAN_SCHNEE_materials"], nodes=[
        {"name": "Lamp", "mesh": 0, "translation": [1, 0, 0],
         "extensions": {"VULKAN_SCHNEE_engine_properties": engine}},
        {"children": [0], "rotation": [0, 0, math.sqrt(0.5), math.sqrt(0.5)], "scale": [2, 2, 2]}
    ], materials=[{"extensions": {name: {"shaderType": "staticLightmap", "shaderParameters": {"Glow": 2}}}}
                  for name in ("VULKAN_SCHNEE_materials", "VulkanSchneeMaterial")]).mesh()
    game.common("Level/a.glb", model.glb())
    game.common("Level/b.gltf", model.gltf("absent.bin"))
    game.common("Level/Maps/a.hdr", hdr([[(128, 0, 0, 129)]]))
    wire = Wire(game.serve())
    full, metadata = wire.load("Level/a.glb"), wire.load("Level/b.gltf", "METADATA")
    assert metadata["nodes"] == full["nodes"] and metadata["sub_assets"] == {} and metadata["roots"] == [1]
    assert wire.load("Level/b.gltf")["state"] == "failed"
    lamp = full["nodes"][0]
    assert (lamp["parent"], lamp["mesh"], lamp["engine"]) == (1, "::Mesh_0", engine)
    assert lamp["world"][12:] == pytest.approx([0, 2, 0, 1], abs=1e-6)
    assert wire.bytes("MEDIA.READ", full["textures"][lamp["lightmap"]]["handle"]) == struct.pack("<4f", 1, 0, 0, 1)
    for name in "Material_0", "Material_1":
        material = wire.json("MEDIA.INFO", full["sub_assets"][name])
        assert (material["shader"], material["shader_parameters"]) == ("staticLightmap", {"Glow": 2})


def test_a_node_takes_the_engine_properties_of_its_mesh_unless_it_has_its_own(wire):
    model = Model(nodes=[{"mesh": 0}, {"mesh": 0, "extensions": {"VulkanSchnee": {"version": "2"}}}, {}]).mesh()
    model.json["meshes"][0]["extensions"] = {"VulkanSchnee": {"version": "1"}}
    assert [node.get("engine") for node in decode(wire, "a.glb", model.glb())["nodes"]] == [
        {"version": "1"}, {"version": "2"}, None]


def test_a_required_extension_is_refused_only_if_it_changes_what_is_read(wire):
    for name in "KHR_lights_punctual", "KHR_animation_pointer", "KHR_materials_variants":
        assert decode(wire, f"{name}.glb", Model(extensionsRequired=[name]).mesh().glb())["triangles"] == 2
    for name in "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_audio_x":
        assert name in decode(wire, "a.glb", Model(extensionsRequired=[name]).mesh().glb())["error"]


def test_a_texture_with_a_fallback_is_read_from_that(wire):
    def model(fallback):
        images = [{"uri": f"data:image/{kind};base64,{base64.b64encode(image(kind=kind)).decode()}"}
                  for kind in ("webp", "png")]
        return Model(images=images, materials=[{"normalTexture": {"index": 0}}], textures=[
            {"source": fallback, "extensions": {"EXT_texture_webp": {"source": 0}}}]).mesh(material=0).gltf()
    material = wire.json("MEDIA.INFO", decode(wire, "a.gltf", model(1))["sub_assets"]["Material_0"])
    assert wire.bytes("MEDIA.READ", material["textures"]["normal"]["handle"]) == b"\xff\0\0\xff" * 2
    assert "images[0]: it is WebP" in decode(wire, "b.gltf", model(0))["error"]


def damaged(change):
    model = Model().mesh()
    change(model.json)
    return model.glb()


@pytest.mark.parametrize("content, complaint", [
    (Model().mesh(indices=[0, 1, 4]).glb(), "meshes[0]: primitives[0]: index 2 is 4, but there are 4 vertices"),
    (Model().mesh([(math.nan, 0, 0)] * 4).glb(), "vertex 0 is no number"),
    (damaged(lambda model: model["accessors"][0].update(count=5)), "accessors[0]: its 5 elements reach past"),
    (damaged(lambda model: model["accessors"][0].update(count=4e9)), "media.decoded_bytes"),
    (damaged(lambda model: model["bufferViews"][0].update(byteOffset=60)), "bufferViews[0]: it reaches past"),
    (damaged(lambda model: model.update(nodes=[{"children": [1]}, {"children": [0]}])), "their own ancestors"),
    (damaged(lambda model: model.update(extensionsRequired=["EXT_x"])), '"EXT_x"'),
    (Model().mesh().glb()[:-9], "cut short"),
    (b'{"asset": {"version": "2.0"},\n "nodes": [}', "2:12"),
    *((Model().mesh().gltf(uri), "no path inside the pack") for uri in (
        "../../secret.bin", "%2e%2e/%2e%2e/secret.bin", "..\\..\\secret.bin", "/etc/hostname", "file:///etc/hostname")),
    (hero(normal_uri="../../secret.bin").glb(), "images[1]: the URI"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_model_is_refused_with_its_place(game, content, complaint):
    game.write("base/secret.bin", bytes(100))
    result = game.run("inspect", game.common("Models/a.glb", content))
    assert result.returncode == 1 and complaint in result.stderr


@pytest.mark.parametrize("mode, color, options, channels", [
    ("L", 77, {}, 1), ("LA", (77, 9), {}, 2), ("RGB", (1, 2, 3), {}, 3), ("1", 1, {}, 1),
    ("P", (9, 8, 7), {"transparency": 0}, 4), ("RGB", (200, 100, 50), {"kind": "JPEG"}, 3),
    ("L", 90, {"kind": "JPEG", "progressive": True}, 1)])
def test_png_and_jpeg_become_rgba(wire, mode, color, options, channels):
    content = image(color, (3, 2), mode, **options)
    info = decode(wire, "a.png", content)
    assert [info[name] for name in ("width", "height", "channels", "layout", "bytes")] == [3, 2, channels, "rgba8", 0]
    assert wire.bytes("MEDIA.READ", info["handle"]) == Image.open(io.BytesIO(content)).convert("RGBA").tobytes()


def test_a_jpeg_with_harmless_quirks_is_read(wire):
    plain = image((200, 100, 50), (40, 40), "RGB", "JPEG")
    for number, content in enumerate([
        plain.replace(b"\xff\xdb", b"\0\0\xff\xdb", 1), plain[:-2] + bytes(20) + plain[-2:], plain + b"tail",
        plain.replace(b"JFIF\0\1\1", b"JFIF\0\2\1"),
        *(jpeg_with_sampling(*sampling) for sampling in [(1, 4), (4, 2), (3, 1)]),
    ]):
        pixels = wire.bytes("MEDIA.READ", decode(wire, f"{number}.jpg", content)["handle"])
        assert pixels == Image.open(io.BytesIO(content)).convert("RGBA").tobytes(), number


def test_a_jpeg_that_lacks_pixels_is_refused(wire):
    whole = jpeg_with_sampling(1, 1)
    for number, content in enumerate([whole[:-12], whole[:-12] + whole[-2:]]):
        assert "cannot be read" in wire.ask("MEDIA.READ", decode(wire, f"{number}.jpg", content)["handle"])


def test_hdr_with_any_axes_and_with_repeated_pixels(wire):
    for number, (size, stored, reds) in enumerate([
        ("-Y 2 -X 3", [3, 2, 1, 6, 5, 4], [1, 2, 3, 4, 5, 6]), ("+X 3 -Y 2", [1, 4, 2, 5, 3, 6], [1, 2, 3, 4, 5, 6]),
        ("-X 3 +Y 2", [6, 3, 5, 2, 4, 1], [1, 2, 3, 4, 5, 6]), ("-Y 1 +X 3", [7, b"\1\1\1\2"], [7, 7, 7]),
    ]):
        content = f"#?RADIANCE\n\n{size}\n".encode() + b"".join(
            red if isinstance(red, bytes) else bytes([red, 0, 0, 136]) for red in stored)
        info = decode(wire, f"{number}.hdr", content)
        assert [pixel[0] for pixel in struct.iter_unpack("<4f", wire.bytes("MEDIA.READ", info["handle"]))] == reds
        assert info["width"] == 3


@pytest.mark.parametrize("width", [2, 9])
def test_hdr(wire, width):
    rows = [[(128, 64, x, 129 + y) for x in range(width)] for y in range(2)]
    expected = [value for y in (1, 2) for x in range(width) for value in (y, y / 2, x * y / 128, 1)]
    for content in hdr(rows), hdr(rows[::-1], "+Y"):
        pixels = wire.bytes("MEDIA.READ", decode(wire, "a.hdr", content)["handle"])
        assert list(struct.unpack(f"<{len(expected)}f", pixels)) == expected


@pytest.mark.parametrize("tile", [None, 16])
@pytest.mark.parametrize("compression", range(6), ids=["none", "rle", "zips", "zip", "piz", "pxr24"])
def test_exr_keeps_its_channels_in_order(wire, compression, tile):
    pixels = [value for y in range(37) for x in range(20) for value in (x, y, 0.25, 0.5)]
    info = decode(wire, "a.exr", exr(pixels, 20, compression, tile))
    assert (info["width"], info["height"], info["layout"]) == (20, 37, "rgba32f")
    assert list(struct.unpack(f"<{len(pixels)}f", wire.bytes("MEDIA.READ", info["handle"]))) == pixels


@pytest.mark.parametrize("compression", [6, 7], ids=["b44", "b44a"])
def test_exr_with_chunks_that_b44_could_not_shrink(wire, compression):
    def read(name, content):
        data = wire.bytes("MEDIA.READ", decode(wire, name, content)["handle"])
        return [value for value, in struct.iter_unpack("<f", data)]
    last_row = [value for x in range(64) for value in (x, x + 1, x + 2, x + 3)]
    assert read("a.exr", exr([0.5] * 4 * 64 * 64 + last_row, 64, compression)) == [0.5] * 4 * 64 * 64 + last_row
    assert read("b.exr", float_exr([1.5, 2.5, 3.5], compression))[::4] == [1.5, 2.5, 3.5]


def test_audio_as_taggers_and_recorders_leave_it(wire):
    first_tag, last_tag = b"ID3\3" + bytes(5) + b"\x10" + bytes(16), b"TAG" + b"Title".ljust(125, b"\0")
    wav, ogg, mp3 = map(sound, ["wav", "ogg", "mp3"])
    for name, content, frames in [
        ("tagged.ogg", ogg + last_tag, 22050), ("both.ogg", first_tag + ogg + last_tag, 22050),
        ("chained.ogg", ogg + last_tag + sound("ogg", 1000), 23050), ("tagged.mp3", first_tag + mp3 + last_tag, 22050),
        ("tagged.wav", wav + last_tag, 22050),
        ("piped.wav", b"RIFF" + bytes(4) + wav[8:40] + bytes(4) + wav[44:], 22050),
    ]:
        info = decode(wire, name, content)
        assert (info.get("frames"), info.get("format")) == (frames, name[-3:]), info
        assert wire.bytes("MEDIA.READ", info["handle"]) == content
    for name, content, complaint in [
        ("short.ogg", ogg[:-5], "cut short"), ("mixed.ogg", ogg + sound("ogg", rate=22050), "changes its rate"),
        ("mixed.mp3", mp3 + sound("mp3", rate=32000), "changes its rate"),
    ]:
        assert complaint in decode(wire, name, content)["error"]


def test_an_mp3_without_a_header_is_measured_and_not_guessed(wire):
    def block(rate_code, size):
        return bytes([0xff, 0xfb, rate_code << 4 | 4, 0]).ljust(size, b"\0")
    assert decode(wire, "a.mp3", block(1, 96) * 3 + block(9, 384) * 20)["frames"] == 23 * 1152


@pytest.mark.parametrize("kind", ["wav", "ogg", "mp3"])
def test_audio(wire, kind):
    info = decode(wire, f"a.{kind}", content := sound(kind))
    assert [info[name] for name in ("format", "duration", "rate", "channels")] == [kind, 0.5, 44100, 2]
    assert wire.bytes("MEDIA.READ", info["handle"]) == content


def test_spirv_in_either_byte_order(wire):
    for content in SPIRV, struct.pack(">7I", *struct.unpack("<7I", SPIRV)):
        info = decode(wire, "a.spv", content)
        assert (info["version"], info["bound"], info["big_endian"]) == ("1.5", 12, content != SPIRV)


def test_other_bad_files_are_refused_with_their_reason(wire):
    for name, content, complaint in [
        ("a.png", png_that_claims(900_000, 900_000), "at 900000 by 900000 pixels"),
        ("b.png", b"GIF89a", "not a PNG"), ("c.png", b"", "not a PNG"),
        ("a.jpg", image(mode="CMYK", kind="JPEG"), "CMYK"),
        ("a.exr", exr([0] * 4, 1, 8), "DWAA"), ("b.exr", exr([0] * 4, 1, 0)[:60], "EXR"),
        ("a.ogg", sound("flac"), "not WAV, OGG or MP3"), ("a.wav", sound("wav")[:20], "cannot be read"),
        ("a.mp3", b"ID3\3" + bytes(5) + b"\x10" + bytes(16) + sound("flac"), "audio"),
        ("a.spv", b"#version 450", "compile the shader"), ("b.spv", SPIRV[:-4], "at byte 20"),
    ]:
        info = decode(wire, name, content)
        assert info["state"] == "failed" and complaint in info["error"], info
    header = decode(wire, "d.png", image(size=(300, 300))[:-40])
    assert header["state"] == "loaded" and "the PNG is damaged" in wire.ask("MEDIA.READ", header["handle"])


@pytest.mark.skipif("LEAN_ASSETD" not in os.environ, reason="scripts/test --all makes that build")
def test_a_build_without_the_media_libraries(game, monkeypatch):
    monkeypatch.setattr("harness.ASSETD", os.environ["LEAN_ASSETD"])
    game.common("a.png", image())
    game.common("a.glb", Model().mesh().glb())
    daemon = game.serve()
    wire = Wire(daemon)
    assert all("built without the media libraries" in wire.load(path)["error"] for path in ("a.png", "a.glb"))
    assert wire.bytes("FILE.GET", "a.png") == image() and wire.load("a.glb", "METADATA")["triangles"] == 2
    with open(f"/proc/{daemon.process.pid}/maps") as libraries:
        assert "libpng" not in libraries.read()
