-- A world by its name: scenes, entities and queries.
local assets = require("assetd.assets")
local Connection = require("assetd.connection")
local Entity = require("assetd.entity")
local Holding = require("assetd.holding")
local json = require("assetd.json")

local ROWS_PER_CALL = 256

---@class assetd.World
---@field name string
---@field package connection table
local World = {}
World.__index = World

---@return assetd.World
function World.new(connection, name)
    return setmetatable({ connection = connection, name = name }, World)
end

---@param id integer
---@return assetd.Entity
function World:entity(id)
    return Entity.new(self.connection, self.name, id)
end

---Replaces all but the persistent entities, and gives the new root.
---@param scene string|assetd.Handle
---@return assetd.Entity
function World:load(scene)
    return self:entity(self.connection:call("SCENE.LOAD", self.name, assets.address(scene)))
end

---Adds a scene, and gives its root.
---@param scene string|assetd.Handle
---@param position? number[]
---@return assetd.Entity
function World:instantiate(scene, position)
    local words = { "SCENE.INSTANTIATE", self.name, assets.address(scene), position and json.encode(position) }
    return self:entity(self.connection:request(words))
end

---@param pack string
---@param scene string|assetd.Handle
---@return table
function World:save(pack, scene)
    return self.connection:json("SCENE.SAVE", self.name, pack, assets.address(scene))
end

---@param entity? { name?: string, parent?: assetd.Entity|integer, enabled?: boolean, components?: table }
---@return assetd.Entity
function World:spawn(entity)
    local fields = {}
    for name, value in pairs(entity or {}) do
        fields[name] = name == "parent" and Entity.id_of(value) or value
    end
    return self:entity(self.connection:call("ENTITY.SPAWN", self.name, json.encode(fields)))
end

---The count of `entities` and the ids of the `roots`, or nil if there is no such world.
---@return table?
function World:info()
    return self.connection:json("WORLD.INFO", self.name)
end

---@return boolean existed
function World:drop()
    return self.connection:call("WORLD.DROP", self.name) == 1
end

---@class assetd.Filter
---@field [integer] string The component types that an entity must have.
---@field without? string[]
---@field named? string
---@field disabled? boolean Takes in disabled entities.

local function query_words(command, world, filter)
    local words = { command, world.name }
    for i, type_name in ipairs(filter) do
        words[i + 2] = type_name
    end
    for _, type_name in ipairs(filter.without or {}) do
        Connection.add_options(words, { "WITHOUT", type_name })
    end
    return Connection.add_options(words, { "NAMED", filter.named }, { "DISABLED", filter.disabled })
end

---@param filter assetd.Filter
---@return assetd.Entity[]
function World:query(filter)
    local entities = self.connection:request(query_words("ENTITY.QUERY", self, filter))
    for i, id in ipairs(entities) do
        entities[i] = self:entity(id)
    end
    return entities
end

---An open query, for a `for` loop. Its components are locked until it ends or is closed.
---@class assetd.Rows
---@field package id integer
---@field package holding table
---@field package page table[]
---@field package at integer
---@overload fun(): { id: integer, name: string?, components: table }?
local Rows = {}
Rows.__index = Rows

function Rows:__call()
    if self.at == #self.page then
        self.holding:check()
        self.page, self.at = self.holding.connection:json("QUERY.NEXT", self.id, ROWS_PER_CALL), 0
    end
    if #self.page == 0 then
        self:close()
        return nil
    end
    self.at = self.at + 1
    return self.page[self.at]
end

function Rows:close()
    self.holding:release()
end
Rows.__close = Rows.close

---Plain rows with `id`, `name` and `components`. Lua 5.4 closes the query when a loop is left early.
---@param filter assetd.Filter
---@param seconds? number How long it stays open without being read.
---@return assetd.Rows, nil, nil, assetd.Rows
function World:rows(filter, seconds)
    local words = query_words("QUERY.OPEN", self, filter)
    Connection.add_options(words, { "TIMEOUT", seconds and math.ceil(seconds * 1000) })
    local id = self.connection:request(words)
    local holding = Holding.new(self.connection, { "QUERY.CLOSE", id })
    local rows = setmetatable({ id = id, holding = holding, page = {}, at = 0 }, Rows --[[@as table]])
    return rows, nil, nil, rows
end

return World
