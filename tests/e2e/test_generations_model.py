"""Edits, holds, commits, rollbacks and kills at random. What is served is always one whole generation that the model
allows, and no number that a client saw moves."""
import json
import os
import random
import re
import signal
from collections import Counter
from contextlib import suppress

from failures import NEVER, Disk
from generations_model import BROKEN, PACKS, Model, Text, difference, errors_of, resolve, topmost, values_of
from harness import IS_SANITIZED, PATIENCE, Daemon, Error, Wire

KILLS = 100 if IS_SANITIZED else 500
MOST_KILLS = 3000
KEYS_IN_USE = 5
ROOMY = "1GiB"
OUTCOMES = {
    "held for manual", "held for errors", "held for rollback", "held across a restart", "mended",
    "stale after a restart", "committed by its id", "outdated id", "rolled back", "rolled back by name",
    "dropped generation", "resumed", "held write", "edited while down", "killed between steps", "killed from outside",
    "killed at a disk call", "killed while starting", "unanswered and lost", "unanswered and kept",
    "answered and killed"}


class Files:
    """The packs and the settings, on disk and as the model takes them."""

    def __init__(self, game, dice):
        self.game, self.dice = game, dice
        self.texts, self.earlier = {}, [{}]
        self.keys = [self.new_key() for _ in range(KEYS_IN_USE)]
        self.mode, self.bound = "manual", ROOMY
        for pack in PACKS:
            (game.folder / pack / "Server/Blocks").mkdir(parents=True)
        self.configure()

    def new_key(self):
        return f"k{self.dice.getrandbits(48):012x}"

    def configure(self):
        self.game.configure(f"watch: off\nremoval_grace_ms: 0\nledger_backups: 0\ncommit: {self.mode}\n"
                            f"history_bytes: {self.bound}",
                            packs=json.dumps([{"path": pack, "writable": True} for pack in PACKS]))

    def path(self, name):
        return self.game.folder / name[0] / f"Server/Blocks/{name[1]}.json"

    def draw(self):
        pack, key = self.dice.choice(PACKS), self.dice.choice(self.keys)
        parent = self.dice.choice([None, None, "super", *[other for other in self.keys if other < key][-2:]])
        number = self.dice.getrandbits(30)
        return (pack, key), Text(parent, (("N", number), (f"{pack}_{key}", number)))

    def become(self, texts):
        for name in self.texts.keys() - texts.keys():
            self.path(name).unlink()
        for name, text in texts.items() - self.texts.items():
            # As a new file, since two saves may fall within one tick of the clock.
            self.game.write(".draft", "{" if text == BROKEN else text.json()).rename(self.path(name))
        self.texts = texts

    def without(self, name):
        return {other: text for other, text in self.texts.items() if other != name}

    def edit(self):
        name, text = self.draw()
        kind = self.dice.choices(["save", "break", "remove", "mend", "undo", "new key", "mode", "bound"],
                                 [8, 2, 2, 4, 1, 1, 2, 1])[0]
        self.earlier = [*self.earlier[-2:], self.texts]
        if kind in ("save", "break"):
            self.become({**self.texts, name: text if kind == "save" else BROKEN})
        elif kind == "remove":
            self.become(self.without(name))
        elif kind == "mend":
            failed = {name for name, layer in resolve(self.texts, {}).items() if layer.has_failed}
            self.become({**self.texts, **dict.fromkeys(failed, text._replace(parent=None))})
        elif kind == "undo":
            self.become(self.dice.choice(self.earlier))
        elif kind == "new key":
            self.keys[self.keys.index(name[1])] = self.new_key()
            self.become({other: text for other, text in self.texts.items() if other[1] in self.keys})
        else:
            self.mode = self.dice.choice(["auto", "clean", "clean", "manual"]) if kind == "mode" else self.mode
            self.bound = self.dice.choice([ROOMY, ROOMY, "100KiB", 0]) if kind == "bound" else self.bound
            self.configure()

    def on_disk(self, name):
        text = self.path(name).read_text() if self.path(name).exists() else "null"
        return text if text == "{" else json.loads(text)


def fields_of(changes):
    return {change["address"].removeprefix("Block:"):
            {field["field"]: (field.get("before"), field.get("after")) for field in change["fields"]}
            for change in changes}


def view_of(model):
    values = values_of(model.served)
    return {"generation": model.generation, "values": values, "rolled_back_to": model.rolled_back_to,
            "stale": {key for key in values if topmost(model.served, key).is_stale},
            "problems": sorted((f"{pack}/Server/Blocks/{key}.json", code)
                               for pack, key, code, _ in errors_of(model.served)),
            "held": model.held, "pending": difference(model.served, model.tip) if model.held else {},
            "names": model.names}


class Run:
    """A kill can leave it open what has happened, so this follows every model that fits what clients have seen."""

    def __init__(self, game, seed):
        self.game, self.dice = game, random.Random(seed)
        self.files, self.disk = Files(game, self.dice), Disk(game)
        self.models = [Model()]
        self.outcomes = Counter()
        self.numbered = []
        self.may_be_numbered = set()
        self.contents = {}  # Of each generation that was seen.
        self.review = None
        self.is_tight = False
        self.open_question = None, None  # What an unanswered command would have changed the rollback from, and to.

    def allow(self, models):
        """Pruning goes on beside commands, so a tight bound counts until the next start."""
        self.is_tight = self.is_tight or self.files.bound != ROOMY
        self.models = []
        for model in models:
            self.may_be_numbered.update(values_of(model.served))
            model = model.pruned() if self.is_tight else model
            self.models += [] if model in self.models else [model]

    def look_at_numbers(self):
        keys = self.wire.json("INDEX.TABLE", "Block")["keys"][2:]
        assert keys[:len(self.numbered)] == self.numbered, "a number has moved"
        assert self.may_be_numbered.issuperset(keys), "what was never let through has a number"
        self.numbered = keys

    def served_values(self, keys):
        values = self.wire.ask("MGET", "Block:Empty", *(f"Block:{key}" for key in keys))[1:]
        return {key: json.loads(value) for key, value in zip(keys, values) if value}

    def look(self):
        wire = self.wire
        values = self.served_values([key[6:] for key in wire.ask("KEYS", "Block:k*")])
        pending = wire.json("GENERATION.PENDING")
        self.kept = wire.json("GENERATION.LIST", "COUNT", 1000)["generations"]
        seen = {"generation": pending["generation"], "values": values, "rolled_back_to": pending["rolled_back_to"],
                "stale": {key for key in values if wire.json("ASSET.INFO", f"Block:{key}")["stale"]},
                "problems": sorted((problem["file"], problem["code"]) for problem in wire.json("PROBLEMS")),
                "held": pending["reason"], "pending": fields_of(pending["changes"]),
                "names": {name: row["generation"] for row in self.kept for name in row["names"]}}
        fitting = [model for model in self.models if view_of(model) == seen]
        assert fitting or seen == view_of(self.models[-1])
        self.models = fitting
        assert seen["generation"] >= max(self.contents, default=0)
        assert self.contents.setdefault(seen["generation"], values) == values
        assert any(model.promised <= {row["generation"] for row in self.kept} for model in fitting)
        self.look_at_numbers()
        assert set(values) <= set(self.numbered)
        if pending["held"]:
            self.outcomes[f"held for {pending['reason']}"] += 1
            if not self.review or self.dice.random() < 0.6:
                self.review = pending["id"], fitting[0], self.files.texts
        return seen

    def look_at_history(self):
        ends = [self.dice.choice(self.kept)["generation"] for _ in range(2)]
        compared = self.wire.ask("GENERATION.DIFF", *ends)
        page = self.wire.json("HISTORY", "COUNT", 30)
        whole_after = page["changes"][-1]["generation"] if page["cursor"] else 0
        told = {number: fields_of(change for change in page["changes"] if change["generation"] == number)
                for number in range(max(whole_after, page["complete_after"]) + 1, self.models[0].generation + 1)}

        def agrees(model):
            layers = (None, *model.generations)
            if isinstance(compared, Error):
                return not model.promised.issuperset(ends)
            return (fields_of(json.loads(compared)["changes"]) == difference(layers[ends[0]], layers[ends[1]])
                    and told == {number: difference(layers[number - 1], layers[number]) for number in told})

        self.models = [model for model in self.models if agrees(model)]
        assert self.models, (ends, compared, page)

    # Each of these gives a command's words, and a function from a model to its possible pairs of refusal and model.

    def reload(self):
        return ["RELOAD"], lambda model: [(False, model.load(self.files.texts, self.files.mode))]

    def write(self):
        name, text = self.files.draw()
        if name in self.files.texts and self.dice.random() < 0.3:
            words, texts = ["ASSET.DEL", name[0], f"Block:{name[1]}"], self.files.without(name)
        else:
            words = ["ASSET.PUT", name[0], f"Block:{name[1]}", json.dumps(text.json())]
            texts = {**self.files.texts, name: text}
        self.written = name, texts

        def outcomes(model):
            after = model.load(texts, self.files.mode)
            return [(True, model) if name in texts and after.tip[name].has_failed else (False, after)]

        return [*words, "FORCE"], outcomes

    def commit(self):
        texts, mode = self.files.texts, self.files.mode
        identity, reviewed, reviewed_texts = self.review if self.review and self.dice.random() < 0.7 else [None] * 3

        def outcomes(model):
            through, refused = (False, model.load(texts, "auto")), (True, model.load(texts, mode))
            if model.rolled_back_to:
                return [refused]
            if not identity:
                return [through]
            if (reviewed.generation, reviewed.tip) != (model.generation, through[1].tip):
                return [refused]
            return [through] if texts == reviewed_texts else [through, refused]

        return ["GENERATION.COMMIT", *filter(None, [identity])], outcomes

    def some_generation(self):
        newest = self.models[0].generation
        recent = self.dice.randint(max(newest - 6, 1), newest)
        return self.dice.choice([recent, self.dice.choice(self.kept)["generation"]])

    def roll_back(self):
        names = self.models[0].names
        given = self.dice.choice([self.some_generation(), self.some_generation(), *sorted(names)[:1]])
        generation = names.get(given, given)
        return ["GENERATION.ROLLBACK", given], lambda model: [
            (False, model.roll_back(generation, self.files.texts)),
            *[(True, model)] * (generation not in model.promised)]

    def resume(self):
        return ["GENERATION.RESUME"], lambda model: [(False, model.resume(self.files.texts, self.files.mode))]

    def name(self):
        name, generation = self.dice.choice("abc"), self.some_generation()
        if self.dice.random() < 0.3:
            return ["GENERATION.UNNAME", name], lambda model: [(name not in model.names, model.naming(name, None))]
        return ["GENERATION.NAME", generation, name], lambda model: [
            (False, model.naming(name, generation)), *[(True, model)] * (generation not in model.promised)]

    def draw_step(self):
        self.written = None
        weights = {self.reload: 4, self.write: 2, self.commit: 3, self.roll_back: 1.3, self.name: 1,
                   self.resume: 6 if self.models[0].rolled_back_to else 0.2}
        step = self.dice.choices(list(weights), list(weights.values()))[0]
        for _ in range(self.dice.choice([0, 0, 1] if step == self.commit else [0, 1, 2, 3])):
            self.files.edit()
        words, outcomes = step()
        return words, [outcome for model in self.models for outcome in outcomes(model)]

    def take_reply(self, reply, outcomes):
        self.allow(model for is_refused, model in outcomes if is_refused == isinstance(reply, Error))
        assert self.models, reply
        if self.written and not isinstance(reply, Error):
            self.files.texts = self.written[1]

    def take_events(self):
        self.events.send("PING")
        return [json.loads(push[-1]) for push in iter(self.events.read, ["pong", ""])]

    def step(self):
        before = self.models[0]
        words, outcomes = self.draw_step()
        reply = self.wire.ask(*words)
        self.take_reply(reply, outcomes)
        seen, after = self.look(), self.models[0]
        is_refused = isinstance(reply, Error)
        if not is_refused and "NAME" not in words[0]:
            assert json.loads(reply)["generation"] == after.generation
            assert words[0] == "GENERATION.ROLLBACK" or json.loads(reply).get("held", False) == bool(after.held)
            assert "inexact" not in reply
        events = self.take_events()
        assert not events or [event["generation"] for event in events] == [after.generation] != [before.generation]
        announced = {key for event in events for store in event["stores"]
                     for kind in ("loaded", "removed", "replaced") for key in store.get(kind, [])}
        assert announced >= difference(before.served, after.served).keys()
        has_id = words[0] == "GENERATION.COMMIT" and len(words) > 1 and not before.rolled_back_to
        is_rollback = words[0] == "GENERATION.ROLLBACK"
        self.note({"mended": words == ["RELOAD"] and before.held == "errors" and events and self.files.mode == "clean",
                   "committed by its id": has_id and events and not is_refused,
                   "outdated id": has_id and is_refused and after.held,
                   "rolled back": is_rollback and events, "dropped generation": is_rollback and is_refused,
                   "rolled back by name": is_rollback and events and words[1] in seen["names"],
                   "resumed": before.rolled_back_to and not after.rolled_back_to and events,
                   "held write": self.written and not is_refused and after.held})

    def note(self, outcomes):
        self.outcomes.update(name for name, has_occurred in outcomes.items() if has_occurred)

    def glimpse(self, outcomes):
        """While a command is under way. A model that is behind what was seen can no longer be."""
        models = [*self.models, *(model for _, model in outcomes)]
        values = self.served_values(sorted({key for model in models for _, key in model.served}))
        assert values in [values_of(model.served) for model in models], "two generations are mixed"
        self.look_at_numbers()
        return values != values_of(self.models[0].served)

    def kill_in_a_command(self, is_from_inside):
        words, outcomes = self.draw_step()
        self.may_be_numbered.update(key for _, model in outcomes for key in values_of(model.served))
        operator, reply, was_seen = Wire(self.daemon), None, False
        if is_from_inside:
            self.disk.fail_after(self.dice.randrange(self.dice.choice([4, 12, 24])))
        with suppress(ConnectionError):
            operator.send(*words)
            for _ in range(0 if is_from_inside else self.dice.randrange(6)):
                was_seen = self.glimpse(outcomes) or was_seen
            if not is_from_inside:
                self.daemon.process.kill()
            reply = operator.read() if operator.file.peek(1) else None
        self.daemon.stop(signal.SIGKILL)
        operator.close()
        self.note({"answered and killed": reply, "killed at a disk call": is_from_inside and not reply,
                   "killed from outside": not is_from_inside and not reply})
        if reply:
            return self.take_reply(reply, outcomes)
        old, new = self.models, [model for _, model in outcomes]
        if self.written:
            name, texts = self.written
            if self.files.on_disk(name) == (texts[name].json() if name in texts else None):
                self.files.texts = texts
            else:
                assert not was_seen
                new = []
        self.allow(new if was_seen else old + new)
        if new and words[0] in ("GENERATION.ROLLBACK", "GENERATION.RESUME"):
            self.open_question = old[0].rolled_back_to, new[0].rolled_back_to

    def kill(self):
        way = self.dice.choice(["between", "outside", "outside", "inside", "inside", "inside"])
        if way == "between":
            self.outcomes["killed between steps"] += 1
            self.daemon.stop(signal.SIGKILL)
        else:
            self.kill_in_a_command(way == "inside")
        self.wire.close()
        self.events.close()

    def edit_while_down(self):
        for _ in range(self.dice.choice([0, 0, 1, 3])):
            self.files.edit()
            self.outcomes["edited while down"] += 1

    def loaded(self):
        """A kill can leave a generation recorded, but never numbered or served. Under `auto`, a start skips it."""
        pairs = [(model, model.load(self.files.texts, self.files.mode)) for model in self.models]
        return [after for _, after in pairs] + [
            after.adding(after.served) for model, after in pairs
            if self.files.mode == "auto" and not model.rolled_back_to and model.generation == after.generation
            and values_of(model.served).keys() - self.numbered]

    def kill_a_start(self):
        self.disk.fail_after(self.dice.randrange(30))
        daemon = Daemon(self.game, ["--listen=unix:s"], {"env": self.disk.env})
        self.game.daemons.append(daemon)
        with daemon.news:
            assert daemon.news.wait_for(lambda: daemon.has_ended or "ready:" in daemon.log, PATIENCE)
        daemon.stop(signal.SIGKILL)
        assert daemon.process.returncode == -signal.SIGKILL, daemon.log
        is_ready = "ready:" in daemon.log
        self.note({"killed while starting": not is_ready})
        self.allow(self.loaded() + ([] if is_ready else self.models))

    def start(self):
        was_held = self.models[0].held
        self.disk.fail_after(NEVER)
        self.allow(self.loaded())
        self.is_tight = self.files.bound != ROOMY
        self.daemon = self.game.serve(env=self.disk.env)
        self.wire, self.events = Wire(self.daemon), self.daemon.subscribe("assets")
        seen = self.look()
        self.note({"held across a restart": was_held and seen["held"], "stale after a restart": seen["stale"]})
        old, new = self.open_question
        self.note({"unanswered and lost": old != new and seen["rolled_back_to"] == old,
                   "unanswered and kept": old != new and seen["rolled_back_to"] == new})

    def run(self, kills):
        """Where a kill lands is not up to the seed, so it goes on until each outcome has occurred."""
        while len(self.game.daemons) < (kills if set(self.outcomes) == OUTCOMES else MOST_KILLS):
            self.start()
            self.open_question = None, None
            for _ in range(self.dice.randrange(4)):
                self.step()
            self.look_at_history()
            self.kill()
            self.edit_while_down()
            if self.dice.random() < 0.12:
                self.kill_a_start()
                self.edit_while_down()
        self.start()
        for daemon in self.game.daemons:
            assert not re.findall(r"(?i).*history.*", re.sub(".*history_bytes.*", "", daemon.log))


def test_what_is_served_is_always_one_whole_generation_that_the_model_allows(game):
    run = Run(game, int(os.environ.get("SEED", 1)))
    run.run(KILLS)
    print(len(game.daemons), "starts:", dict(run.outcomes))
    assert set(run.outcomes) == OUTCOMES
