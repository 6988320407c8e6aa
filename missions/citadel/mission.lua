-- A fortress in stages. Each brings new guns against the player, and unlocks the means to answer them.
local cutscene = require "cutscene"
local gunners = require "gunners"
local help = require "help"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local CITADEL = 2
local MINUTES_FOR_BONUS = story.by_difficulty(10, 6, 6)
-- Every wait for the citadel's guns is so many times as long, and so is their reloading.
local PACE = story.by_difficulty(1.7, 1, 0.8)
local SUPPLIES = { metal = story.by_difficulty(700, 450, 350), energy = 2500 }
local HEART_HEALTH = story.by_difficulty(0.7, 1, 1.4)
local HINT_SECONDS = 40

---Sets an objective, and waits until the citadel has no device of a kind left.
---@param name string
---@param text string
---@param kind string
local function destroy_all(name, text, kind)
  log("siege: " .. name)
  mission.objective(name, text)
  task.till(function() return world.count { slot = CITADEL, kind = kind } == 0 end)
  mission.complete(name)
end

---Fires at the player's reactor until it is cancelled.
---@param options table what `gunners.fire` takes
local function crew(options)
  while true do
    gunners.fire(CITADEL, "core", options)
    task.wait(3)
  end
end

---On hard, machine guns shoot down shells and missiles until a sniper or a cannon finds them.
---@param at Point
local function post_guard(at)
  if mission.options.difficulty == "hard" then mission.spawn(CITADEL, "machine_gun", at) end
end

local function raise_pylons()
  mission.prebuild(CITADEL, "pylon", "low_pylon")
  mission.prebuild(CITADEL, "pylon", "high_pylon")
  mission.spawn(CITADEL, "mortar", { x = 60, y = 9 })
  mission.unlock(1, { "cannon", "missiles" })
  mission.give(1, SUPPLIES)
end

local function open_donjon()
  mission.spawn(CITADEL, "great_reactor", { x = 53, y = 7 }, "heart")
  post_guard { x = 56, y = 11 }
  mission.spawn(CITADEL, "laser", { x = 50, y = 11 })
  mission.spawn(CITADEL, "mortar", { x = 58, y = 9 })
  mission.unlock(1, { "shield", "factory", "laboratory", "laser" })
  mission.give(1, SUPPLIES)
end

local function teach_missiles()
  task.wait(12)
  story.say("brannoch", "Missiles, too. Hit something with a sniper, and they fly to that very spot.")
  for _, tool in ipairs { "sniper", "missiles" } do
    story.suggest(tool, "A sniper marks, and missiles follow", HINT_SECONDS)
  end
end

local function flee()
  mission.show("lantern", { circle = 0.3, at = { 64, 7.9 }, velocity = { 1, 0.2 }, colour = "#ffd878" })
end

local function escape()
  log("scene: escape")
  story.clear_shots()
  cutscene.play {
    { camera = { 53, 12 }, width = 44, seconds = 3 },
    story.line("veck", "Nine years' work. Nobody would ever have burned a town here again. Do you understand that?"),
    story.line("pim", "One light, on the summit path. It is her. She is carrying it herself.", {
      camera = { 58, 12 }, width = 28, run = flee,
    }),
    story.line("adeyemi", "Let the guns cool. We go up in the morning, and I will ask her once more.", {
      camera = "field", width = 135,
    }),
  }
end

local function siege()
  story.say("adeyemi", "There it is. The reactor is sunk in the rock while the pylons stand, and the gatehouse "
    .. "covers the pylons. Dig first: the Prospector's mines are rich, but they explode.", 30)
  help.arrive()
  mission.camera("field", 135)
  mission.prebuild(CITADEL, "gatehouse", "gate")
  post_guard { x = 11, y = 4 }
  story.count_down(30 * PACE, "Their guns open")
  story.say("veck", "You have come a long way to be cold, Engineer. Gatehouse, you may begin.")
  help.send()
  local mortars = task.spawn(crew, { kind = "mortar", spread = 4, most = 1 })
  destroy_all("gatehouse", "Silence the gatehouse", "weapon")

  story.say("adeyemi", "Our cannon are through. Their pylons are armoured at the head, but not at the knees.", 12)
  raise_pylons()
  help.send()
  local lesson = task.spawn(teach_missiles)
  destroy_all("pylons", "Bring down both capacitors", "capacitor")

  task.cancel(lesson)
  mission.hint()
  story.say("pim", "The reactor is coming up, and so is the beam. A shield in its way will send it back.", 20)
  open_donjon()
  help.send()
  story.count_down(20 * PACE, "The beam fires")
  local beam = task.spawn(crew, { kind = "laser", spread = 2 })
  mission.hint { thing = "heart" }
  destroy_all("donjon", "Destroy the reactor", "great_reactor")
  mission.hint()
  task.cancel(beam)
  task.cancel(mortars)
  help.cancel()

  story.complete_if_open("swift")
  escape()
  mission.win(mission.team, "The citadel has fallen")
end

task.spawn(siege)

---Asked on every tick, so it looks only once a second.
---@return boolean
local function is_tremor_ready()
  if world.tick() % 60 ~= 0 or world.story().message or world.story().cutscene then return false end
  local power = world.buttons(1)[1]
  return power ~= nil and power.ready
end

trigger("slow", { at = MINUTES_FOR_BONUS * 60, fail = "swift" })
trigger("out", {
  on = { "slot_out", slot = 1 }, when = function() return world.objective("donjon") ~= "done" end,
  lose = "The siege is broken",
})
trigger("guided", { on = { "damaged", slot = CITADEL, weapon = "missiles" }, complete = "guided" })
trigger("tremor", story.line("brannoch", "The Prospector has found a fault under them. Press 0 and point at their "
  .. "footings, then shoot what cracks.", { when = is_tremor_ready }))

function on_start()
  mission.lock(1, { "capacitor", "cannon", "shield", "factory", "laboratory", "missiles", "laser" })
  mission.objective("swift", ("Win within %d minutes"):format(MINUTES_FOR_BONUS), { optional = true })
  mission.objective("guided", "Land a missile on the citadel", { optional = true })
  mission.modify("siege train", 1, { ["weapons.missiles.needs"] = "workshop" })
  mission.modify("garrison", CITADEL, {
    ["weapons.mortar.reload_seconds"] = { times = PACE },
    ["weapons.laser.reload_seconds"] = { times = PACE },
    ["devices.great_reactor.health"] = { times = HEART_HEALTH },
  })
end
