-- Two blocks of over 700 struts each, one of them shelled.
local digest = require "digest"

digest.watch(5)

local function block(slot, left, y)
  for column = 0, 29 do
    local x = left + column * 2
    local floor = assert(mission.grant(slot, "build", "timber", { x, y }, { x + 2, y })).struts[1]
    for storey = 1, 8 do
      assert(mission.grant(slot, "box", "timber", floor, { 0, 2 }, "backing"))
      floor = assert(world.ray({ x + 1, y + storey * 2 + 0.5 }, { x + 1, y + storey * 2 - 0.5 })).id
    end
  end
end

function on_start()
  block(1, 105, 0)
  block(2, 105, 20)
end

timer.every(1.5, function()
  local at = { x = { 105, 155 }, y = { 0, 3 } }
  mission.volley { weapon = "cannon", from = { x = { 170, 180 }, y = { 2, 8 } }, at = at, count = 3 }
end)
