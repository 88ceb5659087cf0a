-- A live view of one store. It changes only in `tick`, which never waits, and does a bounded amount of work.
--
--     local blocks = assetd.view({ store = "Block", address = "unix:.assetd/assetd.sock" })
--     local changes = blocks:tick()       -- {added = {"Stone"}, changed = {}, removed = {}}, or nil
--     print(blocks:get("stone").Hardness)
--
-- This file runs the jobs, and serves what they ask for. So the game's functions are never called from a coroutine.
local is_sandboxed = type(...) == "function"
local require = is_sandboxed and ... or require
local Content = require("assetd.view.content")
local errors = require("assetd.errors")
local fold = require("assetd.fold")
local follow = require("assetd.view.follow")
local Http = require("assetd.view.http")
local Job = require("assetd.job")
local json = require("assetd.json")
local Keeper = require("assetd.view.keeper")

---@class assetd.ViewOptions
---@field store string
---@field address? string "unix:PATH" or "tcp:HOST:PORT", for LuaSocket. By default "tcp:127.0.0.1:7379".
---@field fetch? fun(request: table, callback: fun(response: table)): function? For HTTP, in place of `address`.
---@field url? string For `fetch`. By default "http://127.0.0.1:7380".
---@field token? string
---@field keep? string The path of the kept view.
---@field read? fun(path: string): string?, string?
---@field write? fun(path: string, text: string): boolean?, string?
---@field decode? fun(text: string): any
---@field clock? fun(): number Seconds.
---@field poll? number
---@field timeout? number
---@field retry? number
---@field retry_most? number
---@field keep_every? number
---@field budget? number

---@class assetd.View
---@field package [string] any
local View = {}
View.__index = View

local NUMBERS = { poll = 5, timeout = 5, retry = 0.1, retry_most = 5, keep_every = 30, budget = 64 * 1024 }
local OTHERS = { store = "string", address = "string", url = "string", token = "string", keep = "string",
    fetch = "function", read = "function", write = "function", decode = "function", clock = "function" }

local function checked(given)
    if type(given) ~= "table" or not given.store then
        errors.raise("USAGE", "a view needs a table of options, with a store")
    elseif given.fetch and given.address or given.url and not given.fetch then
        errors.raise("USAGE", "a view takes either an address, or fetch with a url")
    end
    local options = setmetatable({}, { __index = NUMBERS })
    for name, value in pairs(given) do
        if not NUMBERS[name] and not OTHERS[name] then
            errors.raise("USAGE", "a view has no option " .. tostring(name))
        elseif NUMBERS[name] and not (type(value) == "number" and value > 0 and value <= 1e9) then
            errors.raise("USAGE", "the option " .. name .. " must be a number above 0")
        elseif OTHERS[name] and type(value) ~= OTHERS[name] then
            errors.raise("USAGE", "the option " .. name .. " must be a " .. OTHERS[name])
        end
        options[name] = value
    end
    return options
end

-- Seconds since the view was opened. They never go back, even if the clock is set back.
local function steady(clock)
    local last, elapsed = clock(), 0
    return function()
        local now = clock()
        last, elapsed = now, elapsed + math.max(now - last, 0)
        return elapsed
    end
end

---Does not wait for the daemon, which may be down.
---@param options assetd.ViewOptions
---@return assetd.View
function View.open(options)
    options = checked(options)
    if not options.fetch and is_sandboxed then
        errors.raise("USAGE", "a view needs the option fetch, unless require finds the client and LuaSocket")
    end
    -- LuaSocket is loaded only if it is used.
    local transport = options.fetch and Http.new(options) or require("assetd.view.resp").new(options)
    local clock = options.clock or transport.clock or os and os.time
        or errors.raise("USAGE", "without os, a view needs the option clock")
    local view = setmetatable({ options = options, transport = transport, now = steady(clock), content = Content.new(),
        keeper = options.keep and Keeper.new(options), connected = false, retry_at = 0, pause = options.retry }, View)
    view.loader = view.keeper and view.keeper:load(view.content)
    return view
end

local function explain(view, failure)
    local code, message = "FAILED", tostring(failure)
    if errors.is_ours(failure) then
        code, message = failure.code, failure.message
    end
    if message:find("^unknown command") then
        code, message = "TOO_OLD", "the daemon is too old for views: " .. message
    elseif message:find("^unknown store") then
        code = "NO_STORE"
    end
    return errors.new(code, view.transport.place .. ": " .. message)
end

local function empty(content)
    local step = content:step_to({})
    step.source = "daemon"
    Job.ask("show", step)
end

local function fail(view, failure)
    view.transport:drop()
    view.job, view.request, view.connected, view.error = nil, nil, false, explain(view, failure)
    view.retry_at, view.pause = view.now() + view.pause, math.min(view.pause * 2, view.options.retry_most)
    -- Whatever was wrong with the cursor, or with the daemon that now answers, a reading mends it or says what it is.
    view.can_go_on = view.can_go_on and (view.error.code == "DISCONNECTED" or view.error.code == "TIMEOUT")
    if view.error.code == "NO_STORE" then
        view.step = nil
        view.job = view.content.count > 0 and Job.new(function() empty(view.content) end) or nil
    end
end

-- The reply to the request, or nil if it has not come yet.
local function exchange(view, request)
    local seconds = request.wait + view.options.timeout
    if not request.deadline then
        request.deadline = view.now() + seconds
        view.transport:send(request.words, seconds)
    end
    local reply, has_moved = view.transport:receive()
    if has_moved then
        request.deadline, request.is_late = view.now() + seconds, false
    elseif not reply and request.is_late then
        errors.raise("TIMEOUT", "no answer in time")
    end
    -- It gets one more tick, since after a stall of the game the answer may only be waiting to be handed over.
    request.is_late = view.now() > request.deadline
    return reply
end

local function load_kept(view, budget)
    local _, state, result = view.loader:run(budget)
    if state == "done" then
        view.loader, view.step = nil, result
    elseif state == "failed" then
        view.loader = nil
        view.keeper.load_error = view.keeper:explain(result)
    end
end

-- Works until the budget is used up, and then gives nil, or until it must wait, and then gives what is left.
local function work(view, budget)
    if view.loader then
        return load_kept(view, budget)
    end
    while not (view.step and view.step.source == "daemon") do
        local ok, reply, state, detail
        if view.request then
            ok, reply = pcall(exchange, view, view.request)
            if not ok then
                fail(view, reply)
            end
            if not ok or not reply then
                return budget
            end
            view.request = nil
        elseif not view.job and view.now() < view.retry_at then
            return budget
        end
        view.job = view.job or Job.new(function() follow(view.content, view.options, view.can_go_on) end)
        budget, state, detail = view.job:run(budget, reply)
        if state == "busy" then
            return nil
        elseif state == "send" then
            view.request = detail
        elseif state == "behind" then
            view.connected = false
        elseif state == "withdraw" or state == "show" then
            view.step = detail
        elseif state == "failed" then
            fail(view, detail)
        else
            view.job = nil
        end
    end
    return budget
end

local function show(view)
    local step, was_from = view.step, view.content.source
    view.step = nil
    view.content:take(step)
    if step.source == "daemon" and step.cursor then
        view.connected, view.can_go_on, view.error, view.pause = true, true, nil, view.options.retry
        if view.keeper and (step.is_change or not was_from) then
            view.keeper.is_outdated = true
        end
    end
    return (step.is_change or not was_from) and step.changes or nil
end

---Moves the view on, if a whole generation is ready. Gives nil unless a key changed, or this is the first content.
---@return {added: string[], changed: string[], removed: string[]}?
function View:tick()
    if self.is_closed then
        errors.raise("USAGE", "it has been closed")
    end
    local keeper, budget, changes = self.keeper, self.options.budget, nil
    if not (keeper and keeper:is_listing()) then
        local left = work(self, budget)
        if self.step then
            changes = show(self)
            if left then
                work(self, left) -- So that the next request is under way before the next tick.
            end
        end
    end
    if keeper then
        keeper:tick(self.content, self.now(), budget)
    end
    return changes
end

---For start-up code. Waits until each view has the daemon's content ready, or has failed and has a kept view ready.
---The next `tick` of each shows it.
---@param views assetd.View[]
---@param seconds number
---@return boolean has_content Whether all of them have some.
function View.wait_for_all(views, seconds)
    local deadline = views[1] and views[1].now() + seconds
    while true do
        local is_busy, awaited, has_content = false, nil, true
        for _, view in ipairs(views) do
            local source = view.step and view.step.source or view.content.source
            if source ~= "daemon" and not (source and view.error) and not view.is_closed then
                awaited, is_busy = view, not work(view, view.options.budget) or is_busy
            end
            has_content = has_content and (view.step or view.content.source) ~= nil
        end
        if not awaited or not is_busy and views[1].now() >= deadline then
            return has_content
        elseif not is_busy and awaited.transport.rest then
            awaited.transport.rest()
        end
    end
end

---@param seconds number
---@return boolean has_content
function View:wait(seconds)
    return View.wait_for_all({ self }, seconds)
end

local function value_of(view, entry)
    if entry.value == nil then
        entry.value = (view.options.decode or json.decode)(entry.text)
    end
    return entry.value
end

---The value, which is shared and must not be changed, and the key as it is served.
---@param key string In any letter case.
---@return any value, string? key
function View:get(key)
    local entry = self.content:find(fold(key))
    if entry then
        return value_of(self, entry), entry.key
    end
    return nil
end

---The value's JSON, as it was served.
---@param key string
---@return string?
function View:text(key)
    local entry = self.content:find(fold(key))
    return entry and entry.text
end

---@return integer
function View:count()
    return self.content.count
end

---Keys and values, in no order. Do not tick inside the loop.
---@return fun(): string, any
function View:pairs()
    local next_entry = self.content:each()
    return function()
        local entry = next_entry()
        if entry then
            return entry.key, value_of(self, entry)
        end
    end
end

---@return {source: "daemon"|"kept"?, cursor: string?, connected: boolean, error: table?, keep_error: table?}
function View:status()
    return { source = self.content.source, cursor = self.content.cursor, connected = self.connected,
        error = self.error, keep_error = self.keeper and (self.keeper.error or self.keeper.load_error) }
end

---Writes the kept view, if that is out of date. Lookups go on working.
function View:close()
    self.transport:drop()
    self.is_closed, self.connected, self.job, self.loader, self.request, self.step = true, false, nil, nil, nil, nil
    if self.keeper then
        self.keeper:close(self.content)
    end
end
View.__close = View.close

return View
