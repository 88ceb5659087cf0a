-- Reads an asset of the store Recipe into:
--   craft    what minetest.register_craft takes
--   method, width, slots    the inputs, row by row, with "" for an empty slot. Only a shaped recipe has a width
--   named    every stack, item and group that it names
local shapes, names = ...

local function slot(value, place)
    return value == "" and "" or names.ingredient(value, place)
end

local read_rows = shapes.list(shapes.list(slot, 0, 3), 1, 3)

-- The engine wants rows of one length.
local function grid(value, place)
    local rows, width, is_empty = read_rows(value, place), 0, true
    for _, row in ipairs(rows) do
        width, is_empty = math.max(width, #row), is_empty and table.concat(row) == ""
    end
    if is_empty then
        shapes.refuse(place, "must have an ingredient")
    end
    for _, row in ipairs(rows) do
        for column = #row + 1, width do
            row[column] = ""
        end
    end
    return rows
end

local read_pair = shapes.list(names.ingredient, 2, 2)

local function replacement(value, place)
    return { read_pair(value, place)[1], names.item(value[2], place .. "[1]") }
end

-- The engine drops any fraction.
local seconds = shapes.integer(1, 65535)

local read = shapes.asset({ replacements = shapes.list(replacement, 0, 9) }, {
    shaped = {
        members = { output = names.item, count = shapes.count, grid = grid },
        required = { "output", "grid" },
    },
    shapeless = {
        members = { output = names.item, count = shapes.count, inputs = shapes.list(names.ingredient, 1, 9) },
        required = { "output", "inputs" },
    },
    cooking = {
        members = { output = names.item, count = shapes.count, input = names.ingredient, seconds = seconds },
        required = { "output", "input", "seconds" },
    },
    fuel = { members = { input = names.ingredient, seconds = seconds }, required = { "input", "seconds" } },
})

return function(value)
    local asset = read(value)
    local output = asset.output and names.stack(asset.output, asset.count)
    local recipe = {
        craft = {
            type = asset.type,
            output = output,
            recipe = asset.grid or asset.inputs or asset.input,
            replacements = asset.replacements,
            cooktime = asset.type == "cooking" and asset.seconds or nil,
            burntime = asset.type == "fuel" and asset.seconds or nil,
        },
        method = asset.input and asset.type or "normal",
        width = asset.grid and #asset.grid[1] or 0,
        slots = {},
        named = { output },
    }
    for _, row in ipairs(asset.grid or { asset.inputs or { asset.input } }) do
        table.insert_all(recipe.slots, row)
    end
    for _, name in ipairs(recipe.slots) do
        recipe.named[#recipe.named + 1] = name ~= "" and name or nil
    end
    for _, pair in ipairs(asset.replacements or {}) do
        table.insert_all(recipe.named, pair)
    end
    return recipe
end
