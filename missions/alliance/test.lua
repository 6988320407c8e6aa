---@param battle Battle
local function man_mortars(battle)
  local player = battle:slot(1)
  for _, x in ipairs { -17, -13 } do player:place("mine", { x, 0 }) end
  battle:every(1, function()
    if world.story().question and world.resources(1).metal >= 150 then player:answer("ask", 1) end
    player:try("repair", { 0, 3 })
    for _, x in ipairs { -3, -1, 1, 3 } do player:try("place", "mortar", { x, 4 }) end
    local mortars, reactor = world.devices { slot = 1, kind = "mortar", finished = true }, world.device("enemy")
    local target = world.devices { slot = 3, kind = "machine_gun" }[1] or reactor
    for _, mortar in ipairs(target and mortars or {}) do player:shoot(mortar.id, target) end
  end)
end

---@param battle Battle
local function call_bombers(battle)
  battle:every(1, function()
    local guard, reactor = world.devices { slot = 3, kind = "machine_gun" }[1], world.device("enemy")
    if reactor and (not guard or guard.disabled) then battle:slot(1):try("press", "airstrike", reactor) end
  end)
end

test("four mortars and the ally break the stronghold", function(t)
  local battle = t.start()
  man_mortars(battle)
  t.equal(battle:finish("10:00").winner, 1)
  t.equal(world.objective("protect"), "done")
  t.ok(not world.free_ore(2, { 0, 0 }), "the ally has played")
end)

test("it is lost when the clock runs out", function(t)
  local battle = t.start { options = { seconds = 10 } }
  t.equal(battle:finish(15).reason, "The enemy's reinforcements have arrived")
end)

test("it is lost with the ally", function(t)
  local battle = t.start { slots = { [2] = "human" } }
  battle:slot(2):surrender()
  t.equal(battle:finish(5), { outcome = "win", winner = 2, reason = "Captain Brandt's fort has fallen" })
end)

for difficulty, road in pairs { easy = "mountain", hard = "river" } do
  test(("mortars and bombers break it on %s, by the %s road"):format(difficulty, road), function(t)
    local battle = t.start { options = { difficulty = difficulty }, carry = { road = road } }
    call_bombers(battle)
    battle:wait("ally: help")
    man_mortars(battle)
    t.equal(world.slot(2).name, road == "river" and "Captain Sorrel" or "Old Tarn")
    battle:wait("scene: breach", "8:00")
    battle:slot(1):skip()
    t.equal(battle:finish("8:00").winner, 1)
    t.equal(world.objective("bomb"), "done")
  end)
end

for difficulty, road in pairs { easy = "river", normal = "river", hard = "mountain" } do
  test("doing nothing loses on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty }, carry = { road = road } }
    t.equal(battle:finish("12:01").winner, 2)
  end)
end
