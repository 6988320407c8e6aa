-- Carries out one step of the blueprint.
local blueprint = require "ai.blueprint"
local catalog = require "ai.catalog"
local hands = require "ai.hands"
local purse = require "ai.purse"
local wreckage = require "ai.wreckage"

---A new joint falls unless it is braced within seconds, so none is begun without this much to finish the job.
local BRACING <const> = { metal = 60, energy = 140 }

local steps = {}

---Where a strut's far end goes: its offset from where the near end has sagged to, or else where it belongs.
---@param step Step
---@param from Point
---@return Point?
local function new_end(step, from)
  if not step.offset then return nil end
  local near, far = blueprint.place(step.from), blueprint.place(step.to)
  return { x = from.x + far.x - near.x, y = from.y + far.y - near.y }
end

---@param step Step
---@param from Joint|Point
---@param to Joint|Point
---@return Made?, string?
local function join(step, from, to)
  local made, reason = hands.give("build", step.strut, from, to)
  if reason == "locked" then return hands.give("build", "timber", from, to) end
  return made, reason
end

---@param step Step
---@param strut Strut
---@return integer?, string?
local function convert(step, strut)
  if strut.material == step.strut then return strut.id end
  local made, reason = hands.give("convert", step.strut, strut.id)
  return made and strut.id, reason
end

---@param step Step
---@param bracing boolean whether joints begun just before are waiting for it
---@return integer? id
---@return string? reason
---@return integer? needed how many more struts the fort needs for it to be rigid: 1 after a new joint, -1 after a brace
function steps.strut(step, bracing)
  local from, to = blueprint.joint(step.from), blueprint.joint(step.to)
  if wreckage.spoils(step.from, from) or wreckage.spoils(step.to, to) then return nil, "wrecked" end
  local there = from and to and world.strut_between(from.id, to.id)
  if there then return convert(step, there) end

  local near = from or world.footing(blueprint.place(step.from))
  local far = to or near and (world.footing(blueprint.place(step.to)) or new_end(step, near))
  if not (near and far) then return nil, "unsupported" end
  if not (to or bracing) then
    local allowed, reason = purse.allows("build", BRACING)
    if not allowed and reason ~= "over_cap" then return nil, reason end
  end
  local made, reason = join(step, near, far)
  if not made then return nil, reason end
  blueprint.joints[step.to] = made.joints[2]
  local joint = to or world.joint(made.joints[2]) --[[@as Joint]]
  local along_the_ground = joint.footing and (from == nil or from.footing)
  if along_the_ground then return made.struts[1], nil, 0 end
  return made.struts[1], nil, (to or joint.footing) and -1 or 1
end

---@param step Step
---@return Point? at
---@return integer? floor
local function site(step)
  if catalog.of(step.device).on_ore then return world.free_ore(fort.slot, blueprint.spot(step)) end
  if step.at then return blueprint.spot(step) end
  local from, to, along = blueprint.joint(step.from), blueprint.joint(step.to), step.along or 0.5
  if not (from and to) or wreckage.spoils(step.from, from) or wreckage.spoils(step.to, to) then return nil end
  local floor = world.strut_between(from.id, to.id)
  return floor and { x = from.x + (to.x - from.x) * along, y = from.y + (to.y - from.y) * along }, floor and floor.id
end

---Places a device when it is the builder's turn at the purse.
---@param kind string
---@param at Point
---@param floor integer?
---@return integer? id
---@return string? reason
function steps.place(kind, at, floor)
  local cost, refusal = fort.quote("place", kind, at, floor)
  if not cost then return nil, refusal end
  local allowed, reason = purse.allows("build", cost)
  if not allowed then return nil, reason end
  return hands.give("place", kind, at, floor)
end

---@param step Step
---@return integer? id
---@return string? reason
function steps.device(step)
  local at, floor = site(step)
  if not at then return nil, catalog.of(step.device).on_ore and "no_ore" or "no_floor" end
  local id, reason = steps.place(step.device, at, floor)
  if reason == "no_room" then id = blueprint.device_for(step, {}) end
  return id, reason
end

return steps
