-- What the tests share. tests/e2e/stage.py describes the game, and serves it.
local assetd = require("assetd")
local json = require("assetd.json")

local story = { is_lua_54 = _VERSION == "Lua 5.4" }

function story.connect(options)
    options = options or {}
    options.address = options.address or "unix:s"
    return assetd.connect(options)
end

-- With a client of its own.
function story.test(name, body)
    local game = story.connect()
    print("running: " .. name)
    body(game)
    game:close()
    print("passed: " .. name)
end

local function show(value)
    return value == nil and "nil" or json.encode(value)
end

-- Compares as JSON, so on 5.4 the integer 1 is not the float 1.0.
function story.same(actual, expected)
    actual, expected = show(actual), show(expected)
    if actual ~= expected then
        error(("expected %s, but got %s"):format(expected, actual), 2)
    end
end

function story.raises(code, action, ...)
    local ok, failure = pcall(action, ...)
    if ok or failure.code ~= code then
        error(("expected %s, but got %s"):format(code, ok and "no error" or tostring(failure)), 2)
    end
    return failure
end

-- "stop", "start", "pause" or "resume". Returns once that is done.
function story.daemon(action)
    print("!" .. action)
    io.stdout:flush()
    assert(io.read())
end

-- Releases travel behind the next call.
function story.collect(game)
    collectgarbage()
    collectgarbage()
    game:call("PING")
end

-- For syntax that LuaJIT cannot parse.
function story.run_on_54(source, ...)
    return assert(load(source))(...)
end

return story
