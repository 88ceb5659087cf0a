-- What the game lacks of the packs. Each asset has notes for as long as it differs from what the game has, such as
-- { "restart", "it is new" }. A note is logged once, and the chat command lists those that stand.
local shapes = ...

local MOST_LISTED = 30
local LONGEST_LINE = 500
local KINDS = {
    restart = { label = "needs a restart", level = "warning" },
    refused = { label = "not applied", level = "error" },
    -- It is about to be mended, which is not worth a line in the log.
    waiting = { label = "waiting" },
}

local report = {}

-- By store and then by key in lower case: the key as it is spelled, and the lines of its notes as a set.
local troubled = { Item = {}, Recipe = {} }

function report.log(level, text)
    minetest.log(level, "[assetd] " .. text)
end

function report.applied(store, key, what)
    report.log("action", ("applied: %s:%s: %s"):format(store, key, what))
end

-- Replaces the notes of an asset.
function report.note(store, key, notes)
    local before, lines = troubled[store][key:lower()], {}
    for _, note in ipairs(notes) do
        local kind = KINDS[note[1]]
        local line = ("%s: %s:%s: %s"):format(kind.label, store, key, note[2])
        -- A note may quote a member's name of any length. The cut must not split a character.
        if #line > LONGEST_LINE then
            line = line:sub(1, LONGEST_LINE):gsub("[\192-\255][\128-\191]*$", "") .. "..."
        end
        if kind.level and not lines[line] and not (before and before.lines[line]) then
            report.log(kind.level, line)
        end
        lines[line] = true
    end
    troubled[store][key:lower()] = next(lines) and { key = key, lines = lines }
end

function report.troubled_keys(store)
    local keys = {}
    for _, entry in pairs(troubled[store]) do
        keys[#keys + 1] = entry.key
    end
    return keys
end

function report.lines()
    local all = {}
    for _, entries in pairs(troubled) do
        for _, entry in pairs(entries) do
            table.insert_all(all, shapes.sorted_keys(entry.lines))
        end
    end
    table.sort(all)
    local lines = {}
    for index = 1, math.min(#all, MOST_LISTED) do
        lines[index] = all[index]
    end
    if #all > MOST_LISTED then
        lines[#lines + 1] = ("and %d more; see the log"):format(#all - MOST_LISTED)
    end
    return lines
end

-- A client is sent the definitions once, just after it has logged in.
local has_present_definitions = {}

minetest.register_on_authplayer(function(name, _, is_success)
    has_present_definitions[name] = is_success or has_present_definitions[name]
end)

function report.outdate_clients()
    has_present_definitions = {}
end

function report.outdated_players()
    local outdated = {}
    for _, player in ipairs(minetest.get_connected_players()) do
        if not has_present_definitions[player:get_player_name()] then
            outdated[#outdated + 1] = player:get_player_name()
        end
    end
    return outdated
end

return report
