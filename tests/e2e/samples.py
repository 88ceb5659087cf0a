"""Media files made on the spot: by hand where the format is simple, and otherwise by its library."""
import base64
import ctypes
import ctypes.util
import io
import json
import math
import struct
import tempfile
import zlib

from PIL import Image

QUAD = [(0, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0)]
FLOAT, UNSIGNED_SHORT = 5126, 5123
SPIRV = struct.pack("<7I", 0x07230203, 0x00010500, 8, 12, 0, 2 << 16 | 17, 1)


def image(color=(255, 0, 0, 255), size=(2, 1), mode="RGBA", kind="PNG", **options):
    out = io.BytesIO()
    Image.new(mode, size, color).save(out, kind, **options)
    return out.getvalue()


def png_of(mode, side, pixels):
    out = io.BytesIO()
    Image.frombytes(mode, (side, side), pixels).save(out, "PNG")
    return out.getvalue()


def png_that_claims(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + image()[24:29]
    return image()[:12] + header + struct.pack(">I", zlib.crc32(header)) + image()[33:]


def jpeg_with_sampling(across, down, side=40):
    """Pillow writes only three samplings. Each block here is flat, and a little brighter than the last."""
    def segment(marker, *content):
        return struct.pack(">BBH", 0xff, marker, 2 + len(content)) + bytes(content)
    units = math.ceil(side / (8 * across)) * math.ceil(side / (8 * down))
    bits = "0100" * units * (across * down + 2)
    bits += "1" * (-len(bits) % 8)
    return b"".join([
        b"\xff\xd8", segment(0xdb, 0, *[8] * 64),
        segment(0xc0, 8, 0, side, 0, side, 3, 1, across << 4 | down, 0, 2, 0x11, 0, 3, 0x11, 0),
        segment(0xc4, 0x00, 1, *[0] * 15, 2), segment(0xc4, 0x10, 1, *[0] * 15, 0),
        segment(0xda, 3, 1, 0, 2, 0, 3, 0, 0, 63, 0), int(bits, 2).to_bytes(len(bits) // 8, "big"), b"\xff\xd9"])


def hdr(rows, order="-Y"):
    """Rows of eight pixels or more are written in runs."""
    def encode(row):
        if len(row) < 8:
            return b"".join(map(bytes, row))
        return bytes([2, 2, 0, len(row)]) + b"".join(
            bytes([128 + len(row), channel[0]] if len(set(channel)) == 1 else [len(row), *channel])
            for channel in zip(*row))
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{order} {len(rows)} +X {len(rows[0])}\n".encode() + b"".join(
        map(encode, rows))


def exr(pixels, width, compression, tile=None):
    library = ctypes.CDLL(ctypes.util.find_library("OpenEXR-3_1") or ctypes.util.find_library("OpenEXR"))
    for name in "ImfNewHeader", "ImfOpenOutputFile", "ImfOpenTiledOutputFile":
        getattr(library, name).restype = ctypes.c_void_p
    height = len(pixels) // 4 // width
    halves = struct.pack(f"<{len(pixels)}e", *pixels)
    strides = ctypes.c_size_t(1), ctypes.c_size_t(width)
    header = ctypes.c_void_p(library.ImfNewHeader())
    library.ImfHeaderSetDataWindow(header, 0, 0, width - 1, height - 1)
    library.ImfHeaderSetCompression(header, compression)
    with tempfile.NamedTemporaryFile() as file:
        if tile:
            out = ctypes.c_void_p(library.ImfOpenTiledOutputFile(file.name.encode(), header, 15, tile, tile, 0, 0))
            library.ImfTiledOutputSetFrameBuffer(out, halves, *strides)
            library.ImfTiledOutputWriteTiles(out, 0, (width - 1) // tile, 0, (height - 1) // tile, 0, 0)
            library.ImfCloseTiledOutputFile(out)
        else:
            out = ctypes.c_void_p(library.ImfOpenOutputFile(file.name.encode(), header, 15))
            library.ImfOutputSetFrameBuffer(out, halves, *strides)
            library.ImfOutputWritePixels(out, height)
            library.ImfCloseOutputFile(out)
        return file.read()


def float_exr(values, compression):
    """One row of the channel Y. It is stored as it is, as any writer does when compression gains nothing."""
    window = struct.pack("<4i", 0, 0, len(values) - 1, 0)
    attributes = [("channels", "chlist", b"Y\0" + struct.pack("<4i", 2, 0, 1, 1) + b"\0"),
                  ("compression", "compression", bytes([compression])), ("dataWindow", "box2i", window),
                  ("displayWindow", "box2i", window), ("lineOrder", "lineOrder", b"\0"),
                  ("pixelAspectRatio", "float", struct.pack("<f", 1)), ("screenWindowCenter", "v2f", bytes(8)),
                  ("screenWindowWidth", "float", struct.pack("<f", 1))]
    header = b"v/1\1\2\0\0\0" + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<I", len(value)) + value for name, kind, value in attributes)
    return header + struct.pack(f"<xQii{len(values)}f", len(header) + 9, 0, 4 * len(values), *values)


def sound(kind, frames=22050, rate=44100, channels=2):
    formats = {"wav": 0x010002, "ogg": 0x200060, "mp3": 0x230082, "flac": 0x170002}
    library = ctypes.CDLL(ctypes.util.find_library("sndfile"))
    library.sf_open.restype = ctypes.c_void_p
    with tempfile.NamedTemporaryFile() as file:
        info = ctypes.create_string_buffer(struct.pack("q5i4x", 0, rate, channels, formats[kind], 0, 0))
        out = ctypes.c_void_p(library.sf_open(file.name.encode(), 0x20, info))
        library.sf_writef_short(out, bytes(2 * frames * channels), ctypes.c_int64(frames))
        library.sf_close(out)
        return file.read()


class Model:
    """A glTF document with one buffer."""

    def __init__(self, **members):
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "meshes": [], **members}
        self.buffer = b""

    def view(self, data):
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, elements, component=FLOAT, **members):
        flat = [value for element in elements for value in element]
        letter = {5120: "b", 5121: "B", UNSIGNED_SHORT: "H", FLOAT: "f"}[component]
        self.json["accessors"].append({
            "bufferView": self.view(struct.pack(f"<{len(flat)}{letter}", *flat)), "componentType": component,
            "count": len(elements), "type": [None, "SCALAR", "VEC2", "VEC3", "VEC4"][len(elements[0])], **members})
        return len(self.json["accessors"]) - 1

    def mesh(self, positions=QUAD, indices=(0, 1, 2, 0, 2, 3), attributes=(), **members):
        primitive = {"attributes": {"POSITION": self.accessor(positions), **dict(attributes)}, **members}
        if indices:
            primitive["indices"] = self.accessor([(index,) for index in indices], UNSIGNED_SHORT)
        self.json["meshes"].append({"primitives": [primitive]})
        return self

    def gltf(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.buffer), "uri": uri}]}).encode()

    def glb(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.buffer)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.buffer)) + chunks + self.buffer


def hero(color=(255, 0, 0, 255), normal_uri="../Textures/Bumps.png"):
    """A quad whose material has one image inside the file, and one beside it."""
    model = Model(textures=[{"source": 0}, {"source": 1}], nodes=[{"mesh": 0}], materials=[{
        "name": "Skin", "normalTexture": {"index": 1},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "baseColorFactor": [0.8, 0.5, 0.25, 1]}}])
    model.json["images"] = [{"bufferView": model.view(image(color)), "mimeType": "image/png"}, {"uri": normal_uri}]
    return model.mesh(material=0)


def hlasset(kind, payload, pairs=(), guid=(0x0123456789abcdef, 0xfedcba9876543210), version=1):
    def sized(data):
        return struct.pack("<I", len(data)) + data
    return (b"HLASSET\0" + struct.pack("<QQIII", *guid, kind, version, len(pairs)) +
            b"".join(sized(key.encode()) + sized(value.encode()) for key, value in pairs) + sized(payload))


def read_hlasset(data):
    stream = io.BytesIO(data)

    def sized():
        return stream.read(*struct.unpack("<I", stream.read(4)))
    magic, high, low, kind, version, count = struct.unpack("<8sQQIII", stream.read(36))
    pairs = dict((sized().decode(), sized().decode()) for _ in range(count))
    found = {"guid": f"{high:016x}{low:016x}", "type": kind, "version": version, "pairs": pairs, "payload": sized()}
    assert magic == b"HLASSET\0" and not stream.read()
    return found
