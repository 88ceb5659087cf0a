"""An asset's page tells a schema's defaults from what a pack set."""
from web import LISTEN


def test_a_default_names_no_pack(game, tab):
    game.write("block.json", {"properties": {"Solid": {"default": True},
                                             "Drops": {"items": {"properties": {"Count": {"default": 1}}}}}})
    game.configure(stores="stores: {Block: {path: Blocks, schema: block.json, typed: true}}")
    game.block("Stone", {"Drops": [{}]})
    tab.open(game.serve(listen=LISTEN), "/assets/Block/Stone")
    tab.lists(".origin", ["base", "default"])
    tab.click('[data-field="Solid"] .origin')
    tab.shows(".history", "The default in the store’s schema")
    tab.click('[data-field="Drops"] .origin')
    tab.shows(".history", "With the schema’s default for Drops[0].Count")
