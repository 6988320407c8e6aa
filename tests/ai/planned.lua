-- Every step of each slot's plan comes to stand where it belongs, and nothing falls on the way.
local yard = require "yard"

local plans = require "plans" -- by slot

for slot = 1, #plans do yard.fund(slot) end

function on_start()
  for slot = 1, #plans do mission.lock(slot, { "fire", "upgrade" }) end
end

events.on("strut_destroyed", function(event) error(plans[event.slot] .. " lost a strut to " .. event.cause) end)

timer.after(210, function()
  for slot, plan in ipairs(plans) do
    local missing, struts = yard.missing(yard.picture_of(plan, slot)), world.count { slot = slot, kind = "strut" }
    assert(#missing == 0, ("%s in slot %d lacks %s"):format(plan, slot, table.concat(missing, "; ")))
    assert(struts >= 150 and struts <= 300, plan .. " has " .. struts .. " struts")
    assert(not world.free_ore(slot, { 0, 0 }), plan .. " has not dug its mines")
  end
  yard.pass()
end)
