-- The fort that the AI means to have, as numbered steps: first what it inherited, then its plan.
-- A plan's steps are read as they are needed, so that only the AI's progress through them is saved.
local catalog = require "ai.catalog"
local survey = require "ai.survey"

---A step as in a plan's file.
---@class Step
---@field joint string?
---@field strut string?
---@field device string?
---@field from string
---@field to string
---@field offset number[]?
---@field at number[]?
---@field along number?

---A joint this near to where one belongs is taken for it.
local REACH <const> = 0.45
---With more pieces than this that are not in the plan, a fort is somebody else's design.
local MOST_STRAYS <const> = 40
---Only this many steps are compared with a fort that is there already.
local MOST_COMPARED <const> = 800

local blueprint = {
  plan = nil, ---@type string?
  length = 0,
  made = {}, ---@type (integer|false)[] by step: the id of what it made, while that is thought to stand
  joints = {}, ---@type table<string, integer> ids by label
}

local inherited = {}

---@param number integer
---@return Step
function blueprint.step(number)
  if inherited[number] then return survey.step(inherited[number]) end
  return world.plan_step(blueprint.plan, number - #inherited) --[[@as Step]]
end

---Where a joint belongs, if nothing sagged.
---@param label string
---@return Point
function blueprint.place(label)
  return survey.place(label) or world.plan_joint(blueprint.plan, label, fort.slot) --[[@as Point]]
end

---@param label string
---@return Joint? joint if it stands
function blueprint.joint(label)
  local id = blueprint.joints[label]
  local joint = id and world.joint(id)
  if not joint or joint.loose then joint = world.joint_near(fort.slot, blueprint.place(label), REACH) end
  if not joint or joint.loose then return nil end
  blueprint.joints[label] = joint.id
  return joint
end

---Where a step's device belongs, if nothing sagged.
---@param step Step
---@return Point
function blueprint.spot(step)
  if step.at then
    local own = world.slot(fort.slot)
    return { x = own.origin.x + step.at[1] * own.facing, y = own.origin.y + step.at[2] }
  end
  local from, to, along = blueprint.place(step.from), blueprint.place(step.to), step.along or 0.5
  return { x = from.x + (to.x - from.x) * along, y = from.y + (to.y - from.y) * along }
end

---The device that a step asks for, if it is there already. A mine may be on any ore.
---@param step Step
---@param claimed table<integer, true> ids that other steps account for
---@return integer? id
function blueprint.device_for(step, claimed)
  local entry, spot = catalog.of(step.device), blueprint.spot(step)
  for _, device in ipairs(world.devices { slot = fort.slot, kind = step.device }) do
    local near = math.abs(device.x - spot.x) < 0.6 and math.abs(device.y - entry.height - spot.y) < 0.6
    if (near or entry.on_ore) and not claimed[device.id] then return device.id end
  end
end

---A strut that has been changed to a dearer material still counts.
---@param step Step
---@return integer? id
local function strut_for(step)
  local from = blueprint.joint(step.from)
  local to = from and blueprint.joint(step.to)
  local strut = from and to and world.strut_between(from.id, to.id)
  if strut and (strut.material == step.strut or world.rules(strut.material).metal > world.rules(step.strut).metal) then
    return strut.id
  end
end

---Follows a plan, counting as done whatever of it stands already.
---@param plan string?
---@return table<integer, true> claimed the ids of those struts and devices
---@return integer strays how many other pieces the fort has
---@return boolean whole whether the plan is for a fort from its reactor up, and not for an addition to one
function blueprint.adopt(plan)
  blueprint.plan, blueprint.length = plan, plan and world.plan_length(plan) or 0
  local claimed, strays, whole = {}, world.count { slot = fort.slot }, false
  for number = 1, math.min(blueprint.length, MOST_COMPARED) do
    if strays == 0 then break end
    local step = blueprint.step(number)
    local id = step.strut and strut_for(step) or step.device and blueprint.device_for(step, claimed)
    if id and not claimed[id] then claimed[id], strays = true, strays - 1 end
    blueprint.made[number] = id or false
    whole = whole or step.device ~= nil and catalog.of(step.device).vital ~= nil
  end
  return claimed, strays, whole
end

---Follows a plan, and also keeps standing whatever else the fort has. It drops a plan that would cut through the fort.
---@param plan string?
function blueprint.take_over(plan)
  local claimed, strays, whole = blueprint.adopt(plan)
  if strays > MOST_STRAYS and (whole or world.tick() > 0) then
    blueprint.plan, blueprint.length, blueprint.made, blueprint.joints, claimed = nil, 0, {}, {}, {}
  end
  local planned = blueprint.made
  inherited, blueprint.made = survey.take(claimed, blueprint.joints)
  table.move(planned, 1, #planned, #inherited + 1, blueprint.made)
  blueprint.length = blueprint.length + #inherited
end

return blueprint
