-- Slot 1 has no counter to a weapon until that is fired, and has one soon after.
local yard = require "yard"

local COUNTERS = {
  incendiary = "pump", shock = "earthing_coil", smoke = "fan", howitzer = "interceptor", chain_shot = "girder",
}

yard.fund(1)

function on_start()
  mission.lock(1, "fire")
end

timer.after(150, function()
  local x = 40
  for weapon, counter in pairs(COUNTERS) do
    assert(world.count { slot = 1, kind = counter } == 0, counter .. " was built for nothing")
    x = x + 2
    mission.give(2, { metal = 100, energy = 4000 })
    assert(mission.order(2, "fire", mission.spawn(2, weapon, { x, 0 }), 40))
  end
end)

timer.after(260, function()
  for weapon, counter in pairs(COUNTERS) do
    assert(world.count { slot = 1, kind = counter } > 0, "nothing answers " .. weapon)
  end
  yard.pass()
end)
