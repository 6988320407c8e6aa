-- Writes down a fort that the AI did not build, as steps from which it can be built again, supports first.
local catalog = require "ai.catalog"

local survey = {}

---Each step is packed into a string, which keeps keyframes small: a name, whether it is a device, and two points in cm.
local LAYOUT <const> = "s1Bi2i2i2i2"
---Of a larger fort, only the lowest struts are written down.
local MOST_STRUTS <const> = 1500

---@param name string
---@param is_device boolean
---@param from Point
---@param to Point
---@return string
local function pack(name, is_device, from, to)
  local function cm(metres) return math.floor(metres * 100 + 0.5) end
  return LAYOUT:pack(name, is_device and 1 or 0, cm(from.x), cm(from.y), cm(to.x), cm(to.y))
end

---@param packed string
---@return Step
function survey.step(packed)
  local name, is_device, x1, y1, x2, y2 = LAYOUT:unpack(packed)
  local step = { from = { x = x1 / 100, y = y1 / 100 }, to = { x = x2 / 100, y = y2 / 100 } }
  step[is_device == 1 and "device" or "strut"] = name
  return step
end

---Joint by joint from the ground up, and each joint's shortest strut first, as only a short one can make a joint.
---@param claimed table<integer, true>
---@return { strut: Strut, low: Joint, high: Joint, rank: number }[]
local function in_building_order(claimed)
  local joints, rank, list = {}, {}, {}
  for _, joint in ipairs(world.joints { slot = fort.slot }) do
    joints[joint.id], rank[joint.id] = joint, math.floor(joint.y * 2 + 0.5) * 1000 + joint.x
  end
  for _, strut in ipairs(world.struts { slot = fort.slot }) do
    local low, high = strut.from, strut.to
    if rank[low] > rank[high] then low, high = high, low end
    if not (claimed[strut.id] or strut.loose) then
      list[#list + 1] = { strut = strut, low = joints[low], high = joints[high], rank = rank[high] + strut.length / 100 }
    end
  end
  table.sort(list, function(a, b) return a.rank < b.rank end)
  return list
end

---@param claimed table<integer, true> the ids of pieces to leave out
---@return string[] steps for `survey.step`
---@return integer[] ids of the piece that each stands for
function survey.take(claimed)
  local steps, ids = {}, {}
  for index, entry in ipairs(in_building_order(claimed)) do
    if index > MOST_STRUTS then break end
    steps[index], ids[index] = pack(entry.strut.material, false, entry.low, entry.high), entry.strut.id
  end
  for _, device in ipairs(world.devices { slot = fort.slot }) do
    if not (claimed[device.id] or device.falling) then
      local base = { x = device.x, y = device.y - catalog.of(device.kind).height }
      steps[#steps + 1], ids[#ids + 1] = pack(device.kind, true, base, base), device.id
    end
  end
  return steps, ids
end

return survey
