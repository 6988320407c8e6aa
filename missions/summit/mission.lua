-- A team wins if its fort stays the tallest, and above a set height, for long enough.
-- Losing the last reactor still ends the battle in the usual way.
local height = mission.options.height or 20
local hold = mission.options.hold or 60

-- A challenger must be this much taller, so that sway does not reset the clock.
local MARGIN = 0.5

---@param slot Slot
---@return number metres from its origin up to its highest joint that stands, or 0 if that is too low
local function height_of(slot)
  local top, sky = 0, { x = world.bounds().x, y = { slot.origin.y + height - MARGIN, 1000 } }
  for _, joint in ipairs(world.joints { slot = slot.slot, region = sky }) do
    if not joint.loose then top = math.max(top, joint.y - slot.origin.y) end
  end
  return top
end

---@return integer? team
local function tallest()
  local leader, best = nil, 0
  for _, slot in ipairs(world.slots()) do
    local top = slot.out and 0 or height_of(slot)
    if top > 0 and slot.team == data.leader then top = top + MARGIN end
    if top > best then leader, best = slot.team, top end
  end
  return leader
end

local function judge()
  local leader = tallest()
  if leader ~= data.leader then
    data.leader, data.held = leader, 0
    mission.countdown(leader and hold, leader and ("Team %d is tallest"):format(leader))
  elseif leader then
    data.held = data.held + 1
    if data.held == hold then mission.win(leader, ("Team %d held the summit"):format(leader)) end
  end
end

function on_start()
  timer.every(1, judge)
  mission.objective("summit", ("Have the tallest fort, %d m or more, for %d s"):format(height, hold))
end
