-- The HTTP function that a game would supply, shaped like Luanti's. It never blocks.
local socket = require("socket")

return function(request, done)
    local host, port, path = request.url:match("^http://(.-):(%d+)(.*)")
    local output = ("%s %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\nContent-Length: %d\r\n%s\r\n\r\n%s"):format(
        request.method, path, host, #request.data, table.concat(request.extra_headers, "\r\n"), request.data)
    local connection, pieces = socket.tcp4(), {}
    connection:settimeout(0)
    connection:connect(host, port)
    return function()
        if output ~= "" then
            local sent, _, part = connection:send(output)
            output = output:sub((sent or part) + 1)
        end
        local whole, reason, part = connection:receive(1024 * 1024)
        pieces[#pieces + 1] = whole or part
        if reason and reason ~= "timeout" then
            connection:close()
            local text = table.concat(pieces)
            local body = text:sub((text:find("\r\n\r\n", 1, true) or #text) + 4)
            done({ succeeded = #body == tonumber(text:match("Content%-Length: (%d+)")),
                code = tonumber(text:match("^HTTP/1.1 (%d+)")) or 0, data = body })
        end
    end
end
