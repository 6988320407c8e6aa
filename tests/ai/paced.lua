-- However rich it is, `easy` starts no more pieces in a minute than its orders allow.
local yard = require "yard"

yard.fund(1)

local started = 0

events.on("started", { slot = 1 }, function() started = started + 1 end)

timer.after(60, function()
  local allowed = require("ai.levels").easy.orders_a_minute
  assert(started > allowed / 2 and started <= allowed + 4, started .. " pieces in a minute")
  yard.pass()
end)
