-- UTF-8, for which Lua 5.1 has no library.
local utf8 = {}

local LEADS = { 0xC0, 0xE0, 0xF0 }
local LEAST = { 0x80, 0x800, 0x10000 }

function utf8.encode(code)
    local tail, count = "", 0
    for _, least in ipairs(LEAST) do
        count = code >= least and count + 1 or count
    end
    for _ = 1, count do
        tail, code = string.char(0x80 + code % 64) .. tail, math.floor(code / 64)
    end
    return string.char((LEADS[count] or 0) + code) .. tail
end

-- The position after the character at `at`, and its code point. Nil if the bytes there are not UTF-8.
function utf8.decode(text, at)
    local code = text:byte(at)
    if code < 0x80 then
        return at + 1, code
    end
    local count = code >= 0xF0 and 3 or code >= 0xE0 and 2 or 1
    code = code - LEADS[count]
    for i = at + 1, at + count do
        local digit = (text:byte(i) or 0) - 0x80
        if digit < 0 or digit >= 64 then
            return nil
        end
        code = code * 64 + digit
    end
    if code >= LEAST[count] and code <= 0x10FFFF and (code < 0xD800 or code > 0xDFFF) then
        return at + count + 1, code
    end
end

function utf8.is_valid(text)
    local at = text:find("[\128-\255]")
    while at do
        at = utf8.decode(text, at)
        if not at then
            return false
        end
        at = text:find("[\128-\255]", at)
    end
    return true
end

return utf8
