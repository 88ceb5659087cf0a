-- What needs the game's own functions, or a clock that the test moves. tests/e2e/test_lua_view.py has the rest.
local assetd = require("assetd")
local story = require("story")
local unix = require("socket.unix")

local now = 0
local function clock()
    return now
end

-- Requests wait in `calls` until the test passes them to the daemon.
local function open(game, options)
    local calls = {}
    options.store, options.clock = "Block", clock
    function options.fetch(request, done)
        calls[#calls + 1] = function(response)
            done(response or { code = 200, data = game:transaction({ assetd.decode(request.data) })[1] })
        end
    end
    return assetd.view(options), calls
end

story.test("wrong options are refused", function()
    for _, options in ipairs({ {}, { store = 1 }, { store = "Block", adress = "unix:s" }, { store = "Block", poll = 0 },
        { store = "Block", url = "http://127.0.0.1:1" }, { store = "Block", address = "s" },
        { store = "Block", address = "tcp:assets.invalid:1" }, { store = "Block", address = "tcp:1.2.3.256:1" } }) do
        story.raises("USAGE", assetd.view, options)
    end
end)

story.test("several views are waited for at once", function()
    local blocks, scenes = assetd.view({ store = "Block", address = "unix:s" }),
        assetd.view({ store = "Scene", address = os.getenv("TCP_ADDRESS") })
    assert(assetd.wait({ blocks, scenes }, 30))
    story.same(scenes:tick().added, { "Village" })
    assert(blocks:tick() and blocks:get("granite").Hardness == 3 and blocks:get("Granite") == blocks:get("GRANITE"))
    blocks:close()
    scenes:close()
    story.raises("USAGE", blocks.tick, blocks)
    assert(blocks:get("Stone") and not blocks:status().connected)
end)

story.test("failed requests are spaced more and more", function(game)
    local view, calls = open(game, { retry = 1, retry_most = 4 })
    local start, times = now, {}
    for second = 0, 15 do
        now = start + second
        view:tick()
        if calls[#times + 1] then
            times[#times + 1] = second
            calls[#times]({ succeeded = false, code = 0 })
            view:tick()
        end
    end
    story.same(times, { 0, 1, 3, 7, 11, 15 })
end)

story.test("an answer outlasts a stall of the game, but one that was given up is ignored", function(game)
    local view, calls = open(game, { decode = string.upper })
    view:tick()
    now = now + 100
    view:tick()
    calls[1]()
    assert(view:tick() and view:get("Stone"):find('"HARDNESS":3'))
    now = now + 100
    view:tick()
    view:tick()
    calls[2]({ code = 200, data = '{"cursor":"a-9","values":{"Block:Stone":null}}' })
    assert(not view:tick() and view:status().error.code == "TIMEOUT" and view:get("Stone"))
end)

story.test("what was missed is named net, and writes of the kept view are spaced", function(game)
    local writes = {}
    local view, calls = open(game, { keep = "kept", read = function() end, write = function(_, text)
        writes[#writes + 1] = assetd.decode(text)
        return true
    end })
    view:tick()
    calls[1]()
    view:tick()
    local Block = game.stores.Block
    Block:add_asset("Slate", { Hardness = 1 })
    Block:add_asset("Stone", { Hardness = 9 })
    Block:add_asset("Mist", {})
    game:call("ASSET.DEL", "lua", "Block:Stone")
    game:call("ASSET.DEL", "lua", "Block:Mist")
    calls[2]()
    story.same(view:tick(), { added = { "Slate" }, changed = assetd.array(), removed = assetd.array() })
    assert(#writes == 1)
    now = now + 30
    view:tick()
    assert(#writes == 2 and writes[2].values.Slate.Hardness == 1)
    view:close()
    assert(#writes == 2)
end)

-- The status and the count of a view that is sent these bytes in random pieces, and then the end of the stream.
local function outcome(server, bytes)
    local view = assetd.view({ store = "Block", address = "unix:fuzz", token = "t", clock = clock,
        budget = math.random(200) })
    view:tick()
    local connection, at = assert(server:accept()), 1
    while at <= #bytes and not view:status().error do
        local last = at + math.random(0, 2 ^ math.random(0, 7))
        connection:send(bytes:sub(at, last))
        view:tick()
        at = last + 1
    end
    connection:shutdown("send")
    while not view:status().error do
        view:tick()
    end
    connection:close()
    view:close()
    return view:status(), view:count()
end

story.test("a reply may come in any pieces, a cut one never shows, and no damage breaks the reader", function(game)
    local server, page = unix.stream(), game:call("STORE.VALUES", "Block")
    assert(server:bind("fuzz") and server:listen())
    local whole, count = ("+OK\r\n$%d\r\n%s\r\n"):format(#page, page), #game:find("Block", "@")
    local noise = { "", "\r\n", "\0", "$", "-", "+OK\r\n", "9", ("9"):rep(30), '"', "\\", "{", "}", "[", ":", "\255" }
    math.randomseed(1)
    for _ = 1, 100 do
        local status, shown = outcome(server, whole)
        assert(status.source == "daemon" and shown == count and status.error.code == "DISCONNECTED")
        status = outcome(server, whole:sub(1, math.random(#whole) - 1))
        assert(not status.source and status.error.code == "DISCONNECTED")
        for _, reach in ipairs({ 14, #whole }) do
            local at = math.random(reach)
            local damaged = whole:sub(1, at - 1) .. noise[math.random(#noise)] .. whole:sub(at + math.random(0, 1))
            assert(outcome(server, damaged).error.code ~= "FAILED", damaged)
        end
    end
    server:close()
end)
