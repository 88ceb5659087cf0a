"""The Vulkan example on lavapipe, under the validation layers."""
import io
import os
import queue
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from harness import BUILD, PATIENCE, ROOT, preloading
from PIL import Image
from samples import Model, hdr, image, png_of

VIEWER = BUILD / "examples/vulkan/viewer"
RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)
# Its darker channels would show if sRGB were decoded or encoded once too often.
OCHRE = (200, 120, 40, 255)
BACKGROUND = (39, 44, 56, 255)
SQUARE = [(-1, 1, 0), (-1, -1, 0), (1, -1, 0), (1, 1, 0)]
# In the picture of a square: top left, top right, bottom left, bottom right.
QUARTERS = [(180, 160), (330, 190), (180, 320), (330, 350)]

pytestmark = [
    pytest.mark.skipif(not VIEWER.exists(), reason="scripts/build-vulkan builds the example"),
    pytest.mark.skipif(BUILD.name == "thread", reason="the only threads are lavapipe's, which is not built for TSan"),
]


def environment(base=os.environ):
    """Lavapipe even beside a GPU. What it and LLVM never free is not the example's to mend."""
    drivers = ":".join(map(str, Path("/usr/share/vulkan/icd.d").glob("lvp_icd.*.json")))
    return {**base, "VK_ICD_FILENAMES": drivers, "ASAN_OPTIONS": base.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}


class Picture:
    def __init__(self, file):
        self.image = Image.open(io.BytesIO(file.read_bytes()))

    def has(self, colors, places=QUARTERS):
        found = [self.image.getpixel(place) for place in places]
        assert sum(found, ()) == pytest.approx(sum(colors, ()), abs=2)


class Viewer:
    def __init__(self, game, model):
        self.file = game.folder / "out.png"
        self.errors = game.folder / "errors"
        with self.errors.open("w") as errors:
            self.process = subprocess.Popen([VIEWER, "--validate", "unix:s", model, "out.png"], cwd=game.folder,
                                            env=environment(), stdout=subprocess.PIPE, stderr=errors, text=True)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [*map(self.lines.put, self.process.stdout), self.lines.put("")]).start()

    def until(self, start):
        """The lines up to the first that starts so."""
        said = []
        while not said or not said[-1].startswith(start):
            said.append(self.lines.get(timeout=PATIENCE))
            assert said[-1], (said, self.errors.read_text())
        return said

    def picture(self):
        self.uploads = [line.split()[1][:-1] for line in self.until("drew") if line.startswith("uploaded")]
        return Picture(self.file)

    def stop(self):
        """The layers also object to whatever is not destroyed at the end."""
        self.process.send_signal(signal.SIGTERM)
        try:
            assert (self.process.wait(PATIENCE), self.errors.read_text()) == (0, "")
        finally:
            self.process.kill()


@pytest.fixture
def view(game):
    started = []
    yield lambda model: started.append(Viewer(game, model)) or started[-1]
    for viewer in started:
        viewer.stop()


def run_once(game, model, base=os.environ, output="out.png"):
    return subprocess.run([VIEWER, "--once", "--validate", "unix:s", model, output], cwd=game.folder,
                          env=environment(base), capture_output=True, text=True, timeout=PATIENCE)


def draw_once(game, model):
    result = run_once(game, model)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    return Picture(game.folder / "out.png")


def unlit(texture=0, **members):
    return {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}, "extensions": {"KHR_materials_unlit": {}},
            **members}


def squares(*images, **members):
    """For each image, a square that shows just its colours."""
    model = Model(**{"images": [{"uri": uri} for uri in images], "samplers": [{"magFilter": 9728}],
                     "textures": [{"source": number, "sampler": 0} for number in range(len(images))],
                     "materials": [unlit(number) for number in range(len(images))], **members})
    uvs = model.accessor([(0, 0), (0, 1), (1, 1), (1, 0)])
    for number in range(len(images)):
        model.mesh(SQUARE, attributes={"TEXCOORD_0": uvs}, material=number)
    return model


def test_it_draws_again_when_a_texture_or_the_model_is_saved_and_not_when_they_are_broken(game, view):
    game.common("Sign.gltf", squares("Face.png").gltf())
    game.common("Face.png", png_of("RGBA", 2, bytes(RED + GREEN + BLUE + OCHRE)))
    daemon, viewer = game.serve(), view("Sign.gltf")
    viewer.picture().has([RED, GREEN, BLUE, OCHRE, BACKGROUND], [*QUARTERS, (5, 5)])
    assert viewer.uploads == ["Sign.gltf::Mesh_0", "Face.png"]

    game.common("Face.png", image(GREEN, size=(33, 7)))
    viewer.picture().has([GREEN] * 4)
    assert viewer.uploads == ["Face.png"]

    triangle = squares("Face.png")
    triangle.json["accessors"][-1]["count"] = 3
    game.common("Sign.gltf", triangle.gltf())
    viewer.picture().has([BACKGROUND, GREEN], QUARTERS[1:3])
    assert viewer.uploads == ["Sign.gltf::Mesh_0"]

    last = viewer.file.stat().st_ino, viewer.file.read_bytes()
    game.common("Face.png", image()[:40])
    assert "Face.png: the PNG is damaged" in viewer.until("problem")[-1]
    game.common("Sign.gltf", squares("Face.png", nodes=[{"mesh": 7}]).gltf())
    assert "Sign.gltf: nodes[0]" in viewer.until("problem")[-1]
    game.common("Face.png", image(size=(20000, 1)))
    assert "cannot filter a texture of that size" in viewer.until("problem")[-1]
    assert "Face.png: no picture is drawn without it" in viewer.until("problem")[-1]
    daemon.stop()
    assert "DISCONNECTED" in viewer.until("problem")[-1]
    assert (viewer.file.stat().st_ino, viewer.file.read_bytes()) == last

    game.common("Sign.gltf", squares("Face.png").gltf())
    game.common("Face.png", hdr([[(0, 0, 128, 129)]]))
    game.serve()
    viewer.picture().has([BLUE] * 4)


def test_textures_are_bound_by_descriptors_beyond_what_one_array_can_hold(game, view):
    nodes = [{"mesh": number, "scale": [0.5] * 3, "translation": [x, y, 0]}
             for number, (x, y) in enumerate([(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)])]
    game.common("Four.glb", squares("0.png", "1.png", "2.png", "3.png", nodes=nodes).glb())
    for number, color in enumerate([RED, GREEN, BLUE, OCHRE]):
        game.common(f"{number}.png", image(color))
    daemon = game.serve()
    others = [f"Other{number}.png" for number in range(143)]
    daemon.ask("MEDIA.LOAD", "3.png", "WAIT")
    for path in others:
        daemon.ask("MEDIA.STORE", path, image(WHITE), "WAIT")
    # The same element as 3.png has, in another page.
    assert daemon.json("MEDIA.INFO", daemon.ask("MEDIA.LOAD", "1.png", "WAIT"))["descriptor"] == 144
    view("Four.glb").picture().has([RED, GREEN, BLUE, OCHRE])


def test_mip_levels_mirroring_culling_and_alpha(game):
    """A fine chessboard, a mirrored square, one seen from behind, and a half transparent one."""
    places = [(-0.5, 0.5, 0.5, 0.5), (0.5, 0.5, -0.5, 0.5), (-0.5, -0.5, -0.5, -0.5), (0.5, -0.5, 0.5, 0.5)]
    model = squares("Fine.png", "Red.png", "Red.png", "Glass.png", nodes=[
        {"mesh": number, "translation": [x, y, 0], "scale": [across, 0.5, deep]}
        for number, (x, y, across, deep) in enumerate(places)])
    model.json["samplers"][0]["minFilter"] = 9984
    model.json["materials"][3]["alphaMode"] = "BLEND"
    game.common("All.glb", model.glb())
    game.common("Fine.png", png_of("1", 512, (b"\xaa" * 64 + b"\x55" * 64) * 256))
    game.common("Red.png", image(RED))
    game.common("Glass.png", image((255, 255, 255, 128)))
    game.serve()
    draw_once(game, "All.glb").has([(188, 188, 188, 255), RED, BACKGROUND, (189, 190, 191, 255)])


def test_the_layers_object_once_the_barriers_are_taken_away(game):
    game.common("Sign.gltf", squares("Face.png").gltf())
    game.common("Face.png", image())
    game.serve()
    result = run_once(game, "Sign.gltf", preloading("no_barriers"))
    assert result.returncode == 1 and "drew" in result.stdout
    assert "SYNC-HAZARD-READ-AFTER-WRITE" in result.stderr and "InvalidImageLayout" in result.stderr


def test_it_draws_the_example_game_and_fails_once_it_cannot(game):
    shutil.copytree(ROOT / "examples/base/Common", game.folder / "base/Common")
    game.serve()
    red, green, blue, _ = draw_once(game, "Models/Chest.gltf").image.getpixel((200, 300))
    assert red > green > blue > 0
    for result, complaint in [(run_once(game, "None.glb"), "there is no file None.glb"),
                              (run_once(game, "Models/Chest.gltf", output="none/a.png"), "none/a.png: No such file")]:
        assert result.returncode == 1 and complaint in result.stdout


@pytest.mark.parametrize("model, places, hues", [
    ("TextureCoordinateTest/glTF-Binary/TextureCoordinateTest.glb", [(170, 190), (345, 220), (170, 290), (345, 320)],
     ["rg", "r", "b", "g"]),
    ("OrientationTest/glTF-Binary/OrientationTest.glb", [(182, 290), (290, 134), (374, 268)], ["b", "g", "r"]),
    ("Unicode❤♻Test/glTF-Binary/Unicode❤♻Test.glb", [(215, 245), (333, 300)], ["r", "g"]),  # Of 32-bit indices.
    ("BoxVertexColors/glTF/BoxVertexColors.gltf", [(205, 66), (70, 395), (440, 365)], ["g", "b", "r"]),
])
def test_models_of_khronos(game, shared, model, places, hues):
    """A hue is the channels that are at least two thirds as bright as the brightest."""
    shutil.copytree((shared / "data/gltf" / model).parent, game.folder / "base/Common")
    game.serve()
    picture = draw_once(game, Path(model).name).image
    pixels = [picture.getpixel(place)[:3] for place in places]
    assert ["".join(name for name, value in zip("rgb", pixel) if 3 * value >= 2 * max(pixel))
            for pixel in pixels] == hues
