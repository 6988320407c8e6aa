test("flak, armour and repairs hold the ridge", function(t)
  local battle = t.start()
  local player = battle:slot(1)
  player:answer("supplies", 2)
  battle:wait("barrage: ranging")
  t.equal(world.count { slot = 1, kind = "flak" }, 1)
  for _, x in ipairs { -16, -12 } do player:place("mine", { x, 0 }) end
  battle:every(2, function()
    for _, x in ipairs { -3, 3 } do player:try("repair", { x, 3 }) end
  end)
  for _, x in ipairs { -3, -1, 1 } do player:soon("place", "machine_gun", { x, 4 }) end
  for _, x in ipairs { -3, -1, 1, 3 } do player:soon("convert", "armour", { x, 4 }) end
  for _, y in ipairs { 1, 3 } do player:soon("convert", "armour", { 4, y }) end

  t.equal(battle:finish("3:30").winner, 1)
  t.equal({ world.objective("hold"), world.objective("guard") }, { "done", "done" })
end)

test("a bare hut is lost", function(t)
  local battle = t.start()
  battle:slot(1):answer("supplies", 1)
  t.equal(battle:finish("3:00"), { outcome = "win", winner = 2, reason = "The ridge has fallen" })
end)
