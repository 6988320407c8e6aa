-- Every function of `world` and `mission`: its answers, its refusals and its errors. A step is taken every tenth tick.
local calls = require "calls"
local digest = require "digest"
local stage = require "stage"
local powers = digest.logged(mission)
local sight = digest.logged(world)

digest.watch(2)
digest.keep(mission.options, mission.team, pcall(world.tick))

local steps = {}

local function step(run, ...) steps[#steps + 1] = { run, ... } end

local function try_each(space, logged, list)
  for _, call in ipairs(list) do
    step(function()
      logged[call[1]](table.unpack(call, 2))
      calls.spoil(space[call[1]], call, digest.call)
    end)
  end
end

local function story()
  powers.objective("main", "Win")
  powers.objective("side", "Dig", { optional = true })
  powers.complete("side")
  powers.complete("side")
  powers.objective("side", "Dig deeper")
  powers.fail("main")
  powers.complete("sied")
  powers.fail("nothing like it")
  sight.objective("side")
  sight.objective("main")
  powers.objective("main")
  sight.objective("main")
  for _, hint in ipairs {
    { tool = "flak" }, { tool = "flack" }, { tool = "sell" }, { thing = "core", text = "This" }, { at = { 1, 2 } },
    { at = "core", to = "target" }, { to = "west" }, { tool = "flak", at = "west" }, { at = { 2000, 0 } }, {},
  } do
    powers.hint(hint)
    sight.story()
  end
  powers.camera("skye")
  powers.camera("nothing like it")
  powers.say(("long "):rep(400))
  powers.say(("long "):rep(400) .. "!")
  powers.say("\xff is no letter")
  powers.say()
  powers.ask("many", "Which?", { "1", "2", "3", "4", "5", "6", "7", "8", "9", "10" })
  powers.ask("many", "Which?", { "1", "2", "3", "4", "5", "6", "7", "8", "9" })
  powers.order(2, "answer", "many", 9)
  powers.ask("none", "Which?", {})
  powers.ask()
  powers.countdown()
  sight.countdown()
  powers.countdown(4.5)
  powers.say("Brief", { seconds = 1.5 })
end

local function filters()
  mission.ignite(world.struts { slot = 2 }[3].id)
  mission.damage("target", 50)
  mission.order(2, "repair", "target")
  mission.order(2, "build", "timber", { 56, 0 }, { 58, 0 })
  mission.volley { weapon = "mortar", from = "sky", at = { 70, 0 }, slot = 2 }
  mission.volley { weapon = "missiles", from = "sky", at = { 70, 0 } }
  local kinds = { false, "joint", "strut", "device", "weapon", "projectile", "armour", "reactor", "mortar" }
  local others = { {}, { slot = 2 }, { team = 1 }, { region = "east" }, { region = "sky" }, { region = "target" } }
  for _, flag in ipairs { "finished", "damaged", "repairing", "burning", "floor" } do
    others[#others + 1] = { [flag] = true }
    others[#others + 1] = { [flag] = false, slot = 2 }
  end
  for _, filter in ipairs(others) do
    for _, kind in ipairs(kinds) do
      filter.kind = kind or nil
      digest.call(world.count, filter)
      for _, list in ipairs { world.joints, world.struts, world.devices, world.projectiles } do
        local found = list(filter)
        digest.keep(#found, found[1], found[#found])
      end
    end
  end
end

local function aims(name)
  for x = -150, 250, 25 do
    for y = -20, 60, 20 do
      for _, options in ipairs { {}, { high = true }, { high = false }, { elevation = 30 }, { elevation = 60 } } do
        digest.call(world.aim, name, { x, y }, options)
      end
    end
  end
  digest.call(world.aim, name, world.device(name))
  for angle = -40, 400, 11 do
    digest.call(world.trace, name, angle, 0.5)
    digest.call(world.in_the_way, name, angle)
  end
end

local function land()
  for x = -80, -30, 0.7 do
    for _, y in ipairs { -0.36, 0.34, 1.2, 2.2, 4.4, 9, 25 } do
      digest.keep(world.ground { x, y }, world.footing { x, y }, world.wind { x, y })
      digest.keep(world.ray({ x, y }, { -40, 1 }), world.joint_near(1, { x, y }, 1.5))
    end
  end
  for y = 3, 5, 0.04 do digest.keep(world.wind { 30, y }, world.wind { 50, y }) end
  for number = 0, 11 do sight.plan_step("shed", number) end
  sight.plan_joint("shed", "nowhere", 1)
  sight.wind { 0, 5 }
  sight.ground { 0, 5 }
  sight.ground { 10000, 0 }
  sight.ground { 10000.5, 0 }
  sight.free_ore(3, { 0, 0 })
  sight.aim("core", { 0, 0 })
  sight.trace("gone", 0)
end

local function changes()
  powers.prebuild(1, "shed", { -84, 0 })
  powers.prebuild(1, "shed", { -84, 0 })
  powers.prebuild(2, "folly", { 64, 0 })
  powers.prebuild(4, "hut", { 150, 0 })
  powers.prebuild(3, "hut")
  powers.spawn(1, "turbine", { -76, 0 })
  powers.spawn(1, "store", { 0, 10 })
  powers.spawn(1, "mine", { -100, 8 })
  powers.spawn(1, "reactor", { 120, 25 }, "second")
  powers.grant(1, "build", "timber", { -63, 1 }, { -61, 1 })
  powers.grant(1, "build", "timber", { 200, 0 }, { 230, 0 })
  powers.move("sentry", { -43, 4 })
  powers.move("sentry", { 0, 30 })
  powers.damage("second", 400)
  powers.damage("second", -5)
  powers.ignite("second")
  sight.slot(1)
  powers.destroy("second")
  powers.volley { weapon = "store", from = "sky", at = "west" }
  powers.volley { weapon = "sling", from = "sky", at = "west" }
  powers.volley { weapon = "mortar", from = { 0, 0 }, at = { 0, 0 } }
  powers.give(1, { metal = 1e6, energy = -1e6 })
  sight.resources(1)
  powers.give(1, { energy = 1e9 })
  powers.give(1, { energy = 9000 })
  powers.order(4, "surrender")
  powers.order(1, "bild")
  powers.allow_only(2, { "timber", "mine", "sell" })
  powers.order(2, "build", "rope", { 56, 0 }, { 56, 5 })
  powers.grant(2, "build", "rope", { 56, 0 }, { 56, 5 })
  powers.set_ai(1, "easy")
  powers.set_ai(2, "hard")
  powers.set_ai(2, "lodger")
  powers.set_ai(2, "lodger.lua")
  powers.set_ai(3, "easy")
end

local function limits()
  for number = 1, 258 do digest.call(mission.objective, "o" .. number, "One of many") end
  for number = 1, 258 do mission.objective("o" .. number) end
  data.allowed = 0
  while mission.countdown(9) do data.allowed = data.allowed + 1 end
  powers.countdown(9)
end

local function handlers()
  local listen = digest.logged(events)
  local clock = digest.logged(timer)
  listen.off(listen.on("hit", { slot = 1 }, digest.keep))
  listen.off(12345)
  listen.off()
  listen.on("hti", digest.keep)
  listen.on("nothing like it", digest.keep)
  listen.on("hit")
  listen.on("hit", 1, digest.keep)
  listen.on("damaged", { slot = 3, cause = "fire" }, digest.keep)
  listen.off("one")
  clock.cancel(clock.every(1, digest.keep))
  clock.cancel(12345)
  clock.cancel("one")
  clock.after(0, digest.keep, 1, nil, 3)
  clock.after(0 / 0, digest.keep)
  clock.after("soon", digest.keep)
  clock.every(1)
end

function on_start()
  local gun = stage.device(1, "mortar", -30, 0, "gun")
  try_each(world, sight, calls.world(gun))
  try_each(mission, powers, calls.mission(gun))
  for _, run in ipairs { story, filters, land, changes, handlers } do step(run) end
  step(aims, "gun")
  for place, kind in ipairs { "cannon", "laser", "sniper", "missiles", "flak" } do
    stage.device(1, kind, -28 + place * 3, 0, kind)
    step(aims, kind)
  end
end

function on_tick(tick)
  local due = tick % 10 == 0 and table.remove(steps, 1)
  if due then due[1](table.unpack(due, 2)) end
end

-- Scripts cannot read the camera, so each move stays for a second and reaches the world's hash.
timer.after(12.5, function() powers.camera("sky") end)
timer.after(13.5, function() powers.camera("core", 1) end)
timer.after(14.5, function() powers.countdown(4.5, "Soon") end)
timer.after(16, limits)
timer.after(21, function() powers.set_ai(2, "idle") end)
timer.after(24, function() powers.win(2, "Called off") end)
