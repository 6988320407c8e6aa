-- The player's tank: building it, keeping it in view, and replacing it when it is wrecked.
local mule = {}

local PLAYER = 1
local VIEW_WIDTH = 104
local VIEW_SLACK = 10 -- metres that the Mule may move before the camera does
local DITCH = -3 -- below this height it has gone into the washout

local viewed = nil ---@type number?

mule.lookahead = 22 -- metres from the Mule to the middle of the view

---@return number? x
function mule.x()
  local boiler = world.device("boiler")
  return boiler and boiler.x
end

---@param x number
---@return boolean is_built not if the player has put something in the way
function mule.build(x)
  if not mission.prebuild(PLAYER, "mule", { x = x, y = 0 }) then return false end
  mission.uproot("boiler")
  return true
end

---@return boolean
function mule.is_wrecked()
  local boiler = world.device("boiler")
  local part = boiler and boiler.y > DITCH and world.part("boiler")
  local aboard = {}
  for _, id in ipairs(part and part.devices or {}) do aboard[assert(world.device(id)).kind] = true end
  return not (aboard.tank_tracks and aboard.tank_gun)
end

---@return boolean
function mule.is_rooted()
  local part = world.stands("boiler") and world.part("boiler")
  return part and part.footing or false
end

function mule.mend()
  for _, strut in ipairs(world.struts { slot = PLAYER, damaged = true }) do mission.heal(strut.id, 1000) end
  for _, device in ipairs(world.devices { slot = PLAYER, damaged = true }) do mission.heal(device.id, 1000) end
end

---Moves the camera only now and then, so that it holds still while the player aims.
function mule.follow()
  local x = mule.x()
  if world.story().cutscene then
    viewed = nil
  elseif x and not (viewed and math.abs(x + mule.lookahead - viewed) < VIEW_SLACK) then
    viewed = x + mule.lookahead
    mission.camera({ x = viewed, y = 11 }, VIEW_WIDTH)
  end
end

return mule
