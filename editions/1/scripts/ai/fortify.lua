-- Changes the material of walls that lie in the enemy's line of fire.
local enemy = require "ai.enemy"
local hands = require "ai.hands"

---Armour is heavy, so it goes only on a strut that bears less than this share of what breaks it.
local SAFE_STRESS <const> = 0.25
local MOST_LAYERS <const> = 3

local fortify = {}

---The first of the fort's own struts on a line that is of one of these materials.
---@param from Point
---@param to Point
---@param materials table<string, true>
---@param layers integer how many struts and devices to look behind
---@return Hit?
local function first_wall(from, to, materials, layers)
  local length = math.sqrt((to.x - from.x) ^ 2 + (to.y - from.y) ^ 2)
  local dx, dy = (to.x - from.x) / length, (to.y - from.y) / length
  for _ = 0, layers do
    local hit = world.ray(from, to)
    if not hit or hit.slot ~= fort.slot then return nil end
    if materials[hit.what] then return hit end
    local past = hit.kind == "device" and 1.8 or 0.1
    from = { x = hit.x + dx * past, y = hit.y + dy * past }
    if (to.x - from.x) * dx + (to.y - from.y) * dy < 0 then return nil end
  end
end

---Turns to armour one timber on a line from the enemy's side to a reactor.
---@return boolean done
function fortify.harden()
  local reactor, foe = world.devices { slot = fort.slot, kind = "reactor" }[1], enemy.slots()[1]
  if not (reactor and foe) then return false end
  local side = world.slot(foe).origin.x > reactor.x and 1 or -1
  for _ = 1, 4 do
    local from = { x = reactor.x + 16 * side, y = reactor.y - 1 + 24 * math.random() ^ 2 }
    local hit = first_wall(from, reactor, { timber = true }, MOST_LAYERS)
    local strut = hit and world.strut(hit.id)
    if strut and math.abs(strut.stress) < SAFE_STRESS and hands.give("convert", "armour", strut.id) then
      data.goal = "armour the reactor"
      return true
    end
  end
  return false
end

---Turns to a shield the outermost wall that a beam from this point would strike on its way to a device.
---@param beam Point
---@param device Point
---@return boolean done
function fortify.shield(beam, device)
  local share = math.min(1, 20 / math.max(math.abs(beam.x - device.x), 1))
  local from = { x = device.x + (beam.x - device.x) * share, y = device.y + (beam.y - device.y) * share }
  local hit = first_wall(from, device, { timber = true, armour = true }, 0)
  return hit ~= nil and hands.give("convert", "shield", hit.id) ~= nil
end

return fortify
