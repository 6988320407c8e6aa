local function start(t, map)
  return t.start { mission = map, commanders = { "." }, slots = { "human", "human" } }
end

local function reactor(slot) return world.devices { slot = slot, kind = "reactor" }[1] end

test("lobbed weapons are cheaper and quicker, and heavy direct ones are dearer", function(t)
  start(t)
  local own, usual = world.rules("mortar", 1), world.rules("mortar", 2)
  t.ok(own.metal < usual.metal and own.weapon.reload_seconds < usual.weapon.reload_seconds)
  for _, kind in ipairs { "cannon", "laser" } do t.ok(world.rules(kind, 1).metal > world.rules(kind, 2).metal) end
  for _, kind in ipairs { "sniper", "flak" } do t.equal(world.rules(kind, 1), world.rules(kind, 2)) end
end)

for _, map in ipairs { "duel", "cavern" } do
  test(("on %s, a barrage gives warning, then batters the fort and spares most of its reactor"):format(map), function(t)
    local battle = start(t, map)
    local struts = world.count { slot = 2, kind = "strut" }
    battle:slot(1):soon("press", "power", reactor(2))
    battle:run(2)
    t.ok(world.shown("warning", 2))
    t.equal(world.count { kind = "projectile" }, 0)
    battle:run(8)
    t.ok(world.count { slot = 2, kind = "strut" } < struts)
    t.ok(reactor(2).health >= 0.75)
  end)
end

test("a press deep in the ground is taken back", function(t)
  local battle = start(t)
  battle:slot(1):soon("press", "power", t.at(32, -10))
  battle:run(1)
  t.ok(world.buttons(1)[1].ready)
end)
