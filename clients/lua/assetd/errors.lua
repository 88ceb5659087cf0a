-- Every failure is raised as a table with a `code`, such as "GONE", and a `message`.
local errors = {}

---@class assetd.Error
---@field code string
---@field message string
local Error = {}

function Error:__tostring()
    return "assetd: " .. self.code .. " " .. self.message
end

function errors.new(code, message)
    return setmetatable({ code = code, message = message }, Error)
end

function errors.raise(code, message)
    error(errors.new(code, message))
end

function errors.is_ours(failure)
    return getmetatable(failure) == Error
end

-- The function's result, or nil if it raises that code.
function errors.unless(code, action, ...)
    local ok, result = pcall(action, ...)
    if ok then
        return result
    elseif not errors.is_ours(result) or result.code ~= code then
        error(result, 0)
    end
end

return errors
