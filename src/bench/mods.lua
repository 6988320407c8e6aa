-- Keeps six of the shipped mods in use by slots 1 and 2 of `duel`, whoever plays them.
local task = require "task"

---@param slot integer
---@param x number
---@param y number
---@return Point
local function at(slot, x, y)
  local site = world.slot(slot)
  return { x = site.origin.x + x * site.facing, y = site.origin.y + y }
end

---@param slot integer
---@param name string
---@return Button?
local function button(slot, name)
  for _, found in ipairs(world.buttons(slot)) do
    if found.name == name then return found end
  end
end

---@param slot integer
---@param name string
---@param target (integer|Point)?
local function press(slot, name, target)
  local found = button(slot, name)
  if not (found and found.ready) then return end
  mission.give(slot, found.cost)
  mission.order(slot, "press", name, target)
end

---@param slot integer
---@param name string
---@param seconds number
local function hold(slot, name, seconds)
  press(slot, name)
  task.wait(seconds)
  local found = button(slot, name)
  if found and found.held then mission.order(slot, "release", name) end
end

---@param slot integer
---@param kind string
---@param x number
---@return integer? id of the slot's first such device, made on the ground at `x` if it has none
local function provide(slot, kind, x)
  local device = world.devices { slot = slot, kind = kind }[1]
  return device and device.id or mission.spawn(slot, kind, at(slot, x, 0))
end

---@param slot integer
local function provide_airship(slot)
  if world.count { slot = slot, kind = "airship_balloon" } > 0 then return end
  local left, right, keel = at(slot, -16, 2), at(slot, -13, 2), at(slot, -14.5, 0)
  mission.give(slot, { metal = 100, energy = 100 })
  for _, ends in ipairs { { keel, left }, { keel, right }, { left, right } } do
    mission.order(slot, "build", "timber", ends[1], ends[2])
  end
  task.wait(2.5)
  local _ = mission.spawn(slot, "airship_balloon", at(slot, -15.4, 2))
  _ = mission.spawn(slot, "airship_engine", at(slot, -13.6, 2))
  task.wait(0.2)
  press(slot, "airship_cast_off")
end

---@param slot integer
local function crew(slot)
  local shells = { "load_incendiary", "load_cluster", "load_shock", "load_concussion" }
  for round = 1, math.maxinteger do
    provide(slot, "foundry", -10)
    provide(slot, "lightning_rod", -7)
    local mortar = provide(slot, "mortar", -24)
    provide_airship(slot)
    if not button(slot, "tank_left") then press(slot, "tank_buy", at(slot, 13, 1)) end
    press(slot, "airstrike", at(3 - slot, 0, 2))
    task.wait(1)
    local gun = mortar and world.device(mortar)
    local aim = gun and gun.ready and world.aim(gun.id, at(3 - slot, 0, 4))
    if aim then
      press(slot, shells[round % #shells + 1], mortar)
      mission.give(slot, { metal = 50, energy = 800 })
      mission.order(slot, "fire", mortar, aim.angle, aim.power)
    end
    task.all(
      function() hold(slot, "tank_left", 1) task.wait(2) hold(slot, "tank_right", 1) end,
      function() hold(slot, "airship_up", 2) hold(slot, "airship_left", 2) hold(slot, "airship_right", 2) end)
    hold(slot, "airship_down", 1.5)
    task.wait(8)
  end
end

task.spawn(crew, 1)
task.spawn(crew, 2)
