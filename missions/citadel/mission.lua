-- A fortress in stages. Each brings new guns against the player, and unlocks the means to answer them.
local gunners = require "gunners"
local task = require "task"
local trigger = require "trigger"

local MARSHAL = "Marshal Adeyemi"
local CITADEL = 2
local MINUTES_FOR_BONUS = 6

---@param text string
---@param seconds number
local function say(text, seconds)
  mission.say(text, { speaker = MARSHAL, seconds = seconds })
end

---@param seconds number
---@param label string
local function count_down(seconds, label)
  mission.countdown(seconds, label)
  task.wait(seconds)
  mission.countdown()
end

---Sets an objective, and waits until the citadel has no device of a kind left.
---@param name string
---@param text string
---@param kind string
local function destroy_all(name, text, kind)
  log("siege: " .. name)
  mission.objective(name, text)
  task.till(function() return world.count { slot = CITADEL, kind = kind } == 0 end)
  mission.complete(name)
end

---Fires at the player's reactor until it is cancelled.
---@param options table what `gunners.fire` takes
local function crew(options)
  while true do
    gunners.fire(CITADEL, "core", options)
    task.wait(3)
  end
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
  mission.unlock(1, { "shield", "factory", "laboratory", "missiles", "laser" })
  mission.give(1, { metal = 450, energy = 2500 })
end

local function siege()
  say("There it is. The reactor is sunk in the rock while the pylons stand, and the gatehouse covers the pylons.", 30)
  mission.camera("field", 135)
  mission.prebuild(CITADEL, "gatehouse", "gate")
  count_down(30, "Their guns open")
  task.spawn(crew, { kind = "mortar", spread = 4, most = 1 })
  destroy_all("gatehouse", "Silence the gatehouse", "weapon")

  say("The road is open, and our cannon are through. Their pylons are armoured at the head, but not at the knees.", 12)
  raise_pylons()
  destroy_all("pylons", "Bring down both capacitors", "capacitor")

  say("The reactor is coming up, and so is a laser. A shield in its way would send the beam back.", 20)
  open_donjon()
  count_down(20, "The beam fires")
  local beam = task.spawn(crew, { kind = "laser", spread = 2 })
  mission.hint { thing = "heart" }
  destroy_all("donjon", "Destroy the reactor", "great_reactor")
  mission.hint()
  task.cancel(beam)

  if world.objective("swift") == "open" then mission.complete("swift") end
  task.wait(3)
  mission.win(mission.team, "The citadel has fallen")
end

task.spawn(siege)

trigger("slow", { at = MINUTES_FOR_BONUS * 60, fail = "swift" })
trigger("out", { on = { "slot_out", slot = 1 }, lose = "The siege is broken" })

function on_start()
  mission.lock(1, { "capacitor", "cannon", "shield", "factory", "laboratory", "missiles", "laser" })
  mission.objective("swift", ("Win within %d minutes"):format(MINUTES_FOR_BONUS), { optional = true })
end
