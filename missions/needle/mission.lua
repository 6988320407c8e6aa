-- A precision strike. Nothing can be built, and each target is a small puzzle.
local sequence = require "sequence"
local trigger = require "trigger"

local SPOTTER = "Spotter"
local TARGETS = { mast = "Fell the mast", strongroom = "Blow open the strongroom", reactor = "Wreck the reactor" }

---@return boolean
local function all_down()
  for name in pairs(TARGETS) do
    if world.device(name) then return false end
  end
  return true
end

---@return boolean
local function done_firing()
  return all_down() or data.fired == mission.options.shells
end

local function show_shells()
  mission.objective("shells", ("Shells left: %d"):format(mission.options.shells - data.fired))
end

local function score()
  mission.objective("shells")
  mission.complete("spare")
  if data.fired <= 3 then mission.complete("perfect") else mission.fail("perfect") end
end

sequence("strike", {
  {
    "look", speaker = SPOTTER, camera = "depot", width = 62, wait = 7,
    hint = { thing = "infirmary", text = "Infirmary" },
    say = "The mast is easy. The strongroom and the reactor are proof against shells, so look at what is above "
      .. "the one and below the other.",
  },
  {
    "aim", speaker = SPOTTER, say = "A shell drops a metre or two on the way, so aim a little high.", seconds = 8,
    camera = "valley", width = 124, till = done_firing,
  },
  -- What the last shell has set falling must have time to land.
  { "settle", till = all_down, timeout = 10, next = function(_, late) return late and "spent" or nil end },
  { "watch", wait = 2 },
  { "won", run = score, win = "The depot is out of action" },
  { "spent", lose = "Out of shells" },
})

trigger("harm", { on = { "device_destroyed", name = "infirmary" }, fail = "spare", lose = "You hit the infirmary" })
trigger("out", { on = { "slot_out", slot = 1 }, lose = "The strike is called off" })

events.on("fired", { slot = 1 }, function()
  data.fired = data.fired + 1
  show_shells()
  if data.fired == mission.options.shells then mission.lock(1, "fire") end
end)

events.on("device_destroyed", function(event)
  if TARGETS[event.name] then mission.complete(event.name) end
end)

function on_start()
  data.fired = 0
  mission.allow_only(1, {})
  mission.lock(1, "sell")
  for name, text in pairs(TARGETS) do mission.objective(name, text) end
  mission.objective("spare", "Spare the infirmary")
  mission.objective("perfect", "Use only three shells", { optional = true })
  show_shells()
end
