local story = require("story")
local test, same, raises = story.test, story.same, story.raises

test("scenes are loaded, placed and saved", function(game)
    local world = game:world("scenes")
    same(game:preload("Scene:Village"):wait():info().total, 1)
    local root = world:load(game.stores.Scene:load("Village"))
    same(world:info().roots, { root.id })
    assert(world:instantiate("Scene:Village", { 1, 0, 7 }).components.Transform.position[3] == 7)
    world:save("saves", "Scene:Saved")
    assert(world:drop() and not world:info())
    world:load("Scene:Saved")
    same(#world:query({ "MeshRenderer", named = "Well" }), 2)
end)

test("entities are changed and found", function(game)
    local world = game:world("entities")
    local post = world:spawn({ name = "Post", components = { Transform = {} } })
    local lamp = world:spawn({ parent = post, components = { Transform = {} } })
    assert(tostring(lamp):find("^entity entities/%d+$") and lamp:info().parent == post.id)
    lamp.components.PointLight = { radius = 6 }
    assert(world:query({ "Transform", without = { "PointLight" } })[1] == post)
    post:disable()
    same({ #world:query({ "PointLight" }), #world:query({ "PointLight", disabled = true }) }, { 0, 1 })
    post:enable()
    lamp.components.PointLight = nil
    same({ #world:query({ "PointLight" }), #world:query({ "Transform" }) }, { 0, 2 })
    lamp:move({ parent = 0, position = { 0, 3, 0 } })
    assert(lamp.components.Transform.position[2] == 3)
    same(post:despawn(), 1)
    same(post:info(), nil)
end)

test("rows lock their components until they end or are closed", function(game)
    local world = game:world("rows")
    for _ = 1, 300 do
        world:spawn({ components = { Transform = {} } })
    end
    local position, count = world:query({ "Transform" })[1].components.Transform.position, 0
    for row in world:rows({ "Transform" }, 60) do
        count = count + #row.components.Transform.position
        raises("LOCKED", position.set, position, 1, 5)
    end
    same(count, 900)
    position[1] = 5
    local rows = world:rows({ "Transform" }, 60)
    assert(rows().components.Transform.position[1] == 5)
    rows:close()
    position[1] = 6
    raises("LOCKED", function()
        for _ in world:rows({ "Transform" }, 60) do
            position[1] = 7
        end
    end)
    if not story.is_lua_54 then
        story.collect(game)
    end
    position[1] = 8
    same(position[1], 8)
end)
