-- Builds a pylon: a lattice that balances on one footing, between two props. Take those away and it is a domino.
local pylon = {}

local LINE = 2
local STOREY, HALF_WIDTH, PROP_SPREAD = 3, 1, 2.2

---@class PylonSpec
---@field x number
---@field height number A whole number of storeys.
---@field lean? number Degrees to the right. Such a pylon falls when its guy goes.
---@field guy? { to: number[], from: number?, material: string? } Tied `from` this height, or else at the top.

---@class Pylon
---@field foot Point
---@field top integer[] Its two highest joints.
---@field props integer[]
---@field ankles integer[] The two struts that meet at its footing.
---@field struts table<integer, boolean>
---@field lean number
---@field guy? integer
---@field guy_side? integer 1 if it is pegged to the right, and -1 if to the left.
---@field state "standing"|"falling"|"down"

---@param material string
---@param from integer|number[]
---@param to integer|number[]
---@return integer strut, integer joint at the far end
local function build(material, from, to)
  local made = assert(mission.grant(LINE, "build", material, from, to))
  return made.struts[1], made.joints[2]
end

---@param spec PylonSpec
---@param left number the map's x that the spec is measured from
---@return Pylon
function pylon.raise(spec, left)
  local foot, lean = { x = left + spec.x, y = 0 }, spec.lean or 0
  local sin, cos = math.sin(math.rad(lean)), math.cos(math.rad(lean))
  ---@type Pylon
  local self = { foot = foot, top = {}, props = {}, ankles = {}, struts = {}, lean = lean, state = "standing" }

  ---@param side integer
  ---@param up number
  ---@return number[]
  local function corner(side, up)
    return { foot.x + side * HALF_WIDTH * cos + up * sin, foot.y + up * cos - side * HALF_WIDTH * sin }
  end

  ---@param material string
  ---@param from number[]
  ---@param to number[]
  ---@return integer joint
  local function add(material, from, to)
    local strut, joint = build(material, from, to)
    self.struts[strut] = true
    return joint
  end

  for index, side in ipairs { -1, 1 } do
    self.ankles[index] = build("lattice", { foot.x, foot.y }, corner(side, STOREY))
    self.props[index] = build("lattice", { foot.x + side * PROP_SPREAD, foot.y }, corner(side, STOREY))
  end
  add("lattice", corner(-1, STOREY), corner(1, STOREY))
  for up = 2 * STOREY, spec.height, STOREY do
    -- Only the head is solid, so a shot passes through the rest to reach the pylons behind.
    local material, slant = up == spec.height and "armour" or "lattice", up % 2 == 0 and 1 or -1
    self.top[1] = add(material, corner(-1, up - STOREY), corner(-1, up))
    self.top[2] = add(material, corner(1, up - STOREY), corner(1, up))
    add(material, corner(-slant, up - STOREY), corner(slant, up))
    add(material, corner(-1, up), corner(1, up))
  end

  local guy = spec.guy
  if guy then
    local side = guy.to[1] > spec.x and 1 or -1
    self.guy_side = side
    self.guy = build(guy.material or "rope", corner(side, guy.from or spec.height), { left + guy.to[1], guy.to[2] })
  end
  return self
end

---@param self Pylon
---@return Point
function pylon.tip(self)
  local a, b = world.joint(self.top[1]), world.joint(self.top[2])
  return a and b and { x = (a.x + b.x) / 2, y = (a.y + b.y) / 2 } or self.foot
end

---Whether its guy keeps it from falling one way. A rope only pulls, so it must be pegged on the other side.
---@param self Pylon
---@param way integer 1 for right, and -1 for left
---@return boolean
function pylon.is_held(self, way)
  return self.guy ~= nil and self.guy_side == -way and world.stands(self.guy)
end

return pylon
