local function start(t, map)
  return t.start { mission = map, commanders = { "." }, slots = { "human", "human" } }
end

local function reactor(slot) return world.devices { slot = slot, kind = "reactor" }[1] end

test("shields are cheap to build and to run, and mines give less", function(t)
  start(t)
  local own, usual = world.rules("shield", 1), world.rules("shield", 2)
  t.ok(own.metal < usual.metal and own.upkeep < usual.upkeep)
  t.ok(world.rules("mine", 1).metal_rate < world.rules("mine", 2).metal_rate)
end)

test("a battery makes energy, and does not explode", function(t)
  local battle = start(t)
  for slot = 1, 2 do battle:slot(slot):place("battery", { -3, 4 }) end
  battle:wait(function() return world.count { kind = "battery", finished = true } == 2 end)
  battle:run(1)
  t.ok(world.resources(1).energy_rate > world.resources(2).energy_rate)
  t.equal(world.rules("battery", 1).explodes.damage, 0)
  t.equal(world.rules("reactor", 1), world.rules("reactor", 2))
end)

test("a blackout gives warning, then stops the enemy's devices but not the reactor, for a while", function(t)
  local battle = start(t)
  local sniper = battle:slot(2):place("sniper", { 3, 4 })
  battle:slot(1):soon("press", "power", reactor(2))
  battle:run(2)
  t.ok(world.shown("warning", 2))
  t.ok(world.device(sniper).ready)
  battle:run(2)
  t.equal({ battle:slot(2):try("fire", sniper, 180) }, { nil, "disabled" })
  t.equal(reactor(2).disabled, nil)
  battle:wait(function() return world.device(sniper).ready end, 60)
end)
