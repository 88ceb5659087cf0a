"""Whatever happens to the packs, the daemon serves what a cold start would."""
import json
import random
import shutil
import threading

import pytest
from harness import STORES, Game

KEYS = ["A", "b", "C", "D", "É"]
FOLDERS = {"Block": "Blocks", "Item": "Items", "Sound": "Sounds"}


class Vandal:
    def __init__(self, game, seed):
        self.game = game
        self.random = random.Random(seed)

    def value(self, store, depth=0):
        pick, chance = self.random.choice, lambda odds: self.random.random() < odds
        value = {pick("XYZ"): self.random.randrange(100)}
        if chance(0.35):
            value["Parent"] = pick([*KEYS, "super", "super"])
        if chance(0.2):
            value["Tags"] = {"T": [pick("xy")]}
        if store == "Block" and chance(0.2):
            value[pick(["Sound", "Texture"])] = pick(KEYS)
        if store == "Block" and depth < 2 and chance(0.3):
            value["States"] = {pick("PQ"): self.value("Block", depth + 1)}
        if store == "Item" and chance(0.6):
            value["Block"] = self.value("Block", depth + 1)
        return value

    def packs(self):
        return [self.game.folder / "base", *sorted(path for path in self.game.folder.glob("mods/*") if path.is_dir())]

    def place(self, store):
        folder = self.random.choice(["", "", "Sub/", "Sub/Deep/"])
        return self.random.choice(self.packs()) / f"Server/{FOLDERS[store]}/{folder}{self.random.choice(KEYS)}.json"

    def some(self, pattern):
        paths = sorted(path for pack in self.packs() for path in pack.glob(pattern))
        return self.random.sample(paths, min(1, len(paths)))

    def manifest(self, name):
        return {"Name": name, "OptionalDependencies": {self.random.choice(["m", "n", "o", "z"]): "*"}}

    def write(self):
        store = self.random.choice(["Block", "Block", "Item", "Sound"])
        self.game.write(self.place(store), self.value(store))

    def break_file(self):
        for file in self.some("Server/**/*.json"):
            file.write_text(file.read_text()[:-1])

    def repair(self):
        for file in self.some("Server/**/*.json"):
            file.write_text(json.dumps(self.value("Sound")))

    def delete(self):
        for file in self.some("Server/**/*.json"):
            file.unlink()

    def rename(self):
        for file in self.some("Server/Blocks/**/*.json"):
            target = self.place("Block")
            target.parent.mkdir(parents=True, exist_ok=True)
            file.rename(target)

    def move_folder(self):
        for folder in self.some("Server/*/Sub"):
            folder.rename(folder.with_name(f"Moved{self.random.randrange(10 ** 9)}"))

    def toggle_texture(self):
        file = self.random.choice(self.packs()) / "Common" / self.random.choice(KEYS)
        file.unlink() if file.exists() else self.game.write(file, "")

    def change_mod(self):
        name = self.random.choice("mno")
        if self.random.random() < 0.25:
            shutil.rmtree(self.game.folder / "mods" / name, ignore_errors=True)
        else:
            self.game.write(f"mods/{name}/manifest.json", self.manifest(name))

    def change_archive(self):
        if self.random.random() < 0.3:
            (self.game.folder / "mods/z.zip").unlink(missing_ok=True)
        else:
            files = {f"Server/Blocks/{key}.json": self.value("Block") for key in self.random.sample(KEYS, 2)}
            self.game.archive("mods/z.zip", {"manifest.json": self.manifest("z"), **files})

    def reconfigure(self):
        self.game.configure(f"on_error: drop\nremoval_grace_ms: 0\nsettle_ms: 1\npartial: {self.random.random() < 0.5}",
                            stores=STORES.replace("inherit-id}", self.random.choice(["inherit-id}", "generate-id}"])))

    def strike(self):
        actions = {self.write: 10, self.break_file: 1, self.repair: 3, self.delete: 4, self.rename: 2,
                   self.move_folder: 1, self.toggle_texture: 1, self.change_mod: 2, self.change_archive: 1,
                   self.reconfigure: 0.3}
        self.random.choices(list(actions), list(actions.values()))[0]()


@pytest.mark.parametrize("seed", [1, 2])
def test_after_random_edits_the_daemon_equals_dump_and_check_without_being_asked(game, seed):
    vandal = Vandal(game, seed)
    vandal.reconfigure()
    daemon = game.serve()
    numbers = []
    for step in range(150):
        for _ in range(vandal.random.randint(1, 4)):
            vandal.strike()
        # A scan that was under way may see the first mark. The one that sees the second began after all edits.
        for mark in 1, 2:
            game.write("base/Server/Loot/Mark.json", {"N": [step, mark]})
            daemon.serves("Loot:Mark", {"N": [step, mark]})
        assert daemon.values() == game.values(), f"step {step}"
        assert daemon.json("PROBLEMS") == game.problems(), f"step {step}"
        now = [key.casefold() for key in daemon.json("INDEX.TABLE", "Block")["keys"]]
        assert now[:len(numbers)] == numbers
        numbers = now
    assert daemon.json("STATUS")["watch"] == "inotify" and len(numbers) > 10


def test_a_reader_never_sees_two_generations_mixed(game):
    family = ["Block:Stone", *(f"Block:C{number}" for number in range(600))]
    game.block("Stone", {"N": 0})
    for number in range(600):
        game.block(f"C{number}", {"Parent": f"C{number // 2 - 1}" if number > 1 else "Stone"}, game.mod("a"))
    daemon = game.serve()
    done, mixtures = threading.Event(), []

    def read(addresses):
        client = daemon.client()
        while not done.is_set():
            mixtures.append(frozenset(client.mget(addresses)))
    # The short one is answered on the loop, and the long one off it.
    readers = [threading.Thread(target=read, args=[addresses]) for addresses in (family[::60], family)]
    for reader in readers:
        reader.start()
    try:
        for number in range(1, 60):
            game.block("Stone", {"N": number})
            daemon.ask("RELOAD")
    finally:
        done.set()
        for reader in readers:
            reader.join()
    assert {len(values) for values in mixtures} == {1} and len(set(mixtures)) > 10


def test_the_order_in_which_files_were_made_changes_nothing(game):
    vandal = Vandal(game, 3)
    game.mod("a")
    files = {vandal.place(store).relative_to(game.folder): vandal.value(store) for store in [*FOLDERS] * 20}
    results = []
    for copy in range(10):
        (game.folder / str(copy)).mkdir()
        twin = Game(game.folder / str(copy))
        twin.daemons = game.daemons
        twin.mod("a")
        for path in vandal.random.sample(list(files), len(files)):
            twin.write(path, files[path])
        daemon = twin.serve()
        results.append((daemon.values(), daemon.json("INDEX.TABLE", "Block")["keys"], daemon.ask("TAG.ID", "x")))
    assert all(result == results[0] for result in results)
