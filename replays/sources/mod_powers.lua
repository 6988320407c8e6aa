-- Uses each power of mods on `duel`, soundly and not, and keeps each answer and event.
local digest = require "digest"
local task = require "task"

local mission, world = digest.logged(mission), digest.logged(world)

digest.watch(1)
for _, kind in ipairs { "pressed", "released", "disabled", "skipped", "sound", "effect", "spawned" } do
  events.on(kind, digest.keep)
end

local function buttons()
  mission.name(world.devices { slot = 1 }[1].id, "core")
  mission.button("go", { label = "Go", icon = "mortar", key = "shift+g", charge = 0.5, cost = { metal = 5 } })
  mission.button("aim", { target = "thing", advice = "attack", icon = "aim.png", filled = 1 }, 1)
  mission.button("walk", { hold = true, target = "point", slot = 1 })
  mission.order(1, "press", "go")
  task.wait(0.6)
  mission.button("go", { charge = 0.5, chosen = true })
  mission.button("go", { charge = 2 }, 2)
  for _, press in ipairs { { "go" }, { "aim" }, { "aim", { 33, 4 } }, { "walk", { 0, 0 } }, { "walk" }, { "none" } } do
    mission.order(1, "press", press[1], press[2])
  end
  world.buttons(1)
  mission.decline({ name = "go", slot = 1, x = 0, y = 0 }, "No")
  mission.order(1, "release", "walk", world.device("core").id)
  mission.order(1, "press", "walk", { 1, 1 })
  mission.button("walk", { hold = true, enabled = false }, 1)
  mission.button("go", nil, 2)
  for _, spec in ipairs { { key = "Hyper" }, { icon = "mortr" }, { target = "place" }, { cost = { metal = -1 } } } do
    mission.button("bad", spec)
  end
end

local function drawings()
  local corners = { { 0, 0 }, { 1, 0 }, { 0, 1 } }
  for number, spec in ipairs {
    { text = "Hi", corner = "top_left", colour = "#ff8800" },
    { bar = 0.5, text = "Half", on = "core", team = 1 },
    { image = "a.png", at = { 1, 2 }, velocity = { 1, 0 }, seconds = 0.5, flip = true, angle = 400 },
    { line = corners, width = 0.1, colour = "#ff880080" },
    { polygon = corners, behind = true, slot = 2 },
    { circle = 2, size = 1 },
    {},
    { text = "Hi", colour = "red" },
    { text = "Hi", on = "core", corner = "top_left" },
  } do
    mission.show("d" .. number, spec)
    world.shown("d" .. number)
  end
  mission.show("d1")
end

local function shots()
  local gun = mission.spawn(1, "mortar", { -20, 0 })
  mission.modify("drone", 2, {
    ["weapons.mortar.shot_radius"] = 2, ["weapons.mortar.gravity"] = 0, ["weapons.mortar.passes_own_fort"] = true,
  })
  mission.modify("gale", nil, { ["wind.on_shots"] = { plus = 2 }, ["materials.timber.health"] = { times = 2 } })
  mission.modify("gale", 1, { ["weapons.mortar.pierces"] = 2, ["devices.store.title"] = "Shed" })
  world.aim(gun, { 30, 2 })
  world.rules("mortar", 2)
  local drone = mission.launch { weapon = "mortar", from = { 45, 3 }, velocity = { -9, 0 }, slot = 2 }
  task.wait(2.5)
  mission.steer(drone, { 0, 4 })
  task.wait(1)
  local seen = world.projectile(drone)
  mission.launch { weapon = "flak", from = { seen.x - 9, seen.y }, velocity = { 90, 0 }, slot = 1, source = gun }
  mission.launch { weapon = "laser", from = { 0, 3 }, velocity = { 1, 0 } }
  task.wait(0.3)
  mission.damage(drone, 1000)
  mission.destroy(mission.launch { weapon = "missiles", from = { 0, 9 }, velocity = { 0, 9 }, target = "core" })
  mission.explode { at = "core", radius = 3, damage = 40, push = 20, fire_radius = 1, slot = 1, source = gun }
  mission.disable(gun, 1)
  mission.order(1, "fire", gun, 45)
  task.wait(0.1)
  mission.heal("core", 1000)
  for _, key in ipairs { "weapons.mortar.sped", "devices.store.radius", "battle.free_building", "start.metal" } do
    mission.modify("bad", 1, { [key] = true })
  end
  mission.modify("bad", 1, { ["devices.store.health"] = -1 })
  mission.modify("gale")
end

local function motion()
  mission.modify("free", 1, { ["devices.reactor.mobile"] = true })
  mission.uproot("core")
  local part = world.part("core")
  mission.push { { part.joints[1], { 0, 90 } }, { part.joints[2], { 9, 0 } } }
  mission.stretch(part.struts[1], 2.1, 1)
  mission.thrust("core", { 0, part.mass * 11 })
  task.wait(1)
  world.part("core")
  mission.thrust("core")
  mission.ground("bridge", { points = { { -5, 1 }, { 5, 1 }, { 5, 0 }, { -5, 0 } }, buildable = false })
  mission.spawn(1, "sniper", { 0, 1 })
  mission.ground("bridge")
  mission.ground("flat", { points = { { 0, 0 }, { 1, 1 } } })
  task.wait(2)
end

local function staging()
  mission.sound("alarm", { at = "core", volume = 0.5 })
  mission.sound("horn.ogg")
  mission.sound("alram")
  mission.effect("lightning", { 0, 9 }, { to = "core", size = 3 })
  mission.music "theme.ogg"
  mission.rename(2, "Baron")
  mission.say("Hello", { portrait = "baron.png" })
  mission.carry { wins = 1, names = { "a", 1.5, true } }
  mission.carry { print }
  mission.cutscene(true)
  world.story()
  mission.order(1, "skip")
end

task.spawn(function()
  for _, act in ipairs { buttons, drawings, shots, motion, staging } do act() end
  mission.ground(2)
end)
