-- Every other weapon: piercing, marks and missiles, defence, shields, doors, fire and repair, and a power cut.
local digest = require "digest"
local stage = require "stage"
local powers = digest.logged(mission)
local sight = digest.logged(world)

digest.watch(2)

local function shoot(slot, weapon, target, keep_firing)
  local aim = assert(sight.aim(weapon, target))
  sight.trace(weapon, aim.angle, aim.power)
  sight.in_the_way(weapon, aim.angle, aim.power)
  if keep_firing then return powers.order(slot, "aim", weapon, aim.angle, aim.power, true) end
  return powers.order(slot, "fire", weapon, aim.angle, aim.power)
end

function on_start()
  stage.device(1, "cannon", 105, 0, "cannon")
  for x = 120, 150, 3 do stage.wall(2, "timber", x, 0) end
  stage.device(1, "rifle", 105, 20, "rifle")
  for x = 120, 135, 3 do stage.wall(2, "timber", x, 20) end
  stage.device(1, "machine_gun", 105, 40, "sprayer")
  stage.wall(1, "door", 107, 40)
  stage.wall(2, "shield", 118, 40)
  stage.device(2, "sniper", 150, 60, "marksman")
  stage.wall(1, "shield", 120, 60)
  stage.device(1, "cannon", 105, 80, "breaker")
  stage.wall(2, "shield", 125, 80)
  stage.wall(2, "shield", 127, 80)
  for x, kind in ipairs { "sandbags", "battery", "battery", "store", "workshop", "factory", "turbine" } do
    stage.device(2, kind, 120 + x * 2.2, 100)
  end

  stage.tower(1, "timber", -25, 0, 3)
  stage.device(1, "sniper", -24, 6, "spotter")
  stage.device(1, "missiles", -30, 0, "missiles")
  stage.device(3, "missiles", -95, 0, "allied")
  stage.tower(1, "timber", -57, 0, 2)
  stage.device(1, "mortar", -56, 4, "mortar")
  stage.device(1, "mortar", -49, 0, "lobber")
  stage.tower(2, "timber", 24, 0, 4)
  stage.device(2, "turbine", 25, 8)
  stage.device(2, "flak", 30, 0, "flak")
  stage.device(2, "machine_gun", 48, 0)
  stage.device(2, "mine", 54, 0)
  stage.device(1, "flak", -16, 0)
  stage.device(1, "machine_gun", -13, 0)
end

timer.after(1, function()
  shoot(1, "missiles", { -20, 30 })
  shoot(1, "spotter", { 24, 5 })
  shoot(1, "sprayer", { 118, 41.5 }, true)
  shoot(2, "marksman", { 120, 61.5 }, true)
  shoot(1, "mortar", { 40, 4 }, true)
  shoot(1, "lobber", { 25, 8 }, true)
  shoot(1, "breaker", { 125, 81.5 })
end)

timer.after(3, function()
  powers.order(1, "aim", "missiles", 50, 1, true)
  powers.order(3, "fire", "allied", 70)
  powers.volley { weapon = "mortar", from = { 110, 108 }, at = { 124, 101 }, count = 3 }
end)

-- These are inside their rows of walls at 0:10.
timer.after(9.6, function() shoot(1, "cannon", { 150, 1.5 }, true) end)
timer.after(9.93, function() shoot(1, "rifle", { 135, 21 }) end)
timer.after(9.85, function() powers.volley { weapon = "sniper", from = { 158, 62.8 }, at = { 120, 61.5 } } end)

timer.every(6, function()
  for _, weapon in ipairs { "mortar", "missiles", "cannon", "machine_gun", "flak" } do
    powers.volley { weapon = weapon, from = "sky", at = { x = { -30, -12 }, y = { 0, 1 } }, count = 2 }
  end
  powers.damage("core", 20)
  powers.order(1, "repair", { -25, 2 })
  powers.order(2, "repair", { 25, 4 })
  powers.order(1, "repair", "core")
end)

-- Slot 2 has no energy at 0:20.
timer.after(18.5, function()
  for x = 170, 194, 3 do stage.wall(2, "shield", x, 120) end
  for x = 170, 194, 3 do stage.wall(2, "shield", x, 100) end
  powers.give(2, { energy = -50000 })
end)
timer.after(26, function() powers.give(2, { energy = 9000 }) end)

timer.after(22, function() powers.lock(1, "fire") end)
timer.after(28, function() powers.unlock(1, "fire") end)
timer.after(36, function() powers.destroy("marksman") end)
