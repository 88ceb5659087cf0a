-- Requests to the daemon. They are looked after by polling, since http.fetch never calls back while mods load.
local http, assetd = ...

local TIMEOUT_SECONDS = 10
local LONGEST_PAUSE = 10

local daemon = {}

local function setting(name)
    local value = minetest.settings:get("assetd." .. name)
    return value ~= "" and value or nil
end

local url, token = (setting("url") or "http://127.0.0.1:7380"):gsub("/+$", ""), setting("token")

function daemon.now()
    return minetest.get_us_time() / 1e6
end

local function fetch(request, done)
    local handle = http.fetch_async(request)
    return function()
        local result = http.fetch_async_get(handle)
        if result.completed then
            done(result)
        end
    end
end

function daemon.view(store, keep)
    return assetd.view({ store = store, url = url, token = token, fetch = fetch, clock = daemon.now,
        keep = keep, keep_every = 5, write = minetest.safe_file_write, retry = 0.25, retry_most = LONGEST_PAUSE })
end

-- A line of requests that goes round: `start` is called again `seconds` after the last of them has been answered.
-- The engine logs an error for each request that fails, so the pause then grows.
local Round = {}
Round.__index = Round

function daemon.round(seconds, start)
    return setmetatable({ seconds = seconds, pause = seconds, start = start, due = 0, under_way = {} }, Round)
end

local function fault_of(result)
    if result.code == 0 or not result.succeeded then
        return result.timeout and "no answer in time" or "no answer"
    elseif result.code ~= 200 then
        local is_json, reply = pcall(assetd.decode, result.data)
        return is_json and type(reply) == "table" and tostring(reply.error) or "HTTP status " .. result.code
    end
end

-- `done` gets the body. If there is none, or `done` raises an error, the round has failed.
function Round:get(target, done, header)
    local headers = { header }
    headers[#headers + 1] = token and "Authorization: Bearer " .. token
    local poll
    poll = fetch({ url = url .. target, timeout = TIMEOUT_SECONDS, extra_headers = headers }, function(result)
        self.under_way[poll] = nil
        self.fault = self.fault or fault_of(result) or select(2, pcall(function() done(result.data) end))
    end)
    self.under_way[poll] = true
end

-- Afterwards, `error` is why the last whole round failed, and `is_fresh` whether it worked and is still to be trusted.
function Round:step(is_in_touch)
    if next(self.under_way) then
        for poll in pairs(table.copy(self.under_way)) do
            poll()
        end
        if not next(self.under_way) then
            self.error, self.is_fresh, self.fault = self.fault, not (self.fault or self.is_hurried), nil
            self.pause = self.error and math.min(self.pause * 2, LONGEST_PAUSE) or self.seconds
            self.due = daemon.now() + self.pause
        end
    elseif not is_in_touch then
        self.is_fresh, self.error, self.pause, self.due = false, nil, self.seconds, 0
    elseif daemon.now() >= self.due or self.is_hurried and not self.error then
        self.is_hurried = false
        self.start(self)
    end
end

-- What the last round found, or the present one finds, is out of date.
function Round:hurry()
    self.is_fresh, self.is_hurried = false, true
end

return daemon
