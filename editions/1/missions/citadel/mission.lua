-- A fortress in stages. Each brings new guns against the player, and unlocks the means to answer them.
local gunners = require "gunners"
local sequence = require "sequence"
local trigger = require "trigger"

local MARSHAL = "Marshal Adeyemi"
local CITADEL = 2
local MINUTES_FOR_BONUS = 6

---@param kind string
---@return fun(): boolean
local function none_left(kind)
  return function() return world.count { slot = CITADEL, kind = kind } == 0 end
end

local function raise_pylons()
  mission.prebuild(CITADEL, "pylon", "low_pylon")
  mission.prebuild(CITADEL, "pylon", "high_pylon")
  mission.spawn(CITADEL, "mortar", { x = 60, y = 9 })
  mission.unlock(1, "cannon")
  mission.give(1, { metal = 450, energy = 2500 })
end

local function open_donjon()
  mission.spawn(CITADEL, "great_reactor", { x = 53, y = 7 }, "heart")
  mission.spawn(CITADEL, "laser", { x = 50, y = 11 })
  mission.spawn(CITADEL, "mortar", { x = 58, y = 9 })
  mission.unlock(1, { "shield", "factory", "missiles", "laser" })
  mission.give(1, { metal = 450, energy = 2500 })
end

local siege = sequence("siege", {
  {
    "muster", speaker = MARSHAL, countdown = "Their guns open", wait = 30, camera = "field", width = 135,
    say = "There it is. The reactor is sunk in the rock while the pylons stand, and the gatehouse covers the pylons.",
    run = function() mission.prebuild(CITADEL, "gatehouse", "gate") end,
  },
  { "gatehouse", objective = "Silence the gatehouse", till = none_left "weapon" },
  {
    "pylons", objective = "Bring down both capacitors", speaker = MARSHAL, seconds = 12, run = raise_pylons,
    say = "The road is open, and our cannon are through. Their pylons are armoured at the head, but not at the knees.",
    till = none_left "capacitor",
  },
  {
    "charge", speaker = MARSHAL, countdown = "The beam fires", wait = 20, run = open_donjon,
    say = "The reactor is coming up, and so is a laser. A shield in its way would send the beam back.",
  },
  { "donjon", objective = "Destroy the reactor", hint = { thing = "heart" }, till = none_left "great_reactor" },
  { "fall", complete = "swift", wait = 3 },
  { "won", win = "The citadel has fallen" },
})

trigger("slow", { at = MINUTES_FOR_BONUS * 60, fail = "swift" })
trigger("out", { on = { "slot_out", slot = 1 }, lose = "The siege is broken" })

function on_start()
  mission.lock(1, { "capacitor", "cannon", "shield", "factory", "missiles", "laser" })
  mission.objective("swift", ("Win within %d minutes"):format(MINUTES_FOR_BONUS), { optional = true })
end

timer.every(3, function()
  if siege:step() == "muster" then return end
  gunners.fire(CITADEL, "core", { kind = "mortar", spread = 4, most = 1 })
  if siege:step() == "donjon" then gunners.fire(CITADEL, "core", { kind = "laser", spread = 2 }) end
end)
