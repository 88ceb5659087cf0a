-- With the example game being served:
--
--     LUA_PATH='clients/lua/?.lua;;' lua5.4 clients/lua/example.lua unix:examples/.assetd/assetd.sock
local assetd = require("assetd")

local game = assetd.connect({ address = arg[1], token = os.getenv("ASSETD_TOKEN") })
local Block, Texture = game.stores.Block, game.media.Texture

local granite = Block:get_asset(Block:load("Granite"))
local texture = Texture:load(granite.Texture):wait()
print(("%s is %s, and %d pixels wide"):format(texture:asset_path(), texture:load_state(),
    Texture:get_asset(texture).width))
texture:release()

local world = game:world("lua-example")
local transform = world:load("Scene:Village").components.Transform
local before = transform:clone()
transform.position[1] = 5
print(("The village moved from x = %g to x = %g"):format(before.position[1], transform.position[1]))
before:release()

local changes = game:subscribe("assets:Block")
Block:add_asset("Marble", { Parent = "Granite", Hardness = 4 })
local event = changes:poll(1)
print(event and "Loaded " .. event.loaded[1] or "Marble was there already")

changes:close()
world:drop()
game:close()
