-- JSON that survives a round trip. dkjson reads it. Its writer is not used, because that rounds
-- numbers to 14 digits, and an id has 16.
local dkjson = require("dkjson")
local errors = require("assetd.errors")

local json = { null = dkjson.null }

local MAX_DEPTH = 256
local ARRAY, OBJECT = { __jsontype = "array" }, { __jsontype = "object" }
local RAW = { __tojson = function(raw) return raw.text end }

-- LuaJIT has only floats, so there each whole number counts as an integer.
local number_type = rawget(math, "type") or function(number)
    return number % 1 == 0 and math.abs(number) < 2 ^ 63 and "integer" or "float"
end

---Marks a table as an array, which matters when it is empty.
---@param elements? table
---@return table
function json.array(elements)
    return setmetatable(elements or {}, ARRAY)
end

---A value that is written as exactly this JSON.
---@param text string
---@return any
function json.raw(text)
    return setmetatable({ text = text }, RAW)
end

function json.decode(text)
    if text == nil then
        return nil
    end
    local value, _, problem = dkjson.decode(tostring(text), 1, json.null, OBJECT, ARRAY)
    if problem then
        errors.raise("PROTOCOL", "the reply is not JSON: " .. problem)
    end
    return value
end

function json.number(number)
    if number ~= number or math.abs(number) == math.huge then
        errors.raise("USAGE", "JSON has no " .. tostring(number))
    elseif number_type(number) == "integer" then
        return ("%d"):format(number)
    end
    local text = ("%.17g"):format(number):gsub(",", ".") -- The host may have set a locale.
    return text:find("[.e]") and text or text .. ".0"
end

local encode

local function encode_table(value, depth)
    local parts, count = {}, 0
    for _ in pairs(value) do
        count = count + 1
    end
    if value[1] ~= nil or (count == 0 and getmetatable(value) == ARRAY) then
        for i = 1, count do
            if value[i] == nil then
                errors.raise("USAGE", "an array has a gap or a named member")
            end
            parts[i] = encode(value[i], depth + 1)
        end
        return "[" .. table.concat(parts, ",") .. "]"
    end
    for name, member in pairs(value) do
        if type(name) ~= "string" then
            errors.raise("USAGE", "a member's name must be a string, not " .. tostring(name))
        end
        parts[#parts + 1] = dkjson.quotestring(name) .. ":" .. encode(member, depth + 1)
    end
    table.sort(parts) -- Or equal tables would give different files.
    return "{" .. table.concat(parts, ",") .. "}"
end

function encode(value, depth)
    local kind, meta = type(value), getmetatable(value)
    if kind == "string" then
        return dkjson.quotestring(value)
    elseif kind == "number" then
        return json.number(value)
    elseif kind == "boolean" then
        return tostring(value)
    elseif type(meta) == "table" and meta.__tojson then
        return meta.__tojson(value)
    elseif kind ~= "table" then
        errors.raise("USAGE", "JSON has no " .. kind .. (kind == "nil" and "; use assetd.null" or ""))
    elseif depth > MAX_DEPTH then
        errors.raise("USAGE", "a table contains itself, or is nested too deeply")
    end
    return encode_table(value, depth)
end

function json.encode(value)
    return encode(value, 1)
end

return json
