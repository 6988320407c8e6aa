-- Whether a device has a wall on each side and a roof, and arrows at the sides where it has not.
local shelter = {}

local REACH <const> = 8
local SIDES <const> = { { x = -1, y = 0 }, { x = 1, y = 0 }, { x = 0, y = 1 } }
local ARROW <const> = { { 0, 0 }, { 0.7, 0.45 }, { 0.7, -0.45 } }

shelter.SOLID = { "timber", "armour", "door" }
shelter.IRON = { "armour", "door" }

---@alias Wall { from: Point, to: Point }

---@param materials string[]
---@return Wall[] walls the player's finished struts of these materials
function shelter.walls(materials)
  local joints, walls = {}, {}
  for _, joint in ipairs(world.joints { slot = 1 }) do joints[joint.id] = joint end
  for _, material in ipairs(materials) do
    for _, strut in ipairs(world.struts { slot = 1, kind = material, finished = true }) do
      if not strut.loose then walls[#walls + 1] = { from = joints[strut.from], to = joints[strut.to] } end
    end
  end
  return walls
end

---@param at Point
---@param side Point
---@param walls Wall[]
---@return boolean
local function is_covered(at, side, walls)
  for _, wall in ipairs(walls) do
    local ax, ay, bx, by = wall.from.x - at.x, wall.from.y - at.y, wall.to.x - at.x, wall.to.y - at.y
    local a_across, b_across = ax * side.y - ay * side.x, bx * side.y - by * side.x
    if (a_across < 0) ~= (b_across < 0) then
      local share = a_across / (a_across - b_across)
      local metres = (ax + (bx - ax) * share) * side.x + (ay + (by - ay) * share) * side.y
      if metres > 0 and metres < REACH then return true end
    end
  end
  return false
end

---Points for a moment at each side of a device that is open.
---@param device Device
---@param walls Wall[]
---@return boolean is_sheltered
function shelter.inspect(device, walls)
  local is_sheltered, gap = true, world.rules(device.kind).radius + 0.3
  for number, side in ipairs(SIDES) do
    if not is_covered(device, side, walls) then
      is_sheltered = false
      mission.show(("draught %d %d"):format(device.id, number), {
        polygon = ARROW, at = { device.x + side.x * gap, device.y + side.y * gap },
        angle = math.deg(math.atan(side.y, side.x)), colour = "#ff5a48", seconds = 1.1,
      })
    end
  end
  return is_sheltered
end

return shelter
