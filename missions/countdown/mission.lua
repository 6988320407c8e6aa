-- The defenders win if a reactor of theirs stands when the clock reaches zero.
-- If they lose it sooner, the battle ends in the usual way.
local seconds = mission.options.seconds or 300
local defenders = mission.options.defenders or 1

---@return boolean
local function defenders_stand()
  return world.count { team = defenders, kind = "reactor" } > 0
end

local function count_down()
  data.left = data.left - 1
  if data.left > 0 then return end

  timer.cancel(data.clock)
  if defenders_stand() then
    mission.complete("hold")
    mission.win(defenders, "The defenders held out")
  end
end

function on_start()
  data.left = seconds
  data.clock = timer.every(1, count_down)
  mission.countdown(seconds, "Hold out")
  mission.objective("hold", ("Team %d: keep a reactor standing until the clock runs out"):format(defenders))
end
