-- Every order goes through here, which holds the AI to its orders a minute.
local skill = require "ai.skill"

---Orders that were not given in this many past seconds may be given in a burst.
local BURST_SECONDS <const> = 3

local hands = {}

local busy_until = 0

---@return boolean
function hands.are_free() return world.time() >= busy_until end

---@param seconds number
function hands.rest(seconds) busy_until = math.max(busy_until, world.time() + seconds) end

---Notes in `data.stuck` the last reason that the AI could not act.
---@param doing string
---@param reason string?
function hands.stuck(doing, reason) data.stuck = doing .. ": " .. tostring(reason) end

---Gives one of `fort`'s orders. It asks first, so that one which would be refused takes no time and raises no event.
---@param order string such as "build" or "fire"
---@param ... any
---@return any made
---@return string? reason
function hands.give(order, ...)
  local allowed, reason = fort.check(order, ...)
  if not allowed then return nil, reason end
  busy_until = math.max(busy_until, world.time() - BURST_SECONDS) + 60 / skill.orders_a_minute
  return fort[order](...)
end

return hands
