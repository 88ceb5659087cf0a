"""Seeded worlds: a base pack and a mod, in indented JSON of about 1 KB a file.

Of every 100 files, 76 are blocks, 14 items and 5 sounds, and 5 are the mod's `super` layers. Half of the
blocks and items have a parent, one block in eight has an inline state, and one item in two an inline block.
Keys end in twelve digits, which is what redis-benchmark puts in place of __rand_int__.
"""
import json
import os
import random
import zipfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

FILES_PER_FOLDER = 500
TEMPLATES = 200
TEXTURES = 200
COMMON_TAG = "Type=Rock"
TYPES = ["Rock", "Soil", "Wood", "Plant", "Metal", "Cloth", "Glass", "Ice"]

CONFIG = """\
packs: [{base}, mod]
listen: ["unix:assetd.sock"]
stores:
  Sound: {{path: Sounds}}
  Block:
    path: Blocks
    indexed: true
    builtin: {{Empty: {{}}, Unknown: {{Solid: true}}}}
    placeholder: Unknown
    loads_after: [Sound]
    fields:
      Sound: {{ref: Sound}}
      Texture: {{file: true}}
      Gathering.Drops[].Item: {{ref: Item}}
      States.*: {{contains: Block, mode: inject-parent}}
  Item:
    path: Items
    loads_after: [Block]
    fields:
      Sound: {{ref: Sound}}
      Recipe.Input[].Item: {{ref: Item}}
      Block: {{contains: Block, mode: inherit-id}}
"""


def key(store, number):
    return f"{store}_{number:012d}"


class World:
    def __init__(self, folder, files, seed):
        self.folder = Path(folder)
        self.files = files
        self.seed = seed
        self.counts = {"Block": files * 76 // 100, "Item": files * 14 // 100, "Sound": files * 5 // 100}
        self.layers = files - sum(self.counts.values())
        # Block 0 is the parent of this many, and the next blocks are the other parents.
        self.heirs = files // 10
        self.templates = min(TEMPLATES, self.counts["Item"] // 4)
        self.families = max(files // 100, 1)

    def path(self, pack, store, number):
        return self.folder / f"{pack}/Server/{store}s/{number // FILES_PER_FOLDER}/{key(store, number)}.json"

    def pick(self, dice, store):
        return key(store, dice.randrange(self.counts[store]))

    def tags(self, dice):
        return {"Type": [dice.choice(TYPES)], "Family": [f"Family{dice.randrange(self.families)}"]}

    def block_parent(self, dice, number):
        if number <= self.templates:
            return None
        if number <= self.templates + self.heirs:
            return key("Block", 0)
        return key("Block", dice.randint(1, self.templates)) if dice.random() < 0.42 else None

    def block(self, dice, number):
        parent = self.block_parent(dice, number)
        value = {"Parent": parent} if parent else {"Material": "Solid", "DrawType": "Cube", "Opacity": "Opaque"}
        value.update({
            "Name": f"server.blocks.{key('Block', number)}.name",
            "Hardness": round(dice.uniform(0.1, 50), 2),
            "Sound": self.pick(dice, "Sound"),
            "Texture": f"Textures/{dice.randrange(TEXTURES)}.png",
            "Tags": self.tags(dice),
            "Light": {"Color": f"#{dice.getrandbits(24):06x}", "Radius": dice.randrange(16)},
            "Physics": {"Friction": round(dice.random(), 3), "Bounce": round(dice.random(), 2), "Solid": True},
            "Gathering": {"Tool": dice.choice(["Pickaxe", "Shovel", "Hatchet"]), "Drops": [
                {"Item": self.pick(dice, "Item"), "Quantity": dice.randint(1, 9), "Chance": round(dice.random(), 2)}
                for _ in range(dice.randint(1, 3))]},
            "Hitbox": {"Min": [0, 0, 0], "Max": [1, round(dice.random(), 2), 1]},
            "Description": " ".join(dice.choices(TYPES, k=dice.randint(20, 40))),
        })
        if number % 8 == 7:
            value["States"] = {"Lit": {"Light": {"Radius": dice.randrange(16)}}}
        return value

    def item(self, dice, number):
        inherits = number >= self.templates and dice.random() < 0.5
        value = {"Parent": key("Item", dice.randrange(self.templates))} if inherits else {"Quality": "Common"}
        value.update({
            "Name": f"server.items.{key('Item', number)}.name",
            "MaxStack": dice.choice([1, 25, 100]),
            "Sound": self.pick(dice, "Sound"),
            "Tags": self.tags(dice),
            "Icon": {"Scale": round(dice.random(), 3), "Rotation": [22.5, 45, 22.5], "Translation": [0, -13.5]},
            "Recipe": {"Seconds": dice.randint(1, 60), "Input": [
                {"Item": self.pick(dice, "Item"), "Quantity": dice.randint(1, 9)} for _ in range(dice.randint(2, 4))]},
            "Description": " ".join(dice.choices(TYPES, k=dice.randint(30, 50))),
        })
        if number % 2:
            value["Block"] = {"Hardness": dice.randint(1, 9), "Sound": self.pick(dice, "Sound")}
        return value

    def sound(self, dice, number):
        return {"Volume": round(dice.random(), 2), "Layers": [
            {"File": f"Sounds/{number}_{layer}.ogg", "Pitch": round(dice.uniform(-2, 2), 2), "Looping": False,
             "Delay": dice.randrange(500)} for layer in range(dice.randint(6, 10))]}

    def layer(self, dice, number):
        return {**self.block(dice, number), "Parent": "super", "Frosted": True}

    def write_folder(self, job):
        pack, store, make, numbers = job
        dice = random.Random(f"{self.seed} {pack} {store} {numbers[0]}")
        self.path(pack, store, numbers[0]).parent.mkdir(parents=True)
        return sum(self.path(pack, store, number).write_text(json.dumps(make(dice, number), indent=2))
                   for number in numbers)

    def write(self):
        """Returns the bytes of JSON. The mod's layers lie over the last blocks."""
        blocks = self.counts["Block"]
        parts = [("base", "Block", self.block, range(blocks)),
                 ("base", "Item", self.item, range(self.counts["Item"])),
                 ("base", "Sound", self.sound, range(self.counts["Sound"])),
                 ("mod", "Block", self.layer, range(blocks - self.layers, blocks))]
        jobs = [(pack, store, make, range(max(start, numbers.start), min(start + FILES_PER_FOLDER, numbers.stop)))
                for pack, store, make, numbers in parts
                for start in range(numbers.start - numbers.start % FILES_PER_FOLDER, numbers.stop, FILES_PER_FOLDER)]
        with ProcessPoolExecutor() as pool:
            size = sum(pool.map(self.write_folder, jobs))
        (self.folder / "base/Common/Textures").mkdir(parents=True)
        for number in range(TEXTURES):
            (self.folder / f"base/Common/Textures/{number}.png").touch()
        self.configure("base")
        # Or the kernel would write it all out in the middle of a measure.
        os.sync()
        return size

    def configure(self, base, more=""):
        draft = self.folder / ".draft"
        draft.write_text(CONFIG.format(base=base) + more)
        draft.rename(self.folder / "assetd.yaml")

    def zip_base(self):
        base = self.folder / "base"
        with zipfile.ZipFile(self.folder / "base.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for folder, _, names in os.walk(base):
                for name in names:
                    archive.write(f"{folder}/{name}", f"{os.path.relpath(folder, base)}/{name}")
        os.sync()


def write_scene(world, count):
    path = world.folder / "base/Server/Scenes/Level.hvescn"
    path.parent.mkdir(exist_ok=True)
    entry = "    - {{name: E{0}, components: {{Transform: {{position: [{0}, 0, 0]}}, BoxCollider: {{}}}}}}\n"
    path.write_text("scene:\n  entities:\n" + "".join(map(entry.format, range(count))))
    return path
