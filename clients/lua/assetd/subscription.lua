-- Change events, on a connection of their own. After losing that, it subscribes again and gives an
-- event of the type "resync", as the daemon does for a change that it cannot describe.
local socket = require("socket")
local Connection = require("assetd.connection")
local errors = require("assetd.errors")
local json = require("assetd.json")

local RETRY_SECONDS = 0.05

---@class assetd.Subscription
---@field package connection table
---@field package command string[]
local Subscription = {}
Subscription.__index = Subscription

-- One command joins all channels, so its first confirmation is enough. `poll` skips the others.
local function join(subscription)
    local connection = subscription.connection
    local ok, result = pcall(connection.request, connection, subscription.command)
    if not ok then
        connection:drop()
        error(result, 0)
    end
    return result
end

---@return assetd.Subscription
function Subscription.new(options, channels)
    table.insert(channels, 1, "SUBSCRIBE")
    local subscription = setmetatable({ connection = Connection.new(options), command = channels }, Subscription)
    join(subscription)
    return subscription
end

---The next event and its channel, or nil if there is none.
---@param seconds? number How long to wait for one. By default not at all.
---@return table? event, string? channel
function Subscription:poll(seconds)
    local connection, deadline = self.connection, socket.gettime() + (seconds or 0)
    while true do
        local left = math.max(deadline - socket.gettime(), 0)
        if not connection.socket then
            if errors.unless("DISCONNECTED", join, self) then
                return { type = "resync" }
            elseif left == 0 then
                return nil
            end
            socket.sleep(math.min(left, RETRY_SECONDS))
        elseif connection:has_input(left) then
            connection:start_clock()
            local frame = errors.unless("DISCONNECTED", connection.read, connection)
            if frame and frame[1] == "message" then
                return json.decode(frame[3]), frame[2]
            end
        elseif connection.socket then
            return nil
        end
    end
end

function Subscription:close()
    self.connection:close()
end
Subscription.__close = Subscription.close

return Subscription
