-- Builds against what the enemy has: guards against shells, shields against beams, and whatever the rules say
-- counters a weapon that they fire.
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local fortify = require "ai.fortify"
local improvise = require "ai.improvise"
local skill = require "ai.skill"

local MOST_SHIELDS <const> = 6
---Of any other material that answers a weapon.
local MOST_STRUTS <const> = 6
---It answers a weapon once so many of its volleys have been fired.
local VOLLEYS_SEEN <const> = 3
---After it has added a guard, it adds no other for this long, in case they are being picked off.
local GUARD_SECONDS <const> = 40

local answer = {}

local guarded_at = GUARD_SECONDS -- a plan gets the first chance

---@return number shells a measure of what the two nearest enemies can drop on the fort
---@return Device? beam one of their weapons that a shield would turn back
local function threats()
  local shells, beam = 0, nil
  for rank, slot in ipairs(enemy.slots()) do
    for _, weapon in ipairs(rank <= 2 and world.devices { slot = slot, kind = "weapon" } or {}) do
      local entry = catalog.of(weapon.kind)
      local role = entry.role
      shells = shells + (role == "lob" and 1 or role == "missile" and 2 or 0)
      beam = beam or (role == "beam" or role == "sniper" and entry.drills) and weapon or nil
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

local listener = nil ---@type integer|false|nil
local volleys = {} ---@type table<string, integer> by kind of weapon
local counters = {} ---@type table<string, true> the kinds that it has resolved to have

---Guards, shields and walls are left to the rest of the AI, which builds them in any case.
---@param name string
---@return boolean
local function is_special(name)
  local rules = world.rules(name)
  if rules.max_length then return rules.smothers or not (rules.solid or rules.slack) end
  local entry = catalog.of(name)
  return entry.wards or entry.role == "guard" and entry.base ~= nil or false
end

---@param event Event
local function on_shot(event)
  local kind = event.what --[[@as string]]
  if enemy.is_friend(event.slot) then return end
  volleys[kind] = (volleys[kind] or 0) + 1
  for _, name in ipairs(volleys[kind] == VOLLEYS_SEEN and world.rules(kind).weapon.countered_by or {}) do
    if is_special(name) then counters[name] = true end
  end
end

---@param name string
---@return boolean busy
local function add_counter(name)
  local rules, owned = world.rules(name), catalog.owned(name)
  if not rules.max_length then return owned == 0 and not catalog.lacks(name) and improvise.add(name) end
  return owned < MOST_STRUTS and (rules.smothers and fortify.pad or fortify.brace)(name)
end

---@type Duty
function answer.act()
  if not skill.answers then return math.huge end
  listener = listener or catalog.has_upgrades() and events.on("fired", { amount = 1 }, on_shot)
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
  for name in pairs(counters) do
    if add_counter(name) then break end
  end
  return 3 + skill.notice
end

return answer
