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

test("struts reach further and bear more but have less health, and turbines give more", function(t)
  start(t)
  local own, usual = world.rules("timber", 1), world.rules("timber", 2)
  t.ok(own.max_length > usual.max_length and own.strength > usual.strength)
  t.ok(own.health < usual.health)
  t.ok(world.rules("turbine", 1).energy_rate > world.rules("turbine", 2).energy_rate)
end)

test("a device that stands high earns metal", function(t)
  local battle = start(t)
  local player = battle:slot(1)
  battle:run(6)
  t.equal(world.resources(1).metal_rate, world.resources(2).metal_rate)
  for y = 4, 12, 2 do
    player:soon("box", "timber", { -3, y }, { 0, 2 })
    battle:run(4)
  end
  player:place("turbine", { -3, 14 })
  battle:wait(function() return world.resources(1).metal_rate > world.resources(2).metal_rate end, 60)
end)

test("a squall blows a shell away, and then dies down", function(t)
  local battle = start(t)
  local mortar = build_mortar(battle)
  battle:slot(1):press("power")
  battle:slot(2):shoot(mortar, reactor(1))
  battle:run(1)
  t.ok(world.shown("squall", 2))
  battle:run(30)
  t.equal(world.count { slot = 1, damaged = true }, 0)
  t.equal(world.shown("squall"), nil)
  battle:slot(2):shoot(mortar, reactor(1))
  battle:wait(function() return world.count { slot = 1, damaged = true } > 0 end, 15)
end)
