test("a beacon brings a button, which charges", function(t)
  local battle = t.start { mods = { "." }, slots = { "human", "idle" } }
  local player = battle:slot(1)
  t.equal(world.buttons(1), {})

  local beacon = player:place("starter_beacon", { -3, 4 })
  battle:wait(function() return world.buttons(1)[1] end)
  t.equal({ player:try("press", "mend") }, { nil, "charging" })

  player:soon("press", "mend")
  battle:run(0.1)
  t.equal(world.shown("mended " .. beacon).text, "0 mended")
end)
