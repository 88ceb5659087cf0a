-- What the blocking connection and a view's connection share: addresses, and RESP's form of a command.
local errors = require("assetd.errors")
local json = require("assetd.json")

local wire = { DEFAULT_ADDRESS = "tcp:127.0.0.1:7379" }

-- Gives a path, or nil, a host and a port.
function wire.parse_address(address)
    local path = address:match("^unix:(.+)")
    local host, port = address:match("^tcp:%[?(.-)%]?:(%d+)$")
    if not path and not host then
        errors.raise("USAGE", "an address is unix:PATH or tcp:HOST:PORT, not " .. address)
    end
    return path, host, port
end

function wire.encode(words)
    local parts = { "*" .. #words .. "\r\n" }
    for i = 1, #words do
        local word = words[i]
        if type(word) == "number" then
            word = word % 1 == 0 and math.abs(word) < 2 ^ 63 and ("%d"):format(word) or json.number(word)
        elseif type(word) ~= "string" then
            errors.raise("USAGE", ("word %d of the command is no string or number"):format(i))
        end
        parts[i + 1] = "$" .. #word .. "\r\n" .. word .. "\r\n"
    end
    return table.concat(parts)
end

return wire
