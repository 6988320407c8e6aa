-- Cheap iron and poor timber make for a small fort that is clad all over.
local commander = require "commander"
local task = require "task"

local IRON_PRICE <const>, IRON_BUILD_TIME <const> = 0.6, 0.5
local TIMBER_HEALTH <const> = 0.88
local TEMPER_SECONDS <const>, TEMPER_TOUGHNESS <const> = 15, 3

local SECTIONS <const> = { "materials", "devices", "weapons" }

---Pieces keep their share of health when the rules change, so more health for a while is less damage.
local function temper()
  for _, section in ipairs(SECTIONS) do
    commander.modify("tempered " .. section, commander.kinds(section), { health = { times = TEMPER_TOUGHNESS } })
  end
  commander.glow(world.struts { slot = mission.slot, finished = true }, "#ffa030a0", TEMPER_SECONDS)
  for _ = 1, TEMPER_SECONDS do
    local devices = world.devices { slot = mission.slot }
    if #devices > 0 then mission.effect("sparks", devices[math.random(#devices)], { size = 4 }) end
    task.wait(1)
  end
  for _, section in ipairs(SECTIONS) do mission.modify("tempered " .. section, mission.slot) end
end

function on_start()
  commander.modify("iron", commander.kinds("materials", { solid = true, burns = false, reflects = false }), {
    metal = { times = IRON_PRICE }, energy = { times = IRON_PRICE }, build_seconds = { times = IRON_BUILD_TIME },
  })
  commander.modify("timber", commander.kinds("materials", { burns = true }), { health = { times = TIMBER_HEALTH } })
  commander.power {
    label = "Temper", about = ("For %g seconds, your whole fort takes far less damage."):format(TEMPER_SECONDS),
    sound = "anvil.ogg", advice = "defend", use = temper,
  }
end
