-- Hover crawlers. Each is a shot without gravity, which a timer of its own steers over the ground and fires from.
local CRAWLER <const>, BOLT <const> = "foundry_crawler", "foundry_bolt"
local STEP_SECONDS <const> = 0.25
local RELOAD_SECONDS <const> = 2
local LOOK_SECONDS <const> = 1
local FUEL_SECONDS <const> = 50
-- Less than a machine gun's, so that a fort can answer.
local RANGE <const> = 20
local HOVER <const> = 1.3
local LOOK_AHEAD <const> = 3
-- A shot faces along its velocity, and guns fire only at shots that are nearing, so it never quite stops.
local CREEP <const> = 0.02

---@class Crawler
---@field id integer its shot
---@field slot integer
---@field source integer its foundry
---@field heading integer 1 for the right and -1 for the left
---@field lowest number it glides over anything below this height
---@field speed number
---@field bolt_speed number
---@field runs_dry number the time at which its fuel is gone
---@field next_look number the time at which it next looks for a target

local crawlers = {}

---@param a Point
---@param b Point
---@return number
local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

---@param box Region?
---@param x number
---@param margin number
---@return boolean
local function spans(box, x, margin) return box ~= nil and x > box.x[1] - margin and x < box.x[2] + margin end

---@param shot Projectile
---@param slots Slot[]
---@return (Device|Projectile)? target an enemy crawler in range, or else the nearest enemy device
local function choose_target(shot, slots)
  local team, best, least = slots[shot.slot].team, nil, RANGE
  ---@param things (Device|Projectile)[]
  local function consider(things)
    for _, thing in ipairs(things) do
      local metres = distance(shot, thing)
      if metres < least and thing.slot and slots[thing.slot].team ~= team then best, least = thing, metres end
    end
  end
  consider(world.projectiles { kind = CRAWLER })
  if best then return best end
  least = math.huge
  for _, slot in ipairs(slots) do
    if slot.team ~= team and not slot.out then consider(world.devices { slot = slot.slot }) end
  end
  return best
end

---Turns to the enemy, and fires if it is in range with neither the ground nor a friend in between.
---@param crawler Crawler
---@param shot Projectile
---@param slots Slot[]
---@return boolean fired
local function fight(crawler, shot, slots)
  local target = choose_target(shot, slots)
  if not target then return false end
  crawler.heading = target.x < shot.x and -1 or 1
  local hit = world.ray(shot, target)
  if hit and (not hit.slot or slots[hit.slot].team == slots[crawler.slot].team) then return false end
  if distance(shot, hit or target) > RANGE then return false end
  local scale = crawler.bolt_speed / math.max(distance(shot, target), 0.1)
  local velocity = { x = (target.x - shot.x) * scale, y = (target.y - shot.y) * scale + math.random() * 2 - 1 }
  local bolt = { weapon = BOLT, slot = crawler.slot, source = crawler.source, from = shot, velocity = velocity }
  return mission.launch(bolt) ~= nil
end

---@param crawler Crawler
---@param shot Projectile
---@param slots Slot[]
---@return Point velocity that follows the ground, and climbs over cliffs and allies' forts
local function course(crawler, shot, slots)
  local heading, speed, floor = crawler.heading, crawler.speed, crawler.lowest
  local ahead = shot.x + heading * LOOK_AHEAD
  for _, x in ipairs { shot.x - heading, ahead } do
    local ground = world.ground { x = x, y = shot.y + LOOK_AHEAD }
    if ground then floor = math.max(floor, ground.y) end
  end
  for _, slot in ipairs(slots) do
    local is_ally = slot.slot ~= crawler.slot and slot.team == slots[crawler.slot].team
    if is_ally and spans(slot.bounds, shot.x, LOOK_AHEAD + 1) and slot.bounds.y[1] < shot.y + LOOK_AHEAD then
      floor = math.max(floor, slot.bounds.y[2])
    end
  end
  local rise = floor + HOVER - shot.y
  local wall = world.ray(shot, { x = ahead, y = shot.y - HOVER / 3 }, crawler.slot)
  local is_enemy = wall and wall.slot and slots[wall.slot].team ~= slots[crawler.slot].team
  if is_enemy then return { x = heading * CREEP, y = 0 } end
  if wall or rise > LOOK_AHEAD then return { x = heading * CREEP, y = speed } end
  return { x = heading * speed, y = math.max(-speed, math.min(speed, rise * 2)) }
end

---@param crawler Crawler
local function drive(crawler)
  local shot = world.projectile(crawler.id)
  local slots, now = world.slots(), world.time()
  if not shot or now >= crawler.runs_dry or slots[crawler.slot].out then
    if shot and mission.destroy(shot.id) then mission.effect("smoke", shot, { size = 2.5 }) end
    return
  end
  if now >= crawler.next_look then
    crawler.next_look = now + LOOK_SECONDS
    if fight(crawler, shot, slots) then
      mission.steer(shot.id, { x = crawler.heading * CREEP, y = 0 })
      -- Uneven, so that two crawlers seldom destroy each other at once.
      timer.after(RELOAD_SECONDS + math.random() * 0.4 - 0.2, drive, crawler)
      return
    end
  end
  mission.steer(crawler.id, course(crawler, shot, slots))
  timer.after(STEP_SECONDS, drive, crawler)
end

---Sends a new crawler on its way.
---@param foundry Device
function crawlers.send(foundry)
  local lowest = math.huge
  for _, slot in ipairs(world.slots()) do lowest = math.min(lowest, slot.origin.y) end
  local slot, heading = foundry.slot, world.slot(foundry.slot).facing
  local id = mission.launch { weapon = CRAWLER, slot = slot, from = foundry, velocity = { heading * CREEP, 0 } }
  if not id then return end
  drive {
    id = id, slot = slot, source = foundry.id, heading = heading, lowest = lowest,
    speed = world.rules(CRAWLER, slot).weapon.speed, bolt_speed = world.rules(BOLT, slot).weapon.speed,
    runs_dry = world.time() + FUEL_SECONDS, next_look = 0,
  }
end

---@param event Event
local function blow_up(event) mission.effect("fireball", event, { size = 2.5 }) end

events.on("hit", { weapon = CRAWLER }, blow_up)
events.on("intercepted", { what = CRAWLER }, blow_up)

return crawlers
