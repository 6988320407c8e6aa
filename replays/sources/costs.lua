-- Shows what each call is charged: it makes them all many times, and then counts until it is stopped at the limit.
local calls = require "calls"

-- More than the 40 that a call costs, so that a change of 1 in any charge changes the count.
local ROUNDS <const> = 50

timer.after(mission and 2 or 1, function()
  local gun = world.device("mortar").id
  local lists = mission and { [world] = calls.world(gun), [mission] = calls.mission(gun) }
    or { [fort] = calls.orders(fort.slot, gun) }
  for _ = 1, ROUNDS do
    for space, list in pairs(lists) do
      for _, call in ipairs(list) do
        space[call[1]](table.unpack(call, 2))
        if space == fort then fort.check(table.unpack(call)) end
      end
    end
  end
  data.spare = 0
  -- Plain instructions are counted only by the thousand, and a call at once.
  while world.tick() do data.spare = data.spare + 1 end
end)
