-- Shells both forts on either side of 12:00, when damage begins to rise.
local digest = require "digest"

digest.watch(10)

timer.every(4, function()
  if world.time() < 710 then return end
  for _, slot in ipairs(world.slots()) do
    local from = { 0, 30 }
    for _, weapon in ipairs { "mortar", "sniper", "laser" } do
      digest.call(mission.volley, { weapon = weapon, from = from, at = slot.bounds })
    end
  end
end)
