-- Lets a test look into the running game. It evaluates the expression in the world's file `question`, and prints the
-- value as a line of JSON. The expression can use the functions of `probe`.
local QUESTION = minetest.get_worldpath() .. "/question"
local PLACE = { x = 0, y = 0, z = 0 }

local probe = setmetatable({}, { __index = _G })

-- By name, the path of each file that the engine has accepted for its players.
local media = {}
local add_media = minetest.dynamic_add_media
rawset(minetest, "dynamic_add_media", function(options, callback)
    local is_accepted = add_media(options, callback)
    media[options.filepath:match("[^/]*$")] = is_accepted and options.filepath or nil
    return is_accepted
end)

function probe.media(name)
    return media[name]
end

function probe.item(name)
    return minetest.registered_items[name]
end

-- Places the node, digs it, and picks up what lies there.
function probe.dig(name)
    minetest.set_node(PLACE, { name = name })
    assert(minetest.get_node(PLACE).name == name and minetest.dig_node(PLACE))
    local drops = {}
    for _, object in ipairs(minetest.get_objects_inside_radius(PLACE, 2)) do
        drops[#drops + 1] = object:get_luaentity().itemstring
        object:remove()
    end
    table.sort(drops)
    return table.concat(drops, ", ")
end

function probe.light(name)
    minetest.set_node(PLACE, { name = name })
    return minetest.get_artificial_light(minetest.get_node(PLACE).param1)
end

function probe.craft(method, ...)
    local result, left = minetest.get_craft_result({ method = method, width = 3, items = { ... } })
    return { made = result.item:to_string(), seconds = result.time, left = left.items[1]:to_string() }
end

function probe.status()
    return select(2, minetest.registered_chatcommands.assetd.func("modder", ""))
end

local steps, is_ready = 0, false

minetest.register_globalstep(function()
    steps = steps + 1
    -- The engine starts its map generator in the first step, and may fail if work is waiting for it by then.
    if steps == 3 then
        minetest.forceload_block(PLACE, true)
        minetest.emerge_area(PLACE, PLACE, function() is_ready = true end)
    end
    local file = is_ready and io.open(QUESTION)
    if file then
        local ask = assert(loadstring("return " .. file:read("*a")))
        file:close()
        os.remove(QUESTION)
        io.write(minetest.write_json({ value = setfenv(ask, probe)() }):trim(), "\n")
        io.flush()
    end
end)
