# Quarry, a pack for Luanti's default game. scripts/run-luanti serves it to a real server.
packs: [quarry]

# A pack names its own items by key, and those of other mods in full, as in "default:stick". Only what stands before
# the colon is looked up, so each mod that packs may name is a built-in. The game checks the rest of the name.
stores:
  Item:
    path: Item
    schema: schemas/item.json
    builtin:
      group: {type: mod}
      assetd: {type: mod}
      default: {type: mod}
      bucket: {type: mod}
    fields:
      tiles[]: {file: true}
      inventory_image: {file: true}
      wield_image: {file: true}
      drop[].item: {ref: Item, up_to: ":"}
      drop[].tools[]: {ref: Item, up_to: ":"}

  Recipe:
    path: Recipe
    schema: schemas/recipe.json
    loads_after: [Item]
    fields:
      output: {ref: Item, up_to: ":"}
      grid[][]: {ref: Item, up_to: ":"}
      inputs[]: {ref: Item, up_to: ":"}
      input: {ref: Item, up_to: ":"}
      replacements[][]: {ref: Item, up_to: ":"}
