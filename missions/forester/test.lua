local function start(t, map)
  return t.start { mission = map, commanders = { "." }, slots = { "human", "human" } }
end

local function reactor(slot) return world.devices { slot = slot, kind = "reactor" }[1] end

local function build_mortar(battle)
  battle:slot(2):place("workshop", { -3, 0 })
  local mortar = battle:slot(2):soon("place", "mortar", { 3, 4 })
  battle:wait(function() return world.device(mortar).ready and world.buttons(1)[1].ready end, "5:00")
  return mortar
end

test("timber is tougher, and iron is dearer", function(t)
  start(t)
  t.ok(world.rules("timber", 1).health > world.rules("timber", 2).health)
  t.ok(world.rules("armour", 1).metal > world.rules("armour", 2).metal)
end)

test("timber mends itself", function(t)
  local battle = start(t)
  for slot = 1, 2 do
    local sniper = battle:slot(slot):place("sniper", { 3, 4 })
    battle:wait(function() return world.device(sniper).ready end)
    battle:slot(slot):shoot(sniper, reactor(3 - slot))
    battle:wait(function() return world.count { slot = 3 - slot, kind = "timber", damaged = true } > 0 end, 2)
  end
  battle:wait(function() return world.count { slot = 1, damaged = true } == 0 end, "5:00")
  t.ok(world.count { slot = 2, damaged = true } > 0)
end)

test("regrowth puts out fires and mends struts", function(t)
  local battle = start(t)
  local mortar = build_mortar(battle)
  battle:every(1, function() battle:slot(2):shoot(mortar, reactor(1)) end)
  battle:wait(function() return world.count { slot = 1, burning = true } > 0 end)
  local health = reactor(1).health
  battle:slot(1):press("power", reactor(1))
  battle:run(0.2)
  t.equal(world.count { slot = 1, burning = true }, 0)
  t.equal(world.count { slot = 1, kind = "strut", damaged = true }, 0)
  t.equal(reactor(1).health, health)
  t.ok(world.shown("leaves", 2))
end)

test("a press far from the fort is taken back", function(t)
  local battle = start(t)
  battle:slot(1):soon("press", "power", reactor(2))
  battle:run(1)
  t.ok(world.buttons(1)[1].ready)
  t.equal(world.shown("notice"), nil)
end)
