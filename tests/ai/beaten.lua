-- Slot 1 loses a gun and a wall, again and again. The next gun goes elsewhere, and the wall comes back stronger.
local yard = require "yard"

local WALL = { x = { -28.1, -23.9 }, y = { 0.5, 3.5 } }

yard.fund(1)

function on_start()
  mission.lock(1, { "fire", "upgrade" })
  mission.modify("sturdy", 1, { ["devices.reactor.health"] = 1e6 })
end

local function heavy_guns()
  local guns = {}
  for _, weapon in ipairs(world.devices { slot = 1, kind = "weapon" }) do
    local rules = world.rules(weapon.kind)
    if rules.metal > 400 and rules.weapon.min_angle < 0 then guns[#guns + 1] = weapon end
  end
  return guns
end

local function armour() return world.count { slot = 1, kind = "armour", region = WALL } end

local lost, armour_before

timer.every(1, function()
  local guns = heavy_guns()
  if not lost and guns[1] then
    lost, armour_before = guns[1], armour()
    mission.destroy(lost.id)
  elseif lost and guns[1] and not lost.is_replaced then
    assert(math.abs(guns[1].y - lost.y) > 1, "the gun is back where it was destroyed")
    lost.is_replaced = true
  end
end)

timer.every(20, function()
  if not lost then return end
  if lost.is_replaced and armour() > armour_before + 1 then return yard.pass() end
  mission.explode { at = { -25, 2 }, radius = 2, damage = 900, slot = 2 }
end)
