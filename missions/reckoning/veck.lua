-- Veck is a shipped AI. The script sets her means: her income, her ward and the pace of her guns.
local commander = require "commander"
local gunners = require "gunners"
local story = require "story"
local task = require "task"

local veck = {}

local PLAYER, VECK = 1, 2
local LEVEL = story.by_difficulty("easy", "normal", "hard")
local HEAVY_TECH = { "factory", "laboratory" }
-- Her guns' reloading times, against the usual.
local WARDED, UNWARDED = story.by_difficulty(2.6, 2, 2), story.by_difficulty(2, 1.6, 1.6)
local OVERLOADED = 1.4
local REACTOR_HEALTH = story.by_difficulty(2400, 2600, 2600)
local CASING = 0.1 -- the most of that which one salvo can take
local SHACKLE_HEALTH = story.by_difficulty(900, 1300, 1500)
local METAL_A_SECOND = story.by_difficulty(2, 3, 4) -- she has no mines, but each stolen lantern adds to this
local FIRST_CAGE, MORTAR_BEDS = { x = -7, y = -4 }, { 43, 45 }
local SECONDS_BETWEEN_BOLTS = story.by_difficulty(16, 11, 8)

---@param slowness number
local function pace_guns(slowness)
  local changes = {}
  for kind in pairs(commander.kinds("weapons")) do
    changes[("weapons.%s.reload_seconds"):format(kind)] = { times = slowness }
  end
  assert(mission.modify("guns", VECK, changes))
end

local function raise_ward()
  local changes = {}
  for cause in pairs(world.rules("reactor").takes) do changes["devices.reactor.takes." .. cause] = 0 end
  assert(mission.modify("ward", VECK, changes))
  mission.show("ward", { circle = 2.4, on = "last_lantern", colour = "#ffd98070" })
  mission.lock(VECK, HEAVY_TECH)
  pace_guns(WARDED)
end

---The cages go up once the AI has taken stock of its fort, so that it does not rebuild them.
function veck.take_the_field()
  assert(mission.modify("strength", VECK, {
    ["devices.reactor.health"] = REACTOR_HEALTH, ["devices.reactor.metal_rate"] = METAL_A_SECOND,
    ["devices.reactor.casing_share"] = CASING, ["devices.shackle.health"] = SHACKLE_HEALTH,
  }))
  raise_ward()
  mission.lock(VECK, "fire")
  for _, x in ipairs(MORTAR_BEDS) do mission.spawn(VECK, "mortar", { x = x, y = 12 }) end
  mission.set_ai(VECK, LEVEL)
  task.wait(0.1)
  assert(mission.prebuild(VECK, "cages", FIRST_CAGE))
end

function veck.open_fire() mission.unlock(VECK, "fire") end

function veck.drop_ward()
  mission.modify("ward", VECK)
  mission.show("ward")
  mission.unlock(VECK, HEAVY_TECH)
  mission.effect("ripple", "last_lantern", { size = 20 })
  pace_guns(UNWARDED)
end

---She burns her own lantern, which throws lightning at the player's weapons.
function veck.overload()
  pace_guns(OVERLOADED)
  mission.show("ward", { circle = 2.4, on = "last_lantern", colour = "#ff503c70" })
  while world.device("last_lantern") do
    local weapon = gunners.pick(PLAYER, "weapon")
    if weapon then
      mission.effect("lightning", "last_lantern", { to = weapon })
      mission.explode { at = weapon, radius = 1.5, damage = 30, slot = VECK, disable_seconds = 5 }
    end
    task.wait(SECONDS_BETWEEN_BOLTS)
  end
end

return veck
