-- Takes over from the script of the same name, with its count and its timer.
local count = 0

local function raid()
  count = count + 1
  data.mended = world.tick()
  log("mended raid", count)
  mission.volley { weapon = "cannon", from = "sky", at = "target" }
end

timer.every(2, raid)
