"""Archives as other tools write them."""
import io
import struct
import zipfile

import pytest

LAUNCHER = b'#!/bin/sh\nexec java -jar "$0"\n'


def zipped(method=zipfile.ZIP_DEFLATED, comment=b""):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.comment = comment
        archive.writestr("manifest.json", '{"Name": "a"}')
        archive.writestr("Server/Blocks/Ice.json", '{"Hard": 1}', method)
    return out.getvalue()


def with_header_field(content, offset, value):
    """Sets a field of the last entry, in both of its headers. The offset is that in the first."""
    content = bytearray(content)
    struct.pack_into("<H", content, content.rindex(b"PK\3\4") + offset, value)
    struct.pack_into("<H", content, content.rindex(b"PK\1\2") + offset + 2, value)
    return bytes(content)


@pytest.mark.parametrize("is_zip64", [False, True])
def test_an_archive_may_follow_a_launcher(game, monkeypatch, is_zip64):
    if is_zip64:
        monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)
    content = zipped(comment=b"made today")
    assert (b"PK\6\6" in content) == is_zip64
    game.write("mods/a.jar", LAUNCHER + content)
    assert game.values()["Block:Ice"] == {"Hard": 1}


def test_an_archive_whose_offsets_count_the_launcher(game):
    with zipfile.ZipFile(game.write("mods/a.jar", LAUNCHER), "a") as archive:
        archive.writestr("manifest.json", '{"Name": "a"}')
        archive.writestr("Server/Blocks/Ice.json", "{}")
    assert game.values()["Block:Ice"] == {}


def test_half_a_copy_does_not_pass_for_an_archive_that_it_holds(game):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("inner.zip", zipped())
    game.write("mods/a.zip", out.getvalue()[:out.getvalue().rindex(b"PK\1\2")])
    assert game.codes() == ["archive"]


@pytest.mark.parametrize("content, cause", [
    (zipped(zipfile.ZIP_LZMA), "LZMA"), (with_header_field(zipped(), 8, 9), "Deflate64"),
    (with_header_field(zipped(), 6, 1), "encrypted"),
], ids=["lzma", "deflate64", "encrypted"])
def test_an_entry_that_cannot_be_unpacked_is_refused_by_name(game, content, cause):
    game.write("mods/a.zip", content)
    [problem] = game.problems()
    assert (problem["code"], problem["file"]) == ("archive", "mods/a.zip/Server/Blocks/Ice.json")
    assert cause in problem["message"]


def test_bzip2_is_read(game):
    game.write("mods/a.zip", zipped(zipfile.ZIP_BZIP2))
    assert game.values()["Block:Ice"] == {"Hard": 1}
