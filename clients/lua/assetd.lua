-- The Lua client of assetd, for Lua 5.4 and LuaJIT. Its views also run on Lua 5.1, and in a game's sandbox.
--
--     local game = require("assetd").connect({ address = "unix:.assetd/assetd.sock" })
--     local well = game:world("main"):spawn({ components = { Transform = {} } })
--     well.components.Transform.position[1] = 5
local has_connection, Connection = pcall(require, "assetd.connection")
if not has_connection then
    -- A game's sandbox has no `require`, or no LuaSocket. Views need neither, and are loaded from beside this file.
    local path = debug and debug.getinfo and debug.getinfo(1, "S").source:match("^@(.*)%.lua$")
        or error('assetd.lua cannot find its folder; use dofile(folder .. "/assetd/sandbox.lua")(folder)', 0)
    return dofile(path .. "/sandbox.lua")(path:match("(.*)[/\\]") or ".", Connection)
end

local assets = require("assetd.assets")
local errors = require("assetd.errors")
local json = require("assetd.json")
local MediaHandle = require("assetd.media_handle")
local reference = require("assetd.reference")
local Subscription = require("assetd.subscription")
local World = require("assetd.world")

-- After these, the replies on a connection no longer pair up with its calls.
local CHANGES_THE_MODE = { MULTI = true, SUBSCRIBE = true, PSUBSCRIBE = true, HELLO = true, RESET = true }

---@class assetd.Client
---@field media assetd.Media
---@field stores assetd.Stores
---@field package connection table
local Client = {}
Client.__index = Client

---Sends any command. An error reply is raised, and nil inside a list is `assetd.null`.
---@param command string
---@param ... string|number
---@return any
function Client:call(command, ...)
    if CHANGES_THE_MODE[command:upper()] then
        errors.raise("USAGE", command .. " cannot be sent alone; see transaction and subscribe")
    end
    return self.connection:call(command, ...)
end

---The same for a command that answers in JSON.
---@param command string
---@param ... string|number
---@return any
function Client:json(command, ...)
    return json.decode(self:call(command, ...))
end

---Runs the commands against one generation, and gives their replies.
---@param commands (string|number)[][]
---@return any[]
function Client:transaction(commands)
    local pipeline = { { "MULTI" } }
    for i, command in ipairs(commands) do
        pipeline[i + 1] = command
    end
    pipeline[#pipeline + 1] = { "EXEC" }
    return self.connection:pipeline(pipeline)[#pipeline]
end

---The sorted keys of a store whose value passes a JSONPath filter.
---@param store string
---@param filter string Such as "@.Damage > 10".
---@return string[]
function Client:find(store, filter)
    return json.array(self.connection:call("FIND", store, filter))
end

---@param base string Such as "asset:Block#12".
---@return assetd.Reference|table
function Client:reference(base)
    return reference.new(self.connection, base)
end

---@param name string
---@return assetd.Reference|table
function Client:resource(name)
    return self:reference("resource:" .. name)
end

---@param name string
---@param value any
---@param type_name? string A component type or a store, which every write must then fit.
---@return assetd.Reference|table
function Client:set_resource(name, value, type_name)
    local words = { "RESOURCE.SET", name, json.encode(value) }
    self.connection:request(Connection.add_options(words, { "TYPE", type_name }))
    return self:resource(name)
end

---@param name string
function Client:remove_resource(name)
    self.connection:call("RESOURCE.DEL", name)
end

---A value that belongs to nothing, like a clone.
---@param type_name string A component type or a store.
---@param value? table
---@return assetd.Reference|table
function Client:new(type_name, value)
    local base = self.connection:request({ "ALLOC.NEW", type_name, value and json.encode(value) })
    return reference.adopt(self.connection, base)
end

---@param name string
---@return assetd.World
function Client:world(name)
    return World.new(self.connection, name)
end

---@param paths? string[]
---@return assetd.Batch
function Client:batch(paths)
    local batch = MediaHandle.adopt_batch(self.connection, self.connection:call("BATCH.NEW"))
    batch:add(paths or {})
    return batch
end

---A batch of every file that a scene names.
---@param scene string|assetd.Handle
---@return assetd.Batch
function Client:preload(scene)
    return MediaHandle.adopt_batch(self.connection, self.connection:call("SCENE.PRELOAD", assets.address(scene)))
end

---@param ... string Channels, such as "assets:Block" or "media".
---@return assetd.Subscription
function Client:subscribe(...)
    return Subscription.new(self.connection.options, { ... })
end

---The daemon then lets go of all handles and clones.
function Client:close()
    self.connection:close()
end
Client.__close = Client.close

local assetd = require("assetd.portable")

---@class assetd.Options
---@field address? string "unix:PATH" or "tcp:HOST:PORT". By default "tcp:127.0.0.1:7379".
---@field token? string
---@field timeout? number Seconds for each call. By default 10.
---@field pack? string The pack in memory that `add_asset` fills. By default "lua".

---@param options? assetd.Options
---@return assetd.Client
function assetd.connect(options)
    options = options or {}
    local connection = Connection.new(options)
    connection:open()
    return setmetatable({
        connection = connection,
        media = assets.media_types(connection),
        stores = assets.stores(connection, options.pack or "lua"),
    }, Client)
end

return assetd
