"""driver.py COUNT [SEED]: sends random uses of every row of the command table to the daemon that ASSETD names.

Arguments are drawn by the words of each row's usage, from what fits and from what earlier replies gave out. A fifth
of the uses are then spoilt. Several connections have commands under way at once, and some leave without their
replies. The seed fixes the choices, but not how the daemon's threads meet."""
import json
import random
import re
import sys
import tempfile
from collections import Counter, deque
from pathlib import Path

from harness import Error, Game, Push, Wire
from samples import hero, image, sound
from web import Web
from worlds import SCENES, entry, put_scene, sub_scene

SETTINGS = """
generate_timeout_ms: 20
removal_grace_ms: 0
pack_folders: [extra]
token_file: admin.token
tokens:
  shop:
    file: shop.token
    read: {stores: [Sound, Scene], components: [Transform], files: true}
    write: {stores: [Item], components: [Chest], resources: ["shop.*"]}
limits: {world_bytes: 32MiB}
media: {keep_ms: 50, handles: 2000}
"""
STORES = ["Block", "Item", "Sound", "Scene", "Loot", "Extra"]
KEYS = ["Stone", "granite", "Door", "Bell", "Large", "New", "Straße", "Stone_On", "Empty"]
FILES = ["Red.png", "Models/Hero.glb", "Models/Hero.glb::Mesh_0", "Models/Hero.glb::Texture_0",
         "Textures/Bumps.png", "Bell.wav", "Broken.png", "None.png"]
COMPONENTS = ["Transform", "Health", "Chest", "Persistent", "SceneRoot", "Odd"]
MEMBERS = ["N", "Parent", "Sound", "Sounds", "States", "Block", "Loot", "Tags", "L", "L+", "Texture", "$Requires",
           "position", "slots", "points", "name", "parent", "components", "scene", "entities", *COMPONENTS]
LARGE = {f"f{number}": number for number in range(8000)}
JUNK = ["", " ", "-1", "0", "1", "2147483648", "4294967296", "9223372036854775807", "-9223372036854775808",
        "18446744073709551616", "1e400", "0x10", "nan", "*", "[", "\\", "%s%n", "../none", "a/../b", ":", "::", "#",
        "@", "Block:", "Block#", "Block#-1", "Block@", "asset:", "alloc:", "component://", "guid:", "null", "{", "[]",
        '""', "{}{}", "\r\n", "\0", "a\0b", b"\xff\xfe", b"\xed\xa0\x80", "é" * 600, "a" + "\u0301" * 300, "x" * 40000,
        "[" * 300, "[" * 100 + "]" * 100, "LEASE", "WAIT", "FORCE", "assetd:edits", "assetd:builtin"]
# Each step is a row, and its first arguments.
STORIES = [
    [("REF.SET", ["asset:Block:Stone"]), ("REF.SET", ["asset:Block:Stone", ".N"]),
     ("ASSET.SAVE", ["mine", "Block:Stone"])],
    [("GENERATE.REGISTER", ["Block", "made"]), *[("GENERATE.NEXT", ["made", 20]), ("GENERATE.REPLY", ["made"])] * 2],
    [("SNAPSHOT.SAVE", []), ("SNAPSHOT.READ", [])],
    *([("EDIT.OPEN", ["mine", "Block:Stone", which]), (change, ["mine", "Block:Stone", which])]
      for which in ("ASSET", "PATCH") for change in ("EDIT.SAVE", "EDIT.DELETE")),
    [("QUIT", [])],
]
END = "end of the burst"


def furnish(game):
    for folder in ("mine", "extra"):
        (game.folder / folder).mkdir()
    game.write("admin.token", "all")
    game.write("shop.token", "some")
    game.configure(SETTINGS, packs="[base, {path: mine, writable: true}]", stores=SCENES)
    game.block("Stone", {"N": 1, "L": [1, {"N": 2}], "Sound": "Bell", "Tags": {"Rock": ["Hard"]}, "States": {"On": {}}})
    game.block("Granite", {"Parent": "Stone", "Texture": "Red.png"})
    game.block("Large", LARGE)
    game.block("Stone", {"Parent": "super", "N": 2}, game.mod("One"))
    game.write("extra/Two/manifest.json", {"Group": "T", "Name": "Two"})
    game.write("extra/Two/Server/Blocks/Stone.patch", {"N": 3})
    game.write("base/Server/Items/Door.json", {"Block": {"Parent": "Stone"}, "Sounds": [{}]})
    game.write("base/Server/Sounds/Bell.json", {})
    put_scene(game, "Door", entry("Lamp", [entry("Box", Chest={"sound": "Bell.wav"}, Health={})], Transform={}))
    put_scene(game, "Large", *[sub_scene("Door") for _ in range(400)])
    for path, content in (("Red.png", image()), ("Models/Hero.glb", hero().glb()), ("Bell.wav", sound("wav")),
                          ("Textures/Bumps.png", image()), ("Broken.png", b"no")):
        game.common(path, content)


def read_rows(game):
    """Each row's name, and its usage in parts such as `id`, `[path...]` and `[LEASE name]`."""
    rows = re.findall(r"^\| `((?:[A-Z._]+ ?)+)([^`]*)`", game.run("help", "commands").stdout, re.MULTILINE)
    return [(name.strip(), re.findall(r"\[[^]]*]|\S+", usage)) for name, usage in rows]


class Words:
    """Draws arguments."""

    def __init__(self, chance):
        self.chance = chance
        kinds = ("entity", "handle", "batch", "query", "alloc", "round", "cursor", "snapshot", "hash", "plan")
        self.given = {kind: deque([1], 6) for kind in kinds}
        self.command = ""

    def pick(self, *choices):
        choice = self.chance.choice(choices)
        return choice() if callable(choice) else choice

    def recall(self, kind):
        return self.pick(*self.given[kind])

    def learn(self, name, reply):
        if name in ("ENTITY.SPAWN", "SCENE.LOAD", "SCENE.INSTANTIATE"):
            self.given["entity"].append(reply)
        elif name == "ENTITY.QUERY":
            self.given["entity"].extend(reply[-2:])
        elif name in ("MEDIA.LOAD", "MEDIA.STORE", "BATCH.NEW", "SCENE.PRELOAD"):
            self.given["handle" if name.startswith("MEDIA") else "batch"].append(reply)
        elif name in ("QUERY.OPEN", "ALLOC.NEW", "REF.CLONE"):
            self.given["query" if name == "QUERY.OPEN" else "alloc"].append(reply)
        elif name in ("SNAPSHOT.SAVE", "SNAPSHOT.FOLLOW"):
            self.given["snapshot"].append(json.loads(reply if name == "SNAPSHOT.SAVE" else reply[0])["id"])
        elif name in ("EDIT.OPEN", "RENAME.PLAN"):
            kind, member = ("hash", "hash") if name == "EDIT.OPEN" else ("plan", "id")
            self.given[kind].append(json.loads(reply)[member] or 0)
        elif name in ("GENERATE.NEXT", "CHANGES.SINCE") and reply:
            kind, member = ("round", "batch") if name == "GENERATE.NEXT" else ("cursor", "cursor")
            self.given[kind].append(json.loads(reply)[member])

    def value(self, depth=0):
        if depth > 2 or self.chance.random() < 0.3 * depth:
            return self.pick(None, True, 0, 3, -1.5, "super", [1, 2, 3], *KEYS[:4], FILES[0])
        if self.chance.random() < 0.2:
            return [self.value(depth + 1) for _ in range(self.chance.randrange(3))]
        return {self.pick(*MEMBERS): self.value(depth + 1) for _ in range(self.chance.randrange(3))}

    def json(self):
        if self.chance.random() < 0.01:
            return json.dumps(LARGE)
        if self.command == "ENTITY.SPAWN" and self.chance.random() < 0.8:
            return json.dumps({"parent": self.pick(None, self.recall("entity")),
                               "components": {self.pick(*COMPONENTS): {} for _ in range(3)}})
        if self.command == "GENERATE.REPLY" and self.chance.random() < 0.8:
            return json.dumps(self.pick({}, {self.pick(*KEYS): {self.address(): self.value()}}))
        return json.dumps(self.pick({}, [1, 2, 3], self.value, self.value, lambda: self.value(3)))

    def address(self):
        return self.pick(f"{self.pick(*STORES)}:{self.pick(*KEYS)}", f"Block:{self.pick(*KEYS)}", "Block:Stone",
                         "Item:Door", "Scene:New" if self.command == "SCENE.SAVE" else f"Block#{self.pick(0, 2, 9)}")

    def base(self):
        if self.command.startswith("ALLOC."):
            return self.recall("alloc")
        return self.pick(f"asset:{self.address()}", f"component:w/{self.recall('entity')}/{self.pick(*COMPONENTS)}",
                         f"resource:{self.name()}", self.recall("alloc"), f"asset:{self.recall('handle')}")

    def path(self):
        if self.command.startswith(("MEDIA.", "FILE.", "BATCH.")):
            return self.pick(*FILES, "Made.png", "guid:01234567-89ab-cdef-fedc-ba9876543210")
        if self.command == "PACK.ADD":
            return self.pick("extra/Two", "mods/One", "extra/None")
        steps = [self.pick(".N", ".L", "[0]", "[-1]", "[2]", ".*", "..N", "[0:2]", f'["{self.pick(*MEMBERS)}"]')
                 for _ in range(self.chance.randrange(3))]
        return self.pick("", "", "$") + ("".join(steps) or ".")

    def pack(self):
        if self.command.startswith("GENERATE."):
            return self.pick("made", "made", "more")
        return self.pick("mine", "mine", "mine", "base", "T:One", "T:Two", "extra/Two", "memory", "assetd:edits")

    def name(self):
        return self.pick("a", "shop.b", "GET")

    def draw(self, word):
        """A word that a new row's usage brings must be added here."""
        return self.pick(*{
            "address": [self.address], "json": [self.json], "base": [self.base], "path": [self.path],
            "pack": [self.pack], "name": [self.name], "store": STORES, "key": KEYS,
            "type": [*COMPONENTS, "Block", "string"], "world": ["w", "w", "w", "v"],
            "id": [lambda: self.given["snapshot"][-1] if "SNAPSHOT" in self.command else self.recall("entity")],
            "query": [lambda: self.recall("query")],
            "handle": [lambda: self.recall(self.pick("handle", "handle", "batch"))],
            "batch": [lambda: self.recall("batch") if self.command == "BATCH.ADD" else self.given["round"][-1]],
            "cursor": [0, lambda: self.recall("cursor")], "scene": ["Door"] * 8 + ["Scene:Large", "New"],
            "position": ["[1,2,3]", 1], "tag": ["Rock", "Rock=Hard"], "store@tag": ["Block@Rock", "Item@None"],
            "pattern": ["*", "Block:*", "assets*", "[a-", "max*"],
            "channel": ["assets", "assets:Item", "media", "packs", "files"], "prefix": ["", "Models/", "Common/T"],
            "count": [0, 1, 1000], "number": [0, 1, 2],
            "offset": [0, 3], "length": [0, 9], "milliseconds": [0, 1, 2], "database": [0],
            "bytes": [image(), "text"], "importer": ["raw", "texture", "model", "audio"], "words": ["stone", "rock n"],
            "direction": ["WITH", "WITHOUT"], "version": [2, 3, 0], "user": ["default"], "token": ["all", "some"],
            "settings": ["{path: Extras}", '{"path": "Extras", "indexed": true, "fields": {"N": {"ref": "Block"}}}'],
            "next": [lambda: f"{self.recall('cursor')}.{self.pick(0, 1, 99)}.{self.pick(0, 2**62)}"],
            "filter": ["@.N > 1", "@.L[?@.N == 2]", "match(@.Sound, 'B.*')", "!@.Tags"],
            "generation": [1, 2, 3, 40, "a", "GET"],
            "section": ["server", "all"], "message": ["hello"], "attribute": ["LIB-NAME", "LIB-VER"], "value": ["1"],
            "which": ["ASSET", "ASSET", "PATCH", "mine/Server/Blocks/Stone.patch"], "text": [self.json],
            "before": ['{"Sound": "', "{", lambda: self.json()[:-1]], "after": ["", '"}', "}"],
            "hash": [0, lambda: self.given["hash"][-1]], "plan": [lambda: self.given["plan"][-1]],
            "switch": ["ON", "OFF"], "choice": ["YES", "NO"],
            "option": ["BCAST", "OPTIN", "OPTOUT", "NOLOOP", "PREFIX", "Block:", "REDIRECT", 3],
        }[word])

    def fitting(self, name, usage):
        self.command = name
        words = name.split()
        for part in usage:
            least = 0 if part.startswith("[") else 1
            for _ in range(self.chance.randint(least, 3 if "..." in part else 1)):
                words += [word if word.isupper() else self.draw(word) for word in part.strip("[].").split()]
        return words

    def spoil(self, words, first):
        for _ in range(self.chance.randint(1, 2)):
            other = self.pick(self.pick(*JUNK), self.pick(*JUNK), self.json, self.address, self.base,
                              self.recall(self.pick(*self.given)))
            at = self.chance.randint(first, len(words))
            words[at:at + self.pick(0, 1, 1, 1)] = self.pick([other], [other], [other], [])
        return words


def may_wait_long(words):
    if place := {"CHANGES.WAIT": 2, "SNAPSHOT.FOLLOW": 3}.get(words[0]):
        return len(words) > place and str(words[place]) not in ("1", "2")
    return words[0] == "GENERATE.NEXT" and words[-1] not in (1, 2)


class Connection:
    def __init__(self, daemon, chance):
        self.wire = Wire(daemon, protocol=chance.choice([2, 3]), tcp=chance.random() < 0.2)
        if chance.random() < 0.15:
            self.wire.ask("AUTH", "some")

    def send(self, burst):
        self.wire.socket.sendall(b"".join(Wire.encode(*words) for words in [*burst, ["DISCARD"], ["PING", END]]))

    def read(self):
        """The replies to a burst, without pushes. None if the connection has ended, as after QUIT."""
        replies = []
        try:
            while self.wire.file.peek(1):
                reply = self.wire.read()
                if reply in (END, ["pong", END]):
                    return replies[:-1]
                replies += [] if isinstance(reply, Push) else [reply]
        except ConnectionResetError:
            pass
        return None


class Driver:
    def __init__(self, game, seed):
        furnish(game)
        self.game = game
        self.daemon = game.serve(listen=["unix:s", "tcp:127.0.0.1:0", "http:127.0.0.1:0"])
        self.rows = read_rows(game)
        self.chance = random.Random(seed)
        self.words = Words(self.chance)
        self.connections = [Connection(self.daemon, self.chance) for _ in range(4)]
        self.sent = Counter()
        self.accepted = Counter()
        self.recent = deque(maxlen=60)

    def draw_burst(self):
        """Half of them keep to neighbouring rows, whose commands act on the same things."""
        first = self.chance.randrange(len(self.rows))
        rows = self.chance.choice([self.rows, self.rows[max(first - 4, 0):first + 4]])
        rows = self.chance.choices(rows, k=self.chance.randint(1, 10))
        burst = [self.words.fitting(*row) for row in rows]
        for (name, _), words in zip(rows, burst):
            if self.chance.random() < 0.2:
                self.words.spoil(words, len(name.split()))
        names = [name for name, _ in rows]
        self.sent.update(names)
        self.recent.extend(burst)
        return names, burst

    def note(self, name, reply, is_sure=True):
        if not isinstance(reply, Error) and reply != "QUEUED":
            self.accepted[name] += 1
            if is_sure:
                self.words.learn(name, reply)

    def take(self, connection, names):
        """Returns whether the connection is of further use."""
        replies = connection.read()
        if replies is None or len(replies) != len(names):
            return False
        # Each channel has a reply of its own, so replies may have slipped.
        for name, reply in zip(names, replies):
            self.note(name, reply, is_sure=not any("SUBSCRIBE" in other for other in names))
        return not {"SUBSCRIBE", "PSUBSCRIBE"} & set(names)

    def post(self):
        _, burst = self.draw_burst()
        burst = [[word.decode("latin-1") if isinstance(word, bytes) else str(word) for word in words]
                 for words in burst if not may_wait_long(words)]
        web = Web(self.daemon)
        for body in self.chance.choice([burst, [burst]]):
            web.send("/v1/commands", "POST", body, {"Authorization": "Bearer all"})
        web.close()

    def tell(self, story):
        """Rows that are accepted only in one order, one reply at a time, while the bursts are under way."""
        wire = Wire(self.daemon)
        for name, fixed in story:
            words = self.words.fitting(name, dict(self.rows)[name])
            words[1:len(fixed) + 1] = fixed
            self.sent[name] += 1
            self.recent.append(words)
            self.note(name, wire.ask(*words))
        wire.close()

    def run_round(self):
        awaited = []
        for connection in self.connections:
            names, burst = self.draw_burst()
            connection.send(burst)
            if any(map(may_wait_long, burst)) or self.chance.random() < 0.03:
                connection.wire.close()
            else:
                awaited.append((connection, names))
        if self.chance.random() < 0.05:
            self.game.block(self.words.pick(*KEYS[1:4]), self.words.pick(self.words.json, "{"))
        if self.chance.random() < 0.1:
            self.post()
        if self.chance.random() < 0.1:
            self.tell(self.chance.choice(STORIES))
        self.connections = []
        for connection, names in awaited:
            if self.take(connection, names):
                self.connections.append(connection)
            else:
                connection.wire.close()
        while len(self.connections) < 4:
            self.connections.append(Connection(self.daemon, self.chance))

    def run(self, count):
        """Ends the daemon, which must not have ended before, nor leave a sanitizer's report."""
        try:
            while self.sent.total() < count:
                self.run_round()
            assert self.daemon.ask("PING") == "PONG"
        except BaseException:
            print("The last commands:", *(str(words)[:300] for words in self.recent), sep="\n", file=sys.stderr)
            raise
        finally:
            for connection in self.connections:
                connection.wire.close()
            self.daemon.stop()


def main(count, seed=1):
    with tempfile.TemporaryDirectory(prefix="assetd") as folder:
        driver = Driver(Game(Path(folder)), seed)
        driver.run(count)
    print(f"{driver.sent.total()} commands from seed {seed}, of which at least {driver.accepted.total()} were accepted")
    print("Rows never seen accepted:", *[name for name, _ in driver.rows if not driver.accepted[name]] or ["none"])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
