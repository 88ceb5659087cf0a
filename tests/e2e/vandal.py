"""Random edits to the packs, as people and plugins make them."""
import json
import random
import shutil
import threading
from contextlib import suppress

from failures import unlock
from harness import STORES, Error, Wire

KEYS = ["A", "b", "C", "D", "É"]
EDITS = "assetd:edits"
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
        folders = [*self.game.folder.glob("mods/*.d"), *self.game.folder.glob("extra/*")]
        return [self.game.folder / "base", *sorted(folders)]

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

    def patch(self):
        store = self.random.choice(["Block", "Block", "Item"])
        patch = {**self.value(store), "$Priority": self.random.randrange(2)}
        patch.pop("Parent", None)
        if self.random.random() < 0.4:
            patch["$Requires"] = [self.random.choice(["", "-"]) + self.random.choice("mnxpe")]
        self.game.write(self.place(store).with_suffix(self.random.choice([".patch", ".patch", ".put"])), patch)

    def lock(self):
        """Spares the marks, and the manifest of the added pack, which unlike a mod loads without one."""
        paths = [*self.some("Server/[BIS]*"), *self.some("Server/*/*"), *self.some("Common"), *self.packs()[1:],
                 *sorted(self.game.folder.glob("mods/*/manifest.json")), *self.game.folder.glob("mods/*.zip"),
                 self.game.folder / "mods"]
        path = self.random.choice(paths)
        if path.name != "Mark.json":
            path.chmod(self.random.choice([0, 0o111, 0o644]))

    def unlock(self):
        unlock(self.game.folder)
        for path in self.game.folder.glob("*/**/*.*"):
            if path.is_file() and not path.stat().st_mode & 0o400:
                path.chmod(0o644)

    def break_file(self):
        for file in self.some("Server/**/*.*"):
            file.write_text(file.read_text()[:-1])

    def repair(self):
        for file in self.some("Server/**/*.json"):
            file.write_text(json.dumps(self.value("Sound")))

    def delete(self):
        for file in self.some("Server/**/*.*"):
            file.unlink()

    def delete_folder(self):
        for folder in self.some("Server/[BIS]*"):
            shutil.rmtree(folder, ignore_errors=True)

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
        name = self.random.choice("mnox")
        if self.random.random() < 0.25:
            shutil.rmtree(self.game.folder / f"mods/{name}.d", ignore_errors=True)
        else:
            self.game.write(f"mods/{name}.d/manifest.json", self.manifest(name))

    def change_archive(self):
        if self.random.random() < 0.3:
            (self.game.folder / "mods/z.zip").unlink(missing_ok=True)
        else:
            files = {f"Server/Blocks/{key}.json": self.value("Block") for key in self.random.sample(KEYS, 2)}
            self.game.archive("mods/z.zip", {"manifest.json": self.manifest("z"), **files})

    def reconfigure(self):
        settings = "on_error: drop\nremoval_grace_ms: 0\nsettle_ms: 1\npack_folders: [extra]\n"
        self.game.configure(f"{settings}partial: {self.random.random() < 0.5}", packs="[{path: base, writable: true}]",
                            stores=STORES.replace("inherit-id}", self.random.choice(["inherit-id}", "generate-id}"])))

    def strike(self):
        actions = {self.write: 10, self.break_file: 1, self.repair: 3, self.delete: 4, self.rename: 2,
                   self.move_folder: 1, self.toggle_texture: 1, self.change_mod: 2, self.change_archive: 1,
                   self.reconfigure: 0.3, self.patch: 3, self.lock: 1.5, self.unlock: 1, self.delete_folder: 0.3}
        # Only root can edit behind its own locks.
        with suppress(PermissionError):
            self.random.choices(list(actions), list(actions.values()))[0]()


def made_from(key, value):
    """Many keys give each address."""
    return {f"Loot:Made{value[name] % 2}{name}": {"From": key} for name in "XY" if name in value}


class Generator(threading.Thread):
    def __init__(self, daemon):
        super().__init__()
        self.wire = Wire(daemon)
        assert self.wire.ask("GENERATE.REGISTER", "Block", "made") == "OK"
        self.answer()
        self.start()

    def answer(self):
        batch = self.wire.ask("GENERATE.NEXT", "made")
        if not batch or isinstance(batch, Error):
            return False
        batch = json.loads(batch)
        answer = {key: made_from(key, value) for key, value in reversed(batch["assets"].items())}
        return self.wire.ask("GENERATE.REPLY", "made", batch["batch"], json.dumps(answer))

    def run(self):
        while self.answer():
            pass
        self.wire.close()


class Plugins:
    """Sends random writes, and keeps its own account of those that the daemon accepts."""

    def __init__(self, vandal, daemon):
        self.vandal, self.game, self.random = vandal, vandal.game, vandal.random
        self.daemon, self.wire = daemon, Wire(daemon)
        self.memory = {}  # The files of each pack, lowest first.
        self.removed = set()
        self.has_added = False
        self.generator = None
        self.accepted = set()
        self.game.write("extra/e/manifest.json", {"Name": "e", "OptionalDependencies": dict.fromkeys("mnoxz", "*")})

    def send(self, *words):
        reply = self.wire.ask(*(json.dumps(word) if isinstance(word, dict) else word for word in words))
        if not isinstance(reply, Error):
            self.accepted.add(words[0])
        return not isinstance(reply, Error)

    def asset(self, extension="json"):
        """Its store, address, and file in the account."""
        store, key = self.random.choice(["Block", "Block", "Item", "Sound"]), self.random.choice(KEYS)
        return store, f"{store}:{key}", f"{FOLDERS[store]}/{key}.{extension}"

    def create(self):
        name = self.random.choice("pqx")
        if self.send("PACK.CREATE", name):
            self.memory.setdefault(name, {})

    def fill(self):
        name, assets = self.random.choice("pqx"), [self.asset() for _ in range(2)]
        values = [(address, file, self.vandal.value(store)) for store, address, file in assets]
        if self.send("PACK.FILL", name, *(word for address, _, value in values for word in (address, value))):
            self.memory.setdefault(name, {}).update({file: value for _, file, value in values})

    def put(self):
        name, (store, address, file) = self.random.choice(["base", *"pqx"]), self.asset()
        value = self.vandal.value(store)
        if self.send("ASSET.PUT", name, address, value, "FORCE") and name in self.memory:
            self.memory[name][file] = value

    def delete(self):
        name, (_, address, file) = self.random.choice(["base", *"pqx"]), self.asset()
        if self.send("ASSET.DEL", name, address, "FORCE") and name in self.memory:
            del self.memory[name][file]

    def set_field(self):
        (_, address, file), name, number = self.asset("patch"), self.random.choice("XYZ"), self.random.randrange(100)
        if self.send("REF.SET", f"asset:{address}", name, number):
            self.memory.setdefault(EDITS, {}).setdefault(file, {"$Priority": 1000000001})[name] = number
            assert self.daemon.get(address)[name] == number

    def end_edit(self):
        for file in sorted(self.memory.get(EDITS, {}))[:1]:
            folder, key = file.removesuffix(".patch").split("/")
            if self.send(*self.random.choice([["ASSET.SAVE", "base"], ["ASSET.REVERT"]]), f"{folder[:-1]}:{key}"):
                del self.memory[EDITS][file]

    def remove(self):
        name = self.random.choice([*"pqxmze", EDITS])
        if not self.send("PACK.REMOVE", name):
            return
        if name == "e":
            self.has_added = False
        elif self.memory.pop(name, None) is None:
            self.removed.add("z.zip" if name == "z" else f"{name}.d")

    def add(self):
        if self.send("PACK.ADD", "extra/e"):
            self.has_added = True
        for name in sorted(self.removed)[:1]:
            if self.is_sound_mod(name) and self.send("PACK.ADD", f"mods/{name}"):
                self.removed.remove(name)

    def is_sound_mod(self, name):
        """Anything else would be added above the mods."""
        mods = self.game.folder / "mods"
        paths = [mods, mods / name, *([mods / name / "manifest.json"] if name.endswith(".d") else [])]
        return all(path.exists() and path.stat().st_mode & 0o700 >= (0o700 if path.is_dir() else 0o600)
                   for path in paths)

    def toggle_generator(self):
        if not self.generator:
            self.generator = Generator(self.daemon)
            return
        assert self.send("GENERATE.UNREGISTER", "made")
        self.generator = self.generator.join()
        self.send("PACK.REMOVE", "made")

    def strike(self):
        actions = {self.create: 1, self.fill: 3, self.put: 4, self.delete: 3, self.set_field: 4, self.end_edit: 2,
                   self.remove: 2, self.add: 1, self.toggle_generator: 0.3 if self.generator else 2}
        with suppress(PermissionError):
            self.random.choices(list(actions), list(actions.values()))[0]()

    def write_as_folders(self):
        """A configuration that has each pack in memory as a mod above all others."""
        shutil.rmtree(self.game.folder / "model", ignore_errors=True)
        (self.game.folder / "model").mkdir()
        below = [name for name in "mnoxze" if name not in self.memory]
        for number, (name, files) in enumerate(self.memory.items()):
            name = "edits" if name == EDITS else name
            manifest = {"Name": name, "OptionalDependencies": dict.fromkeys(below, "*")}
            self.game.write(f"model/{number}/manifest.json", manifest)
            for file, content in files.items():
                self.game.write(f"model/{number}/Server/{file}", content)
            below.append(name)
        disabled = sorted(self.removed | {f"{name}.d" for name in self.memory})
        mods = f"mods: [mods, model{', extra' * self.has_added}]\ndisable_mods: {json.dumps(disabled)}"
        self.game.write("model.yaml", (self.game.folder / "assetd.yaml").read_text().replace("mods: [mods]", mods))
        return "model.yaml"

    def generated(self, values):
        keys = sorted((address[6:] for address in values if address.startswith("Block:")), key=str.casefold)
        made = (made_from(key, values[f"Block:{key}"]) for key in keys if self.generator)
        return {address: value for assets in made for address, value in assets.items()}

    def close(self):
        if self.generator:
            self.toggle_generator()
        self.wire.close()
