-- Reads JSON. Each function takes a text and the position of a value in it, and gives the position after that value.
-- In a job it pauses as it goes, so a text of any size can be read in slices.
local require = type(...) == "function" and ... or require
local errors = require("assetd.errors")
local spend = require("assetd.job").spend
local utf8 = require("assetd.utf8")

local byte, find, sub = string.byte, string.find, string.sub

-- Where dkjson is installed, programs may compare with its null.
local has_dkjson, dkjson = pcall(require, "dkjson")

local reader = {
    null = has_dkjson and dkjson.null or setmetatable({}, { __tojson = function() return "null" end }),
    ARRAY = { __jsontype = "array" },
    OBJECT = { __jsontype = "object" },
    -- The bytes that a string may hold as they are. No pattern for a zero byte is valid in every Lua.
    PLAIN = " !#-Z%[%]^-\255",
}

local MAX_DEPTH = 2100 -- Above the daemon's own limit.
local ITEM_COST = 32
local PLAIN_RUN = "^[" .. reader.PLAIN .. "]*"
local QUOTE, COMMA, COLON, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT = byte('",:[]{}', 1, 7)
local ESCAPES = { ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local LITERALS = { ["true"] = true, ["false"] = false, null = reader.null }

local function expected(what, at)
    errors.raise("PROTOCOL", ("the JSON should have %s at byte %d"):format(what, at))
end

-- The next byte that is not white space, and its position.
local function peek(text, at)
    local found = byte(text, at)
    if found and found <= 32 then
        at = find(text, "[^ \t\r\n]", at) or #text + 1
        found = byte(text, at)
    end
    return found, at
end

local function read_escape(text, at)
    local simple = ESCAPES[sub(text, at + 1, at + 1)]
    if simple then
        return at + 2, simple
    end
    local code = tonumber(text:match("^\\u(%x%x%x%x)", at) or expected("a known escape", at), 16)
    local low = code >= 0xD800 and code < 0xDC00 and text:match("^\\u([dD][c-fC-F]%x%x)", at + 6)
    if low then
        return at + 12, utf8.encode(0x10000 + (code - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00)
    elseif code >= 0xD800 and code < 0xE000 then
        expected("a whole surrogate pair", at)
    end
    return at + 6, utf8.encode(code)
end

function reader.string(text, at)
    local parts
    at = at + 1
    while true do
        local _, last = find(text, PLAIN_RUN, at)
        local run, stop = sub(text, at, last), sub(text, last + 1, last + 1)
        if stop == '"' then
            return last + 2, parts and table.concat(parts) .. run or run
        elseif stop ~= "\\" then
            expected("the end of a string", last + 1)
        end
        parts = parts or {}
        parts[#parts + 1] = run
        at, parts[#parts + 1] = read_escape(text, last + 1)
        spend(ITEM_COST)
    end
end

local function read_number(text, at)
    local _, last = find(text, "^%-?0", at)
    last = last or select(2, find(text, "^%-?%d+", at)) or expected("a value", at)
    last = select(2, find(text, "^%.%d+", last + 1)) or last
    last = select(2, find(text, "^[eE][-+]?%d+", last + 1)) or last
    local digits = sub(text, at, last)
    -- Lua 5.1 expects the decimal mark of the host's locale.
    return last + 1, tonumber(digits) or tonumber((digits:gsub("%.", ",")))
end

-- Calls `visit(at, name)` for each item of an object, or `visit(at)` of an array. That gives the position after it.
local function each_item(text, at, closer, visit)
    local found
    found, at = peek(text, at + 1)
    if found == closer then
        return at + 1
    end
    while true do
        local name
        if closer == CLOSE_OBJECT then
            at, name = reader.string(text, found == QUOTE and at or expected("a name", at))
            found, at = peek(text, at)
            at = select(2, peek(text, found == COLON and at + 1 or expected("a colon", at)))
        end
        found, at = peek(text, visit(at, name))
        spend(ITEM_COST)
        if found == closer then
            return at + 1
        end
        found, at = peek(text, found == COMMA and at + 1 or expected("a comma or the end of a list", at))
    end
end

function reader.members(text, at, visit)
    return each_item(text, byte(text, at) == OPEN_OBJECT and at or expected("an object", at), CLOSE_OBJECT, visit)
end

-- Also gives the value.
function reader.value(text, at, depth)
    local first = byte(text, at)
    if first == QUOTE then
        return reader.string(text, at)
    elseif first == OPEN_OBJECT or first == OPEN_ARRAY then
        depth = (depth or 0) + 1
        if depth > MAX_DEPTH then
            expected("less nesting", at)
        end
        local is_object, items, count = first == OPEN_OBJECT, {}, 0
        return each_item(text, at, is_object and CLOSE_OBJECT or CLOSE_ARRAY, function(item_at, name)
            count = count + 1
            item_at, items[name or count] = reader.value(text, item_at, depth)
            return item_at
        end), setmetatable(items, is_object and reader.OBJECT or reader.ARRAY)
    end
    local word = text:match("^[a-z]+", at)
    if LITERALS[word] ~= nil then
        return at + #word, LITERALS[word]
    end
    return read_number(text, at)
end

-- Several times as fast as `value`, since it builds nothing and checks only that brackets and quotes pair up.
function reader.skip(text, at)
    local opener = byte(text, at)
    if opener ~= OPEN_OBJECT and opener ~= OPEN_ARRAY then
        return (reader.value(text, at))
    end
    local plain, depth = opener == OPEN_OBJECT and '^[^"{}]*' or '^[^"%[%]]*', 0
    repeat
        local _, last = find(text, plain, at)
        local found = byte(text, last + 1) or expected("the end of a list", last + 1)
        last = last + 1
        if found == QUOTE then
            _, last = find(text, '^[^"\\]*', last + 1)
            while byte(text, last + 1) ~= QUOTE do
                _, last = find(text, '^[^"\\]*', last + 2 < #text and last + 3 or expected("the end of a string", at))
                spend(2)
            end
            last = last + 1
        else
            depth = depth + (found == opener and 1 or -1)
        end
        spend(last + 1 - at)
        at = last + 1
    until depth == 0
    return at
end

-- Reads a whole text with one of the functions above, and gives its value.
function reader.whole(text, read, argument)
    local at, value = read(text, select(2, peek(text, 1)), argument)
    local found, rest = peek(text, at)
    return found and expected("its end", rest) or value
end

return reader
