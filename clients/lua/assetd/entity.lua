-- An entity is its world's name and an id. Its components are references.
local Connection = require("assetd.connection")
local json = require("assetd.json")
local reference = require("assetd.reference")

---@class assetd.Entity
---@field id integer
---@field world string
---@field components assetd.Components
---@field package connection table
local Entity = {}
Entity.__index = Entity

local function ask(entity, command, ...)
    return entity.connection:call(command, entity.world, entity.id, ...)
end

---@return assetd.Entity
function Entity.new(connection, world, id)
    local entity = setmetatable({ connection = connection, world = world, id = id }, Entity)
    entity.components = setmetatable({}, {
        __index = function(_, type_name)
            return reference.new(connection, ("component:%s/%d/%s"):format(world, id, type_name))
        end,
        __newindex = function(_, type_name, value)
            if value == nil then
                ask(entity, "ENTITY.REMOVE", type_name)
            else
                ask(entity, "ENTITY.ADD", type_name, json.encode(value))
            end
        end,
    })
    return entity
end

function Entity.id_of(entity_or_id)
    return type(entity_or_id) == "table" and entity_or_id.id or entity_or_id
end

---A plain table with `name`, `parent`, `children`, `enabled` and `components`, or nil if it has gone.
---@return table?
function Entity:info()
    return json.decode(ask(self, "ENTITY.GET"))
end

---@param to { parent?: assetd.Entity|integer, position?: number[] } The parent 0 is the top.
function Entity:move(to)
    self.connection:request(Connection.add_options({ "ENTITY.MOVE", self.world, self.id },
        { "PARENT", Entity.id_of(to.parent) }, { "POSITION", to.position and json.encode(to.position) }))
end

function Entity:enable()
    ask(self, "ENTITY.ENABLE")
end

function Entity:disable()
    ask(self, "ENTITY.DISABLE")
end

---@return integer count It and its subtree.
function Entity:despawn()
    return ask(self, "ENTITY.DESPAWN")
end

function Entity:__eq(other)
    return getmetatable(self) == getmetatable(other) and self.id == other.id
end

function Entity:__tostring()
    return ("entity %s/%d"):format(self.world, self.id)
end

return Entity
