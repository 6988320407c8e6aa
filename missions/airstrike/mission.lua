-- A button calls a bomber. The bomber is a shot that a timer steers, so the game's own guns can bring it down.
local route = require "route"

local BOMBER <const>, BOMB <const>, WRECK <const> = "airstrike_bomber", "airstrike_bomb", "airstrike_wreck"
local STEP_SECONDS <const> = 0.1
-- It turns for the next point of its route when this near to one, which rounds the corners.
local REACHED <const> = 3.5
-- Bombs leave slowly and downwards, so that the bomber must come within reach of the guns round its target.
local BOMB_FORWARD <const>, BOMB_DOWN <const> = 3, 4
local BOMB_SPACING <const> = 1.6
-- No bomb is dropped from farther off than this.
local BOMB_RUN <const> = 45

---@class Flight
---@field slot integer
---@field target Point
---@field heading integer 1 for the right and -1 for the left
---@field points Point[] what is left of its route
---@field turn number? the x at which it turns back
---@field speed number
---@field dropped integer
---@field timer integer

local flights = {} ---@type table<integer, Flight> by the bomber's id

---@param from Point
---@param to Point
---@param speed number
---@return Point velocity
local function towards(from, to, speed)
  local dx, dy = to.x - from.x, to.y - from.y
  local scale = speed / math.max(math.sqrt(dx * dx + dy * dy), 0.01)
  return { x = dx * scale, y = dy * scale }
end

---@param id integer
---@param flight Flight
local function mark(id, flight)
  local team, at = world.slot(flight.slot).team, flight.target
  mission.show("airstrike_mark_" .. id, { image = "marker.png", at = at, size = 4, team = team })
  for _, slot in ipairs(world.slots()) do
    if slot.team ~= team and not slot.out then
      mission.show("airstrike_warning", {
        slot = slot.slot, text = "Enemy bomber inbound!", corner = "top_right", colour = "#ff6b5e", seconds = 5,
      })
    end
  end
  mission.sound("siren.ogg", { at = at, volume = 0.7 })
end

---@param id integer
local function end_flight(id)
  timer.cancel(flights[id].timer)
  flights[id] = nil
  mission.show("airstrike_mark_" .. id)
end

---Drops the next bomb of the stick, if the moment has come.
---@param bomber Projectile
---@param flight Flight
local function bomb(bomber, flight)
  local bombs, heading = mission.options.airstrike_bombs, flight.heading
  local aim = flight.target.x + heading * BOMB_SPACING * (flight.dropped - (bombs - 1) / 2)
  local share = world.rules(BOMB, flight.slot).weapon.gravity
  local gravity = math.max(world.rules("physics").gravity * share, 0.1)
  local height = math.max(bomber.y - flight.target.y, 1)
  local seconds = (math.sqrt(BOMB_DOWN ^ 2 + 2 * gravity * height) - BOMB_DOWN) / gravity
  local drift = world.rules("wind").on_shots * share * seconds ^ 2 / 2
  local vx = (aim - drift - bomber.x) / seconds
  local is_last_chance = flight.turn and (flight.turn - bomber.x) * heading < 2 * REACHED
  if vx * heading > BOMB_FORWARD and flight.dropped == 0 and not is_last_chance then return end
  flight.dropped = flight.dropped + 1
  mission.launch { weapon = BOMB, slot = flight.slot, from = bomber, velocity = { x = vx, y = -BOMB_DOWN } }
end

---@param id integer
local function fly(id)
  local bomber, flight = world.projectile(id), flights[id]
  if not bomber then return end_flight(id) end
  local points = flight.points
  while points[1] and (points[1].x - bomber.x) ^ 2 + (points[1].y - bomber.y) ^ 2 < REACHED ^ 2 do
    table.remove(points, 1)
  end
  if not points[1] then
    mission.destroy(id)
    return end_flight(id)
  end
  mission.steer(id, towards(bomber, points[1], flight.speed))
  local past = (bomber.x - flight.target.x) * flight.heading
  if past > -BOMB_RUN and flight.dropped < mission.options.airstrike_bombs then bomb(bomber, flight) end
end

events.on("pressed", { name = "airstrike" }, function(event)
  local slot, map = event.slot --[[@as integer]], world.bounds()
  local target = { x = math.max(map.x[1], math.min(event.x, map.x[2])), y = math.min(event.y, map.y[2]) }
  local own = world.slot(slot)
  local is_behind = (target.x - own.origin.x) * own.facing < 0
  local heading = is_behind and -own.facing or own.facing
  local points, turn = route.plan(target, heading)
  local id = mission.launch { weapon = BOMBER, slot = slot, from = points[1], velocity = { x = heading, y = 0 } }
  if not id then return end
  flights[id] = {
    slot = slot, target = target, heading = heading, points = points, turn = turn, dropped = 0,
    speed = world.rules(BOMBER, slot).weapon.speed, timer = timer.every(STEP_SECONDS, fly, id),
  }
  mark(id, flights[id])
end)

---@param id integer?
local function trail_smoke(id)
  local wreck = id and world.projectile(id)
  if not wreck then return end
  mission.effect("smoke", wreck, { size = 1.5 })
  timer.after(0.15, trail_smoke, id)
end

events.on("intercepted", { what = BOMBER }, function(event)
  mission.effect("fireball", event, { size = 3 })
  local velocity = { x = event.to.x * 0.6, y = event.to.y * 0.6 }
  trail_smoke((mission.launch { weapon = WRECK, slot = event.slot, from = event, velocity = velocity }))
end)

events.on("slot_out", function(event) mission.button("airstrike", nil, event.slot) end)

function on_start()
  for _, slot in ipairs(world.slots()) do
    if not slot.out then
      mission.button("airstrike", {
        slot = slot.slot, label = "Air strike", icon = "icon.png", key = "F4",
        about = "Calls a bomber to the point that you click. Machine guns and flak can shoot it down.",
        cost = { metal = 90, energy = 1200 }, charge = mission.options.airstrike_charge,
        target = "point", advice = "attack",
      })
    end
  end
end
