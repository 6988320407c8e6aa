local CRAWLER = "foundry_crawler"

---@param t Test
---@param map string?
---@return Battle
local function start(t, map)
  local slots = { "human", "human" }
  for slot = 3, map == "siege" and 8 or 2 do slots[slot] = "idle" end
  return t.start { mission = map, mods = { "." }, slots = slots }
end

---Puts a workshop and then a foundry in the two towers of each slot's keep, and waits until they stand.
---@param battle Battle
---@param ... integer slots
---@return integer foundry that of the last slot
local function build(battle, ...)
  local id
  for _, slot in ipairs { ... } do battle:slot(slot):place("workshop", { 3, 0 }) end
  for _, slot in ipairs { ... } do id = battle:slot(slot):soon("place", "foundry", { -3, 0 }) end
  battle:wait(function() return world.device(id).finished end)
  battle:run(0.1)
  return id
end

---@param slot integer?
---@return Projectile?
local function crawler(slot) return world.projectiles { kind = CRAWLER, slot = slot }[1] end

test("it needs a workshop, and has a button and a bar only while it stands", function(t)
  local battle = start(t)
  local player = battle:slot(1)
  t.equal(select(2, player:try("place", "foundry", { -3, 0 })), "no_tech")
  t.equal(world.buttons(1), {})
  local foundry = build(battle, 1)
  t.equal(world.buttons(1)[1].label, "Halt")
  t.equal(world.buttons(2), {})
  battle:run(9)
  t.near(world.shown("foundry_" .. foundry, 1).bar, 0.5, 0.06)
  player:sell(foundry)
  battle:run(20)
  t.equal(world.buttons(1), {})
  t.equal(world.shown("foundry_" .. foundry), nil)
  t.equal(crawler(), nil)
end)

test("each crawler is paid for, and a halted foundry spends and makes nothing", function(t)
  local battle = start(t)
  build(battle, 1)
  battle:slot(1):press("foundry_halt")
  local metal = world.resources(1).metal
  battle:run(30)
  t.equal(world.buttons(1)[1].label, "Resume")
  t.equal(crawler(), nil)
  t.near(world.resources(1).metal, metal + 30 * 5, 1)
  battle:slot(1):press("foundry_halt")
  battle:run(18)
  t.ok(crawler(1))
  t.near(world.resources(1).metal, metal + 48 * 5 - 35, 1)
end)

for _, map in ipairs { "duel", "chasm", "highlands", "cavern" } do
  for slot = 1, 2 do
    test(("on %s, slot %d's crawler crosses, attacks and runs out of fuel"):format(map, slot), function(t)
      local battle, foe = start(t, map), 3 - slot
      local foundry, struts = build(battle, slot), world.count { slot = foe, kind = "strut" }
      battle:wait(crawler, 20)
      battle:slot(slot):sell(foundry)
      battle:run(48)
      local shot = t.ok(crawler(slot))
      t.near(shot.x, world.slot(foe).origin.x, 25)
      t.ok(world.count { slot = foe, kind = "strut" } < struts)
      t.equal(world.count { slot = slot, damaged = true }, 0)
      battle:run(5)
      t.equal(crawler(), nil)
    end)
  end
end

test("a crawler drives out through a long fort of its own", function(t)
  local battle = start(t)
  local player = battle:slot(1)
  player:build("timber", { 12, 0 }, { 14, 0 })
  player:box("timber", { 13, 0 }, { 0, 2 })
  build(battle, 1)
  battle:wait(function() return crawler() and crawler().x > 0 end, 40)
  t.equal(world.count { slot = 1, damaged = true }, 0)
end)

test("a wall that is built in its way does not stop it", function(t)
  local battle = start(t)
  build(battle, 1)
  battle:wait(function() return crawler() and crawler().x > -24 end, 30)
  battle:slot(1):build("timber", { 11, 0 }, { 13, 0 })
  battle:slot(1):box("timber", { 12, 0 }, { 0, 2 })
  battle:wait(function() return crawler() and crawler().x > 0 end, 10)
  t.equal(world.count { slot = 1, damaged = true }, 0)
end)

test("a crawler climbs over an ally's fort", function(t)
  local battle = start(t, "siege")
  build(battle, 2)
  battle:wait(function() return world.count { slot = 5, damaged = true } > 0 end, 50)
  t.equal(world.count { team = 1, damaged = true }, 0)
end)

test("crawlers that meet fight each other", function(t)
  local battle = start(t)
  build(battle, 1, 2)
  battle:wait(function() return #battle:log("intercepted") > 0 end, 40)
  t.equal(world.count { damaged = true }, 0)
end)

test("a machine gun shoots a crawler down", function(t)
  local battle = start(t)
  battle:slot(2):place("machine_gun", { 3, 4 })
  build(battle, 1)
  battle:wait(crawler, 20)
  battle:slot(1):press("foundry_halt")
  battle:wait(function() return not crawler() end, 30)
  t.equal(#battle:log("intercepted"), 1)
end)

test("an AI gets a foundry", function(t)
  local battle = t.start { mods = { "." }, slots = { "hard", "hard" } }
  battle:wait(crawler, "6:00")
end)
