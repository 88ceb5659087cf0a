"""On content too rich for a model: a daemon that is killed again and again must equal its twin, which reads the same
packs and never stops. A rollback must give what that generation served.

SEEDS="1 2 3" tries other edits."""
import json
import os
import re
import signal
from contextlib import suppress

import pytest
from engines import Engine
from failures import BOUND_BY_MODES, unlock
from harness import IS_SANITIZED, STORES, Error, Wire
from samples import image
from test_fleet import assert_mirrored
from vandal import KEYS, Plugins, Vandal

STEPS = 20 if IS_SANITIZED else 40
SEEDS = [int(seed) for seed in os.environ.get("SEEDS", "25").split()]


class Operator(Vandal):
    """Also changes the settings that decide what is kept and what is held."""

    def __init__(self, game, seed, patch_rules):
        super().__init__(game, seed)
        self.settings = {"watch": "off", "removal_grace_ms": 0, "ledger_backups": 0, "patch_rules": patch_rules}
        self.stores = self.draw_stores()
        # An unreadable pack keeps what was last read of it. If that was held, only the twin still has it.
        self.may_spoil_packs = True
        self.has_spoilt_pack = False
        self.save_settings()

    def save_settings(self):
        self.game.configure("".join(f"{name}: {value}\n" for name, value in self.settings.items()),
                            packs="[{path: base, writable: true}]", stores=self.stores)

    def draw_stores(self):
        extra = self.random.choice(["", "", "aliases: {A: Z}", "aliases: {Z: A}", "schema: schema.json"])
        self.game.write("schema.json", {"properties": {"X": {"maximum": self.random.choice([50, 80])}}})
        stores = STORES.replace("indexed: true", f"indexed: true\n    {extra}")
        return stores.replace("inherit-id}", self.random.choice(["inherit-id}", "generate-id}"]))

    def reconfigure(self):
        """What is kept of an unreadable pack stays under the rules that it was read by, until a restart."""
        if self.has_spoilt_pack:
            return
        name, values = self.random.choice([("partial", ["true", "false"]), ("on_error", ["keep", "keep", "drop"]),
                                           ("strict_json", ["true", "false"]), (None, None)])
        if name:
            self.settings[name] = self.random.choice(values)
        else:
            self.stores = self.draw_stores()
        self.save_settings()

    def change_gate(self):
        self.settings["commit"] = self.random.choice(["auto", "auto", "clean", "manual"])
        self.save_settings()

    def lock(self):
        """Never around another lock, of which only the twin would still tell."""
        if self.may_spoil_packs and not self.has_spoilt_pack:
            self.has_spoilt_pack = True
            super().lock()

    def break_pack(self):
        files = sorted([*self.game.folder.glob("mods/*/manifest.json"), *self.game.folder.glob("mods/*.zip")])
        for file in self.random.sample(files, min(self.may_spoil_packs, len(files))):
            file.write_bytes(file.read_bytes()[:20])
            self.has_spoilt_pack = True

    def documents(self):
        pick, key = self.random.choice, self.random.choice(KEYS)
        return {"Server/G.vars": {"V": pick([1, 2, "$W"])}, "Server/Blocks/Sub/x.batch": {"$Requires": pick("mnz")},
                f"Server/Blocks/{key}.patch": pick([{"X#": "$G.V + 1"}, {"$Import": pick(KEYS)}, {"Parent": pick(KEYS)},
                                                    {"States": {"P": None}}, {"$Import": "Server/Own/Part.json"}]),
                "Server/Own/Part.json": {"Y": pick([1, 2])}, f"Server/Blocks/{pick(['Z', key.swapcase()])}.json": {},
                f"Server/Patch/{pick('PQ')}.json": {"_BaseAssetPath": f"Server/Blocks/{key}.json", "Z": pick([1, 2])}}

    def write_document(self):
        path, content = self.random.choice(list(self.documents().items()))
        self.game.write(self.random.choice(self.packs()) / path, content)

    def break_file(self):
        for file in self.some("Server/**/*.*"):
            file.write_bytes(file.read_bytes()[:-1])

    def strike(self):
        extras = {super().strike: 30, self.reconfigure: 1, self.change_gate: 1, self.break_file: 3,
                  self.break_pack: 0.7, self.write_document: 5}
        with suppress(PermissionError):
            self.random.choices(list(extras), list(extras.values()))[0]()


class HytaleOperator(Operator):
    def draw_stores(self):
        return "profile: hytale"

    def value(self, store, depth=0):
        pick = self.random.choice
        members = {"Parent": pick([*KEYS, "super"]), "MaxStack": pick([1, 2, "x"]),
                   "Icon": f"Icons/Items/{pick('ab')}.png",
                   "TranslationProperties": {"Name": f"server.{pick('ab')}"}, "Tags": {"T": [pick("xy")]},
                   "BlockType": {"CustomModel": "Blocks/M.blockymodel", "State": {"Definitions": {pick("PQ"): {}}}},
                   "Recipe": {"Input": [{"ItemId": pick(KEYS)}]}, "Interactions": {"Use": {"Interactions": [{}]}}}
        return dict(self.random.sample(list(members.items()), 3))

    def place(self, store):
        folder = self.random.choice(["", "Sub/"])
        return self.random.choice(self.packs()) / f"Server/Item/Items/{folder}{self.random.choice(KEYS)}.json"

    def documents(self):
        pick, key = self.random.choice, self.random.choice(KEYS)
        return {"Server/Languages/en-US/server.lang": pick(["a = 1", "b = 2\nb = 3", "a = 1\nb = 2"]),
                "Server/Languages/de-DE/server.lang": pick(["a = 1", "b"]),
                f"Common/Icons/Items/{pick('ab')}{pick(['', '@2x'])}.png": pick([image(), b"no"]),
                "Common/Blocks/M.blockymodel": pick(["{", {"nodes": []}]),
                f"Common/UI/Custom/{pick('ab')}.ui": pick(['$C = "b.ui";\nGroup { $C.@X {} }', "@X = Label {};",
                                                           "Group {", 'Label { Text: %server.a; Background: "x"; }']),
                "Server/Prefabs/P.prefab.json": {"version": 8, "blocks": [{"x": 0, "y": 0, "z": 0, "name": key}]},
                f"Server/NPC/Roles/{pick('RS')}.json": {"Type": pick(["Variant", "Generic"]), "Reference": pick("RS")},
                f"Server/Patch/{pick('PQ')}.json": {"_BaseAssetPath": pick([f"Server/Item/Items/{key}.json",
                                                                            "Server/NPC/Roles/R.json"]), "MaxStack": 9},
                f"Server/{pick(['Odd', 'item/Items', 'NPC/Roles'])}/R.{pick(['json', 'put', 'txt'])}": {}}

    def write(self):
        self.random.choice([super().write, self.write_document])()


def has_spoilt_pack(wire):
    return any(problem["code"] in ("unreadable", "archive")
               or problem["code"] == "syntax" and problem["file"].endswith("manifest.json")
               for problem in wire.json("PROBLEMS") + wire.json("GENERATION.PENDING")["problems"])


def without_media(problems):
    """The history has only a hash of these files, and a rollback moves no number back."""
    return [problem for problem in problems if problem["code"] not in ("alias", "image")
            and not problem.get("file", "").endswith((".prefab.json", ".blockymodel"))]


def served_by(wire):
    addresses = sorted(wire.ask("KEYS", "*"))
    infos = {address: wire.json("ASSET.INFO", address) for address in addresses}
    return {"values": dict(zip(addresses, wire.ask("MGET", *addresses))),
            "infos": {address: {**info, "generation": None} for address, info in infos.items()},
            "problems": without_media(wire.json("PROBLEMS")), "packs": wire.json("PACK.LIST"),
            "tags": [wire.ask("SMEMBERS", f"Item@{tag}") for tag in "xy"]}


def state_of(wire):
    pending = wire.json("GENERATION.PENDING")
    if pending["problems"] != without_media(pending["problems"]):
        pending.update(id=None, problem_count=None, new_errors=None, problems=without_media(pending["problems"]))
    for change in pending["changes"]:
        del change["cause"]  # The history does not keep which patches went into a last good value.
    numbers = {store["name"]: wire.json("INDEX.TABLE", store["name"])["keys"]
               for store in wire.json("STORE.LIST") if store["name"] in ("Block", "BlockType")}
    return {**served_by(wire), "pending": pending, "numbers": numbers}


def differences(a, b, path=""):
    if isinstance(a, dict) and isinstance(b, dict):
        return [line for name in {**a, **b} for line in differences(a.get(name), b.get(name), f"{path}/{name}")]
    if isinstance(a, list) and isinstance(b, list) and a != b:
        return [f"{path}: only the first has {item}" for item in a if item not in b] + [
            f"{path}: only the second has {item}" for item in b if item not in a] or [f"{path}: {a} against {b}"]
    return [] if a == b else [f"{path}: {a} against {b}"]


def assert_same(a, b, when):
    lines = differences(a, b)
    if lines:
        pytest.fail("\n".join([when, *lines]))


class Twins:
    def __init__(self, game):
        self.game = game
        self.steady = Wire(game.serve("--state", "steady", listen=["unix:t"], wrapper=BOUND_BY_MODES))
        self.start()

    def start(self):
        self.daemon = self.game.serve(wrapper=BOUND_BY_MODES)
        self.killed = Wire(self.daemon)

    def kill(self):
        self.daemon.stop(signal.SIGKILL)
        self.killed.close()

    def ask(self, *words):
        replies = [wire.ask(*words) for wire in (self.steady, self.killed)]
        assert isinstance(replies[0], Error) == isinstance(replies[1], Error), replies
        return replies[0]

    def compare(self, when):
        assert_same(state_of(self.steady), state_of(self.killed), when)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind, patch_rules", [(Operator, "assetd"), (Operator, "mods"), (HytaleOperator, "mods")],
                         ids=["plain", "mods", "hytale"])
def test_a_restart_or_a_rollback_changes_nothing(game, kind, patch_rules, seed):
    operator = kind(game, seed, patch_rules)
    dice, twins, served = operator.random, Twins(game), {}
    try:
        for step in range(STEPS):
            pending = twins.steady.json("GENERATION.PENDING")
            served[pending["generation"]] = served_by(twins.steady)
            operator.may_spoil_packs = not pending["held"] and not pending["rolled_back_to"]
            operator.has_spoilt_pack = has_spoilt_pack(twins.steady)
            is_down = dice.random() < 0.25
            if is_down:
                twins.kill()
            for _ in range(dice.randint(1, 4)):
                operator.strike()
            if is_down:
                twins.steady.ask("RELOAD")
                twins.start()
                twins.compare(f"step {step}, after edits while it was down")
            is_rolled_back = pending["rolled_back_to"]
            twins.ask("GENERATION.RESUME" if is_rolled_back else dice.choice(["RELOAD", "GENERATION.COMMIT"]))
            twins.compare(f"step {step}, after edits")
            if dice.random() < 0.3 and not has_spoilt_pack(twins.steady):
                now = twins.steady.json("STATUS")["generation"]
                served[now] = served_by(twins.steady)
                generation = dice.choice(list(served))
                assert "inexact" not in json.loads(twins.ask("GENERATION.ROLLBACK", generation))
                assert_same(served[generation], served_by(twins.steady), f"step {step}, rollback to {generation}")
                twins.compare(f"step {step}, after a rollback")
            if dice.random() < 0.5:
                twins.kill()
                twins.start()
                twins.compare(f"step {step}, after a restart")
    finally:
        unlock(game.folder)
    assert not [line for daemon in game.daemons for line in re.findall("(?i).*history.*", daemon.log)]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rollback_brings_back_what_plugins_wrote_and_the_mirror_follows(game, seed):
    operator = Operator(game, seed, "assetd")
    operator.may_spoil_packs, operator.change_gate = False, operator.write
    dice, served = operator.random, {}
    with Engine() as engine:
        operator.settings.update(publish=f"redis://127.0.0.1:{engine.port}", pack_folders="[extra]")
        operator.save_settings()
        for _ in range(STEPS // 20):
            daemon = game.serve()
            plugins, wire = Plugins(operator, daemon), Wire(daemon)
            wire.json("GENERATION.RESUME")
            for step in range(20):
                operator.strike()
                wire.json("RELOAD")
                for _ in range(3):
                    plugins.strike()
                newest = wire.json("RELOAD")["generation"]
                served[newest] = served_by(wire)
                if step % 4 < 3:
                    continue
                generation = dice.choice(list(served))
                assert "inexact" not in wire.json("GENERATION.ROLLBACK", generation)
                assert_same(served[generation], served_by(wire), f"rollback to {generation}")
                assert_mirrored(daemon, engine)
                if step < 19:
                    wire.json("GENERATION.RESUME")
                    assert_same(served[newest]["packs"], wire.json("PACK.LIST"), "resumed")
            plugins.close()
            daemon.stop(signal.SIGKILL)
            assert not re.findall("(?i).*the history.*", daemon.log)
