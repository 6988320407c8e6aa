-- Chooses a material or a device for a job by what the rules say of it, among those that are not locked.
local catalog = require "ai.catalog"

local kinds = {}

---@param material table
---@return number health against a mixture of shells and their blasts
local function toughness(material)
  return material.health / math.max(0.7 * material.takes.impact + 0.3 * material.takes.blast, 0.05)
end

---@param material table
---@return number
local function price(material) return material.metal + material.energy / 20 + material.upkeep * 10 + 0.1 end

---How well a material does each job, or false if it cannot.
---@type table<string, fun(material: table): number|false>
local JOBS <const> = {
  frame = function(it) return it.carries and (it.solid and toughness(it) or 1) / price(it) ^ 1.5 end,
  brace = function(it) return not it.solid and 1 / price(it) end,
  plate = function(it) return it.carries and it.solid and toughness(it) / price(it) ^ 0.25 end,
  prop = function(it) return it.door_seconds == 0 and it.strength end,
  door = function(it) return it.door_seconds > 0 and toughness(it) / price(it) ^ 0.5 end,
  mirror = function(it) return it.reflects and 1 / price(it) end,
}

local ranked = {} ---@type table<string, string[]> by job, the best first

---@param job string
---@return string[]
local function rank(job)
  local names, score = {}, {}
  for _, name in ipairs(world.rules().materials) do
    local material = world.rules(name, fort.slot)
    score[name] = material.buildable and not material.slack and JOBS[job](material)
    if score[name] then names[#names + 1] = name end
  end
  table.sort(names, function(a, b) return score[a] > score[b] or score[a] == score[b] and a < b end)
  return names
end

---@param job "frame"|"brace"|"plate"|"prop"|"door"|"mirror" a prop is whatever bears the most; a mirror turns beams
---@return string? material
function kinds.material(job)
  ranked[job] = ranked[job] or rank(job)
  for _, name in ipairs(ranked[job]) do
    if not world.locked(fort.slot, name) then return name end
  end
end

---The kinds that can be placed for a use, cheapest first.
---@param use Use
---@return string[]
function kinds.devices(use)
  local found = {}
  for _, kind in ipairs(world.rules().devices) do
    if catalog.of(kind).use == use and not world.locked(fort.slot, kind) then
      local place = #found + 1
      while place > 1 and catalog.of(found[place - 1]).metal > catalog.of(kind).metal do place = place - 1 end
      table.insert(found, place, kind)
    end
  end
  return found
end

---@param use Use
---@return string? kind the cheapest
function kinds.device(use) return kinds.devices(use)[1] end

---What a slot is out without.
---@param slot integer
---@return Device?
function kinds.reactor(slot)
  for _, kind in ipairs(world.rules().devices) do
    local found = catalog.of(kind).vital and world.devices { slot = slot, kind = kind }[1]
    if found then return found end
  end
end

return kinds
-- AI edition 2: keep this line in a copy of this file.
