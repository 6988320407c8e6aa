-- Draws what the architect intends, which only the viewer shows. Each cell is rubbed out as it is begun.
local grid = require "ai.architect.grid"
local outline = require "ai.architect.outline"

local CHALK <const> = "#dff3ff55"

local sketch = {}

---Runs in a coroutine.
function sketch.cells()
  for index, cell in ipairs(outline.cells) do
    if not (cell.step or cell.is_spare) then
      local corners = {}
      for _, node in ipairs(cell.corners) do
        if node then corners[#corners + 1] = { node.x, node.y } end
      end
      local drawing = { polygon = corners, width = 0.08, colour = CHALK, behind = true }
      fort.show("cell" .. grid.key(cell.column, cell.row), drawing)
    end
    if index % 32 == 0 then coroutine.yield() end
  end
end

---Writes over the top of the fort, or with no text, stops.
---@param text string?
function sketch.caption(text)
  local top = 0
  for _, cell in ipairs(outline.cells) do top = math.max(top, cell.row) end
  fort.show("caption", text and { text = text, at = grid.point(0, top + 4), size = 1.1, colour = "#dff3ffbb" })
end

events.on("slot_out", { slot = fort.slot }, function()
  for _, cell in ipairs(outline.cells) do fort.show("cell" .. grid.key(cell.column, cell.row)) end
  if outline.shape then fort.show("caption") end
end)

return sketch
