"""What a renderer needs: data that belong to their facts, and the C client's watch of a model."""
import random
import struct

import pytest
from harness import BUILD, Wire
from probes import LineProbe
from samples import QUAD, Model, hdr, hero, hlasset, image, png_of

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
HERO, BUMPS = "Models/Hero.glb", "Textures/Bumps.png"
MESH, SKIN = f"{HERO}::Mesh_0", f"{HERO}::Texture_0"
NO_DESCRIPTOR = 0xFFFFFFFF


class Watch(LineProbe):
    def __init__(self, game, path):
        super().__init__([BUILD / "clients/c/watch_probe", f"unix:{game.folder}/s", path])
        self.file = game.folder / "data"
        self.uploaded = {}

    def data(self):
        return self.file.read_bytes() if self.ask("read", self.file) else None

    def take(self, step="next"):
        news = self.ask(step)
        if news and news["type"] in ("mesh", "texture"):
            self.uploaded[news["path"]] = self.data()
        return news

    def until(self, kind):
        """The paths and error codes that came before it."""
        before = []
        while (news := self.take())["type"] != kind:
            before.append(news.get("path") or news["code"])
        self.last = news
        return before


@pytest.fixture
def watch(game):
    game.common(HERO, hero().glb())
    game.common(BUMPS, image(BLUE))
    opened = []
    yield lambda path=HERO: opened.append(Watch(game, path)) or opened[-1]
    for probe in opened:
        probe.close()


def save(daemon, path, content):
    """Returns when the daemon has read the file again."""
    daemon.game.common(path, content)
    daemon.ask("RELOAD")
    daemon.ask("MEDIA.WAIT", daemon.ask("MEDIA.FIND", path))


def test_data_can_be_tied_to_the_revision_that_the_facts_were_of(game):
    game.common("a.png", image(RED))
    daemon = game.serve()
    wire = Wire(daemon)
    handle = wire.load("a.png")["handle"]
    assert wire.bytes("MEDIA.READ", handle, "REVISION", 1) == bytes(RED * 2)
    save(daemon, "a.png", image(BLUE, size=(3, 1)))
    assert wire.ask("MEDIA.READ", handle, 0, 4, "REVISION", 1).startswith("CONFLICT a.png is at revision 2")
    assert wire.bytes("MEDIA.READ", handle, 4, "revision", 2) == bytes(BLUE * 2)
    assert wire.bytes("MEDIA.READ", handle, 1, 2, "REVISION", 2) == bytes(BLUE[1:3])
    for wrong in ["REVISION"], ["REVISION", "x"], [0, 1, 2], [0, 1, 2, 3], ["REVISION", 2, 0]:
        assert wire.ask("MEDIA.READ", handle, *wrong).startswith("ERR")
    assert wire.ask("FILE.GET", "a.png", "REVISION", 1).startswith("ERR")


def test_a_save_that_only_the_decoding_of_pixels_notices_is_a_conflict(game):
    game.configure("watch: off")
    game.common("a.png", image(RED))
    wire = Wire(game.serve())
    handle = wire.load("a.png")["handle"]
    game.common("a.png", image(BLUE, size=(9, 9)))
    assert wire.ask("MEDIA.READ", handle, "REVISION", 1).startswith("CONFLICT")


def test_data_that_no_reply_can_hold_are_read_in_parts(game, watch):
    pixels = random.Random(1).randbytes(4 * 150 * 150)
    game.configure("limits: {client_queue_bytes: 16KiB}")
    game.common("Large.png", png_of("RGBA", 150, pixels))
    game.serve()
    probe = watch("Large.png")
    assert probe.ask("whole", probe.file) is True and probe.file.read_bytes() == pixels
    assert probe.until("model") == ["Large.png"] and probe.uploaded["Large.png"] == pixels
    assert watch("None.png").ask("whole", probe.file) == "FAILED"


@pytest.mark.parametrize("is_loaded_already", [False, True])
def test_each_part_is_named_once_and_then_only_what_a_save_changes(game, watch, is_loaded_already):
    daemon = game.serve()
    if is_loaded_already:
        daemon.ask("MEDIA.LOAD", HERO, "WAIT")
    probe = watch()
    assert probe.until("model") == [MESH, SKIN, BUMPS]
    assert [probe.uploaded[path] for path in (SKIN, BUMPS)] == [bytes(RED * 2), bytes(BLUE * 2)]
    assert [(texture["is_srgb"], texture["descriptor"]) for texture in probe.last["textures"]] == [
        (True, 0), (False, 1)]

    game.common(BUMPS, hdr([[(128, 0, 0, 129)]]))
    assert probe.until("model") == [BUMPS] and probe.uploaded[BUMPS] == struct.pack("<4f", 1, 0, 0, 1)
    assert probe.last["textures"][1] == {
        "path": BUMPS, "descriptor": 1, "size": [1, 1], "is_float": True, "is_srgb": False}
    game.common(HERO, hero(GREEN).glb())
    assert probe.until("model") == [MESH, SKIN] and probe.uploaded[SKIN] == bytes(GREEN * 2)
    assert probe.ask("poll") is None


def test_a_save_between_the_news_and_the_reading_gives_no_data_but_more_news(game, watch):
    daemon, probe = game.serve(), watch()
    probe.until("model")
    game.common(BUMPS, image(RED))
    assert probe.ask("next")["size"] == [2, 1]
    save(daemon, BUMPS, image(GREEN, size=(40, 40)))
    assert probe.data() is None
    assert probe.until("model") == [BUMPS] and probe.uploaded[BUMPS] == bytes(GREEN * 1600)


def test_each_broken_save_is_told_once_and_a_texture_comes_back_under_a_new_descriptor(game, watch):
    daemon, probe = game.serve(), watch()
    probe.until("model")
    for path, content in (BUMPS, b"no"), (BUMPS, b"nor this"), (HERO, b"glTF"):
        game.common(path, content)
        assert probe.until("failure") == [] and probe.last["message"].startswith(f"{path}: ")
    assert probe.ask("poll") is None
    game.common(HERO, hero().glb())
    assert probe.until("model") == [MESH, SKIN]

    (game.folder / "base/Common" / BUMPS).unlink()
    assert probe.until("model") == ["FAILED"] and probe.last["textures"][1]["descriptor"] == NO_DESCRIPTOR
    daemon.ask("MEDIA.STORE", "Other.png", image(), "WAIT")
    game.common(BUMPS, image(GREEN))
    assert probe.until("model") == [BUMPS] and probe.last["textures"][1]["descriptor"] == 2


def test_a_texture_with_a_good_header_and_broken_pixels_is_a_failure(game, watch):
    game.common(BUMPS, image(size=(64, 64))[:-40])
    daemon = game.serve()
    daemon.ask("MEDIA.LOAD", BUMPS, "WAIT")
    probe = watch()
    assert probe.until("model").count("FAILED") == 1 and not probe.uploaded.get(BUMPS)
    assert probe.last["textures"][1]["descriptor"] == NO_DESCRIPTOR


def test_it_starts_before_the_daemon_and_outlives_it_and_an_unload(game, watch):
    probe = watch()
    assert probe.take()["code"] == "DISCONNECTED" and probe.ask("poll") is None
    daemon = game.serve()
    assert probe.until("model") == [MESH, SKIN, BUMPS]
    daemon.stop()
    game.common(BUMPS, image(GREEN))
    daemon = game.serve()
    assert probe.until("model") == ["DISCONNECTED", MESH, SKIN, BUMPS] and probe.uploaded[BUMPS] == bytes(GREEN * 2)
    for path, parts in (BUMPS, {BUMPS}), (HERO, {MESH, SKIN}):
        assert daemon.ask("MEDIA.UNLOAD", daemon.ask("MEDIA.FIND", path)) == 1
        assert set(probe.until("model")) >= parts


def test_a_file_that_is_still_broken_is_told_again_after_an_outage(game, watch):
    game.common(HERO, b"glTF")
    daemon, probe = game.serve(), watch()
    assert probe.take()["code"] == "FAILED"
    daemon.restart()
    assert [probe.take()["code"], probe.take()["code"], probe.ask("poll")] == ["DISCONNECTED", "FAILED", None]


def test_a_path_that_cannot_be_watched_is_told_once(game, watch):
    game.common("a.txt", "text")
    game.serve()
    for path, code in ("a.txt", "WRONGTYPE"), ("../a.glb", "ERR"), ("Later.glb", "FAILED"):
        probe = watch(path)
        assert probe.take()["code"] == code and probe.ask("poll") is None
    game.common("Later.glb", Model().mesh().glb())
    assert probe.until("model") == ["Later.glb::Mesh_0"]


def test_a_material_comes_as_a_struct_with_the_defaults_for_what_is_omitted_or_wrong(game, watch):
    moved = {"KHR_texture_transform": {"scale": [2, 3], "rotation": 0.5, "offset": [4, 5], "texCoord": 1}}
    model = Model(
        images=[{"uri": BUMPS}], textures=[{"source": 0, "sampler": 0}, {"source": 0, "sampler": 1}],
        samplers=[{"magFilter": 9728, "minFilter": 9985.0, "wrapS": 33071, "wrapT": 33648},
                  {"magFilter": "x", "minFilter": 9728, "wrapS": -1}],
        materials=[{"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": True, "emissiveFactor": [1, 0, 0.5],
                    "extensions": {"KHR_materials_unlit": {}}, "emissiveTexture": {"index": 0, "extensions": moved},
                    "occlusionTexture": {"index": 1, "strength": 0.75, "texCoord": "x"},
                    "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 1, 1], "metallicFactor": 0}}])
    game.common("a.glb", model.mesh(material=0).mesh().glb())
    game.serve()
    probe = watch("a.glb")
    given, default = (probe.take()["primitives"][0]["material"] for _ in range(2))
    assert given == {
        "base_color": [0.5, 0, 1, 1], "emissive": [1, 0, 0.5], "factors": [0, 1, 1, 0.75, 0.25], "alpha": 1,
        "is_double_sided": True, "is_unlit": True, "slots": [
            None, None, None,
            {"path": BUMPS, "uv_set": 1, "sampler": [1, 0, 1, 2, 1], "transform": [[2, 3], 0.5, [4, 5]]},
            {"path": BUMPS, "uv_set": 0, "sampler": [0, 1, 2, 0, 0], "transform": [[1, 1], 0, [0, 0]]}]}
    assert default == {"base_color": [1] * 4, "emissive": [0] * 3, "factors": [1, 1, 1, 1, 0.5], "alpha": 0,
                       "is_double_sided": False, "is_unlit": False, "slots": [None] * 5}
    assert probe.until("model") == [BUMPS]


def test_instances_are_the_nodes_of_the_scene_or_else_all_that_there_is(game, watch):
    nodes = [{"children": [2], "translation": [1, 0, 0]}, {"mesh": 0}, {"mesh": 1, "translation": [0, 2, 0]}]
    game.common("Scene.glb", Model(nodes=nodes, scenes=[{"nodes": [0, 0]}]).mesh().mesh().glb())
    game.common("Nodes.glb", Model(nodes=nodes).mesh().mesh().glb())
    game.common("Bare.hlasset", hlasset(1, struct.pack("<2I", 1, 3) + bytes(48 + 12)))
    game.serve()
    placed, unmoved = [1, [1, 2, 0]], [0, [0, 0, 0]]
    for path, instances in ("Scene.glb", [placed]), ("Nodes.glb", [unmoved, placed]), ("Bare.hlasset", [unmoved]):
        probe = watch(path)
        probe.until("model")
        assert probe.last["instances"] == instances


def test_a_line_loop_also_comes_as_a_strip(game, watch):
    game.common("a.glb", Model().mesh(indices=(1, 2, 3, 0), mode=2).glb())
    facts = Wire(game.serve()).load("a.glb::Mesh_0")["primitives"][0]
    assert (facts["mode"], facts["indices"], facts["views"]["indices"]["length"]) == ("line-loop", 4, 16)
    probe = watch("a.glb")
    primitive, = probe.take()["primitives"]
    assert primitive["topology"] == 2 and primitive["indices"] == list(facts["views"]["strip_indices"].values())
    assert struct.unpack_from("<5I", probe.uploaded["a.glb::Mesh_0"], primitive["indices"][0]) == (1, 2, 3, 0, 1)


def test_under_random_saves_each_model_is_of_one_save_and_the_last_is_of_the_files(game, watch):
    def numbered(number):
        """Its number is in its mesh, its node and its image, whose sizes differ too."""
        model = hero((number, 0, 0, 255))
        model.json.update(meshes=[], nodes=[{"mesh": 0, "translation": [number, 0, 0]}])
        return model.mesh([(number, 0, 0), *QUAD * (1 + number % 5)], material=0).glb()

    def check(news):
        if news and news["type"] == "model":
            number = news["instances"][0][1][0]
            assert struct.unpack_from("<f", probe.uploaded[MESH])[0] == number == probe.uploaded[SKIN][0]
            assert len(probe.uploaded[BUMPS]) == 4 * news["textures"][1]["size"][0]
            return number, probe.uploaded[BUMPS][0]

    game.configure("settle_ms: 1\nmedia: {keep_ms: 0}")
    game.common(HERO, numbered(0))
    game.serve()
    chance, probe = random.Random(19), watch()
    probe.until("model")
    for number in range(1, 120):
        path, content = chance.choice([(HERO, numbered(number)), (BUMPS, image((number, 0, 0, 255), (number, 1)))])
        game.common(path, content if chance.random() < 0.8 else content[:30])
        for _ in range(chance.randrange(8)):
            check(probe.take("poll"))
    game.common(HERO, numbered(200))
    game.common(BUMPS, image((201, 0, 0, 255)))
    while check(news := probe.take()) != (200, 201):
        assert news
