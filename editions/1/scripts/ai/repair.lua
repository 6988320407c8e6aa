-- Puts out fires and mends damage, the most urgent first.
local catalog = require "ai.catalog"
local hands = require "ai.hands"
local skill = require "ai.skill"

---Less than this share of health lost is not worth an order.
local SCRATCH <const> = 0.12

local repair = {}

local needy = { slot = fort.slot, damaged = true, repairing = false }

---@return Strut|Device|nil piece
---@return number urgency above 1 for a fire or a reactor
local function most_urgent()
  local found, most = nil, SCRATCH
  for _, device in ipairs(world.devices(needy)) do
    local urgency = (1 - device.health) * (catalog.of(device.kind).vital and 12 or 2)
    if urgency > most and not device.falling then found, most = device, urgency end
  end
  for _, strut in ipairs(world.struts(needy)) do
    local urgency = 1 - strut.health + (strut.burning and 1 or 0)
    if urgency > most and not strut.loose then found, most = strut, urgency end
  end
  return found, most
end

---@type Duty
function repair.act()
  local piece, urgency = most_urgent()
  if not piece then return skill.notice end
  -- By its place and not its id, which mends its neighbours too.
  local done, reason = hands.give("repair", { x = piece.x, y = piece.y })
  if not done then hands.stuck("repair", reason) end
  return done and urgency > 1 and skill.reaction or skill.notice / 2
end

return repair
