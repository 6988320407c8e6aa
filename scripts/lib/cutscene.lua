-- A short film in a battle: lines of dialogue and moves of the camera, which anyone may skip. See docs/missions.md.
local cue = require "cue"
local task = require "task"

local cutscene = {}

---How long a shot without words lasts, unless it says.
local PAUSE_SECONDS = 2

---Plays each cue in turn, and returns once the last is over. Only a task can call it. If a player skips, the rest
---take effect at once and in silence, so that the battle goes on from the same facts.
---@param shots Cue[]
---@return boolean skipped
function cutscene.play(shots)
  for number, shot in ipairs(shots) do
    local mistake = cue.mistake("shot " .. number, shot, {})
    if mistake then error(mistake, 2) end
  end
  mission.cutscene(true)
  local skipped = false
  for _, shot in ipairs(shots) do
    cue.play(shot, true)
    if not skipped then
      local seconds = shot.seconds or shot.say and cue.reading_seconds(shot.say) or PAUSE_SECONDS
      skipped = task.event("skipped", {}, seconds) ~= nil
    end
    if shot.say then mission.say() end
  end
  mission.cutscene(false)
  return skipped
end

return cutscene
