-- Registers the assets of the stores Item and Recipe, and keeps the running server in step with them.
-- The engine gives out its HTTP functions only at the top level of this file. No other mod must get them from here.
local http = minetest.request_http_api and minetest.request_http_api()
if not http then
    error("the mod assetd needs HTTP: add assetd to secure.http_mods in minetest.conf", 0)
end

local here = minetest.get_modpath("assetd")
local folder = minetest.get_worldpath() .. "/assetd"
local START_SECONDS = tonumber(minetest.settings:get("assetd.start_seconds") or "") or 10
-- The views hear of a commit one after the other, and a recipe may name an item of the same save.
local LONGEST_WAIT_FOR_BOTH = 1

local function part(name, ...)
    return assert(loadfile(here .. "/" .. name .. ".lua"))(...)
end

local client = loadfile(here .. "/assetd/sandbox.lua")
    or error("the mod assetd lacks its Lua client: make its folder with scripts/build-luanti-mod", 0)
local assetd = client()(here)
local shapes = part("shapes", assetd.null)
local names = part("names", shapes)
local report = part("report", shapes)
local daemon = part("daemon", http, assetd)
local files = part("texture_files", assetd, folder, report)
local textures = part("textures", assetd, daemon, files)
local items = part("items", shapes, names, part("item_definition", shapes, names), textures, report)
local recipes = part("recipes", shapes, names, part("recipe_definition", shapes, names), report)

files.open()
local views = {
    Item = daemon.view("Item", folder .. "/items.json"),
    Recipe = daemon.view("Recipe", folder .. "/recipes.json"),
}
local status = part("status", assetd, daemon, views, textures, recipes, report)

-- By store, the keys to apply, as a set. `since` is when the first of them came.
local backlog, since = { Item = {}, Recipe = {} }, nil
local is_first_step = true

local function add_to_backlog(store, keys)
    for _, key in ipairs(keys) do
        backlog[store][key] = true
    end
    since = since or daemon.now()
end

local function tick_views()
    for store, view in pairs(views) do
        for _, keys in pairs(view:tick() or {}) do
            add_to_backlog(store, keys)
        end
    end
end

local function register_items()
    assetd.wait({ views.Item, views.Recipe }, START_SECONDS)
    tick_views()
    local keys, source, count = shapes.sorted_keys(backlog.Item), views.Item:status().source, 0
    for _, key in ipairs(keys) do
        items.prepare(key, views.Item:get(key))
    end
    if source == "daemon" then
        textures.fetch_all()
    end
    for _, key in ipairs(keys) do
        count = count + (items.register(key, views.Item:get(key)) and 1 or 0)
    end
    textures.end_loading(source ~= nil)
    if source then
        report.log("action", ("registered %d items from %s"):format(count,
            source == "daemon" and "assetd" or "what was last kept"))
    else
        local fault = views.Item:status().error
        report.log("error", "registered no items: " .. (fault and fault.message or "assetd gave none in time"))
    end
end

-- What could not be applied before is tried again, since it may have waited for one of these changes.
local function take_backlog(store)
    add_to_backlog(store, report.troubled_keys(store))
    local keys = {}
    for key in pairs(backlog[store]) do
        keys[select(2, views[store]:get(key)) or key] = true
    end
    backlog[store] = {}
    return shapes.sorted_keys(keys)
end

local function step()
    tick_views()
    local items_are, recipes_are = views.Item:status(), views.Recipe:status()
    local affected = textures.step(items_are.connected)
    if affected then
        add_to_backlog("Item", shapes.sorted_keys(affected))
    end
    if since and (is_first_step or items_are.cursor == recipes_are.cursor
        or daemon.now() > since + LONGEST_WAIT_FOR_BOTH) then
        if items.update(views.Item, take_backlog("Item")) then
            recipes.doubt_all()
        end
        recipes.update(views.Recipe, take_backlog("Recipe"), not is_first_step)
        since = nil
    end
    is_first_step = false
    recipes.step()
    status.step(since ~= nil)
end

register_items()

local is_following = true
minetest.register_globalstep(function()
    if is_following then
        -- An error here would end the server, with its players on it.
        local is_done, failure = pcall(step)
        if not is_done then
            is_following = false
            status.give_up(failure)
        end
    end
end)
minetest.register_on_shutdown(function()
    is_following = false -- Steps may still come.
    views.Item:close()
    views.Recipe:close()
    files.save_index()
end)
