-- Builds against what the enemy has: machine guns and flak against mortars and missiles, and shields against lasers.
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local fortify = require "ai.fortify"
local improvise = require "ai.improvise"
local skill = require "ai.skill"

local MOST_SHIELDS <const> = 4
---After it has added a guard, it adds no other for this long, in case they are being picked off.
local GUARD_SECONDS <const> = 40

local answer = {}

local guarded_at = GUARD_SECONDS -- a plan gets the first chance

---@return number shells a measure of what the two nearest enemies can drop on the fort
---@return Device? beam one of their beam weapons
local function threats()
  local shells, beam = 0, nil
  for rank, slot in ipairs(enemy.slots()) do
    for _, weapon in ipairs(rank <= 2 and world.devices { slot = slot, kind = "weapon" } or {}) do
      local role = catalog.of(weapon.kind).role
      shells = shells + (role == "lob" and 1 or role == "missile" and 2 or 0)
      beam = beam or role == "beam" and weapon or nil
    end
  end
  return shells, beam
end

---@param shells number
---@return string? kind
local function guard_wanted(shells)
  if shells >= 1 and catalog.owned("machine_gun") == 0 then return "machine_gun" end
  if catalog.owned("flak") < math.min(shells // 3, 2) then return "flak" end
end

---@type Duty
function answer.act()
  if not skill.answers then return math.huge end
  local shells, beam = threats()
  local reactor = beam and world.devices { slot = fort.slot, kind = "reactor" }[1]
  if beam and reactor and catalog.owned("shield") < MOST_SHIELDS and fortify.shield(beam, reactor) then
    data.goal = "shield the reactor"
  end
  local guard = world.time() > guarded_at + GUARD_SECONDS and guard_wanted(shells)
  if guard then
    local before = catalog.owned(guard)
    if improvise.add(guard) and catalog.owned(guard) > before then guarded_at = world.time() end
  end
  return 3 + skill.notice
end

return answer
