"""The mod of clients/luanti on the real server, with mod security on, and the pack of examples/luanti."""
import copy
import io
import json
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import threading

import pytest
from harness import ASSETD, IS_SANITIZED, PATIENCE, ROOT, assert_no_sanitizer_report
from luanti import Server, free_udp_port, server_program
from PIL import Image

EXAMPLE = ROOT / "examples/luanti"
ALL = "In touch with assetd. The server has all that it serves."
EXCEPT = "In touch with assetd. The server has what it serves, except:"
AWAY = "Out of touch with assetd, so the game may lack any change..."
NO_RULES = "stores: {Item: {path: Item}, Recipe: {path: Recipe}}"
RUBY, MARBLE = "assetd:ruby", "assetd:marble"
PICK = [RUBY, RUBY, RUBY, "", "default:stick", "", "", "default:stick", ""]
ORE_TILE = "item('assetd:ruby_ore').tiles[1]"
COUNT_OF_FUELS = "#minetest.get_all_craft_recipes('')"

plain_only = pytest.mark.skipif(IS_SANITIZED, reason="it tests the mod, which no sanitizer looks at")


class Quarry:
    """A copy of the example, with one port for all its daemons and one world for all its servers."""

    def __init__(self, game, port):
        shutil.copytree(EXAMPLE, game.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".assetd"))
        self.game = game
        self.port = port
        self.world = game.folder / "world"
        self.server = None

    def serve(self):
        return self.game.serve(listen=["unix:s", f"http:127.0.0.1:{self.port}"])

    def start(self, **settings):
        self.stop()
        self.server = Server(self.world, {"assetd.url": f"http://127.0.0.1:{self.port}", **settings})
        return self.server

    def stop(self):
        if self.server and self.server.process.returncode is None:
            self.server.stop()

    def file(self, address):
        store, key = address.split(":")
        return self.game.folder / f"quarry/Server/{store}/{key}.json"

    def save(self, address, value):
        self.game.write(".draft", value).rename(self.file(address))

    def edit(self, address, **members):
        """None removes a member."""
        value = {**json.loads(self.file(address).read_text()), **members}
        self.save(address, {name: member for name, member in value.items() if member is not None})

    def paint(self, name, colour):
        png = io.BytesIO()
        Image.new("RGB", (16, 16), colour).save(png, "PNG")
        return self.game.common(f"Textures/{name}.png", png.getvalue(), "quarry").read_bytes()


@pytest.fixture
def quarry(game):
    # Bound but not listening: a daemon may bind the port too, and nobody else is given it while there is none.
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        quarry = Quarry(game, reserved.getsockname()[1])
        yield quarry
        quarry.stop()


def shapeless(output, *inputs, **more):
    return {"type": "shapeless", "output": output, "inputs": inputs, **more}


def test_a_save_changes_the_drop_and_adds_a_recipe_while_the_daemon_is_killed_and_restarted(quarry):
    daemon = quarry.serve()
    server = quarry.start()
    server.says(ALL)
    assert server.dig("assetd:ruby_ore") == RUBY
    assert server.makes(*PICK) == "assetd:ruby_pick"
    assert server.makes(MARBLE, MARBLE) == ""

    quarry.edit("Item:Ruby_Ore", drop=[{"item": "Ruby", "count": 3}, {"item": "default:cobble"}])
    quarry.save("Recipe:Ruby", shapeless("Ruby", "Marble", "Marble"))
    server.logged("applied: Item:Ruby_Ore: drop\n", "applied: Recipe:Ruby: assetd:ruby\n")
    assert server.dig("assetd:ruby_ore") == "assetd:ruby 3, default:cobble"
    assert server.makes(MARBLE, MARBLE) == RUBY

    daemon.stop(signal.SIGKILL)
    quarry.edit("Item:Ruby_Ore", drop=[{"item": "Ruby", "count": 5}])
    quarry.edit("Recipe:Ruby", count=2)
    quarry.file("Recipe:Ruby_Pick").unlink()
    server.says(AWAY)
    assert "out of touch with assetd, carrying on" in server.log
    assert server.dig("assetd:ruby_ore") == "assetd:ruby 3, default:cobble"
    assert server.makes(MARBLE, MARBLE) == RUBY

    quarry.serve()
    server.says(ALL)
    assert server.dig("assetd:ruby_ore") == "assetd:ruby 5"
    assert server.makes(MARBLE, MARBLE) == "assetd:ruby 2"
    assert server.makes(*PICK) == ""
    assert "Item:Marble" not in server.log and "Recipe:Marble" not in server.log


@plain_only
def test_fields_change_and_go_at_once_and_what_needs_a_restart_is_named(quarry):
    quarry.serve()
    server = quarry.start()
    server.says(ALL)
    assert server.ask("light('assetd:ruby_lamp')") == 12
    server.ask("minetest.override_item('assetd:ruby', {range = 9})")

    quarry.edit("Item:Ruby_Ore", drop=None)
    quarry.edit("Item:Ruby", stack_max=None)
    quarry.edit("Item:Ruby_Lamp", light_source=5)
    quarry.edit("Item:Ruby_Pick", tool_capabilities={"groupcaps": {"cracky": {"times": [None, 4, 0.25]}}})
    server.logged("Item:Ruby_Ore: drop\n", "Item:Ruby: stack_max; connected players must join again to see it\n",
                  "keeps its light until it is placed again", "applied: Item:Ruby_Pick: tool_capabilities")
    assert server.dig("assetd:ruby_ore") == "assetd:ruby_ore"
    assert server.ask("ItemStack('assetd:ruby'):get_stack_max()") == 99
    assert server.ask("item('assetd:ruby').range") == 9, "another mod's override stays"
    assert server.ask("light('assetd:ruby_lamp')") == 5
    digging = "minetest.get_dig_params({cracky = %d}, ItemStack('assetd:ruby_pick'):get_tool_capabilities())"
    assert server.ask(digging % 3)["time"] == 0.25 and not server.ask(digging % 1)["diggable"]

    quarry.save("Item:Dust", {"type": "item"})
    server.logged("needs a restart: Item:Dust: it is new")
    quarry.save("Recipe:Dust", shapeless("Dust", "Marble"))
    quarry.edit("Item:Marble", drop=[{"item": "Dust"}], description="White Marble")
    quarry.edit("Item:Ruby_Pick", type="item")
    quarry.file("Item:Ruby_Lamp").unlink()
    quarry.file("Recipe:Ruby_Lamp").unlink()
    notes = ["needs a restart: Item:Dust: it is new",
             "needs a restart: Item:Marble: drop: assetd:dust is new",
             "needs a restart: Item:Ruby_Lamp: it is removed from the packs, but the game still has it",
             "needs a restart: Item:Ruby_Ore: drop: assetd:dust is new",
             "needs a restart: Item:Ruby_Pick: its type has changed",
             "needs a restart: Recipe:Dust: assetd:dust is new"]
    server.says(EXCEPT, *notes)
    assert [server.log.count(note) for note in notes] == [1] * len(notes)
    assert "applied: Item:Marble: description;" in server.log and "applied: Recipe:Dust" not in server.log
    assert (server.dig(MARBLE), server.makes(MARBLE), server.ask("item('assetd:dust')")) == (MARBLE, "", None)
    assert server.dig("assetd:ruby_lamp") == "assetd:ruby_lamp"

    server = quarry.start()
    server.says(ALL)
    assert server.dig(MARBLE) == server.makes(MARBLE) == "assetd:dust"
    assert server.ask("item('assetd:ruby_pick').type") == "craft" and not server.ask("item('assetd:ruby_lamp')")


@plain_only
def test_recipes_change_and_go_without_a_crash_or_harm_to_others(quarry):
    # The default game has recipes for sticks too, so clearing by output would crash the next craft.
    quarry.save("Recipe:Stick", shapeless("default:stick", "Marble", RUBY))
    quarry.save("Recipe:Any", shapeless("default:stick", "group:marble", "Ruby", count=7))
    quarry.save("Recipe:Burn", {"type": "fuel", "input": "Ruby", "seconds": 2})
    quarry.save("Recipe:Burn_Any", {"type": "fuel", "input": "group:marble", "seconds": 3})
    quarry.save("Recipe:Burn_Marble", {"type": "fuel", "input": "Marble", "seconds": 9})
    quarry.serve()
    server = quarry.start()
    server.says(EXCEPT,
                "not applied: Recipe:Any: another recipe takes assetd:marble assetd:ruby, and makes default:stick",
                "not applied: Recipe:Burn_Any: another recipe takes assetd:marble, and burns for 9 s")
    fuels = server.ask(COUNT_OF_FUELS)

    quarry.file("Recipe:Stick").unlink()
    quarry.file("Recipe:Burn_Marble").unlink()
    quarry.edit("Recipe:Marble", seconds=8, count=4)
    quarry.edit("Recipe:Ruby_Pick", grid=[["bucket:bucket_water", "Ruby"], ["Ruby"]],
                replacements=[["bucket:bucket_water", "bucket:bucket_empty"]])
    server.logged("Recipe:Stick: removed", "Recipe:Burn_Marble: removed", "applied: Recipe:Marble",
                  "applied: Recipe:Ruby_Pick")
    server.says(ALL)
    assert server.makes(MARBLE, RUBY) == "default:stick 7"
    assert server.makes("default:wood") == "default:stick 4"
    assert server.makes(*PICK) == ""
    assert server.craft("bucket:bucket_water", RUBY, "", RUBY) == {
        "made": "assetd:ruby_pick", "seconds": 0, "left": "bucket:bucket_empty"}
    assert server.craft("default:sandstone", method="cooking") == {"made": f"{MARBLE} 4", "seconds": 8, "left": ""}
    assert [server.craft(fuel, method="fuel")["seconds"] for fuel in (RUBY, MARBLE)] == [2, 3]
    assert server.ask("#minetest.get_all_craft_recipes('assetd:ruby_lamp')") == 1, "only what went is put back"
    assert server.ask(COUNT_OF_FUELS) == fuels - 1

    quarry.save("Recipe:Shadowed", shapeless("Ruby", "default:tree"))
    quarry.edit("Recipe:Ruby_Lamp", inputs=["Ruby", "default:glas"])
    quarry.edit("Recipe:Ruby_Pick", count=2)
    quarry.edit("Item:Marble", groups={"cracky": 3})
    server.says(EXCEPT, "not applied: Recipe:Any: no item is in the group marble",
                "not applied: Recipe:Burn_Any: no item is in the group marble",
                "not applied: Recipe:Ruby_Lamp: the game has no item default:glas",
                "not applied: Recipe:Ruby_Pick: assetd:ruby_pick is a tool, so its count must be 1",
                "not applied: Recipe:Shadowed: another recipe takes default:tree, and makes default:wood 4")
    assert "] applied: Recipe:Shadowed" not in server.log
    assert server.makes(RUBY, "default:glass") == "assetd:ruby_lamp 2"

    quarry.save("Recipe:Rival", {"type": "cooking", "output": "Ruby", "input": "default:sandstone", "seconds": 1})
    server.logged("not applied: Recipe:Marble: another recipe takes default:sandstone, and makes assetd:ruby in 1 s")


@plain_only
def test_a_saved_texture_is_applied_and_a_start_needs_no_daemon(quarry):
    daemon = quarry.serve()
    server = quarry.start()
    server.says(ALL)
    assert server.texture(ORE_TILE) == (EXAMPLE / "quarry/Common/Textures/Ruby_Ore.png").read_bytes()
    green = quarry.paint("Ruby_Ore", "green")
    server.logged("applied: Item:Ruby_Ore: tiles; connected players must join again")
    assert server.texture(ORE_TILE) == green

    quarry.game.common("Textures/Ruby_Ore.png", green[:40], "quarry")
    quarry.edit("Item:Ruby", inventory_image="Textures/Blue #1 é.png")
    server.says(EXCEPT, "not applied: Item:Ruby: inventory_image: Textures/Blue #1 é.png: no pack has this file",
                "not applied: Item:Ruby_Ore: tiles: Textures/Ruby_Ore.png: it is not a whole PNG file")
    assert server.texture(ORE_TILE) == green and "applied: Item:Ruby: inventory_image;" not in server.log
    blue = quarry.paint("Blue #1 é", "blue")
    quarry.paint("Ruby_Ore", "green")
    quarry.save("Item:Dust", {"type": "item", "inventory_image": "Textures/Dust.png"})
    grey = quarry.paint("Dust", "grey")
    server.says(EXCEPT, "needs a restart: Item:Dust: it is new")
    assert server.texture("item('assetd:ruby').inventory_image") == blue

    daemon.stop(signal.SIGKILL)
    lamp = server.ask("media(item('assetd:ruby_lamp').tiles[1])")
    quarry.stop()
    quarry.game.write(lamp, "damaged")
    server = quarry.start()
    server.says(AWAY, "waiting: Item:Ruby_Lamp: tiles: Textures/Ruby_Lamp.png: it has not been fetched")
    assert "registered 6 items from what was last kept" in server.log
    assert server.dig("assetd:ruby_ore") == RUBY and server.makes(*PICK) == "assetd:ruby_pick"
    assert (server.texture(ORE_TILE), server.texture("item('assetd:dust').inventory_image")) == (green, grey)
    assert len(list((quarry.world / "assetd/textures").iterdir())) == 5, "those that nothing uses are removed"

    red = quarry.paint("Ruby_Ore", "red")
    quarry.serve()
    server.says(ALL)
    assert server.texture(ORE_TILE) == red and server.texture("item('assetd:ruby_lamp').tiles[1]")


@plain_only
def test_each_version_of_the_index_of_kept_textures_opens(quarry):
    samples, index = ROOT / "tests/formats", quarry.world / "assetd/textures.json"
    picture = quarry.game.common("Textures/Ruby_Ore.png", (samples / "texture.png").read_bytes(), "quarry").read_bytes()
    daemon = quarry.serve()
    quarry.start().says(ALL)
    quarry.stop()
    daemon.stop()
    assert (samples / f"luanti-textures-{json.loads(index.read_text())['assetd_textures']}.json").is_file()
    for sample in samples.glob("luanti-textures-*.json"):
        index.write_bytes(sample.read_bytes())
        server = quarry.start()
        server.logged("items from what was last kept")
        assert server.texture(ORE_TILE) == picture
        quarry.stop()


@plain_only
def test_a_first_start_without_the_daemon_says_so_and_a_confined_token_is_enough(quarry):
    quarry.game.write("admin.token", "all")
    quarry.game.write("game.token", "some")
    rules = (EXAMPLE / "assetd.yaml").read_text() + "require_token: true\ntoken_file: admin.token\n"
    rights = "tokens: {game: {file: game.token, read: {stores: [Item, Recipe], files: %s}}}\n"
    quarry.game.write("assetd.yaml", rules + rights % "false")
    server = quarry.start(**{"assetd.start_seconds": 0.1, "assetd.token": "some"})
    server.says(AWAY)
    assert "registered no items" in server.log

    daemon = quarry.serve()
    server.logged("needs a restart: Item:Ruby: it is new", "textures cannot be fetched: ")
    server.until(lambda: server.status().startswith(f"{EXCEPT}\ntextures cannot be fetched: "))
    quarry.game.write(".draft", rules + rights % "true").rename(quarry.game.folder / "assetd.yaml")
    server.until(lambda: "fetched" not in server.status())
    assert len(list((quarry.world / "assetd/textures").iterdir())) == 5

    quarry.stop()
    daemon.stop()
    (quarry.world / "assetd/items.json").unlink()
    quarry.start(**{"assetd.start_seconds": 0.1}).logged("registered no items")
    assert len(list((quarry.world / "assetd/textures").iterdir())) == 5, "the items that use them are not known"


@plain_only
def test_without_the_right_to_http_the_mod_names_the_setting(quarry):
    server = quarry.start(**{"secure.http_mods": ""})
    server.process.communicate(timeout=PATIENCE)
    assert "add assetd to secure.http_mods" in server.log


@plain_only
def test_the_daemon_explains_a_typo_and_the_game_keeps_the_last_good_value(quarry):
    quarry.serve()
    server = quarry.start()
    server.says(ALL)
    quarry.edit("Item:Ruby_Ore", drop=[{"item": "Rubby"}])
    quarry.edit("Item:Ruby", stack_max="many")
    quarry.edit("Recipe:Ruby_Lamp", inputs=["Ruby", "defualt:glass"])
    server.says(ALL, "assetd says: 3 assets serve...", "assetd says: 3 assets have...")
    assert server.dig("assetd:ruby_ore") == RUBY and "applied" not in server.log
    report = quarry.game.run("check").stdout
    assert re.search(r'Ruby_Ore.json:1:\d+: error: .*"Rubby".*did you mean "Ruby"', report), report
    assert re.search(r'Ruby_Lamp.json:1:\d+: error: .*did you mean "default"', report), report
    assert re.search(r'Ruby.json:1:\d+: error: .*stack_max', report), report


# Between them, these have every member of the schemas.
WHOLE = [
    ("Item", {"type": "node", "description": "A", "groups": {"a": 1}, "inventory_image": "Textures/Ruby.png",
              "wield_image": "Textures/Ruby.png", "stack_max": 5, "range": 2.5, "light_source": 1,
              "tiles": ["Textures/Marble.png"], "drawtype": "plantlike", "paramtype": "light", "paramtype2": "facedir",
              "use_texture_alpha": "clip", "walkable": False, "pointable": True, "diggable": True, "climbable": True,
              "buildable_to": True, "sunlight_propagates": True, "is_ground_content": False, "damage_per_second": 1,
              "drop": [{"item": "Ruby", "count": 2, "rarity": 2, "tools": ["Ruby_Pick"]}], "Tags": {"A": ["B"]}}),
    ("Item", {"type": "tool", "tool_capabilities": {
        "full_punch_interval": 1, "max_drop_level": 1, "punch_attack_uses": 1, "damage_groups": {"fleshy": 1},
        "groupcaps": {"cracky": {"times": [1, None], "uses": 1, "maxlevel": 1}}}}),
    ("Recipe", {"type": "shaped", "output": "Ruby", "count": 2, "grid": [["Ruby", ""], ["group:wood"]],
                "replacements": [["Ruby", "Marble"]], "Tags": {}}),
    ("Recipe", {"type": "shapeless", "output": "Ruby", "inputs": ["Marble", "Marble"]}),
    ("Recipe", {"type": "cooking", "output": "Ruby", "input": "Marble", "seconds": 1}),
    ("Recipe", {"type": "fuel", "input": "Marble", "seconds": 1}),
]
TYPOS = [None, True, 0, -1, 1.5, 15, 256, 65535, 65536, 1e300, "", "3", "Ruby", "Ruby 3", "Nope", "group:wood", "tool",
         "fuel", ":", "a\0b", "é" * 40000, "Textures/Marble.png", [], {}, [[]], [None], ["Ruby"], {"a": 1}, {"a b": 1},
         json.loads("[" * 100 + "]" * 100)]


def places_in(value):
    for step in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        if step != "Tags":
            yield value, step
            yield from places_in(value[step])


def with_a_typo(chance, whole):
    value = copy.deepcopy(whole)
    holder, step = chance.choice(list(places_in(value)))
    if chance.random() < 0.85:
        holder[step] = chance.choice(TYPOS)
    elif isinstance(holder, dict) and chance.random() < 0.5:
        holder[step + "s"] = holder.pop(step)
    else:
        del holder[step]
    return value


@plain_only
def test_without_schemas_the_mod_refuses_what_they_would_and_the_server_lives(quarry):
    for store in "Item", "Recipe":
        members = json.loads((EXAMPLE / f"schemas/{store.lower()}.json").read_text())["properties"]
        assert set(members) == {member for each, whole in WHOLE if each == store for member in whole}
    chance = random.Random(1)
    cases = {f"{store}:Case{number}": whole for number, (store, whole) in enumerate(WHOLE * 60)}
    quarry.game.write("rules.yaml", (EXAMPLE / "assetd.yaml").read_text())
    quarry.game.write("assetd.yaml", f"packs: [quarry]\nwatch: off\n{NO_RULES}")
    for address, whole in cases.items():
        quarry.save(address, whole)
    quarry.save("Item:Bad name", {"type": "item"})
    quarry.save("Item:Long", {"type": "item", "é" * 40000: 1})
    daemon = quarry.serve()
    server = quarry.start()
    server.logged("not applied: Item:Bad name: Luanti allows only letters, digits and _", "éé...\n")

    for address, whole in cases.items():
        quarry.save(address, with_a_typo(chance, whole))
    quarry.save("Recipe:Last", shapeless("Ruby", "Ruby_Lamp"))
    quarry.edit("Item:Marble", drop=[])
    daemon.ask("RELOAD")
    failing = set(re.findall(r"(Case\d+)\.json:\d+:\d+: error", quarry.game.run("check", "-c", "rules.yaml").stdout))
    assert 200 < len(failing) < len(cases) - 20

    def refused():
        server.until(lambda: server.makes("assetd:ruby_lamp") == RUBY and server.dig(MARBLE) == ""
                     and server.status().startswith(EXCEPT))
        return set(re.findall(r"not applied: \w+:(Case\d+): (?!another recipe)", server.log))

    assert refused() == failing
    server = quarry.start()
    assert refused() == failing


@plain_only
def test_one_script_starts_both_on_loopback_and_stops_both(quarry):
    server_program()
    game_port = free_udp_port()
    script = subprocess.Popen([ROOT / "scripts/run-luanti", str(game_port), str(quarry.port)], text=True,
                              env={**os.environ, "WORLD": quarry.world, "ASSETD": os.path.abspath(ASSETD)},
                              stderr=subprocess.PIPE)
    watchdog = threading.Timer(PATIENCE, script.terminate)
    watchdog.start()
    log = ""
    for line in script.stderr:
        log += line
        if "[assetd] in touch with assetd" in line:
            script.terminate()
    # The pipe has ended, so all that wrote to it have.
    watchdog.cancel()
    script.communicate()
    assert_no_sanitizer_report(log)
    assert script.returncode == 0, log
    for text in ("registered 5 items from assetd", f"listening on 127.0.0.1:{game_port}", "Server: Shutting down",
                 f"ready: listening on http:127.0.0.1:{quarry.port}\n", "stopping on SIGTERM"):
        assert text in log
