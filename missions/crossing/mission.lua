-- Bridge a gap. Each load is a heavy device that the script rolls along whatever floor the player has built.
local cutscene = require "cutscene"
local rearguard = require "rearguard"
local sequence = require "sequence"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local START, FINISH = -14, 14
local METRES_A_TICK = 0.06
local SPARES = story.by_difficulty(4, 2, 1)
local EXTRA_METAL = story.by_difficulty(100, 0, -20)
-- The loads are matched to ordinary timber, so only on easy does the Rigger's bear half as much again.
local STRENGTH = story.by_difficulty(1, 1 / 1.5, 1 / 1.5)
local METAL_FOR_BONUS = 30
local ADVICE_SECONDS = 30

local PRAISE = {
  cart = "That is the flour over. Now the townsfolk, and they will be looking down.",
  wagon = "All across, and not one joint complained. The engine is next, with the town's lantern aboard.",
}

local pursuit = nil ---@type thread?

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
    if PRAISE[kind] then story.say("brannoch", PRAISE[kind]) end
    return
  elseif outcome == "stuck" then
    story.say("brannoch", "The driver has turned back. The road must be level and unbroken.", ADVICE_SECONDS)
  elseif data.spares == 0 then
    mission.fail(kind)
    mission.lose("The gorge has taken the last load")
  else
    data.spares = data.spares - 1
    mission.give(1, { metal = 80 })
    local news = "Gone! They all jumped clear. Here is some salvage. Loads to spare: %d."
    story.say("brannoch", news:format(data.spares), ADVICE_SECONDS)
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
  story.settle("thrift", world.resources(1).metal >= METAL_FOR_BONUS and data.spares == SPARES)
end

local function blow_bridge()
  for x = -6, 6, 6 do mission.explode { at = { x, -3 }, radius = 6, damage = 2000, push = 200 } end
end

local function farewell()
  log("scene: farewell")
  if pursuit then task.cancel(pursuit) end
  mission.countdown()
  count_metal()
  cutscene.play {
    story.line("brannoch", "Look at it. Thirty years in stores, and that is the best joinery I ever signed for.", {
      camera = { 0, -2 }, width = 30,
    }),
    story.line("adeyemi", "And Veck's guns would cross it by noon. I am sorry, Sergeant."),
    story.line("brannoch", "I will look the other way, then.", {
      camera = { 0, -5 }, width = 52, run = blow_bridge,
    }),
  }
end

sequence("convoy", {
  story.line("brannoch", "Eighteen metres, and no more metal than you see. Brace the road with triangles, and use "
    .. "the cliffs. The Rigger's struts reach four metres, and selling gives everything back.", {
    "brief", camera = { 0, -4 }, width = 52, seconds = ADVICE_SECONDS,
  }),
  cart_waits, cart_rolls,
  wagon_waits, wagon_rolls,
  engine_waits, engine_rolls,
  { "farewell", run = function() task.spawn(farewell) end, till = function() return not world.story().cutscene end },
  { "across", win = "The convoy is across" },
})

trigger("out", {
  on = { "slot_out", slot = 1 }, when = function() return world.objective("engine") ~= "done" end,
  lose = "The crossing is abandoned",
})

-- A new joint is propped up for a while and would bear anything, so the driver waits for that to end.
events.on("started", function(event)
  if world.strut(event.id) then data.propped_until = world.time() + world.rules("building").prop_seconds end
end)

function on_start()
  data.spares, data.propped_until = SPARES, 0
  mission.give(1, { metal = EXTRA_METAL })
  mission.modify("loads", 1, {
    ["materials.timber.strength"] = { times = STRENGTH },
    ["materials.armour.strength"] = { times = STRENGTH },
    ["materials.rope.strength"] = { times = STRENGTH },
  })
  -- Stray shells crack a road, and leave it standing.
  mission.modify("shells", nil, {
    ["weapons.mortar.damage"] = 10, ["weapons.mortar.blast.damage"] = 55, ["weapons.mortar.blast.fire_radius"] = 0,
  })
  mission.allow_only(1, { "timber", "armour", "rope" })
  for _, kind in ipairs { "cart", "wagon", "engine" } do mission.objective(kind, "Bring the " .. kind .. " across") end
  mission.objective("thrift", ("Lose nothing, and keep %d metal"):format(METAL_FOR_BONUS), { optional = true })
  mission.objective("squall", "Blow a salvo away with Squall", { optional = true })
  pursuit = task.spawn(rearguard.pursue)
end

on_tick = roll
