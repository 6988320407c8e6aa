-- What the AI needs to know of each device. It goes by the rules, so a mission's own weapons are used like the rest.

---@alias Role "guard"|"sniper"|"lob"|"missile"|"gun"|"beam"

---@class Entry
---@field role Role? for a weapon
---@field shot Cost? what a weapon's volley costs
---@field needs string? the device that unlocks it
---@field vital true?
---@field on_ore true?
---@field metal number
---@field height number of its centre, above its floor

local catalog = {}

local known = {}

---@param weapon table
---@return Role
local function role_of(weapon)
  if weapon.guards > 0 then return "guard" end
  if weapon.behaviour == "bullet" then return "sniper" end
  if weapon.behaviour == "shell" then return weapon.min_angle > 10 and "lob" or "gun" end
  return weapon.behaviour
end

---@param weapon table
---@return Cost
local function shot_cost(weapon)
  local share = world.rules("battle").free_building and 0 or 1
  return { metal = weapon.shot_metal * share, energy = weapon.shot_energy * share }
end

---@param kind string a device or a weapon
---@return Entry
function catalog.of(kind)
  if not known[kind] then
    local rules = world.rules(kind)
    known[kind] = {
      role = rules.weapon and role_of(rules.weapon),
      shot = rules.weapon and shot_cost(rules.weapon),
      needs = rules.needs ~= "" and rules.needs or nil,
      vital = rules.vital or nil,
      on_ore = rules.on_ore or nil,
      metal = rules.metal,
      height = rules.height,
    }
  end
  return known[kind]
end

---How many of a kind the fort has, finished or not.
---@param kind string
---@return integer
function catalog.owned(kind) return world.count { slot = fort.slot, kind = kind } end

return catalog
