"""A write that reports failure has changed nothing, and one that reports success is what is served."""
import errno
import itertools
import json
import shutil

import pytest
from failures import BOUND_BY_MODES, NEVER, Disk
from harness import WATCHER, Error, Wire
from worlds import SCENES

SETTINGS = "watch: off\nremoval_grace_ms: 0\nledger_backups: 0\npack_folders: [extra]"
PACKS = "[{path: base, writable: true}, {path: mine, writable: true}]"
SET = ["REF.SET", "asset:Block:Stone", ".N"]
SAVE = ["ASSET.SAVE", "mine", "Block:Stone"]

# What comes before, the write, and an address with the value that it then has.
WRITES = {
    "put a new file": ([], ["ASSET.PUT", "mine", "Block:New", "{}"], "Block:New", {}),
    "put over a file": ([], ["ASSET.PUT", "base", "Block:Stone", '{"States": {"Wet": {}}}'], "Block:Stone",
                        {"States": {"Wet": "*Stone_States_Wet"}}),
    "delete two files": ([], ["ASSET.DEL", "base", "Block:Twice"], "Block:Twice", None),
    "save": ([[*SET, 2]], SAVE, "Block:Stone", {"N": 2}),
    "save again": ([[*SET, 2], SAVE, [*SET, 3]], SAVE, "Block:Stone", {"N": 3}),
    "save a scene": ([], ["SCENE.SAVE", "w", "mine", "Scene:New"], "Scene:New", ...),
    "put in memory": ([["PACK.CREATE", "p"]], ["ASSET.PUT", "p", "Block:New", "{}"], "Block:New", {}),
    "fill": ([], ["PACK.FILL", "p", "Block:New", "{}", "Item:New", "{}"], "Block:New", {}),
    "create a pack": ([], ["PACK.CREATE", "Wanted"], "Block:Extra", {}),
    "add a pack": ([], ["PACK.ADD", "event"], "Block:Event", {}),
    "remove a pack": ([], ["PACK.REMOVE", "T:a"], "Block:Instead", {}),
    "register a store": ([], ["STORE.REGISTER", "Spell", "{path: Spells, indexed: true, placeholder: {}}"],
                         "Spell:Fire", {}),
}


def start_afresh(game, disk, steps):
    for folder in ".assetd", "base", "mine":
        shutil.rmtree(game.folder / folder, ignore_errors=True)
    (game.folder / "mine").mkdir()
    game.configure(SETTINGS, packs=PACKS, stores=SCENES)
    game.block("Stone", {"N": 1})
    game.block("Twice", {})
    game.block("Deep/Twice", {})
    game.block("Event", {}, "extra/event")
    game.mod("a")
    game.block("Instead", {}, "mods/0")
    game.write("mods/0/manifest.json", {"Group": "T", "Name": "a"})
    game.write("base/Server/Blocks/Extra.put", {"$Requires": ["Wanted"]})
    game.write("base/Server/Spells/Fire.json", {})
    daemon = disk.serve(game)
    for words in steps:
        daemon.ask(*words)
    return daemon


def files_of(game):
    return {path: path.is_file() and path.read_bytes() for pack in ("base", "mine")
            for path in (game.folder / pack).glob("**/*")}


def everything(game, daemon):
    daemon.ask("RELOAD")
    return (files_of(game), daemon.values(), daemon.packs(), daemon.generation(), daemon.ask("STORE.LIST"),
            daemon.ask("INDEX.TABLE", "Block"))


@pytest.mark.parametrize("kind", WRITES)
def test_each_step_fails_in_turn(game, kind):
    steps, words, address, value = WRITES[kind]
    disk, daemon, refusals = Disk(game), None, 0
    for calls in itertools.count():
        daemon = daemon or start_afresh(game, disk, steps)
        before, wire = everything(game, daemon), Wire(daemon)
        disk.fail_after(calls, -errno.EIO)
        reply, has_failed = wire.ask(*words), disk.has_failed_once()
        disk.fail_after(NEVER)
        wire.close()
        if isinstance(reply, Error):
            refusals += 1
            assert has_failed and everything(game, daemon) == before, (calls, reply)
            continue
        served = daemon.get(address)
        assert served is not None if value is ... else served == value, calls
        assert daemon.json("RELOAD")["generation"] == json.loads(reply)["generation"]
        assert not [path for path in files_of(game) if path.name.startswith(".")]
        daemon = daemon.stop()
        if not has_failed:
            break
    assert refusals >= 3


@pytest.mark.parametrize("kind", ["put a new file", "put over a file", "delete two files", "save again"])
def test_a_disk_that_stays_broken_is_either_undone_or_owned_up_to(game, kind):
    steps, words, _, _ = WRITES[kind]
    disk = Disk(game)
    for calls in itertools.count():
        daemon = start_afresh(game, disk, steps)
        before, wire = files_of(game), Wire(daemon)
        disk.fail_after(calls, errno.EIO)
        reply = wire.ask(*words)
        disk.fail_after(NEVER)
        wire.close()
        daemon.stop()
        if not isinstance(reply, Error):
            break
        assert (files_of(game) != before) == ("could not be taken back" in reply), (calls, reply)
    assert calls >= 3


def test_a_file_that_does_not_read_back_is_taken_away(game):
    game.configure(packs="[{path: base, writable: true}]")
    game.block("Stone", {})
    game.serve().stop()
    (game.folder / "base/Server/Loot").mkdir()
    daemon = game.serve(wrapper=BOUND_BY_MODES, umask=0o400, listen=["unix:s"])
    assert "Permission denied" in daemon.refusal("ASSET.PUT", "base", "Loot:New", "{}")
    assert list((game.folder / "base/Server/Loot").iterdir()) == [] and daemon.codes() == []


def test_a_pack_whose_removal_failed_is_still_watched(game):
    game.configure("ledger_backups: 0")
    game.block("Stone", {"N": 1}, game.mod("a"))
    game.write("mods/0/manifest.json", {"Group": "T", "Name": "a"})
    game.block("Instead", {}, "mods/0")
    disk = Disk(game)
    daemon = disk.serve(game)
    disk.fail_after(0, -errno.EIO)
    assert "index ledger" in daemon.refusal("PACK.REMOVE", "T:a")
    for number in 2, 3:
        game.block("Stone", {"N": number}, "mods/a")
        daemon.serves("Block:Stone", {"N": number})
    assert daemon.json("STATUS")["watch"] == WATCHER


@pytest.fixture
def daemon(game):
    return start_afresh(game, Disk(game), [[*SET, 2], SAVE, [*SET, 3]])


def test_a_save_that_an_earlier_one_would_cover_is_refused(game, daemon):
    before = everything(game, daemon)
    assert daemon.refusal("ASSET.SAVE", "base", "Block:Stone").startswith("INVALID")
    assert everything(game, daemon) == before
    daemon.ask(*SAVE)
    assert game.values()["Block:Stone"] == {"N": 3}


@pytest.mark.parametrize("pack", ["base", "mine"])
def test_and_so_is_one_beside_an_earlier_one_that_is_broken_for_now(game, daemon, pack):
    patch = game.folder / "mine/Server/Blocks/Stone.patch"
    text = patch.read_text()
    patch.write_text(text[:-3])
    assert "Stone.patch is broken" in daemon.refusal("ASSET.SAVE", pack, "Block:Stone")
    patch.write_text(text)
    daemon.ask(*SAVE)
    assert game.values()["Block:Stone"] == {"N": 3}


def test_a_write_whose_reply_would_be_too_large_still_reports_success(game):
    game.configure("limits: {client_queue_bytes: 64KiB}")
    daemon = game.serve()
    addresses = [f"Sound:{number:0200}" for number in range(1000)]
    reply = daemon.json("PACK.FILL", "p", *(word for address in addresses for word in (address, "{}")))
    assert reply["truncated"] and reply["loaded"] == addresses[:250] and daemon.get(addresses[-1]) == {}
