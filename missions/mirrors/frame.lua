-- The grid that mirrors hang in. It keeps them to corners and to their number, and mends any bar that is sold.
local story = require "story"

local frame = {}

local CELL, COLUMNS, ROWS = 3, 5, 4

---@type table<integer, boolean> by joint
local is_corner = {}
---@type table<integer, { from: number[], to: number[] }> by strut, which keeps its id when it becomes a mirror
local bars = {}
---@type integer[] oldest first
local mirrors = {}
local most = 0

---@param from number[]
---@param to number[]
local function add_bar(from, to)
  local made = assert(mission.grant(1, "build", "frame", from, to))
  bars[made.struts[1]] = { from = from, to = to }
  for _, joint in ipairs(made.joints) do is_corner[joint] = true end
end

---@param limit integer
local function keep_newest(limit)
  for index = #mirrors, 1, -1 do
    local strut = world.strut(mirrors[index])
    if not (strut and strut.material == "shield") then table.remove(mirrors, index) end
  end
  while #mirrors > limit do assert(mission.grant(1, "sell", table.remove(mirrors, 1))) end
end

---It needs no bracing, since each row is pinned to the wall and each column to the floor.
function frame.build()
  for y = CELL, ROWS * CELL, CELL do
    for x = CELL, COLUMNS * CELL, CELL do
      add_bar({ x, y - CELL }, { x, y })
      add_bar({ x - CELL, y }, { x, y })
    end
  end
end

---Takes every mirror down, and says how many may hang from now on.
---@param count integer
function frame.reset(count)
  keep_newest(0)
  most = count
  mission.objective("mirrors", count == 1 and "You have one mirror" or ("You have %d mirrors"):format(count))
end

events.on("started", { slot = 1, what = "shield" }, function(event)
  local strut = event.id and world.strut(event.id)
  if not strut then return end
  if is_corner[strut.from] and is_corner[strut.to] then
    mirrors[#mirrors + 1] = strut.id
    data.hung = data.hung + 1
    keep_newest(most)
  else
    assert(mission.grant(1, "sell", strut.id))
    story.say("brannoch", "Corner to corner, Engineer. I'll not have glass hanging by one nail.")
  end
end)

events.on("strut_destroyed", { slot = 1 }, function(gone)
  local bar = gone.id and bars[gone.id]
  if bar then add_bar(bar.from, bar.to) end
end)

return frame
