"""What the tests of scenes, worlds and references share."""
import json

import yaml
from harness import STORES

SCENES = STORES + """
  Scene: {path: Scenes, extension: .hvescn}
components:
  Health: {defaults: {points: 20}}
  Chest:
    defaults: {slots: 9, sound: ""}
    schema: {properties: {slots: {type: integer, minimum: 1}}}
    files: [sound]
"""


def entry(name, children=(), **components):
    return {"name": name, "components": components, "children": list(children)}


def sub_scene(key):
    return entry(f"A {key}", SceneRoot={"scene_path": f"Scenes/{key}.hvescn"})


def put_scene(game, key, *entries):
    draft = game.write("base/.draft", yaml.safe_dump({"scene": {"entities": list(entries)}}, sort_keys=False))
    (game.folder / "base/Server/Scenes").mkdir(parents=True, exist_ok=True)
    draft.rename(game.folder / f"base/Server/Scenes/{key}.hvescn")


def spawn(daemon, name=None, parent=None, world="w", **components):
    return daemon.ask("ENTITY.SPAWN", world, json.dumps({"name": name, "parent": parent, "components": components}))


def tree(daemon, world, entity):
    """The entity with its children in place, and without ids."""
    found = daemon.json("ENTITY.GET", world, entity)
    assert found.pop("id") == entity
    found.pop("parent")
    return {**found, "children": [tree(daemon, world, child) for child in found["children"]]}
