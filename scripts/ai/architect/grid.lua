-- The lattice that a fort is drawn on. Columns count from the reactor towards the enemy, and rows upwards.
-- A node near the ground or a ceiling is moved onto it, and one near a joint that is there already is that joint.
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local kinds = require "ai.kinds"

---@class Node: Point
---@field key integer
---@field footing true?
---@field joint integer? the one that was there
---@field made true? it stands, or the builder has been given it

local LARGEST_PITCH <const> = 2
---Struts are kept this far inside their limits of length, for sag.
local MARGIN <const> = 0.04

local grid = {
  frame = nil, ---@type string the material that it was laid for
  pitch = LARGEST_PITCH, -- the side of a cell
  side = 1,              -- 1 if its columns count to the right, and -1 if to the left
  x = 0, y = 0,          -- of node 0, 0
}

local nodes = {} ---@type table<integer, Node|false>
local shortest, longest, longest_link = 0, 0, 0

---@param column integer
---@param row integer
---@return integer
function grid.key(column, row) return (column + 128) * 256 + row + 128 end

---Lays it through the floor of the reactor, to fit this material.
---@param material string
function grid.lay(material)
  local own = world.slot(fort.slot)
  local rules = world.rules(material, fort.slot)
  local foe = enemy.slots()[1]
  local reactor = kinds.reactor(fort.slot)
  local floor = reactor and reactor.strut and world.strut(reactor.strut)
  grid.frame = material
  shortest = world.rules("building", fort.slot).min_length + MARGIN
  longest, longest_link = rules.max_length - MARGIN, rules.max_link - MARGIN
  grid.pitch = math.max(math.min(LARGEST_PITCH, longest, longest_link / 1.42), 1)
  grid.side = not foe and own.facing or world.slot(foe).origin.x > own.origin.x and 1 or -1
  grid.x, grid.y = own.origin.x, own.origin.y
  if floor then
    local corner = world.joint(floor.from) --[[@as Joint]]
    grid.x, grid.y = corner.x + grid.pitch * math.floor((floor.x - corner.x) / grid.pitch + 0.5), floor.y
  end
end

---@param column number
---@param row number
---@return Point
function grid.point(column, row)
  return { x = grid.x + column * grid.pitch * grid.side, y = grid.y + row * grid.pitch }
end

---@param x number
---@param y number
---@return integer column
---@return integer row
function grid.cell_at(x, y)
  return math.floor((x - grid.x) * grid.side / grid.pitch), math.floor((y - grid.y) / grid.pitch)
end

---@param point Point
---@return boolean taken the fort has something there that is not on the lattice
local function is_taken(point)
  local reach = grid.pitch * 0.55
  local region = { x = { point.x - reach, point.x + reach }, y = { point.y - reach, point.y + reach } }
  if world.count { slot = fort.slot, kind = "strut", region = region } > 0 then return true end
  for _, device in ipairs(world.devices { slot = fort.slot, region = region }) do
    if catalog.of(device.kind).vital then return true end
  end
  return false
end

---Asks the game about a strut from this point, which tells rock, the zone's edge and ground that takes no footings.
---@param point Point
---@param is_footing boolean
---@return boolean
local function takes_a_joint(point, is_footing)
  if not is_footing then return select(2, fort.quote("build", grid.frame, point, point)) == "unsupported" end
  for _, rise in ipairs { 1, -1 } do
    local cost, refusal = fort.quote("build", grid.frame, point, { point.x, point.y + rise * (shortest + 0.3) })
    if cost or refusal == "overlaps" or refusal == "crowded" then return true end
  end
  return false
end

---@param column integer
---@param row integer
---@return Node|false
local function survey(column, row)
  local point, key, pitch = grid.point(column, row), grid.key(column, row), grid.pitch
  local ground = world.ground { x = point.x, y = point.y + 0.55 * pitch }
  local footing = ground and ground.y > point.y - 0.45 * pitch and ground or world.footing(point)
  point = footing or point
  local joint = world.joint_near(fort.slot, point, 0.3 * pitch)
  if joint and not joint.loose then
    return { key = key, x = joint.x, y = joint.y, footing = joint.footing or nil, joint = joint.id, made = true }
  end
  local zone = world.slot(fort.slot).zone
  local is_inside = point.x > zone.x[1] + 0.15 and point.x < zone.x[2] - 0.15
    and point.y > zone.y[1] + 0.15 and point.y < zone.y[2] - 0.15
  if not is_inside or is_taken(point) or not takes_a_joint(point, footing ~= nil) then return false end
  return { key = key, x = point.x, y = point.y, footing = footing and true }
end

---@param column integer
---@param row integer
---@return Node|false node false where there can be no joint
function grid.node(column, row)
  local key = grid.key(column, row)
  if nodes[key] == nil then nodes[key] = survey(column, row) end
  return nodes[key]
end

---Forgets every node but these.
---@param used table<Node, true>
function grid.keep_only(used)
  for key, node in pairs(nodes) do nodes[key] = used[node] and node or nil end
end

---@param a Point
---@param b Point
---@return number
function grid.distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

---Whether a strut can join two nodes.
---@param a Node
---@param b Node
---@param is_link boolean both are joints by then, so that it may be longer
---@return boolean
function grid.can_join(a, b, is_link)
  local length = grid.distance(a, b)
  if length < shortest or length > (is_link and longest_link or longest) then return false end
  if a.footing and b.footing then return select(2, fort.quote("build", grid.frame, a, b)) ~= "in_ground" end
  -- Short of each footing, which is in the ground.
  local dx, dy = (b.x - a.x) / length * 0.3, (b.y - a.y) / length * 0.3
  local from, to = a.footing and { a.x + dx, a.y + dy } or a, b.footing and { b.x - dx, b.y - dy } or b
  -- From the air, as a ray that starts in rock does not meet it.
  if a.footing then from, to = to, from end
  local hit = world.ray(from, to, fort.slot)
  return not hit or hit.kind == "device"
end

return grid
