-- Turns a cell into struts. Each new joint gets two at once, so the fort is rigid at every step.
local blueprint = require "ai.blueprint"
local grid = require "ai.architect.grid"
local kinds = require "ai.kinds"

---A square of the lattice, or half of one.
---@class Cell
---@field column integer
---@field row integer
---@field corners (Node|false)[] rear foot, front foot, front head, rear head; a half lacks one
---@field overhang integer how many columns it lies from one that stands on the ground, or hangs from it
---@field needs Cell[] those that hold it up
---@field is_open true? shots must pass its bracing
---@field is_solid true? its bracing is to stop them
---@field is_spare true? it is built only when a device wants it
---@field step integer? the last of its steps, once the builder has them

---@alias Edge { [1]: Node, [2]: Node, is_diagonal: boolean }

local framing = {}

local drafted = {} ---@type table<integer, true> by the keys of their nodes: the struts that the builder has been given

---@param a Node
---@param b Node
---@return integer
local function key_of(a, b) return math.min(a.key, b.key) << 16 | math.max(a.key, b.key) end

---@param a Node
---@param b Node
---@return boolean
local function is_there(a, b)
  return drafted[key_of(a, b)] or a.joint ~= nil and b.joint ~= nil and world.strut_between(a.joint, b.joint) ~= nil
end

---@param corners (Node|false)[]
---@param prefers_rising boolean the diagonal from the rear foot to the front head
---@return integer[][] diagonals as pairs of corners, the better first
local function diagonals(corners, prefers_rising)
  if not (corners[1] and corners[3]) then return { { 2, 4 } } end
  if not (corners[2] and corners[4]) or is_there(corners[1], corners[3]) then return { { 1, 3 } } end
  if is_there(corners[2], corners[4]) then return { { 2, 4 } } end
  return prefers_rising and { { 1, 3 }, { 2, 4 } } or { { 2, 4 }, { 1, 3 } }
end

---@param corners (Node|false)[]
---@param diagonal integer[]
---@return Edge[] edges those that are not there yet
local function missing_edges(corners, diagonal)
  local edges = {}
  for _, pair in ipairs { { 1, 2 }, { 1, 4 }, { 2, 3 }, { 3, 4 }, diagonal } do
    local a, b = corners[pair[1]], corners[pair[2]]
    if a and b and not is_there(a, b) then edges[#edges + 1] = { a, b, is_diagonal = pair == diagonal } end
  end
  return edges
end

---The edges from a node to those that are fixed, pointing at it, if two of them can be built; the shorter first.
---@param node Node
---@param edges Edge[]
---@param is_made table<Node, true>
---@return Edge[]?
local function pin(node, edges, is_made)
  local pins = {}
  for _, edge in ipairs(edges) do
    local other = edge[1] == node and edge[2] or edge[2] == node and edge[1]
    if other and (is_made[other] or other.footing) then
      pins[#pins + 1] = { other, node, is_diagonal = edge.is_diagonal }
    end
  end
  table.sort(pins, function(a, b) return grid.distance(a[1], node) < grid.distance(b[1], node) end)
  for index, edge in ipairs(pins) do
    if not grid.can_join(edge[1], node, index > 1 and is_made[edge[1]] ~= nil) then return nil end
  end
  return pins[2] and pins or nil
end

---@param corners (Node|false)[]
---@param edges Edge[]
---@param is_made table<Node, true> it is added to
---@return Edge[]? edges in the order to build them
local function put_in_order(corners, edges, is_made)
  local ordered, is_done = {}, {}
  ---@param edge Edge
  local function take(edge)
    ordered[#ordered + 1] = edge
    is_done[key_of(edge[1], edge[2])] = true
    is_made[edge[1]], is_made[edge[2]] = true, true
  end
  for _, edge in ipairs(edges) do
    local a, b = edge[1], edge[2]
    -- The ground is as rigid as a strut, so one that cannot be laid along it is not missed.
    if a.footing and b.footing and grid.can_join(a, b, is_made[a] and is_made[b] or false) then take(edge) end
  end
  -- Twice round, as one corner may have to wait for the next.
  for index = 1, 8 do
    local node = corners[(index - 1) % 4 + 1]
    local is_loose = node and not (is_made[node] or node.footing)
    for _, edge in ipairs(is_loose and pin(node --[[@as Node]], edges, is_made) or {}) do take(edge) end
  end
  for _, edge in ipairs(edges) do
    local a, b = edge[1], edge[2]
    if not (is_done[key_of(a, b)] or a.footing and b.footing) then
      local is_fixed = (is_made[a] or a.footing) and (is_made[b] or b.footing)
      if not (is_fixed and grid.can_join(a, b, is_made[a] and is_made[b] or false)) then return nil end
      take(is_made[a] and edge or { b, a, is_diagonal = edge.is_diagonal })
    end
  end
  return ordered
end

---The struts that would make a cell, if any can.
---@param cell Cell
---@return Edge[]?
function framing.of(cell)
  for _, diagonal in ipairs(diagonals(cell.corners, (cell.column + cell.row) % 2 == 0)) do
    local is_made = {}
    for _, holder in ipairs { cell, table.unpack(cell.needs) } do
      for _, node in ipairs(holder.corners) do
        if node and (node.made or holder ~= cell and not node.footing) then is_made[node] = true end
      end
    end
    local edges = put_in_order(cell.corners, missing_edges(cell.corners, diagonal), is_made)
    if edges then return edges end
  end
end

---@param material string
---@param a Node
---@param b Node
local function give(material, a, b)
  blueprint.add(material, a, b)
  drafted[key_of(a, b)], a.made, b.made = true, true, true
end

---Gives the builder a cell, after those that hold it up.
---@param cell Cell
---@return boolean given now or before; false if it turns out that it cannot be built
function framing.release(cell)
  if cell.step then return true end
  for _, holder in ipairs(cell.needs) do
    if not framing.release(holder) then return false end
  end
  local edges, frame = framing.of(cell), kinds.material("frame")
  if not (edges and frame) then return false end
  local is_half = not (cell.corners[1] and cell.corners[2] and cell.corners[3] and cell.corners[4])
  local brace = (cell.is_open or not (cell.is_solid or is_half)) and kinds.material("brace") or frame
  for _, edge in ipairs(edges) do give(edge.is_diagonal and brace or frame, edge[1], edge[2]) end
  cell.step = blueprint.length
  fort.show("cell" .. grid.key(cell.column, cell.row))
  return true
end

---Gives the builder a cell's second diagonal, which stops shots.
---@param cell Cell
---@return boolean given
function framing.cross(cell)
  local corners, frame = cell.corners, kinds.material("frame")
  if not (frame and cell.step) or cell.is_open then return false end
  for first = 1, 2 do
    local a, b = corners[first], corners[first + 2]
    if a and b and a.made and b.made and not is_there(a, b) and grid.can_join(a, b, true) then
      give(frame, a, b)
      return true
    end
  end
  return false
end

---The strut along one side of a cell, if it stands.
---@param cell Cell
---@param side "floor"|"front"|"roof"|"rear"
---@return Strut?
function framing.wall(cell, side)
  local first = ({ floor = 1, front = 2, roof = 3, rear = 4 })[side]
  local a, b = cell.corners[first], cell.corners[first % 4 + 1]
  local from, to = a and blueprint.joint_at(a), b and blueprint.joint_at(b)
  return from and to and world.strut_between(from.id, to.id) or nil
end

return framing
