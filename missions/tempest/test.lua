local upkeep = require "upkeep"

local ORDER_SECONDS = 2
local MAST_METRES = 14

---The orders that make the fort, as a list that can be gone through again to put back whatever was lost.
---@return table[]
local function design()
  local orders = {}
  ---@param ... any
  local function add(...) orders[#orders + 1] = { ... } end
  ---@param x number
  ---@param device string?
  local function stand(x, device)
    add("build", "timber", { x - 1, 0 }, { x + 1, 0 })
    if device then add("place", device, { x, 0 }) end
  end
  for _, x in ipairs { -24, -20 } do add("place", "mine", { x, 0 }) end
  for _, x in ipairs { -3, 3 } do
    for y = 0, 2, 2 do add("box", "armour", { x, y }, { 0, 2 }, "girder") end
    add("convert", "armour", { x, 4 })
  end
  add("build", "armour", { -2, 4 }, { 2, 4 })
  add("place", "workshop", { -3, 0 })
  stand(-9, "mortar")
  add("place", "flak", { 0, 4 })
  stand(-17)
  for y = 0, MAST_METRES - 2, 2 do add("box", "girder", { -17, y }, { 0, 2 }) end
  for y = MAST_METRES, MAST_METRES - 8, -4 do
    add("convert", "timber", { -17, y })
    add("place", "turbine", { -17, y })
  end
  add("convert", "timber", { -17, MAST_METRES - 2 })
  add("place", "lightning_rod", { -17, MAST_METRES - 2 })
  stand(-11, "mortar")
  stand(-13, "flak")
  stand(5)
  for y = 0, 4, 2 do add("box", "armour", { 5, y }, { 0, 2 }, "girder") end
  stand(-15, "mortar")
  for y = MAST_METRES, MAST_METRES - 8, -4 do add("upgrade", { -17, y + 3 }, "great_turbine") end
  add("place", "mortar", { -5, 2 })
  add("place", "flak", { 3, 4 })
  add("place", "flak", { -3, 4 })
  return orders
end

---Shells her highest turbine while her reactor is shuttered.
---@param player Player
local function shell(player)
  local target = world.devices { slot = 2, kind = "reactor" }[1]
  for _, device in ipairs(world.devices { team = 2 }) do
    if target and world.shown("shutters") and device.wind and device.y > target.y then target = device end
  end
  if not target or world.resources(1).energy < 1200 then return end
  for _, mortar in ipairs(world.devices { slot = 1, kind = "mortar" }) do
    if mortar.ready then player:shoot(mortar.id, target) end
  end
end

for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test(("on %s, a mast of turbines and four mortars win"):format(difficulty), function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    local player, orders = battle:slot(1), design()
    battle:wait("scene: dark")
    player:skip()
    battle:every(ORDER_SECONDS, function() upkeep.work(player, orders) end)
    battle:every(9, function() shell(player) end)
    t.equal(battle:finish().winner, 1)
    t.equal(world.objective("harvest"), "done")
  end)

  test(("on %s, doing nothing loses"):format(difficulty), function(t)
    t.equal(t.start { options = { difficulty = difficulty } }:finish().winner, 2)
  end)
end
