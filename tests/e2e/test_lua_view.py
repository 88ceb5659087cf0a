"""The Lua client's live view, against a real daemon, over each transport."""
import json
import random
import signal
import socket
import unicodedata

import pytest
from harness import PATIENCE, ROOT, output_of, poll_until
from lua_view import CLIENT, ENVIRONMENT, RUNTIMES, ViewProbe

TOKEN = "open-sesame-open-sesame"
WAYS = [("lua5.4", "unix"), ("luajit", "tcp"), ("lua5.1", "http")]
NOWHERE = "unix:/dev/null/s"


class View(ViewProbe):
    def until(self, condition):
        """Ticks as a game would. The first answer that meets the condition."""
        return poll_until(lambda: self.ask("tick"), condition, 0.001)

    def changes(self):
        answer = self.until(lambda answer: answer["added"] or answer["changed"] or answer["removed"])
        return {name: answer[name] for name in ("added", "changed", "removed") if answer[name]}

    def fails(self, code):
        answer = self.until(lambda answer: answer.get("error", {}).get("code") == code)
        assert not answer["connected"]
        return answer


class Scene:
    def __init__(self, game):
        self.game, self.views, self.ports = game, [], (0, 0)
        game.configure(stores="stores: {Block: {path: Blocks}, Item: {path: Items}}")
        game.block("Stone", {"Hardness": 3})
        game.block("Granite", {"Parent": "Stone"})

    def serve(self):
        tcp, http = self.ports
        self.daemon = self.game.serve(listen=("unix:s", f"tcp:127.0.0.1:{tcp}", f"http:127.0.0.1:{http}"))
        self.ports = self.daemon.port, self.daemon.http_port
        return self.daemon

    def open(self, way=WAYS[0], store="Block", address=None, **options):
        addresses = {"unix": f"unix:{self.game.folder}/s", "tcp": f"localhost:{self.ports[0]}",
                     "http": f"http://127.0.0.1:{self.ports[1]}"}
        options = {"retry": 0.01, "retry_most": 0.05, "timeout": PATIENCE, **options}
        self.views.append(View(address or addresses[way[1]], store, runtime=way[0], **options))
        return self.views[-1]

    def close(self):
        while self.views:
            self.views.pop().close()

    def save(self, key, value):
        self.game.write(".draft", value).rename(self.game.folder / f"base/Server/Blocks/{key}.json")

    def blocks(self):
        return {address[6:]: value for address, value in self.game.values().items() if address.startswith("Block:")}


@pytest.fixture
def scene(game):
    scene = Scene(game)
    yield scene
    scene.close()


@pytest.fixture(params=WAYS, ids="-".join)
def way(request):
    return request.param


def test_a_view_follows_edits_a_restart_and_the_end_of_its_store(scene, way):
    game, daemon = scene.game, scene.serve()
    view = scene.open(way)
    assert view.ask("wait", PATIENCE) and view.ask("status") == {"connected": False, "count": 0, "cursor": None}
    assert view.ask("tick") == {"added": ["Granite", "Stone"], "changed": [], "removed": [], "connected": True,
                                "count": 2, "cursor": daemon.json("CHANGES.SINCE")["cursor"], "source": "daemon"}
    scene.save("Stone", {"Hardness": 4})
    assert view.changes() == {"changed": ["Granite", "Stone"]}
    assert view.ask("get", "gRANITE") == [{"Hardness": 4}, "Granite"] and view.ask("get", "Marble") == []

    daemon.stop(signal.SIGKILL)
    assert view.fails("DISCONNECTED")["count"] == 2
    (game.folder / "base/Server/Blocks/Granite.json").unlink()
    game.block("Slate", {})
    scene.serve()
    assert view.changes() == {"added": ["Slate"], "removed": ["Granite"]}
    assert view.ask("status")["connected"] and "error" not in view.ask("status")

    game.configure(stores="stores: {Item: {path: Items}}")
    assert view.changes() == {"removed": ["Slate", "Stone"]}
    view.fails("NO_STORE")
    game.configure(stores="stores: {Block: {path: Blocks}}")
    assert view.changes() == {"added": ["Slate", "Stone"]}


def test_a_paused_daemon_counts_as_down(scene, way):
    daemon = scene.serve()
    view = scene.open(way, poll=0.02, timeout=0.3)
    view.changes()
    daemon.pause()
    try:
        assert view.fails("TIMEOUT")["count"] == 2
        scene.save("Slate", {})
    finally:
        daemon.resume()
    assert view.changes() == {"added": ["Slate"]}


def test_an_unknown_store_and_a_refused_token_are_errors(scene, way):
    scene.game.write("admin", TOKEN + "!").chmod(0o600)
    scene.game.write("shop", TOKEN).chmod(0o600)
    scene.game.configure("require_token: true\ntoken_file: admin\n"
                         "tokens: {shop: {file: shop, read: {stores: [Block]}}}")
    scene.serve()
    typo = scene.open(way, "Blok", token=TOKEN + "!")
    assert "Blok" in typo.fails("NO_STORE")["error"]["message"]
    assert not typo.ask("wait", 0.01) and "source" not in typo.ask("status")
    scene.open(way).fails("NOAUTH")
    scene.open(way, token="wrong").fails("WRONGPASS")
    scene.open(way, "Item", token=TOKEN).fails("NOPERM")
    view = scene.open(way, token=TOKEN)
    view.changes()
    scene.save("Slate", {})
    assert view.changes() == {"added": ["Slate"]}


def test_an_empty_store_is_told_from_one_that_has_gone(scene):
    scene.serve()
    view = scene.open(store="Item")
    assert view.until(lambda answer: answer["connected"])["count"] == 0
    scene.game.configure(stores="stores: {Block: {path: Blocks}}")
    view.fails("NO_STORE")


@pytest.mark.parametrize("reply, code", [(b"-ERR unknown command 'STORE.VALUES'\r\n", "TOO_OLD"),
                                         (b"HTTP/1.1 400 Bad Request\r\n", "PROTOCOL"), (b"$2\r\n{}\r\n", "PROTOCOL"),
                                         (b"x" * 70000, "PROTOCOL"), (b'$99\r\n{"cursor":', "DISCONNECTED")],
                         ids=range(5))
def test_another_server_is_an_error(scene, reply, code):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        view = scene.open(address=f"127.0.0.1:{server.getsockname()[1]}", retry=1000)
        view.ask("tick")
        with server.accept()[0] as connection:
            connection.sendall(reply)
            connection.shutdown(socket.SHUT_WR)
            assert "source" not in view.fails(code)


def test_keys_are_respelled_as_the_daemon_folds_them(scene, way):
    spellings = {"Straße": "STRASSE", "Éclair": "e\u0301CLAIR", "ΟΔΟΣ": "οδος", "각": "\u1100\u1161\u11a8",
                 "q\u0307\u0323": "Q\u0323\u0307", "\u212aelp": "kelp", "𐐀": "𐐨"}
    blocks = scene.game.folder / "base/Server/Blocks"
    for key in [*spellings, "q\u0301\u0300", "q\u0300\u0301", "ı", "i"]:
        scene.game.block(key, {})
    scene.serve()
    view = scene.open(way)
    view.changes()
    for old, new in spellings.items():
        (blocks / f"{old}.json").rename(blocks / f"{new}.json")
    expected = scene.blocks()
    assert len(expected) == 13
    view.until(lambda answer: view.ask("values") == expected)
    assert [view.ask("get", old)[1] for old in spellings] == list(spellings.values())


def test_each_character_folds_as_python_says():
    characters = [chr(code) for code in range(32, 0x30000)
                  if unicodedata.category(chr(code)) not in ("Cn", "Cs", "Co")]
    script = 'local fold = require("assetd.fold") for line in io.lines() do print(fold(line)) end'
    folded = output_of("luajit", "-e", script, input="\n".join(characters), env=ENVIRONMENT, encoding="utf-8")
    assert folded.split("\n")[:-1] == [unicodedata.normalize("NFD", character.casefold()) for character in characters]


def test_a_large_store_and_a_large_commit_take_many_ticks_and_show_in_one(scene, way):
    rng = random.Random(1)
    keys = sorted(f"K{rng.getrandbits(40):x}" for _ in range(700))
    for key in keys:
        scene.game.block(key, {"Parent": "Stone", "Text": "".join(rng.choices('{}[]"\\é\n ', k=300))})
    scene.serve()
    view, kept = scene.open(way, keep=scene.game.folder / "kept", budget=20000), scene.game.folder / "kept"
    assert view.ask("load")["ticks"] > 15
    before = view.ask("values")
    assert before == scene.blocks() and not kept.exists()

    scene.save("Stone", {"Hardness": 4})
    scene.daemon.serves("Block:Stone", {"Hardness": 4})
    for _ in range(15):
        assert not view.ask("tick")["changed"]
    assert view.ask("values") == before
    assert view.changes() == {"changed": ["Granite", *keys, "Stone"]}
    view.until(lambda answer: kept.exists())
    assert json.loads(kept.read_text())["values"] == before
    scene.close()
    assert json.loads(kept.read_text())["values"] == scene.blocks()
    assert not list(scene.game.folder.glob("kept.*"))


def test_a_view_starts_from_what_it_kept_and_then_names_the_differences(scene, way):
    kept, daemon = scene.game.folder / "kept.json", scene.serve()
    scene.game.block("Sign", '{"Text": "é \\"\\n", "Id": 9007199254740993, "List": [{}, [], null]}')
    daemon.until(lambda: daemon.get("Block:Sign"))
    assert "keep_error" not in scene.open(way, keep=kept).until(lambda answer: answer["connected"])
    scene.close()
    document = json.loads(kept.read_text())
    assert document == {"assetd_view": 1, "store": "Block", "cursor": document["cursor"], "values": scene.blocks()}
    kept.write_text(json.dumps(document, indent=2))  # As another program might write it.
    daemon.stop()
    scene.game.block("Granite", {})

    view = scene.open(way, "block", keep=kept)
    assert view.ask("wait", PATIENCE)
    answer = view.ask("tick")
    assert (answer["source"], answer["cursor"], answer["connected"]) == ("kept", document["cursor"], False)
    assert answer["added"] == ["Granite", "Sign", "Stone"] and view.ask("values") == document["values"]
    scene.serve()
    assert view.changes() == {"changed": ["Granite"]} and view.ask("status")["source"] == "daemon"

    view = scene.open(way, keep=kept)
    assert view.ask("wait", PATIENCE) and view.ask("tick")["source"] == "daemon"


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_the_sample_of_the_format_opens(scene, runtime):
    text = (ROOT / "tests/formats/view-1.json").read_bytes()
    sample = json.loads(text)
    view = scene.open((runtime, None), sample["store"], NOWHERE, keep=scene.game.write("kept", text))
    assert view.changes() == {"added": sorted(sample["values"])} and view.ask("values") == sample["values"]


def test_a_file_that_cannot_be_used_or_written_is_reported(scene):
    good = b'{"assetd_view": 1, "store": "Block", "cursor": null, "values": {"Stone": {"A": "b"}}}'
    for text, reason in [(good[:-1], "byte"), (b"", "byte 1"), (good + b"}", "its end"), (b"{}", "not a kept view"),
                         (good.replace(b'"b"', b"b"), "byte"), (good.replace(b'"b"', b'"\xff"'), "damaged"),
                         (good.replace(b'"Stone"', b'"STONE": {}, "Stone"'), "damaged"),
                         (good.replace(b"Block", b"Item"), "store Item"), (good.replace(b"1", b"2"), "format 2")]:
        view = scene.open(address=NOWHERE, keep=scene.game.write("kept", text))
        answer = view.fails("DISCONNECTED")
        assert reason in answer["keep_error"]["message"] and "source" not in answer
        scene.close()
        assert (scene.game.folder / "kept").read_bytes() == text

    scene.serve()
    view = scene.open(keep=scene.game.folder / "later/kept", keep_every=0.01)
    assert "later/kept" in view.until(lambda answer: "keep_error" in answer)["keep_error"]["message"]
    (scene.game.folder / "later").mkdir()
    view.until(lambda answer: "keep_error" not in answer)
    assert json.loads((scene.game.folder / "later/kept").read_text())["values"] == scene.blocks()


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize("sandbox", ["require = nil", "require = error", "package.cpath = ''"])
def test_the_client_loads_in_a_sandbox_whose_errors_have_no_number_and_are_translated(tmp_path, runtime, sandbox):
    script = f"""{sandbox}
        io.open = function(path)
            return nil, path .. (path == "locked" and ": Keine Berechtigung" or ": Datei nicht gefunden")
        end
        local assetd = dofile("{CLIENT}/assetd.lua")
        print(select(2, pcall(assetd.connect)).code)
        for _, keep in ipairs({{ "absent", "locked" }}) do
            print(assetd.view({{ store = "Block", fetch = print, keep = keep }}):status().keep_error)
        end"""
    assert output_of(runtime, "-e", script, cwd=tmp_path, env=ENVIRONMENT).splitlines() == [
        "USAGE", "nil", "assetd: KEEP locked: Keine Berechtigung"]
