-- The AI is given a grown fort that is not its plan. It fights from it, and builds its top again.
local yard = require "yard"

yard.fund(1)

local fired, picture = {}, {}

function on_start() picture = yard.picture(1) end

events.on("fired", { slot = 1 }, function(event) fired[event.what] = true end)

timer.after(5, function()
  assert(fired.cannon and fired.mortar, "it has not used the guns that it was given")
  mission.lock(1, "fire")
  yard.raze_and_wait(picture, 0.3, function(piece) return piece.y end, 150)
end)
