test("the defenders win when the clock runs out", function(t)
  local battle = t.start { options = { seconds = 15 }, slots = { "human", "idle" } }
  battle:run(5)
  t.equal(world.countdown(), 10)
  t.equal(battle:finish(20), { outcome = "win", winner = 1, reason = "The defenders held out" })
  t.equal(world.time(), 15)
end)

test("added to another map, they lose if they fall first", function(t)
  local battle = t.start { mission = "highlands", scripts = { "countdown" }, slots = { "human", "idle" } }
  battle:slot(1):surrender()
  t.equal(battle:finish(10).winner, 2)
end)
