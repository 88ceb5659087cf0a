-- JSON that survives a round trip. Numbers are written with all their digits, since an id has 16.
local require = type(...) == "function" and ... or require
local errors = require("assetd.errors")
local reader = require("assetd.json_reader")
local spend = require("assetd.job").spend

local json = { null = reader.null }

local MAX_DEPTH = 256
local ARRAY = reader.ARRAY
local RAW = { __tojson = function(raw) return raw.text end }

local ESCAPED = "[^" .. reader.PLAIN .. "]"
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\b"] = "\\b", ["\f"] = "\\f", ["\n"] = "\\n", ["\r"] = "\\r",
    ["\t"] = "\\t" }
for code = 0, 31 do
    ESCAPES[string.char(code)] = ESCAPES[string.char(code)] or ("\\u%04x"):format(code)
end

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
    return reader.whole(tostring(text), reader.value)
end

function json.quote(text)
    return '"' .. text:gsub(ESCAPED, ESCAPES) .. '"'
end

-- The same JSON without white space, and with one way of writing each string.
function json.compact(text)
    local parts, at = {}, 1
    while at <= #text do
        local quote = text:find('"', at, true)
        parts[#parts + 1] = text:sub(at, quote and quote - 1):gsub("[ \t\r\n]", "")
        if not quote then
            break
        end
        local content
        at, content = reader.string(text, quote)
        parts[#parts + 1] = json.quote(content)
        spend(32 + #content)
    end
    return table.concat(parts)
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
        parts[#parts + 1] = json.quote(name) .. ":" .. encode(member, depth + 1)
    end
    table.sort(parts) -- Or equal tables would give different files.
    return "{" .. table.concat(parts, ",") .. "}"
end

function encode(value, depth)
    local kind, meta = type(value), getmetatable(value)
    if kind == "string" then
        return json.quote(value)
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
