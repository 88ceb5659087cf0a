-- A proxy for a base and a path. It keeps no value, so each use asks the daemon.
--
--     transform.position          a proxy for .position
--     transform.position[1] = 5   REF.SET base .position[0] 5
local errors = require("assetd.errors")
local Holding = require("assetd.holding")
local json = require("assetd.json")

local newproxy = rawget(_G, "newproxy")

local reference, methods = {}, {}

-- By proxy, which has no fields of its own that could hide a member.
---@type table<any, table>
local targets = setmetatable({}, { __mode = "k" })

-- LuaJIT honours __len only for userdata.
local prototype = newproxy and newproxy(true)
local meta = prototype and getmetatable(prototype) or {}

local function new_proxy(target)
    local proxy = prototype and newproxy(prototype) or setmetatable({}, meta)
    targets[proxy] = target
    return proxy
end

-- The proxy and those of its parts keep `holding`, if there is one, from being collected.
function reference.new(connection, base, holding)
    return new_proxy({ connection = connection, base = base, path = "", holding = holding })
end

-- For an alloc that the connection has just been given.
function reference.adopt(connection, base)
    local proxy = reference.new(connection, base, Holding.new(connection, { "ALLOC.RELEASE", base }))
    targets[proxy].is_owner = true
    return proxy
end

local function ask(proxy, command, step, ...)
    if not targets[proxy] then
        errors.raise("USAGE", "call a reference's methods with a colon")
    end
    local target = targets[proxy]
    local path = target.path .. step
    if target.holding then
        target.holding:check()
    end
    return target.connection:call(command, target.base, path == "" and "." or path, ...)
end

local function describe(proxy, step)
    return json.decode(ask(proxy, "REF.KIND", step))
end

-- Nil for a key that no value can have. So index 0 never becomes the path [-1], the last element.
local function step_to(key)
    if type(key) == "string" then
        return key:find("^[A-Za-z_][A-Za-z0-9_]*$") and "." .. key or '["' .. key:gsub('["\\]', "\\%0") .. '"]'
    elseif type(key) == "number" and key >= 1 and key < 2 ^ 31 and key % 1 == 0 then
        return ("[%d]"):format(key - 1)
    end
end

function methods:get(key)
    local step = step_to(key)
    local found = step and errors.unless("NOPATH", describe, self, step)
    if not found then
        describe(self, "") -- Raises if what is missing is the proxy's own target.
        return nil
    elseif found.kind ~= "object" and found.kind ~= "array" then
        return found.value
    end
    local outer = targets[self]
    return new_proxy({
        connection = outer.connection,
        base = outer.base,
        path = outer.path .. step,
        holding = outer.holding,
    })
end

function methods:set(key, value)
    local step = step_to(key) or errors.raise("USAGE", "a key is a name or an index from 1, not " .. tostring(key))
    ask(self, "REF.SET", step, json.encode(value))
end

function methods:plain()
    return json.decode(ask(self, "REF.GET", ""))
end

function methods:assign(value)
    ask(self, "REF.SET", "", json.encode(value))
end

function methods:clone()
    local base = ask(self, "REF.CLONE", "")
    return reference.adopt(targets[self].connection, base)
end

function methods:release()
    if targets[self].is_owner then
        targets[self].holding:release()
    end
end

function methods:len()
    return describe(self, "").length or 0
end

local function iterate(proxy, count, names)
    local at = 0
    return function()
        at = at + 1
        if at <= count then
            local key = names and names[at] or at
            return key, methods.get(proxy, key)
        end
    end
end

function methods:ipairs()
    return iterate(self, methods.len(self))
end

function methods:pairs()
    local found = describe(self, "")
    return iterate(self, found.members and #found.members or found.length or 0, found.members)
end

function meta:__index(key)
    return methods[key] or methods.get(self, key)
end

function meta:__tostring()
    local target = targets[self]
    return target.base .. " " .. (target.path == "" and "." or target.path)
end

function meta:__tojson()
    return ask(self, "REF.GET", "")
end

meta.__newindex = methods.set
meta.__len = methods.len
meta.__pairs = methods.pairs
meta.__close = methods.release

return reference
