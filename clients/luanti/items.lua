-- Nodes, tools and plain items. They are registered while mods load, and after that only their fields change:
-- the engine accepts a later registration, but may die of it.
local shapes, names, read_definition, textures, report = ...

local REGISTER = { node = minetest.register_node, item = minetest.register_craftitem, tool = minetest.register_tool }
local LIGHT_FIELDS = { light_source = true, paramtype = true, sunlight_propagates = true }

local items = {}

-- By name, the definition that the engine was last given. It has a copy, which other mods may override.
local given = {}

-- Puts the game's name in the place of each texture's path. A field with a texture that is not to be had stays as it
-- is in `old`, if that is given.
local function name_textures(key, definition, notes, old)
    for _, field in ipairs({ "inventory_image", "wield_image", "tiles" }) do
        local is_list, named, is_whole = field == "tiles", {}, true
        for index, path in ipairs(is_list and definition.tiles or { definition[field] }) do
            local name, kind, why = textures.name_of(path, key)
            notes[#notes + 1] = kind and { kind, ("%s: %s: %s"):format(field, path, why) }
            named[index], is_whole = name, is_whole and not kind
        end
        if old and not is_whole then
            definition[field] = old[field]
        elseif named[1] then
            definition[field] = is_list and named or named[1]
        end
    end
end

-- The name and the definition. Nothing if the asset is no item, and then perhaps a note.
local function read(key, value, notes)
    if value == nil or shapes.same(value, { type = "mod" }) then
        return
    end
    local name, is_read, definition = names.of_key(key), pcall(read_definition, value)
    if not name then
        notes[#notes + 1] = { "refused", "Luanti allows only letters, digits and _ in a name, so rename the file" }
    elseif not is_read then
        notes[#notes + 1] = { "refused", definition }
    else
        return name, definition
    end
end

-- Has the textures fetched, so that they are there when the item is registered.
function items.prepare(key, value)
    local name, definition = read(key, value, {})
    if name then
        name_textures(key, definition, {})
    end
end

-- Only while mods load. What it leaves undone is noted by the first update, when all mods have their items.
function items.register(key, value)
    local name, definition = read(key, value, {})
    if name then
        name_textures(key, definition, {})
        REGISTER[definition.type](name, table.copy(definition))
        given[name] = definition
    end
    return name ~= nil
end

local function fault_of_drop(drop)
    local named = {}
    for _, entry in ipairs(drop and drop.items or {}) do
        table.insert_all(named, entry.items)
        table.insert_all(named, entry.tools or {})
    end
    return names.first_fault(named)
end

local function changed_fields(old, new)
    local changed = {}
    for _, definition in ipairs({ old, new }) do
        for field in pairs(definition) do
            changed[field] = not shapes.same(old[field], new[field]) or nil
        end
    end
    return shapes.sorted_keys(changed)
end

local function override(key, name, definition)
    local fields = changed_fields(given[name], definition)
    if #fields == 0 then
        return
    end
    local copy, is_sent, is_light = table.copy(definition), false, false
    for _, field in ipairs(fields) do
        -- override_item only merges, so it could not remove a field.
        rawset(minetest.registered_items[name], field, copy[field])
        is_sent = is_sent or field ~= "drop"
        is_light = is_light or LIGHT_FIELDS[field] and definition.type == "node"
    end
    minetest.override_item(name, {})
    given[name] = definition
    if is_sent then
        report.outdate_clients()
    end
    report.applied("Item", key, table.concat(fields, ", ")
        .. (is_sent and "; connected players must join again to see it" or "")
        .. (is_light and "; a node in the world keeps its light until it is placed again" or ""))
    return table.indexof(fields, "groups") > 0
end

local function update(key, value, notes)
    local name, definition = read(key, value, notes)
    local old = given[names.of_key(key) or ""]
    if not name then
        notes[1] = notes[1] or old and { "restart", "it is removed from the packs, but the game still has it" }
    elseif not old or old.type ~= definition.type then
        -- Its textures are fetched now, so that the restart needs no daemon.
        name_textures(key, definition, notes)
        notes[#notes + 1] = { "restart", old and "its type has changed" or "it is new" }
    elseif not rawget(minetest.registered_items, name) then
        notes[#notes + 1] = { "refused", "another mod has unregistered it" }
    else
        name_textures(key, definition, notes, old)
        local kind, why = fault_of_drop(definition.drop)
        if kind then
            notes[#notes + 1] = { kind, "drop: " .. why }
            definition.drop = not fault_of_drop(old.drop) and old.drop or nil
        end
        return override(key, name, definition)
    end
end

-- Brings the game as near to the view as it can come without a restart, for these keys.
-- Says whether an item's groups have changed.
function items.update(view, keys)
    -- First, since one item's drop may name another that is new.
    for _, key in ipairs(keys) do
        local name = names.of_key(key)
        if name and not given[name] then
            names.awaiting_restart[name] = read(key, view:get(key), {})
        end
    end
    local is_regrouped = false
    for _, key in ipairs(keys) do
        local notes = {}
        is_regrouped = update(key, view:get(key), notes) or is_regrouped
        report.note("Item", key, notes)
    end
    return is_regrouped
end

return items
