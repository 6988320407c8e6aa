-- The AI builds its plan, loses the front half of it, and builds that again.
local yard = require "yard"

yard.fund(1)

function on_start() mission.lock(1, "fire") end

timer.after(190, function()
  assert(world.count { slot = 1, kind = "strut" } >= 150, "the fort has not grown")
  yard.raze_and_wait(yard.picture_of("battery", 1), 0.5, function(piece) return piece.x end, 180)
end)
