-- A cheap trick: a solid block of timber in front, and a few guns behind it.
local hands = require "ai.hands"
local improvise = require "ai.improvise"

---The wall's extent in metres from the slot's origin, and the size of its boxes.
local NEAR <const>, FAR <const>, HEIGHT <const>, CELL <const> = 4, 14, 12, 2

improvise.wishes = { { "mine", 8 }, { "workshop", 1 }, { "mortar", 3 }, { "turbine", 2 }, { "mortar", 5 } }
improvise.luxuries = {}

local cell = 0

---Goes round and round the wall's cells from the ground up, pulling out each box that is missing.
---@type Duty
local function build_wall()
  local own, columns = world.slot(fort.slot), (FAR - NEAR) // CELL
  local x = own.origin.x + (NEAR + cell % columns * CELL) * own.facing
  local y, beyond = own.origin.y + cell // columns * CELL, x + CELL * own.facing
  cell = (cell + 1) % (columns * HEIGHT // CELL)
  if y == own.origin.y then hands.give("build", "timber", { x, y }, { beyond, y }) end
  hands.give("box", "timber", { (x + beyond) / 2, y }, { 0, CELL })
  return 0.25
end

require("ai.brain").play(require("ai.levels").hard, { plan = false, duties = { build_wall } })
