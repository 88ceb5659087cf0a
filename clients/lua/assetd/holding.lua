-- Something that the daemon keeps for a connection: a handle, a clone or an open query. It is given
-- up once, by `release` or after it has become garbage.
local errors = require("assetd.errors")

local newproxy = rawget(_G, "newproxy")

local Holding = {}
Holding.__index = Holding

-- LuaJIT finalizes only userdata.
local function new_finalizer(action)
    if not newproxy then
        return setmetatable({}, { __gc = action })
    end
    local finalizer = newproxy(true)
    getmetatable(finalizer).__gc = action
    return finalizer
end

-- `command` gives it up. A finalizer can run in the middle of a reply, so it only queues that.
function Holding.new(connection, command)
    local claim = { command = command, releases = connection.releases }
    local finalizer = new_finalizer(function()
        if claim.command then
            table.insert(claim.releases, claim.command)
        end
    end)
    return setmetatable({ connection = connection, claim = claim, finalizer = finalizer }, Holding)
end

function Holding:check()
    if not self.claim.command then
        errors.raise("GONE", "it has been released")
    end
end

-- It cannot fail: whatever goes wrong, the daemon no longer holds the thing.
function Holding:release()
    local connection, command = self.connection, self.claim.command
    self.claim.command = nil
    if command and connection:is_open() and connection.releases == self.claim.releases then
        pcall(connection.request, connection, command)
    end
end

return Holding
