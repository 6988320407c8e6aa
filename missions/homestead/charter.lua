-- What the town asks of its home. A clause is an objective that opens again whenever it stops being true.
local shelter = require "shelter"
local story = require "story"

local charter = {}

local HEARTHS <const> = story.by_difficulty(4, 6, 8)
local BELL_METRES <const> = story.by_difficulty(8, 12, 16)
local LOFT_METRES <const> = 4
local GOOD_WIND <const> = 0.4
local SAG_METRES <const> = 0.4

---@param kind string
---@param passes? fun(device: Device): boolean
---@return integer
local function count(kind, passes)
  local total = 0
  for _, device in ipairs(world.devices { slot = 1, kind = kind, finished = true }) do
    if not device.falling and (not passes or passes(device)) then total = total + 1 end
  end
  return total
end

---@param kind string
---@param materials string[]
---@return integer
local function count_sheltered(kind, materials)
  local walls = shelter.walls(materials)
  return count(kind, function(device) return shelter.inspect(device, walls) end)
end

---@return integer
local function sides_guarded()
  local west = count("machine_gun", function(gun) return gun.x < 0 end)
  local east = count("machine_gun", function(gun) return gun.x >= 0 end)
  return math.min(west, 1) + math.min(east, 1)
end

---@param device Device
---@param metres number
---@return boolean
local function is_up(device, metres)
  return device.y - world.rules(device.kind).height >= metres - SAG_METRES
end

---@return integer
local function bells_hung()
  return count("bell", function(bell) return is_up(bell, BELL_METRES) end)
end

---@return integer
local function stores_in_lofts()
  local walls = shelter.walls(shelter.SOLID)
  return count("store", function(store) return shelter.inspect(store, walls) and is_up(store, LOFT_METRES) end)
end

---@return integer
local function turbines_turning()
  return count("turbine", function(turbine) return (turbine.wind or 0) >= GOOD_WIND end)
end

---@type table<string, { text: string, wanted: integer, has: fun(): integer }>
local CLAUSES <const> = {
  mines = { text = "Dig mines", wanted = 2, has = function() return count("mine") end },
  roof = {
    text = "Wall and roof the lantern", wanted = 1,
    has = function() return count_sheltered("reactor", shelter.SOLID) end,
  },
  hearths = {
    text = "Wall and roof hearths", wanted = HEARTHS,
    has = function() return count_sheltered("hearth", shelter.SOLID) end,
  },
  guns = { text = "A machine gun on each side", wanted = 2, has = sides_guarded },
  bell = { text = ("Stand the bell on a floor %d m up"):format(BELL_METRES), wanted = 1, has = bells_hung },
  wind = { text = "Raise a turbine into open air", wanted = 1, has = turbines_turning },
  loft = { text = ("Wall and roof stores, %d m up"):format(LOFT_METRES), wanted = 2, has = stores_in_lofts },
  flak = { text = "Build flak", wanted = 1, has = function() return count("flak") end },
  iron = {
    text = "Armour the lantern's walls and roof", wanted = 1,
    has = function() return count_sheltered("reactor", shelter.IRON) end,
  },
}

local asked = {} ---@type string[]
local scores = {} ---@type table<string, integer>

---@param name string
local function review(name)
  local clause = CLAUSES[name]
  local score = math.min(clause.has(), clause.wanted)
  if score == scores[name] then return end
  if scores[name] == clause.wanted then mission.objective(name) end
  scores[name] = score
  mission.objective(name, clause.wanted == 1 and clause.text or ("%s: %d/%d"):format(clause.text, score, clause.wanted))
  if score == clause.wanted then mission.complete(name) end
end

---Brings the objectives up to date.
function charter.review()
  for _, name in ipairs(asked) do review(name) end
end

---@param name string
function charter.ask(name)
  asked[#asked + 1] = name
  review(name)
end

---@param name string? by default, all that have been asked
---@return boolean
function charter.is_met(name)
  for _, each in ipairs(name and { name } or asked) do
    if scores[each] ~= CLAUSES[each].wanted then return false end
  end
  return true
end

function charter.show_bell_line()
  local zone, colour = world.slot(1).zone, "#ffd75e"
  local line = { { zone.x[1], BELL_METRES }, { zone.x[2], BELL_METRES } }
  mission.show("bell line", { line = line, width = 0.12, colour = colour, behind = true })
  mission.show("bell label", { text = "Bell", at = { zone.x[1] + 2, BELL_METRES + 1 }, size = 1.2, colour = colour })
end

return charter
