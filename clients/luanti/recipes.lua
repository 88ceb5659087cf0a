-- Recipes. All are registered after the mods have loaded, since the engine cannot clear an earlier one by its inputs.
-- None is ever cleared by its output: if any recipe for that item is from load time, the next craft crashes the server.
-- A recipe counts as applied only once the engine has crafted by it, since another may take the same inputs.
local shapes, names, read_definition, report = ...

local TRIAL_MICROSECONDS = 5000
local GRID_WIDTH = 3

local recipes = {}

-- By key in lower case: the key, its `recipe` as the engine has it, the `note` on a newer one that it has not, and the
-- set of items that it was last `tried_with`.
local given = {}
-- Those of `given` that are to be tried, each with whether its success is news.
local untried = {}
-- An item of each group, found when it is first needed.
local examples

local function output_of(recipe)
    return ItemStack(recipe.craft.output or "")
end

-- As the engine lists them: with aliases resolved, and nil for an empty slot.
local function resolved(slots)
    local items = {}
    for index, name in ipairs(slots) do
        items[index] = name ~= "" and ItemStack(name):get_name() or nil
    end
    return items
end

local function is_in_engine(recipe, listed)
    local output, slots = output_of(recipe):get_name(), resolved(recipe.slots)
    listed[output] = listed[output] or minetest.get_all_craft_recipes(output) or {}
    for _, other in ipairs(listed[output]) do
        -- The engine lists a fuel as a way of cooking, which only its empty output tells apart.
        local is_alike = other.method ~= "normal" and recipe.method ~= "normal"
            or other.method == recipe.method and other.width == recipe.width
        if is_alike and other.output == (recipe.craft.output or "") and shapes.same(other.items, slots) then
            return true
        end
    end
    return false
end

-- A recipe that comes or goes may decide the trial of any other that has all its items.
local function doubt_rivals(recipe)
    local items = {}
    for _, name in pairs(resolved(recipe.slots)) do
        items[#items + 1] = not names.group_of(name) and name or nil
    end
    for id, entry in pairs(given) do
        local is_rival = entry.tried_with
        for _, name in ipairs(items) do
            is_rival = is_rival and entry.tried_with[name]
        end
        if is_rival then
            untried[id] = untried[id] or false
        end
    end
end

local function register(recipe)
    minetest.register_craft(recipe.craft)
    doubt_rivals(recipe)
end

-- Clearing takes every recipe that fits the inputs, such as one that asks for a group of them. Those are put back.
local function clear(outdated)
    for _, recipe in ipairs(outdated) do
        minetest.clear_craft({ type = recipe.craft.type, recipe = recipe.craft.recipe })
        doubt_rivals(recipe)
    end
    local listed = {}
    for _, id in ipairs(shapes.sorted_keys(given)) do
        if not is_in_engine(given[id].recipe, listed) then
            register(given[id].recipe)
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

-- For when an item's groups have changed, through which any recipe may win or lose its inputs.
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
        register(entry.recipe)
        given[entry.key:lower()], untried[entry.key:lower()] = entry, is_news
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
local function fault_of(entry)
    local recipe, slots = entry.recipe, {}
    for index, name in ipairs(recipe.slots) do
        local group = names.group_of(name)
        slots[index] = not group and name or example_of(group)
        if not slots[index] then
            return "no item is in the group " .. group
        end
    end
    entry.tried_with = table.key_value_swap(resolved(slots))
    local width = recipe.width > 0 and recipe.width or GRID_WIDTH
    local result = minetest.get_craft_result({ method = recipe.method, width = width, items = slots })
    if result.item:to_string() ~= output_of(recipe):to_string()
        or result.time ~= (recipe.craft.cooktime or recipe.craft.burntime or 0) then
        return ("another recipe takes %s, and %s"):format(table.concat(slots, " "):gsub(" +", " "):trim(),
            describe(result.item, result.time))
    end
end

local function try(entry, is_news)
    local fault, notes = fault_of(entry), { entry.note }
    notes[#notes + 1] = fault and { "refused", fault }
    if #notes == 0 and (is_news or entry.had_fault) then
        report.applied("Recipe", entry.key, entry.recipe.craft.output or "a fuel")
    end
    report.note("Recipe", entry.key, notes)
    entry.had_fault = fault ~= nil
end

-- Tries recipes for a part of a step, the saved ones first. In each trial the engine goes through all of them.
function recipes.step()
    local deadline = minetest.get_us_time() + TRIAL_MICROSECONDS
    for _, is_news in ipairs({ true, false }) do
        for id in pairs(untried) do
            if untried[id] == is_news then
                untried[id] = nil
                try(given[id], is_news)
                if minetest.get_us_time() > deadline then
                    return
                end
            end
        end
    end
end

function recipes.are_tried()
    return next(untried) == nil
end

return recipes
