-- Reads lines of hexadecimal, each of them a text. Prints what the reader makes of it, as JSON, or the error's code.
local dkjson = require("dkjson")
local Job = require("assetd.job")
local json = require("assetd.json")
local reader = require("assetd.json_reader")

local function in_slices(action, text)
    local job = Job.new(function() return action(text) end)
    while true do
        local _, state, result = job:run(1)
        if state ~= "busy" then
            return state == "done", result
        end
    end
end

local function skip(text)
    return reader.whole(text, reader.skip)
end

for line in io.lines() do
    local text = line:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end)
    local is_read, value = in_slices(json.decode, text)
    local is_skipped, failure = in_slices(skip, text)
    assert(is_skipped or not is_read and failure.code == "PROTOCOL", text)
    if is_read then
        local written = json.encode(value)
        assert(written == json.encode(json.decode(json.compact(text))), text)
        -- Programs that were written against dkjson's values must get the same.
        assert(written == json.encode((dkjson.decode(text, 1, json.null, reader.OBJECT, reader.ARRAY))), text)
        print(written)
    else
        print(value.code)
    end
end
