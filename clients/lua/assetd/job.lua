-- Work that is spread over ticks. A job is a coroutine that calls `spend` as it goes, and is suspended when its
-- budget is used up. The unit is the work of scanning one byte. Outside a job, `spend` does nothing.
--
-- Lua 5.1 cannot yield through `pcall`, so a job catches nothing: an error ends it.
local Job = {}
Job.__index = Job

local left = math.huge

function Job.spend(units)
    left = left - units
    if left < 0 then
        coroutine.yield("busy")
    end
end

-- Hands a need to whoever runs the job, and gives what the job is next run with.
Job.ask = coroutine.yield

function Job.new(action)
    return setmetatable({ thread = coroutine.create(function()
        return "done", action()
    end) }, Job)
end

-- Gives what is left of the budget, and then "busy", "done" and the result, "failed" and the error, or what was asked.
function Job:run(budget, answer)
    left = budget
    local ok, state, detail = coroutine.resume(self.thread, answer)
    budget, left = left, math.huge
    if not ok then
        return budget, "failed", state
    end
    return budget, state, detail
end

return Job
