-- Reads an asset of the store Item into what minetest.register_item takes. Its textures are still paths.
local shapes, names = ...

local texture = shapes.text(4096, "^Textures/.*%.png$", "a path such as Textures/Stone.png")
local ratings = shapes.by_group(shapes.integer(-32767, 32767))
local seconds = shapes.number(0, 65535)
local level, uses = shapes.integer(0, 255), shapes.integer(0, 65535)

local read_capabilities = shapes.record({
    full_punch_interval = seconds,
    max_drop_level = level,
    punch_attack_uses = uses,
    damage_groups = ratings,
    groupcaps = shapes.by_group(shapes.record({
        times = shapes.list(shapes.or_null(seconds), 0, 16),
        uses = uses,
        maxlevel = level,
    }, { "times" })),
})

-- register_tool derives punch_attack_uses, but override_item does not, and a save must give what a restart gives.
local function capabilities(value, place)
    local tool = read_capabilities(value, place)
    for _, group in ipairs(shapes.sorted_keys(tool.groupcaps or {})) do
        local cap = tool.groupcaps[group]
        if not tool.punch_attack_uses and (cap.uses or 0) > 0 and (cap.maxlevel or 0) > 0 then
            tool.punch_attack_uses = math.min(cap.uses * 3 ^ (cap.maxlevel - 1), 65535)
        end
    end
    return tool
end

local read_drops = shapes.list(shapes.record({
    item = names.item,
    count = shapes.count,
    rarity = shapes.count,
    tools = shapes.list(names.item, 1, 64),
}, { "item" }), 0, 64)

local function drop(value, place)
    local entries = {}
    for index, entry in ipairs(read_drops(value, place)) do
        local stack = names.stack(entry.item, entry.count)
        entries[index] = { items = { stack }, rarity = entry.rarity, tools = entry.tools }
    end
    return { items = entries }
end

return shapes.asset({
    description = shapes.text(4000, "", "a text of at most 1,000 characters"),
    groups = ratings,
    inventory_image = texture,
    wield_image = texture,
    range = shapes.number(0, 100),
    light_source = shapes.integer(0, minetest.LIGHT_MAX),
    tool_capabilities = capabilities,
}, {
    tool = { members = {} },
    item = { members = { stack_max = shapes.count } },
    node = {
        members = {
            stack_max = shapes.count,
            tiles = shapes.list(texture, 1, 6),
            drawtype = shapes.one_of("normal", "glasslike", "allfaces", "plantlike", "firelike", "airlike"),
            paramtype = shapes.one_of("none", "light"),
            paramtype2 = shapes.one_of("none", "facedir"),
            use_texture_alpha = shapes.one_of("opaque", "clip", "blend"),
            walkable = shapes.boolean,
            pointable = shapes.boolean,
            diggable = shapes.boolean,
            climbable = shapes.boolean,
            buildable_to = shapes.boolean,
            sunlight_propagates = shapes.boolean,
            is_ground_content = shapes.boolean,
            damage_per_second = shapes.integer(0, 65535),
            drop = drop,
        },
    },
})
