-- What the AI needs to know of each device. It goes by the rules, so a mission's own weapons are used like the rest.

---@alias Role "guard"|"sniper"|"lob"|"missile"|"gun"|"beam"
---What a weapon is for, if not simply to break things.
---@alias Knack "smoke"|"shock"|"sweep"|"saw"

---What a kind that can be placed is bought for. A screen soaks up shots; light and heavy weapons break things.
---@alias Use "ore"|"power"|"metal_store"|"energy_store"|"screen"|"guard"|"sniper"|"light"|"heavy"

---@class Entry
---@field use Use?
---@field need "line"|"sky"|"wind"|"shelter" a line of fire ahead, open air above or on both sides, or walls round it
---@field might number? for a weapon: roughly the damage that it does in a second
---@field draw number? and the energy that it spends in one
---@field powers true? it makes energy
---@field explodes true?
---@field role Role? for a weapon
---@field knack Knack?
---@field drills number? the health of the walls that its shots go through
---@field shot Cost? what a weapon's volley costs
---@field needs string? the device that unlocks it
---@field base string? the device that it is an upgrade of
---@field wards true? it protects what is near it
---@field vital true?
---@field on_ore true?
---@field metal number
---@field height number of its centre, above its floor

---A volley of more bullets than this is for sawing through walls, and not for sniping.
local BURST_ROUNDS <const> = 15

---A weapon of this much might is heavy.
local HEAVY_MIGHT <const> = 90

---A longer chain of needs is taken for a circle.
local DEEPEST_TECH <const> = 8

local catalog = {}

local known = {}
local upgrades = nil ---@type table<string, string[]>? by the kind that they are made from
local is_tech = {} ---@type table<string, true> the kinds that others need

---@param weapon table
---@return Role
local function role_of(weapon)
  if weapon.guards > 0 then return "guard" end
  if weapon.behaviour == "bullet" then return weapon.rounds > BURST_ROUNDS and "gun" or "sniper" end
  if weapon.behaviour == "shell" then return weapon.min_angle > 10 and "lob" or "gun" end
  return weapon.behaviour
end

---@param weapon table
---@return Knack?
local function knack_of(weapon)
  if weapon.blast.smoke_seconds > 0 then return "smoke" end
  if weapon.blast.disable_seconds > 0 then return "shock" end
  if weapon.shards > 0 or weapon.bounces > 0 then return "sweep" end
  if weapon.behaviour == "bullet" and weapon.rounds > BURST_ROUNDS then return "saw" end
end

---@param weapon table
---@return Cost
local function shot_cost(weapon)
  local share = world.rules("battle").free_building and 0 or 1
  return { metal = weapon.shot_metal * share, energy = weapon.shot_energy * share }
end

---@param weapon table
---@return number
local function might_of(weapon)
  local strike = weapon.damage * (weapon.behaviour == "bullet" and 0.25 or 1)
  local round = strike + weapon.blast.damage * weapon.blast.radius * 0.7
  return round * weapon.rounds * math.max(weapon.shards, 1) / math.max(weapon.reload_seconds, 0.5)
end

---@param rules table
---@return Use?
local function use_of(rules)
  local weapon = rules.weapon
  if not rules.buildable or rules.vital or rules.mobile or rules.upgrade_of ~= "" then return nil end
  if weapon then
    local role = role_of(weapon)
    if role == "guard" or role == "sniper" then return role --[[@as Use]] end
    return not knack_of(weapon) and (might_of(weapon) >= HEAVY_MIGHT and "heavy" or "light") or nil
  end
  if rules.metal_rate > 0 then return rules.on_ore and "ore" or nil end
  return rules.energy_rate > 0 and "power" or rules.energy_cap > 0 and "energy_store"
    or rules.metal_cap > 0 and "metal_store" or rules.passes_blast < 1 and "screen" or nil
end

---@param rules table
---@return "line"|"sky"|"wind"|"shelter"
local function need_of(rules)
  local role = rules.weapon and role_of(rules.weapon)
  if role == "sniper" or role == "gun" or role == "beam" then return "line" end
  return role and "sky" or rules.wind_driven and "wind" or "shelter"
end

---@param kind string a device or a weapon
---@return Entry
function catalog.of(kind)
  if not known[kind] then
    local rules = world.rules(kind, fort.slot)
    local weapon = rules.weapon
    known[kind] = {
      use = use_of(rules),
      need = need_of(rules),
      might = weapon and math.ceil(might_of(weapon)),
      draw = weapon and math.ceil(shot_cost(weapon).energy / math.max(weapon.reload_seconds, 0.5)),
      powers = rules.energy_rate > 0 or nil,
      explodes = rules.explodes.damage > 0 or nil,
      role = weapon and role_of(weapon),
      knack = weapon and knack_of(weapon),
      drills = weapon and weapon.drills > 0 and weapon.drills or nil,
      shot = weapon and shot_cost(weapon),
      needs = rules.needs ~= "" and rules.needs or nil,
      base = rules.upgrade_of ~= "" and rules.upgrade_of or nil,
      wards = rules.douses + rules.clears_smoke + rules.earths > 0 or nil,
      vital = rules.vital or nil,
      on_ore = rules.on_ore or nil,
      metal = rules.metal,
      height = rules.height,
    }
  end
  return known[kind]
end

---@return table<string, string[]> upgrades
local function read_tree()
  if upgrades then return upgrades end
  upgrades = {}
  for _, kind in ipairs(world.rules().devices) do
    local entry = catalog.of(kind)
    if entry.needs then is_tech[entry.needs] = true end
    if entry.base then
      upgrades[entry.base] = upgrades[entry.base] or {}
      table.insert(upgrades[entry.base], kind)
    end
  end
  return upgrades
end

---Whether these rules have any upgrades.
---@return boolean
function catalog.has_upgrades() return next(read_tree()) ~= nil end

---Whether other devices need it.
---@param kind string
---@return boolean
function catalog.is_tech(kind)
  read_tree()
  return is_tech[kind] or false
end

---Whether a kind is another, or was upgraded from it.
---@param kind string?
---@param base string
---@return boolean
function catalog.is(kind, base)
  while kind and kind ~= base do kind = catalog.of(kind).base end
  return kind ~= nil
end

---The kind that is placed first and then upgraded to this one, or itself if it is no upgrade.
---@param kind string
---@return string
function catalog.root(kind)
  local base = catalog.of(kind).base
  return base and catalog.root(base) or kind
end

---How many of a kind and of its upgrades the fort has, finished or not.
---@param kind string
---@return integer
function catalog.owned(kind)
  local count = world.count { slot = fort.slot, kind = kind }
  for _, upgrade in ipairs(read_tree()[kind] or {}) do count = count + catalog.owned(upgrade) end
  return count
end

---Whether it is a heavy weapon, or made from one.
---@param kind string?
---@return boolean
function catalog.is_heavy(kind)
  return kind ~= nil and (catalog.of(kind).use == "heavy" or catalog.is_heavy(catalog.of(kind).base))
end

---How many weapons of a role a fort has.
---@param role Role
---@param slot integer? by default its own
---@return integer
function catalog.armed(role, slot)
  local count = 0
  for _, weapon in ipairs(world.devices { slot = slot or fort.slot, kind = "weapon" }) do
    if catalog.of(weapon.kind).role == role then count = count + 1 end
  end
  return count
end

---The first device that the fort lacks, of those that a kind needs, or that whatever it is made from needs.
---@param kind string?
---@return string?
function catalog.lacks(kind)
  if not kind then return nil end
  local entry = catalog.of(kind)
  return catalog.lacks(entry.base) or entry.needs and catalog.owned(entry.needs) == 0 and entry.needs or nil
end

---Whether a player may build it, and whatever the fort would have to build first.
---@param kind string?
---@return boolean
function catalog.can_have(kind)
  for _ = 1, DEEPEST_TECH do
    if not kind then return true end
    if world.locked(fort.slot, kind) or not world.rules(kind, fort.slot).buildable then return false end
    kind = catalog.lacks(kind)
  end
  return false
end

---Whether it is a branch of tech, and the fort has taken another.
---@param kind string
---@return boolean
function catalog.is_second_branch(kind)
  local needs = catalog.is_tech(kind) and catalog.of(kind).needs
  if not needs then return false end
  for other in pairs(is_tech) do
    if other ~= kind and catalog.of(other).needs == needs and catalog.owned(other) > 0 then return true end
  end
  return false
end

return catalog
-- AI edition 2: keep this line in a copy of this file.
