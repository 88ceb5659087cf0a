local assetd = require("assetd")
local story = require("story")
local test, same, raises = story.test, story.same, story.raises

local function new_transform(game)
    local entity = game:world("main"):spawn({ components = { Transform = { position = { 1, 2, 3 } } } })
    return entity.components.Transform, entity
end

local function base_of(proxy)
    return tostring(proxy):match("%S+")
end

test("a write goes through, and a clone is independent", function(game)
    local transform, entity = new_transform(game)
    local clone = transform:clone()
    transform.position[1] = 5
    clone.position[2] = 7
    same(entity:info().components.Transform.position, { 5, 2, 3 })
    same(clone.position:plain(), { 1, 7, 3 })
    transform.position = clone.position
    same(transform.position[2], 7)
end)

test("a write of the wrong type changes nothing", function(game)
    local transform = new_transform(game)
    raises("INVALID", function() transform.position[1] = "far" end)
    raises("INVALID", function() game:new("Transform").position = false end)
    raises("INVALID", function() game:set_resource("place", {}, "Transform").position = false end)
    same(transform.position[1], 1)
end)

test("indexes count from 1", function(game)
    local list = game:set_resource("list", { "a", "b" })
    list[#list + 1] = "c"
    same({ list[1], list[3], #list, list:len() }, { "a", "c", 3, 3 })
    assert(list[0] == nil and list[-1] == nil and list[4] == nil and list[1.5] == nil)
    raises("USAGE", function() list[0] = "z" end)
    raises("NOPATH", function() list[9] = "z" end)
end)

test("proxies can be walked", function(game)
    local value = game:set_resource("walk", { list = { 10, false, 30 }, name = "x" })
    local function gather(...)
        local all = {}
        for key, member in ... do
            all[key] = member
        end
        return all
    end
    same(gather(value:pairs()), value:plain())
    same(gather(value.list:ipairs()), { 10, false, 30 })
    same(gather(value.list:pairs()), { 10, false, 30 })
    if story.is_lua_54 then
        same(gather(pairs(value)), value:plain())
        same(gather(ipairs(value.list)), { 10, false, 30 })
    end
end)

test("members of any name are reachable", function(game)
    local value = game:set_resource("names", {})
    for _, name in ipairs({ "clone", "get", "a.b", 'say "hi"', "back\\slash", "line\n", "é\194\173", "1", "", "*" }) do
        value[name] = { name }
        same(value:get(name)[1], name)
        same(value:plain()[name], { name })
    end
    assert(type(value.clone) == "function")
end)

test("values survive a round trip", function(game)
    local text = '{"a":[],"b":{},"c":null,"d":9007199254740991,"e":0.30000000000000004,"f":[null,false]}'
    game:call("RESOURCE.SET", "first", text)
    local first = game:resource("first")
    local second = game:set_resource("second", first:plain())
    same(game:call("REF.GET", "resource:second", "."), text)
    assert(first.c == assetd.null and first.absent == nil and first.d == 2 ^ 53 - 1)
    second:assign({ assetd.array(), {}, assetd.raw("2.0"), 2.0, 2 })
    same(game:call("REF.GET", "resource:second", "."), story.is_lua_54 and "[[],{},2.0,2.0,2]" or "[[],{},2.0,2,2]")
end)

test("what JSON cannot hold is refused", function(game)
    local value, loop = game:set_resource("strict", {}), {}
    loop.again = loop
    for _, wrong in ipairs({ 0 / 0, math.huge, print, loop, { 1, nil, 3 }, { 1, name = 2 }, { [2] = 1 } }) do
        raises("USAGE", value.set, value, "member", wrong)
    end
    raises("USAGE", function() value.member = nil end)
    same(value:plain(), {})
end)

test("a removed target raises its code", function(game)
    local transform, entity = new_transform(game)
    local position = transform.position
    entity:despawn()
    assert(tostring(raises("GONE", function() return position[1] end)):find("GONE"))
    raises("GONE", function() position[1] = 0 end)
    local outer = game:set_resource("outer", { inner = { 1 } })
    local inner = outer.inner
    outer:assign({})
    raises("NOPATH", function() return inner[1] end)
    game:remove_resource("outer")
    raises("GONE", outer.plain, outer)
end)

test("a clone is released once, and not by its parts", function(game)
    local clone = new_transform(game):clone()
    local position, base = clone.position, base_of(clone)
    position:release()
    same(position[1], 1)
    clone:release()
    clone:release()
    raises("GONE", function() return position[1] end)
    raises("GONE", game.call, game, "REF.GET", base, ".")
end)

test("a clone is collected with the last of its parts", function(game)
    local kept = { new_transform(game):clone().position }
    local base = base_of(kept[1])
    story.collect(game)
    same(kept[1][1], 1)
    kept[1] = nil
    story.collect(game)
    raises("GONE", game.call, game, "REF.GET", base, ".")
end)

if story.is_lua_54 then
    test("a clone is closed with its block", function(game)
        local clone = new_transform(game):clone()
        story.run_on_54("local clone <close> = ...", clone)
        raises("GONE", game.call, game, "REF.GET", base_of(clone), ".")
    end)
end
