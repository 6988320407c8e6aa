-- Where a bolt lands, and what it does there.
local sky = require "sky"

local lightning = {}

local ROD = "lightning_rod"
local SEEK_METRES = 12 -- to either side of where a bolt leaves the clouds
local ROD_METRES, ROD_ENERGY = 12, 800

---@param x number
---@return Point? ground the highest there, be it a roof of rock
local function surface(x)
  return world.ground { x = x, y = world.bounds().y[2] }
end

---@param point Point
---@return boolean
local function is_in_the_open(point)
  local ground = surface(point.x)
  return not ground or ground.y < point.y + 0.1
end

---@param device Device
---@return Point
local function top_of(device)
  return { x = device.x, y = device.y + world.rules(device.kind).radius }
end

---@param x number
---@return Point?
local function highest_near(x)
  local column = { region = { x = { x - SEEK_METRES, x + SEEK_METRES }, y = { -250, 250 } } }
  local best = surface(x)
  ---@param point Point
  local function consider(point)
    if (not best or point.y > best.y) and is_in_the_open(point) then best = { x = point.x, y = point.y } end
  end
  for _, device in ipairs(world.devices(column)) do consider(top_of(device)) end
  for _, joint in ipairs(world.joints(column)) do consider(joint) end
  return best
end

---@param point Point
---@return Device? rod the nearest that works and is in reach
local function rod_for(point)
  local best, least = nil, ROD_METRES
  for _, rod in ipairs(world.devices { kind = ROD, finished = true }) do
    local tip = top_of(rod)
    local distance = math.sqrt((tip.x - point.x) ^ 2 + (tip.y - point.y) ^ 2)
    if distance <= least and not (rod.disabled or rod.falling) and is_in_the_open(tip) then
      best, least = rod, distance
    end
  end
  return best
end

---@return Device? rod the one that caught it
function lightning.strike()
  local bounds = world.bounds()
  local x = bounds.x[1] + math.random() * (bounds.x[2] - bounds.x[1])
  local target = highest_near(x)
  if not target then return nil end
  local rod = rod_for(target)
  if rod then
    target = top_of(rod)
    mission.give(rod.slot, { energy = ROD_ENERGY })
    mission.effect("sparks", target, { size = 3 })
  else
    mission.explode { at = target, radius = 2.5, damage = 70, push = 30, fire_radius = 1.5 }
  end
  local cloud = { x = x, y = math.max(sky.height, target.y + 15) }
  mission.effect("lightning", cloud, { to = target, size = 3 })
  mission.sound("thunder.ogg", { at = target })
  return rod
end

---Buys a rod for an AI, which would never think of one, on its highest floor that has room.
---@param slot integer
function lightning.protect(slot)
  local price, stock = world.rules(ROD, slot), world.resources(slot)
  if world.count { slot = slot, kind = ROD } > 0 or world.locked(slot, ROD) then return end
  if stock.metal < price.metal or stock.energy < price.energy then return end
  local floors = world.struts { slot = slot, floor = true, finished = true }
  table.sort(floors, function(a, b) return a.y > b.y end)
  for index = 1, math.min(#floors, 6) do
    local at = { x = floors[index].x, y = floors[index].y }
    if is_in_the_open(at) and mission.spawn(slot, ROD, at) then
      mission.give(slot, { metal = -price.metal, energy = -price.energy })
      return
    end
  end
end

return lightning
