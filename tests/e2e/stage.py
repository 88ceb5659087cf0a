"""The game that the C and Lua clients are tested on, and the means for a test program to disturb its daemon."""
import signal
import subprocess

import samples
from harness import PATIENCE, STORES, assert_no_sanitizer_report

TOKEN = "open-sesame-open-sesame"
VILLAGE = """
scene:
  entities:
    - name: Well
      components:
        Transform: {position: [4, 0, 2]}
        MeshRenderer: {mesh_path: Models/Hero.glb}
"""


def serve(game, port=0):
    return game.serve(listen=("unix:s", f"tcp:127.0.0.1:{port}"))


def set_up(game):
    game.write("token", TOKEN).chmod(0o600)
    game.write("block.json", {"properties": {"Hardness": {"type": "number"}}})
    stores = STORES.replace("    path: Blocks\n", "    path: Blocks\n    schema: block.json\n")
    game.configure("token_file: token", "[base, {path: saves, writable: true}]",
                   stores + "  Scene: {path: Scenes, extension: .hvescn}\n")
    (game.folder / "saves").mkdir()
    game.block("Stone", {"Hardness": 3, "Tags": {"Type": ["Rock"]}})
    game.block("Granite", {"Parent": "Stone"})
    game.write("base/Server/Scenes/Village.hvescn", VILLAGE)
    game.common("Textures/Bumps.png", samples.image())
    game.common("Models/Hero.glb", samples.hero().glb())
    return serve(game)


def run(game, command, environment):
    """Runs a test program in the game's folder. It prints a line such as `!stop` and reads one back."""
    daemon = set_up(game)
    environment = {**environment, "TCP_ADDRESS": f"tcp:127.0.0.1:{daemon.port}", "ASSETD_TOKEN": TOKEN}
    output = []
    with subprocess.Popen(["timeout", str(2 * PATIENCE), *command], cwd=game.folder, env=environment, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as program:
        for line in program.stdout:
            output.append(line)
            if line == "!stop\n":
                daemon.stop()
            elif line == "!kill\n":
                daemon.stop(signal.SIGKILL)
            elif line == "!start\n":
                daemon = serve(game, daemon.port)
            elif line == "!pause\n":
                daemon.pause()
            elif line == "!resume\n":
                daemon.resume()
            if line.startswith("!"):
                print(file=program.stdin, flush=True)
    daemon.resume()
    assert_no_sanitizer_report("".join(output))
    assert program.returncode == 0, "".join(output)
    return "".join(output)
