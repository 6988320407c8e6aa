---@param battle Battle
local function man_mortars(battle)
  local player = battle:slot(1)
  for _, x in ipairs { -17, -13 } do player:place("mine", { x, 0 }) end
  -- The raiders aim at the reactor, so the mortars stand apart from it.
  battle:every(1, function()
    player:try("repair", { 0, 3 })
    for _, x in ipairs { 7, 9, 11 } do
      player:try("build", "timber", { x, 0 }, { x + 2, 0 })
      player:try("place", "mortar", { x + 1, 0 })
    end
    local target = world.devices { slot = 2, kind = "weapon" }[1]
    for _, mortar in ipairs(target and world.devices { slot = 1, kind = "mortar" } or {}) do
      player:shoot(mortar.id, target)
    end
  end)
end

test("three mortars silence every wave", function(t)
  local battle = t.start()
  man_mortars(battle)
  t.equal(battle:finish("6:00").winner, 1)
  t.equal(world.objective("swift"), "done")
end)

test("a fort that does not shoot back is lost", function(t)
  local battle = t.start()
  t.equal(battle:finish("6:00").reason, "The raiders have burnt your fort")
  t.equal(world.objective("swift"), "failed")
end)

test("they do so on easy", function(t)
  local battle = t.start { options = { difficulty = "easy" } }
  man_mortars(battle)
  t.equal(battle:finish("6:00").winner, 1)
end)

test("on hard, a sniper picks off the guards for them", function(t)
  local battle = t.start { options = { difficulty = "hard" } }
  local player = battle:slot(1)
  man_mortars(battle)
  battle:wait("night: wave 2")
  battle:every(2, function()
    local sniper = world.devices { slot = 1, kind = "sniper" }[1]
    local target = world.devices { slot = 2, kind = "sniper" }[1] or world.devices { slot = 2, kind = "machine_gun" }[1]
    if not sniper then
      player:try("place", "sniper", { 3, 4 })
    elseif target then
      player:shoot(sniper.id, target)
    end
  end)
  t.equal(battle:finish("8:00").winner, 1)
  t.equal(world.objective("marksman"), "done")
end)

for _, difficulty in ipairs { "easy", "hard" } do
  test("doing nothing loses on " .. difficulty, function(t)
    t.equal(t.start { options = { difficulty = difficulty } }:finish("8:00").reason, "The raiders have burnt your fort")
  end)
end
