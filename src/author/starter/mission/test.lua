test("flak sees off the raid", function(t)
  local battle = t.start { seed = 1 }
  battle:slot(1):place("flak", { x = 2, y = 4 })
  battle:wait("story: raid")
  t.equal(world.objective("arm"), "done")
  t.equal(battle:finish("3:00").winner, 1)
end)

test("the raid waits for the flak", function(t)
  local battle = t.start()
  battle:run("0:30")
  t.equal({ world.objective("arm"), world.objective("raid") }, { "open" })
end)
