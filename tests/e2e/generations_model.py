"""What the manual says of layers, last good values, the gate and rollbacks, with no daemon in it.

A file is named by its pack and key. It holds a Text, or BROKEN. A key's parent is always a key that sorts before it,
so there are no cycles."""
from dataclasses import dataclass, field, replace
from typing import NamedTuple

PACKS = ["base", "top"]


class Text(NamedTuple):
    parent: str
    members: tuple

    def json(self):
        return {**({"Parent": self.parent} if self.parent else {}), **dict(self.members)}


BROKEN = Text(None, None)


class Layer(NamedTuple):
    value: dict
    parent: str
    has_failed: bool
    is_stale: bool
    problem: str


def topmost(layers, key, packs=PACKS):
    return next((layers[pack, key] for pack in reversed(packs) if (pack, key) in layers and layers[pack, key].value),
                None)


def resolve(files, served):
    """A layer that fails keeps the value that it has among those `served`."""
    layers = {}
    for pack, key in sorted(files, key=lambda name: (name[1], PACKS.index(name[0]))):
        text = files[pack, key]
        parent_key, packs = (key, PACKS[:PACKS.index(pack)]) if text.parent == "super" else (text.parent, PACKS)
        parent = topmost(layers, parent_key, packs)
        if text != BROKEN and (parent or not text.parent):
            value = {**(parent.value if parent else {}), **dict(text.members)}
            layers[pack, key] = Layer(value, text.parent, False, bool(parent and parent.is_stale), None)
            continue
        kept = served[pack, key].value if (pack, key) in served else None
        has_failed_parent = any((other, parent_key) in layers for other in packs)
        problem = "syntax" if text == BROKEN else None if has_failed_parent else "parent-missing"
        layers[pack, key] = Layer(kept, text.parent, True, bool(kept), problem)
    return layers


def values_of(layers):
    return {key: layer.value for _, key in layers if (layer := topmost(layers, key))}


def errors_of(layers):
    """An error with another message is another error. That for "super" says whether a later pack has the key."""
    return {(pack, key, layer.problem, (layer.parent, layer.parent == "super" and (PACKS[-1], key) in layers))
            for (pack, key), layer in layers.items() if layer.problem}


def failing_keys(layers):
    return {key for (_, key), layer in layers.items() if layer.has_failed}


def difference(before, after):
    """For each key whose value differs, the members that do, with both their values."""
    old, new = values_of(before), values_of(after)
    pairs = {key: (old.get(key, {}), new.get(key, {})) for key in {*old, *new} if old.get(key) != new.get(key)}
    return {key: {name: (a.get(name), b.get(name)) for name in {*a, *b} if a.get(name) != b.get(name)}
            for key, (a, b) in pairs.items()}


@dataclass(frozen=True)
class Model:
    generations: tuple = ()  # The layers of each, from the first to the served one.
    rolled_back_to: int = None
    held: str = None  # The reason.
    tip: dict = None  # What the files gave at the last load.
    names: dict = field(default_factory=dict)
    promised: frozenset = frozenset()  # The generations that the history may not have dropped.

    @property
    def generation(self):
        return len(self.generations)

    @property
    def served(self):
        return self.generations[-1] if self.generations else {}

    def serving(self, layers):
        return self if self.generations and layers == self.served else self.adding(layers)

    def adding(self, layers):
        return replace(self, generations=(*self.generations, layers), promised=self.promised | {self.generation + 1})

    def load(self, files, mode):
        tip = resolve(files, self.served)
        brings_error = errors_of(tip) - errors_of(self.served) or failing_keys(tip) - failing_keys(self.served)
        held = (None if tip == self.served or not self.generations
                else "rollback" if self.rolled_back_to
                else "manual" if mode == "manual"
                else "errors" if mode == "clean" and brings_error else None)
        return replace(self if held else self.serving(tip), held=held, tip=tip)

    def roll_back(self, generation, files):
        return replace(self.serving(self.generations[generation - 1]), rolled_back_to=generation).load(files, None)

    def resume(self, files, mode):
        return replace(self, rolled_back_to=None).load(files, mode)

    def naming(self, name, generation):
        names = {other: named for other, named in {**self.names, name: generation}.items() if named}
        return replace(self, names=names, promised=self.promised | set(names.values()))

    def pruned(self):
        return replace(self, promised=frozenset({self.generation, self.rolled_back_to, *self.names.values()} - {None}))
