-- How the mod stands with the daemon: in the log when that changes, and in the chat command /assetd.
local assetd, daemon, views, textures, recipes, report = ...

local READY_SECONDS = 2

local status = {}

-- Why the daemon does not serve what is in the files, such as a save with a typo.
local reasons = {}
local readiness = daemon.round(READY_SECONDS, function(round)
    round:get("/readyz", function(body)
        reasons = {}
        for index, reason in ipairs(assetd.decode(body).reasons) do
            reasons[index] = "assetd says: " .. reason
        end
    end)
end)

local logged, cursor, has_backlog, last_words = {}, nil, true, nil

local function log_change(subject, level, text)
    if text and text ~= logged[subject] then
        report.log(level, text)
    end
    logged[subject] = text
end

-- Whether both views are in touch, and else perhaps the error.
local function contact()
    local items, crafts = views.Item:status(), views.Recipe:status()
    return items.connected and crafts.connected, items.error or crafts.error
end

local function keeping_fault()
    local fault = views.Item:status().keep_error or views.Recipe:status().keep_error
    return fault and "the copy for a start without the daemon: " .. fault.message
end

local function texture_fault()
    local _, fault = textures.are_current()
    return fault and "textures cannot be fetched: " .. fault
end

-- `is_behind`: whether the views have changes that are not applied yet.
function status.step(is_behind)
    local is_in_touch, fault = contact()
    has_backlog = is_behind
    if is_in_touch then
        log_change("contact", "action", "in touch with assetd")
    elseif fault then
        log_change("contact", "warning", "out of touch with assetd, carrying on: " .. fault.message)
    end
    log_change("keeping", "warning", keeping_fault())
    log_change("textures", "warning", is_in_touch and texture_fault() or nil)
    if cursor ~= views.Item:status().cursor then
        cursor = views.Item:status().cursor
        readiness:hurry()
    end
    readiness:step(is_in_touch)
end

function status.give_up(failure)
    last_words = "The mod has failed, and applies nothing more until a restart: " .. tostring(failure)
    report.log("error", last_words)
end

local function headline(has_notes)
    local is_in_touch, fault = contact()
    if not is_in_touch then
        return ("Out of touch with assetd, so the game may lack any change (%s)."):format(
            fault and fault.message or "catching up")
    elseif has_backlog or not (recipes.are_tried() and (textures.are_current() or texture_fault())
        and (readiness.is_fresh or readiness.error)) then
        return "In touch with assetd, and catching up."
    elseif has_notes or texture_fault() then
        return "In touch with assetd. The server has what it serves, except:"
    end
    return "In touch with assetd. The server has all that it serves."
end

minetest.register_chatcommand("assetd", {
    description = "Say what the game lacks of assetd's packs, and what needs a restart",
    privs = { server = true },
    func = function()
        if last_words then
            return true, last_words
        end
        local notes, outdated = report.lines(), report.outdated_players()
        local lines = { headline(#notes > 0) }
        lines[#lines + 1] = contact() and texture_fault() or nil
        table.insert_all(lines, notes)
        table.insert_all(lines, readiness.is_fresh and reasons or {})
        lines[#lines + 1] = keeping_fault()
        lines[#lines + 1] = outdated[1] and "must join again to see changes to items: " .. table.concat(outdated, ", ")
        return true, table.concat(lines, "\n")
    end,
})

return status
