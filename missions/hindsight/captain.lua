-- Captain Orlo's last battle. Each of his orders makes sense, and together they lose the keep.
local task = require "task"

local PORCH = { x = -13, y = 0 }
local SANDBAG_ROOMS = { { -38, 0 }, { -40, 0 }, { -42, 2 }, { -42, 4 }, { -44, 2 }, { -44, 4 }, { -46, 2 } }
local OPENS_FIRE, FEARS_THE_GUN = 38, 104 -- seconds into the battle
local SECONDS_TO_THINK = 2

---@param target Point
local function lob_at(target)
  task.wait(SECONDS_TO_THINK)
  local aim = world.aim("mortar", target, { elevation = 55 })
  if aim and fort.check("fire", "mortar", aim.angle, aim.power) then fort.fire("mortar", aim.angle, aim.power) end
  task.wait(world.rules("mortar").weapon.reload_seconds)
end

---One long and one short, as he was taught, and then the tower for as long as he has a mortar.
local function shell_the_tower()
  task.wait(OPENS_FIRE)
  lob_at { x = 47, y = 3 }
  lob_at { x = 17, y = 0 }
  while world.stands("mortar") do lob_at { x = 22, y = 7 } end
end

local function save_the_barn()
  task.event("ignited", { slot = fort.slot })
  task.wait(SECONDS_TO_THINK)
  fort.move("pump", PORCH)
end

local function brace_for_the_gun()
  task.wait(FEARS_THE_GUN)
  for _, room in ipairs(SANDBAG_ROOMS) do
    if not fort.check("place", "sandbags", room) then return end
    fort.place("sandbags", room)
    task.wait(1)
  end
end

task.spawn(shell_the_tower)
task.spawn(save_the_barn)
task.spawn(brace_for_the_gun)
