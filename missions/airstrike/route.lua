-- Plans a bomber's way across the map: over hills and forts, or in under a roof of rock and back out.
local SPACING <const> = 5
local CLEARANCE <const> = 6
local HEADROOM <const> = 3
local LEAST_HEIGHT <const> = 14 -- above the target
local OFF_MAP <const> = 10
-- Metres of height for each metre forwards.
local GLIDE <const>, DIVE <const> = 0.4, 0.9

local route = {}

---@param terrain { points: number[][] }[]
---@param x number
---@param y number
---@return number? height of the underside of the rock above this point; nil in the open, or inside the ground
local function roof_over(terrain, x, y)
  local lowest, crossings = nil, 0
  for _, ground in ipairs(terrain) do
    local a = ground.points[#ground.points]
    for _, b in ipairs(ground.points) do
      local edge = (a[1] < x) ~= (b[1] < x) and a[2] + (b[2] - a[2]) * (x - a[1]) / (b[1] - a[1])
      if edge and edge > y then lowest, crossings = math.min(lowest or edge, edge), crossings + 1 end
      a = b
    end
  end
  return crossings % 2 == 0 and lowest or nil
end

---@param slots Slot[]
---@param x number
---@return number height of the highest ground or fort near x
local function skyline(slots, x)
  local top, sky = -math.huge, world.bounds().y[2] + 100
  for side = -1, 1 do
    local ground = world.ground { x = x + side * SPACING / 2, y = sky }
    if ground then top = math.max(top, ground.y) end
  end
  for _, slot in ipairs(slots) do
    local box = slot.bounds
    if box and x > box.x[1] - SPACING and x < box.x[2] + SPACING then top = math.max(top, box.y[2]) end
  end
  return top
end

---@param from number
---@param to number
---@param lowest number
---@param slope number
---@return Point[] points from one x to another, clear of the skyline, and nowhere steeper than `slope`
local function overfly(from, to, lowest, slope)
  local points, slots = {}, world.slots()
  for x = from, to, to > from and SPACING or -SPACING do
    points[#points + 1] = { x = x, y = math.max(lowest, skyline(slots, x) + CLEARANCE) }
  end
  for i = 2, #points do points[i].y = math.max(points[i].y, points[i - 1].y - slope * SPACING) end
  for i = #points - 1, 1, -1 do points[i].y = math.max(points[i].y, points[i + 1].y - slope * SPACING) end
  return points
end

---@param start number
---@param over Point just under the roof, above the target
---@param heading integer
---@return Point[] points
---@return number turn the x at which it turns back
local function in_and_out(start, over, heading)
  local terrain, mouth = world.terrain(), over.x
  while roof_over(terrain, mouth, over.y) do mouth = mouth - heading end
  local outside = { x = mouth - heading * SPACING, y = over.y }
  -- With rock that way too, there is no way in, so it starts inside.
  local is_shut = world.ground { x = outside.x, y = world.bounds().y[2] + 100 }
  local points = {}
  if is_shut and is_shut.y > over.y then
    outside.x = outside.x + heading * 3 * SPACING
  else
    points = overfly(start, outside.x - heading * SPACING, over.y, DIVE)
  end
  points[#points + 1] = outside
  local obstacle = world.ray(outside, { x = over.x + heading * SPACING, y = over.y })
  local turn = obstacle and obstacle.x - heading * SPACING or over.x
  points[#points + 1] = { x = turn, y = over.y }
  for i = #points - 1, 1, -1 do points[#points + 1] = points[i] end
  return points, turn
end

---@param target Point
---@param heading integer 1 to fly to the right, or -1
---@return Point[] points
---@return number? turn the x at which it turns back, if it must
function route.plan(target, heading)
  local edges = world.bounds().x
  local start, finish = edges[1] - OFF_MAP, edges[2] + OFF_MAP
  if heading < 0 then start, finish = finish, start end
  local roof = roof_over(world.terrain(), target.x, target.y)
  if roof then return in_and_out(start, { x = target.x, y = roof - HEADROOM }, heading) end
  local lane = math.max(target.y + LEAST_HEIGHT, skyline(world.slots(), target.x) + CLEARANCE)
  return overfly(start, finish, lane, GLIDE)
end

return route
