-- Gives one string for all the spellings that the daemon takes for one name: "Straße" and "STRASSE" give "strasse".
-- The daemon goes on to compose the characters, which makes no more names equal, so that is left out.
local require = type(...) == "function" and ... or require
local data = require("assetd.fold_data")
local spend = require("assetd.job").spend
local utf8 = require("assetd.utf8")

local FIRST_SYLLABLE, LAST_SYLLABLE = 0xAC00, 0xD7A3
local CHARACTER_COST = 16

local parts_of, class_of

-- Most games never need this.
local function unpack_data()
    parts_of, class_of = {}, {}
    for code, parts in data.parts:gmatch("(%x+)=(%S+)") do
        parts_of[tonumber(code, 16)] = parts
    end
    for code, class in data.classes:gmatch("(%x+)=(%x+)") do
        class_of[tonumber(code, 16)] = tonumber(class, 16)
    end
end

local function decompose(codes, code)
    if parts_of[code] then
        for part in parts_of[code]:gmatch("%x+") do
            codes[#codes + 1] = tonumber(part, 16)
        end
    elseif code >= FIRST_SYLLABLE and code <= LAST_SYLLABLE then -- Hangul comes apart by a formula.
        local index = code - FIRST_SYLLABLE
        codes[#codes + 1] = 0x1100 + math.floor(index / 588)
        codes[#codes + 1] = 0x1161 + math.floor(index % 588 / 28)
        codes[#codes + 1] = index % 28 > 0 and 0x11A7 + index % 28 or nil
    else
        codes[#codes + 1] = code >= 65 and code <= 90 and code + 32 or code
    end
end

-- Each run of marks is put in the order of their classes. Marks of one class keep their order.
local function join(codes)
    local characters, at = {}, 1
    while codes[at] do
        local run = { at }
        while class_of[codes[at]] and class_of[codes[at + #run]] do
            run[#run + 1] = at + #run
        end
        table.sort(run, function(a, b)
            local difference = class_of[codes[a]] - class_of[codes[b]]
            return difference < 0 or difference == 0 and a < b
        end)
        for _, position in ipairs(run) do
            characters[#characters + 1] = utf8.encode(codes[position])
        end
        at = at + #run
    end
    return table.concat(characters)
end

return function(name)
    if not name:find("[\128-\255]") then
        return name:lower()
    elseif not parts_of then
        unpack_data()
    end
    local codes, at = {}, 1
    while at <= #name do
        local code
        at, code = utf8.decode(name, at)
        if not at then
            return name -- It is not UTF-8, so no key is like it.
        end
        decompose(codes, code)
    end
    spend(#codes * CHARACTER_COST)
    return join(codes)
end
