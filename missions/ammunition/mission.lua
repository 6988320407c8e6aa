-- Each gun has a load. It still fires its own shell, so the arc is the one that was aimed, and the load rides on that.
local shells = require "shells"

local PLAIN = shells[1]

local gun_kinds = {} ---@type string[]
local armed = {} ---@type table<integer, boolean> the slots that have the buttons
local loads = {} ---@type table<integer, { shell: Shell, listener: integer? }> by the gun's id

---@param kind string
---@return boolean
local function takes_shells(kind)
  local weapon = world.rules(kind).weapon
  return weapon ~= nil and weapon.behaviour == "shell" and weapon.guards == 0
end

---@param shell Shell
---@return Cost
local function price_of(shell)
  local share = world.rules("battle").free_building and 0 or mission.options.ammunition_price / 100
  return { metal = shell.price.metal * share, energy = shell.price.energy * share }
end

---@param slot integer
---@param price Cost
---@return boolean paid
local function pay(slot, price)
  local stock = world.resources(slot)
  if stock.metal < price.metal or stock.energy < price.energy then return false end
  return mission.give(slot, { metal = -price.metal, energy = -price.energy }) == true
end

---@param event Event what the note answers
---@param text string
local function note(event, text)
  local at = { event.x, event.y + 3 }
  mission.show("ammunition_note", { text = text, at = at, colour = "#ffe08a", seconds = 2.5, slot = event.slot })
end

---@param shell Shell
---@param fired Event
local function await_burst(shell, fired)
  local gun = world.rules(fired.what, fired.slot).weapon
  local listener
  -- A shell may hit several things on its way through a fort, but it bursts once.
  listener = events.on(gun.blast.radius > 0 and "blast" or "hit", { shot = fired.shot }, function(event)
    events.off(listener)
    shell.burst({ x = event.x, y = event.y }, fired)
  end)
  -- One that is shot down, or leaves the map, never does.
  timer.after(gun.flight_seconds + 1, events.off, listener)
end

---@param fired Event
local function on_fired(fired)
  local shell = loads[fired.id].shell
  local shot = fired.shot and world.projectile(fired.shot)
  if not shot then return end
  if not pay(fired.slot, price_of(shell)) then return note(fired, "Cannot pay: fired a plain shell") end
  mission.show("ammunition_shot_" .. shot.id, { image = shell.name .. "_shot.png", on = shot.id, size = 1.8 })
  if shell.fly then shell.fly(shot) end
  if shell.burst then await_burst(shell, fired) end
end

---@param gun Device
---@param shell Shell
local function load_gun(gun, shell)
  local icon = "ammunition_load_" .. gun.id
  events.off(loads[gun.id] and loads[gun.id].listener)
  if shell == PLAIN then
    loads[gun.id] = { shell = shell }
    mission.show(icon)
  else
    loads[gun.id] = { shell = shell, listener = events.on("fired", { id = gun.id }, on_fired) }
    mission.show(icon, { image = shell.name .. ".png", on = gun.id, at = { 0, 1.6 }, size = 1.2, slot = gun.slot })
  end
end

---@param gun Device
---@return Shell
local function first_load(gun)
  local player = world.slot(gun.slot).player
  if player == "human" or player == "idle" or not mission.options.ammunition_for_ai then return PLAIN end
  local shell = shells[math.random(#shells)]
  -- An AI aims a piercing gun at what lies deep in a fort, which bomblets would never reach.
  return shell.name == "cluster" and world.rules(gun.kind).weapon.pierces > 0 and PLAIN or shell
end

---@param slot integer
---@param is_armed boolean
local function offer(slot, is_armed)
  armed[slot] = is_armed or nil
  for number, shell in ipairs(shells) do
    local about = "Click one of your guns to load it. " .. shell.about
    if shell.price then
      local price = price_of(shell)
      about = ("%s Each shot: %g metal and %g energy more."):format(about, price.metal, price.energy)
    end
    mission.button("load_" .. shell.name, is_armed and {
      label = shell.label, about = about, icon = shell.name .. ".png", key = "Shift+" .. number, target = "thing",
    } or nil, slot)
  end
end

local function muster()
  local owners = {}
  for _, kind in ipairs(gun_kinds) do
    for _, gun in ipairs(world.devices { kind = kind }) do
      owners[gun.slot] = true
      if not loads[gun.id] then load_gun(gun, first_load(gun)) end
      if not armed[gun.slot] then offer(gun.slot, true) end
    end
  end
  for slot in pairs(armed) do
    if not owners[slot] then offer(slot, false) end
  end
end

for _, shell in ipairs(shells) do
  events.on("pressed", { name = "load_" .. shell.name }, function(event)
    local gun = world.device(event.id)
    if not (gun and gun.slot == event.slot and takes_shells(gun.kind)) then
      return mission.decline(event, "Click one of your own guns that fires shells")
    end
    load_gun(gun, shell)
    note(event, shell.label .. " loaded")
  end)
end

events.on("device_destroyed", function(event)
  if not loads[event.id] then return end
  events.off(loads[event.id].listener)
  loads[event.id] = nil
  muster()
end)

function on_start()
  for _, kind in ipairs(world.rules().devices) do
    if takes_shells(kind) then
      gun_kinds[#gun_kinds + 1] = kind
      events.on("started", { what = kind }, muster)
      events.on("spawned", { what = kind }, muster)
    end
  end
  muster()
end
