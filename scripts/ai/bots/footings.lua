-- A cheap trick: it builds and plays as `hard` does, but every shell and beam goes at the enemy's footings.
local targets = require "ai.targets"

local devices = targets.list

---@param slot integer
---@param role Role
---@return Target[]
local function footings(slot, role)
  if role == "sniper" then return devices(slot, role) end
  local list = {}
  for _, joint in ipairs(world.joints { slot = slot }) do
    if joint.footing then
      list[#list + 1] = { id = joint.id, slot = slot, x = joint.x, y = joint.y + 0.4, worth = 1 }
    end
  end
  return list
end

targets.list = footings

require "ai.hard"
