-- Timber that mends itself and dear iron make for a deep, sprawling fort.
local commander = require "commander"

local TIMBER_HEALTH <const> = 1.22
local TIMBER_MENDING <const> = 1 -- health a second
local IRON_PRICE <const> = 1.3
local REGROWTH_RADIUS <const> = 10
local REGROWTH_DEVICE_SHARE <const> = 0.25 -- of full health

local MEND_SECONDS <const> = 2

---@param timber table<string, string>
local function mend(timber)
  for _, strut in ipairs(world.struts { slot = mission.slot, damaged = true, finished = true, burning = false }) do
    if timber[strut.material] then mission.heal(strut.id, TIMBER_MENDING * MEND_SECONDS) end
  end
end

---@param at Point
---@return Point?, string?
local function on_the_fort(at)
  if world.joint_near(mission.slot, at, REGROWTH_RADIUS) then return at end
  return nil, "Point at your own fort"
end

---A repair that is granted is free and instant, and puts out fire.
---@param at Point
local function regrow(at)
  local struts = {}
  for _, strut in ipairs(world.struts { slot = mission.slot, finished = true }) do
    if not strut.loose and commander.distance(strut, at) <= REGROWTH_RADIUS then
      if strut.health < 1 or strut.burning then mission.grant(mission.slot, "repair", strut.id) end
      struts[#struts + 1] = strut
    end
  end
  for _, device in ipairs(world.devices { slot = mission.slot, damaged = true }) do
    local rules = world.rules(device.kind, mission.slot)
    if not rules.vital and commander.distance(device, at) <= REGROWTH_RADIUS then
      mission.heal(device.id, rules.health * REGROWTH_DEVICE_SHARE)
    end
  end
  commander.glow(struts, "#70f060b0", 3)
  mission.show("leaves", { image = "leaves.png", size = 2 * REGROWTH_RADIUS, at = at, velocity = { 0, 0.5 },
    seconds = 3 })
  mission.effect("ripple", at, { size = REGROWTH_RADIUS })
end

function on_start()
  local timber = commander.kinds("materials", { burns = true })
  commander.modify("timber", timber, { health = { times = TIMBER_HEALTH } })
  commander.modify("iron", commander.kinds("materials", { solid = true, burns = false, reflects = false }), {
    metal = { times = IRON_PRICE },
  })
  timer.every(MEND_SECONDS, mend, timber)
  commander.power {
    label = "Regrowth",
    about = "Puts out your fires and mends your struts in a wide circle. Devices mend a little, but not a reactor.",
    sound = "birdsong.ogg", advice = "defend", radius = REGROWTH_RADIUS, aim = on_the_fort, use = regrow,
  }
end
