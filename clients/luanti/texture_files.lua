-- The textures in the world's folder, which outlast the daemon and the server. Each is named by its bytes, since the
-- engine refuses a name that it knows. An index says which path of the packs each stands for.
local assetd, folder, report = ...

local INDEX = folder .. "/textures.json"
local FILES = folder .. "/textures/"

local files = {}

-- By path: the `name` of the file, and the daemon's `sha256` of it.
local kept = {}
local is_index_outdated = false
local offered = {}

-- Nil if it cannot be read. It is then fetched again.
local function read(path)
    local file = io.open(path, "rb")
    if file then
        local bytes = file:read("*a")
        file:close()
        return bytes
    end
end

local function name_for(bytes)
    return "assetd_" .. minetest.sha1(bytes):sub(1, 20) .. ".png"
end

local function load_index(text)
    local index = assetd.decode(text)
    assert(index.assetd_textures == 1)
    for path, entry in pairs(index.files) do
        if entry.name:find("^[%w_]+%.png$") and name_for(read(FILES .. entry.name) or "") == entry.name then
            kept[path] = entry
        end
    end
end

function files.open()
    minetest.mkdir(FILES)
    local text = read(INDEX)
    if text and not pcall(load_index, text) then
        report.log("warning", INDEX .. " is damaged or of a later format, so textures are fetched again")
    end
end

function files.find(path)
    return kept[path]
end

-- Gives the reason if it cannot.
function files.keep(path, sha256, bytes)
    if bytes:sub(1, 8) ~= "\137PNG\r\n\26\n" or not bytes:find("IEND", 9, true) then
        return "it is not a whole PNG file"
    end
    local name = name_for(bytes)
    if not offered[name] and not minetest.safe_file_write(FILES .. name, bytes) then
        return "it cannot be written into " .. FILES
    end
    kept[path], is_index_outdated = { name = name, sha256 = sha256 }, true
end

function files.save_index()
    local index = { assetd_textures = 1, files = kept }
    if is_index_outdated and not minetest.safe_file_write(INDEX, assetd.encode(index)) then
        report.log("warning", "cannot write " .. INDEX .. ", so a start without the daemon would lack textures")
    end
    is_index_outdated = false
end

-- Only while mods load, since a file that was offered must stay.
function files.remove_all_but(paths)
    local is_used = {}
    for path, entry in pairs(kept) do
        if paths[path] then
            is_used[entry.name] = true
        else
            kept[path], is_index_outdated = nil, true
        end
    end
    files.save_index()
    for _, name in ipairs(minetest.get_dir_list(FILES, false)) do
        if not is_used[name] then
            os.remove(FILES .. name)
        end
    end
end

-- Has the engine send it to players. Not while mods load.
function files.offer(name)
    offered[name] = offered[name] or minetest.dynamic_add_media({ filepath = FILES .. name }, function() end)
    return offered[name]
end

return files
