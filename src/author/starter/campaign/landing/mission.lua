local cutscene = require "cutscene"
local raid = require "raid"
local task = require "task"

local WAYS = { "coast", "inland" }

task.spawn(function()
  cutscene.play {
    { say = "There are guns behind those hills.", speaker = "The Captain", portrait = "captain.png", camera = "core" },
  }
  raid(1)
  log("story: choose")
  local way = WAYS[task.ask("Which way now?", { "Along the coast", "Inland" }, 60) or 1]
  mission.carry { way = way, metal = world.resources(1).metal }
  mission.win(mission.team, "The landing is held")
end)

events.on("device_destroyed", { name = "core" }, function() mission.lose("The reactor is lost") end)
