-- Writes down a fort that the AI did not build, as steps from which it can be built again, supports first.
local catalog = require "ai.catalog"

local survey = {}

---Of a larger fort, only the lowest struts are written down.
local MOST_STRUTS <const> = 1500

---An inherited joint's label is its place, in centimetres.
---@param point Point
---@return string
local function label_of(point) return ("@%.0f,%.0f"):format(point.x * 100, point.y * 100) end

---@param label string
---@return Point? place nil for a label that comes from a plan
function survey.place(label)
  local x, y = label:match "^@(%-?%d+),(%-?%d+)$"
  return x and { x = x / 100, y = y / 100 }
end

---@param line string a step is kept as one string, which keeps keyframes small
---@return Step
function survey.step(line)
  local name, from, to = line:match "^(.*) (@%S+) (%S*)$"
  if to ~= "" then return { strut = name, from = from, to = to, offset = {} } end
  local own, base = world.slot(fort.slot), survey.place(from) --[[@as Point]]
  return { device = name, at = { (base.x - own.origin.x) * own.facing, base.y - own.origin.y } }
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
      local place = rank[high] + strut.length / 100
      list[#list + 1] = { strut = strut, low = joints[low], high = joints[high], rank = place }
    end
  end
  table.sort(list, function(a, b) return a.rank < b.rank end)
  return list
end

---@param claimed table<integer, true> the ids of pieces to leave out
---@param joints table<string, integer> gains the labels of the steps
---@return string[] steps for `survey.step`
---@return integer[] ids of the piece that each stands for
function survey.take(claimed, joints)
  local steps, ids = {}, {}
  for index, entry in ipairs(in_building_order(claimed)) do
    if index > MOST_STRUTS then break end
    local from, to = label_of(entry.low), label_of(entry.high)
    joints[from], joints[to] = entry.low.id, entry.high.id
    steps[index], ids[index] = ("%s %s %s"):format(entry.strut.material, from, to), entry.strut.id
  end
  for _, device in ipairs(world.devices { slot = fort.slot }) do
    if not (claimed[device.id] or device.falling) then
      local base = { x = device.x, y = device.y - catalog.of(device.kind).height }
      steps[#steps + 1], ids[#ids + 1] = ("%s %s "):format(device.kind, label_of(base)), device.id
    end
  end
  return steps, ids
end

return survey
