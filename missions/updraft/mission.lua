-- A journey by air. The player's whole fort flies, so weight matters as much as guns.
local cutscene = require "cutscene"
local pickets = require "pickets"
local ship = require "ship"
local stages = require "stages"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local PLAYER = 1
local FLIGHT = { "rescue", "pass", "stair", "summit", "landing" }
local TOOLS = { "timber", "backing", "armour", "girder", "machine_gun", "sniper", "airship_balloon", "airship_engine" }

local function opening()
  log("scene: opening")
  cutscene.play {
    story.line("brannoch", "The road stops here. It just stops. Where's the rest of it?",
      { camera = { x = -176, y = 0 }, width = 90 }),
    story.line("tarn", "Up.", { camera = { x = 110, y = 50 }, width = 170, seconds = 4 }),
    story.line("brannoch", "You want to hang my fort from bags of air.", { camera = "core", width = 40 }),
    story.line("tarn", "Snow's loose. I'd hurry.", { camera = { x = -206, y = 16 }, width = 70 }),
  }
end

local function closing()
  log("scene: closing")
  mission.show("plumb")
  cutscene.play {
    story.line("brannoch", "Not one joint sprung. I'll deny it, but I enjoyed that.", { camera = "core", width = 50 }),
    story.line("tarn", "Forty years since those beacons burned. When you want balloons, look up."),
  }
end

local function nightfall()
  local seconds = 60 * story.by_difficulty(24, 17, 12)
  mission.countdown(seconds, "Nightfall")
  task.wait(seconds - 120)
  story.say("tarn", "Light's going. Nobody flies here in the dark.")
  task.wait(120)
  mission.lose("Night fell on the mountain")
end

local function chapter()
  opening()
  mission.objective("silk", "Lose no balloon", { optional = true })
  timer.every(0.5, ship.follow)
  timer.every(1, pickets.shoot)
  stages.launch()
  local clock = task.spawn(nightfall)
  for _, name in ipairs(FLIGHT) do
    log("stage: " .. name)
    stages[name]()
  end
  task.cancel(clock)
  mission.countdown()
  story.complete_if_open("silk")
  story.fail_if_open("goat")
  closing()
  mission.win(mission.team, "Over the top")
end

task.spawn(chapter)

events.on("device_destroyed", { slot = PLAYER, what = "airship_balloon" }, function(event)
  if event.cause == "sold" or world.objective("silk") ~= "open" then return end
  mission.fail("silk")
  story.say("tarn", "One gone. Build another. Now.")
end)

trigger("holed", story.line("pim", "We're hissing! A holed balloon lifts less. Repair it!", {
  on = { "damaged", slot = PLAYER, what = "airship_balloon" }, count = 3,
}))
trigger("out", { on = { "slot_out", slot = PLAYER }, lose = "The fort is wrecked" })

function on_start()
  mission.allow_only(PLAYER, TOOLS)
  mission.modify("airworthy", PLAYER, {
    ["weapons.sniper.reload_seconds"] = 5, ["weapons.sniper.health"] = 400, ["materials.timber.health"] = { times = 2 },
  })
  pickets.dig_in()
  stages.draw()
end
