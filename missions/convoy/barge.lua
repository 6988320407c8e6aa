-- Sorrel's barge. It floats beside the road, so it is a drawing with a hull of its own and not a fort.
local barge = {}

local STEP = 0.25
local TOW = 13 -- metres behind the Mule
local FASTEST = 4 -- metres a second
local DECK = 1 -- a burst above this height has struck the Mule instead
local HALF_LENGTH = 4.5
local FULL_HULL = 100

barge.x = 0.0
barge.hull = FULL_HULL
barge.mooring = nil ---@type number? where it lies while it is off the tow

---@return Point
function barge.place()
  return { x = barge.x, y = 0 }
end

---@return number share of its hull that is sound
function barge.health()
  return barge.hull / FULL_HULL
end

---@param amount number
function barge.mend(amount)
  barge.hull = math.max(0, math.min(FULL_HULL, barge.hull + amount))
end

---@param blast Event
---@return boolean
function barge.is_under(blast)
  return math.abs(blast.x - barge.x) < HALF_LENGTH and blast.y < DECK
end

---@param speed number
---@param mule Device?
local function draw(speed, mule)
  local velocity, colour = { speed, 0 }, barge.health() > 0.35 and "#9be564" or "#ff6b5e"
  mission.show("barge", { image = "barge.png", size = 8, at = { barge.x, 4.3 }, velocity = velocity, behind = true })
  mission.show("hull", {
    bar = barge.health(), text = "Barge", size = 7, at = { barge.x, 9.5 }, velocity = velocity, colour = colour,
  })
  local bow = mule and not barge.mooring and { barge.x + HALF_LENGTH - mule.x, 2.2 - mule.y }
  mission.show("tow", mule and bow and {
    line = { { 0, 0 }, { bow[1] / 2, bow[2] / 2 - 0.4 }, bow }, on = mule.id, width = 0.12, colour = "#e9d8b4",
    behind = true,
  } or nil)
end

---The current keeps the line taut, so the barge follows the Mule either way.
local function drift()
  local mule = world.device("boiler")
  local goal = barge.mooring or mule and mule.x - TOW or barge.x
  local speed = math.max(-FASTEST, math.min(FASTEST, 2 * (goal - barge.x)))
  draw(speed, mule)
  barge.x = barge.x + speed * STEP
end

---@param x number where the Mule is
function barge.launch(x)
  barge.x = x - TOW
  timer.every(STEP, drift)
end

return barge
