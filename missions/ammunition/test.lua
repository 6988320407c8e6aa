local ROOF = { 64, 4 }

---Slot 1 gets a finished mortar in front of its keep, and slot 2 a turbine on its roof.
local function start(t, options)
  local battle = t.start { mods = { "." }, slots = { "human", "human" }, options = options }
  local player = battle:slot(1)
  player:place("workshop", { -3, 0 })
  player:build("timber", { 8, 0 }, { 10, 0 })
  local turbine = battle:slot(2):place("turbine", { -3, 4 })
  local mortar = player:soon("place", "mortar", { 9, 0 })
  battle:run(20)
  return battle, player, mortar, turbine
end

---@return Projectile
local function fire(battle, player, gun, target)
  player:shoot(gun, target or ROOF)
  local shot = battle:wait(function() return world.projectiles { slot = 1 }[1] end, 2)
  battle:run(0.1)
  return shot
end

local function land(battle)
  battle:wait(function() return world.count { kind = "projectile" } == 0 end, 15)
  battle:run(0.1)
end

test("the buttons are there only while the slot has a gun", function(t)
  local battle, player, mortar = start(t)
  t.equal(#world.buttons(1), 5)
  t.equal(#world.buttons(2), 0)
  player:press("load_shock", mortar)
  player:sell(mortar)
  battle:run(2)
  t.equal(#world.buttons(1), 0)
  t.equal(world.shown("ammunition_load_" .. mortar), nil)
end)

test("only a gun of one's own takes a load, and only its owner sees it", function(t)
  local battle, player, mortar, turbine = start(t)
  local flak = player:soon("place", "flak", { 3, 4 })
  battle:slot(2):place("workshop", { -3, 0 })
  local theirs = battle:slot(2):soon("place", "mortar", { 3, 4 })
  for _, thing in ipairs { flak, turbine, theirs, world.device(mortar).strut } do
    player:press("load_cluster", thing)
    battle:run(0.1)
    t.equal(world.shown("ammunition_load_" .. thing), nil)
    t.contains(world.shown("declined", 1).text, "your own guns")
  end
  player:press("load_cluster", mortar)
  battle:run(0.1)
  t.contains(world.shown("ammunition_load_" .. mortar, 1).image, "cluster.png")
  t.equal(world.shown("ammunition_load_" .. mortar, 2), nil)
  player:press("load_plain", mortar)
  battle:run(0.1)
  t.equal(world.shown("ammunition_load_" .. mortar), nil)
end)

test("a load costs its price, and keeps the arc", function(t)
  local function fly(shell)
    local battle, player, mortar = start(t)
    player:press("load_" .. shell, mortar)
    local shot = fire(battle, player, mortar)
    battle:run(2)
    shot = t.ok(world.projectile(shot.id))
    return { shot.x, shot.y }, world.resources(1).metal
  end
  local plain_place, plain_metal = fly("plain")
  local place, metal = fly("incendiary")
  t.equal(place, plain_place)
  t.near(plain_metal - metal, 12, 0.01)
end)

test("a gun that cannot pay fires a plain shell", function(t)
  local battle, player, mortar = start(t, { ammunition_price = 400 })
  player:press("load_cluster", mortar)
  player:build("timber", { 12, 0 }, { 14, 0 })
  player:place("mine", { -18, 0 })
  player:place("store", { 13, 0 })
  player:place("store", { 3, 4 })
  player:place("store", { -3, 4 })
  local shot = fire(battle, player, mortar)
  t.contains(world.shown("ammunition_note", 1).text, "Cannot pay")
  t.equal(world.shown("ammunition_shot_" .. shot.id), nil)
end)

test("an incendiary lights far more than a plain shell", function(t)
  local function fires(shell)
    local battle, player, mortar = start(t)
    player:press("load_" .. shell, mortar)
    fire(battle, player, mortar)
    land(battle)
    return world.count { slot = 2, burning = true }
  end
  t.ok(fires("incendiary") >= fires("plain") + 4)
end)

test("a cluster splits near its target, even if its gun is gone", function(t)
  local battle, player, mortar = start(t)
  player:press("load_cluster", mortar)
  local shot = fire(battle, player, mortar)
  player:sell(mortar)
  battle:wait(function() return not world.projectile(shot.id) end, 15)
  local bomblets = world.projectiles { kind = "cluster_bomblet", slot = 1 }
  t.equal(#bomblets, 5)
  t.near(bomblets[3].x, world.slot(2).origin.x, 16)
  land(battle)
  t.ok(world.count { slot = 2, damaged = true } >= 8)
end)

test("a shock stops devices for a while, but not the reactor", function(t)
  local battle, player, mortar, turbine = start(t)
  player:press("load_shock", mortar)
  fire(battle, player, mortar)
  land(battle)
  t.near(world.device(turbine).disabled, 6, 0.3)
  t.equal(world.devices { slot = 2, kind = "reactor" }[1].disabled, nil)
  battle:run(6)
  t.equal(world.device(turbine).disabled, nil)
end)

test("a concussion shoves a tower away from the gun", function(t)
  local function lean(shell)
    local battle, player, mortar = start(t)
    for y = 4, 12, 2 do
      battle:slot(2):box("timber", { 3, y }, { 0, 2 })
      battle:run(3)
    end
    local top = t.ok(world.joint_near(2, { 30, 14 }, 1))
    player:press("load_" .. shell, mortar)
    fire(battle, player, mortar, { 60, 12 })
    land(battle)
    local most = 0
    for _ = 1, 20 do
      most = math.max(most, (world.joint(top.id) or top).x - top.x)
      battle:run(0.05)
    end
    return most
  end
  t.ok(lean("concussion") > lean("plain") + 1)
end)

test("an AI loads its guns, unless the option says not to", function(t)
  local function loaded(is_on)
    local options = { ammunition_for_ai = is_on }
    local battle = t.start { mods = { "." }, slots = { "idle", "hard" }, plans = { [2] = "nest" }, options = options }
    battle:wait(function() return world.count { slot = 2, kind = "mortar" } >= 2 end, "4:00")
    battle:run(1)
    for _, mortar in ipairs(world.devices { slot = 2, kind = "mortar" }) do
      if world.shown("ammunition_load_" .. mortar.id) then return true end
    end
    return false
  end
  t.equal({ loaded(true), loaded(false) }, { true, false })
end)
