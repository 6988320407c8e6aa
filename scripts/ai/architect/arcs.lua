-- Whether a weapon that is not built yet would reach an enemy, past the ground and the fort as it is meant to be.
local aim = require "ai.aim"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local grid = require "ai.architect.grid"
local outline = require "ai.architect.outline"

local PIECES <const> = 8
---The fort's own cells are looked for this far along a shot, at these intervals, and this much to either side.
local OWN_METRES <const>, STEP_METRES <const>, CLEARANCE_DEGREES <const> = 22, 0.6, 2.5
---A shot that meets the ground this near its target has arrived.
local NEAR_METRES <const> = 7
---How far a missile flies before it turns, as in aim.lua.
local CLIMB_METRES <const> = 30

local arcs = {}

---@param from Point
---@param side integer
---@param degrees number
---@return boolean
local function clears_the_fort(from, side, degrees)
  local own_column, own_row = grid.cell_at(from.x, from.y)
  local is_inside = outline.cell(own_column, own_row) ~= nil
  for _, angle in ipairs { math.rad(degrees - CLEARANCE_DEGREES), math.rad(degrees + CLEARANCE_DEGREES) } do
    local dx, dy = math.cos(angle) * side, math.sin(angle)
    local was_inside = is_inside
    for metres = STEP_METRES, OWN_METRES, STEP_METRES do
      local column, row = grid.cell_at(from.x + dx * metres, from.y + dy * metres)
      local cell = outline.cell(column, row)
      -- From a port it may pass only through the doors of its own storey.
      if was_inside and row ~= own_row or cell and not (was_inside and cell.is_open) then return false end
      was_inside = was_inside and outline.cell(grid.cell_at(from.x + dx * (metres + STEP_METRES), from.y)) ~= nil
    end
  end
  return true
end

---@param path Point[]
---@return boolean
local function arrives(path)
  for index = 2, #path do
    local hit = world.ray(path[index - 1], path[index], fort.slot)
    if hit and hit.kind == "ground" then return grid.distance(hit, path[#path]) < NEAR_METRES end
    if hit then return not enemy.is_friend(hit.slot) end
  end
  return true
end

---The path of a shot at an elevation, or with `false` at the flattest, if the weapon can make it.
---@param weapon table
---@param from Point
---@param to Point
---@param elevation number|false
---@return Point[]? path
---@return number? degrees
local function path_of(weapon, from, to, elevation)
  local run, rise = math.abs(to.x - from.x), to.y - from.y
  local gravity, speed = world.rules("physics").gravity * weapon.gravity, weapon.speed
  if weapon.behaviour == "missile" then
    local angle, side = math.rad(elevation --[[@as number]]), to.x > from.x and 1 or -1
    local top = { x = from.x + side * CLIMB_METRES * math.cos(angle), y = from.y + CLIMB_METRES * math.sin(angle) }
    return { from, top, to }, elevation --[[@as number]]
  elseif weapon.behaviour == "beam" or gravity == 0 then
    local is_in_range = grid.distance(from, to) < speed * weapon.flight_seconds
    return is_in_range and not elevation and { from, to } or nil, math.deg(math.atan(rise, run))
  end
  local room = speed ^ 4 - gravity * (gravity * run * run + 2 * rise * speed * speed)
  if room < 0 then return nil end
  local angle = elevation and math.rad(elevation) or math.atan(speed * speed - math.sqrt(room), gravity * run)
  local drop = run * math.tan(angle) - rise
  local power = drop > 0 and run / math.cos(angle) * math.sqrt(gravity / (2 * drop)) / speed
  if not power or power > 1.001 or power < weapon.min_power - 0.001 then return nil end
  local path = {}
  for piece = 0, PIECES do
    local share = piece / PIECES
    path[piece + 1] = { x = from.x + (to.x - from.x) * share, y = from.y + (rise + drop * (1 - share)) * share }
  end
  return path, math.deg(angle)
end

---@param kind string a weapon
---@param floor Point where it would stand
---@param slot integer an enemy
---@return boolean
function arcs.reach(kind, floor, slot)
  local entry = catalog.of(kind)
  local weapon = world.rules(kind, fort.slot).weapon
  local origin = world.slot(slot).origin
  local from = { x = floor.x, y = floor.y + entry.height }
  local to = { x = origin.x, y = origin.y + (entry.need == "line" and 4 or 3) }
  for _, elevation in ipairs(aim.ELEVATIONS[entry.role]) do
    local path, degrees = path_of(weapon, from, to, elevation)
    local can_lay = path and degrees >= weapon.min_angle and degrees <= weapon.max_angle
    if path and can_lay and clears_the_fort(from, to.x > from.x and 1 or -1, degrees or 0) and arrives(path) then
      return true
    end
  end
  return false
end

return arcs
