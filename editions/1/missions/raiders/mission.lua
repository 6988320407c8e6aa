-- Waves. Each is a few outposts, built from plans in a moment and crewed by the script.
local gunners = require "gunners"
local sequence = require "sequence"
local trigger = require "trigger"

local LOOKOUT = "Lookout"
local RAIDERS = 2
local BOUNTY = 120

---@return boolean
local function silenced()
  return world.count { slot = RAIDERS, kind = "weapon" } == 0
end

---A wave that outlasts its `timeout` is joined by the next.
---@param number integer
---@param outposts table<string, string> the plan for each region
---@param warning string
---@param timeout number?
---@return Sequence.Step
local function wave(number, outposts, warning, timeout)
  return {
    "wave " .. number, speaker = LOOKOUT, say = warning, seconds = 10,
    countdown = timeout and "Next wave", timeout = timeout, till = silenced,
    run = function()
      mission.objective("waves", ("Silence the raiders' guns: wave %d of 3"):format(number))
      for region, plan in pairs(outposts) do mission.prebuild(RAIDERS, plan, region) end
    end,
    after = function(_, late)
      if late then mission.fail("swift") end
    end,
  }
end

sequence("night", {
  {
    "dusk", speaker = LOOKOUT, countdown = "First wave", wait = 25,
    say = "Lanterns in the valley. Dig the ore and get mortars on the roof; every gun you wreck pays salvage.",
  },
  wave(1, { field = "pit" }, "A mortar pit, down in the field!", 75),
  { "lull", countdown = "Next wave", wait = 15 },
  wave(2, { near = "perch", ledge = "pit" }, "A sniper! It goes for whatever stands in the open.", 90),
  { "second lull", countdown = "Next wave", wait = 15 },
  wave(3, { step = "casemate", brow = "pit", summit = "pit" }, "All of them, and a cannon! Its roof is thin."),
  { "tally", complete = "swift" },
  { "dawn", complete = "waves", win = "The raiders have fled" },
})

trigger("out", { on = { "slot_out", slot = 1 }, fail = "waves", lose = "The raiders have burnt your fort" })

events.on("device_destroyed", { slot = RAIDERS }, function() mission.give(1, { metal = BOUNTY }) end)

function on_start()
  mission.objective("waves", "Silence three waves of raiders")
  mission.objective("swift", "Never let two waves join", { optional = true })
  mission.lock(1, { "factory", "missiles", "cannon", "laser" })
end

timer.every(2, function()
  gunners.fire(RAIDERS, gunners.pick(1), { kind = "sniper", spread = 0.8 })
  gunners.fire(RAIDERS, "core", { kind = "mortar", spread = 4, most = 1 })
  gunners.fire(RAIDERS, "core", { kind = "cannon", spread = 3 })
end)
