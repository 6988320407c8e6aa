-- Against an idle fort, slot 1 has 70 struts by 4:00, loses none, and wins.
local yard = require "yard"

function on_start() mission.lock(1, "fire") end

events.on("strut_destroyed", { slot = 1 }, function(event) error("a strut was lost to " .. event.cause) end)

timer.after(240, function()
  local struts = world.count { slot = 1, kind = "strut" }
  assert(struts >= 70, "only " .. struts .. " struts")
  mission.unlock(1, "fire")
end)

events.on("slot_out", { slot = 2 }, yard.pass)
