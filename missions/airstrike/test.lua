local BOMBER, BOMB, WRECK = "airstrike_bomber", "airstrike_bomb", "airstrike_wreck"

---@param t Test
---@param setup Start?
---@return Battle battle in which the strike has charged
local function start(t, setup)
  setup = setup or {}
  setup.mods, setup.slots = { "." }, setup.slots or { "human", "human" }
  setup.options = { airstrike_charge = 5 }
  local battle = t.start(setup)
  battle:run(5.1)
  return battle
end

---@param kind string
---@return Projectile?
local function flying(kind) return world.projectiles { kind = kind }[1] end

---Calls a strike and plays until the sky is empty.
---@param battle Battle
---@param slot integer
---@param target Point
---@return Point[] landings where each bomb was last seen
---@return Projectile bomber as it was last seen
local function strike(battle, slot, target)
  battle:slot(slot):soon("press", "airstrike", target)
  local bomber, seen, landings = battle:wait(function() return flying(BOMBER) end, 1), {}, {}
  battle:wait(function()
    bomber = flying(BOMBER) or bomber
    for _, bomb in ipairs(world.projectiles { kind = BOMB }) do
      seen[bomb.id] = seen[bomb.id] or #landings + 1
      landings[seen[bomb.id]] = bomb
    end
    return not (flying(BOMBER) or flying(BOMB) or flying(WRECK))
  end, 60)
  return landings, bomber
end

---@param slot integer
---@return Device
local function reactor(slot) return world.devices { slot = slot, kind = "reactor" }[1] end

test("a strike must charge, is paid for, and is marked until it is over", function(t)
  local battle = t.start { mods = { "." }, slots = { "human", "idle" } }
  local player = battle:slot(1)
  t.equal(select(2, player:try("press", "airstrike", reactor(2))), "charging")
  battle:run(75.1)
  local metal = world.resources(1).metal
  player:press("airstrike", reactor(2))
  local bomber = battle:wait(function() return flying(BOMBER) end, 1)
  t.near(world.resources(1).metal, metal - 90, 1)
  t.ok(bomber.x < world.slot(1).bounds.x[1], "it comes from behind the fort")
  t.near(t.ok(world.shown("airstrike_mark_" .. bomber.id, 2)).at.x, reactor(2).x, 0.01)
  t.ok(world.shown("airstrike_warning", 2))
  t.equal(world.shown("airstrike_warning", 1), nil)
  battle:run(15)
  t.equal(world.shown("airstrike_mark_" .. bomber.id), nil)
  t.equal(world.count { kind = "projectile" }, 0)
end)

for _, map in ipairs { "duel", "chasm", "highlands", "cavern" } do
  for slot = 1, 2 do
    test(("on %s, slot %d's bomber breaks an undefended fort and gets away"):format(map, slot), function(t)
      local battle, foe = start(t, { mission = map }), 3 - slot
      local struts = world.count { slot = foe, kind = "strut" }
      local landings, bomber = strike(battle, slot, reactor(foe))
      t.equal(#landings, 4)
      t.ok(world.count { slot = foe, kind = "strut" } <= struts - 3)
      t.equal(world.count { slot = slot, damaged = true }, 0)
      t.ok(math.abs(bomber.x) > world.bounds().x[2], "it left the map")
      t.equal(battle:log("refused"), {})
    end)
  end
end

test("the stick straddles its target", function(t)
  local landings = strike(start(t), 1, t.at(46, 0))
  t.near(landings[1].x, 43.6, 0.6)
  t.near(landings[4].x, 48.4, 0.6)
end)

test("two machine guns bring it down before it bombs, and it falls as a wreck", function(t)
  local battle = start(t)
  battle:slot(2):place("machine_gun", { 3, 4 })
  battle:slot(2):place("machine_gun", { 1, 4 })
  battle:run(10)
  battle:slot(1):press("airstrike", reactor(2))
  battle:wait(function() return flying(WRECK) end, 15)
  t.equal(flying(BOMBER), nil)
  t.equal(flying(BOMB), nil)
  battle:wait(function() return not flying(WRECK) end, 10)
  t.equal(reactor(2).health, 1)
end)

test("a fort that is out loses its button", function(t)
  local battle = start(t, { mission = "siege", slots = { "human", "human", "idle", "idle", "idle", "idle" } })
  battle:slot(2):press("airstrike", reactor(6))
  battle:slot(2):surrender()
  battle:run(20)
  t.equal(#world.buttons(1), 1)
  t.equal(world.buttons(2), {})
end)

test("the AI calls strikes", function(t)
  local battle = start(t, { slots = { "human", "hard" } })
  t.equal(battle:wait(function() return flying(BOMBER) end, "4:00").slot, 2)
end)
