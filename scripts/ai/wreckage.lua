-- Finds the parts of a damaged fort that hang far out of place, and sells them so that they can be built again true.
local blueprint = require "ai.blueprint"
local catalog = require "ai.catalog"
local hands = require "ai.hands"

---Metres from where it belongs, past which a joint is wreckage.
local TOLERANCE <const> = 0.9
---Later than this after a loss, a joint that is out of place is taken to sag by design.
local SUSPECT_SECONDS <const> = 90
---A fort that is still breaking under its own weight is left alone until it has been quiet for this long.
local SETTLING_SECONDS <const> = 3

local wreckage = {}

local suspect_until = 0
local settled_at = 0
local found = false  -- the builder has met some
local condemned = {} -- joint ids, the farthest out of place last
local spared = {}    -- the ids of those that could not be sold, as keys

---Says that the fort has just been damaged.
---@param cause string?
function wreckage.suspect(cause)
  suspect_until = world.time() + SUSPECT_SECONDS
  if cause == "strain" then settled_at = world.time() + SETTLING_SECONDS end
end

---@param label string
---@param joint Joint
---@return number metres
local function displacement(label, joint)
  local place = blueprint.place(label)
  return math.sqrt((joint.x - place.x) ^ 2 + (joint.y - place.y) ^ 2)
end

---Whether a joint is too far out of place to build on.
---@param label string
---@param joint Joint?
---@return boolean
function wreckage.spoils(label, joint)
  if not joint or spared[joint.id] or world.time() >= suspect_until then return false end
  local spoilt = displacement(label, joint) > TOLERANCE
  found = found or spoilt
  return spoilt
end

local function condemn()
  local metres = {}
  for label, id in pairs(blueprint.joints) do
    local joint = world.joint(id)
    metres[id] = joint and not (joint.loose or spared[id]) and displacement(label, joint) or 0
    if metres[id] > TOLERANCE then condemned[#condemned + 1] = id end
  end
  table.sort(condemned, function(a, b) return metres[a] < metres[b] end)
  found = false
end

---Sells what meets at a joint, devices first, but never the floor of a reactor.
---@param joint integer
local function dismantle(joint)
  local devices = world.devices { slot = fort.slot }
  for _, strut in ipairs(world.struts_at(joint)) do
    local vital = false
    for _, device in ipairs(devices) do
      if device.strut == strut then
        vital = vital or catalog.of(device.kind).vital ~= nil
        hands.give("sell", device.id)
      end
    end
    if not vital then hands.give("sell", strut) end
  end
end

---Clears one joint, starting from the loose end so that nothing is cut off to fall on the rest.
---@return boolean cleared
function wreckage.clear()
  if world.time() < settled_at then return false end
  if found and #condemned == 0 then condemn() end
  local joint = table.remove(condemned)
  if not joint then return false end
  data.goal = "clear wreckage"
  dismantle(joint)
  spared[joint] = world.stands(joint) or nil
  return true
end

return wreckage
-- AI edition 2: keep this line in a copy of this file.
