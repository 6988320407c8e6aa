-- The pilot: turns the course that a player asks for into a thrust for each device aboard.
local flight = {}

flight.BALLOON, flight.ENGINE = "airship_balloon", "airship_engine"

local CRUISE = 4 -- metres a second
local CLIMB = 2.2 -- well under `physics.safe_speed`, so that a landing does no harm
local RESPONSE = 2.5 -- the share of the missing speed that is made up in a second
local RIGHTING, STEADYING = 6, 4 -- against tilt, and against spin
local TRIM = 9000 -- the most newtons that keeping level asks of one device
local LOOKOUT = 3 -- metres that must be clear ahead
-- Newtons sideways. A balloon has just enough to keep a ship with no engine from drifting away.
local PUSH = { [flight.ENGINE] = 2600, [flight.BALLOON] = 250 }

---@class Airship
---@field devices integer[] those that it may pull on
---@field box Region round all of it, measured from its centre of mass
---@field height number that it keeps
---@field is_trimmed boolean? its thrusts suit it as it is now

---Where a device pulls on its ship, and what it can do.
---@class AirshipMount
---@field device Device
---@field x number
---@field y number
---@field tilt number of its floor, in radians

---@param value number
---@param least number
---@param most number
---@return number
local function clamp(value, least, most)
  return math.max(least, math.min(most, value))
end

---@param device Device
---@return number kilograms
function flight.lift(device)
  if device.kind ~= flight.BALLOON or not device.finished or device.disabled then return 0 end
  return mission.options.airships_lift * (1 + device.health) / 2
end

---@param id integer
---@return AirshipMount? mount nil if the device cannot pull
local function mount_of(id)
  local device = world.device(id)
  local floor = device and not device.disabled and device.strut and world.strut(device.strut)
  if not (device and floor) then return nil end
  local a, b = world.joint(floor.from), world.joint(floor.to)
  if not (a and b) then return nil end
  local dx, dy = b.x - a.x, b.y - a.y
  local along = ((device.x - a.x) * dx + (device.y - a.y) * dy) / (dx * dx + dy * dy)
  local tilt = math.atan(dx < 0 and -dy or dy, math.abs(dx))
  return { device = device, x = a.x + dx * along, y = a.y + dy * along, tilt = tilt }
end

---@param part Part
---@param devices integer[]
---@param height number
---@return Airship
function flight.measure(part, devices, height)
  local x, y = part.bounds.x, part.bounds.y
  for _, id in ipairs(devices) do
    local device = world.device(id) --[[@as Device]]
    y[2] = math.max(y[2], device.y + world.rules(device.kind).radius)
  end
  local box = { x = { x[1] - part.x, x[2] - part.x }, y = { y[1] - part.y, y[2] - part.y } }
  return { devices = devices, height = height, box = box }
end

---Forts do not collide, and balloons pass through rock, so only the pilot keeps a ship out of either.
---@param part Part
---@param x number from its centre of mass, as are the rest
---@param y number
---@param to_x number
---@param to_y number
---@return string? kind of what is in the way
local function obstacle(part, x, y, to_x, to_y)
  local hit = world.ray({ part.x + x, part.y + y }, { part.x + to_x, part.y + to_y }, part.slot)
  return hit and hit.kind
end

---@param ship Airship
---@param part Part
---@param course Point each of x and y is -1, 0 or 1
---@return number vx
---@return number vy
local function wanted_velocity(ship, part, course)
  local left, right, keel, top = ship.box.x[1], ship.box.x[2], ship.box.y[1], ship.box.y[2]
  local vx = course.x * CRUISE
  -- The height to keep runs a little ahead, so that the ship does not bob back when the button comes up.
  if course.y ~= 0 then ship.height = part.y + part.vy / RESPONSE end
  local vy = course.y ~= 0 and course.y * CLIMB or ship.height - part.y
  if vx ~= 0 then
    local ahead = vx > 0 and right + LOOKOUT or left - LOOKOUT
    if obstacle(part, 0, top - 1, ahead, top - 1) or obstacle(part, 0, 0, ahead, 0) then vx = 0 end
    -- It climbs over what would catch its keel, which also lifts it off the ground before it moves.
    if obstacle(part, 0, 0, ahead, keel - 0.5) or obstacle(part, 0, keel + 0.2, ahead, keel - 0.5) then
      vx = 0
      if course.y == 0 then ship.height, vy = part.y + 1, CLIMB end
    end
  end
  for _, side in ipairs(ship.box.x) do
    if vy > 0.1 and obstacle(part, side, 0, side, top + 1) == "ground" then ship.height, vy = part.y, 0 end
  end
  local map = world.bounds()
  vx = clamp(vx, (map.x[1] + 1 - left - part.x) / 2, (map.x[2] - 1 - right - part.x) / 2)
  vy = clamp(vy, map.y[1] + 1 - keel - part.y, map.y[2] - 1 - top - part.y)
  return clamp(vx, -CRUISE, CRUISE), clamp(vy, -CLIMB, CLIMB)
end

---Adds forces that turn the ship level and sum to nothing. Every device takes a share, as if it were ballast, so that
---the player need not place balloons exactly.
---@param part Part
---@param mounts AirshipMount[]
---@param forces Point[] one for each mount
local function trim(part, mounts, forces)
  local x, y, torque = 0.0, 0.0, 0.0
  for i, mount in ipairs(mounts) do
    x, y = x + mount.x / #mounts, y + mount.y / #mounts
    torque = torque - part.inertia * (RIGHTING * mount.tilt + STEADYING * math.rad(part.spin)) / #mounts
    torque = torque - (mount.x - part.x) * forces[i].y + (mount.y - part.y) * forces[i].x
  end
  local squares, longest = 0.0, 0.0
  for _, mount in ipairs(mounts) do
    local square = (mount.x - x) ^ 2 + (mount.y - y) ^ 2
    squares, longest = squares + square, math.max(longest, math.sqrt(square))
  end
  if longest < 0.1 then return end
  local twist = clamp(torque / squares, -TRIM / longest, TRIM / longest)
  for i, mount in ipairs(mounts) do
    forces[i].x, forces[i].y = forces[i].x - twist * (mount.y - y), forces[i].y + twist * (mount.x - x)
  end
end

---@param ship Airship
---@param course Point each of x and y is -1, 0 or 1
function flight.fly(ship, course)
  local part = world.part(ship.devices[1])
  if not part then return end
  local is_asleep = part.vx == 0 and part.vy == 0
  if is_asleep and ship.is_trimmed and course.x == 0 and course.y == 0 then return end
  ship.is_trimmed = true

  local mounts, lift, push = {}, 0.0, 0.0
  for _, id in ipairs(ship.devices) do
    local mount = mount_of(id)
    if mount then
      mounts[#mounts + 1] = mount
      lift, push = lift + flight.lift(mount.device), push + (PUSH[mount.device.kind] or 0)
    end
  end

  local physics = world.rules("physics")
  local vx, vy = wanted_velocity(ship, part, course)
  local across = part.mass * (physics.drag * vx + RESPONSE * (vx - part.vx))
  local up = part.mass * (physics.gravity + physics.drag * vy + RESPONSE * (vy - part.vy))
  local throttle = push > 0 and clamp(across / push, -1, 1) or 0
  local burn = lift > 0 and clamp(up / lift, 0, physics.gravity) or 0

  local forces = {}
  for i, mount in ipairs(mounts) do
    forces[i] = { x = throttle * (PUSH[mount.device.kind] or 0), y = burn * flight.lift(mount.device) }
  end
  trim(part, mounts, forces)
  -- In whole newtons a steady ship's thrusts stop changing, which lets the physics put it to sleep.
  for i, mount in ipairs(mounts) do
    mission.thrust(mount.device.id, { x = math.floor(forces[i].x + 0.5), y = math.floor(forces[i].y + 0.5) })
  end
end

---@param ship Airship
function flight.let_go(ship)
  for _, id in ipairs(ship.devices) do mission.thrust(id) end
end

return flight
