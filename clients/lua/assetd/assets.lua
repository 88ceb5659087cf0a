-- The asset types: those of media, such as Texture, and the stores, such as Block. Each has `load`,
-- `add_asset` and `get_asset`, and takes only its own handles.
local Connection = require("assetd.connection")
local errors = require("assetd.errors")
local json = require("assetd.json")
local MediaHandle = require("assetd.media_handle")
local reference = require("assetd.reference")

local MEDIA_TYPES = { "Raw", "Model", "Mesh", "Material", "Texture", "Audio", "Shader", "Scene", "Custom" }

local assets = {}

local function refuse(handle, wanted)
    errors.raise("WRONGTYPE", ("expected a handle of %s, but got %s"):format(wanted, tostring(handle)))
end

local MediaType = {}
MediaType.__index = MediaType

local function request_handle(media_type, words, options)
    if getmetatable(media_type) ~= MediaType then
        errors.raise("USAGE", "call an asset type's methods with a colon")
    end
    options = options or {}
    Connection.add_options(words, { "PIXELS", options.pixels }, { "METADATA", options.metadata },
        { "TYPE", options.importer }, { "OWNER", options.owner and options.owner.id })
    return MediaHandle.adopt(media_type.connection, media_type.connection:request(words), media_type.name)
end

function MediaType:load(path, options)
    return request_handle(self, { "MEDIA.LOAD", path or false }, options)
end

function MediaType:add_asset(path, bytes, options)
    return request_handle(self, { "MEDIA.STORE", path or false, bytes or false }, options)
end

function MediaType:get_asset(handle)
    if type(handle) ~= "table" or not rawget(handle, "holding") or handle.type ~= self.name then
        refuse(handle, "the media type " .. self.name)
    end
    handle:info() -- A container may have turned out to hold something else.
    return reference.new(self.connection, ("asset:%d"):format(handle.id), handle.holding)
end

function assets.media_types(connection)
    local types = {}
    for _, name in ipairs(MEDIA_TYPES) do
        types[name] = setmetatable({ connection = connection, name = name }, MediaType)
    end
    return types
end

-- A store keeps all of its assets loaded, so this handle is only an address.
local StoreHandle = {}
StoreHandle.__index = StoreHandle

function StoreHandle:is_loaded()
    return self.connection:call("EXISTS", self:asset_path()) == 1
end

function StoreHandle:load_state()
    return self:is_loaded() and "loaded" or "failed"
end

function StoreHandle:asset_path()
    return self.type .. ":" .. self.key
end

function StoreHandle:__tostring()
    return self.type .. " handle " .. self.key
end

-- So that code can let go of any handle alike.
function StoreHandle.release() end
StoreHandle.__close = StoreHandle.release

local Store = {}
Store.__index = Store

function Store:load(key)
    if type(key) ~= "string" then
        errors.raise("USAGE", "a key is a string, not " .. tostring(key))
    end
    return setmetatable({ connection = self.connection, type = self.name, key = key }, StoreHandle)
end

function Store:add_asset(key, value)
    local handle = self:load(key)
    self.connection:call("PACK.FILL", self.pack, handle:asset_path(), json.encode(value))
    return handle
end

function Store:get_asset(handle)
    if getmetatable(handle) ~= StoreHandle or handle.type:lower() ~= self.name:lower() then
        refuse(handle, "the store " .. self.name)
    end
    return reference.new(self.connection, "asset:" .. handle:asset_path())
end

function Store:get(key_or_index)
    local form = type(key_or_index) == "number" and "%s#%d" or "%s:%s"
    return self.connection:json("GET", form:format(self.name, key_or_index))
end

function Store:index_of(key)
    return self.connection:call("INDEX.OF", self.name .. ":" .. key)
end

function Store:tagged(tag)
    return self.connection:call("SMEMBERS", self.name .. "@" .. tag)
end

-- Stores come and go while the daemon runs, so a name is checked only when it is used.
function assets.stores(connection, pack)
    return setmetatable({}, {
        __index = function(_, name)
            return setmetatable({ connection = connection, name = name, pack = pack }, Store)
        end,
    })
end

function assets.address(asset)
    if getmetatable(asset) == StoreHandle then
        return asset:asset_path()
    end
    return type(asset) == "string" and asset or refuse(asset, "a store")
end

return assets
