-- Leaves each bomb's path on view with its bounces numbered, so that a miss shows what to change.
local trail = {}

local STEP_SECONDS = 0.1
local MOST_POINTS = 128
local MOST_TOUCHES = 4
local COLOUR = "#ffd84a"

---@type Point[]
local points = {}
local touches = 0
---@type integer?
local bomb

---@param at Point
local function extend(at)
  if #points == MOST_POINTS then return end
  points[#points + 1] = { x = at.x, y = at.y }
  if #points > 1 then mission.show("trail", { line = points, width = 0.14, colour = COLOUR }) end
end

local function follow()
  local shot = bomb and world.projectile(bomb)
  if not shot then return end
  extend(shot)
  timer.after(STEP_SECONDS, follow)
end

function trail.clear()
  points, touches, bomb = {}, 0, nil
  mission.show("trail")
  for number = 1, MOST_TOUCHES do mission.show("touch " .. number) end
end

events.on("fired", { weapon = "bouncer" }, function(event)
  local is_following = bomb and world.projectile(bomb)
  trail.clear()
  bomb = event.shot
  extend(event)
  if not is_following then follow() end
end)

events.on("hit", { weapon = "bouncer" }, function(hit)
  if hit.shot ~= bomb then return end
  extend(hit)
  touches = touches + 1
  local has_bounced = touches < MOST_TOUCHES and hit.what ~= "post" and hit.what ~= "matting"
  if has_bounced then
    local label = { text = tostring(touches), at = { hit.x, hit.y + 1 }, size = 1.4, colour = COLOUR }
    mission.show("touch " .. touches, label)
  end
end)

return trail
