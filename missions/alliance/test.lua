test("four mortars and the ally break the stronghold", function(t)
  local battle = t.start()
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
