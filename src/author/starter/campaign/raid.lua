-- A module beside campaign.toml, which every chapter can require.
local task = require "task"

local SHELLS = { easy = 1, normal = 2, hard = 3 }

---Shells the reactor, and returns when all is quiet.
---@param waves integer
return function(waves)
  mission.objective("hold", "Keep the reactor standing")
  for _ = 1, waves do
    mission.countdown(10, "Shells in")
    task.wait(10)
    mission.volley { weapon = "mortar", from = "sky", at = "core", count = SHELLS[mission.options.difficulty] }
  end
  mission.countdown()
  task.till(function() return world.count { kind = "projectile" } == 0 end)
  mission.complete("hold")
end
