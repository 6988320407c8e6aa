-- Makes the fort stronger where it has been beaten, where the enemy's weapons will strike, and where it is overloaded.
local blueprint = require "ai.blueprint"
local build = require "ai.build"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local framing = require "ai.architect.framing"
local grid = require "ai.architect.grid"
local hands = require "ai.hands"
local kinds = require "ai.kinds"
local outline = require "ai.architect.outline"

---As shares of what breaks a strut: from the first it is made stronger, and from the second no weight is added aloft.
local HEAVY <const>, STRAINED <const> = 0.45, 0.62
---A cell that has lost this many struts is given a second diagonal, and after as many again, armour.
local WOUNDS <const> = 2

local strengthen = {}

local wounds = {} ---@type table<Cell, integer> since it was last made stronger
local done = {} ---@type table<Cell, integer> 1 once it has been crossed, and 2 once it has been plated

events.on("strut_destroyed", { slot = fort.slot }, function(event)
  if not (outline.shape and event.by and not enemy.is_friend(event.by)) then return end
  local cell = outline.cell(grid.cell_at((event.x + event.to.x) / 2, (event.y + event.to.y) / 2))
  if cell and done[cell] ~= 2 then wounds[cell] = (wounds[cell] or 0) + 1 end
end)

---Changes a strut's material, and has it rebuilt in that from now on.
---@param strut Strut?
---@param material string?
---@return boolean
local function recast(strut, material)
  if not (strut and material and hands.give("convert", material, strut.id)) then return false end
  blueprint.recast(strut.id, material)
  return true
end

---Looks for the most loaded strut, and makes it stronger if it needs that.
function strengthen.watch_loads()
  local worst, load = nil, 0
  for _, strut in ipairs(world.struts { slot = fort.slot }) do
    if math.abs(strut.stress) > load then worst, load = strut, math.abs(strut.stress) end
  end
  build.is_strained = load > STRAINED
  if not worst or load < HEAVY then return end
  local old = world.rules(worst.material, fort.slot)
  local material = kinds.material(old.solid and "plate" or "prop")
  if material and old.door_seconds == 0 and world.rules(material, fort.slot).strength > old.strength then
    recast(worst, material)
  end
end

---@param cell Cell
---@param is_outside boolean? only a wall that is part of the fort's skin
---@return boolean
local function plate(cell, is_outside)
  local outwards = cell.column < 0 and -1 or 1
  local is_roof = cell.row >= 2 and math.abs(cell.column + 0.5) < cell.row
  if is_outside then is_roof = not outline.cell(cell.column, cell.row + 1) end
  local wall = framing.wall(cell, is_roof and "roof" or outwards > 0 and "front" or "rear")
  local is_light = wall and wall.material == kinds.material("frame") and cell.overhang < 2 and not build.is_strained
  return is_light and (is_roof or not cell.is_open) and recast(wall, kinds.material("plate")) or false
end

---@param cell Cell
---@param is_outside boolean?
local function improve(cell, is_outside)
  wounds[cell] = nil
  if not (done[cell] or is_outside) and framing.cross(cell) then
    done[cell] = 1
  else
    done[cell] = 2
    plate(cell, is_outside)
  end
end

---@return boolean done it has improved a cell that was shot away, and stands again
function strengthen.where_beaten()
  for cell, count in pairs(wounds) do
    if count >= WOUNDS and framing.wall(cell, "front") and framing.wall(cell, "roof") then
      improve(cell)
      data.goal = "strengthen what was shot away"
      return true
    end
  end
  return false
end

---@return number flat the might of the nearest enemy's weapons that fire straight
---@return number high and of those whose shots come down from above
local function threats()
  local flat, high, foe = 30, 10, enemy.slots()[1]
  for _, weapon in ipairs(foe and world.devices { slot = foe, kind = "weapon" } or {}) do
    local entry = catalog.of(weapon.kind)
    if entry.need == "line" then flat = flat + entry.might end
    if entry.need == "sky" and entry.role ~= "guard" then high = high + entry.might end
  end
  return flat, high
end

---Improves the cell that best covers the reactor from what the enemy has.
---@param style Style
function strengthen.in_advance(style)
  local flat, high = threats()
  local best, most = nil, 0
  for _, cell in ipairs(outline.cells) do
    local ahead = outline.shape.is_double and math.abs(cell.column + 0.5) or cell.column + 0.5
    local before = ahead > 0 and flat / (1 + math.abs(cell.row - 0.6) ^ 2) or 0
    local above = cell.row >= 2 and high / (1 + (ahead - cell.row / 3) ^ 2 / 2) or 0
    local is_skin = not (outline.cell(cell.column, cell.row + 1) and outline.cell(cell.column + 1, cell.row))
    local score = (before + above) / (1 + 2 * (done[cell] or 0)) / (4 + math.abs(ahead) + math.abs(cell.row))
    if style.skin then score = is_skin and 100 + score or score end
    if cell.step and cell.step < build.next and done[cell] ~= 2 and score > most then best, most = cell, score end
  end
  if best then improve(best, most > 100) end
end

return strengthen
