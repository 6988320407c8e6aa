-- Long, light struts and pay for height make for a tall, airy fort.
local commander = require "commander"
local task = require "task"

local STRUT_REACH <const>, STRUT_STRENGTH <const>, STRUT_HEALTH <const> = 1.35, 1.5, 0.95
local TURBINE_OUTPUT <const> = 1.2
-- Metal a second for each metre that the highest device stands over `PAID_FROM_HEIGHT`, up to a limit.
local METAL_A_METRE <const>, PAID_FROM_HEIGHT <const>, MOST_METAL <const> = 0.15, 10, 3
local SQUALL_SECONDS <const> = 12
local SQUALL_MARGIN <const>, SQUALL_MOST_RADIUS <const> = 6, 28

local STEP_SECONDS <const> = 0.05
local REBOUND <const> = 8 -- metres a second

---The pay is added to the reactor's, so that it shows in the fort's income.
---@param reactors table<string, string>
local function pay_for_height(reactors)
  local ground, height = world.slot(mission.slot).origin.y, PAID_FROM_HEIGHT
  for _, device in ipairs(world.devices { slot = mission.slot, finished = true }) do
    height = math.max(height, math.floor(device.y - ground))
  end
  local pay = math.min((height - PAID_FROM_HEIGHT) * METAL_A_METRE, MOST_METAL)
  commander.modify("height", reactors, { metal_rate = { plus = pay } })
end

---Turns a shot that is heading for the eye of the squall gently away from it.
---@param shot Projectile
---@param eye Point
local function blow_away(shot, eye)
  local distance = math.max(commander.distance(shot, eye), 0.1)
  local x, y = (shot.x - eye.x) / distance, (shot.y - eye.y) / distance
  local inwards = -(shot.vx * x + shot.vy * y)
  if inwards <= 0 or world.rules(shot.weapon).weapon.behaviour == "bullet" then return end
  mission.steer(shot.id, { shot.vx + (inwards + REBOUND) * x, shot.vy + (inwards + REBOUND) * y })
  mission.effect("smoke", shot, { size = 1.5 })
end

local function squall()
  local box = world.slot(mission.slot).bounds
  if not box then return end
  local eye = { x = (box.x[1] + box.x[2]) / 2, y = (box.y[1] + box.y[2]) / 2 }
  local radius = math.min(commander.distance(eye, { x = box.x[1], y = box.y[1] }) + SQUALL_MARGIN, SQUALL_MOST_RADIUS)
  for step = 1, SQUALL_SECONDS / STEP_SECONDS do
    mission.show("squall", { image = "squall.png", at = eye, size = 2 * radius, angle = -6 * step % 360 })
    for _, shot in ipairs(commander.enemies(world.projectiles, eye, radius)) do blow_away(shot, eye) end
    task.wait(STEP_SECONDS)
  end
  mission.show("squall")
end

function on_start()
  commander.modify("struts", commander.kinds("materials"), {
    max_length = { times = STRUT_REACH }, max_link = { times = STRUT_REACH },
    strength = { times = STRUT_STRENGTH }, health = { times = STRUT_HEALTH },
  })
  commander.modify("turbines", commander.kinds("devices", { wind_driven = true }), {
    energy_rate = { times = TURBINE_OUTPUT },
  })
  timer.every(5, pay_for_height, commander.kinds("devices", { vital = true }))
  commander.power {
    label = "Squall",
    about = ("For %g seconds, enemy shells and missiles are blown away from your fort."):format(SQUALL_SECONDS),
    sound = "squall.ogg", advice = "defend", use = squall,
  }
end
