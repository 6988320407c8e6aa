-- Beams: cutting, piercing, igniting, running out, and turned back by shields. The keyframe at 0:10 is in mid-volley.
local digest = require "digest"
local stage = require "stage"
local powers = digest.logged(mission)

digest.watch(2)

function on_start()
  -- Through rows of timber and armour to a device.
  stage.device(1, "laser", 105, 0, "cutter")
  for x = 120, 135, 3 do stage.wall(2, x == 129 and "armour" or "timber", x, 0) end
  stage.device(2, "battery", 140, 0)
  -- Straight back from a shield, into the laser's own fort.
  stage.device(1, "laser", 105, 20, "returned")
  stage.wall(2, "shield", 125, 20)
  -- To and fro between two mirrors, more often than a beam may turn.
  stage.wall(1, "mirror", 120, 40)
  stage.wall(2, "mirror", 135, 40)
  -- A shield within the stretch where a shot passes through its own fort, and one that leans.
  stage.device(1, "laser", 105, 60, "close")
  stage.wall(2, "shield", 110, 60, 1.5)
  -- As far as each reaches. The short one falls short of a wall.
  stage.device(1, "laser", 190, 80, "plain")
  stage.device(1, "long_laser", 190, 100, "long")
  stage.device(1, "short_laser", 190, 120, "short")
  stage.wall(2, "timber", 197.5, 120)
  -- From behind a door, and at an enemy's wall at point-blank range.
  stage.device(2, "laser", 150, 100, "sheltered")
  stage.wall(2, "door", 147, 100)
  stage.wall(1, "armour", 143, 100)
  stage.wall(1, "timber", 130, 100)
  -- Worn walls, more of them than one round pierces.
  stage.device(1, "laser", 105, 120, "piercer")
  for x = 116, 134, 3 do mission.damage(stage.wall(2, "timber", x, 120), 140) end
end

timer.after(1, function()
  for _, name in ipairs { "plain", "long", "short", "close", "piercer" } do powers.grant(1, "fire", name, 0) end
  powers.order(2, "fire", "sheltered", 180)
end)

timer.after(4, function()
  powers.volley { weapon = "laser", from = { 128, 41.5 }, at = { 135, 41.5 }, count = 4 }
  powers.volley { weapon = "laser", from = { 122, 41.5 }, at = { 135, 41.6 }, slot = 1 }
  powers.volley { weapon = "laser", from = "sky", at = "east", count = 12 }
end)

timer.after(9.3, function()
  powers.order(1, "fire", "cutter", 0)
  powers.order(1, "aim", "returned", 0, 1, true)
  stage.device(1, "laser", -20, 0, "digger")
  powers.order(1, "fire", "digger", -20)
end)

-- A laser that is turned while it fires.
timer.after(10.2, function() powers.order(1, "aim", "cutter", 2) end)
