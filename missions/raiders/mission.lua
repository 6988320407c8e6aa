-- Waves. Each is a few outposts, built from plans in a moment and crewed by the script.
local gunners = require "gunners"
local task = require "task"
local trigger = require "trigger"

local LOOKOUT = "Lookout"
local RAIDERS = 2
local BOUNTY = 120

-- A wave that outlasts its `seconds` is joined by the next.
local WAVES = {
  { outposts = { field = "pit" }, seconds = 75, warning = "A mortar pit, down in the field!" },
  {
    outposts = { near = "perch", ledge = "pit" }, seconds = 90,
    warning = "A sniper! It goes for whatever stands in the open.",
  },
  {
    outposts = { step = "casemate", brow = "pit", summit = "pit" },
    warning = "All of them, and a cannon! Its roof is thin.",
  },
}

---@return boolean
local function silenced()
  return world.count { slot = RAIDERS, kind = "weapon" } == 0
end

---@param seconds number
---@param label string
local function count_down(seconds, label)
  mission.countdown(seconds, label)
  task.wait(seconds)
  mission.countdown()
end

---@param number integer
local function raid(number)
  local wave = WAVES[number]
  log("night: wave " .. number)
  mission.say(wave.warning, { speaker = LOOKOUT, seconds = 10 })
  mission.objective("waves", ("Silence the raiders' guns: wave %d of %d"):format(number, #WAVES))
  for region, plan in pairs(wave.outposts) do mission.prebuild(RAIDERS, plan, region) end
  if wave.seconds then mission.countdown(wave.seconds, "Next wave") end
  if not task.till(silenced, wave.seconds) and world.objective("swift") == "open" then mission.fail("swift") end
  mission.countdown()
end

local function night()
  mission.say(
    "Lanterns in the valley. Dig the ore and get mortars on the roof; every gun you wreck pays salvage.",
    { speaker = LOOKOUT, seconds = 25 }
  )
  count_down(25, "First wave")
  for number = 1, #WAVES do
    if number > 1 then count_down(15, "Next wave") end
    raid(number)
  end
  if world.objective("swift") == "open" then mission.complete("swift") end
  mission.complete("waves")
  mission.win(mission.team, "The raiders have fled")
end

task.spawn(night)

trigger("out", { on = { "slot_out", slot = 1 }, fail = "waves", lose = "The raiders have burnt your fort" })

events.on("device_destroyed", { slot = RAIDERS }, function() mission.give(1, { metal = BOUNTY }) end)

function on_start()
  mission.objective("waves", "Silence three waves of raiders")
  mission.objective("swift", "Never let two waves join", { optional = true })
  mission.lock(1, { "factory", "laboratory", "missiles", "cannon", "laser" })
end

timer.every(2, function()
  gunners.fire(RAIDERS, gunners.pick(1), { kind = "sniper", spread = 0.8 })
  gunners.fire(RAIDERS, "core", { kind = "mortar", spread = 4, most = 1 })
  gunners.fire(RAIDERS, "core", { kind = "cannon", spread = 3 })
end)
