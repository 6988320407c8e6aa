-- Cheap, quick mortars and dear cannon make for a low fort, with open decks behind a wall.
local commander = require "commander"
local task = require "task"

local LOBBED_PRICE <const>, LOBBED_RELOAD_TIME <const> = 0.9, 0.95
local DIRECT_PRICE <const> = 1.35
local BARRAGE_WEAPON <const>, BARRAGE_SHELLS <const>, BARRAGE_RADIUS <const> = "mortar", 5, 5
local BARRAGE_HEIGHT <const>, BARRAGE_SPEED <const> = 40, 45

-- A weapon lobs if it cannot aim this low, in degrees; and it is heavy from this mass.
local LOB_ANGLE <const>, HEAVY_MASS <const> = 10, 300

---@param rules table
---@return boolean
local function is_lobbed(rules) return rules.weapon.guards == 0 and rules.weapon.min_angle > LOB_ANGLE end

---@param rules table
---@return boolean
local function is_direct(rules)
  return rules.weapon.guards == 0 and rules.mass >= HEAVY_MASS and not is_lobbed(rules)
end

---@param at Point
---@return number y high above the point, or else just under the rock that is over it
local function sky_above(at)
  local top, y = at.y + BARRAGE_HEIGHT, at.y + 1
  while y < top do
    local hit = world.ray({ at.x, y }, { at.x, top })
    if not hit then break end
    if hit.kind == "ground" then return hit.y - 1 end
    y = hit.y + 1
  end
  return top
end

---@param at Point
---@return Point?, string?
local function in_the_open(at)
  if world.ground { at.x, at.y + 1 } and sky_above(at) > at.y + 1 then return at end
  return nil, "No shell can fall there"
end

---The shells are evenly spaced, so that no one device takes many.
---@param at Point
local function barrage(at)
  local facing = world.slot(mission.slot).facing
  mission.sound("whistle.ogg")
  for shell = 1, BARRAGE_SHELLS do
    local x = at.x + facing * BARRAGE_RADIUS * ((2 * shell - 1) / BARRAGE_SHELLS - 1)
    local from = { x, sky_above { x = x, y = at.y } }
    mission.launch { weapon = BARRAGE_WEAPON, slot = mission.slot, from = from, velocity = { 0, -BARRAGE_SPEED } }
    task.wait(0.2)
  end
end

function on_start()
  commander.modify("lobbed", commander.kinds("weapons", is_lobbed), {
    metal = { times = LOBBED_PRICE }, reload_seconds = { times = LOBBED_RELOAD_TIME },
  })
  commander.modify("direct", commander.kinds("weapons", is_direct), { metal = { times = DIRECT_PRICE } })
  commander.power {
    label = "Barrage", about = ("Drops %d shells across the place that you point at."):format(BARRAGE_SHELLS),
    sound = "bugle.ogg", advice = "attack", radius = BARRAGE_RADIUS, aim = in_the_open, use = barrage,
  }
end
