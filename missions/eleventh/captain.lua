-- Captain Ferris covers Pim's run. He answers every gun, and takes no notice of anything that is not one.
local task = require "task"

---Waits until the handcar, which runs leftwards, has come this far.
---@param x number
local function wait_for_pim(x)
  while (world.device("pim") or { x = x }).x > x do task.wait(0.25) end
end

---@param name string
local function shock(name)
  local target = world.device(name)
  local aim = target and world.aim("mortar", target, { elevation = 52 })
  if aim then fort.fire("mortar", aim.angle, aim.power) end
end

local function cover_her()
  wait_for_pim(12)
  shock("sniper")

  -- The gate gun's coil shrugs off the shock, so he falls back on the Blackout.
  wait_for_pim(-9)
  shock("gate_gun")
  wait_for_pim(-16)
  fort.press("power", world.device("gate_gun"))

  -- His first shell at the beam falls short, on its feed. He corrects, which is a pity.
  wait_for_pim(-20)
  shock("feed")
  while world.stands("pim") do
    task.wait(18)
    shock("beam")
  end
end

task.spawn(cover_her)
