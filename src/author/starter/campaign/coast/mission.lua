local raid = require "raid"
local task = require "task"

task.spawn(function()
  -- Played by itself, a chapter is handed an empty table.
  mission.give(1, { metal = mission.carried.metal or 0 })
  raid(2)
  mission.win(mission.team, "The coast is clear")
end)

events.on("device_destroyed", { name = "core" }, function() mission.lose("The reactor is lost") end)
