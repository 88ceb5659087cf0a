-- The job that follows a store. It knows no transport: it asks to "send" a command and is given the reply's text, and
-- it asks to "show" a step and goes on once a tick has done so. So only one step ever waits for a game.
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
    Job.ask("behind")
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
    local step = content:step_by(patch)
    -- Only a reading tells an empty store from one that has gone.
    if reply.resync or (step.count == 0 and reply.cursor ~= content.cursor) then
        return false
    end
    show(step, reply.cursor)
    return true
end

return function(content, options)
    local wait = 0 -- The first answer is wanted at once, to know that the view has caught up.
    while true do
        if not (content.source == "daemon" and content.cursor and read_changes(content, options.store, wait)) then
            read_store(content, options.store)
        end
        wait = options.poll
    end
end
