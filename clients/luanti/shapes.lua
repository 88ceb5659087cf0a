-- Readers for the parts of an asset. Each takes a JSON value and its place, and gives a fresh value that the engine
-- can take, or raises an error such as "drop[0].count must be a whole number from 1 to 65535".
-- The stores' schemas say the same to the modder. The server cannot count on them, since a daemon may run without.
local null = ...

local shapes = {}

function shapes.refuse(place, complaint)
    error((place == "" and "the asset" or place) .. " " .. complaint, 0)
end

local function expect(is_so, place, what)
    if not is_so then
        shapes.refuse(place, "must be " .. what)
    end
end

local function is_json(value, kind)
    return type(value) == "table" and value ~= null and getmetatable(value).__jsontype == kind
end

local function inside(place, member)
    return place == "" and member or place .. "." .. member
end

function shapes.sorted_keys(map)
    local keys = {}
    for key in pairs(map) do
        keys[#keys + 1] = key
    end
    table.sort(keys)
    return keys
end

function shapes.same(one, other)
    if type(one) ~= "table" or type(other) ~= "table" then
        return one == other
    end
    for key, value in pairs(one) do
        if not shapes.same(value, other[key]) then
            return false
        end
    end
    for key in pairs(other) do
        if one[key] == nil then
            return false
        end
    end
    return true
end

function shapes.boolean(value, place)
    expect(type(value) == "boolean", place, "true or false")
    return value
end

function shapes.number(least, most)
    local what = ("a number from %d to %d"):format(least, most)
    return function(value, place)
        expect(type(value) == "number" and value >= least and value <= most, place, what)
        return value
    end
end

function shapes.integer(least, most)
    local what = ("a whole number from %d to %d"):format(least, most)
    return function(value, place)
        expect(type(value) == "number" and value % 1 == 0 and value >= least and value <= most, place, what)
        return value
    end
end

function shapes.text(most_bytes, pattern, what)
    return function(value, place)
        expect(type(value) == "string" and #value <= most_bytes and value:find(pattern), place, what)
        return value
    end
end

function shapes.one_of(...)
    local what, choices = "one of " .. table.concat({ ... }, ", "), table.key_value_swap({ ... })
    return function(value, place)
        expect(choices[value], place, what)
        return value
    end
end

function shapes.or_null(shape)
    return function(value, place)
        if value ~= null then
            return shape(value, place)
        end
    end
end

function shapes.list(shape, least, most)
    local what = ("a list of %d to %d"):format(least, most)
    return function(value, place)
        expect(is_json(value, "array") and #value >= least and #value <= most, place, what)
        local list = {}
        for index, element in ipairs(value) do
            list[index] = shape(element, ("%s[%d]"):format(place, index - 1))
        end
        return list
    end
end

local function members_of(value, place)
    expect(is_json(value, "object"), place, "an object")
    return shapes.sorted_keys(value)
end

local group_name = shapes.text(100, "^[%w_]+$", "named with letters, digits and _")

function shapes.by_group(shape)
    return function(value, place)
        local groups, map = members_of(value, place), {}
        expect(#groups <= 100, place, "of at most 100 groups")
        for _, group in ipairs(groups) do
            map[group_name(group, inside(place, group))] = shape(value[group], inside(place, group))
        end
        return map
    end
end

function shapes.record(members, required)
    return function(value, place)
        local record = {}
        for _, member in ipairs(members_of(value, place)) do
            local shape = members[member] or shapes.refuse(inside(place, member), "is not a member that belongs here")
            record[member] = shape(value[member], inside(place, member))
        end
        for _, member in ipairs(required or {}) do
            expect(record[member] ~= nil, inside(place, member), "given")
        end
        return record
    end
end

-- A whole asset, whose `type` chooses among `kinds`. Each kind has `members` beside the common ones, and `required`.
function shapes.asset(common, kinds)
    local what, records = "one of " .. table.concat(shapes.sorted_keys(kinds), ", "), {}
    for name, kind in pairs(kinds) do
        local members = { type = shapes.one_of(name), Tags = function() end }
        for _, part in ipairs({ common, kind.members }) do
            for member, shape in pairs(part) do
                members[member] = shape
            end
        end
        records[name] = shapes.record(members, kind.required)
    end
    return function(value)
        members_of(value, "")
        expect(records[value.type], "type", what)
        return records[value.type](value, "")
    end
end

shapes.count = shapes.integer(1, 65535)

return shapes
