-- State that is not in `data`: locals, globals, tables that began as settings, and a patched library.
-- luacheck: globals distance string.shout
---@diagnostic disable: lowercase-global, redefined-local, cast-local-type
local fuel, retired = 100, "not yet"
local settings = { burn = 1, limits = { low = 10 }, note = "temporary" }
distance = 0

local function odometer()
  local total = 0
  return function(step)
    total = total + step
    return total
  end
end
local travel = odometer()

local fuel_at_start = fuel
local spare = 1
local function first_spare() spare = spare + 1; return spare end
local spare = 100 -- luacheck: ignore 411
local function second_spare() spare = spare + 1; return spare end

function on_tick(tick)
  fuel = fuel - settings.burn / 10
  distance = travel(2)
  if tick == 7 then
    settings.burn, settings.note, settings.limits.low, retired = 5, nil, 20, nil
    setmetatable(settings, { __index = function(_, key) return key .. "?" end })
    function string.shout(text) return text:upper() .. "!" end
  end
  assert(distance == 2 * tick and first_spare() == 1 + tick and second_spare() == 100 + tick)
  if tick > 7 then assert(settings.note:shout() == "NOTE?!" and settings.limits.low == 20 and retired == nil) end
  log(fuel, fuel_at_start)
end
