-- What Veck has built in the quarry.
local works = {}

local VECK = 2
local FRONT, MIDDLE, BACK = 30, 33, 36
local STOREY, ROOF = 3, 12
local GANTRY, CEILING = 14, 18

---@param material string
---@param from number[]
---@param to number[]
local function build(material, from, to)
  assert(mission.grant(VECK, "build", material, from, to))
end

---Four storeys, open to the front but for the third, and with a mirror of her own in the second.
function works.tower()
  for y = STOREY, ROOF, STOREY do
    local floor = y == ROOF and "armour" or "frame"
    build("frame", { MIDDLE, y - STOREY }, { MIDDLE, y })
    build(y == 3 * STOREY and "armour" or "frame", { FRONT, y - STOREY }, { FRONT, y })
    build(floor, { BACK, y }, { MIDDLE, y })
    build(floor, { MIDDLE, y }, { FRONT, y })
  end
  build("shield", { MIDDLE, STOREY }, { BACK, 2 * STOREY })
end

---A floor that hangs from the ceiling, and lets beams through.
---@param x number its middle
function works.gantry(x)
  local left, right = x - 1.5, x + 1.5
  build("rope", { left, CEILING }, { left, GANTRY })
  build("rope", { right, CEILING }, { right, GANTRY })
  build("frame", { left, GANTRY }, { right, GANTRY })
  build("rope", { left - 1, CEILING }, { left, GANTRY })
  build("rope", { right + 1, CEILING }, { right, GANTRY })
end

---Turns the whole front of the tower to shields, which draw on her stock of energy.
function works.raise_shields()
  for y = STOREY / 2, ROOF, STOREY do assert(mission.grant(VECK, "convert", "shield", { FRONT, y })) end
  mission.modify("upkeep", VECK, { ["materials.shield.upkeep"] = 5 })
end

return works
