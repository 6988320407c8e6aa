test("three mortars silence every wave", function(t)
  local battle = t.start()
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
  t.equal(battle:finish("6:00").winner, 1)
  t.equal(world.objective("swift"), "done")
end)

test("a fort that does not shoot back is lost", function(t)
  local battle = t.start()
  t.equal(battle:finish("6:00").reason, "The raiders have burnt your fort")
  t.equal(world.objective("swift"), "failed")
end)
