"""The Java client's live view."""
import pytest

from harness import ROOT
from java_probe import java_command
from test_java import stories
from test_java_snapshots import Meddler, SnapshotDirector


class ViewDirector(SnapshotDirector):
    def cursor(self):
        return self.daemon.json("CHANGES.SINCE")["cursor"]

    def store(self, name):
        return {address.split(":", 1)[1]: value for address, value in self.values().items()
                if address.startswith(f"{name}:")}

    def rename(self, key, new):
        blocks = self.game.folder / "base/Server/Blocks"
        (blocks / f"{key}.json").rename(blocks / f"{new}.json")
        self.command("RELOAD")

    def fill(self, count, first):
        for number in range(count):
            self.game.block(f"Filler_{number}", {"Hardness": number or first, "Text": "x" * 1000})
        self.command("RELOAD")

    def meddle(self, old, new):
        """Gives the address of a new cable, which rewrites what passes."""
        self.cable.close()
        self.cable = Meddler(self.port)
        self.replace(old, new)
        return f"tcp:127.0.0.1:{self.cable.port}"

    def read(self, path):
        return (self.game.folder / path).read_text()

    def sample(self):
        return (ROOT / "tests/formats/view-1.json").read_text()


@pytest.fixture
def director(game):
    director = ViewDirector(game, java_command())
    director.write("narrow.token", "narrow")
    director.configure("tokens: {narrow: {file: narrow.token, read: {stores: [Block]}}}")
    director.start()
    yield director
    director.cable.close()


@pytest.mark.parametrize("story", [*stories("ViewStories"), *stories("ViewFileStories")])
def test_story(director, story):
    director.play(story, f"tcp:127.0.0.1:{director.cable.port}")
