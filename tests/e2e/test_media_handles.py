import hashlib
import json
import os
import signal
from pathlib import Path

import pytest
from harness import IS_SANITIZED, Wire
from samples import SPIRV, hero, image, sound

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
NO_DESCRIPTOR = 0xFFFFFFFF
KEEPING = "media: {keep_ms: 600000}"


@pytest.fixture
def daemon(game):
    game.configure(KEEPING)
    game.common("Models/Hero.glb", hero().glb())
    game.common("Textures/Bumps.png", image(BLUE))
    game.common("Red.png", image(RED))
    return game.serve()


def next_event(listener, kind):
    while (event := listener.message())["type"] != kind:
        continue
    return event


def test_one_path_loads_once_and_lives_while_anyone_holds_it(daemon):
    first, second = Wire(daemon), Wire(daemon)
    assert first.ask("MEDIA.FIND", "Red.png") is None
    handle = first.ask("MEDIA.LOAD", "Red.png")
    assert second.ask("MEDIA.LOAD", "Common/Red.png", "WAIT") == handle == first.ask("MEDIA.FIND", "Red.png")
    assert handle & 0xFFFFFFFF and handle >> 32 == 0
    assert (first.ask("MEDIA.PATH", handle), first.ask("MEDIA.STATE", handle)) == ("Red.png", "loaded")
    assert [first.ask(f"MEDIA.{word}", handle) for word in ("ACQUIRE", "RELEASE", "RELEASE")] == [3, 2, 1]
    assert "holds no reference" in first.ask("MEDIA.RELEASE", handle)
    assert first.ask("MEDIA.COLLECT") == 0 and first.json("MEDIA.INFO", handle)["revision"] == 1

    second.ask("RESET")
    assert first.ask("MEDIA.COLLECT") == 1
    other = first.ask("MEDIA.LOAD", "Textures/Bumps.png")
    assert other >> 32 == handle >> 32
    for stale in handle, 0, -1, other + (1 << 32):
        assert first.ask("MEDIA.INFO", stale).startswith("STALE")


def test_a_handle_of_an_earlier_run_is_stale(game, daemon):
    handle = daemon.ask("MEDIA.LOAD", "Red.png")
    daemon.stop()
    daemon = game.serve()
    daemon.ask("MEDIA.LOAD", "Red.png")
    assert daemon.refusal("MEDIA.PATH", handle).startswith("STALE")


def test_a_closed_connection_and_an_expired_lease_release_theirs(game):
    game.configure("media: {keep_ms: 0}")
    for name in "Own", "Leased", "Brief":
        game.common(f"{name}.png", image())
    daemon = game.serve()
    listener, wire = daemon.subscribe("media"), Wire(daemon)
    wire.ask("MEDIA.LOAD", "Own.png", "WAIT")
    leased = wire.ask("MEDIA.LOAD", "Leased.png", "WAIT", "LEASE", "pool")
    wire.close()
    assert next_event(listener, "collected")["path"] == "Own.png"

    daemon.ask("MEDIA.LOAD", "Brief.png", "WAIT", "LEASE", "brief")
    assert daemon.ask("MEDIA.LEASE", "brief", 1) == 1
    assert next_event(listener, "collected")["path"] == "Brief.png"
    assert daemon.ask("MEDIA.ACQUIRE", leased, "LEASE", "pool") == 2
    assert daemon.ask("MEDIA.LEASE", "pool", 0) == 1
    assert next_event(listener, "collected")["path"] == "Leased.png"
    assert daemon.json("MEDIA.STATUS")["handles"] == 0


def test_a_model_has_sub_assets_and_holds_its_textures(daemon):
    wire = Wire(daemon)
    inner = wire.load("Models/Hero.glb::Texture_0")
    model = wire.json("MEDIA.INFO", inner["parent"])
    assert list(model["sub_assets"]) == ["Texture_0", "Material_0", "Mesh_0"] and model["references"] == 0
    material = wire.json("MEDIA.INFO", model["sub_assets"]["Material_0"])
    assert (material["shader"], material["parameters"]["base_color"]) == ("pbr", [0.8, 0.5, 0.25, 1])
    base, normal = material["textures"]["base_color"], material["textures"]["normal"]
    assert (base["path"], base["handle"]) == ("Models/Hero.glb::Texture_0", inner["handle"])
    assert (normal["path"], normal["handle"]) == ("Textures/Bumps.png", wire.ask("MEDIA.FIND", "Textures/Bumps.png"))
    assert [wire.bytes("MEDIA.READ", slot["handle"]) for slot in (base, normal)] == [bytes(RED * 2), bytes(BLUE * 2)]
    assert "is the file Textures/Bumps.png" in wire.ask("MEDIA.LOAD", "Models/Hero.glb::Texture_1", "WAIT")
    assert "has no sub-asset Mesh_9" in wire.ask("MEDIA.LOAD", "Models/Hero.glb::Mesh_9", "WAIT")
    assert wire.ask("MEDIA.READ", model["handle"]).startswith("WRONGTYPE")

    assert wire.ask("MEDIA.COLLECT") == 0
    wire.ask("MEDIA.RELEASE", inner["handle"])
    assert wire.ask("MEDIA.COLLECT") == 7 and wire.json("MEDIA.STATUS")["bytes"] == 0


def test_events_carry_what_a_renderer_needs(daemon):
    listener = daemon.subscribe("media")
    daemon.ask("MEDIA.LOAD", "Models/Hero.glb")
    events = [listener.message() for _ in range(5)]
    assert [event["type"] for event in events] == [
        "texture-loaded", "material-loaded", "mesh-loaded", "model-loaded", "texture-loaded"]
    view = events[2]["info"]["primitives"][0]["views"]["indices"]
    indices = Wire(daemon).bytes("MEDIA.READ", events[2]["handle"], view["offset"], view["length"])
    assert list(indices[::4]) == [0, 1, 2, 0, 2, 3]


def test_descriptors_are_dense_and_unloading_keeps_the_handle(daemon):
    wire = Wire(daemon)
    red, blue = wire.load("Red.png"), wire.load("Textures/Bumps.png", "PIXELS")
    assert [(info["descriptor"], info["bytes"]) for info in (red, blue)] == [(0, 0), (1, 8)]
    assert [wire.ask("MEDIA.UNLOAD", red["handle"]) for _ in range(2)] == [1, 0]
    unloaded = wire.json("MEDIA.INFO", red["handle"])
    assert (unloaded["state"], unloaded["descriptor"]) == ("unloaded", NO_DESCRIPTOR)
    assert wire.ask("MEDIA.READ", red["handle"]).startswith("UNLOADED")
    assert wire.load("Models/Hero.glb::Texture_0")["descriptor"] == 0
    again = wire.load("Red.png")
    assert (again["handle"], again["descriptor"]) == (red["handle"], 2)
    assert wire.load("Absent.png")["descriptor"] == NO_DESCRIPTOR


def test_an_edited_file_reloads_behind_its_handle_through_the_layers(game, daemon):
    wire, listener = Wire(daemon), daemon.subscribe("media")
    handle = wire.load("Red.png", "PIXELS")["handle"]
    listener.message()

    def becomes(kind, color):
        assert listener.message()["type"] == kind
        assert color is None or wire.bytes("MEDIA.READ", handle, 0, 4) == bytes(color)
        return wire.json("MEDIA.INFO", handle)

    game.common("Red.png", image(RED))
    daemon.ask("RELOAD")
    assert wire.json("MEDIA.WAIT", handle)["revision"] == 1
    game.common("Red.png", image(BLUE))
    assert becomes("texture-loaded", BLUE)["revision"] == 2
    game.common("Red.png", image()[:40])
    broken = becomes("failed", BLUE)
    assert broken["stale"] and broken["state"] == "loaded" and daemon.logged("Red.png: the PNG is damaged")

    mod = game.archive("a.zip", {"A/manifest.json": {"Group": "T", "Name": "A"}, "A/common/Red.png": image(RED)})
    mod = mod.rename(game.folder / "mods/a.zip")
    assert becomes("texture-loaded", RED)["pack"] == "T:A"
    (game.folder / "base/Common/Red.png").unlink()
    daemon.ask("RELOAD")
    mod.unlink()
    assert becomes("failed", None)["state"] == "failed"
    game.common("Red.png", image(BLUE))
    assert becomes("texture-loaded", BLUE)["descriptor"] == 0


def test_a_file_whose_archive_went_unnoticed_is_missing_like_a_deleted_one(game):
    game.configure("watch: off")
    game.common("Loose.png", image(RED))
    mod = game.archive("mods/a.zip", {"manifest.json": {"Group": "T", "Name": "A"}, "Common/Zipped.png": image(RED)})
    wire = Wire(game.serve())
    (game.folder / "base/Common/Loose.png").unlink()
    mod.unlink()
    for name in "Loose.png", "Zipped.png":
        assert wire.load(name)["error"] == f"there is no file {name}"
        assert wire.ask("FILE.GET", name) is None


def test_a_model_follows_its_buffer_and_its_sub_assets_keep_their_handles(game, daemon):
    game.common("Models/A.gltf", hero().gltf("a%20b.bin"))
    daemon.ask("RELOAD")
    wire, listener = Wire(daemon), daemon.subscribe("media")
    texture = wire.load("Models/A.gltf::Texture_0")
    assert "buffers[0]: there is no file Models/a b.bin" in texture["error"]
    for color in RED, (255, 0, 1, 255):
        game.common("Models/A.gltf", hero(color).gltf("a%20b.bin"))
        game.common("Models/a b.bin", hero(color).buffer)
        while next_event(listener, "model-loaded") and wire.bytes("MEDIA.READ", texture["handle"]) != bytes(color * 2):
            continue


def test_a_batch_holds_its_members_and_counts_failures_as_finished(game, daemon):
    game.common("a.wav", sound("wav"))
    game.common("a.spv", SPIRV)
    daemon.ask("RELOAD")
    wire = Wire(daemon)
    batch = wire.ask("BATCH.NEW")
    assert wire.json("MEDIA.INFO", batch)["progress"] == 1
    assert "no path" in wire.ask("BATCH.ADD", batch, "Red.png", "../x.png")
    members = wire.ask("BATCH.ADD", batch, "a.wav", "Gone.png", "Models/Hero.glb", "a.spv", "a.wav")
    done = wire.json("MEDIA.WAIT", batch)
    assert (done["progress"], done["total"], done["remaining"], done["state"]) == (1, 4, [], "loaded")
    assert done["failed"] == [{"path": "Gone.png", "error": "there is no file Gone.png"}]
    wire.ask("MEDIA.COLLECT")
    assert [wire.json("MEDIA.INFO", handle)["type"] for handle in members] == [
        "audio", "texture", "model", "shader", "audio"]
    wire.ask("MEDIA.RELEASE", batch)
    wire.ask("MEDIA.COLLECT")
    assert wire.ask("MEDIA.INFO", members[0]).startswith("STALE")


def test_a_stored_asset_can_be_tied_to_another(game, daemon):
    wire = Wire(daemon)
    owner = wire.ask("MEDIA.LOAD", "Red.png", "WAIT")
    skin = wire.ask("MEDIA.STORE", "Made/Skin", image(BLUE), "TYPE", "texture", "OWNER", owner, "WAIT")
    wire.ask("MEDIA.RELEASE", skin)
    assert wire.ask("MEDIA.COLLECT") == 0 and wire.ask("MEDIA.FIND", "Made/Skin") == skin
    assert wire.bytes("MEDIA.READ", skin) == bytes(BLUE * 2)
    assert wire.ask("MEDIA.STORE", "Made/Skin", b"plain", "WAIT") == skin
    assert wire.bytes("MEDIA.READ", skin) == b"plain"
    assert "a pack has a file" in wire.ask("MEDIA.STORE", "Red.png", image())

    inner = wire.ask("MEDIA.STORE", "Made/Inner", b"", "OWNER", skin, "WAIT")
    assert "owns others" in wire.ask("MEDIA.STORE", "Made/Skin", b"", "OWNER", inner)
    for handle in owner, skin, inner:
        wire.ask("MEDIA.RELEASE", handle)
    assert wire.ask("MEDIA.COLLECT") == 3


def test_any_file_can_be_fetched_with_its_hash(game):
    content = os.urandom(300_000)
    game.configure("file_aliases: {'@2x.png': .png}\nlimits: {client_queue_bytes: 256KiB}")
    game.common("UI/a.ui", content)
    game.common("Icon@2x.png", image())
    (game.folder / "base/Common/Link.ui").symlink_to(game.write("secret", "x"))
    wire = Wire(game.serve(listen=["tcp:127.0.0.1:0"]), tcp=True)
    assert wire.json("FILE.INFO", "UI/a.ui") == {
        "path": "UI/a.ui", "pack": "base", "size": 300_000, "sha256": hashlib.sha256(content).hexdigest()}
    assert "in ranges" in wire.ask("FILE.GET", "UI/a.ui")
    assert wire.bytes("FILE.GET", "UI/a.ui", 0, 200_000) + wire.bytes("FILE.GET", "UI/a.ui", 200_000) == content
    assert wire.bytes("FILE.GET", "Icon.png") == image()
    assert [wire.ask("FILE.GET", path) for path in ("Link.ui", "ui/a.ui", "UI")] == [None] * 3
    assert all("no path" in wire.ask("FILE.GET", path) for path in ("../../secret", "/etc/hostname", "UI/./a.ui", ""))
    assert wire.ask("MEDIA.STORE", "x", "y").startswith("NOPERM")


def test_idle_assets_make_room_and_held_ones_do_not(game):
    game.configure("media: {budget_bytes: 100KiB, keep_ms: 600000, handles: 3}")
    for name in "ABCD":
        game.common(f"{name}.png", image(size=(100, 100)))
    wire = Wire(game.serve())
    first, _ = (wire.ask("MEDIA.LOAD", f"{name}.png", "WAIT", "PIXELS") for name in "AB")
    assert "media.budget_bytes" in wire.ask("MEDIA.LOAD", "C.png", "WAIT", "PIXELS")
    wire.ask("MEDIA.RELEASE", first)
    assert wire.load("C.png", "PIXELS")["state"] == "loaded" and wire.ask("MEDIA.FIND", "A.png") is None
    assert "media.budget_bytes" in wire.ask("MEDIA.READ", wire.ask("MEDIA.LOAD", "A.png"))
    assert "media.handles" in wire.ask("MEDIA.LOAD", "D.png")


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer keeps freed memory")
def test_after_the_last_release_memory_returns(game):
    def resident():
        return int(Path(f"/proc/{daemon.process.pid}/statm").read_text().split()[1]) * 4096

    game.configure("media: {keep_ms: 0}")
    paths = [game.common(f"{n}.png", image(size=(20 + n, 200))).name for n in range(400)]
    daemon = game.serve()
    wire, before = Wire(daemon), resident()
    batch = wire.ask("BATCH.NEW", "PIXELS")
    wire.ask("BATCH.ADD", batch, *paths)
    wire.ask("MEDIA.WAIT", batch)
    assert resident() > before + 60_000_000
    wire.ask("MEDIA.RELEASE", batch)
    # Each reload is one look, and gives the thread that trims its turn.
    assert any(daemon.ask("RELOAD") and resident() < before + 4_000_000 for _ in range(1000))


def importers(game, settings="", **commands):
    table = {name: {"extensions": [name], **(command if isinstance(command, dict) else {"command": command})}
             for name, command in commands.items()}
    game.configure(f"media: {{{settings}importers: {json.dumps(table)}}}")


def test_configuration_adds_extensions_and_commands(game):
    name = "$(touch x); a"
    importers(game, texture={"extensions": ["tex"]}, loud=["tr", "a-z", "A-Z"], gone=["./absent"],
              copy={"command": ["cp", "{input}", "{output}"], "then": "texture"}, echo=["echo", "$HOME; *"],
              sad=["sh", "-c", "echo first >&2; echo no luck >&2; exit 3"])
    for extension in "tex", "copy":
        game.common(f"{name}.{extension}", image())
    for extension in "loud", "gone", "sad", "echo":
        game.common(f"{name}.{extension}", "quiet")
    daemon = game.serve("-c", "assetd.yaml")
    wire = Wire(daemon)
    assert [wire.load(f"{name}.{extension}")["width"] for extension in ("tex", "copy")] == [2, 2]
    assert [wire.bytes("MEDIA.READ", wire.ask("MEDIA.LOAD", f"{name}.{extension}"))
            for extension in ("loud", "echo", "copy")] == [b"QUIET", b"$HOME; *\n", bytes(RED * 2)]
    assert "cannot be run" in wire.load(f"{name}.gone")["error"]
    assert "status 3: first\nno luck" in wire.load(f"{name}.sad")["error"]
    assert "unknown type 'lod'; there are raw, model" in wire.ask("MEDIA.LOAD", "a", "TYPE", "lod")


def test_a_configuration_that_was_only_found_runs_no_command(game):
    game.common("a.evil", "")
    importers(game, evil=["touch", "ran"])
    daemon = game.serve()
    importers(game, evil=["touch", "ran", "too"])
    daemon.ask("RELOAD")
    assert "named with -c" in daemon.refusal("MEDIA.LOAD", "a.evil", "WAIT")
    assert "named with -c" in game.run("inspect", "base/Common/a.evil").stderr
    assert not (game.folder / "ran").exists()


def test_a_decoder_that_hangs_or_crashes_fails_one_asset(game):
    # The command tells which process decodes for it, and then waits for a pipe that nobody writes.
    for pipe in "told", "never":
        os.mkfifo(game.folder / pipe)
    importers(game, slow=["sh", "-c", "echo $PPID > told; cat never"])
    game.common("a.slow", "")
    game.common("a.png", image())
    daemon = game.serve("-c", "assetd.yaml")
    wire = Wire(daemon)
    batch = wire.ask("BATCH.NEW")
    slow, quick = wire.ask("BATCH.ADD", batch, "a.slow", "a.png")
    decoder = int((game.folder / "told").read_text())
    assert wire.json("MEDIA.WAIT", quick)["state"] == "loaded" and wire.ask("MEDIA.STATE", slow) == "loading"
    halfway = wire.json("MEDIA.WAIT", batch, 1)
    assert (halfway["progress"], halfway["remaining"]) == (0.5, ["a.slow"]) and wire.ask("MEDIA.UNLOAD", slow) == 0
    os.kill(decoder, signal.SIGKILL)
    assert "the decoder crashed with SIGKILL" in wire.json("MEDIA.WAIT", slow)["error"]

    # This one is still waited for when the daemon stops.
    wire.ask("MEDIA.UNLOAD", slow)
    wire.send("MEDIA.LOAD", "a.slow", "WAIT")
    decoder = int((game.folder / "told").read_text())
    daemon.stop()
    assert not os.path.exists(f"/proc/{decoder}")


@pytest.mark.parametrize("settings, command, complaint", [
    ("timeout_ms: 100, ", ["tail", "-f", "/dev/null"], "media.timeout_ms"),
    ("decoded_bytes: 1MiB, ", ["yes"], "media.decoded_bytes"),
    pytest.param("process_bytes: 64MiB, ", ["/usr/bin/python3", "-c", "bytearray(1 << 30)"], "MemoryError",
                 marks=pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer cannot be limited")),
    ("file_bytes: 2, ", ["cat"], "media.file_bytes"),
])
def test_decoding_is_limited(game, settings, command, complaint):
    importers(game, settings, big=command)
    game.common("a.big", "abc")
    assert complaint in game.serve("-c", "assetd.yaml").refusal("MEDIA.LOAD", "a.big", "WAIT")
