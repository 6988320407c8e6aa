-- How high and how deep each column of the fort is meant to be: its style, varied, and made to suit the site.
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local grid = require "ai.architect.grid"
local skill = require "ai.skill"

---@class Profile
---@field height table<integer, integer> by column: the row above its top
---@field depth table<integer, integer> by column: its lowest row
---@field first integer the rearmost column
---@field last integer
---@field spare integer columns behind this one are a yard, to be built on at need
---@field sill integer the lowest row for gun ports
---@field is_double boolean it has enemies behind it too

---It builds foundations down to ground that is no more than this many rows below.
local DEEPEST <const> = 5
local YARD_COLUMNS <const> = 6
---It builds no higher than this row to see over a ridge.
local HIGHEST_SILL <const> = 7

local profile = {}

---@param heights integer[]
---@param scale number
---@return integer[] heights scaled, and a column wider or narrower
local function vary(heights, scale)
  local varied = {}
  for index, height in ipairs(heights) do varied[index] = math.max(math.floor(height * scale + 0.5), 1) end
  local at, change = math.random(2, #varied - 1), math.random(3)
  if change == 1 then table.insert(varied, at, varied[at]) end
  if change == 2 then varied[at] = varied[at] + 1 end
  return varied
end

---@return boolean
local function has_enemies_behind()
  for _, slot in ipairs(enemy.slots()) do
    if (world.slot(slot).origin.x - grid.x) * grid.side < 0 then return true end
  end
  return false
end

---@return integer row the lowest from which a gun would see the enemy's fort, or 0 if none within reason would
local function sight_line()
  local foe = enemy.slots()[1]
  if not foe then return 0 end
  local origin = world.slot(foe).origin
  for row = 0, HIGHEST_SILL do
    local hit = world.ray(grid.point(3, row + 0.3), { origin.x, origin.y + 6 }, fort.slot)
    if not hit or hit.kind ~= "ground" then return row end
  end
  return 0
end

---@param column integer
---@return integer? row that of the ground under a column, if it is within reach
local function ground_row(column)
  local ground = world.ground(grid.point(column + 0.5, 0.5))
  local row = ground and math.floor((ground.y - grid.y) / grid.pitch + 0.01)
  return row and row >= -DEEPEST and row or nil
end

---@param column integer
---@return integer rows of rock that lie above the reactor's floor there
local function hill_rows(column)
  for row = 0, 2 * DEEPEST do
    if grid.node(column, row + 1) and grid.node(column + 1, row + 1) then return row end
  end
  return 0
end

---Lowers whatever would go through a roof, or stand in the way of the weapons and turbines that the fort came with.
---@param shape Profile
local function trim(shape)
  for column, height in pairs(shape.height) do
    local low = hill_rows(column) + 0.9
    local roof = height > low and world.ray(grid.point(column + 0.5, low), grid.point(column + 0.5, height), fort.slot)
    if roof and roof.kind == "ground" then shape.height[column] = math.ceil((roof.y - grid.y) / grid.pitch) end
  end
  for _, device in ipairs(world.devices { slot = fort.slot }) do
    local entry = catalog.of(device.kind)
    if entry.need ~= "shelter" then
      local column, row = grid.cell_at(device.x, device.y - entry.height + 0.5)
      for ahead = 0, shape.last - column do
        local height = shape.height[column + ahead]
        shape.height[column + ahead] = height and math.min(height, row + (entry.need == "line" and 0 or ahead))
      end
    end
  end
end

---@param style Style
---@param size number 1 for a fort of the usual size
---@return Profile
function profile.draw(style, size)
  local scale = size * (0.9 + 0.25 * math.random())
  local sill = math.max(style.sill, sight_line())
  local is_double = has_enemies_behind()
  local is_hanging = not (ground_row(0) or ground_row(-1))
  local front, back = vary(style.front, scale), vary(style.back, scale)
  if skill.galleries then table.insert(front, 3, front[3]) end
  if is_double then back = table.move(front, 1, #front, 1, {}) end
  local lift = math.max(sill + 3 - math.max(table.unpack(front)), 0)
  local shape = { height = {}, depth = {}, sill = is_hanging and -DEEPEST or sill, is_double = is_double }
  shape.last = #front - 1
  shape.spare = -#back
  shape.first = shape.spare - (is_double and 0 or YARD_COLUMNS)
  for column = shape.first, shape.last do
    local height = column >= 0 and front[column + 1] or back[-column] or 1
    if column >= 0 and height > 2 then height = height + lift * math.min(column + 1, 4) // 4 end
    -- The reactor is two rows high, and has at least one more over it.
    height = math.max(height, math.abs(column + 0.5) < 2 and 3 or 1)
    local ground = ground_row(column)
    shape.depth[column] = ground and ground - 1 or is_hanging and -(height // 2) or 0
    shape.height[column] = math.max(height, hill_rows(column) + 1)
    -- Behind the reactor there is nothing to hide, so the roof comes down with the ground.
    if column < -2 and ground and ground < 0 and not is_double then shape.height[column] = height + ground + 1 end
    if column % 4 == 0 then coroutine.yield() end
  end
  trim(shape)
  return shape
end

---Adds a storey, for a site that has cut too much away.
---@param shape Profile
function profile.enlarge(shape)
  for column = shape.spare, shape.last do
    shape.height[column] = shape.height[column] + 1
    if not ground_row(column) then shape.depth[column] = math.max(shape.depth[column] - 1, -DEEPEST) end
  end
  trim(shape)
end

return profile
