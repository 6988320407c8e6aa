-- Finds room for a device that no plan provides for, and builds more where there is none.
local blueprint = require "ai.blueprint"
local build = require "ai.build"
local catalog = require "ai.catalog"
local hands = require "ai.hands"

local CELL <const> = 2
---It stacks boxes no higher than this above the slot's origin.
local HIGHEST <const> = 12
---Of a large fort's floors, only this many of the best placed are tried.
local MOST_TRIED <const> = 60
---It looks no further ahead in the plan than this.
local MOST_STEPS <const> = 300
---What stands in the open is kept behind this many metres ahead of the origin, out of the way of the guns.
local FORWARD_LIMIT <const> = 5
local LEAST_WIND <const> = 0.3

local sites = {}

---@param kind string
---@return "sky"|"line"|"shelter" need open air above, a line of fire ahead, or a wall in front
local function need_of(kind)
  local role = catalog.of(kind).role
  if role == "sniper" or role == "gun" or role == "beam" then return "line" end
  return (role or kind == "turbine") and "sky" or "shelter"
end

---@return table<integer, number> skyline by whole metres of x, how high the steps still to come will build
local function skyline()
  local heights, pending = {}, {}
  for index = 1, math.min(#build.jobs, MOST_STEPS) do pending[index] = build.jobs[index].step end
  for number = build.next, math.min(blueprint.length, build.next + MOST_STEPS) do pending[#pending + 1] = number end
  for _, number in ipairs(pending) do
    local step = blueprint.step(number)
    local top = step.offset and blueprint.place(step.to) or step.device and blueprint.spot(step)
    if top then
      for x = math.floor(top.x - 0.5), math.floor(top.x + 1.4) do
        heights[x] = math.max(heights[x] or -math.huge, top.y + (step.device and 1 or 0))
      end
    end
  end
  return heights
end

---@param x number
---@param y number
---@param dx number
---@param dy number
---@return boolean open neither the ground nor a wall of its own fort lies that way
local function is_open(x, y, dx, dy)
  local hit = world.ray({ x = x, y = y }, { x = x + dx, y = y + dy })
  return not hit or hit.kind == "device" or hit.kind == "strut" and hit.slot ~= fort.slot
end

---@param floor Strut
---@param kind string
---@param own Slot
---@return boolean
local function suits(floor, kind, own)
  local need, x, y, facing = need_of(kind), floor.x, floor.y, own.facing
  if need == "shelter" then return not is_open(x, y + 1, 10 * facing, 0) end
  -- One wall close in front can be made a door.
  if need == "line" then return is_open(x + 1.3 * facing, y + 1, 14 * facing, 0) end
  if not (is_open(x, y + 0.3, 0, 5) and (x - own.origin.x) * facing < FORWARD_LIMIT) then return false end
  if kind == "turbine" then return world.wind { x = x, y = y + catalog.of(kind).height } > LEAST_WIND end
  return is_open(x, y + 0.7, 4 * facing, 9)
end

---The fort's floors, best first: high for turbines, forward for guns, and low and far back for the rest.
---@param kind string
---@param own Slot
---@return Strut[]
local function floors_for(kind, own)
  local floors, score = world.struts { slot = fort.slot, floor = true }, {}
  local forward = need_of(kind) == "line" and 1 or -1
  for _, floor in ipairs(floors) do
    score[floor] = kind == "turbine" and floor.y or forward * own.facing * floor.x - floor.y / 2
  end
  table.sort(floors, function(a, b) return score[a] > score[b] end)
  return floors
end

---@param kind string
---@return Point? at
---@return integer? floor
---@return string? reason
function sites.find(kind)
  local own = world.slot(fort.slot)
  if catalog.of(kind).on_ore then return world.free_ore(fort.slot, own.origin), nil, "no_ore" end
  local heights = skyline()
  for index, floor in ipairs(floors_for(kind, own)) do
    if index > MOST_TRIED then break end
    local at = { x = floor.x, y = floor.y }
    if at.y + 0.5 > (heights[math.floor(at.x)] or at.y) and suits(floor, kind, own) then
      local cost, reason = fort.quote("place", kind, at, floor.id)
      if cost then return at, floor.id end
      if reason ~= "no_room" and reason ~= "in_ground" then return nil, nil, reason end
    end
  end
  return nil, nil, "no_site"
end

---Lays a floor on the ground, next to the last footing at the back or the front.
---@param direction integer 1 for the right and -1 for the left
---@return Made?
local function lay_floor(direction)
  local last
  for _, floor in ipairs(world.struts { slot = fort.slot, floor = true }) do
    for _, id in ipairs((not last or (floor.x - last.x) * direction > -CELL) and { floor.from, floor.to } or {}) do
      local joint = world.joint(id)
      if joint and joint.footing and (not last or (joint.x - last.x) * direction > 0) then last = joint end
    end
  end
  local ground = last and world.ground { x = last.x + direction * CELL, y = last.y + 0.5 }
  if not (last and ground) or last.y - ground.y > 0.4 then return nil end
  local ore = world.free_ore(fort.slot, ground)
  local region = { x = { ground.x - 1, ground.x + 1 }, y = { ground.y, ground.y + 2 } }
  if world.count { kind = "mine", region = region } > 0 or ore and math.abs(ore.x - ground.x) < 1 then return nil end
  return (hands.give("build", "timber", last.id, ground))
end

---Pulls a box up out of a roof that has nothing on it.
---@param kind string
---@param own Slot
---@return Made?
local function raise_roof(kind, own)
  for index, floor in ipairs(floors_for(kind, own)) do
    if index > MOST_TRIED then break end
    local bare = not world.ray({ x = floor.x, y = floor.y + 0.2 }, { x = floor.x, y = floor.y + 5 })
    local low = floor.y < own.origin.y + HIGHEST
    local made = bare and low and hands.give("box", "timber", floor.id, { 0, CELL }, "backing")
    if made then return made end
  end
end

---Adds to the fort so that `find` may have somewhere for this kind.
---@param kind string
---@return boolean built
function sites.extend(kind)
  local own = world.slot(fort.slot)
  local on_the_ground = need_of(kind) ~= "line" and kind ~= "turbine"
  -- Boxes on top of a planned fort would get in the way of its guns.
  return (on_the_ground and lay_floor(-own.facing) or not blueprint.plan and raise_roof(kind, own)) and true or false
end

return sites
