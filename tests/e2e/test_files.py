"""FILE.LIST, and the channel `files`."""
import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
import zipfile

import pytest

from harness import ASSETD, PATIENCE, ROOT, Wire
from web import LISTEN, Web, next_event


def item(path, content, pack="base"):
    return {"path": path, "pack": pack, "size": len(content), "sha256": hashlib.sha256(content).hexdigest()}


def listed(daemon, *options):
    files, after = [], ""
    while after is not None:
        page = daemon.json("FILE.LIST", "AFTER", after, *options)
        files, after = files + page["files"], page["next"]
    return files


def changes(message):
    assert message["type"] == "files"
    return {name: message[name] for name in ("added", "changed", "removed") if message[name]}


class Listener:
    def __init__(self, daemon):
        self.daemon = daemon
        self.wire = daemon.subscribe("files")
        listed(daemon)
        # A file that was written within one tick of the start cannot be told from one written after it.
        self.first_news = self.news()

    def news(self):
        """What a reload brings. A page is answered only after that has been announced."""
        self.daemon.ask("RELOAD")
        self.daemon.ask("FILE.LIST", "PREFIX", "none")
        self.wire.send("PING")
        return [changes(json.loads(push[-1])) for push in iter(self.wire.read, ["pong", ""])]


@pytest.fixture(autouse=True)
def unwatched(game):
    game.configure("watch: off")


def test_the_highest_pack_gives_each_hash(game):
    large = random.Random(1).randbytes(200_000)
    for path in ("a.png", "b/c.png", "b.png", "é.png"):
        game.common(path, b"base")
    game.common("b/c.png", large, game.mod("A"))
    game.common("empty", b"", "mods/A")
    game.archive("mods/z.zip", {"Z/manifest.json": {"Group": "T", "Name": "Z"}, "Z/Common/b.png": large[1:],
                                "Z/Server/Blocks/Ice.json": {}})
    daemon = game.serve(listen=LISTEN)
    files = [item("a.png", b"base"), item("b.png", large[1:], "T:Z"), item("b/c.png", large, "T:A"),
             item("empty", b"", "T:A"), item("é.png", b"base")]
    page = daemon.json("FILE.LIST")
    assert page == {"revision": page["revision"], "files": files, "next": None}
    assert [daemon.json("FILE.INFO", file["path"]) for file in files] == files == listed(daemon, "COUNT", 2)
    assert listed(daemon, "PREFIX", "b", "COUNT", 1) == files[1:3]
    assert listed(daemon, "PREFIX", "Common/b/") == files[2:3]
    assert daemon.json("FILE.LIST", "PREFIX", "b", "COUNT", 2)["next"] is None
    assert Web(daemon).json("/v1/files") == page
    assert Web(daemon).json("/v1/files?prefix=b&after=a&limit=1") == {**page, "files": files[1:2], "next": "b.png"}
    assert "1 to 1000" in daemon.refusal("FILE.LIST", "COUNT", 0)
    assert "PREFIX" in daemon.refusal("FILE.LIST", "b", "c")


def test_paging_goes_on_after_a_path_that_has_gone(game):
    files = [game.common(name, name) for name in "bcde"]
    daemon = game.serve()
    first = daemon.json("FILE.LIST", "COUNT", 2)
    files[1].unlink()
    game.common("a", "a")
    daemon.ask("RELOAD")
    second = daemon.json("FILE.LIST", "AFTER", first["next"])
    assert second["files"] == [item("d", b"d"), item("e", b"e")] and second["revision"] != first["revision"]


def test_what_file_get_cannot_give_has_an_error_and_no_hash(game):
    game.configure("watch: off\nmedia: {file_bytes: 2048}")
    for path in ("gone", "link", os.fsdecode(b"m\xff"), os.fsdecode(b"m\xfe"), "sub::asset"):
        game.common(path, "x")
    game.common("large", bytes(3000))
    with zipfile.ZipFile(game.folder / "mods/z.zip", "w") as archive:
        archive.writestr("manifest.json", '{"Group": "T", "Name": "Z"}')
        archive.writestr("Common/damaged", "sound bytes")
        archive.writestr("Common/zipped", bytes(3000))
    game.write("mods/z.zip", (game.folder / "mods/z.zip").read_bytes().replace(b"sound", b"wrong"))
    daemon = game.serve()
    listener = Listener(daemon)
    (game.folder / "base/Common/gone").unlink()
    (game.folder / "base/Common/link").unlink()
    (game.folder / "base/Common/link").symlink_to(game.folder / "assetd.yaml")
    files = {file["path"]: file for file in listed(daemon, "COUNT", 1)}
    assert len(files) == 8 and all(set(file) == {"path", "pack", "error"} for file in files.values())
    assert all("media.file_bytes" in files[path]["error"] for path in ("large", "zipped"))
    game.configure("watch: off")
    assert listener.news() == [{"changed": [files["gone"]]}, {"changed": [files["link"]]},
                               {"changed": [item("large", bytes(3000)), item("zipped", bytes(3000), "T:Z")],
                                "removed": ["gone", "link"]}]


@pytest.mark.parametrize("pack", ["base", "base.zip"])
def test_a_page_and_file_get_agree_when_the_disk_is_ahead_of_the_scans(game, pack):
    def save(content):
        if pack == "base":
            game.write("base/Common/a", content)
        else:
            game.archive("draft", {"Common/a": content}).rename(game.folder / pack)

    game.configure("watch: off", packs=f"[{pack}]")
    save("one")
    daemon = game.serve()
    listener = Listener(daemon)
    assert daemon.ask("FILE.GET", "a") == "one"
    save("two")
    assert listed(daemon) == [item("a", b"two", pack)] and daemon.ask("FILE.GET", "a") == "two"
    assert listener.news() == [{"changed": [item("a", b"two", pack)]}]


def test_only_what_a_client_could_see_is_announced(game):
    game.common("touched", "same")
    game.common("hidden", "low")
    game.common("hidden", "high", game.mod("A"))
    daemon = game.serve()
    listener = Listener(daemon)
    game.common("young", "new")
    assert listener.news() == [{"added": [item("young", b"new")]}]
    revision = daemon.json("FILE.LIST")["revision"]
    game.common("touched", "same").touch()
    game.common("hidden", "lower")
    game.common("young", "new", "mods/A")
    assert listener.news() == [] and daemon.json("FILE.LIST")["revision"] == revision
    shutil.rmtree(game.folder / "mods/A")
    assert listener.news() == [{"changed": [item("hidden", b"lower")]}]


def test_reordered_packs_are_announced_where_their_bytes_differ(game):
    game.configure("watch: off\nfile_aliases: {'@2x.png': .png}", packs="[base, top]")
    for pack in ("base", "top"):
        game.common("differs", pack, pack)
        game.common("equal", "equal", pack)
    game.common("a.png", "small")
    game.common("a@2x.png", "large", "top")
    game.common("b@2x.png", "only", "top")
    daemon = game.serve()
    listener = Listener(daemon)
    assert listed(daemon)[:3] == [item("a.png", b"large", "top"), item("a@2x.png", b"large", "top"),
                                  item("b@2x.png", b"only", "top")]
    game.configure("watch: off\nfile_aliases: {'@2x.png': .png}", packs="[top, base]")
    assert listener.news() == [{"changed": [item("a.png", b"small"), item("differs", b"base")]}]


def test_a_file_that_a_page_found_missing_is_announced_when_it_is_back(game):
    file = game.common("d/a", "one")
    daemon = game.serve()
    listener = Listener(daemon)
    away = file.parent.rename(game.folder / "away")
    missing = listed(daemon)
    away.rename(file.parent)
    assert listener.news() == [{"changed": missing}, {"changed": [item("d/a", b"one")]}]


def test_a_change_before_the_first_hash_is_not_lost(game):
    game.common("a", "one")
    daemon = game.serve()
    game.common("a", "two")
    assert Listener(daemon).first_news == [{"changed": [item("a", b"two")]}]


def test_a_save_is_announced_without_a_generation(game):
    game.configure()
    game.common("a", "one")
    daemon = game.serve(listen=LISTEN)
    before, wire = daemon.json("CHANGES.SINCE"), Wire(daemon)
    wire.ask("PSUBSCRIBE", "FIL*")
    stream, plain = Web(daemon).open("/v1/events?channel=files"), Web(daemon).open("/v1/events")
    assert "data" not in next_event(stream) and "data" not in next_event(plain)
    game.common("a", "two")
    message = wire.message()
    assert message == {"type": "files", "generation": before["generation"], "cursor": before["cursor"],
                       "revision": daemon.json("FILE.LIST")["revision"],
                       "added": [], "changed": [item("a", b"two")], "removed": []}
    assert next_event(stream) == {"id": before["cursor"], "data": message}
    assert daemon.json("CHANGES.SINCE", before["cursor"]) == before

    again = Web(daemon).open("/v1/events?channel=files", headers={"Last-Event-ID": before["cursor"]})
    assert next_event(again)["data"] == {"type": "resync", "generation": before["generation"],
                                         "cursor": before["cursor"], "revision": message["revision"]}
    game.block("Ice", {})
    assert next_event(plain)["data"]["type"] == "commit"
    daemon.stop()
    assert game.serve().json("FILE.LIST")["revision"].split("-")[0] != message["revision"].split("-")[0]


def test_too_many_changes_are_a_resync(game):
    game.configure("watch: off\nlimits: {event_bytes: 1024}")
    daemon = game.serve()
    wire = daemon.subscribe("files")
    for number in range(20):
        game.common(str(number), "x")
    daemon.ask("RELOAD")
    message = wire.message()
    assert (message["type"], message["revision"]) == ("resync", daemon.json("FILE.LIST")["revision"])
    assert "added" not in message


def test_files_are_read_only_for_their_page(game):
    def bytes_read():
        with open(f"/proc/{daemon.process.pid}/io") as counts:
            return int(counts.readline().split()[1])

    size = 32 << 20
    game.common("a", "small")
    os.truncate(game.common("b", ""), size)
    daemon = game.serve()
    assert daemon.json("FILE.LIST", "COUNT", 1)["next"] == "a" and bytes_read() < size
    assert listed(daemon)[1] == item("b", bytes(size))
    # A hash is not kept while the file is so young that another write could leave the same times.
    deadline = time.monotonic() + PATIENCE
    while True:
        before = bytes_read()
        assert listed(daemon)[1]["size"] == size and time.monotonic() < deadline
        if bytes_read() - before < size:
            break


def test_a_confined_token_needs_the_right_to_files(game):
    for name in ("admin", "with", "without"):
        game.write(f"{name}.token", name).chmod(0o600)
    game.configure("watch: off\ntoken_file: admin.token\ntokens:\n  with: {file: with.token, read: {files: true}}\n"
                   "  without: {file: without.token, read: {stores: [Block]}}")
    daemon = game.serve()
    allowed, refused = Wire(daemon), Wire(daemon)
    assert allowed.ask("AUTH", "with") == refused.ask("AUTH", "without") == "OK"
    assert refused.ask("FILE.LIST").startswith("NOPERM") and refused.ask("SUBSCRIBE", "files").startswith("NOPERM")
    assert allowed.json("FILE.LIST")["files"] == [] and allowed.ask("SUBSCRIBE", "files")[2] == 1
    game.common("a", "a")
    daemon.ask("RELOAD")
    assert changes(allowed.message()) == {"added": [item("a", b"a")]}


def test_the_command_line_lists_every_page_and_watches(game):
    game.archive("mods/z.zip", {"manifest.json": {"Group": "T", "Name": "Z"},
                                **{f"Common/many/{number}": "x" for number in range(1001)}})
    file = game.common("a", "one")
    daemon = game.serve()
    place = ("--connect", daemon.path)
    result = game.run("files", "--json", *place)
    assert (result.returncode, json.loads(result.stdout)["files"]) == (0, listed(daemon))
    assert game.run("files", "a", *place).stdout.split() == [item("a", b"one")["sha256"], "3", "a", "(base)"]
    assert game.run("files", "none", *place).returncode == 1
    with subprocess.Popen([ASSETD, "watch", "--files", *place], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as watch:
        assert "watching" in watch.stderr.readline()
        file.unlink()
        result = game.run("files", "a", *place)
        daemon.stop()
        assert watch.stdout.read().split() == ["files", "changed", "a"]
    assert (result.returncode, result.stdout.split()[:2]) == (1, ["unreadable", "a"])
    assert game.run("files", *place).returncode == 2


def test_messages_keep_a_copy_equal_to_the_disk(game):
    chance, packs, zipped = random.Random(7), ["base", "b", "c.zip"], {"Common/w": "w"}
    game.common("w", "w", "b")
    game.archive("c.zip", zipped)
    daemon = game.serve()
    listener, order, held = Listener(daemon), ["base"], {}
    for _ in range(60):
        pack, path, content = chance.choice(packs), chance.choice(["x", "d/y", "d/z"]), chance.choice("12-")
        if chance.random() < 0.25:
            order = chance.sample(packs, chance.randint(1, 3))
            game.configure("watch: off\nremoval_grace_ms: 0", packs=json.dumps(order))
        elif pack == "c.zip":
            zipped[f"Common/{path}"] = content
            game.archive(pack, {name: text for name, text in zipped.items() if text != "-"})
        elif content == "-":
            (game.folder / pack / "Common" / path).unlink(missing_ok=True)
        else:
            game.common(path, content, pack)
        for news in listener.news():
            for path in news.get("removed", []):
                del held[path]
            for kind in ("added", "changed"):
                for file in news.get(kind, []):
                    assert (file["path"] in held) == (kind == "changed") and held.get(file["path"]) != file["sha256"]
                    held[file["path"]] = file["sha256"]
        expected = {}
        for pack in order:
            root = game.folder / pack / "Common"
            expected |= ({name[7:]: text for name, text in zipped.items() if text != "-"} if pack == "c.zip" else
                         {str(file.relative_to(root)): file.read_text() for file in root.rglob("*") if file.is_file()})
        assert held == {path: item(path, text.encode())["sha256"] for path, text in expected.items()}
        assert held == {file["path"]: file["sha256"] for file in listed(daemon)}


def test_the_game_server_of_the_manual_follows_its_textures(game):
    game.configure()
    file = game.common("Textures/a.png", "one")
    game.common("Sounds/b.ogg", "other")
    daemon = game.serve(listen=["tcp:127.0.0.1:0"])
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/plugins/files.md").read_text(), re.S)[1]
    with subprocess.Popen([sys.executable, "-uc", "send_to_players = withdraw_from_players = print\n"
                           + code.replace("7379", str(daemon.port))], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout.readline() == "Textures/a.png b'one'\n"
            game.common("Textures/a.png", "two")
            assert server.stdout.readline() == "Textures/a.png b'two'\n"
            file.unlink()
            assert server.stdout.readline() == "Textures/a.png\n"
        finally:
            server.kill()
