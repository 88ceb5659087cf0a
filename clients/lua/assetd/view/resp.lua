-- Carries a view's commands over a socket that never blocks. Each of them is answered by one string.
local socket = require("socket")
local errors = require("assetd.errors")
local wire = require("assetd.wire")

local Resp = { clock = socket.gettime }
Resp.__index = Resp

local MAX_LINE = 64 * 1024
local REST_SECONDS = 0.0005

-- Anything else would be looked up, and that blocks.
local function is_numeric(host)
    local octets = { host:match("^(%d+)%.(%d+)%.(%d+)%.(%d+)$") }
    for _, octet in ipairs(octets) do
        if tonumber(octet) > 255 or octet:find("^0.") then
            return false
        end
    end
    return #octets == 4 or host:find("^%x*:%x*:[%x:.]*$") ~= nil
end

function Resp.new(options)
    local place = options.address or wire.DEFAULT_ADDRESS
    local path, host, port = wire.parse_address(place)
    host = host == "localhost" and "127.0.0.1" or host
    if host and not is_numeric(host) then
        errors.raise("USAGE", "looking up " .. host .. " would block; give the view its IP address")
    end
    return setmetatable({
        place = place, path = path, host = host, port = port, token = options.token,
        create = path and require("socket.unix").stream or host:find(":") and socket.tcp6 or socket.tcp4,
        portion = math.floor(options.budget * 4) + 1, -- Receiving a byte costs far less than scanning it.
    }, Resp)
end

-- A TCP connection is still being made when this returns. Until it is, sending makes no progress.
function Resp:dial()
    local created, reason = self.create()
    self.socket = created or errors.raise("DISCONNECTED", reason)
    created:settimeout(0)
    local ok, failure = created:connect(self.path or self.host, self.port)
    if not ok and (self.path or failure ~= "timeout") then
        errors.raise("DISCONNECTED", failure)
    end
    self.output = self.token and wire.encode({ "AUTH", self.token }) or ""
    self.head, self.awaits_auth = "", self.token ~= nil
end

function Resp:send(words)
    if not self.socket then
        self:dial()
    end
    self.output = self.output .. wire.encode(words)
end

-- Takes the lines in `head`, up to the one that begins a string.
function Resp:read_head()
    while not self.pieces do
        local stop = self.head:find("\r\n", 1, true)
        if not stop then
            return #self.head > MAX_LINE and errors.raise("PROTOCOL", "the reply is not RESP2")
        end
        local line, rest = self.head:sub(1, stop - 1), self.head:sub(stop + 2)
        if line:find("^%-") then
            errors.raise(line:match("^%-(%S*) ?(.*)"))
        elseif self.awaits_auth and line == "+OK" then
            self.head, self.awaits_auth = rest, false
        else
            local length = line:match("^%$(%d+)$") or errors.raise("PROTOCOL", "the reply is not a RESP2 string")
            self.head, self.pieces, self.missing = "", { rest }, tonumber(length) + 2 - #rest
        end
    end
end

-- The reply, or nil and whether some of it has come. A reply keeps the line end that follows it.
function Resp:receive()
    if self.output ~= "" then
        local sent, reason, part = self.socket:send(self.output)
        self.output = self.output:sub((sent or part) + 1)
        -- When the daemon has closed the connection, what it said first is still to be read.
        if not sent and reason ~= "timeout" and reason ~= "closed" then
            errors.raise("DISCONNECTED", reason)
        end
    end
    local whole, reason, part = self.socket:receive(math.min(self.missing or MAX_LINE, self.portion))
    local bytes = whole or part
    if self.pieces then
        self.pieces[#self.pieces + 1], self.missing = bytes ~= "" and bytes or nil, self.missing - #bytes
    else
        self.head = self.head .. bytes
        self:read_head()
        if self.pieces and self.missing > 0 then
            return self:receive(), true
        end
    end
    if self.pieces and self.missing <= 0 then
        local reply = table.concat(self.pieces)
        self.pieces, self.missing = nil, nil
        return reply
    elseif reason and reason ~= "timeout" then
        errors.raise("DISCONNECTED", reason)
    end
    return nil, bytes ~= ""
end

function Resp.rest()
    socket.sleep(REST_SECONDS)
end

function Resp:drop()
    if self.socket then
        self.socket:close()
    end
    self.socket, self.pieces, self.missing = nil, nil, nil
end

return Resp
