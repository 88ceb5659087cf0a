"""The Windows program under Wine: that it agrees with the Linux one, and keeps Windows' ways."""
import json
import os
import random
import re
import shutil
import signal
import socket
import struct
import subprocess
import zipfile
from contextlib import contextmanager

import pytest
import wine
from editor import Editor, outline_of_keys
from harness import ASSETD, ROOT, STORES, UNDER_WINE, Wire, output_of, path_here

pytestmark = pytest.mark.skipif(not UNDER_WINE, reason="scripts/test --windows runs these")

LINUX = ROOT / "build/assetd"
STONE = "Server/Blocks/Stone.json"
WRITABLE = "[{path: base, writable: true}]"


def run(program, game, *arguments):
    result = subprocess.run([program, *map(str, arguments)], cwd=game.folder, capture_output=True)
    return result.returncode, result.stdout


def assert_same_as_on_linux(game, *arguments):
    on_linux = run(LINUX, game, *arguments)
    assert on_linux[1] and run(ASSETD, game, *arguments) == on_linux
    return on_linux[1]


@contextmanager
def neighbour(game, *words):
    """Whether another Windows program could do that. It keeps what it has opened meanwhile."""
    with subprocess.Popen(wine.command("tests/neighbour", *words), cwd=game.folder, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip() == "ok"


@contextmanager
def served_on_linux(game):
    """Gives a function that runs a subcommand against it."""
    with subprocess.Popen([LINUX, "serve", "--listen=unix:linux"], cwd=game.folder, stderr=subprocess.PIPE,
                          text=True) as process:
        try:
            assert any("ready:" in line for line in process.stderr)
            yield lambda *words: output_of(LINUX, *words, "--connect=unix:linux", cwd=game.folder)
        finally:
            process.terminate()
            process.communicate()


@pytest.mark.parametrize("words", ["dump --partial", "check -v", "check --partial --json -v", "outline",
                                   "check --sarif --outline game.json --schemas schemas"])
def test_the_shared_mods_give_the_same_bytes_as_on_linux(hytale, shared, words):
    shutil.copytree(shared / "data/mods", hytale.folder / "mods", dirs_exist_ok=True)
    shutil.copytree(shared / "data/hytale/schemas-2026.02", hytale.folder / "schemas")
    hytale.write("game.json", outline_of_keys(shared / "data/hytale/keys"))
    assert len(assert_same_as_on_linux(hytale, *words.split())) > 1000


def test_conflicts_are_listed_as_on_linux(game):
    for hardness, pack in enumerate(["base", game.mod("a"), game.mod("b")]):
        game.block("Stone", {"Hard": hardness}, pack=pack)
    assert b"Block:Stone" in assert_same_as_on_linux(game, "conflicts", "-v")


def test_numbers_are_read_and_written_as_on_linux(game):
    seeded = random.Random(1)
    doubles = [struct.unpack("d", seeded.randbytes(8))[0] for _ in range(3000)]
    texts = [repr(number) for number in doubles if number - number == 0]
    texts += [f"{seeded.random():.30f}e{seeded.randrange(-320, 300)}" for _ in range(3000)]
    game.block("Numbers", '{"All": [%s, 1e5, 5e-324, -0.0, 9223372036854775807, 2147483648]}' % ", ".join(texts))
    assert b"5e-324" in assert_same_as_on_linux(game, "dump")


def test_wide_encodings_whole_and_damaged_are_read_as_on_linux(game):
    seeded = random.Random(2)
    for encoding in "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be":
        whole = '\ufeff{"Name": "é \u5263 \U0001F5E1 \U0010FFFF"}'.encode(encoding)
        game.block(encoding, whole)
        for number in range(100):
            damaged = bytearray(whole[:seeded.randrange(len(whole) - 8, len(whole) + 1)])
            damaged[seeded.randrange(8, len(damaged))] = seeded.choice([0, 0x11, 0xD8, 0xDB, 0xDC, 0xDF, 0xFF])
            game.block(f"{encoding}-{number}", bytes(damaged))
    assert assert_same_as_on_linux(game, "dump").count("\U0001F5E1".encode()) > 4
    assert b"damaged here" in assert_same_as_on_linux(game, "check", "--json")


def test_the_ledger_the_history_and_a_snapshot_move_both_ways(game):
    game.block("Zinc", {"Hard": 1})
    with served_on_linux(game):
        pass
    game.block("Iron", {})
    game.block("Zinc", "{")
    daemon = game.serve()
    assert (daemon.get("Block#2"), daemon.get("Block#3")) == ({"Hard": 1}, {})
    generation = daemon.generation()
    assert game.run("snapshot", "windows.snap", "--connect=unix:s").returncode == 0
    daemon.stop(signal.SIGKILL)
    with served_on_linux(game) as ask:
        assert json.loads(ask("status", "--json"))["generation"] == generation
        ask("snapshot", "linux.snap")
        assert "Iron" in ask("history")
    assert (game.folder / "linux.snap").read_bytes() == (game.folder / "windows.snap").read_bytes()
    assert json.loads(assert_same_as_on_linux(game, "get", "Block#2", "--snapshot", "linux.snap")) == {"Hard": 1}
    assert b"Iron" in assert_same_as_on_linux(game, "index", "export")


def test_a_name_in_the_wrong_case_is_reported_as_on_linux(hytale):
    hytale.mod("a")
    hytale.write("mods/a/Server/item/Items/Gem.json", {"Icon": "Icons/gem.png"})
    hytale.write("mods/a/Common/Icons/Gem.png", "")
    hytale.write("mods/b/Manifest.json", {"Group": "T", "Name": "b"})
    hytale.write("mods/b/server/Item/Items/Axe.json", {})
    assert assert_same_as_on_linux(hytale, "check", "--partial", "-v").count(b"[letter-case]") >= 2


def test_drives_backslashes_and_long_paths_in_any_script(game):
    deep = "/".join(["Épée 剣 and more"] * 20)
    game.block("Straße", {"Parent": "Stone"}, deep)
    game.block("Stone", {"Hard": 1})
    game.write("schemas/a.json", {"$ref": "b.json"})
    game.write("schemas/b.json", {"properties": {"Hard": {"maximum": 0}}})
    game.configure(packs=f"['{wine.windows_path(game.folder / 'base')}']",
                   stores="stores: {Block: {path: Blocks, schema: 'schemas\\a.json'}}")
    elsewhere = ["-c", wine.windows_path(game.folder / "assetd.yaml"), ".\\" + deep.replace("/", "\\") + "\\"]
    assert {(problem["file"], problem["code"]) for problem in game.problems(*elsewhere)} >= {
        (f"Z:{game.folder}/base/{STONE}", "schema")}
    game.write("schemas/b.json", {})
    assert game.values(*elsewhere)["Block:Straße"] == {"Hard": 1}
    daemon = game.serve(*elsewhere)
    game.block("Straße", {"Hard": 2}, deep)
    daemon.serves("Block:Straße", {"Hard": 2})
    assert daemon.json("STATUS")["watch"] == "libuv"


def test_a_configuration_that_came_with_a_mod_reaches_no_share(game):
    game.write("manifest.json", {"Name": "a"})
    game.configure(packs="['\\\\localhost\\mods\\a']")
    assert "network share" in game.run("check").stderr
    assert "network share" not in game.run("check", "-c", "assetd.yaml").stderr


def test_what_powershell_saves_with_a_redirection_is_read(game):
    def redirect(*words):
        return game.write("saved", game.run(*words).stdout.replace("\n", "\r\n").encode("utf-16"))

    game.block("Stone", {})
    game.serve().stop()
    ledger = redirect("index", "export")
    assert game.run("index", "import", ledger, "--state", "other").returncode == 0
    outline = redirect("outline")
    (game.folder / "base" / STONE).unlink()
    game.write("base/Server/Items/Pick.json", {})
    assert game.run("check", "--outline", outline).returncode == 0


def test_a_plugin_reaches_the_daemon_by_its_pipe(game):
    game.block("Stone", {"Hard": 1})
    game.serve(listen=["unix:s", r"unix:\\.\pipe\assetd-" + game.folder.name])
    for name in wine.pipe_name(game.folder / "s"), r"\\.\pipe\assetd-" + game.folder.name:
        with neighbour(game, "ping", name) as is_answered:
            assert is_answered
    assert "already in use" in game.run("serve", "--listen=unix:s", "--state=other").stderr


def test_the_mirror_says_why_it_cannot_connect(game):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        game.configure(f"publish: redis://127.0.0.1:{deaf.getsockname()[1]}")
        assert game.serve("-c", "assetd.yaml").logged("cannot connect: (.*);")[1] == "Connection refused"


def test_ctrl_c_stops_it_in_good_order(game):
    daemon = game.serve(listen=["tcp:127.0.0.1:0"])
    assert game.run("status", f"--connect=tcp:127.0.0.1:{daemon.port}").returncode == 0
    daemon.stop(signal.SIGINT)
    assert "stopping on Ctrl+C" in daemon.log


def test_a_held_file_is_reported_keeps_its_value_and_is_read_once_it_is_let_go(game):
    game.configure(packs=WRITABLE)
    game.block("Stone", {"Hard": 1})
    daemon = game.serve()
    with neighbour(game, "hold", f"base/{STONE}") as is_held:
        assert is_held
        game.block("Stone", {"Hard": 2})
        daemon.logged("Another program has it open")
        assert daemon.get("Block:Stone") == {"Hard": 1} and daemon.codes() == ["unreadable"]
        assert "Another program has it open" in daemon.refusal("ASSET.PUT", "base", "Block:Stone", "{}")
    daemon.serves("Block:Stone", {"Hard": 2})
    assert daemon.codes() == [] and daemon.json("STATUS")["watch"] == "libuv"


def test_an_editor_can_save_and_an_archive_that_was_read_can_be_replaced(game):
    files = {"manifest.json": {"Name": "a"}, STONE: {"Hard": 2}, "Common/a.txt": "old"}
    game.block("Ice", {"Hard": 1})
    game.archive("mods/a.zip", files)
    daemon = game.serve()
    assert Wire(daemon).load("a.txt")["state"] == "loaded" and "old" in str(daemon.ask("FILE.GET", "a.txt"))
    game.archive("new.zip", {**files, STONE: {"Hard": 3}, "Common/a.txt": "newer"})
    game.write("draft", {"Hard": 4})
    for names in ("new.zip", "mods/a.zip"), ("draft", "base/Server/Blocks/Ice.json"):
        with neighbour(game, "move", *names) as has_moved:
            assert has_moved
    daemon.serves("Block:Stone", {"Hard": 3})
    daemon.serves("Block:Ice", {"Hard": 4})
    assert "newer" in str(daemon.ask("FILE.GET", "a.txt"))


def test_a_snapshot_is_replaced_while_a_reader_has_it_mapped(game):
    daemon = game.serve()
    first = path_here(json.loads(Wire(daemon).ask("SNAPSHOT.SAVE"))["path"])
    before = first.read_bytes()
    with neighbour(game, "map", ".assetd/snapshot") as is_mapped:
        assert is_mapped
        game.configure(stores=STORES + "  Extra: {path: Extra}\n")
        daemon.until(lambda: daemon.generation() == 2)
        assert json.loads(Wire(daemon).ask("SNAPSHOT.SAVE"))["generation"] == 2 and first.read_bytes() != before


@pytest.mark.parametrize("key", ["CON", "nul", "a?b"])
def test_a_key_that_cannot_be_a_file_is_refused(game, key):
    game.configure(packs=WRITABLE)
    daemon = game.serve()
    assert "Windows allows no such name" in daemon.refusal("ASSET.PUT", "base", f"Block:{key}", "{}")
    assert not [file for file in (game.folder / "base").rglob("*") if file.is_file()]


def test_such_names_load_from_an_archive_and_are_never_unpacked(game):
    names = ["CON.json", "a:b.json", "x./Dot.json", "stone.json", "../../Out.json"]
    game.archive("mods/a.zip", {"manifest.json": {"Name": "a"}, STONE: {},
                                **{f"Server/Blocks/{name}": {"Parent": "Nobody"} for name in names}})
    assert b"CON.json" in assert_same_as_on_linux(game, "check", "--json")
    with Editor(game.folder) as editor:
        found = editor.ask("workspace/symbol", query="CON")
        copies = list(wine.DRIVE_C.glob("users/*/Temp/assetd-archives-*/**/CON*"))
        assert found and not copies


def test_an_archive_may_be_larger_than_four_gibibytes(game):
    archive = game.folder / "mods/a.zip"
    with open(archive, "wb") as file:
        file.write(b"#!launcher")
        file.seek(5 << 30)
        with zipfile.ZipFile(file, "w") as zipped:
            zipped.writestr("manifest.json", '{"Name": "a"}')
            zipped.writestr(STONE, '{"Hard": 5}')
    assert game.values()["Block:Stone"] == {"Hard": 5}


def test_an_importer_runs_a_windows_program_within_its_limits(game):
    program = wine.windows_path(ROOT / "build/windows/tests/neighbour.exe")
    game.configure(f"""media:
  decoded_bytes: 64KiB
  importers:
    shout: {{extensions: [.say], command: ['{program}', shout]}}
    flood: {{extensions: [.flood], command: ['{program}', flood]}}
    none: {{extensions: [.none], command: [no-such-program]}}""")
    for name in "a.say", "a.flood", "a.none":
        game.common(name, "hello")
    wire = Wire(game.serve("-c", "assetd.yaml"))
    assert wire.bytes("MEDIA.READ", wire.load("a.say")["handle"]) == b"HELLO"
    assert "wrote more than media.decoded_bytes" in wire.load("a.flood")["error"]
    assert "cannot be run" in wire.load("a.none")["error"]


def test_check_finds_the_game_where_its_launcher_puts_it(hytale):
    data, = wine.DRIVE_C.glob("users/*/AppData/Roaming")
    game = data / "Hytale/install/release/package/game/latest/Assets.zip"
    game.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(hytale.archive("Assets.zip", {"manifest.json": {"Group": "Hytale", "Name": "Hytale"}}), game)
    try:
        named = re.search(r'assetd outline "(C:/.*)"', hytale.run("check", "--partial").stdout)[1]
        assert json.loads(hytale.run("outline", named).stdout)["packs"][-1] == "Hytale:Hytale"
    finally:
        shutil.rmtree(data / "Hytale")


def test_the_zip_runs_with_only_the_libraries_of_windows(game):
    package, = (ROOT / "build/windows").glob("assetd-*-windows-x64.zip")
    zipfile.ZipFile(package).extractall(game.folder)
    tree = game.folder / package.stem
    checked = output_of(wine.WINE, "assetd.exe", "check", "-c", "examples\\assetd.yaml", cwd=tree)
    assert checked.endswith("no problems\n")
    imports = re.findall(r"DLL Name: (.*)\.dll", output_of("x86_64-w64-mingw32-objdump", "-p", tree / "assetd.exe"),
                         re.I)
    assert {name.lower() for name in imports} <= {
        "advapi32", "iphlpapi", "kernel32", "msvcrt", "ntdll", "shlwapi", "user32", "userenv", "winmm", "ws2_32"}
    built = set(os.listdir(ROOT / "build/windows-libraries/recipes")) - {"cmocka"}
    assert len(built) > 20 and all((tree / f"licences/{name}.txt").stat().st_size > 200 for name in built)


def test_the_extension_has_the_program_where_it_looks_for_it(game):
    zipfile.ZipFile(ROOT / "build/windows/assetd-win32-x64.vsix").extractall(game.folder)
    assert 'TargetPlatform="win32-x64"' in (game.folder / "extension.vsixmanifest").read_text()
    assert re.search(r"^ +lsp ", output_of(wine.WINE, game.folder / "extension/bin/assetd.exe", "--help"), re.M)
    assert (game.folder / "extension/bin/licences/libuv1.txt").is_file()
