---@param battle Battle
---@param sites number[] two for mortars, then any for cannon
local function besiege(battle, sites)
  local player = battle:slot(1)
  for _, x in ipairs { -22, -18 } do player:place("mine", { x, 0 }) end

  local function target()
    for _, kind in ipairs { "capacitor", "laser", "great_reactor", "mortar", "machine_gun" } do
      local device = world.devices { slot = 2, kind = kind }[1]
      if device then return device end
    end
  end

  battle:every(1, function()
    player:try("repair", { 0, 3 })
    for index, x in ipairs(sites) do
      local kind = index < 3 and "mortar" or "cannon"
      player:try("build", "timber", { x - 1, 0 }, { x + 1, 0 })
      player:try("place", kind, { x, 0 })
    end
    for _, weapon in ipairs(target() and world.devices { slot = 1, kind = "weapon" } or {}) do
      player:shoot(weapon.id, target())
    end
  end)
end

test("mortars, then cannon, take it stage by stage", function(t)
  local battle = t.start()
  besiege(battle, { -11, -9, 14 })
  for _, stage in ipairs { "gatehouse", "pylons", "donjon" } do battle:wait("siege: " .. stage, "4:00") end
  t.equal(battle:finish("8:00").winner, 1)
  t.equal(world.objective("swift"), "done")
end)

test("the gatehouse alone breaks an idle siege", function(t)
  local battle = t.start()
  t.equal(battle:finish("6:00").reason, "The siege is broken")
  t.equal(world.objective("gatehouse"), "open")
end)

test("on easy, with Tarn's help, a sniper guides missiles onto it", function(t)
  local battle = t.start { options = { difficulty = "easy" }, carry = { road = "mountain" } }
  local player = battle:slot(1)
  besiege(battle, { -11, -9 })
  battle:wait("siege: pylons", "4:00")
  for _, x in ipairs { 12, 14 } do player:soon("build", "timber", { x - 1, 0 }, { x + 1, 0 }) end
  player:soon("place", "sniper", { 14, 0 })
  local launcher = player:soon("place", "missiles", { 12, 0 })
  battle:every(2, function() player:try("fire", launcher, 60) end)
  t.equal(battle:finish("8:00").winner, 1)
  t.equal(world.objective("guided"), "done")
end)

test("on hard, with Sorrel's help, it falls once a sniper has cleared the guards", function(t)
  local battle = t.start { options = { difficulty = "hard" }, carry = { road = "river" } }
  local player = battle:slot(1)
  battle:every(2, function()
    local sniper = world.devices { slot = 1, kind = "sniper" }[1]
    local guard = world.devices { slot = 2, kind = "machine_gun" }[1]
    if not sniper then
      player:try("place", "sniper", { 3, 4 })
    elseif guard then
      player:shoot(sniper.id, guard)
    end
    player:try("press", "power", t.at(51, 7))
  end)
  besiege(battle, { -11, -9, 14 })
  battle:wait("help: river")
  t.equal(battle:finish("10:00").winner, 1)
end)

test("Tarn's lightning stops their guns", function(t)
  t.start { carry = { road = "mountain" } }:wait("help: mountain")
  t.ok(world.devices { slot = 2, kind = "mortar" }[1].disabled)
end)

for difficulty, road in pairs { easy = "river", hard = "mountain" } do
  test("doing nothing loses on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty }, carry = { road = road } }
    t.equal(battle:finish("8:00").reason, "The siege is broken")
  end)
end
