-- Carries a view's commands through a function of the game, `fetch(request, callback)`, shaped like Luanti's.
local require = type(...) == "function" and ... or require
local errors = require("assetd.errors")
local json = require("assetd.json")

local Http = {}
Http.__index = Http

function Http.new(options)
    local url = (options.url or "http://127.0.0.1:7380"):gsub("/+$", "")
    return setmetatable({ fetch = options.fetch, token = options.token, place = url }, Http)
end

function Http:send(words, seconds)
    local exchange = {}
    local request = {
        url = self.place .. "/v1/commands",
        method = "POST",
        data = json.encode(words),
        extra_headers = { "Content-Type: application/json", self.token and "Authorization: Bearer " .. self.token },
        timeout = math.ceil(seconds),
    }
    self.exchange = exchange
    exchange.poll = self.fetch(request, function(response)
        exchange.response = response
    end)
end

local function refuse(response)
    local ok, body = pcall(json.decode, response.data)
    if ok and type(body) == "table" and type(body.code) == "string" and type(body.error) == "string" then
        errors.raise(body.code, body.error)
    end
    errors.raise("PROTOCOL", "the HTTP status is " .. tostring(response.code))
end

-- The reply, or nil if it has not come yet.
function Http:receive()
    local exchange = self.exchange
    if not exchange.response and type(exchange.poll) == "function" then
        exchange.poll()
    end
    local response = exchange.response
    if not response then
        return nil
    end
    self.exchange = nil
    if response.timeout then
        errors.raise("TIMEOUT", "no answer in time")
    elseif response.succeeded == false or (response.code or 0) == 0 then
        errors.raise("DISCONNECTED", "the request failed")
    elseif response.code ~= 200 then
        refuse(response)
    end
    return response.data or ""
end

-- A late answer goes to an exchange that nobody looks at.
function Http:drop()
    self.exchange = nil
end

return Http
