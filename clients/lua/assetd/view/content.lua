-- What a view holds: entries {key, text} by folded key. The next generation is prepared beside it in slices, as a
-- step, and `take` then shows that at no cost. A step replaces either all entries, or has a patch that lookups consult
-- first, where `false` is a removed key. `settle` later moves the patch into the entries, which nobody can tell.
local require = type(...) == "function" and ... or require
local json = require("assetd.json")
local spend = require("assetd.job").spend

local Content = {}
Content.__index = Content

local ENTRY_COST = 16
local RUN = 256

function Content.new()
    return setmetatable({ entries = {}, patch = {}, count = 0 }, Content)
end

function Content:find(folded)
    local entry = self.patch[folded]
    if entry == nil then
        return self.entries[folded]
    end
    return entry or nil
end

function Content:each()
    local entries, patch = self.entries, self.patch
    local source, folded = patch, nil
    return function()
        while source do
            local entry
            folded, entry = next(source, folded)
            if folded == nil then
                source = source == patch and entries
            elseif entry and (source == patch or patch[folded] == nil) then
                return entry
            end
        end
    end
end

function Content:settle()
    for folded, entry in pairs(self.patch) do
        self.entries[folded] = entry or nil
        spend(ENTRY_COST)
    end
    self.patch = {}
end

local function merge(left, right)
    local merged, i, j = {}, 1, 1
    for at = 1, #left + #right do
        if right[j] == nil or (left[i] ~= nil and left[i] < right[j]) then
            merged[at], i = left[i], i + 1
        else
            merged[at], j = right[j], j + 1
        end
        spend(4)
    end
    return merged
end

-- `table.sort` cannot be interrupted, so it gets only short runs.
local function sorted(keys, first, last)
    if last - first >= RUN then
        local middle = math.floor((first + last) / 2)
        return merge(sorted(keys, first, middle), sorted(keys, middle + 1, last))
    end
    local run = {}
    for i = first, last do
        run[i - first + 1] = keys[i]
    end
    table.sort(run)
    spend(#run * 2 * ENTRY_COST)
    return run
end

local function is_same(old, new)
    -- Another program may have written the kept view, in a layout of its own.
    return old.key == new.key
        and (old.text == new.text or old.is_kept and json.compact(old.text) == json.compact(new.text))
end

-- Notes how `new` differs from what is held. An unchanged value stays the same table.
local function compare(changes, old, new)
    spend(ENTRY_COST + (old and new and #new.text / 64 or 0))
    if old and new and is_same(old, new) then
        new.value = old.value
    elseif old or new then
        local keys = not old and changes.added or not new and changes.removed or changes.changed
        keys[#keys + 1] = (new or old).key
    end
end

local function finish(content, step)
    local changes = step.changes
    for name, keys in pairs(changes) do
        changes[name] = json.array(sorted(keys, 1, #keys))
    end
    step.count = content.count + #changes.added - #changes.removed
    step.is_change = #changes.added + #changes.changed + #changes.removed > 0
    return step
end

local function begin(content, entries, patch, given)
    content:settle()
    local changes = { added = {}, changed = {}, removed = {} }
    for folded, new in pairs(given) do
        compare(changes, content.entries[folded], new)
    end
    return { entries = entries, patch = patch, changes = changes }
end

function Content:step_by(patch)
    return finish(self, begin(self, self.entries, patch, patch))
end

function Content:step_to(entries)
    local step = begin(self, entries, {}, entries)
    for folded, old in pairs(self.entries) do
        compare(step.changes, not entries[folded] and old)
    end
    return finish(self, step)
end

-- The step must have been made from what is held now.
function Content:take(step)
    self.entries, self.patch, self.count = step.entries, step.patch, step.count
    self.cursor, self.source = step.cursor, step.source
end

return Content
