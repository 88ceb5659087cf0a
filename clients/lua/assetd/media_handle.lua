-- One reference to a media asset or a batch.
local errors = require("assetd.errors")
local Holding = require("assetd.holding")
local json = require("assetd.json")

---@class assetd.MediaHandle: assetd.Handle
---@field id integer
---@field type string Such as "Texture".
---@field package connection table
---@field package holding table
local MediaHandle = {}
MediaHandle.__index = MediaHandle

---@class assetd.Batch: assetd.MediaHandle
local Batch = setmetatable({}, MediaHandle)
Batch.__index = Batch

local function adopt(class, connection, id, type_name)
    local holding = Holding.new(connection, { "MEDIA.RELEASE", id })
    return setmetatable({ connection = connection, id = id, type = type_name, holding = holding }, class)
end

local function ask(handle, command, ...)
    handle.holding:check()
    return handle.connection:call(command, handle.id, ...)
end

-- What a container or a sub-asset calls itself until it has loaded.
local UNDECIDED = { raw = true, custom = true }

local function check_type(handle, info)
    if info.type ~= handle.type:lower() and (info.state == "loaded" or not UNDECIDED[info.type]) then
        errors.raise("WRONGTYPE", ("%s is of the type %s, not %s"):format(info.path, info.type, handle.type:lower()))
    end
    return info
end

---What MEDIA.INFO says now.
---@return table
function MediaHandle:info()
    return check_type(self, json.decode(ask(self, "MEDIA.INFO")))
end

function MediaHandle:load_state()
    return ask(self, "MEDIA.STATE")
end

function MediaHandle:is_loaded()
    return self:load_state() == "loaded"
end

function MediaHandle:asset_path()
    return ask(self, "MEDIA.PATH")
end

---Waits until it has loaded, and gives the handle. Raises FAILED or TIMEOUT otherwise.
---@generic T
---@param self T
---@param seconds? number By default the client's timeout.
---@return T
function MediaHandle:wait(seconds)
    ---@cast self assetd.MediaHandle
    seconds = seconds or self.connection.timeout
    self.holding:check()
    local words = { "MEDIA.WAIT", self.id, math.max(math.ceil(seconds * 1000), 1) }
    local info = check_type(self, json.decode(self.connection:request(words, seconds)))
    if info.state == "failed" then
        errors.raise("FAILED", ("%s: %s"):format(info.path, info.error))
    elseif info.state ~= "loaded" then
        errors.raise("TIMEOUT", ("%s is still %s"):format(tostring(self), info.state))
    end
    return self
end

---Its data, or a part of it.
---@param offset? integer From 0, as in a mesh's views.
---@param length? integer
---@return string
function MediaHandle:read(offset, length)
    self.holding:check()
    return self.connection:request({ "MEDIA.READ", self.id, offset or 0, length })
end

function MediaHandle:release()
    self.holding:release()
end

function MediaHandle:__tostring()
    return ("%s handle %d"):format(self.type, self.id)
end

MediaHandle.__close = MediaHandle.release
Batch.__close, Batch.__tostring = MediaHandle.__close, MediaHandle.__tostring

---Loads files of any type, which the batch then holds.
---@param paths string[]
function Batch:add(paths)
    self.holding:check()
    local words = { "BATCH.ADD", self.id }
    for i, path in ipairs(paths) do
        words[i + 2] = path
    end
    if #paths > 0 then
        self.connection:request(words)
    end
end

---From 0 to 1. Failures count as finished, and `info` lists them.
---@return number
function Batch:progress()
    return self:info().progress
end

-- Both take over the reference that the connection has just been given.
return {
    adopt = function(connection, id, type_name)
        local handle = adopt(MediaHandle, connection, id, type_name)
        local ok, failure = pcall(handle.info, handle)
        if not ok then
            handle:release()
            error(failure, 0)
        end
        return handle
    end,
    adopt_batch = function(connection, id)
        return adopt(Batch, connection, id, "Batch")
    end,
}
