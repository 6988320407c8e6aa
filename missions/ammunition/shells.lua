-- The shells, in the order of their buttons. To add one, add an entry here, and NAME.png and NAME_shot.png to `art`.

---@class Shell
---@field name string
---@field label string
---@field about string
---@field price Cost? of each shot, on top of the gun's own
---@field fly fun(shot: Projectile)? runs as the shot leaves the muzzle
---@field burst fun(at: Point, fired: Event)? runs where the shot ends, unless it was shot down

local BOMBLET = "cluster_bomblet"
local FIRE_RADIUS = 3
local SHOCK_RADIUS, SHOCK_SECONDS = 6, 6
local SHOVE_RADIUS, SHOVE_IMPULSE = 7, 550
local FUSE_METRES, FAN_DEGREES = 16, 26
local HEAVY_DAMAGE = 500 -- a shell that deals more than this holds more bomblets

---@param a Point|Device|Joint
---@param b Point
---@return number
local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

---@param at Point
---@param radius number
---@return Filter
local function around(at, radius)
  return { region = { x = { at.x - radius, at.x + radius }, y = { at.y - radius, at.y + radius } } }
end

---@param at Point
---@param fired Event
local function kindle(at, fired)
  mission.explode {
    at = at, radius = FIRE_RADIUS, damage = 10, fire_radius = FIRE_RADIUS, slot = fired.slot,
    source = fired.id,
  }
  mission.effect("fireball", at, { size = 2 * FIRE_RADIUS })
  mission.sound("incendiary.ogg", { at = at })
end

---@param at Point
local function shock(at)
  for _, device in ipairs(world.devices(around(at, SHOCK_RADIUS))) do
    local is_exposed = distance(device, at) <= SHOCK_RADIUS and not world.rules(device.kind).vital
    -- Disabling sets the time afresh, which would cut a longer one short.
    if is_exposed and (device.disabled or 0) < SHOCK_SECONDS and mission.disable(device.id, SHOCK_SECONDS) then
      mission.effect("lightning", at, { to = { x = device.x, y = device.y }, size = 0.5 })
    end
  end
  mission.effect("sparks", at, { size = SHOCK_RADIUS })
  mission.sound("shock.ogg", { at = at })
end

---@param at Point
---@param fired Event
local function shove(at, fired)
  local forwards, pushes = fired.to.x < 0 and -1 or 1, {}
  for _, joint in ipairs(world.joints(around(at, SHOVE_RADIUS))) do
    local share = 1 - distance(joint, at) / SHOVE_RADIUS
    if share > 0 then pushes[#pushes + 1] = { joint.id, { x = forwards * share * SHOVE_IMPULSE, y = 0 } } end
  end
  if #pushes > 0 then mission.push(pushes) end
  mission.effect("ripple", at, { size = 2 * SHOVE_RADIUS })
  mission.sound("concussion.ogg", { at = at })
end

---@param shot Projectile
---@param gravity number
---@return boolean
local function is_about_to_land(shot, gravity)
  local seconds = FUSE_METRES / math.max(math.sqrt(shot.vx ^ 2 + shot.vy ^ 2), FUSE_METRES)
  local ahead = { x = shot.x + shot.vx * seconds, y = shot.y + (shot.vy - gravity * seconds / 2) * seconds }
  return world.ray({ x = shot.x, y = shot.y }, ahead, shot.slot) ~= nil
end

---@param shot Projectile
---@param count integer an odd number, so that the middle one keeps to the arc that was aimed
local function split(shot, count)
  local at = { x = shot.x, y = shot.y }
  if not mission.destroy(shot.id) then return end
  for index = 0, count - 1 do
    local turn = math.rad(FAN_DEGREES) * (index / (count - 1) - 0.5)
    local cos, sin = math.cos(turn), math.sin(turn)
    local velocity = { x = shot.vx * cos - shot.vy * sin, y = shot.vx * sin + shot.vy * cos }
    mission.launch { weapon = BOMBLET, from = at, velocity = velocity, slot = shot.slot, source = shot.source }
  end
  mission.effect("smoke", at, { size = 2 })
  mission.sound("cluster.ogg", { at = at })
end

---Splitting by distance, not by time, gives the same spread at any range.
---@param shot Projectile
local function fuse(shot)
  local gun = world.rules(shot.weapon, shot.slot).weapon
  local gravity = world.rules("physics").gravity * gun.gravity
  local count = gun.damage + gun.blast.damage > HEAVY_DAMAGE and 11 or 5
  ---@param id integer
  local function look(id)
    local now = world.projectile(id)
    if not now then return end
    if is_about_to_land(now, gravity) then split(now, count) else timer.after(0.1, look, id) end
  end
  timer.after(0.1, look, shot.id)
end

---@type Shell[]
return {
  { name = "plain", label = "Plain", about = "The gun's own shell, at no extra cost." },
  {
    name = "incendiary", label = "Incendiary", price = { metal = 12, energy = 50 }, burst = kindle,
    about = ("Sets timber alight within %g m. Armour keeps it out."):format(FIRE_RADIUS),
  },
  {
    name = "cluster", label = "Cluster", price = { metal = 16, energy = 0 }, fly = fuse,
    about = "Splits into bomblets just before it lands, to sweep a roof. Poor against armour.",
  },
  {
    name = "shock", label = "Shock", price = { metal = 4, energy = 350 }, burst = shock,
    about = ("Stops all but reactors within %d m for %d s, through any wall."):format(SHOCK_RADIUS, SHOCK_SECONDS),
  },
  {
    name = "concussion", label = "Concussion", price = { metal = 14, energy = 150 }, burst = shove,
    about = "Shoves a fort away from the gun, and snaps what is tall or poorly braced.",
  },
}
