-- Strain, collapse, falling devices, crushing, ropes and fire. At 0:10 devices are falling and a blast is pending.
local digest = require "digest"
local stage = require "stage"
local powers = digest.logged(mission)
local sight = digest.logged(world)

digest.watch(1)

function on_start()
  stage.tower(2, "timber", 110, 0, 6)
  stage.device(2, "store", 111, 12, "high")
  stage.device(2, "battery", 111, 4)
  data.floors = stage.tower(2, "armour", 120, 0, 5)
  stage.device(2, "cannon", 121, 10, "dropped")
  data.open = stage.tower(2, "timber", 130, 0, 4)
  stage.device(2, "workshop", 131, 8)
  stage.device(2, "battery", 150, 0, "bomb")
  stage.device(2, "battery", 152, 0)
  stage.tower(2, "timber", 153.5, 0, 2)
  stage.wall(2, "rope", 147, 0)

  -- A jetty over the gap, loaded until it breaks.
  stage.tower(1, "timber", -7.5, 0, 1)
  data.jetty = assert(world.ray({ -4, 1 }, { -6, 1 })).id
  stage.device(1, "sandbags", -6.5, 2)

  -- A weight that hangs from a shelf by ropes.
  stage.strut(1, "rope", { 120, 38 }, { 121, 30 })
  stage.strut(1, "armour", { 121, 30 }, { 123, 30 })
  data.rope = stage.strut(1, "rope", { 124, 38 }, { 123, 30 })
  stage.device(1, "factory", 122, 30)
  stage.tower(2, "timber", 121, 20, 1)

  -- A pole that topples onto the bump, a tower to burn, and a strut that outlasts its fire.
  stage.strut(1, "armour", { -71.5, 0 }, { -71, 2.9 })
  data.pyre = stage.tower(1, "timber", 150, 40, 4)
  stage.device(1, "store", 151, 44)
  stage.device(1, "sandbags", 151, 48)
  data.lone = stage.strut(1, "oak", { 170, 40 }, { 172, 40 })
end

timer.every(1, function()
  if not data.jetty then return end
  local box = powers.grant(1, "box", "armour", data.jetty, { 2, 0 })
  data.jetty = type(box) == "table" and world.time() < 5 and box.struts[3]
  if data.jetty then powers.spawn(1, "factory", world.strut(box.struts[2])) end
end)

timer.after(2, function()
  powers.ignite(data.pyre[2])
  powers.ignite(data.pyre[3])
  powers.ignite(data.lone)
  powers.ignite(data.floors[1])
  powers.destroy(data.rope)
end)

timer.after(5, function()
  powers.order(1, "repair", data.pyre[2])
  powers.order(1, "convert", "armour", data.pyre[3])
end)

timer.after(9.5, function()
  stage.cut({ 109, 113 }, { 2.5, 3.5 })
  powers.destroy(data.floors[6])
  for storey = 2, 5 do powers.destroy(data.open[storey]) end
end)

timer.after(9.8, function()
  local loose = world.struts { region = { x = { 109, 113 }, y = { 6, 13 } } }[1]
  sight.stands(loose.id)
  sight.stands(loose.from)
  sight.stands("high")
  sight.device("dropped")
  powers.move("dropped", { 121, 2 })
  powers.order(2, "fire", "dropped", 180)
  powers.order(2, "convert", "armour", loose.id)
  powers.grant(2, "build", "timber", loose.from, { 108, 8 })
  powers.order(2, "repair", loose.id)
end)

timer.after(10, function() powers.destroy("bomb") end)
timer.after(12, function() stage.cut({ -8, -5 }, { 0.5, 1.5 }) end)
timer.after(14, function() powers.volley { weapon = "cannon", from = { 105, 5 }, at = { 120, 1 }, count = 2 } end)

-- From the top shelf to the foot of the map.
timer.after(16, function()
  stage.strut(2, "timber", { 200, 120 }, { 202.5, 120 })
  stage.strut(2, "armour", { 202.5, 120 }, { 205, 120 })
  stage.device(2, "store", 204, 120)
  stage.cut({ 201, 201.5 }, { 119, 121 })
end)

-- Harmless blasts throw a pole and a rope faster than a joint may move.
timer.after(24, function()
  stage.strut(1, "timber", { 180, 80 }, { 180, 82 })
  stage.strut(1, "rope", { 176, 80 }, { 177, 82 })
  powers.volley { weapon = "gust", from = { 175, 81 }, at = { 175, 80 }, count = 14 }
end)
