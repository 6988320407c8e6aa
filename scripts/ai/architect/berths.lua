-- Where each device goes: guns behind doors, artillery and turbines on the decks, and the rest deep inside.
-- A berth at which a device has been lost is thought the worse of, so the next one goes elsewhere.
local arcs = require "ai.architect.arcs"
local build = require "ai.build"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local framing = require "ai.architect.framing"
local grid = require "ai.architect.grid"
local hands = require "ai.hands"
local kinds = require "ai.kinds"
local locks = require "ai.locks"
local outline = require "ai.architect.outline"
local skill = require "ai.skill"

---@class Berth: Point the middle of its floor
---@field cell Cell
---@field side "floor"|"roof" which of the cell's struts that is
---@field doors Cell[]? for a port: the cells that its shots leave through
---@field facing "front"|"rear"|nil and by which walls
---@field screens Berth? the port whose gun is behind it
---@field cover number the cells between it and the enemy, and half of those above
---@field losses integer?
---@field reaches table<string, boolean>? by kind of weapon, once that has been worked out

---Of a floor, as rise over run.
local STEEPEST <const> = 0.2
---Of searches and of arcs together, which keeps each tick short.
local WORK_A_TICK <const> = 5
local LEAST_WIND <const> = 0.18
---What a berth is marked down by for each device that was lost there. Scores are mostly in cells of cover.
local LOSS <const> = 2.5

local berths = {}

local all = {} ---@type Berth[]
local fears_missiles = false
local foe = nil ---@type integer? whom the arcs were worked out for

local worked_at, work = -1, 0

---@return boolean allowed there is time in this tick for one more piece of work
local function has_time()
  if worked_at ~= world.tick() then worked_at, work = world.tick(), 0 end
  work = work + 1
  return work <= WORK_A_TICK
end

---@param cell Cell
---@param side "floor"|"roof"
---@return Berth?
local function berth_on(cell, side)
  local a, b = cell.corners[side == "floor" and 1 or 4], cell.corners[side == "floor" and 2 or 3]
  if not (a and b) or math.abs(a.y - b.y) > STEEPEST * math.abs(a.x - b.x) then return nil end
  local berth = { x = (a.x + b.x) / 2, y = (a.y + b.y) / 2, cell = cell, side = side, cover = 0 }
  local ore = world.free_ore(fort.slot, berth)
  local overhead = world.ray({ berth.x, berth.y + 0.4 }, { berth.x, berth.y + 1.4 }, fort.slot)
  if overhead or ore and grid.distance(ore, berth) < 1.8 then return nil end
  local row = cell.row + (side == "roof" and 1 or 0)
  local outwards = outline.shape.is_double and cell.column < 0 and -1 or 1
  for away = 1, 12 do
    if outline.cell(cell.column + away * outwards, row) then berth.cover = berth.cover + 1 end
    if outline.cell(cell.column, row + away) then berth.cover = berth.cover + 0.5 end
  end
  return berth
end

---Makes a port of a berth at the face of the fort or, for a gallery, of the one behind it.
---@param face Berth
---@param inner Berth?
---@param facing "front"|"rear"
local function make_port(face, inner, facing)
  local port = inner or face
  port.doors, port.facing = { port.cell, inner and face.cell }, facing
  face.cell.is_open, port.cell.is_open, face.screens = true, true, inner
end

---Finds them in the finished outline.
---@param has_galleries boolean its guns stand a cell back, behind a screen and two doors
function berths.lay_out(has_galleries)
  local inside = {}
  for index, cell in ipairs(outline.cells) do
    inside[cell] = outline.is_whole(cell) and berth_on(cell, "floor") or nil
    all[#all + 1] = inside[cell]
    all[#all + 1] = not outline.cell(cell.column, cell.row + 1) and berth_on(cell, "roof") or nil
    if index % 16 == 0 then coroutine.yield() end
  end
  -- With no way to open a wall, its guns stand on the decks.
  if world.locked(fort.slot, "convert") or not locks.opening() then return end
  coroutine.yield()
  for _, cell in ipairs(outline.cells) do
    local outwards = cell.column < 0 and outline.shape.is_double and -1 or 1
    local is_face = inside[cell] and cell.row >= outline.shape.sill
    for away = 1, 6 do is_face = is_face and not outline.cell(cell.column + away * outwards, cell.row) end
    local inner = has_galleries and inside[outline.cell(cell.column - outwards, cell.row) or false] or nil
    -- The reactor's own walls are not opened.
    if inner and math.abs(inner.cell.column + 0.5) < 2 and inner.cell.row < 3 then inner = nil end
    if is_face and not (inside[cell].doors or inner and inner.doors) then
      make_port(inside[cell], inner, outwards > 0 and "front" or "rear")
    end
  end
end

---@param berth Berth
---@param entry Entry
---@return number share of its full rate that a turbine would give once the fort is finished
local function wind_at(berth, entry)
  local hub = { x = berth.x, y = berth.y + entry.height }
  local column, row = grid.cell_at(hub.x, hub.y)
  local open = 1
  for _, outwards in ipairs { -1, 1 } do
    for away = 1, 5 do
      local cell = outline.cell(column + away * outwards, row)
      if cell then
        open = open - (cell.step and 0 or 0.5)
        break
      end
    end
  end
  return world.wind(hub) * open
end

---@param berth Berth
---@return number cells from the reactor
local function from_reactor(berth) return grid.distance(berth, grid.point(0, 0.6)) / grid.pitch end

---@param berth Berth
---@param entry Entry
---@param taken table<Berth, Device> what stands in each berth
---@return number|false|nil score
local function score_inside(berth, entry, taken)
  local cell = berth.cell
  if entry.use == "screen" then
    if berth.screens then return taken[berth.screens] and 20 end
    local is_before = (cell.column > 0 or outline.shape.is_double) and (cell.row == 0 or cell.row == 1)
    return is_before and not berth.doors and 10 - from_reactor(berth) + 0.3 * cell.row
  end
  if entry.need == "line" then
    -- The lower ports are kept for heavy weapons, which a fall would end.
    return berth.doors and 10 + (entry.use == "heavy" and #berth.doors - 0.3 * cell.row or 0.3 * cell.row)
  end
  if entry.need ~= "shelter" or berth.screens then return false end
  if entry.wards then return -from_reactor(berth) - (berth.doors and 20 or 0) end
  local score = math.min(berth.cover, 8) - 0.3 * math.max(cell.row, 0) - cell.overhang - (berth.doors and 20 or 0)
  if entry.explodes then score = score - 3 * math.max(3 - from_reactor(berth), 0) end
  return score - (cell.column >= 0 and 3 or 0) - (cell.is_spare and 2 or 0)
end

---@param berth Berth
---@param entry Entry
---@return number|false score
local function score_on_deck(berth, entry)
  local cell = berth.cell
  if entry.need == "wind" then
    local wind = wind_at(berth, entry)
    return wind > LEAST_WIND and 12 * wind - 0.15 * cell.column
  end
  -- Missiles come in low from the front, where a guard in the lee of the fort would not see them.
  if entry.role == "guard" and fears_missiles then return 0.4 * (cell.row + cell.column) end
  if entry.role == "guard" then
    return 3 * math.min(berth.cover, 1) - 0.5 * math.abs(cell.column - 1) + 0.1 * cell.row
  end
  if entry.need == "sky" then return math.min(berth.cover, 5) - 0.2 * cell.row - 0.15 * math.abs(cell.column + 3) end
  if entry.need == "line" then return 0.2 * cell.row end
  return entry.use ~= "screen" and berth.cover - 30
end

---@return table<Berth, Device>
local function occupants()
  local by_key, found = {}, {}
  for _, device in ipairs(world.devices { slot = fort.slot }) do
    by_key[grid.key(grid.cell_at(device.x, device.y - catalog.of(device.kind).height + 0.3))] = device
  end
  for _, berth in ipairs(all) do found[berth] = by_key[grid.key(grid.cell_at(berth.x, berth.y + 0.3))] end
  return found
end

---@param berth Berth
---@param taken table<Berth, Device>
---@return number penalty for the devices in the open that one shell would take with it
local function crowding(berth, taken)
  local penalty = 0
  for other in pairs(taken) do
    if other.side == "roof" and grid.distance(other, berth) < 3 then penalty = penalty + 3 end
  end
  return penalty
end

---@param kind string
---@return Berth[] free the best first
local function ranked(kind)
  local entry = catalog.of(kind)
  local taken = occupants()
  local free, scores = {}, {}
  for index, berth in ipairs(all) do
    local is_free = not taken[berth] and not (berth.reaches and berth.reaches[kind] == false)
    local score = is_free and (berth.side == "roof" and score_on_deck or score_inside)(berth, entry, taken)
    if score then
      free[#free + 1] = berth
      if skill.galleries and berth.side == "roof" then score = score - crowding(berth, taken) end
      scores[berth] = score - LOSS * (berth.losses or 0) + (berth.cell.step and 0.7 or 0) - index / 10000
    end
  end
  table.sort(free, function(a, b) return scores[a] > scores[b] end)
  return free
end

---Goes through the free berths that suit a kind, best first, until `take` gives an answer.
---@generic T
---@param kind string
---@param take fun(berth: Berth): T?
---@return T|"thinking"|nil answer `thinking` if it has more to work out than one tick allows
function berths.search(kind, take)
  if not has_time() then return "thinking" end
  local role, foes = catalog.of(kind).role, enemy.slots()
  if foe ~= foes[1] then
    for _, berth in ipairs(all) do berth.reaches = nil end
    foe = foes[1]
  end
  fears_missiles = role == "guard" and foe ~= nil and catalog.armed("missile", foe) > 0
  local needs_an_arc = foe and role and role ~= "guard"
  for _, berth in ipairs(ranked(kind)) do
    if needs_an_arc and not (berth.reaches and berth.reaches[kind]) then
      if not has_time() then return "thinking" end
      berth.reaches = berth.reaches or {}
      berth.reaches[kind] = arcs.reach(kind, berth, foes[1]) or foes[2] ~= nil and arcs.reach(kind, berth, foes[2])
    end
    local answer = (not needs_an_arc or berth.reaches[kind]) and take(berth)
    if answer then return answer end
  end
end

---Finds a floor for a device, and has it built if need be.
---@param kind string
---@return Point? at
---@return integer? floor
---@return string? reason `thinking` or `building` while it is on its way to one
function berths.find(kind)
  local at, floor
  local answer = berths.search(kind, function(berth)
    local cell = berth.doors and berth.doors[#berth.doors] or berth.cell
    if build.is_strained and not (berth.cell.corners[1] and berth.cell.corners[1].footing) then return nil end
    if not (framing.release(berth.cell) and framing.release(cell)) then return nil end
    if math.max(cell.step, berth.cell.step) >= build.next then return "building" end
    local strut = framing.wall(berth.cell, berth.side)
    if not strut or grid.distance(strut, berth) > 0.8 then return nil end
    local frame = not strut.floor and not world.rules(strut.material).carries and kinds.material("frame")
    if frame then hands.give("convert", frame, strut.id) end
    local cost, refusal = fort.quote("place", kind, strut, strut.id)
    if cost then at, floor = { x = strut.x, y = strut.y }, strut.id end
    return cost and "found" or (refusal == "no_tech" or refusal == "locked") and refusal or nil
  end)
  return at, floor, answer or "no_site"
end

---Puts a door in the first wall that still stands across a gun's port. While the gun is being built under an enemy's
---beam, the outermost is a mirror instead.
---@return boolean done
function berths.hang_a_door()
  local door = locks.opening()
  local mirror = skill.answers and foe and catalog.armed("beam", foe) > 0 and kinds.material("mirror")
  if not door then return false end
  for berth, device in pairs(occupants()) do
    for index, cell in ipairs(catalog.of(device.kind).need == "line" and berth.doors or {}) do
      local wall = framing.wall(cell, berth.facing)
      local is_sheltered = index == #berth.doors and not device.finished and catalog.is_heavy(device.kind)
      local wanted = is_sheltered and mirror or door
      if wall and wall.material ~= wanted and hands.give("convert", wanted, wall.id) then return true end
    end
  end
  return false
end

events.on("device_destroyed", { slot = fort.slot }, function(event)
  if event.cause == "sold" then return end
  for _, berth in ipairs(all) do
    local is_here = math.abs(berth.x - event.x) < 1 and math.abs(berth.y + catalog.of(event.what).height - event.y) < 1
    if is_here then berth.losses = (berth.losses or 0) + 1 end
  end
end)

return berths
