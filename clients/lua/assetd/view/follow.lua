-- The job that follows a store. It knows no transport, and asks for what it needs:
--
--     "send", request   Is answered with the reply's text.
--     "show", step      Returns once a tick has shown it. So no more than one step ever waits for a game.
--     "behind"          The view has lost its place, and is not connected until the next step.
--     "withdraw"        A kept view that no tick has shown yet must not be, since a step is being made without it.
local require = type(...) == "function" and ... or require
local document = require("assetd.view.document")
local errors = require("assetd.errors")
local Job = require("assetd.job")

local ADDRESSES = { key = function(address) return address:match(":(.*)") end }

local function fetch(words, wait, options, add)
    local reply = document.read(Job.ask("send", { words = words, wait = wait }), options, add)
    if type(reply.cursor) ~= "string" or not (reply.values or reply.resync) then
        errors.raise("PROTOCOL", "the reply to " .. words[1] .. " has no cursor or no values")
    end
    return reply
end

local function show(step, cursor)
    step.cursor, step.source = cursor, "daemon"
    Job.ask("show", step)
end

local function read_store(content, store)
    local entries, page = {}, {}
    repeat
        local cursor = page.cursor
        page = fetch({ "STORE.VALUES", store, page.next }, 0, {}, function(folded, entry)
            entries[folded] = entry
        end)
        if cursor and page.cursor ~= cursor then
            errors.raise("PROTOCOL", "the pages of the store are from different generations")
        end
    until not page.next
    Job.ask("withdraw")
    show(content:step_to(entries), page.cursor)
end

-- Whether the changes were enough to go on from.
local function read_changes(content, store, wait)
    local patch, milliseconds = {}, ("%d"):format(math.max(math.ceil(wait * 1000), 1))
    content:settle()
    local reply = fetch({ "CHANGES.WAIT", content.cursor, milliseconds, "VALUES", "STORE", store }, wait, ADDRESSES,
        function(folded, entry)
            patch[folded] = entry.text ~= "null" and entry
        end)
    if reply.resync then
        Job.ask("behind")
        return false
    end
    local step = content:step_by(patch)
    if step.count == 0 and reply.cursor ~= content.cursor then
        return false -- Only a reading tells an empty store from one that has gone.
    end
    show(step, reply.cursor)
    return true
end

return function(content, options, can_go_on)
    local wait = 0 -- The first answer is wanted at once, to know that the view has caught up.
    while true do
        if not (can_go_on and read_changes(content, options.store, wait)) then
            read_store(content, options.store)
        end
        can_go_on, wait = true, options.poll
    end
end
