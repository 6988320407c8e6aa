-- Chooses what a weapon shoots at: by what each enemy device is worth, and by how much covers it.
local aim = require "ai.aim"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local skill = require "ai.skill"

---@class Target: Point
---@field id integer
---@field slot integer
---@field worth number

---This many metres of fort in front of a target halve its worth, by the role of the weapon.
local HALVING_METRES <const> = { lob = 3, missile = 4, gun = 5, beam = 5, sniper = 4 }
---What an armoured face adds to those metres.
local ARMOUR_METRES <const> = 2.5
local ARMOURED <const> = { armour = true, door = true, sandbags = true }

local targets = {}

---What each kind is worth. One that is not listed goes by its price.
targets.worth = {
  reactor = 130, cannon = 42, laser = 42, missiles = 42, mortar = 20, flak = 16, sniper = 12, machine_gun = 9,
  battery = 24, factory = 16, workshop = 9, mine = 10, turbine = 6, store = 3, sandbags = 0,
}

---Bullets are wasted on these.
local BULLETPROOF <const> = { reactor = true, mine = true, sandbags = true }

---What a weapon might shoot at in one enemy fort. Replace it to go for something else.
---@param slot integer
---@param role Role
---@return Target[]
function targets.list(slot, role)
  local list = {}
  for _, device in ipairs(world.devices { slot = slot }) do
    local worth = targets.worth[device.kind] or catalog.of(device.kind).metal / 20
    if worth > 0 and not device.falling and not (role == "sniper" and BULLETPROOF[device.kind]) then
      worth = worth * (1.6 - 0.6 * device.health)
      list[#list + 1] = { id = device.id, slot = slot, x = device.x, y = device.y, worth = worth }
    end
  end
  return list
end

---The share of a target's worth that is left to a shot which strikes `hit` first.
---@param target Target
---@param hit Hit?
---@param role Role
---@return number
local function exposure(target, hit, role)
  if not hit or hit.id == target.id then return 1 end
  if hit.what == "shield" and role == "beam" and skill.answers then return 0 end
  local metres = math.sqrt((hit.x - target.x) ^ 2 + (hit.y - target.y) ^ 2)
  return 1 / (1 + (metres + (ARMOURED[hit.what] and ARMOUR_METRES or 0)) / HALVING_METRES[role])
end

---The most valuable few, shuffled a little so that the lesser ones get a look too.
---@param slot integer
---@param role Role
---@param last integer? the id of the last target, which is favoured: its hole is half dug and its range is known
---@return Target[]
local function shortlist(slot, role, last)
  local list, rank = targets.list(slot, role), {}
  for _, target in ipairs(list) do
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
  local reason = "no_enemy" ---@type string?
  for rank, slot in ipairs(enemy.slots()) do
    local best, most, list = nil, 0, shortlist(slot, role, last)
    -- Most of a sniper's choices are hidden, and a hidden one is no use to it, so it looks at more.
    for index = 1, math.min(#list, skill.choices * (role == "sniper" and 2 or 1)) do
      local target = list[index]
      local laid, hit, refusal = aim.solve(weapon, target)
      local usable = laid and (role ~= "sniper" or hit and hit.id == target.id)
      local score = usable and target.worth * exposure(target, hit, role) or 0
      if score > most then best, most = target, score end
      reason = refusal or "nothing_exposed"
    end
    if best then return best end
    if rank == 2 then break end
  end
  return nil, reason
end

return targets
