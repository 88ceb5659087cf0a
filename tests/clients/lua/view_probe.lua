-- view_probe.lua FOLDER OPTIONS: opens a view with those options, which are JSON, and answers each line of words with
-- a line of JSON. With a `url`, the client is loaded as in a sandbox, with none of the libraries that one may lack.
local socket = require("socket")
local fetch = require("fetch")

local io, folder = io, arg[1]
local assetd = require("assetd")
local options = assetd.decode(arg[2])

local function read(path)
    local file = io.open(path, "rb")
    return file and file:read("*a")
end

local function write(path, text)
    local file, reason = io.open(path, "wb")
    return file and file:write(text) and file:close(), reason
end

if options.url then
    for _, name in ipairs({ "require", "package", "io", "os", "debug", "utf8", "load", "loadstring", "setfenv" }) do
        rawset(_G, name, nil)
    end
    setmetatable(_G, { __newindex = function(_, name) error("the global " .. name .. " was set") end })
    assetd = dofile(folder .. "/assetd/sandbox.lua")(folder)
    options.fetch, options.clock, options.read, options.write = fetch, socket.gettime, read, write
end

local opened = socket.gettime()
local view = assetd.view(options)
local answers = {}

function answers.status()
    local status = view:status()
    status.cursor, status.count = status.cursor or assetd.null, view:count()
    return status
end

function answers.tick()
    local changes, answer = view:tick() or {}, answers.status()
    for _, name in ipairs({ "added", "changed", "removed" }) do
        answer[name] = changes[name] or assetd.array()
    end
    return answer
end

-- As they were served.
function answers.values()
    local values = {}
    for key in view:pairs() do
        assert(not values[key], "a key came twice")
        values[key] = assetd.raw((view:text(key):gsub("\n", " ")))
    end
    return values
end

function answers.get(key)
    return assetd.array({ view:get(key) })
end

function answers.wait(seconds)
    return view:wait(tonumber(seconds))
end

-- Ticks without a pause until something changes, since a Lua view does all of its work in ticks.
function answers.load()
    local longest, ticks = 0, 0
    repeat
        local start = socket.gettime()
        local changes = view:tick()
        longest, ticks = math.max(longest, socket.gettime() - start), ticks + 1
        assert(changes or not view:status().error, tostring(view:status().error))
    until changes
    return { ms = (socket.gettime() - opened) * 1000, count = view:count(), longest_tick_ms = longest * 1000,
        ticks = ticks }
end

for line in io.stdin:lines() do
    local word, argument = line:match("^(%a+)\t?(.*)")
    io.stdout:write(assetd.encode(answers[word](argument)), "\n")
    io.stdout:flush()
end
view:close()
