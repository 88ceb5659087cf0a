-- Recipes. All are registered after the mods have loaded, since the engine cannot clear an earlier one by its inputs.
-- None is ever cleared by its output: if any recipe for that item is from load time, the next craft crashes the server.
-- A recipe counts as applied only once the engine has crafted by it, since another may take the same inputs.
local shapes, names, read_definition, report = ...

local TRIAL_MICROSECONDS = 5000
local GRID_WIDTH = 3

local recipes = {}

-- By key in lower case: the key, its `recipe` as the engine has it, and the `note` on a newer one that it has not.
local given = {}
-- Those of `given` that are to be tried, each with whether its success is news.
local untried = {}
-- An item of each group, found when it is first needed.
local examples

local function output_of(recipe)
    return ItemStack(recipe.craft.output or "")
end

local function is_in_engine(recipe, listed)
    local output = output_of(recipe):get_name()
    listed[output] = listed[output] or minetest.get_all_craft_recipes(output) or {}
    local slots = {}
    for index, name in ipairs(recipe.slots) do
        slots[index] = name ~= "" and ItemStack(name):get_name() or nil
    end
    for _, other in ipairs(listed[output]) do
        if other.method == recipe.method and (other.method ~= "normal" or other.width == recipe.width)
            and other.output == (recipe.craft.output or "") and shapes.same(other.items, slots) then
            return true
        end
    end
    return false
end

-- Clearing takes every recipe that fits the inputs, such as one that asks for a group of them. Those are put back.
local function clear(outdated)
    for _, recipe in ipairs(outdated) do
        minetest.clear_craft({ type = recipe.craft.type, recipe = recipe.craft.recipe })
    end
    local listed = {}
    for _, id in ipairs(shapes.sorted_keys(given)) do
        if not is_in_engine(given[id].recipe, listed) then
            minetest.register_craft(given[id].recipe.craft)
        end
    end
end

-- The recipe, or nil and the note that says why the game cannot have it.
local function read(value)
    local is_read, recipe = pcall(read_definition, value)
    if not is_read then
        return nil, { "refused", recipe }
    end
    local kind, why = names.first_fault(recipe.named)
    return not kind and recipe or nil, kind and { kind, why }
end

-- Any recipe may win or lose its inputs through a change to another, or to an item's groups.
function recipes.doubt_all()
    examples = nil
    for id in pairs(given) do
        untried[id] = untried[id] or false
    end
end

function recipes.update(view, keys, is_news)
    local outdated, fresh, removed = {}, {}, {}
    for _, key in ipairs(keys) do
        local id, value, recipe, note = key:lower(), view:get(key), nil, nil
        local old = given[id]
        if value ~= nil then
            recipe, note = read(value)
        end
        if old and (note or shapes.same(recipe, old.recipe)) then
            old.key, old.note, untried[id] = key, note, untried[id] or false
        else
            outdated[#outdated + 1] = old and old.recipe
            fresh[#fresh + 1] = recipe and { key = key, recipe = recipe }
            removed[#removed + 1] = old and not recipe and key or nil
            given[id], untried[id] = nil, nil
            report.note("Recipe", key, { note })
        end
    end
    if #outdated > 0 then
        clear(outdated)
    end
    for _, key in ipairs(removed) do
        report.applied("Recipe", key, "removed")
    end
    for _, entry in ipairs(fresh) do
        minetest.register_craft(entry.recipe.craft)
        given[entry.key:lower()], untried[entry.key:lower()] = entry, is_news
    end
    if #outdated + #fresh > 0 then
        recipes.doubt_all()
    end
end

local function example_of(group)
    if not examples then
        examples = {}
        for name, definition in pairs(minetest.registered_items) do
            for each, rating in pairs(definition.groups or {}) do
                if rating ~= 0 and name ~= "" and (not examples[each] or name < examples[each]) then
                    examples[each] = name
                end
            end
        end
    end
    return examples[group]
end

local function describe(stack, seconds)
    if stack:is_empty() then
        return ("burns for %d s"):format(seconds)
    end
    return "makes " .. stack:to_string() .. (seconds > 0 and (" in %d s"):format(seconds) or "")
end

-- Why the engine does not craft as the recipe says, if it does not.
local function try(recipe)
    local slots = {}
    for index, name in ipairs(recipe.slots) do
        local group = names.group_of(name)
        slots[index] = not group and name or example_of(group)
        if not slots[index] then
            return "no item is in the group " .. group
        end
    end
    local width = recipe.width > 0 and recipe.width or GRID_WIDTH
    local result = minetest.get_craft_result({ method = recipe.method, width = width, items = slots })
    if result.item:to_string() ~= output_of(recipe):to_string()
        or result.time ~= (recipe.craft.cooktime or recipe.craft.burntime or 0) then
        return ("another recipe takes %s, and %s"):format(table.concat(slots, " "):gsub(" +", " "):trim(),
            describe(result.item, result.time))
    end
end

-- Tries recipes for a part of a step. Each trial goes through all of them in the engine.
function recipes.step()
    local deadline = minetest.get_us_time() + TRIAL_MICROSECONDS
    for id, is_news in pairs(untried) do
        local entry = given[id]
        local fault, notes = try(entry.recipe), { entry.note }
        notes[#notes + 1] = fault and { "refused", fault }
        if not fault and not entry.note and (is_news or entry.had_fault) then
            report.applied("Recipe", entry.key, entry.recipe.craft.output or "a fuel")
        end
        report.note("Recipe", entry.key, notes)
        untried[id], entry.had_fault = nil, fault ~= nil
        if minetest.get_us_time() > deadline then
            return
        end
    end
end

function recipes.are_tried()
    return next(untried) == nil
end

return recipes
