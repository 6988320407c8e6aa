local upkeep = require "upkeep"
local layout = require "layout"

local ORDER_SECONDS = 3

---Guns at the edges, where no carried fort can stand, and foundries behind them.
---@return table[]
local function design()
  local orders = {}
  ---@param ... any
  local function add(...) orders[#orders + 1] = { ... } end
  ---@param x number
  ---@param device string
  local function stand(x, device)
    add("build", "armour", { x - 1, 0 }, { x + 1, 0 })
    add("place", device, { x, 0 })
  end
  for _, x in ipairs { 18, -18 } do add("place", "mine", { x, 0 }) end
  for _, x in ipairs { 25, 23, -25, -23 } do stand(x, "machine_gun") end
  stand(-9, "workshop")
  for _, x in ipairs { 21, -21 } do stand(x, "flak") end
  for _, x in ipairs { 27, -27 } do stand(x, "sandbags") end
  for _, x in ipairs { 18, -18 } do add("upgrade", { x, 0 }, "deep_mine") end
  for _, x in ipairs { 9, 11, -11, 13, -13, 15 } do stand(x, "foundry") end
  return orders
end

---@param battle Battle
---@return Result
local function defend(battle)
  local player, orders = battle:slot(1), design()
  battle:wait("scene: return")
  player:skip()
  battle:every(ORDER_SECONDS, function()
    local foundry = world.devices { team = 2, kind = "foundry" }[1]
    if not (foundry and player:try("press", "ally", foundry)) then upkeep.work(player, orders) end
  end)
  return battle:finish()
end

---Less than could pass Hearthstead: its bare slab, with no wall, gun or mine.
---@param t Test
---@return Layout
local function poorest_home(t)
  t.start { mission = "homestead" }
  return layout.of(1)
end

for difficulty, road in pairs { easy = false, normal = "mountain", hard = "river" } do
  test(("on %s, guns at the edges and six foundries win"):format(difficulty), function(t)
    local carry = road and { road = road, home = difficulty == "hard" and poorest_home(t) or nil } or nil
    local battle = t.start { options = { difficulty = difficulty }, carry = carry }
    t.equal(defend(battle).winner, 1)
    t.contains(table.concat(battle:log("log")), road == "mountain" and "ally: tarn" or "ally: sorrel")
  end)

  test(("on %s, a fort that is left to itself is lost"):format(difficulty), function(t)
    t.equal(t.start { options = { difficulty = difficulty } }:finish().reason, "The lantern has gone out")
  end)
end

---A block with a sagging arm, on the sandbox's shelf.
---@param battle Battle
---@param slot integer
local function build_folly(battle, slot)
  local player = battle:slot(slot)
  for x = -17, -7, 2 do player:build("timber", { x, 0 }, { x + 2, 0 }) end
  for y = 0, 26, 2 do
    for x = -16, -6, 2 do player:box(y < 10 and "girder" or "timber", { x, y }, { 0, 2 }, "backing") end
    battle:run(0.2)
  end
  for x = -5, 7, 2 do player:box("timber", { x, 21 }, { 2, 0 }) end
  player:build("rope", { -5, 28 }, { 3, 22 })
  player:build("rope", { 9, 20 }, { 9, 12 })
  player:build("rope", { 7, 20 }, { 13, 7 })
  player:build("rope", { -5, 10 }, { 6, 0 })
  for y, material in pairs { [11] = "door", [13] = "armour", [15] = "matting", [17] = "shield" } do
    player:convert(material, { -5, y })
  end
  for _, x in ipairs { 4.4, 5.3, 6.3, 7.5 } do player:place("machine_gun", { x, 22 }) end
  local upgrades = {
    deep_mine = player:place("mine", { -18, 0 }), great_turbine = player:place("turbine", { -10, 28 }),
    howitzer = player:place("mortar", { -14, 28 }),
  }
  battle:run(1)
  for kind, device in pairs(upgrades) do player:upgrade(device, kind) end
  battle:run(12)
end

test("a great sagging fort that faced left comes back piece for piece, and stands as it stood", function(t)
  build_folly(t.start { mission = "sandbox", slots = { "human", "human" } }, 2)
  local built, home, site, places = upkeep.census(2), layout.of(2), world.slot(2), {}
  for _, joint in ipairs(world.joints { slot = 2 }) do
    local may_swing = #world.struts_at(joint.id) == 1
    if not may_swing then places[#places + 1] = { x = site.origin.x - joint.x, y = joint.y } end
  end
  t.ok(world.count { slot = 2, kind = "strut" } > 300)

  local battle = t.start { carry = { home = home } }
  battle:wait("pieces missing: 0", 1)
  battle:run(12)
  t.equal(upkeep.census(1), built)
  t.equal(world.count { slot = 1, damaged = true } + world.count { slot = 1, finished = false }, 0)
  for _, place in ipairs(places) do t.ok(world.joint_near(1, place, 0.1), place.x .. ", " .. place.y) end
end)

test("pieces that cannot be built are counted", function(t)
  local home = poorest_home(t)
  for index, kind in ipairs(home.kinds) do home.kinds[index] = kind == "timber" and "marble" or kind end
  t.start { carry = { home = home } }:wait("pieces missing: 2", 1)
end)
