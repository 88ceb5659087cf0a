-- The kept view: a file from which a view can start without the daemon.
local require = type(...) == "function" and ... or require
local document = require("assetd.view.document")
local errors = require("assetd.errors")
local fold = require("assetd.fold")
local Job = require("assetd.job")
local json = require("assetd.json")
local reader = require("assetd.json_reader")
local utf8 = require("assetd.utf8")

local Keeper = {}
Keeper.__index = Keeper

local FORMAT = 1
local PIECE_BYTES = 64 * 1024
local NO_SUCH_FILE = 2

local function check(result, reason)
    return result or errors.raise("KEEP", reason or "it cannot be written")
end

-- A sandbox's io.open may give no number, and its words may be translated. So they are held against those for a file
-- that is surely missing.
local function is_missing(path, reason, number)
    if number then
        return number == NO_SUCH_FILE
    end
    local _, for_missing = io.open(path .. ".missing", "rb")
    return tostring(reason):match("[^:]*$") == tostring(for_missing):match("[^:]*$")
end

local function read_file(path)
    local file, reason, number = io.open(path, "rb")
    if not file then
        return nil, not is_missing(path, reason, number) and reason or nil
    end
    local text, failure = file:read("*a")
    file:close()
    return text, failure
end

-- A draft takes the text in pieces, and nothing shows of it until `finish`.
local function file_draft(path)
    -- Two games may keep one file. Lua knows no process id, but the address of a table seldom repeats.
    local name = path .. "." .. tostring({}):match("%x*$") .. ".draft"
    local file = check(io.open(name, "wb"))
    return {
        add = function(piece) check(file:write(piece)) end,
        finish = function()
            check(file:close())
            check(os.rename(name, path))
        end,
        abandon = function()
            pcall(file.close, file)
            os.remove(name)
        end,
    }
end

local function game_draft(path, write)
    local pieces = {}
    return {
        add = function(piece) pieces[#pieces + 1] = piece end,
        finish = function() check(write(path, table.concat(pieces))) end,
        abandon = function() end,
    }
end

function Keeper.new(options)
    if not (options.read or io and io.open) or not (options.write or io and io.open and os and os.rename) then
        errors.raise("USAGE", "without io and os, keep needs the options read and write")
    end
    return setmetatable({ options = options, due = 0 }, Keeper)
end

function Keeper:explain(failure)
    local path, reason = self.options.keep, errors.is_ours(failure) and failure.message or tostring(failure)
    return errors.new("KEEP", reason:sub(1, #path) == path and reason or path .. ": " .. reason)
end

local function parse(content, text, store)
    local entries, is_sound = {}, true
    local kept = document.read(text, { pass = reader.value }, function(folded, entry)
        is_sound = is_sound and not entries[folded] and entry.text ~= "null"
            and utf8.is_valid(entry.key) and utf8.is_valid(entry.text)
        Job.spend(#entry.text)
        entry.is_kept, entries[folded] = true, entry
    end)
    check(type(kept.assetd_view) == "number", "it is not a kept view")
    check(kept.assetd_view == FORMAT, "it has the format " .. kept.assetd_view .. ", which this client does not know")
    check(is_sound and type(kept.store) == "string" and kept.values and type(kept.cursor or "") == "string",
        "it is damaged")
    check(fold(kept.store) == fold(store), "it is a view of the store " .. kept.store)
    local step = content:step_to(entries)
    step.cursor, step.source = kept.cursor, "kept"
    return step
end

-- Reads the file now, and gives a job that makes a step of it. Nil if there is none.
function Keeper:load(content)
    local ok, text, reason = pcall(self.options.read or read_file, self.options.keep)
    if ok and text then
        return Job.new(function() return parse(content, text, self.options.store) end)
    elseif not ok or reason then
        self.load_error = self:explain(reason or text)
    end
end

local function write(content, store)
    local entries, cursor = {}, content.cursor
    for entry in content:each() do
        entries[#entries + 1] = entry
        Job.spend(8)
    end
    Job.ask("add", ('{"assetd_view":%d,"store":%s,"cursor":%s,"values":{'):format(FORMAT, json.quote(store),
        json.encode(cursor or json.null)))
    local parts, size = {}, 0
    for i, entry in ipairs(entries) do
        parts[#parts + 1] = (i > 1 and ",\n" or "\n") .. json.quote(entry.key) .. ":"
        parts[#parts + 1] = entry.text
        size = size + #entry.key + #entry.text
        Job.spend(32 + #entry.text / 4)
        if size >= PIECE_BYTES then
            Job.ask("add", table.concat(parts))
            parts, size = {}, 0
        end
    end
    Job.ask("add", table.concat(parts) .. "\n}}\n")
end

local function advance(keeper, budget)
    local options = keeper.options
    while true do
        local state, piece
        budget, state, piece = keeper.job:run(budget)
        if state == "busy" then
            return
        elseif state == "failed" then
            error(piece, 0)
        elseif state == "done" then
            keeper.draft.finish()
            keeper.job, keeper.draft, keeper.error = nil, nil, nil
            return
        end
        keeper.draft = keeper.draft or (options.write and game_draft or file_draft)(options.keep, options.write)
        keeper.draft.add(piece)
    end
end

function Keeper:abandon()
    if self.draft then
        self.draft.abandon()
    end
    self.is_outdated = self.is_outdated or self.job ~= nil
    self.job, self.draft = nil, nil
end

-- Until it has listed the entries, the content must stay as it is.
function Keeper:is_listing()
    return self.job and not self.draft
end

-- Only what the daemon gave is kept. If it no longer has the store, there is no cursor, and the file stays as it is.
function Keeper:tick(content, now, budget)
    if not self.job and self.is_outdated and now >= self.due and content.source == "daemon" and content.cursor then
        self.job = Job.new(function() write(content, self.options.store) end)
        self.is_outdated, self.cursor = false, content.cursor
    end
    if self.job then
        self.due = now + self.options.keep_every
        local ok, failure = pcall(advance, self, budget)
        if not ok then
            self:abandon()
            self.error = self:explain(failure)
        end
    end
end

function Keeper:close(content)
    self:abandon()
    self.is_outdated = self.is_outdated or self.cursor ~= content.cursor
    self:tick(content, math.huge, math.huge)
end

return Keeper
