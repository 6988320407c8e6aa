-- Save this file while `redoubt play` runs it, and the battle goes on in the new code.
local sequence = require "sequence"

local function raid()
  mission.volley { weapon = "mortar", from = "sky", at = "core", count = mission.options.shells }
end

---@return boolean
local function has_flak()
  return world.count { slot = 1, kind = "flak", finished = true } > 0
end

---@return boolean
local function quiet()
  return world.count { kind = "projectile" } == 0
end

sequence("story", {
  { "arm", objective = "Build flak", say = "Put flak on the roof.", hint = { tool = "flak" }, till = has_flak },
  { "warn", countdown = "Raid in", wait = 5 },
  { "raid", objective = "Hold out", run = raid, till = quiet },
  { "won", win = "The raid is over" },
})

events.on("device_destroyed", { name = "core" }, function() mission.lose("The reactor is lost") end)
