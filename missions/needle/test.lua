local function fire(battle, target)
  battle:wait(function() return battle:slot(1):shoot("gun", target) end, 10)
  battle:run(5)
end

test("three shells are enough", function(t)
  local battle = t.start()
  fire(battle, world.device("mast"))
  fire(battle, world.devices { slot = 2, kind = "battery" }[1])
  fire(battle, t.at(11, -0.9))
  t.equal(battle:finish("1:00").winner, 1)
  t.equal(world.objective("perfect"), "done")
end)

test("a shell at its legs fells the mast", function(t)
  local battle = t.start()
  fire(battle, t.at(41, 2.3))
  battle:run(5)
  t.equal(world.objective("mast"), "done")
end)

test("misses use up the shells", function(t)
  local battle = t.start { options = { shells = 3 } }
  for _ = 1, 3 do fire(battle, t.at(14, -12)) end
  t.equal({ battle:slot(1):try("fire", "gun", 0) }, { nil, "locked" })
  t.equal(battle:finish("1:00").reason, "Out of shells")
end)

test("hitting the infirmary loses it", function(t)
  local battle = t.start()
  local infirmary = t.ok(world.device("infirmary"))
  battle:every(1, function() battle:slot(1):shoot("gun", infirmary) end)
  t.equal(battle:finish("1:00").reason, "You hit the infirmary")
end)

for difficulty, misses in pairs { easy = 5, hard = 1 } do
  test(("on %s, it is won with the last shell after %d wasted"):format(difficulty, misses), function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    t.equal(world.shown("reactor") ~= nil, difficulty == "easy", "the weak spots are ringed")
    for _ = 1, misses do fire(battle, t.at(14, -12)) end
    fire(battle, world.device("mast"))
    fire(battle, world.devices { slot = 2, kind = "battery" }[1])
    fire(battle, t.at(11, -0.9))
    t.ok(world.locked(1, "fire"))
    t.equal(battle:finish("1:30").winner, 1)
  end)
end

for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test("doing nothing loses on " .. difficulty, function(t)
    t.equal(t.start { options = { difficulty = difficulty } }:finish("12:10").reason, "The patrol has found the gun")
  end)
end
