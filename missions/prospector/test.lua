local function start(t, map)
  return t.start { mission = map, commanders = { "." }, slots = { "human", "human" } }
end

local function reactor(slot) return world.devices { slot = slot, kind = "reactor" }[1] end

test("mines give more but are frail and explode, and weapons are slow to build", function(t)
  start(t)
  local own, usual = world.rules("mine", 1), world.rules("mine", 2)
  t.ok(own.metal_rate > usual.metal_rate)
  t.ok(own.health < usual.health and own.explodes.damage > usual.explodes.damage)
  t.ok(world.rules("mortar", 1).build_seconds > world.rules("mortar", 2).build_seconds)
end)

test("stores hold more, and pay interest", function(t)
  local battle = start(t)
  for slot = 1, 2 do battle:slot(slot):place("store", { -3, 4 }) end
  battle:wait(function() return world.resources(2).metal > world.rules("start").metal_cap + 100 end, "10:00")
  t.ok(world.resources(1).metal_cap > world.resources(2).metal_cap)
  t.ok(world.resources(1).metal > world.resources(2).metal)
end)

test("a tremor gives warning, then cracks struts but brings no sound fort down", function(t)
  local battle = start(t)
  local struts = world.count { slot = 2, kind = "strut" }
  battle:slot(1):soon("press", "power", reactor(2))
  battle:run(2)
  t.near(t.ok(world.shown("warning", 2)).at.y, 0, 0.1)
  t.equal(world.count { damaged = true }, 0)
  battle:run(10)
  t.ok(world.count { slot = 2, kind = "strut", damaged = true } > struts / 2)
  t.equal(world.count { slot = 2, kind = "strut" }, struts)
  t.equal(reactor(2).health, 1)
end)

test("a press with no enemy footings near is taken back", function(t)
  local battle = start(t)
  battle:slot(1):soon("press", "power", reactor(1))
  battle:run(1)
  t.ok(world.buttons(1)[1].ready)
end)
