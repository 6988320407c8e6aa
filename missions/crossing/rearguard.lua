-- Veck's army is behind the convoy. Its guns reach the gorge now and then, and in the end it arrives.
local story = require "story"
local task = require "task"

local MINUTES = story.by_difficulty(16, 12, 7)
local SHELLS = story.by_difficulty(2, 3, 6)
-- Squall fills in 150 seconds, so it is ready for every salvo.
local SALVO_SECONDS = 160
local WARNING_SECONDS = 4
local FLIGHT_SECONDS = 12
local GUNS = { x = { -62, -58 }, y = { 14, 16 } }
local ROAD = { x = { -7, 7 }, y = { 0, 0 } }

local rearguard = {}

---@return boolean
local function is_road_hit()
  return task.event("damaged", { slot = 1, weapon = "mortar" }, FLIGHT_SECONDS) ~= nil
end

---Shells that a squall still holds aloft would land as it dies down, so they go with it.
---@return boolean
local function does_squall_blow()
  if not task.till(function() return world.shown("squall") end, FLIGHT_SECONDS) then return false end
  task.till(function() return not world.shown("squall") end)
  story.clear_shots()
  return true
end

local function salvo()
  log("rearguard: salvo")
  story.say("adeyemi", "Shells, from behind us! Press 0, and the Rigger's squall will blow them off the road.")
  mission.sound("alarm")
  task.wait(WARNING_SECONDS)
  mission.volley { weapon = "mortar", from = GUNS, at = ROAD, count = SHELLS }
  local is_hit, is_blowing = task.all(is_road_hit, does_squall_blow)
  if is_hit then
    story.say("brannoch", "They have cracked good timber. Repair it before you send anything over.")
  elseif is_blowing then
    mission.complete("squall")
    story.say("brannoch", "Not a splinter. I shall never complain of a draught again.")
  end
end

local function shell()
  task.wait(SALVO_SECONDS)
  while true do
    task.all(function() task.wait(SALVO_SECONDS) end, salvo)
  end
end

---Runs as a task until the army arrives, or until it is cancelled.
function rearguard.pursue()
  mission.countdown(MINUTES * 60, "Veck's army arrives")
  task.first(function() task.wait(MINUTES * 60) end, shell)
  mission.lose("Veck's army has caught the convoy")
end

return rearguard
