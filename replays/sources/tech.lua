-- Every weapon of edition 2 fires at a fort with wards, and slot 1 upgrades, moves and queues.
-- For `duel`, with both idle.
local digest = require "digest"
local task = require "task"

local function arm()
  local behind, before, guns = -42, -27.5, {}
  for _, kind in ipairs(world.rules().devices) do
    local weapon = world.rules(kind).weapon
    if weapon and (weapon.min_angle > 0 or weapon.guards > 0) then
      behind = behind - 1.4
      guns[#guns + 1] = mission.spawn(1, kind, { behind, 0 })
    elseif weapon then
      before = before + 1.35
      guns[#guns + 1] = mission.spawn(1, kind, { before, 0 })
    end
  end
  return guns
end

---@param guns integer[]
local function fire(guns)
  for _, gun in ipairs(guns) do
    mission.give(1, { metal = 500, energy = 9000 })
    local aim = world.aim(gun, { 28, 3 })
    if aim then digest.keep(mission.order(1, "fire", gun, aim.angle, aim.power)) end
    task.wait(1.1)
    digest.keep(world.smoke({ 0, 3 }, { 28, 3 }))
  end
end

local function develop()
  for index, kind in ipairs { "workshop", "battery", "store" } do mission.spawn(1, kind, { -37.2 + 2 * index, 4 }) end
  local turbine = mission.order(1, "queue", "place", "turbine", { -29, 4 })
  digest.keep(mission.order(1, "queue", "upgrade", turbine, "great_turbine"))
  digest.keep(mission.order(1, "queue", "place", "sniper", { 0, 30 }))
  digest.keep(mission.order(1, "unqueue", mission.order(1, "queue", "build", "girder", { -36, 0 }, { -38, 2 })))
  digest.keep(world.queued(1))
  local mortar = world.devices { slot = 1, kind = "mortar" }[1].id
  digest.keep(mission.order(1, "upgrade", mortar, "incendiary"))
  task.wait(1)
  digest.keep(mission.order(1, "sell", mortar))
  digest.keep(mission.order(1, "move", mortar, { -35, 2 }))
end

task.spawn(function()
  for index, kind in ipairs { "pump", "earthing_coil", "interceptor" } do
    mission.spawn(2, kind, { 38 + 2 * index, 0 })
  end
  mission.spawn(2, "mine", { 50, 0 })
  mission.order(2, "convert", "matting", { 29, 4 })
  local guns = arm()
  develop()
  fire(guns)
  mission.spawn(2, "fan", { 24, 0 })
  fire(guns)
end)
