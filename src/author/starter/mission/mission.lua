-- Save this file while `redoubt play` runs it, and the battle goes on in the new code.
local task = require "task"

local function arm()
  mission.objective("arm", "Build flak")
  mission.say("Put flak on the roof.")
  mission.hint { tool = "flak" }
  task.event("built", { what = "flak" })
  mission.complete("arm")
  mission.say()
  mission.hint()
end

local function raid()
  mission.countdown(5, "Raid in")
  task.wait(5)
  mission.countdown()
  log("story: raid")
  mission.objective("raid", "Hold out")
  mission.volley { weapon = "mortar", from = "sky", at = "core", count = mission.options.shells }
  task.till(function() return world.count { kind = "projectile" } == 0 end)
  mission.complete("raid")
end

local function story()
  arm()
  raid()
  mission.win(mission.team, "The raid is over")
end

task.spawn(story)

events.on("device_destroyed", { name = "core" }, function() mission.lose("The reactor is lost") end)
