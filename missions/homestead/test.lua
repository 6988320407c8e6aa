local upkeep = require "upkeep"

local HEARTHS = { easy = 4, normal = 6, hard = 8 }
local BELL_METRES = { easy = 8, normal = 12, hard = 16 }
local ROOMS = { { -3, 0 }, { 3, 0 }, { -5, 0 }, { 5, 0 }, { -3, 2 }, { 3, 2 }, { -5, 2 }, { 5, 2 } }
local ORDER_SECONDS = 3

---The orders that make the home, as a list that can be gone through again to put back whatever was lost.
---@param difficulty string
---@return table[]
local function design(difficulty)
  local orders, top = {}, BELL_METRES[difficulty]
  ---@param ... any
  local function add(...) orders[#orders + 1] = { ... } end
  for _, side in ipairs { -1, 1 } do add("place", "mine", { 18 * side, 0 }) end
  for _, y in ipairs { 0, 2 } do
    for _, side in ipairs { -1, 1 } do add("box", "timber", { 3 * side, y }, { 0, 2 }, "backing") end
  end
  add("build", "armour", { -2, 4 }, { 2, 4 })
  for _, side in ipairs { -1, 1 } do
    add("build", "timber", { 4 * side, 0 }, { 6 * side, 0 })
    for _, y in ipairs { 0, 2 } do add("box", "timber", { 5 * side, y }, { 0, 2 }, "backing") end
    add("place", "machine_gun", { 5.3 * side, 4 })
    for _, wall in ipairs { { 6, 1 }, { 6, 3 }, { 5, 4 }, { 3, 4 } } do
      add("convert", "armour", { wall[1] * side, wall[2] })
    end
  end
  for room = 1, HEARTHS[difficulty] do add("place", "hearth", ROOMS[room]) end
  for _, x in ipairs { -3, 3 } do add("box", "armour", { x, 4 }, { 0, 2 }, "girder") end
  for y = 6, top - 2, 2 do add("box", "girder", { -3, y }, { 0, 2 }) end
  add("convert", "armour", { -3, top })
  add("place", "bell", { -3, top })
  add("box", "girder", { 3, 6 }, { 0, 2 })
  add("convert", "armour", { 3, 8 })
  add("place", "turbine", { 3, 8 })
  for _, x in ipairs { -3, 3 } do add("place", "store", { x, 4 }) end
  for _, x in ipairs { 10, 12 } do add("build", "timber", { x, 0 }, { x + 2, 0 }) end
  add("place", "workshop", { 13, 0 })
  add("place", "flak", { 11, 0 })
  return orders
end

---@param t Test
---@param difficulty string
---@return Battle
local function start(t, difficulty)
  local battle = t.start { options = { difficulty = difficulty } }
  battle:wait("scene: arrival")
  battle:slot(1):skip()
  return battle
end

for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test(("on %s, a hall and two towers pass"):format(difficulty), function(t)
    local battle, orders = start(t, difficulty), design(difficulty)
    battle:every(ORDER_SECONDS, function() upkeep.work(battle:slot(1), orders) end)
    battle:wait("stage: proof", "12:00")
    battle:run(22)
    battle:slot(1):soon("press", "power")
    battle:wait("scene: housewarming", "3:00")
    local built, home = upkeep.census(1), battle:state("data.home")
    t.equal(battle:finish().winner, 1)
    if difficulty ~= "normal" then return end

    t.start({ mission = "homecoming", carry = { home = home } }):run(5)
    t.equal(upkeep.census(1), built, "the fort in Homecoming")
  end)

  test(("on %s, a lantern in the open is lost"):format(difficulty), function(t)
    t.equal(start(t, difficulty):finish().reason, "The lantern has gone out")
  end)
end

test("backing is no wall, and a clause opens again when its wall is sold", function(t)
  local battle = start(t, "normal")
  local player = battle:slot(1)
  for _, y in ipairs { 0, 2 } do
    for _, x in ipairs { -3, 3 } do player:box("timber", { x, y }, { 0, 2 }) end
  end
  local roof = player:build("backing", { -2, 4 }, { 2, 4 }).struts[1]
  battle:run(6)
  t.equal(world.objective("roof"), "open")
  player:convert("timber", roof)
  battle:run(6)
  t.equal(world.objective("roof"), "done")
  player:sell(roof)
  battle:run(2)
  t.equal(world.objective("roof"), "open")
end)

test("a machine gun earns the star for scouts", function(t)
  local battle = start(t, "normal")
  local player = battle:slot(1)
  local guns = { player:place("machine_gun", { -3.5, 0 }), player:place("machine_gun", { 3.5, 0 }) }
  battle:every(2, function()
    local scout = world.devices { kind = "scout" }[1]
    if scout then player:shoot(guns[scout.x < 0 and 1 or 2], scout) end
  end)
  battle:wait(function() return world.objective("rout") == "done" end, "6:00")
end)
