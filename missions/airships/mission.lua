-- An airship is any part that has balloons and no footing. All of a slot's airships steer together.
local flight = require "flight"

local STEP = 0.1
local SPARE_LIFT = 1.05 -- with less than this share of its weight, a ship would hardly rise
local FIRST_CLIMB = 4 -- metres

local HELM = {
  { name = "airship_up", label = "Climb", key = "Up", icon = "up.png", x = 0, y = 1 },
  { name = "airship_down", label = "Descend", key = "Down", icon = "down.png", x = 0, y = -1 },
  { name = "airship_left", label = "Fly left", key = "Shift+Left", icon = "left.png", x = -1, y = 0 },
  { name = "airship_right", label = "Fly right", key = "Shift+Right", icon = "right.png", x = 1, y = 0 },
}

---@class AirshipFleet
---@field ships Airship[]
---@field ready integer[] a balloon of each moored part that has lift enough
---@field gauges string[] the names of its drawings, one for each part with balloons
---@field course Point the sum of the buttons that are down
---@field timer integer? runs while it has ships
---@field review integer? a timer, while a review is due

---@type table<integer, AirshipFleet>
local fleets = {}

---@param part Part
---@return integer[] devices those that the pilot may pull on
---@return number lift in kilograms
---@return boolean has_engine
local function inspect(part)
  local devices, lift, has_engine = {}, 0.0, false
  for _, id in ipairs(part.devices) do
    local device = world.device(id) --[[@as Device]]
    local is_ours = device.kind == flight.BALLOON or device.kind == flight.ENGINE
    -- A device has one thrust, and another mod's vehicle parts need theirs.
    if device.finished and (is_ours or not world.rules(device.kind).mobile) then
      devices[#devices + 1] = id
      lift, has_engine = lift + flight.lift(device), has_engine or device.kind == flight.ENGINE
    end
  end
  return devices, lift, has_engine
end

---@param slot integer
---@param balloon integer
---@param lift number
---@param weight number
---@return string name
local function show_gauge(slot, balloon, lift, weight)
  local name = "airship_lift_" .. #fleets[slot].gauges + 1
  mission.show(name, {
    slot = slot, on = balloon, at = { 0, 2.4 }, size = 7,
    text = ("Lift %.0f kg, weight %.0f kg"):format(lift, weight), bar = math.min(1, lift / (weight * SPARE_LIFT)),
    colour = lift >= weight * SPARE_LIFT and "#9be564" or "#ff6b5e",
  })
  return name
end

---@param slot integer
---@param is_moored boolean it has balloons on a part with footings
---@param has_engine boolean on a ship
local function offer_buttons(slot, is_moored, has_engine)
  local fleet = fleets[slot]
  mission.button("airship_cast_off", is_moored and {
    label = "Cast off", icon = "cast_off.png", key = "F3", enabled = #fleet.ready > 0,
    about = "Frees each part that has more lift than weight. To moor again, build a strut to the ground.",
  } or nil, slot)
  for _, helm in ipairs(HELM) do
    mission.button(helm.name, #fleet.ships > 0 and (helm.x == 0 or has_engine) and {
      label = helm.label, icon = helm.icon, key = helm.key, hold = true,
      about = "Hold it to steer your airships.",
    } or nil, slot)
  end
end

---@param slot integer
local function fly(slot)
  for _, ship in ipairs(fleets[slot].ships) do flight.fly(ship, fleets[slot].course) end
end

---Finds a slot's ships afresh, since any piece that comes or goes may join, split, moor or weigh down a part.
---@param slot integer
---@param climb table<integer, number>? metres that the parts of these balloons are to rise
local function review(slot, climb)
  local fleet, heights = fleets[slot], {}
  for _, ship in ipairs(fleet.ships) do
    flight.let_go(ship)
    for _, id in ipairs(ship.devices) do heights[id] = ship.height end
  end
  for _, name in ipairs(fleet.gauges) do mission.show(name, nil, slot) end
  timer.cancel(fleet.timer)
  timer.cancel(fleet.review)
  fleet.ships, fleet.ready, fleet.gauges, fleet.timer, fleet.review = {}, {}, {}, nil, nil

  local seen, is_moored, can_steer = {}, false, false
  local balloons = world.slot(slot).out and {} or world.devices { slot = slot, kind = flight.BALLOON, finished = true }
  for _, balloon in ipairs(balloons) do
    local part = not seen[balloon.id] and world.part(balloon.id)
    if part then
      local devices, lift, has_engine = inspect(part)
      local height = part.y + (climb and climb[balloon.id] or 0)
      for _, id in ipairs(devices) do seen[id], height = true, heights[id] or height end
      table.insert(fleet.gauges, show_gauge(slot, balloon.id, lift, part.mass))
      if part.footing then
        is_moored = true
        if lift >= part.mass * SPARE_LIFT then table.insert(fleet.ready, balloon.id) end
      else
        can_steer = can_steer or has_engine
        table.insert(fleet.ships, flight.measure(part, devices, height))
      end
    end
  end
  offer_buttons(slot, is_moored, can_steer)
  if #fleet.ships > 0 then
    fleet.timer = timer.every(STEP, fly, slot)
    fly(slot)
  end
end

---@param event Event
local function review_soon(event)
  local fleet = fleets[event.slot]
  if fleet and not fleet.review and (#fleet.gauges > 0 or event.what == flight.BALLOON) then
    fleet.review = timer.after(STEP, review, event.slot)
  end
end

---Without this, a fort that has landed would be cleared away as debris when its last balloon and engine went.
---@param part Part
local function keep_alive(part)
  for _, id in ipairs(part.devices) do
    local kind = world.device(id).kind
    if world.rules(kind).vital then
      mission.modify("airship_" .. kind, part.slot, { ["devices." .. kind .. ".mobile"] = true })
    end
  end
end

events.on("pressed", { name = "airship_cast_off" }, function(event)
  local slot, climb = event.slot --[[@as integer]], {}
  -- A balloon may have gone since the last review.
  review(slot)
  for _, balloon in ipairs(fleets[slot].ready) do
    local part = world.part(balloon) --[[@as Part]]
    keep_alive(part)
    mission.uproot(balloon)
    mission.sound("burner.ogg", { at = part })
    climb[balloon] = FIRST_CLIMB
  end
  review(slot, climb)
end)

for _, helm in ipairs(HELM) do
  for _, change in ipairs { { kind = "pressed", sign = 1 }, { kind = "released", sign = -1 } } do
    events.on(change.kind, { name = helm.name }, function(event)
      local course = fleets[event.slot].course
      course.x, course.y = course.x + change.sign * helm.x, course.y + change.sign * helm.y
    end)
  end
end

for _, kind in ipairs { "started", "built", "spawned", "strut_destroyed", "device_destroyed", "slot_out" } do
  events.on(kind, review_soon)
end
events.on("damaged", { what = flight.BALLOON }, review_soon)
events.on("repaired", { what = flight.BALLOON }, review_soon)
events.on("disabled", function(event)
  if event.what ~= flight.BALLOON then return end
  review_soon(event)
  -- No event says that it works again.
  timer.after(event.amount, review_soon, { slot = event.slot })
end)

function on_start()
  for _, slot in ipairs(world.slots()) do
    fleets[slot.slot] = { ships = {}, ready = {}, gauges = {}, course = { x = 0, y = 0 } }
    review(slot.slot)
  end
end
