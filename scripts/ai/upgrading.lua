-- Upgrades a device where it stands.
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local hands = require "ai.hands"
local purse = require "ai.purse"

local upgrading = {}

---Upgrades a device when it is the builder's turn at the purse.
---@param id integer
---@param kind string
---@return integer? id
---@return string? reason
function upgrading.start(id, kind)
  local cost, refusal = fort.quote("upgrade", id, kind)
  if not cost then return nil, refusal end
  local allowed, reason = purse.allows("place " .. kind, cost, catalog.of(kind).powers)
  if not allowed then return nil, reason end
  return hands.give("upgrade", id, kind)
end

---@param device Device
---@return boolean clear no more than two walls, which can be made doors, lie between it and the enemy
local function has_a_line(device)
  local foe = enemy.slots()[1]
  local walls = foe and world.in_the_way(device.id, world.slot(foe).origin.x > device.x and 0 or 180)
  return walls ~= nil and #walls <= 2
end

---The fort's best device to make into this kind: the soundest, in the most wind, and for a gun, with a line of fire.
---@param kind string an upgrade
---@return Device?
function upgrading.candidate(kind)
  local entry, best, most = catalog.of(kind), nil, 0
  for _, device in ipairs(world.devices { slot = fort.slot, kind = entry.base, finished = true }) do
    local score = device.health * (device.wind or 1)
    if score > most and not device.falling and (entry.role ~= "gun" or has_a_line(device)) then
      best, most = device, score
    end
  end
  return best
end

return upgrading
-- AI edition 2: keep this line in a copy of this file.
