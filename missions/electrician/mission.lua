-- Cheap shields and safe batteries that make energy make for a shielded fort that needs no turbines.
local commander = require "commander"

local SHIELD_PRICE <const>, SHIELD_UPKEEP <const> = 0.5, 0.3
local BATTERY_OUTPUT <const> = 20 -- energy a second
local MINE_OUTPUT <const> = 0.93
local BLACKOUT_RADIUS <const>, BLACKOUT_SECONDS <const> = 10, 15

---@param rules table
---@return boolean
local function is_battery(rules) return rules.energy_cap > 0 and not rules.vital end

---@param at Point
local function black_out(at)
  mission.sound("blackout.ogg")
  mission.effect("flash", at, { size = BLACKOUT_RADIUS })
  mission.show("dark", { circle = BLACKOUT_RADIUS, at = at, colour = "#060a2070", seconds = BLACKOUT_SECONDS })
  for _, device in ipairs(commander.enemies(world.devices, at, BLACKOUT_RADIUS)) do
    if not world.rules(device.kind).vital then
      mission.disable(device.id, BLACKOUT_SECONDS)
      mission.effect("lightning", { at.x, at.y + BLACKOUT_RADIUS }, { to = device })
      mission.show("off " .. device.id, { image = "bolt.png", on = device.id, size = 1.6, seconds = BLACKOUT_SECONDS })
    end
  end
end

function on_start()
  commander.modify("shields", commander.kinds("materials", { reflects = true }), {
    metal = { times = SHIELD_PRICE }, energy = { times = SHIELD_PRICE }, upkeep = { times = SHIELD_UPKEEP },
  })
  commander.modify("batteries", commander.kinds("devices", is_battery), {
    energy_rate = { plus = BATTERY_OUTPUT },
    ["explodes.radius"] = 0, ["explodes.damage"] = 0, ["explodes.push"] = 0, ["explodes.fire_radius"] = 0,
  })
  commander.modify("mines", commander.kinds("devices", { on_ore = true }), { metal_rate = { times = MINE_OUTPUT } })
  commander.power {
    label = "Blackout",
    about = ("For %g seconds, enemy weapons and devices in a circle stop. Reactors do not."):format(BLACKOUT_SECONDS),
    sound = "hum.ogg", advice = "attack", radius = BLACKOUT_RADIUS, use = black_out,
  }
end
