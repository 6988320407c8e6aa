-- Bridge a gap. Each load is a heavy device that the script rolls along whatever floor the player has built.
local sequence = require "sequence"
local trigger = require "trigger"

local FOREMAN = "Foreman Ilves"
local START, FINISH = -14, 14
local METRES_A_TICK = 0.06
local SPARES = 2
local METAL_FOR_BONUS = 30

local function roll()
  local load = data.load and world.device(data.load.id)
  if not load or load.falling or world.time() < data.propped_until then return end
  local base = load.y - world.rules(load.kind).height
  if mission.move(load.id, { x = data.load.x + METRES_A_TICK, y = base }) and math.abs(load.x - data.load.x) < 0.5 then
    data.load.x, data.load.stuck = data.load.x + METRES_A_TICK, 0
  else
    data.load.stuck = data.load.stuck + 1
  end
end

---@return "across"|"lost"|"stuck"|nil
local function fate()
  local load = world.device(data.load.id)
  if not load or load.y < -8 then return "lost" end
  if load.x >= FINISH then return "across" end
  return data.load.stuck > 60 and "stuck" or nil
end

---@param kind string
---@return string? step the one to go back to, if the load has to be sent again
local function arrive(kind)
  local outcome = fate()
  mission.grant(1, "sell", data.load.id)
  data.load = nil
  if outcome == "across" then
    mission.complete(kind)
    return
  elseif outcome == "stuck" then
    mission.say("The driver has turned back. The road must be level and unbroken.", { speaker = FOREMAN })
  elseif data.spares == 0 then
    mission.fail(kind)
    mission.lose("The gorge has taken the last load")
  else
    data.spares = data.spares - 1
    mission.give(1, { metal = 80 })
    mission.say(("Gone! Here is some salvage. Loads to spare: %d."):format(data.spares), { speaker = FOREMAN })
  end
  return kind .. " waits"
end

---@param kind string
---@param question string
---@return Sequence.Step waits, Sequence.Step rolls
local function crossing(kind, question)
  local function send()
    mission.say()
    data.load = { id = mission.spawn(1, kind, { x = START, y = 0 }) or 0, x = START, stuck = 0 }
  end
  return { kind .. " waits", ask = { question, "Send the " .. kind } },
    { kind .. " rolls", run = send, till = fate, next = function() return arrive(kind) end }
end

local cart_waits, cart_rolls = crossing("cart", "The cart weighs a tonne.")
local wagon_waits, wagon_rolls = crossing("wagon", "The wagon weighs two.")
local engine_waits, engine_rolls = crossing("engine", "The engine weighs four. Is anything red in the stress overlay?")

local function count_metal()
  local thrifty = world.resources(1).metal >= METAL_FOR_BONUS and data.spares == SPARES
  if thrifty then mission.complete("thrift") else mission.fail("thrift") end
end

sequence("convoy", {
  {
    "brief", speaker = FOREMAN, camera = { 0, -4 }, width = 52, seconds = 30,
    say = "Eighteen metres, and no more metal than you see. Brace the road with triangles, and use the cliffs. "
      .. "Selling gives everything back.",
  },
  cart_waits, cart_rolls,
  wagon_waits, wagon_rolls,
  engine_waits, engine_rolls,
  { "across", run = count_metal, win = "The convoy is across" },
})

trigger("out", { on = { "slot_out", slot = 1 }, lose = "The crossing is abandoned" })

-- A new joint is propped up for a while and would bear anything, so the driver waits for that to end.
events.on("started", function(event)
  if world.strut(event.id) then data.propped_until = world.time() + world.rules("building").prop_seconds end
end)

function on_start()
  data.spares, data.propped_until = SPARES, 0
  mission.allow_only(1, { "timber", "armour", "rope" })
  for _, kind in ipairs { "cart", "wagon", "engine" } do mission.objective(kind, "Bring the " .. kind .. " across") end
  mission.objective("thrift", ("Lose nothing, and keep %d metal"):format(METAL_FOR_BONUS), { optional = true })
end

on_tick = roll
