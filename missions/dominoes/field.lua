-- The span that stands now, and how it falls. Parts of a fort pass through one another, so the knocks are made here.
local pylon = require "pylon"
local task = require "task"

local field = {}

local LINE = 2
local STEP_SECONDS = 1 / 30
local LONGEST_FALL_SECONDS = 6
local TOUCHING, LYING = 1.5, 1.8
-- In radians a second: the first jolt, and the gain in each step until a pylon's own weight takes over.
local JOLT, URGE = 0.3, 0.03
local PAST_SAVING_DEGREES, UPROOTED_DEGREES = 10, 66
local KNOCK_TAKES = 0.7

---@type Pylon[]
local pylons = {}
---@type string[]
local buildings = {}

---@param point Point
---@param from Point
---@param to Point
---@return number
local function distance_to_line(point, from, to)
  local x, y = to.x - from.x, to.y - from.y
  local along = ((point.x - from.x) * x + (point.y - from.y) * y) / math.max(x * x + y * y, 0.01)
  along = math.max(0, math.min(1, along))
  return math.sqrt((from.x + along * x - point.x) ^ 2 + (from.y + along * y - point.y) ^ 2)
end

---Turns a pylon about its foot.
---@param one Pylon
---@param spin number radians a second to add, clockwise
---@param loss number the share of its present speed to take away
local function shove(one, spin, loss)
  local part = world.part(one.top[1])
  if not part then return end
  local mass, pushes = part.mass / #part.joints, {}
  for index, id in ipairs(part.joints) do
    local joint = assert(world.joint(id))
    local x, y = spin * (joint.y - one.foot.y) - loss * joint.vx, spin * (one.foot.x - joint.x) - loss * joint.vy
    pushes[index] = { id, { mass * x, mass * y } }
  end
  mission.push(pushes)
end

---@param id integer?
local function remove(id)
  if id and world.strut(id) then mission.destroy(id) end
end

---@param one Pylon
local function uproot(one)
  for _, ankle in ipairs(one.ankles) do remove(ankle) end
end

---@param at Point
local function clang(at)
  mission.effect("sparks", at, { size = 4 })
  mission.sound("hit_metal", { at = at })
end

---Draws the live wire between each two pylons that still stand.
local function string_wires()
  for index = 2, #pylons do
    local a, b = pylons[index - 1], pylons[index]
    local from, to = pylon.tip(a), pylon.tip(b)
    local line = {}
    for step = 0, 8 do
      local share = step / 8
      local sag = 4 * share * (1 - share)
      line[step + 1] = { from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share - sag }
    end
    local is_live = a.state == "standing" and b.state == "standing"
    mission.show("wire " .. index, is_live and { line = line, width = 0.08, colour = "#8fe3ff", behind = true } or nil)
  end
end

---@param one Pylon
---@param tip Point
---@return Pylon?
local function struck_by(one, tip)
  for _, other in ipairs(pylons) do
    if other.state == "standing" then
      local top = pylon.tip(other)
      if math.min(distance_to_line(tip, other.foot, top), distance_to_line(top, one.foot, tip)) < TOUCHING then
        return other
      end
    end
  end
end

---@param one Pylon
---@param tip Point
local function crush_buildings(one, tip)
  for _, name in ipairs(buildings) do
    local building = world.device(name)
    if building and distance_to_line(building, one.foot, tip) < TOUCHING then mission.destroy(name) end
  end
end

---@param one Pylon
---@param way integer
local function fall(one, way)
  for _ = 1, LONGEST_FALL_SECONDS // STEP_SECONDS do
    task.wait(STEP_SECONDS)
    local tip = pylon.tip(one)
    local tilt = math.deg(math.atan(way * (tip.x - one.foot.x), tip.y - one.foot.y))
    if tilt < PAST_SAVING_DEGREES then shove(one, way * URGE, 0) end
    if tilt > UPROOTED_DEGREES then uproot(one) end
    crush_buildings(one, tip)
    local other = struck_by(one, tip)
    if other then
      clang(tip)
      if not field.topple(other, way) then
        for strut in pairs(one.struts) do remove(strut) end
        break
      end
      shove(one, 0, KNOCK_TAKES)
    elseif tip.y < one.foot.y + LYING then
      mission.effect("smoke", tip, { size = 6 })
      mission.sound("hit_earth", { at = tip })
      break
    end
  end
  uproot(one)
  one.state = "down"
end

---@param one Pylon
---@param way integer 1 for right, and -1 for left
---@return boolean falls false if its guy holds it
function field.topple(one, way)
  if one.state ~= "standing" then return true end
  if pylon.is_held(one, way) then
    data.was_held = true
    mission.sound("creak", { at = one.foot })
    mission.show("held", { text = "Held!", on = one.guy, size = 1.6, colour = "#ffd84a", seconds = 4 })
    return false
  end
  one.state = "falling"
  mission.effect("lightning", pylon.tip(one), { to = one.foot })
  for _, prop in ipairs(one.props) do remove(prop) end
  remove(one.guy)
  string_wires()
  shove(one, way * JOLT, 0)
  task.spawn(fall, one, way)
  return true
end

---Clears away what is left of the last span, and builds one.
---@param span Span
function field.raise(span)
  for index = 2, #pylons do mission.show("wire " .. index) end
  pylons, buildings = {}, {}
  for _, device in ipairs(world.devices { slot = LINE }) do mission.grant(LINE, "sell", device.id) end
  for _, strut in ipairs(world.struts { slot = LINE }) do remove(strut.id) end
  for index, spec in ipairs(span.pylons) do pylons[index] = pylon.raise(spec, span.left) end
  for index, building in ipairs(span.buildings or {}) do
    local kind = building.kind
    buildings[index] = kind
    assert(mission.spawn(LINE, kind, { span.left + building.x, 0 }, kind))
    mission.show(kind, { text = world.rules(kind).title, on = kind, at = { 0, -2.8 }, size = 1.1 })
  end
  string_wires()
end

---@param state string
---@return integer
function field.count(state)
  local count = 0
  for _, one in ipairs(pylons) do count = count + (one.state == state and 1 or 0) end
  return count
end

---@param strut integer?
---@return Pylon?
function field.owner_of(strut)
  for _, one in ipairs(pylons) do
    if one.struts[strut] then return one end
  end
end

events.on("strut_destroyed", { slot = LINE }, function(gone)
  for _, one in ipairs(pylons) do
    if one.guy == gone.id and one.lean ~= 0 then field.topple(one, one.lean > 0 and 1 or -1) end
  end
end)

events.on("device_destroyed", { name = "winch", cause = "script" }, function()
  for _, hawser in ipairs(world.struts { kind = "hawser" }) do remove(hawser.id) end
end)

return field
