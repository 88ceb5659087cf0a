-- One socket that speaks RESP2. A command is sent at most once: a socket that the daemon has closed
-- is noticed and replaced before sending, and a failure after that is raised.
local socket = require("socket")
local unix = require("socket.unix")
local errors = require("assetd.errors")
local json = require("assetd.json")
local wire = require("assetd.wire")

-- More could fill both directions of the socket before any reply is read.
local RELEASES_PER_CALL = 1000

---@class assetd.Connection
---@field [string] any
local Connection = {}
Connection.__index = Connection

function Connection.new(options)
    return setmetatable({
        options = options,
        address = options.address or wire.DEFAULT_ADDRESS,
        timeout = options.timeout or 10,
    }, Connection)
end

-- Each option is {NAME, value}. It is left out for nil or false, and stands alone for true.
function Connection.add_options(words, ...)
    for _, option in ipairs({ ... }) do
        if option[2] then
            words[#words + 1] = option[1]
            words[#words + 1] = option[2] ~= true and option[2] or nil
        end
    end
    return words
end

function Connection:drop()
    if self.socket then
        self.socket:close()
    end
    self.socket, self.releases = nil, nil
end

function Connection:close()
    self:drop()
    self.is_closed = true
end

-- A late reply would be taken for the next command's, so the socket cannot be used again.
function Connection:fail(code, reason)
    self:drop()
    errors.raise(code, self.address .. ": " .. reason)
end

function Connection:start_clock(extra_seconds)
    self.deadline = socket.gettime() + self.timeout + (extra_seconds or 0)
end

function Connection:transfer(method, ...)
    self.socket:settimeout(math.max(self.deadline - socket.gettime(), 0), "t")
    local result, reason = self.socket[method](self.socket, ...)
    return result or self:fail(reason == "timeout" and "TIMEOUT" or "DISCONNECTED", reason)
end

-- Gives the reply, and the first error in it.
function Connection:read()
    local line = (self.first_byte or "") .. self:transfer("receive", "*l")
    self.first_byte = nil
    local kind, rest = line:sub(1, 1), line:sub(2)
    local number = rest:find("^%-?%d+$") and tonumber(rest)
    if kind == "+" then
        return rest
    elseif kind == "-" then
        return json.null, errors.new(rest:match("^(%S*) ?(.*)"))
    elseif not number or not kind:find("[:$*]") then
        self:fail("PROTOCOL", "the reply is not RESP2")
    elseif kind == ":" then
        return number
    elseif number < 0 then
        return json.null
    elseif kind == "$" then
        return self:transfer("receive", number + 2):sub(1, -3)
    end
    return self:read_list(number)
end

function Connection:read_list(count)
    local replies, first_failure = {}, nil
    for i = 1, count do
        local reply, failure = self:read()
        replies[i], first_failure = reply, first_failure or failure
    end
    return replies, first_failure
end

-- Whether a reply has begun within that time. If the daemon has hung up, the socket is dropped.
function Connection:has_input(seconds)
    self.socket:settimeout(seconds, "t")
    local byte, reason = self.socket:receive(1)
    if not byte and reason ~= "timeout" then
        self:drop()
    end
    self.first_byte = byte
    return byte ~= nil
end

function Connection:is_open()
    if self.socket and self:has_input(0) then
        self:drop() -- Only a farewell comes unasked.
    end
    return self.socket ~= nil
end

function Connection:dial()
    local path, host, port = wire.parse_address(self.address)
    ---@type any, string
    local created, reason = (path and unix.stream or socket.tcp)()
    self.socket = created or self:fail("DISCONNECTED", reason)
    if path then
        self:transfer("connect", path)
    else
        self:transfer("connect", host, port)
        self.socket:setoption("tcp-nodelay", true)
    end
end

function Connection:open()
    if self.is_closed then
        errors.raise("USAGE", "it has been closed")
    end
    self:start_clock()
    self:dial()
    -- The commands that finalizers have queued. They go with the socket, as what it holds does.
    self.releases, self.first_byte = {}, nil
    if self.options.token then
        self:transfer("send", wire.encode({ "AUTH", self.options.token }))
        local _, failure = self:read()
        if failure then
            self:fail(failure.code, failure.message)
        end
    end
end

-- Queued releases go last, since a command may name the very thing that has just become garbage.
function Connection:pipeline(commands, extra_seconds)
    local requests = {}
    for i, words in ipairs(commands) do
        requests[i] = wire.encode(words)
    end
    if not self:is_open() then
        self:open()
    end
    for _ = 1, math.min(#self.releases, RELEASES_PER_CALL) do
        requests[#requests + 1] = wire.encode(table.remove(self.releases))
    end
    self:start_clock(extra_seconds)
    self:transfer("send", table.concat(requests))
    local replies, failure = self:read_list(#commands)
    self:read_list(#requests - #commands)
    return failure and error(failure) or replies
end

function Connection:request(words, extra_seconds)
    local reply = self:pipeline({ words }, extra_seconds)[1]
    return reply ~= json.null and reply or nil
end

function Connection:call(...)
    local words = { ... }
    for i = 1, select("#", ...) do
        words[i] = words[i] or false -- So that a nil is reported, and does not end the command.
    end
    return self:request(words)
end

function Connection:json(...)
    return json.decode(self:call(...))
end

return Connection
