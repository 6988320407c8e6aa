test("it digs at once", function(t)
  local battle = t.start { mission = "duel", edition = 2, slots = { "idle", "ai.lua" } }
  battle:run(2)
  t.equal(world.count { slot = 2, kind = "mine" }, 1)
end)

test("it beats a fort that nobody runs", function(t)
  local battle = t.start { mission = "duel", edition = 2, slots = { "idle", "ai.lua" } }
  t.equal(battle:finish("15:00").winner, 2)
end)
