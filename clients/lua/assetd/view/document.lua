-- A page of STORE.VALUES, a reply of CHANGES.WAIT and a kept view are each an object whose `values` has assets by name.
local require = type(...) == "function" and ... or require
local fold = require("assetd.fold")
local reader = require("assetd.json_reader")

local document = {}

local WANTED = { assetd_view = true, store = true, cursor = true, next = true, resync = true }

-- Gives the members that a view needs, without nulls. `values` is true if there is such an object, and for each of its
-- members, `add(folded key, entry)` is called. `options.pass` steps over a value, and `options.key` makes a name a key.
function document.read(text, options, add)
    local members, pass = {}, options.pass or reader.skip
    local function read_asset(at, name)
        local after, key = pass(text, at), options.key and options.key(name) or name
        add(fold(key), { key = key, text = text:sub(at, after - 1) })
        return after
    end
    reader.whole(text, reader.members, function(at, name)
        if name == "values" and text:sub(at, at) == "{" then
            members.values = true
            return reader.members(text, at, read_asset)
        elseif not WANTED[name] then
            return (pass(text, at))
        end
        local after, value = reader.value(text, at)
        members[name] = value ~= reader.null and value or nil
        return after
    end)
    return members
end

return document
