-- Fills a profile with cells that will stand. It runs in a coroutine, and yields between columns.
local framing = require "ai.architect.framing"
local grid = require "ai.architect.grid"
local profile = require "ai.architect.profile"
local skill = require "ai.skill"

---A fort of the usual size has at least this many cells, if its site has room.
local LEAST_CELLS <const> = 40
local MOST_ENLARGEMENTS <const> = 4
---A column that overhangs is taken to weigh this much with its devices, in kilograms, besides its own struts.
local COLUMN_LOAD <const> = 1000
local STRUT_ENDS_A_COLUMN <const> = 36

local outline = {
  cells = {}, ---@type Cell[] from the reactor outwards
  shape = nil, ---@type Profile
}

local by_key = {} ---@type table<integer, Cell>

---@param column integer
---@param row integer
---@return Cell?
function outline.cell(column, row) return by_key[grid.key(column, row)] end

---Whether a floor is that of a cell, or its roof.
---@param floor Point
---@return boolean
function outline.has_floor(floor)
  local column, row = grid.cell_at(floor.x, floor.y + 0.5)
  return outline.cell(column, row) ~= nil or outline.cell(column, row - 1) ~= nil
end

---@param cell Cell?
---@return boolean
function outline.is_whole(cell)
  return cell and cell.corners[1] and cell.corners[2] and cell.corners[3] and cell.corners[4] and true or false
end

---@return integer columns how far its frame can be trusted to overhang
local function longest_overhang()
  local frame = world.rules(grid.frame, fort.slot)
  local weight = (COLUMN_LOAD + STRUT_ENDS_A_COLUMN * frame.mass) * world.rules("physics").gravity
  return math.min(math.floor(0.6 * frame.strength / math.max(weight, 1)), 2)
end

---The neighbours that could hold a cell up, without its overhanging more than `most`.
---@param column integer
---@param row integer
---@param most integer
---@return { cell: Cell?, overhang: integer }[] supports with no cell for the ground itself
local function supports(column, row, most)
  local found, inwards = { { overhang = 0 } }, column < 0 and 1 or -1
  for _, step in ipairs { { 0, -1 }, { 0, 1 }, { inwards, 0 }, { -inwards, 0 } } do
    local cell = outline.cell(column + step[1], row + step[2])
    local overhang = cell and cell.overhang + math.abs(step[1])
    if overhang and overhang <= most then found[#found + 1] = { cell = cell, overhang = overhang } end
  end
  return found
end

---@param corners (Node|false)[]
---@param holder Cell?
---@return boolean held two of its corners are the holder's, or with no holder, are footings; or it stands already
local function is_held(corners, holder)
  local count, fixed, joints = 0, 0, 0
  for index, node in ipairs(corners) do
    count = count + (node and 1 or 0)
    joints = joints + (node and node.joint and 1 or 0)
    local held = holder and holder.corners
    local is_shared = held and (held[index % 4 + 1] == node or held[(index - 2) % 4 + 1] == node)
    if node and (is_shared or not holder and node.footing) then fixed = fixed + 1 end
  end
  return count >= 3 and (fixed >= 2 or joints == count)
end

---Adds the cell if it can be framed: whole, or else less a corner.
---@param column integer
---@param row integer
---@param most integer the greatest overhang
---@param cut integer? a corner to leave off, for a slope
---@return Cell?
local function add(column, row, most, cut)
  local nodes = {
    grid.node(column, row), grid.node(column + 1, row), grid.node(column + 1, row + 1), grid.node(column, row + 1),
  }
  local is_whole = nodes[1] and nodes[2] and nodes[3] and nodes[4]
  for _, lacking in ipairs(cut and { cut } or is_whole and { 0, 1, 2 } or { 0 }) do
    local corners = {}
    for index, node in ipairs(nodes) do corners[index] = index ~= lacking and node end
    for _, support in ipairs(supports(column, row, most)) do
      if is_held(corners, support.cell) then
        local cell = { column = column, row = row, corners = corners, overhang = support.overhang }
        cell.needs = { support.cell }
        -- An overhang is built to its full depth from the inside out, so that no one storey bears it all.
        local inner = cell.overhang > 0 and outline.cell(column + (column < 0 and 1 or -1), row)
        if inner and inner ~= support.cell then cell.needs[2] = inner end
        if framing.of(cell) then
          outline.cells[#outline.cells + 1], by_key[grid.key(column, row)] = cell, cell
          return cell
        end
      end
    end
  end
end

---Adds what it can of one column, upwards and then downwards.
---@param column integer
---@param most integer
local function fill_column(column, most)
  local shape = outline.shape
  if not shape.height[column] then return end
  local low, high = shape.depth[column], shape.height[column] - 1
  for _, rows in ipairs { { low, high, 1 }, { high, low, -1 } } do
    for row = rows[1], rows[2], rows[3] do
      local cell = not outline.cell(column, row) and add(column, row, most)
      if cell then cell.is_spare = column < shape.spare or nil end
    end
    coroutine.yield()
  end
end

---@param overhang integer
local function fill(overhang)
  for most = 0, overhang do
    for column = 0, math.max(outline.shape.last, -outline.shape.first) do
      fill_column(column, most)
      fill_column(-1 - column, most)
    end
  end
end

---Leaves room for three ports where a roof or the zone has kept the front low.
local function lower_the_sill()
  local top = -math.huge
  for _, cell in ipairs(outline.cells) do
    if cell.column > 0 and outline.is_whole(cell) then top = math.max(top, cell.row) end
  end
  outline.shape.sill = math.min(outline.shape.sill, top - 2)
end

---Slopes the foot of the front, and some of the steps at the back.
---@param style Style
---@param overhang integer
local function slope(style, overhang)
  for index = 1, #outline.cells do
    local cell = outline.cells[index]
    local outwards = cell.column < 0 and -1 or 1
    local column, row = cell.column + outwards, cell.row
    local is_step = outline.is_whole(cell) and not outline.cell(column, row)
      and (outline.is_whole(outline.cell(column, row - 1)) or cell.corners[outwards > 0 and 2 or 1].footing)
    local is_front = outwards > 0 or outline.shape.is_double
    local is_wanted = is_front and row < outline.shape.sill or not is_front and math.random() < style.gables
    if is_step and is_wanted and not cell.is_spare then add(column, row, overhang, outwards > 0 and 3 or 4) end
    if index % 16 == 0 then coroutine.yield() end
  end
end

---@param cell Cell
---@return number rank low for those that cover the reactor soonest
local function urgency(cell)
  local ahead = cell.column + 0.5
  local across = (ahead > 0 or outline.shape.is_double) and math.abs(ahead) or 1.6 * -ahead
  return across + 1.1 * math.abs(cell.row - 0.4) + cell.column / 1000 + cell.row / 100000
end

---@param style Style
---@param size number 1 for a fort of the usual size
function outline.draw(style, size)
  outline.shape = profile.draw(style, size)
  local overhang, used = longest_overhang(), {}
  fill(overhang)
  for _ = 1, MOST_ENLARGEMENTS do
    local count = 0
    for _, cell in ipairs(outline.cells) do count = count + (cell.is_spare and 0 or 1) end
    if count >= LEAST_CELLS * size then break end
    profile.enlarge(outline.shape)
    coroutine.yield()
    fill(overhang)
  end
  lower_the_sill()
  slope(style, overhang)
  coroutine.yield()
  table.sort(outline.cells, function(a, b) return urgency(a) < urgency(b) end)
  for _, cell in ipairs(outline.cells) do
    local is_cover = cell.column >= -2 or outline.shape.is_double
    cell.is_solid = is_cover and (skill.galleries or math.random() < style.solid) or nil
    for _, node in ipairs(cell.corners) do
      if node then used[node] = true end
    end
  end
  grid.keep_only(used)
end

return outline
