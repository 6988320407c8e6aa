-- Draws the way that a beam would go as things stand, so that a mirror can be judged before the flash.
local sight = {}

local REACH = 70
local CLEAR_OF_MUZZLE, CLEAR_OF_MIRROR = 1.4, 0.02

---@param mirror Strut
---@param way Point
---@return Point
local function reflect(mirror, way)
  local a, b = assert(world.joint(mirror.from)), assert(world.joint(mirror.to))
  local x, y = b.x - a.x, b.y - a.y
  local along = 2 * (way.x * x + way.y * y) / (x * x + y * y)
  return { x = along * x - way.x, y = along * y - way.y }
end

---@param from Point
---@param way Point
---@param metres number
---@return Point
local function step(from, way, metres)
  return { x = from.x + way.x * metres, y = from.y + way.y * metres }
end

---@param name string of the weapon, and of the drawing
---@param degrees number
---@param turns integer how many mirrors to follow it past
---@param colour string
function sight.draw(name, degrees, turns, colour)
  local weapon = world.device(name)
  if not weapon then
    mission.show(name)
    return
  end
  local way = { x = math.cos(math.rad(degrees)), y = math.sin(math.rad(degrees)) }
  local points = { step(weapon, way, CLEAR_OF_MUZZLE) }
  for _ = 0, turns do
    local from = step(points[#points], way, CLEAR_OF_MIRROR)
    local far = step(from, way, REACH)
    local hit = world.ray(from, far)
    points[#points + 1] = hit and { x = hit.x, y = hit.y } or far
    local mirror = hit and hit.what == "shield" and hit.id and world.strut(hit.id)
    if not mirror then break end
    way = reflect(mirror, way)
  end
  mission.show(name, { line = points, width = 0.13, colour = colour })
end

return sight
