test("mortars, then cannon, take it stage by stage", function(t)
  local battle = t.start()
  local player = battle:slot(1)
  for _, x in ipairs { -22, -18 } do player:place("mine", { x, 0 }) end

  local function target()
    for _, kind in ipairs { "capacitor", "laser", "great_reactor", "mortar" } do
      local device = world.devices { slot = 2, kind = kind }[1]
      if device then return device end
    end
  end

  battle:every(1, function()
    player:try("repair", { 0, 3 })
    for index, x in ipairs { -11, -9, 14 } do
      local kind = index < 3 and "mortar" or "cannon"
      player:try("build", "timber", { x - 1, 0 }, { x + 1, 0 })
      player:try("place", kind, { x, 0 })
    end
    for _, weapon in ipairs(target() and world.devices { slot = 1, kind = "weapon" } or {}) do
      player:shoot(weapon.id, target())
    end
  end)
  for _, stage in ipairs { "gatehouse", "pylons", "donjon" } do battle:wait("siege: " .. stage, "4:00") end
  t.equal(battle:finish("8:00").winner, 1)
  t.equal(world.objective("swift"), "done")
end)

test("the gatehouse alone breaks an idle siege", function(t)
  local battle = t.start()
  t.equal(battle:finish("6:00").reason, "The siege is broken")
  t.equal(world.objective("gatehouse"), "open")
end)
