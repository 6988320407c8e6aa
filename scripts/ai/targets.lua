-- Chooses what a weapon shoots at: by what each enemy device is worth, and by how much covers it.
local aim = require "ai.aim"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local skill = require "ai.skill"

---@class Target: Point
---@field id integer
---@field kind string?
---@field slot integer
---@field worth number

---This many metres of fort in front of a target halve its worth, by the role of the weapon.
local HALVING_METRES <const> = { lob = 3, missile = 4, gun = 5, beam = 5, sniper = 4 }
---What an armoured face adds to those metres.
local ARMOUR_METRES <const> = 2.5
local ARMOURED <const> = { armour = true, door = true, sandbags = true }

---About how much health of walls a shot meets in each of those metres.
local HEALTH_A_METRE <const> = 110
---Smoke and shock reach about this far from where they land.
local SPREAD_METRES <const> = 5.5

---What a sniper is worth besides, for each launcher of missiles in its fort.
local MARK_WORTH <const> = 20
---A fort with this many lobs fires a barrage.
local BARRAGE_LOBS <const> = 5
---The turbines of a fort that it means to starve of energy are worth so many times as much.
local STARVES <const> = 6

---From then on it wants more and more to end the battle.
local PATIENCE_SECONDS <const> = 420

local targets = {}

---What each kind is worth. One that is not listed is worth more than what it was upgraded from, or goes by its price.
targets.worth = {
  reactor = 130, cannon = 42, laser = 42, missiles = 42, mortar = 20, flak = 16, sniper = 12, machine_gun = 9,
  battery = 24, factory = 16, laboratory = 16, workshop = 9, mine = 10, turbine = 6, store = 3, sandbags = 0,
}

---@param kind string
---@return number
local function worth_of(kind)
  local entry = catalog.of(kind)
  local listed = targets.worth[kind] or entry.vital and targets.worth.reactor
  return listed or entry.base and 1.4 * worth_of(entry.base) or entry.metal / 20
end

---@param kind string
---@return boolean
local function is_bulletproof(kind)
  local entry = catalog.of(kind)
  return entry.vital or entry.use == "screen" or entry.on_ore or false
end

---What a weapon might shoot at in one enemy fort. Replace it to go for something else.
---@param slot integer
---@param role Role
---@return Target[]
function targets.list(slot, role)
  local list = {}
  local launchers = skill.answers and catalog.armed("missile", slot) or 0
  -- A barrage runs on energy, as heavy guns do, and both are better hidden than their turbines.
  local is_barrage = skill.answers and catalog.armed("lob", slot) >= BARRAGE_LOBS
  local is_all_guns = skill.answers and enemy.is_all_guns(slot)
  local is_light = role ~= "gun" and role ~= "beam"
  local starves = (is_barrage or is_all_guns and is_light) and STARVES or is_light and skill.starves or 1
  -- A beam is too dear to spend on guns, unless the enemy has nothing else.
  local silences = role == "gun" or role == "beam" and is_all_guns
  for _, device in ipairs(world.devices { slot = slot }) do
    local worth = worth_of(device.kind)
    if worth > 0 and not device.falling and not (role == "sniper" and is_bulletproof(device.kind)) then
      -- Missiles cannot be fired without its mark.
      if catalog.of(device.kind).role == "sniper" then worth = worth + launchers * MARK_WORTH end
      if silences and catalog.is_heavy(device.kind) then worth = worth * skill.silences end
      if catalog.of(device.kind).need == "wind" then worth = worth * starves end
      if catalog.of(device.kind).vital then worth = worth * math.max(1, world.time() / PATIENCE_SECONDS) ^ 3 end
      worth = worth * (1.6 - 0.6 * device.health)
      list[#list + 1] = { id = device.id, kind = device.kind, slot = slot, x = device.x, y = device.y, worth = worth }
    end
  end
  return list
end

---The share of a target's worth that is left to a shot which strikes `hit` first.
---@param target Target
---@param hit Hit?
---@param role Role
---@param weapon Entry
---@return number
local function exposure(target, hit, role, weapon)
  if not hit then return role == "sniper" and 0 or 1 end
  if hit.id == target.id then return 1 end
  local is_turned = role == "beam" or role == "sniper" or weapon.knack == "saw"
  if hit.what == "shield" and is_turned and skill.answers then return 0 end
  local metres = math.sqrt((hit.x - target.x) ^ 2 + (hit.y - target.y) ^ 2)
  if weapon.knack == "smoke" or weapon.knack == "shock" then return metres < SPREAD_METRES and 1 or 0.1 end
  if weapon.knack == "saw" and ARMOURED[hit.what] then return 0.05 end
  metres = metres + (ARMOURED[hit.what] and ARMOUR_METRES or 0)
  if hit.kind == "strut" and metres * HEALTH_A_METRE < (weapon.drills or 0) then return 0.9 end
  if role == "sniper" then return 0 end
  return 1 / (1 + metres / (weapon.knack == "sweep" and 1 or HALVING_METRES[role]))
end

---What a weapon's knack makes of a target's worth.
---@param target Target
---@param knack Knack?
---@return number
local function fitness(target, knack)
  local role = target.kind and catalog.of(target.kind).role
  if knack == "smoke" then return role == "beam" and 3 or role == "guard" and 2 or 0.01 end
  if knack == "shock" then return role and 1 or 0.1 end
  return knack == "sweep" and target.kind == "reactor" and 0.3 or 1
end

---The most valuable few, shuffled a little so that the lesser ones get a look too.
---@param slot integer
---@param role Role
---@param last integer? the id of the last target, which is favoured: its hole is half dug and its range is known
---@param knack Knack?
---@return Target[]
local function shortlist(slot, role, last, knack)
  local list, rank = targets.list(slot, role), {}
  for _, target in ipairs(list) do
    target.worth = target.worth * fitness(target, knack)
    if target.id == last then target.worth = target.worth * 1.3 end
    rank[target] = target.worth * (0.25 + math.random())
  end
  table.sort(list, function(a, b) return rank[a] > rank[b] end)
  return list
end

---The best target in the first enemy fort that the weapon can reach.
---@param weapon Device
---@param role Role how to weigh the targets; a sniper that marks for missiles weighs them as "missile"
---@param last integer?
---@return Target? target
---@return string? reason why there is none
function targets.choose(weapon, role, last)
  local entry, reason = catalog.of(weapon.kind), "no_enemy" ---@type Entry, string?
  for rank, slot in ipairs(enemy.slots()) do
    local best, most, list = nil, 0, shortlist(slot, role, last, entry.knack)
    -- Most of a sniper's choices are hidden, and a hidden one is no use to it, so it looks at more.
    for index = 1, math.min(#list, skill.choices * (role == "sniper" and 2 or 1)) do
      local target = list[index]
      local laid, hit, refusal = aim.solve(weapon, target)
      local usable = laid and not (role == "beam" and skill.answers and world.smoke(weapon, hit or target))
      local score = usable and target.worth * exposure(target, hit, role, entry) or 0
      if score > most then best, most = target, score end
      reason = refusal or "nothing_exposed"
    end
    if best then return best end
    if rank == 2 then break end
  end
  return nil, reason
end

return targets
-- AI edition 2: keep this line in a copy of this file.
