-- The river and what stands by it. Only the crag and the washout are ground; the rest is drawn.
local scenery = {}

local ROAD = 1 -- the number of its polygon in mission.toml
local WATER = 2 -- the height of the far bank
local CRAG = {
  { 40, -1 }, { 41, 3 }, { 40.5, 6 }, { 44.5, 6 }, { 45.5, 10 }, { 45, 14 }, { 50, 14 }, { 52, 7 }, { 55, -1 },
}
local WILLOWS = { -222, -184, -171, -146, -92, -70, -61, -38, 4, 64, 108, 131, 142, 171, 188 }
local FLOOD = { { 22, 0 }, { 23, -4 }, { 22, -8 }, { 26, -12 }, { 30, -11 }, { 32, -6 }, { 31, -3 }, { 32, 0 } }

---@param name string
---@param top number
---@param colour string
local function draw_water(name, top, colour)
  local corners = { { -228, 0 }, { 229, 0 }, { 229 + top * 1.25, top }, { -228 - top * 2, top } }
  mission.show(name, { polygon = corners, colour = colour, behind = true })
end

---@param name string
---@param points number[][]
---@param width number
local function draw_timber(name, points, width)
  mission.show(name, { line = points, width = width, colour = "#4a2c26", behind = true })
end

---@param toll number
---@param lock number
---@param quay number
function scenery.draw(toll, lock, quay)
  for number, x in ipairs(WILLOWS) do
    local size = 5 + number * 7 % 4
    local at = { x, WATER + size / 2 }
    mission.show("willow " .. number, { image = "willow.png", size = size, at = at, flip = x % 2 == 0, behind = true })
  end
  draw_water("shine", WATER + 0.15, "#ffcf8f")
  draw_water("river", WATER, "#6a78b8")
  draw_water("shallows", WATER / 2, "#4c5a9c")
  mission.show("flood", { polygon = FLOOD, colour = "#3b4784", behind = true })
  mission.show("wharf", { image = "wharf.png", size = 10, at = { quay - 8, 6.3 }, behind = true })
  draw_timber("chain", { { toll + 3, 1 }, { toll - 3, 0.8 }, { toll - 7, 1.6 }, { toll - 9, 3.6 } }, 0.25)
  draw_timber("chain post", { { toll - 9, 0.5 }, { toll - 9, 4 } }, 0.8)
  for side = -1, 1, 2 do
    local x = lock + 7 * side
    draw_timber("gate " .. side, { { x, 0.5 }, { x, 5 }, { x + 4 * side, 4.4 }, { x, 2.5 } }, 0.6)
  end
  mission.ground("crag", { points = CRAG })
end

function scenery.blow_up_crag()
  for _, corner in ipairs(CRAG) do mission.effect("fireball", { x = corner[1], y = corner[2] }, { size = 8 }) end
  mission.sound("meltdown")
  mission.ground("crag")
end

---Reshapes the road itself, because a hull would catch on the seam between two polygons.
---@return boolean is_filled not while anything lies down there
function scenery.fill_washout()
  local points = {}
  for _, point in ipairs(world.terrain()[ROAD].points) do
    local is_in_washout = point[1] >= FLOOD[1][1] and point[1] <= FLOOD[#FLOOD][1]
    if not is_in_washout then points[#points + 1] = point end
  end
  if not mission.ground(ROAD, { points = points }) then return false end
  mission.show("flood")
  mission.effect("smoke", { x = 27, y = 1 }, { size = 14 })
  return true
end

return scenery
