-- Builds against what the enemy has: guards against shells, shields against beams, and whatever the rules say
-- counters a weapon that they fire.
local build = require "ai.build"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local fortify = require "ai.fortify"
local hands = require "ai.hands"
local improvise = require "ai.improvise"
local kinds = require "ai.kinds"
local purse = require "ai.purse"
local sites = require "ai.sites"
local skill = require "ai.skill"

local MOST_FLAK <const> = 4
---From this many `shells`, as `threats` counts them, guards come before its own heavy weapons and are added faster.
local URGENT_SHELLS <const> = 4
local MOST_SHIELDS <const> = 6
---It answers a kind of weapon at this volley, and again after every so many more, with this many struts.
local FIRST_ANSWER <const>, VOLLEYS_AN_ANSWER <const>, STRUTS_AN_ANSWER <const> = 1, 16, 4
---After it has added a guard, it adds no other for this long, in case they are being picked off.
local GUARD_SECONDS <const> = 40

local answer = {
  saving_until = 0, -- the time until which it wants the metal for a counter
}

local guarded_at = GUARD_SECONDS -- a plan gets the first chance

---@return number shells a measure of what the two nearest enemies can drop on the fort
---@return Device? beam one of their weapons that a shield would turn back
local function threats()
  local shells, beam = 0, nil
  for rank, slot in ipairs(enemy.slots()) do
    if rank > 2 then break end
    for _, weapon in ipairs(world.devices { slot = slot, kind = "weapon" }) do
      local entry = catalog.of(weapon.kind)
      local role = entry.role
      shells = shells + (role == "lob" and 1 or role == "missile" and 3 or 0)
      beam = beam or (role == "beam" or role == "sniper" and entry.drills) and weapon or nil
    end
  end
  return shells, beam
end

---@param shells number
---@return string? kind
local function guard_wanted(shells)
  local guards = kinds.devices("guard")
  local cheapest, dearest = guards[1], guards[#guards]
  if not cheapest then return nil end
  local light, heavy = catalog.owned(cheapest), catalog.owned(dearest)
  if shells >= 1 and light == 0 then return cheapest end
  if heavy < math.min(shells // 3, MOST_FLAK) then return dearest end
  if light < math.min(shells // 2, MOST_FLAK) then return cheapest end
end

local listener = nil ---@type integer|false|nil
local volleys = {} ---@type table<string, integer> by kind of weapon
local wanted = {} ---@type table<string, integer> by counter: how many devices of it to have, or struts to add

---Plain guards, shields, doors and sandbags are left to the rest of the AI, which builds them in any case.
---@param counter string
---@param weapon string
---@return integer pieces
local function pieces_against(counter, weapon)
  local rules = world.rules(counter)
  if not rules.max_length then
    local entry = catalog.of(counter)
    if entry.knack == "smoke" then
      return catalog.of(weapon).role == "beam" and catalog.owned(weapon) == 0 and 1 or 0
    end
    local is_better_guard = entry.role == "guard" and entry.base
    return is_better_guard and math.min(world.count { kind = weapon }, MOST_FLAK) or entry.wards and 1 or 0
  end
  local is_bracing = not (rules.solid or rules.slack)
  local is_roof = rules.solid and catalog.of(weapon).role == "lob"
  return (is_bracing or is_roof) and STRUTS_AN_ANSWER or 0
end

---@param event Event
local function on_shot(event)
  local kind = event.what --[[@as string]]
  if enemy.is_friend(event.slot) then return end
  volleys[kind] = (volleys[kind] or 0) + 1
  if volleys[kind] % VOLLEYS_AN_ANSWER ~= FIRST_ANSWER then return end
  for _, counter in ipairs(world.rules(kind).weapon.countered_by) do
    local pieces = pieces_against(counter, kind)
    if pieces > 0 then wanted[counter] = pieces end
  end
end

---Sells a small weapon of which it has several, if the decks have no room for what a better guard is made from.
---@param counter string
local function make_room(counter)
  local base = catalog.of(counter).base
  if not (base and catalog.owned(base) == 0 and purse.is_full()) then return end
  for _, use in ipairs { "guard", "light" } do
    local kind = kinds.device(use)
    local spares = kind and world.devices { slot = fort.slot, kind = kind } or {}
    if #spares > 1 and select(3, sites.find(base)) == "no_site" and hands.give("sell", spares[#spares].id) then
      improvise.reconsider(counter)
      improvise.add(counter)
      return
    end
  end
end

---@param counter string
---@return boolean busy
local function add_counter(counter)
  local rules = world.rules(counter)
  if not rules.max_length then
    local busy = catalog.owned(counter) < wanted[counter] and not catalog.lacks(counter) and improvise.add(counter)
    if busy then answer.saving_until = world.time() + 4 + skill.notice end
    if not busy and catalog.of(counter).role == "guard" then make_room(counter) end
    return busy
  end
  local done
  if rules.solid then done = fortify.roof(counter, rules.smothers and 0 or 3) else done = fortify.brace(counter) end
  if done then wanted[counter] = wanted[counter] > 1 and wanted[counter] - 1 or nil end
  return done
end

---@type Duty
function answer.act()
  if not skill.answers then return math.huge end
  listener = listener or catalog.has_upgrades() and events.on("fired", { amount = 1 }, on_shot)
  local shells, beam = threats()
  local mirror = beam and kinds.material("mirror")
  local reactor = mirror and catalog.owned(mirror) < MOST_SHIELDS and kinds.reactor(fort.slot)
  if beam and reactor and fortify.shield(beam, reactor) then
    data.goal = "shield the reactor"
  end
  if build.is_arming and shells < (skill.thrift and URGENT_SHELLS - 1 or URGENT_SHELLS) then return 3 end
  local wait = GUARD_SECONDS / (shells < URGENT_SHELLS and 1 or 4)
  local guard = world.time() > guarded_at + wait and guard_wanted(shells)
  if guard then
    local before = catalog.owned(guard)
    if improvise.add(guard) and catalog.owned(guard) > before then guarded_at = world.time() end
  end
  for counter in pairs(wanted) do
    if add_counter(counter) then break end
  end
  return 3 + skill.notice
end

return answer
-- AI edition 2: keep this line in a copy of this file.
