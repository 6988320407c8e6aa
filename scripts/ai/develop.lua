-- Climbs the tree of tech: upgrades the economy, reaches the top of its branch, and tries the weapons that it unlocks.
-- Each battle gives it other tastes. It goes by the rules and not by names, and is idle where they have no upgrades.
local answer = require "ai.answer"
local blueprint = require "ai.blueprint"
local build = require "ai.build"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local improvise = require "ai.improvise"
local kinds = require "ai.kinds"
local skill = require "ai.skill"

---It chooses its tastes no sooner, as the first ticks have enough to work out.
local FIRST_SECONDS <const> = 3
---The chance that it likes a weapon, and so wants one.
local LIKING <const> = 0.7
---While its plan is unfinished, it lets the plan have the metal for this long after each weapon of its own choice.
local PLAN_SECONDS <const> = 75
---It saves for the top of its branch from then on.
local SUMMIT_SECONDS <const> = 330
---An upgrade for metal must have paid for itself by then.
local HORIZON_SECONDS <const> = 800
---With less than this share of its cap, it is short of energy.
local SHORT <const> = 0.45
---It has only one of a weapon that costs less, or that has a knack.
local MAIN_METAL <const> = 400
local MOST_TURBINES <const> = 4
local MOST_OF_A_KIND <const> = 3

local develop = {}

---The weapons that it wants, the first most. Unless this is set, it chooses some, and mostly puts the dearest first.
develop.weapons = nil ---@type string[]?

---What it may buy, by purpose.
local wishes = nil ---@type table<"metal"|"energy"|"tech"|"weapons", string[]>
local shortage = 0 -- of energy lately, from 0 to 1
local next_weapon_at = 2 * PLAN_SECONDS

---@param kind string
---@return string? purpose
local function purpose_of(kind)
  local role = catalog.of(kind).role
  if role == "guard" or not (role or catalog.of(kind).base) then return nil end
  local rules = world.rules(kind, fort.slot)
  if not rules.buildable or rules.mobile or rules.vital then return nil end
  -- What the top of a branch unlocks is the reason to climb there.
  local is_last_word = rules.needs ~= "" and catalog.of(rules.needs).base
  if role and skill.thrift then return (is_last_word or catalog.is_heavy(kind)) and "weapons" or nil end
  if role then return (is_last_word or math.random() < LIKING) and "weapons" or nil end
  if catalog.is_tech(kind) then return "tech" end
  local base = world.rules(rules.upgrade_of, fort.slot)
  return rules.metal_rate > base.metal_rate and "metal" or rules.energy_rate > base.energy_rate and "energy" or nil
end

local function choose_wishes()
  local rank = {}
  wishes = { metal = {}, energy = {}, tech = {}, weapons = {} }
  for _, kind in ipairs(world.rules().devices) do
    local purpose = purpose_of(kind)
    if purpose then table.insert(wishes[purpose], kind) end
    rank[kind] = catalog.of(kind).metal * (0.5 + math.random())
  end
  table.sort(wishes.weapons, function(a, b) return rank[a] > rank[b] end)
  wishes.weapons = develop.weapons or wishes.weapons
end

---@param kind string
---@return boolean
local function has_base(kind)
  return world.count { slot = fort.slot, kind = catalog.of(kind).base, finished = true } > 0
end

---@param kind string
---@return boolean
local function pays_in_time(kind)
  local entry = catalog.of(kind)
  local gain = world.rules(kind, fort.slot).metal_rate - world.rules(entry.base, fort.slot).metal_rate
  return world.time() + 2 * entry.metal / gain < HORIZON_SECONDS
end

---@param kind string
---@return boolean
local function is_of_use(kind)
  local entry = catalog.of(kind)
  if entry.role == "missile" then return catalog.armed("sniper") > 0 end
  -- Smoke would stop its own beams, and the last gun that guards the fort is better left to do so.
  if entry.knack == "smoke" then return catalog.armed("beam") == 0 and catalog.armed("lob") > 1 end
  local takes_a_guard = entry.base and catalog.of(entry.base).role == "guard"
  return not takes_a_guard or world.count { slot = fort.slot, kind = entry.base } > 1
end

---Works towards the first of these that is unlocked and wanted.
---@param list string[]
---@param is_wanted fun(kind: string): boolean
---@return string? kind
local function pursue(list, is_wanted)
  for _, kind in ipairs(list) do
    if not catalog.lacks(kind) and is_wanted(kind) and improvise.add(kind) then return kind end
  end
end

---@param most integer of each
---@return boolean busy
local function arm(most)
  local before = 0 -- how many it had of the kind that it goes for
  local is_outgunned = not blueprint.plan and enemy.is_all_guns(enemy.slots()[1])
  local kind = pursue(wishes.weapons, function(kind)
    before = world.count { slot = fort.slot, kind = kind }
    local entry = catalog.of(kind)
    local is_main = not entry.knack and entry.metal >= MAIN_METAL
    if is_outgunned and not catalog.is_heavy(kind) then return false end
    return before < (is_main and most or 1) and is_of_use(kind)
  end)
  if kind and world.count { slot = fort.slot, kind = kind } > before then
    next_weapon_at = world.time() + PLAN_SECONDS
  end
  return kind ~= nil
end

---@return boolean busy
local function spend()
  local now, through = world.time(), build.is_through()
  if build.is_arming then return false end
  if pursue(wishes.metal, function(kind) return has_base(kind) and pays_in_time(kind) end) then return true end
  if shortage > 0.5 and pursue(wishes.energy, has_base) then return true end
  local turbine = shortage > 0.5 and through and kinds.device("power")
  if turbine and catalog.owned(turbine) < MOST_TURBINES and improvise.add(turbine) then return true end
  if through and now > SUMMIT_SECONDS and pursue(wishes.tech, has_base) then return true end
  if (through or blueprint.plan and now > next_weapon_at) and arm(1) then return true end
  return build.is_idle() and arm(MOST_OF_A_KIND)
end

---@type Duty
function develop.act()
  if not (skill.develops and catalog.has_upgrades()) then return math.huge end
  if world.time() < FIRST_SECONDS then return FIRST_SECONDS end
  if not wishes then choose_wishes() end
  local stock = world.resources(fort.slot)
  shortage = 0.8 * shortage + (stock.energy < SHORT * stock.energy_cap and 0.2 or 0)
  local busy = world.time() < answer.saving_until or spend()
  build.saving_until = busy and world.time() + 4 or nil
  return busy and 1.5 or 4
end

return develop
-- AI edition 2: keep this line in a copy of this file.
