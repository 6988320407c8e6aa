-- What the architect buys, and in what order: its style's list, with the kinds that suit the rules and the site.
local berths = require "ai.architect.berths"
local catalog = require "ai.catalog"
local improvise = require "ai.improvise"
local kinds = require "ai.kinds"
local skill = require "ai.skill"

local MOST_TURBINES <const> = 9
local SPARE_METAL <const> = 100
local LOSSES_A_CHANGE <const> = 2
---The share of `skill.dawdle` for which it puts each of these off.
local DAWDLES <const> = { light = 0.3, tech = 1, main = 1, second = 1 }
local FIRST <const> = { ore = true, tech = true, main = true }

---What it buys with `skill.thrift`, in place of its style's list.
local THRIFTY <const> = {
  { "ore", 9 }, { "light", 2 }, { "sniper", 1 }, { "tech", 1 }, { "guard", 1 }, { "power", 1 }, { "main", 1 },
  { "screen", 1 }, { "power", 3 }, { "main", 2 }, { "screen", 4 }, { "guard", 3 }, { "main", 3 }, { "second", 1 },
}

local programme = {
  arms = {}, ---@type table<string, string?> the kinds of weapon that it has chosen: `light`, `main` and `second`
}

local losses = 0 -- of main weapons
local reached = 0 -- the farthest that it has got in its list

---Runs in a coroutine.
---@param use Use
---@return string[] kinds those that would reach the enemy from somewhere in the fort
local function usable(use)
  local found = {}
  for _, kind in ipairs(kinds.devices(use)) do
    local answer
    repeat
      coroutine.yield()
      answer = berths.search(kind, function() return true end)
    until answer ~= "thinking"
    local entry = catalog.of(kind)
    local can_be_aimed = entry.role ~= "missile" or programme.arms.sniper
    if answer and can_be_aimed and catalog.can_unlock(kind) then found[#found + 1] = kind end
  end
  return found
end

---@param list string[]
---@param score fun(entry: Entry, kind: string): number
---@return string?
local function best(list, score)
  local found, most = nil, 0
  for _, kind in ipairs(list) do
    local worth = score(catalog.of(kind), kind)
    if worth > most then found, most = kind, worth end
  end
  return found
end

---@param kind string
---@return number harm for its energy, less what the enemy can be expected to shoot down
local function yield_of(kind)
  local entry = catalog.of(kind)
  return entry.might / (entry.draw + 10) * (world.rules(kind, fort.slot).weapon.shot_health > 0 and 0.3 or 1)
end

---Chooses its weapons, and with them its branch of tech. Runs in a coroutine.
---@param style Style
function programme.choose_arms(style)
  local arms = programme.arms
  arms.sniper = usable("sniper")[1]
  local light, heavy = usable("light"), usable("heavy")
  arms.light = best(light, function(entry)
    return (entry.role == "lob" and 2 or 1) * entry.might / (entry.metal + 1)
  end)
  arms.main = best(heavy, function(entry, kind)
    -- What the fort came with is paid for.
    local head_start = entry.needs and catalog.owned(entry.needs) > 0 and 2 or catalog.owned(kind) > 0 and 2 or 1
    if skill.thrift then return head_start * yield_of(kind) * (0.8 + 0.4 * math.random()) end
    return head_start * (style.likes[entry.role] or 1) * entry.might ^ 0.2 * (0.5 + math.random())
  end) or arms.light or arms.sniper
  local branch = arms.main and catalog.of(arms.main).needs
  arms.second = best(heavy, function(entry, kind)
    return entry.needs == branch and kind ~= arms.main and entry.might or 0
  end)
  arms.light = arms.light or arms.sniper
end

---@param wish Wish
---@return string? kind
---@return integer count
local function resolve(wish)
  local use, count, arms = wish[1], wish[2], programme.arms
  if use == "tech" then return catalog.lacks(arms.main), 1 end
  if use == "second" and not arms.second then return arms.main, count + 2 end
  if use == "main" or use == "second" or use == "light" or use == "sniper" then return arms[use], count end
  return kinds.device(use --[[@as Use]]), count
end

---@param kind string
---@return integer
local function unfinished(kind) return world.count { slot = fort.slot, kind = kind, finished = false } end

---@return string? kind something that makes energy behind walls, which the fort has the tech for and is not building
local function sheltered_power()
  for _, kind in ipairs(world.rules().devices) do
    local entry = catalog.of(kind)
    local is_ready = entry.powers and entry.need == "shelter" and not (entry.vital or catalog.lacks(kind))
    if is_ready and unfinished(kind) == 0 then return kind end
  end
end

---@return string? kind what the fort needs in order to fire the weapons that it has
---@return integer count
local function upkeep()
  local stock, demand, dearest = world.resources(fort.slot), 0, 0
  for _, weapon in ipairs(world.devices { slot = fort.slot, kind = "weapon" }) do
    local entry = catalog.of(weapon.kind)
    local shot = entry.shot --[[@as Cost]]
    demand, dearest = demand + (entry.role == "guard" and 0.2 or 1) * entry.draw, math.max(dearest, shot.energy)
  end
  local marker = programme.arms.sniper
  if marker and catalog.armed("missile") > 0 and catalog.owned(marker) == 0 then return marker, 1 end
  local holder, turbine = kinds.device("energy_store"), kinds.device("power")
  if holder and dearest > 0.9 * stock.energy_cap and unfinished(holder) == 0 then return holder, math.maxinteger end
  local is_short = stock.energy_rate < demand and stock.energy < 0.6 * stock.energy_cap
  local sheltered = is_short and skill.thrift and sheltered_power()
  if sheltered then return sheltered, MOST_TURBINES end
  return is_short and turbine and unfinished(turbine) < 2 and turbine or nil, MOST_TURBINES
end

---@param kind string?
---@param count integer
---@return boolean busy
---@return boolean? is_early its tech is still being built
local function pursue(kind, count)
  if not kind or catalog.owned(kind) >= count then return false end
  while catalog.lacks(kind) do kind = catalog.lacks(kind) end
  local needs = catalog.of(kind --[[@as string]]).needs
  if needs and unfinished(needs) == catalog.owned(needs) then return false, true end
  return improvise.add(kind --[[@as string]])
end

---@param wish Wish
---@return boolean busy
---@return boolean? is_early
local function grant(wish)
  local use, main = wish[1], programme.arms.main
  -- Once it has the weapon, lost tech is built again only when another is wanted.
  if use == "tech" and main and catalog.owned(main) > 0 then return false end
  if world.time() < skill.dawdle * (DAWDLES[use] or 0) then return false, true end
  if use == "ore" and not world.free_ore(fort.slot, { 0, 0 }) then return false end
  local kind, count = resolve(wish)
  return pursue(kind, math.max(math.floor(count * skill.ambition + 0.5), 1))
end

---Works towards the first thing on the list that the fort lacks, so it also replaces what is lost. Mines and heavy
---weapons that it has come to go first, or the small things that are shot off its decks would take all the metal.
---@param style Style
---@return string? goal the use that it is busy with, or `upkeep`, or `waiting`
function programme.act(style)
  local wishes = skill.thrift and THRIFTY or style.programme
  if pursue(upkeep()) then return "upkeep" end
  for index = 1, reached do
    if FIRST[wishes[index][1]] and grant(wishes[index]) then return wishes[index][1] end
  end
  local is_ahead = false -- of something that waits for its tech
  for index, wish in ipairs(wishes) do
    if not is_ahead then reached = math.max(reached, index) end
    local is_busy, is_early = grant(wish)
    if is_busy then return wish[1] end
    -- So that the weapon is begun as soon as its tech is ready.
    local main = is_early and skill.thrift and wish[1] == "main" and programme.arms.main
    if main and world.resources(fort.slot).metal < catalog.of(main).metal + SPARE_METAL then return "main" end
    is_ahead = is_ahead or is_early or false
  end
  return is_ahead and "waiting" or nil
end

-- A weapon that keeps being destroyed is evidently the wrong one against this enemy.
events.on("device_destroyed", { slot = fort.slot }, function(event)
  local arms = programme.arms
  if not (skill.answers and arms.second and catalog.is(event.what, arms.main --[[@as string]])) then return end
  losses = losses + 1
  if losses % LOSSES_A_CHANGE == 0 then arms.main, arms.second = arms.second, arms.main end
end)

return programme
