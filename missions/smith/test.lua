local function start(t, map)
  return t.start { mission = map, commanders = { "." }, slots = { "human", "human" } }
end

local function reactor(slot) return world.devices { slot = slot, kind = "reactor" }[1] end

test("iron is cheaper and quicker, and timber is weaker", function(t)
  start(t)
  for _, iron in ipairs { "armour", "door" } do
    t.ok(world.rules(iron, 1).metal < world.rules(iron, 2).metal)
    t.ok(world.rules(iron, 1).build_seconds < world.rules(iron, 2).build_seconds)
  end
  t.ok(world.rules("timber", 1).health < world.rules("timber", 2).health)
  t.equal(world.rules("shield", 1), world.rules("shield", 2))
end)

test("the power charges with time, and faster under fire", function(t)
  local battle = t.start { commanders = { ".", "." }, slots = { "human", "human" } }
  t.equal({ battle:slot(1):try("press", "power", reactor(2)) }, { nil, "charging" })
  local sniper = battle:slot(2):place("sniper", { 3, 4 })
  battle:wait(function() return world.device(sniper).ready end)
  battle:slot(2):shoot(sniper, reactor(1))
  battle:run(3)
  t.ok(world.buttons(2)[1].filled > 0)
  t.ok(world.buttons(1)[1].filled > world.buttons(2)[1].filled)
end)

test("a tempered fort takes far less damage, for a while", function(t)
  local battle = start(t)
  local sniper = battle:slot(2):place("sniper", { 3, 4 })
  local function health_lost_to_a_shot()
    local function health()
      local sum = 0
      for _, strut in ipairs(world.struts { slot = 1 }) do sum = sum + strut.health end
      return sum
    end
    local before = health()
    battle:slot(2):shoot(sniper, reactor(1))
    battle:run(1)
    return before - health()
  end
  battle:slot(1):soon("press", "power")
  battle:run(1)
  t.equal(world.shown("notice", 2).text, "Temper!")
  local tempered = health_lost_to_a_shot()
  battle:run(30)
  t.ok(tempered > 0 and tempered < 0.7 * health_lost_to_a_shot())
  t.equal(world.rules("reactor", 1), world.rules("reactor", 2))
end)

test("a fort that is out loses its power", function(t)
  local battle = t.start {
    mission = "siege", commanders = { ".", "." }, slots = { "human", "human", "idle", "idle", "idle", "idle" },
  }
  battle:slot(2):surrender()
  battle:run(2)
  t.equal({ #world.buttons(1), #world.buttons(2) }, { 1, 0 })
end)
