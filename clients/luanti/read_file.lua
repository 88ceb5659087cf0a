-- The bytes of a file. Otherwise nil, with the reason unless it is only missing.
return function(path)
    local file, reason = io.open(path, "rb")
    if not file then
        -- The sandbox's io.open gives no error number.
        local folder, name = path:match("(.*)/(.*)")
        return nil, table.indexof(minetest.get_dir_list(folder), name) > 0 and reason or nil
    end
    local bytes, failure = file:read("*a")
    file:close()
    return bytes, failure
end
