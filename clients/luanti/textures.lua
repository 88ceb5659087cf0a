-- Follows the files under Common/Textures/ that items use. No long poll tells of files, so it asks for their revision
-- twice a second, lists them when that has moved, and fetches those whose hash differs from the kept one's.
local assetd, daemon, files = ...

local POLL_SECONDS = 0.5
local PARALLEL_DOWNLOADS = 4
local MOST_BYTES = 16 * 1000 * 1000
local LISTING = "/v1/files?prefix=Textures/&limit="
local PLACEHOLDER = "no_texture.png"

local textures = {}

-- By path, the keys of the items that have used it.
local users = {}
-- By path, the `sha256` or the `error` of the last listing. `revision` is set once all that it called for is fetched.
local listed, revision = {}, nil
local affected = {}
local is_loading = true

local function escape(text)
    return (text:gsub("[^%w/._-]", function(byte) return ("%%%02X"):format(byte:byte()) end))
end

local function is_to_fetch(path)
    local file, kept = listed[path], files.find(path)
    return file and not file.error and not (kept and kept.sha256 == file.sha256)
end

local function affect(path)
    for key in pairs(users[path]) do
        affected[key] = true
    end
end

local function download(round, paths, done)
    local path = table.remove(paths)
    if path then
        local file = listed[path]
        -- If-Match, or bytes that were saved since the listing would be kept under the hash of the older ones.
        round:get("/v1/files/" .. escape(path), function(bytes)
            file.error = files.keep(path, file.sha256, bytes)
            affect(path)
            done()
            download(round, paths, done)
        end, ('If-Match: "%s"'):format(file.sha256))
    end
end

local function take_listing(round, found, new_revision)
    local paths = {}
    listed = {}
    for path in pairs(users) do
        local file = found[path] or { error = "no pack has this file" }
        local is_too_large = (file.size or 0) > MOST_BYTES
        listed[path] = { sha256 = file.sha256, error = file.error or is_too_large and "it is over 16 MB" or nil }
        if is_to_fetch(path) then
            paths[#paths + 1] = path
        elseif listed[path].error then
            affect(path)
        end
    end
    local left = #paths + 1
    local function count_down()
        left = left - 1
        if left == 0 then
            revision = new_revision
            files.save_index()
        end
    end
    count_down()
    for _ = 1, PARALLEL_DOWNLOADS do
        download(round, paths, count_down)
    end
end

local function list(round, after, found, first_revision)
    round:get(LISTING .. "1000&after=" .. escape(after), function(body)
        local page = assetd.decode(body)
        for _, file in ipairs(page.files) do
            found[file.path] = file
        end
        if page.next == assetd.null then
            take_listing(round, found, first_revision or page.revision)
        else
            list(round, page.next, found, first_revision or page.revision)
        end
    end)
end

-- Whether an item has named a path since the last listing began.
local has_new_path = false

local round = daemon.round(POLL_SECONDS, function(round)
    round:get(LISTING .. "1", function(body)
        if assetd.decode(body).revision ~= revision or has_new_path then
            revision, has_new_path = nil, false
            list(round, "", {})
        end
    end)
end)

-- The name that the game has for it. If that is not the file of the packs, also the kind and the text of a note.
function textures.name_of(path, key)
    if not users[path] then
        users[path], has_new_path = {}, true
        round:hurry()
    end
    users[path][key] = true
    local file, kept = listed[path], files.find(path)
    if kept and not is_loading and not files.offer(kept.name) then
        return PLACEHOLDER, "refused", "the engine does not take it"
    elseif file and file.error then
        return kept and kept.name or PLACEHOLDER, "refused", file.error
    elseif not kept or is_to_fetch(path) then
        return kept and kept.name or PLACEHOLDER, "waiting", "it has not been fetched"
    end
    return kept.name
end

-- While mods load: waits for the textures that have been named so far, until a request fails.
function textures.fetch_all()
    repeat
        round:step(true)
    until round.is_fresh or round.error
end

-- Without the items, nobody knows which of the kept textures are still in use.
function textures.end_loading(has_items)
    if has_items then
        files.remove_all_but(users)
    end
    is_loading = false
end

-- The keys of the items to look at again, as a set. Nothing if there is no news at all.
function textures.step(is_in_touch)
    local before = listed
    round:step(is_in_touch)
    if listed ~= before or next(affected) then
        local keys = affected
        affected = {}
        return keys
    end
end

-- Whether they were those of the packs when the daemon was last asked, and else perhaps why not.
function textures.are_current()
    return round.is_fresh and revision ~= nil, round.error
end

return textures
