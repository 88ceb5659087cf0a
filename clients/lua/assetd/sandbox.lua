-- Loads the views where there is no `require`. `folder` is the one that holds `assetd/`.
--
--     local assetd = dofile(folder .. "/assetd/sandbox.lua")(folder)
--
-- Each module that can be loaded so takes its `require` as the argument of its chunk. No global is set.
-- `obstacle` is the error that kept `assetd.lua` from loading the rest of the client.
return function(folder, obstacle)
    local loaded = {}
    local function load_module(name)
        if not name:find("^assetd%.") then
            error(name .. " is not a part of the client", 0)
        end
        if not loaded[name] then
            loaded[name] = assert(loadfile(folder .. "/" .. name:gsub("%.", "/") .. ".lua"))(load_module)
        end
        return loaded[name]
    end
    local assetd = load_module("assetd.portable")
    function assetd.connect()
        load_module("assetd.errors").raise("USAGE", "connect works only if require finds the client and LuaSocket"
            .. (obstacle and ": " .. tostring(obstacle) or ""))
    end
    return assetd
end
