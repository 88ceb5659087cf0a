"""Every way of changing a pack is seen. The sleeps here act out slow editors; none waits for the daemon."""
import itertools
import json
import os
import shutil
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from failures import BOUND_BY_MODES
from harness import IS_SANITIZED, WATCHER, preloading

STONE = "Server/Blocks/Stone.json"


@pytest.fixture
def daemon(game):
    game.block("Stone", {"Hard": 1})
    return game.serve()


@contextmanager
def repeating(action):
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            action()
    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def save_as_vim(file, text):
    probe, backup = file.with_name("4913"), file.with_name(file.name + "~")
    probe.touch()
    probe.unlink()
    file.rename(backup)
    file.write_text(text)
    backup.unlink()


def save_with_a_gap(gap):
    def save(file, text):
        draft = file.with_name("Stone.tmp")
        draft.write_text(text)
        file.unlink()
        time.sleep(gap)
        draft.rename(file)
    return save


def save_by_rename(file, text):
    file.with_name("sedAbc123").write_text(text)
    file.with_name("sedAbc123").rename(file)


@pytest.mark.parametrize("save", [save_as_vim, save_with_a_gap(0.005), save_with_a_gap(0.04), save_by_rename],
                         ids=["vim", "short gap", "long gap", "rename"])
def test_an_editors_save_is_one_change_and_no_reader_sees_a_gap(game, save):
    # Generous, so that a busy test machine cannot stretch a gap beyond it.
    game.configure("removal_grace_ms: 2000")
    file = game.block("Stone", {"Hard": 1})
    daemon = game.serve()
    feed, reader, seen = daemon.subscribe("assets:Block"), daemon.client(), set()
    with repeating(lambda: seen.add(reader.get("Block:Stone"))):
        for number in range(2, 22):
            save(file, json.dumps({"Hard": number}))
            message = feed.message()
            assert (message["generation"], message["loaded"], message["removed"], message["failed"]) == (
                number, ["Stone"], [], [])
    assert None not in seen and daemon.get("Block:Stone") == {"Hard": 21}


def test_a_half_written_file_leaves_the_old_value_until_it_parses(game, daemon):
    feed = daemon.subscribe("assets:Block")
    with open(game.folder / "base" / STONE, "w") as file:
        for piece in "", '{\n"Hard":':
            file.write(piece)
            file.flush()
            assert feed.message()["stale"] == ["Stone"] and daemon.get("Block:Stone") == {"Hard": 1}
        file.write("2}")
        file.flush()
        daemon.serves("Block:Stone", {"Hard": 2})


def test_an_archive_is_replaced_only_once_whole_and_a_busy_file_starves_nothing(game):
    files = {"manifest.json": {"Name": "a"}, STONE: {"Hard": 2}, "Common/noise": os.urandom(20000)}
    archive = game.archive("mods/a.zip", files)
    whole = game.archive("new.zip", {**files, STONE: {"Hard": 3}}).read_bytes()
    daemon = game.serve()
    count = itertools.count()
    with repeating(lambda: (game.block("Busy", {"N": next(count)}), time.sleep(0.005))):
        with open(archive, "wb", buffering=0) as file:
            file.write(whole[:5000])
            daemon.until(lambda: "archive" in daemon.codes())
            file.write(whole[5000:-1])
            daemon.ask("RELOAD")
            assert daemon.get("Block:Stone") == {"Hard": 2} and daemon.json("ASSET.INFO", "Block:Stone")["stale"]
            file.write(whole[-1:])
        daemon.serves("Block:Stone", {"Hard": 3})


def test_lost_events_lead_to_a_full_scan(game, daemon):
    queue = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if queue > 100_000:
        pytest.skip("this host's inotify queue takes too long to fill")
    daemon.pause()
    noise = [game.write(f"base/Server/Blocks/{name}.txt", "") for name in "ab"]
    for number in range(queue + 100):
        noise[number % 2].touch()
    game.block("Stone", {"Hard": 2})
    game.block("Deep/Down/Ore", {})
    daemon.resume()
    daemon.serves("Block:Ore", {})
    assert daemon.values() == game.values()
    game.block("Deep/Down/Ore", {"N": 1})
    daemon.serves("Block:Ore", {"N": 1})


@pytest.mark.parametrize("fault, advice", [("full", "fs.inotify.max_user_watches"), ("silent", "watch: poll")])
def test_polling_takes_over_when_inotify_cannot_work(game, fault, advice):
    game.configure("poll_ms: 20")
    game.block("Stone", {"Hard": 1})
    daemon = game.serve(env=preloading("broken_inotify", BROKEN_INOTIFY=fault))
    for hardness in 2, 3:
        game.block("Stone", {"Hard": hardness})
        daemon.serves("Block:Stone", {"Hard": hardness})
    assert daemon.json("STATUS")["watch"] == "poll" and daemon.log.count(advice) == 1


def test_a_costly_start_does_not_put_off_the_first_audit(game):
    for number in range(20):
        game.block(f"Heap{number}", {f"M{member}": [member] for member in range(20000)})
    daemon = game.serve(env=preloading("broken_inotify", BROKEN_INOTIFY="silent"))
    game.block("Stone", {"Hard": 1})
    daemon.serves("Block:Stone", {"Hard": 1})
    daemon.logged(f"{WATCHER} said nothing")


@pytest.mark.parametrize("mode", ["auto", "libuv", "poll"])
def test_an_edit_that_keeps_size_and_time_is_seen(game, mode):
    game.configure(f"watch: {mode}\npoll_ms: 20")
    file = game.block("Stone", {"Hard": 1})
    daemon = game.serve()
    before = file.stat()
    with open(file, "r+") as edit:
        edit.write(json.dumps({"Hard": 2}))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    daemon.serves("Block:Stone", {"Hard": 2})


def test_folders_that_come_and_move_are_seen_and_still_watched(game, daemon):
    blocks = game.folder / "base/Server/Blocks"
    game.write("tree/Rare/Gem.json", {"N": 1})
    (game.folder / "tree").rename(blocks / "Ores")
    daemon.serves("Block:Gem", {"N": 1})
    (blocks / "Ores").rename(blocks / "Gems")
    game.block("Gems/Rare/Gem", {"N": 2})
    daemon.serves("Block:Gem", {"N": 2})
    game.block("Gems/Rare/Gem", {"N": 3})
    daemon.serves("Block:Gem", {"N": 3})
    (blocks / "Gems").rename(game.folder / "gone")
    daemon.serves("Block:Gem", None)
    game.write("base/Server/Sounds/Step.json", {})
    daemon.serves("Sound:Step", {})


@pytest.mark.parametrize("how", ["rename", "copy", "link"])
def test_a_pack_whose_whole_folder_is_replaced(game, how):
    game.configure(packs="[current/base]")
    game.block("Stone", {"Hard": 1}, "v1/base")
    game.block("Old", {}, "v1/base")
    game.block("Stone", {"Hard": 2}, "v2/base")
    (game.folder / "current").symlink_to("v1")
    daemon = game.serve()
    if how == "link":
        (game.folder / "next").symlink_to("v2")
        (game.folder / "next").rename(game.folder / "current")
    elif how == "rename":
        (game.folder / "v1/base").rename(game.folder / "old")
        (game.folder / "v2/base").rename(game.folder / "v1/base")
    else:
        shutil.rmtree(game.folder / "v1/base")
        shutil.copytree(game.folder / "v2/base", game.folder / "v1/base")
    daemon.until(lambda: daemon.values() == game.values())
    game.block("Stone", {"Hard": 3}, "current/base")
    daemon.serves("Block:Stone", {"Hard": 3})


def test_mods_come_and_go(game, daemon):
    packs = daemon.subscribe("packs")
    game.block("Stone", {"Hard": 2}, "mods/a")
    daemon.until(lambda: daemon.codes() == ["pack-skipped"])
    game.mod("a")
    assert packs.message()["added"] == ["T:a"] and daemon.get("Block:Stone") == {"Hard": 2}
    game.archive("b.zip", {"manifest.json": {"Name": "b"}, STONE: {"Hard": 3}}).rename(game.folder / "mods/b.zip")
    assert packs.message()["order"] == ["base", "T:a", "b"] and daemon.get("Block:Stone") == {"Hard": 3}
    (game.folder / "mods/b.zip").unlink()
    shutil.rmtree(game.folder / "mods/a")
    daemon.until(lambda: daemon.packs() == ["base"])
    assert daemon.get("Block:Stone") == {"Hard": 1}


def test_an_edited_manifest_reorders_and_a_broken_one_stays_in_force(game):
    game.block("Stone", {"By": "a"}, game.mod("a"))
    game.block("Stone", {"By": "b"}, game.mod("b"))
    daemon = game.serve()
    game.mod("a", Dependencies={"T:b": "*"})
    daemon.serves("Block:Stone", {"By": "a"})
    game.write("mods/a/manifest.json", "{")
    daemon.until(lambda: daemon.codes() == ["syntax"])
    assert daemon.get("Block:Stone") == {"By": "a"}


@pytest.mark.parametrize("folder", ["base", "mods"])
def test_an_unreadable_root_keeps_its_content(game, folder):
    game.block("Stone", {"Hard": 1}, "base" if folder == "base" else game.mod("a"))
    daemon = game.serve()
    (game.folder / folder).rename(game.folder / "away")
    daemon.until(lambda: daemon.codes() == ["unreadable"])
    assert daemon.get("Block:Stone") == {"Hard": 1} and daemon.json("ASSET.INFO", "Block:Stone")["stale"]
    next(game.folder.glob("away/**/Stone.json")).write_text('{"Hard": 2}')
    (game.folder / "away").rename(game.folder / folder)
    daemon.serves("Block:Stone", {"Hard": 2})
    assert daemon.codes() == []


@pytest.mark.parametrize("mode", [0, 0o111, 0o644], ids=oct)
@pytest.mark.parametrize("folder", ["mods", "mods/a", "mods/a/Server", "mods/a/Server/Blocks"])
def test_and_so_does_any_folder_that_loses_a_permission(game, folder, mode):
    game.block("Stone", {"Hard": 1}, game.mod("a"))
    daemon = game.serve(wrapper=BOUND_BY_MODES)
    (game.folder / folder).chmod(mode)
    try:
        daemon.until(lambda: daemon.codes() == ["unreadable"])
        assert daemon.get("Block:Stone") == {"Hard": 1} and daemon.json("ASSET.INFO", "Block:Stone")["stale"]
    finally:
        (game.folder / folder).chmod(0o755)
    daemon.until(lambda: daemon.codes() == [])
    game.block("Stone", {"Hard": 2}, "mods/a")
    daemon.serves("Block:Stone", {"Hard": 2})
    assert not daemon.json("ASSET.INFO", "Block:Stone")["stale"]


def test_saving_a_covered_file_does_not_uncover_it(game, daemon):
    game.block("Stone", {"Hard": 2}, game.mod("a"))
    daemon.serves("Block:Stone", {"Hard": 2})
    game.block("Stone", {"Hard": 3})
    daemon.until(lambda: daemon.json("ASSET.UNDER", "Block:Stone", "T:a") == {"Hard": 3})
    assert daemon.get("Block:Stone") == {"Hard": 2}


def test_a_checkout_is_one_generation(game):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words], check=True,
                       cwd=game.folder / "base", capture_output=True)
    game.configure("settle_ms: 100")
    git("init")
    for version in 1, 2:
        shutil.rmtree(game.folder / "base/Server", ignore_errors=True)
        for number in range(version * 50, version * 50 + 200):
            game.block(f"F{number % 7}/B{number}", {"V": version, "Sound": f"S{version}"})
        game.write(f"base/Server/Sounds/S{version}.json", {})
        git("add", "-A")
        git("commit", "-m", "version")
    daemon = game.serve()
    feed = daemon.subscribe("assets")
    git("checkout", "HEAD~1")
    message = feed.message()
    assert [(len(store["loaded"]), len(store["removed"])) for store in message["stores"]] == [(1, 1), (200, 50)]
    assert message["errors"] == 0 and daemon.json("RELOAD")["generation"] == 2


def test_touching_and_reindenting_make_no_event(game):
    files = [game.block(f"B{number}", {"N": number, "Texture": "gone.png"}) for number in range(1000)]
    daemon = game.serve()
    feed = daemon.subscribe("assets")
    for file in files:
        file.touch()
    save_by_rename(files[0], json.dumps({"N": 0, "Texture": "gone.png"}, indent=4))
    assert daemon.json("RELOAD")["generation"] == 1
    game.block("Last", {})
    assert feed.message()["stores"][0]["loaded"] == ["Last"]


def test_nothing_grows_over_many_reloads_and_a_deaf_subscriber_is_dropped(game):
    def usage():
        process = Path(f"/proc/{daemon.process.pid}")
        watches = sum(file.read_text().count("inotify wd") for file in (process / "fdinfo").iterdir()
                      if "inotify" in os.path.realpath(process / "fd" / file.name))
        return int((process / "statm").read_text().split()[1]) * 4096, len(list((process / "fd").iterdir())), watches

    game.configure("limits: {client_queue_bytes: 64KiB}\nremoval_grace_ms: 0\nevent_history: 100")
    game.block("F0/Stone", {})
    daemon = game.serve()
    deaf = daemon.subscribe("assets")
    # A sanitizer keeps freed memory, and finds leaks by itself.
    rounds = 1000 if IS_SANITIZED else 5000
    blocks = game.folder / "base/Server/Blocks"
    for number in range(1, rounds + 1):
        (blocks / f"F{number - 1}").rename(blocks / f"F{number}")
        game.block(f"F{number}/Stone", {"N": number})
        daemon.ask("RELOAD")
        if number == rounds // 5:
            early = usage()
    daemon.logged("does not read its messages")
    deaf.close()
    memory, descriptors, watches = usage()
    assert descriptors <= early[1] and watches == early[2]
    assert IS_SANITIZED or memory < early[0] + (2 << 20)
