-- The part of the client that needs nothing but Lua itself.
local require = type(...) == "function" and ... or require
local json = require("assetd.json")
local View = require("assetd.view")

return {
    null = json.null,
    array = json.array,
    raw = json.raw,
    decode = json.decode,
    encode = json.encode,
    view = View.open,
    wait = View.wait_for_all,
}
