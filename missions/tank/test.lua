local function start(t, map)
  local slots = { "human", "human" }
  for slot = 3, map == "siege" and 8 or 0 do slots[slot] = "idle" end
  local battle = t.start { mission = map, mods = { "." }, slots = slots, options = { tank_seconds = 1 } }
  battle:run(1)
  return battle, battle:slot(1)
end

local function button(slot, name)
  for _, it in ipairs(world.buttons(slot)) do
    if it.name == name then return it end
  end
end

local function device(slot, kind)
  return world.devices { slot = slot, kind = kind }[1]
end

local function buy(battle, slot, x)
  battle:slot(slot):press("tank_buy", { x, 1 })
  battle:run(1)
  return device(slot, "tank_tracks").id
end

local function hold(battle, slot, name, seconds)
  battle:slot(slot):press(name)
  battle:run(seconds)
  battle:slot(slot):release(name)
  battle:run(1)
end

local function is_whole(t, battle)
  t.equal(battle:log("damaged"), {})
  t.equal(battle:log("refused"), {})
end

test("a ready-made tank is paid for, and drives at its top speed until the button comes up", function(t)
  local battle, player = start(t)
  t.equal(button(1, "tank_right"), nil)
  local metal = world.resources(1).metal
  local tracks = buy(battle, 1, 7)
  t.near(world.resources(1).metal, metal - 400, 10)
  t.equal(button(2, "tank_right"), nil)
  player:press("tank_right")
  battle:run(2)
  t.near(world.part(tracks).vx, 2.5, 0.2)
  player:release("tank_right")
  battle:run(1)
  t.near(world.part(tracks).vx, 0, 0.02)
  t.near(world.device(tracks).x, -20.5, 1)
  is_whole(t, battle)
end)

test("a bad site costs nothing, and says why", function(t)
  local battle, player = start(t)
  for x, reason in pairs { [0] = "room", [6] = "room", [16] = "level", [28] = "ground", [-26] = "zone" } do
    local metal = world.resources(1).metal
    player:press("tank_buy", { x, 1 })
    battle:run(0.1)
    t.contains(world.shown("declined", 1).text, reason)
    t.near(world.resources(1).metal, metal, 1)
  end
  t.equal(device(1, "tank_tracks"), nil)
end)

for map, x in pairs { duel = 7, cavern = 7, chasm = 6.7, highlands = 7, siege = 7 } do
  test("on " .. map .. ", it stops unharmed at each end of its ground", function(t)
    local battle = start(t, map)
    local tracks = buy(battle, 1, x)
    local other = buy(battle, 2, x)
    for _, name in ipairs { "tank_right", "tank_left" } do
      local from = world.device(tracks).x
      battle:slot(2):press(name)
      hold(battle, 1, name, 35)
      t.equal({ world.part(tracks).vx, world.part(other).vx }, { 0, 0 })
      battle:slot(2):release(name)
      t.ok(name == "tank_right" or world.device(tracks).x < from - 8, "it came back")
    end
    is_whole(t, battle)
  end)
end

test("only a long press at the brink takes it over a cliff", function(t)
  local battle = start(t)
  local tracks = buy(battle, 1, 10)
  for _ = 1, 12 do hold(battle, 1, "tank_right", 0.5) end
  t.contains(world.shown("tank_notice", 1).text, "cliff")
  t.ok(world.device(tracks).y > 0)
  battle:slot(1):press("tank_right")
  battle:wait(function() return not button(1, "tank_right") end, 30)
  t.equal(world.device(tracks), nil)
end)

test("its gun hits the enemy's keep on the move", function(t)
  local battle, player = start(t)
  buy(battle, 1, 7)
  player:press("tank_right")
  battle:run(1)
  t.ok(player:shoot(device(1, "tank_gun").id, t.at(29, 2)))
  battle:run(4)
  t.ok(world.count { slot = 2, damaged = true } > 0)
end)

test("a frame of the player's own rolls out, and the keep stays", function(t)
  local battle, player = start(t)
  player:build("timber", { 7, 0 }, { 10, 0 })
  player:box("timber", { 8.5, 0 }, { 0, 2 })
  local tracks = player:place("tank_tracks", { 8.5, 0 })
  player:place("sniper", { 8.5, 2 })
  player:place("tank_tracks", { -3, 0 })
  battle:wait(function() return button(1, "tank_roll") end)
  t.contains(world.shown("tank_notice", 1).text, "apart from the reactor")
  player:press("tank_roll")
  battle:run(0.1)
  t.equal(button(1, "tank_roll"), nil)
  t.ok(world.part(device(1, "reactor").id).footing)
  hold(battle, 1, "tank_right", 10)
  t.near(world.device(tracks).x, -18, 0.7)
  is_whole(t, battle)
end)

test("a frame that is joined to the keep cannot roll out", function(t)
  local battle, player = start(t)
  player:build("timber", { 6, 0 }, { 9, 0 })
  player:place("tank_tracks", { 7.5, 0 })
  battle:wait(function() return button(1, "tank_roll") end)
  player:build("timber", { 4, 0 }, { 6, 0 })
  player:press("tank_roll")
  battle:run(1)
  t.ok(world.part(device(1, "reactor").id).footing)
  t.equal(button(1, "tank_roll"), nil)
end)

test("selling the tracks under way takes the controls away", function(t)
  local battle, player = start(t)
  local tracks = buy(battle, 1, 7)
  player:press("tank_right")
  battle:run(1)
  player:sell(tracks)
  battle:run(8)
  t.equal(button(1, "tank_right"), nil)
  t.equal(battle:log("refused"), {})
end)
