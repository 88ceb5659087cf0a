# Hearthvale, a small game: its base pack, and two mods. README.md says which file shows which rule.
packs: [{path: base, writable: true}]
mods: [mods]

stores:
  Sound:
    path: Sounds
    schema: schemas/sound.json

  Action:
    path: Actions
    schema: schemas/action.json
    loads_after: [Sound]
    fields:
      Sound: {ref: Sound}
      <Give>.Item: {ref: Item, missing: warn}
      <Sequence>.Steps[]: {contains: Action}

  Loot:
    path: Loot
    schema: schemas/loot.json
    fields:
      Rolls: {merge: replace}
      Rolls.{key}: {ref: Item, missing: warn}

  Block:
    path: Blocks
    schema: schemas/block.json
    indexed: true
    builtin:
      Air: {Solid: false}
      Unknown: {Solid: true, Hardness: 1}
    placeholder: Unknown
    loads_after: [Sound, Loot]
    fields:
      Texture: {file: true}
      Sounds: {merge: by-key}
      Sounds.*.Sound: {ref: Sound}
      Loot: {contains: Loot, mode: inherit-id}
      States.*: {contains: Block, mode: inject-parent}

  Recipe:
    path: Recipes
    schema: schemas/recipe.json
    loads_after: [Item]
    fields:
      Inputs.{key}: {ref: Item}
      Output: {ref: Item}

  Item:
    path: Items
    schema: schemas/item.json
    loads_after: [Block, Action]
    fields:
      Block: {contains: Block, mode: inherit-id-and-parent}
      OnUse: {contains: Action}
      Rarity: {inherit: false}
      Recipe:
        inherit: false
        generates: {store: Recipe, key: "${key}_Recipe", set: {Output: "${key}"}}
      Recipe.Inputs.{key}: {ref: Item}

  Scene: {path: Scenes, extension: .hvescn}

components:
  Chest:
    defaults: {slots: 9, open_sound: ""}
    files: [open_sound]
