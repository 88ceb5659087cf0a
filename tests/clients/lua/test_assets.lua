local story = require("story")
local test, same, raises = story.test, story.same, story.raises

local BUMPS = "Textures/Bumps.png"

local function references(game, id)
    return game:json("MEDIA.INFO", id).references
end

test("a texture loads", function(game)
    local Texture = game.media.Texture
    local handle = Texture:load(BUMPS):wait()
    same({ handle:is_loaded(), handle:load_state(), handle:asset_path() }, { true, "loaded", BUMPS })
    same(Texture:get_asset(handle).width, 2)
    same({ handle:read(), handle:read(4, 2) }, { ("\255\0\0\255"):rep(2), "\255\0" })
    raises("USAGE", Texture.load, BUMPS)
    raises("READONLY", function() Texture:get_asset(handle).width = 3 end)
end)

test("a missing file fails", function(game)
    local handle = game.media.Texture:load("Textures/Absent.png")
    raises("FAILED", handle.wait, handle)
    same({ handle:is_loaded(), handle:load_state() }, { false, "failed" })
end)

test("media can be added", function(game)
    local Texture = game.media.Texture
    local handle = Texture:add_asset("Made/Up.png", game:call("FILE.GET", BUMPS), { pixels = true }):wait()
    same({ handle:asset_path(), Texture:get_asset(handle).height }, { "Made/Up.png", 1 })
end)

test("a handle of another type is refused", function(game)
    local media, Block = game.media, game.stores.Block
    local mesh, stone = media.Mesh:load("Models/Hero.glb::Mesh_0"):wait(), Block:load("Stone")
    assert(raises("WRONGTYPE", media.Texture.get_asset, media.Texture, mesh).message:find("Texture.*Mesh"))
    raises("WRONGTYPE", media.Texture.get_asset, media.Texture, stone)
    raises("WRONGTYPE", Block.get_asset, Block, mesh)
    raises("WRONGTYPE", Block.get_asset, Block, game.stores.Item:load("Stone"))
    raises("WRONGTYPE", Block.get_asset, Block, "Stone")
    raises("WRONGTYPE", function() media.Material:load("Models/Hero.glb::Mesh_0"):wait() end)
    raises("WRONGTYPE", media.Audio.load, media.Audio, "Refused.png")
    same(references(game, game:call("MEDIA.FIND", "Refused.png")), 0)
end)

test("handles are released by hand, by their block, and as garbage", function(game)
    local Raw = game.media.Raw
    local handles = { Raw:load("Counted"), Raw:load("Counted"), Raw:load("Counted") }
    local id = handles[1].id
    handles[1]:release()
    handles[1]:release()
    same(references(game, id), 2)
    raises("GONE", handles[1].load_state, handles[1])
    handles[1], handles[2] = nil, nil
    story.collect(game)
    same(references(game, id), 1)
    if story.is_lua_54 then
        story.run_on_54("local handle <close> = ...", handles[3])
        same(references(game, id), 0)
    end
end)

test("a handle beyond 14 digits is sent whole", function(game)
    same(game:call("ECHO", 2 ^ 53 - 1), "9007199254740991")
end)

test("a batch loads files of any type", function(game)
    local batch = game:batch({ BUMPS, "Models/Hero.glb" })
    batch:add({ "Absent.wav" })
    same({ batch:wait():progress() == 1, batch:is_loaded(), batch:info().failed[1].path }, { true, true, "Absent.wav" })
end)

test("a store looks up by key, index and tag", function(game)
    local Block = game.stores.Block
    same(Block:get(Block:index_of("Stone")), Block:get("stone"))
    same(Block:tagged("Type=Rock"), { "Granite", "Stone" })
    same(Block:get("Absent"), nil)
    raises("ERR", function() game.stores.Blok:load("Stone"):is_loaded() end)
end)

test("keys are found by a filter", function(game)
    same(game:find("Block", "@.Hardness == 3"), { "Granite", "Stone" })
    assert(#game:find("Block", "@.Hardness > 3") == 0)
    raises("ERR", game.find, game, "Blok", "@.Hardness")
end)

test("a store's handle follows its key", function(game)
    local Block = game.stores.Block
    local slate = Block:load("Slate")
    same({ slate:is_loaded(), slate:load_state(), slate:asset_path() }, { false, "failed", "Block:Slate" })
    raises("INVALID", Block.add_asset, Block, "Slate", { Hardness = "very" })
    assert(Block:add_asset("Slate", { Parent = "Stone" }):is_loaded() and slate:is_loaded())
    Block:get_asset(Block:load("Stone")).Hardness = 9
    same(Block:get_asset(slate).Hardness, 9)
end)
