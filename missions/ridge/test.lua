---@param t Test
---@param battle Battle
local function dig_in(t, battle)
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
end

test("flak, armour and repairs hold the ridge", function(t)
  local battle = t.start()
  dig_in(t, battle)
  t.equal(battle:finish("3:30").winner, 1)
  t.equal({ world.objective("hold"), world.objective("guard") }, { "done", "done" })
end)

test("a bare hut is lost", function(t)
  local battle = t.start()
  battle:slot(1):answer("supplies", 1)
  t.equal(battle:finish("3:00"), { outcome = "win", winner = 2, reason = "The ridge has fallen" })
end)

for _, difficulty in ipairs { "easy", "hard" } do
  test("with a second flak gun, they hold it on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    dig_in(t, battle)
    battle:slot(1):soon("build", "timber", { -8, 0 }, { -6, 0 })
    battle:slot(1):soon("place", "flak", { -7, 0 })
    battle:wait("scene: relief", "3:00")
    battle:slot(1):skip()
    t.equal(battle:finish("3:02").winner, 1)
  end)
end

for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test("doing nothing loses on " .. difficulty, function(t)
    t.equal(t.start { options = { difficulty = difficulty } }:finish("3:20").reason, "The ridge has fallen")
  end)
end
