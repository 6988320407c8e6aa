-- Veck's side: a station that the shipped AI plays, and masts that her wagons raise behind it.
local forces = require "forces"
local story = require "story"
local task = require "task"

local station = { SLOT = 2, OUT_OF_REACH = { "laboratory", "arsenal" } }

local MAST_SECONDS <const> = story.by_difficulty(150, 100, 90)
local WAGON <const> = { metal = story.by_difficulty(100, 250, 250) }
local WIND <const> = story.by_difficulty(0.4, 0.6, 0.75)
local POWER <const> = story.by_difficulty(0.8, 1.1, 1.1)
local FIRST_LOCKS <const> = story.by_difficulty({ "sniper", "gatling" }, { "sniper" }, {})
local LATER_TOOLS <const> = story.by_difficulty({ "sniper" }, { "sniper", "chain_shot" }, { "chain_shot" })
local GUARDS <const> = story.by_difficulty(
  { "machine_gun" }, { "flak", "machine_gun" }, { "flak", "machine_gun", "flak" })

-- Her turbines harvest less than the player's would, but give her as much to fight with.
local TURBINES <const> = {
  ["wind.strength"] = { times = WIND },
  ["devices.turbine.energy_rate"] = { times = POWER / WIND },
  ["devices.great_turbine.energy_rate"] = { times = POWER / WIND },
}

function station.prepare()
  local origin = world.slot(station.SLOT).origin
  for post, kind in ipairs(GUARDS) do
    assert(mission.spawn(station.SLOT, kind, { x = origin.x + 11 - 2 * post, y = origin.y + 2 }))
  end
  mission.lock(station.SLOT, station.OUT_OF_REACH)
  mission.lock(station.SLOT, { "factory", "chain_shot", table.unpack(FIRST_LOCKS) })
  mission.modify("turbines", station.SLOT, TURBINES)
  mission.modify("casing", station.SLOT, { ["devices.reactor.health"] = { times = 2 } })
  local shutters = {}
  for cause in pairs(world.rules("reactor").takes) do shutters["devices.reactor.takes." .. cause] = 0 end
  mission.modify("shutters", station.SLOT, shutters)
  mission.show("shutters", { circle = 1.3, on = "heart", colour = "#566078e0" })
  mission.show("shutters label", { text = "Shuttered", on = "heart", size = 0.55 })
end

function station.wake()
  log("station: awake")
  mission.set_ai(station.SLOT, mission.options.difficulty)
end

function station.open()
  log("station: open")
  mission.modify("shutters", station.SLOT)
  mission.show("shutters")
  mission.show("shutters label")
  mission.unlock(station.SLOT, LATER_TOOLS)
end

---@param kind string?
---@return Filter
local function on_shelf(kind)
  return { slot = station.SLOT, kind = kind, region = { x = assert(world.region("shelf")).x, y = world.bounds().y } }
end

local function raise_mast()
  log("station: mast")
  forces.scrap(on_shelf())
  -- What has fallen off the last one may be in the way, and then this one is the poorer.
  local _ = mission.prebuild(station.SLOT, "mast", "shelf")
  mission.give(station.SLOT, WAGON)
  mission.effect("smoke", "shelf", { size = 10 })
end

---Raises a mast, and another some time after each has lost its turbines.
function station.keep_masts()
  for number = 1, math.maxinteger do
    task.wait(MAST_SECONDS)
    raise_mast()
    story.say("pim", number == 1 and "A new mast, on the shelf behind her! Fell her turbines, and her guns go hungry."
      or "She's put up another mast. How many wagons has she got?")
    while world.count(on_shelf("great_turbine")) > 0 do task.wait(5) end
  end
end

return station
