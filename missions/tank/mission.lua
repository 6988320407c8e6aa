-- A tank is any part that has tracks and no footing. All of a slot's tanks drive together.
local driving = require "driving"

local TRACKS = "tank_tracks"
local PRICE = { metal = 400, energy = 1500 }
local HALF_HULL = 2 -- metres from the middle of plans/tank_hull.toml to either end
local STEP = 0.1
local INSIST_SECONDS = 1.5
local WAYS = { tank_left = -1, tank_right = 1 }

---@class TankCrew
---@field tanks integer[][] the tracks of each part that is free to drive
---@field parked integer[] one set of tracks of each part that could roll out
---@field has_tracks boolean? even on the reactor's part, from which they may yet be cut loose
---@field held table<string, boolean> the driving buttons that are down
---@field since number when one of them last went down or came up
---@field halted table<integer, number> when each tank that is at a cliff came to it, by its first tracks
---@field timer integer? runs while it drives
---@field review integer? a timer, while a review is due

---@type table<integer, TankCrew>
local crews = {}

---@param slot integer
---@param text string
---@param at Point
local function tell(slot, text, at)
  mission.show("tank_notice", { slot = slot, text = text, at = { at.x, at.y + 4 }, size = 0.8, seconds = 3 })
end

---@param part Part
---@return integer[] tracks those that are finished
---@return boolean is_vital whether it carries a reactor
local function inspect(part)
  local tracks, is_vital = {}, false
  for _, id in ipairs(part.devices) do
    local device = world.device(id) --[[@as Device]]
    if device.kind == TRACKS and device.finished then tracks[#tracks + 1] = id end
    is_vital = is_vital or world.rules(device.kind).vital
  end
  return tracks, is_vital
end

---@param slot integer
---@param name string
---@param is_of_use boolean
---@param spec ButtonSpec
local function offer(slot, name, is_of_use, spec)
  mission.button(name, is_of_use and spec or nil, slot)
end

---@param slot integer
local function offer_buttons(slot)
  local crew, is_in = crews[slot], not world.slot(slot).out
  local can_roll, can_drive = is_in and #crew.parked > 0, is_in and #crew.tanks > 0
  offer(slot, "tank_buy", is_in, {
    label = "New tank", icon = "tank.png", key = not can_roll and "F2" or nil,
    about = "Point at clear, level ground in your zone. The tank arrives armed and ready to drive.",
    target = "point", cost = PRICE, charge = mission.options.tank_seconds,
  })
  offer(slot, "tank_roll", can_roll, {
    label = "Roll out", icon = "roll.png", key = "F2",
    about = "Frees each frame that has tracks from its footings. Brace it well first.",
  })
  offer(slot, "tank_left", can_drive, {
    label = "Drive left", icon = "left.png", key = "Left", hold = true, about = "Hold it to drive your tanks.",
  })
  offer(slot, "tank_right", can_drive, {
    label = "Drive right", icon = "right.png", key = "Right", hold = true, about = "Hold it to drive your tanks.",
  })
end

---Finds a slot's tanks afresh, since any piece that comes or goes may join, split or root a part.
---@param slot integer
local function review(slot)
  local crew = crews[slot]
  for _, tracks in ipairs(crew.tanks) do driving.brake(tracks) end
  crew.tanks, crew.parked, crew.review, crew.has_tracks = {}, {}, nil, false
  for _, device in ipairs(world.devices { slot = slot, kind = TRACKS, finished = true }) do
    crew.has_tracks = true
    local part = world.part(device.id)
    if part then
      local tracks, is_vital = inspect(part)
      if tracks[1] == device.id then
        if not part.footing then
          table.insert(crew.tanks, tracks)
        elseif not is_vital then
          table.insert(crew.parked, device.id)
        end
      end
    end
  end
  offer_buttons(slot)
end

---@param event Event
local function review_soon(event)
  local crew = crews[event.slot]
  if crew and not crew.review and (crew.has_tracks or event.what == TRACKS) then
    crew.review = timer.after(0, review, event.slot)
  end
end

---@param slot integer
---@param way integer -1 for left, 1 for right
local function drive(slot, way)
  local crew = crews[slot]
  for _, tracks in ipairs(crew.tanks) do
    local part = world.part(tracks[1])
    if part then
      local hazard = driving.hazard(part, way)
      local halted = hazard == "cliff" and (crew.halted[tracks[1]] or world.time()) or nil
      crew.halted[tracks[1]] = halted
      -- Only a long press that began after the warning goes over, so neither holding on nor tapping loses a tank.
      local insists = halted and halted < crew.since and world.time() - crew.since >= INSIST_SECONDS
      if not hazard or insists then
        driving.pull(part, tracks, way * mission.options.tank_speed)
      else
        driving.brake(tracks)
        tell(slot, hazard == "cliff" and "A cliff! Press again and hold to go over" or "No way through", part)
      end
    end
  end
end

---@param event Event a press or a release
local function steer(event)
  local slot = event.slot --[[@as integer]]
  local crew, way = crews[slot], 0
  crew.held[event.name] = event.kind == "pressed" or nil
  for name in pairs(crew.held) do way = way + WAYS[name] end
  timer.cancel(crew.timer)
  crew.timer, crew.since = nil, world.time()
  if way == 0 then
    for _, tracks in ipairs(crew.tanks) do driving.brake(tracks) end
  else
    crew.timer = timer.every(STEP, drive, slot, way)
    drive(slot, way)
  end
end

---@param event Event
local function roll_out(event)
  local slot = event.slot --[[@as integer]]
  -- A strut that joined a frame to the reactor on this very tick has not been reviewed yet.
  review(slot)
  for _, id in ipairs(crews[slot].parked) do mission.uproot(id) end
  mission.sound("engine.ogg", { at = event })
  review(slot)
end

---@param slot integer
---@param near Point
---@return Point? site the ground where a hull fits
---@return string? reason
local function site_near(slot, near)
  local site, zone = world.ground { x = near.x, y = near.y + 1 }, world.slot(slot).zone
  if not site then return nil, "Point at the ground" end
  local left, right = site.x - HALF_HULL, site.x + HALF_HULL
  if left < zone.x[1] or right > zone.x[2] or site.y < zone.y[1] or site.y > zone.y[2] then
    return nil, "Outside your build zone"
  end
  for x = left, right, 0.5 do
    local ground = world.ground { x = x, y = site.y + 2.5 }
    if not ground or math.abs(ground.y - site.y) > 0.1 then return nil, "A tank needs level ground" end
  end
  -- The margin keeps the plan from snapping to a joint of the fort.
  local room = { x = { left - 0.6, right + 0.6 }, y = { site.y - 0.5, site.y + 3 } }
  if world.count { region = room } + world.count { region = room, kind = "joint" } > 0 then
    return nil, "A tank needs more room"
  end
  return site
end

---@param event Event
local function buy(event)
  local slot = event.slot --[[@as integer]]
  local site, reason = site_near(slot, event)
  if site and mission.prebuild(slot, "tank_hull", site) then
    local joint = world.joint_near(slot, site, HALF_HULL) --[[@as Joint]]
    mission.uproot(joint.id)
    review(slot)
  else
    mission.decline(event, reason or "A tank cannot be built here")
  end
end

events.on("pressed", { name = "tank_buy" }, buy)
events.on("pressed", { name = "tank_roll" }, roll_out)
for _, name in ipairs { "tank_left", "tank_right" } do
  events.on("pressed", { name = name }, steer)
  events.on("released", { name = name }, steer)
end

for _, kind in ipairs { "started", "built", "spawned", "strut_destroyed", "device_destroyed" } do
  events.on(kind, review_soon)
end
events.on("slot_out", function(event) review(event.slot) end)

events.on("built", { what = TRACKS }, function(event)
  local part = world.part(event.id)
  if part and part.footing and select(2, inspect(part)) then
    tell(event.slot, "Tracks need a frame apart from the reactor", event)
  end
end)

function on_start()
  for _, slot in ipairs(world.slots()) do
    crews[slot.slot] = { tanks = {}, parked = {}, held = {}, since = 0, halted = {} }
    review(slot.slot)
  end
end
