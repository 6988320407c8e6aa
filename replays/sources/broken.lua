-- Stops with a plain error, some calls deep. mended/broken.lua is swapped in for it.
local count = 0

local function shell(target)
  mission.volley { weapon = "mortar", from = "sky", at = { target.x, target.y } }
end

local function raid()
  count = count + 1
  log("raid", count)
  shell(world.device(count < 3 and "target" or "nobody"))
end

timer.every(2, raid)
