test("the metal of the landing comes along", function(t)
  t.start()
  local usual = world.resources(1).metal
  t.start { carry = { way = "coast", metal = 50 } }
  t.equal(world.resources(1).metal, usual + 50)
end)

test("flak holds the coast", function(t)
  local battle = t.start()
  battle:slot(1):place("flak", { x = 2, y = 4 })
  t.equal(battle:finish("2:00").winner, 1)
end)
