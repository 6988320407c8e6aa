-- With metal to spare, slot 1 reaches the top of its plan's branch and what that unlocks, and leaves the other branch.
local yard = require "yard"

yard.fund(1)

function on_start()
  mission.modify("target", 2, { ["devices.reactor.health"] = 1e6 })
end

local function has(kind) return world.count { slot = 1, kind = kind } > 0 end

timer.after(418, function()
  assert(has "deep_mine" or has "smelter", "no mine was upgraded")
  assert(has "arsenal" ~= has "institute", "it is at the top of no branch, or of both")
  assert(not (has "factory" or has "laboratory"), "it has a second branch")
  assert(has "incendiary" or has "cluster" or has "railgun" or has "gatling", "no weapon was upgraded")
  yard.pass()
end)
