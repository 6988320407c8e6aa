local function button(slot, name)
  for _, it in ipairs(world.buttons(slot)) do
    if it.name == name then return it end
  end
end

local function reactor(slot)
  return world.devices { slot = slot, kind = "reactor" }[1]
end

---Fits out a slot's keep with an engine, and balloons at these places along its roof, and casts off.
local function launch(battle, slot, places)
  local player, balloons = battle:slot(slot), {}
  for i, x in ipairs(places or { -3, 3 }) do balloons[i] = player:place("airship_balloon", { x, 4 }) end
  player:place("airship_engine", { -3, 2 })
  battle:run(11)
  player:press("airship_cast_off")
  battle:run(8)
  return player, balloons
end

local function start(t, map, options)
  local slots = { "human", "human" }
  for slot = 3, map == "siege" and 8 or 0 do slots[slot] = "idle" end
  return t.start { mission = map, mods = { "." }, slots = slots, options = options }
end

local function hold(battle, player, name, seconds)
  player:press(name)
  battle:run(seconds)
  player:release(name)
  battle:run(3)
end

local function is_level(t, slot)
  local floor = t.ok(world.strut(reactor(slot).strut))
  t.near(world.joint(floor.from).y, world.joint(floor.to).y, 0.15, "the floor is level")
end

local function is_whole(t, battle)
  t.equal(battle:log("damaged"), {})
  t.equal(battle:log("strut_destroyed"), {})
  t.equal(battle:log("refused"), {})
end

test("a keep cannot cast off until its lift beats its weight", function(t)
  local battle = start(t)
  local player = battle:slot(1)
  t.equal(world.buttons(1), {})
  player:place("airship_balloon", { -3, 4 })
  battle:run(11)
  t.equal(world.shown("airship_lift_1", 1).text, "Lift 800 kg, weight 892 kg")
  t.equal(button(1, "airship_cast_off").enabled, false)
  player:place("airship_balloon", { 3, 4 })
  battle:run(11)
  player:press("airship_cast_off")
  battle:run(1)
  t.equal(button(1, "airship_cast_off"), nil)
  t.ok(button(1, "airship_up"))
  t.equal(button(1, "airship_right"), nil, "it has no engine")
  t.equal(world.buttons(2), {})
end)

test("it rises, holds its height, steers and lands", function(t)
  local battle = start(t)
  local player = launch(battle, 1)
  t.near(reactor(1).y, 5.85, 0.2)
  battle:run(30)
  t.near(reactor(1).y, 5.85, 0.2)
  hold(battle, player, "airship_up", 5)
  t.near(reactor(1).y, 16.8, 0.7)
  hold(battle, player, "airship_left", 3)
  t.near(reactor(1).x, -43, 2)
  is_level(t, 1)
  hold(battle, player, "airship_down", 10)
  t.near(reactor(1).y, 1.85, 0.1)
  is_whole(t, battle)
end)

test("it stays level with all its balloons on one side", function(t)
  local battle = start(t)
  local player = launch(battle, 1, { 1, 3.6 })
  hold(battle, player, "airship_right", 4)
  t.near(reactor(1).y, 5.85, 0.2)
  is_level(t, 1)
  is_whole(t, battle)
end)

for _, map in ipairs { "duel", "cavern", "chasm", "highlands", "siege" } do
  test("on " .. map .. ", it stays unharmed inside the map", function(t)
    local battle = start(t, map)
    local player, bounds = launch(battle, 2), world.bounds()
    for _, name in ipairs { "airship_up", "airship_right", "airship_down", "airship_left", "airship_down" } do
      hold(battle, player, name, 40)
      local box = t.ok(world.slot(2).bounds)
      for axis, edges in pairs(bounds) do t.ok(box[axis][1] > edges[1] and box[axis][2] < edges[2], name) end
    end
    is_whole(t, battle)
  end)
end

test("a gun fires from it", function(t)
  local battle = start(t)
  local sniper = battle:slot(1):place("sniper", { 1, 4 })
  local player = launch(battle, 1, { -3.6, -1 })
  t.ok(player:shoot(sniper, t.at(28, 3)))
  battle:run(2)
  t.ok(world.count { slot = 2, damaged = true } > 0)
end)

---Flies slot 1's keep high, and has a sniper shoot its last balloon.
local function shoot_down(battle, places)
  local enemy = battle:slot(2)
  local sniper = enemy:place("sniper", { 3, 4 })
  local player, balloons = launch(battle, 1, places)
  hold(battle, player, "airship_up", 12)
  local height = reactor(1).y
  while world.device(balloons[#balloons]) do
    enemy:shoot(sniper, world.device(balloons[#balloons]))
    battle:run(1)
  end
  return height
end

test("losing one of two balloons brings it down with a bump", function(t)
  local battle = start(t)
  shoot_down(battle, { -3, 3 })
  battle:run(20)
  t.ok(reactor(1).y < 3 and reactor(1).health < 1 and reactor(1).health > 0.9)
end)

test("losing its last balloon wrecks the reactor", function(t)
  local battle = start(t, nil, { airships_lift = 2000 })
  shoot_down(battle, { -0.4 })
  t.equal(battle:finish().winner, 2)
  t.contains(table.concat(battle:log("device_destroyed"), "\n"), "fall")
  t.equal(battle:log("refused"), {})
end)

test("a spare balloon keeps it up", function(t)
  local battle = start(t)
  local height = shoot_down(battle, { -3, -0.4, 3 })
  battle:run(15)
  t.near(reactor(1).y, height, 0.5)
  is_level(t, 1)
end)

test("a keep that has landed outlives its balloons and engine", function(t)
  local battle = start(t)
  local player, balloons = launch(battle, 1)
  hold(battle, player, "airship_down", 4)
  player:press("airship_left")
  player:sell(world.devices({ slot = 1, kind = "airship_engine" })[1].id)
  for _, balloon in ipairs(balloons) do player:sell(balloon) end
  battle:run(10)
  t.equal(reactor(1).health, 1)
  t.equal(world.count { slot = 1, kind = "strut" }, world.count { slot = 2, kind = "strut" })
  t.equal(world.buttons(1), {})
  t.equal(world.shown("airship_lift_1", 1), nil)
  t.equal(battle:log("refused"), {})
end)

test("a strut to the ground moors it again", function(t)
  local battle = start(t)
  local player = launch(battle, 1)
  hold(battle, player, "airship_down", 4)
  player:build("timber", { 4, 2 }, { 6, 0 })
  battle:run(3)
  t.equal(button(1, "airship_up"), nil)
  t.ok(button(1, "airship_cast_off").enabled)
end)
