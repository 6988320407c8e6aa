-- Each kind of gun begins a volley, and then its own fort builds a wall across it. The shots pass through.
local digest = require "digest"
local stage = require "stage"
local powers = digest.logged(mission)

digest.watch(2)

local GUNS <const> = {
  { "sniper", 0 }, { "laser", 0 }, { "machine_gun", 0 }, { "cannon", 2 }, { "mortar", 40 }, { "flak", 12 },
  { "missiles", 22 },
}

function on_start()
  for lane, gun in ipairs(GUNS) do
    stage.device(1, gun[1], 105, lane * 20 - 20, gun[1])
    stage.wall(2, "armour", 130, lane * 20 - 20)
  end
  -- These two stand in slot 1's zone, where it builds as a player does.
  stage.device(1, "laser", -25, 0, "paying")
  stage.device(1, "laser", -105 + 12, 0, "walled")
  stage.wall(1, "door", -91, 0)
  stage.wall(2, "armour", 20, 0)
  stage.device(2, "cannon", 23, 0)
  stage.device(2, "laser", 26, 0)
end

for lane, gun in ipairs(GUNS) do
  timer.after(lane == 1 and 7 or 9.8, function()
    powers.grant(1, "fire", gun[1], gun[2], 0.6)
    stage.wall(1, "armour", 107, lane * 20 - 20)
  end)
end

timer.after(12, function() powers.order(1, "fire", "paying", 0) end)
timer.after(12.2, function() powers.order(1, "build", "timber", { -22, 0 }, { -22, 2.5 }) end)
timer.after(12.5, function() powers.order(1, "build", "shield", { -20, 0 }, { -20, 2.5 }) end)

-- A door that becomes armour while its laser waits for it to open.
timer.after(14, function() powers.order(1, "fire", "walled", 0) end)
timer.after(14.1, function() powers.grant(1, "convert", "armour", { -91, 1 }) end)

-- Now the walls are there first.
timer.after(18, function()
  for _, gun in ipairs(GUNS) do powers.grant(1, "fire", gun[1], gun[2], 0.6) end
end)
