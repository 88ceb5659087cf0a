-- The names of items. The key Ruby_Ore is assetd:ruby_ore in the game, in lower case because keys match in any case.
-- A name with a colon, such as default:stick or group:wood, is already the game's.
local shapes = ...

local PREFIX = "assetd:"

local names = {}

-- nil if Luanti does not allow such a name.
function names.of_key(key)
    return key:find("^[A-Za-z0-9_]+$") and PREFIX .. key:lower() or nil
end

function names.group_of(name)
    return name:match("^group:(.*)")
end

local text = shapes.text(1000, "", "the name of an item")

function names.ingredient(value, place)
    return text(value, place):match("^[a-z0-9_]+:[A-Za-z0-9_]+$") or names.of_key(value)
        or shapes.refuse(place, "must be a key of letters, digits and _, or a name such as default:stick")
end

function names.item(value, place)
    local name = names.ingredient(value, place)
    return names.group_of(name) and shapes.refuse(place, "must be an item, not a group") or name
end

function names.stack(name, count)
    return count and count > 1 and ("%s %d"):format(name, count) or name
end

-- The items of the packs that the game gets only at its next start.
names.awaiting_restart = {}

-- Why the game cannot use one of these stacks or groups now, if so: the kind and the text of a note.
function names.first_fault(list)
    local awaited
    for _, stack in ipairs(list) do
        local name = stack:match("%S+")
        if names.awaiting_restart[name] then
            awaited = awaited or name
        elseif not (names.group_of(name) or minetest.registered_items[name]) then
            return "refused", "the game has no item " .. name
        elseif stack ~= name and minetest.registered_tools[name] then
            return "refused", name .. " is a tool, so its count must be 1"
        end
    end
    if awaited then
        return "restart", awaited .. " is new"
    end
end

return names
