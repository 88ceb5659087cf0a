-- The way in for a game that has no `require`. `folder` is the one that holds `assetd/`.
--
--     local assetd = dofile(folder .. "/assetd/sandbox.lua")(folder)
--
-- Each module that can be loaded so takes its `require` as the argument of its chunk. No global is set.
return function(folder)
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
    return load_module("assetd.portable")
end
