-- Notices what has been destroyed, and gives its steps back to the builder.
local blueprint = require "ai.blueprint"
local build = require "ai.build"
local skill = require "ai.skill"
local wreckage = require "ai.wreckage"

---Each time that a device is lost again, it is left for this much longer: its place is evidently under fire.
local SECONDS_PER_LOSS <const> = 45
---What the fort cannot do without is left for only this share of that.
local URGENT <const> = { mine = 0.2, cannon = 0.3, laser = 0.3, missiles = 0.3, sniper = 0.6 }
---These are built again only when something else needs them.
local TECH <const> = { workshop = true, factory = true }

local rebuild = {}

local losses = {} -- step number -> how often its device has been lost

---@param event Event
local function on_loss(event)
  build.shaken = true
  if event.cause ~= "sold" then wreckage.suspect(event.cause) end
end

for _, kind in ipairs { "strut_destroyed", "device_destroyed", "collapsed" } do
  events.on(kind, { slot = fort.slot }, on_loss)
end

---@param number integer
---@param id integer
local function reopen(number, id)
  local device = blueprint.step(number).device
  if device and world.device(id) then
    build.shaken = true -- It is still falling, and may yet land in one piece.
  elseif device then
    losses[number] = (losses[number] or -1) + 1
    local wait = 3 + SECONDS_PER_LOSS * math.min(losses[number], 4) * (URGENT[device] or 1)
    build.reopen(number, device, TECH[device] and math.huge or wait)
  elseif number < build.next then
    build.reopen(number, nil, 0)
  else
    blueprint.made[number] = false
  end
end

local function take_stock()
  build.shaken = false
  -- What could not be built before may be possible now, and must not be left behind the steps that rest on it.
  for _, job in ipairs(build.jobs) do
    if not job.device and job.tries < 6 then job.due = 0 end
  end
  local made, stands = blueprint.made, world.stands
  for number = 1, #made do
    local id = made[number]
    if id and not stands(id) then reopen(number, id) end
  end
end

---@type Duty
function rebuild.act()
  if build.shaken then take_stock() end
  return skill.notice
end

return rebuild
