-- What the architect buys, and in what order: its style's list, with the kinds that suit the rules and the site.
local berths = require "ai.architect.berths"
local catalog = require "ai.catalog"
local improvise = require "ai.improvise"
local kinds = require "ai.kinds"
local skill = require "ai.skill"

---It adds turbines until it makes this share of the energy that its weapons could spend.
local SUPPLY <const> = 0.8
local MOST_TURBINES <const> = 7

local programme = {
  arms = {}, ---@type table<string, string?> the kinds of weapon that it has chosen: `light`, `main` and `second`
}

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

---Chooses its weapons, and with them its branch of tech. Runs in a coroutine.
---@param style Style
function programme.choose_arms(style)
  local arms = programme.arms
  arms.sniper = usable("sniper")[1]
  local light, heavy = usable("light"), usable("heavy")
  arms.light = best(light, function(entry) return (entry.role == "lob" and 2 or 1) * entry.might / (entry.metal + 1) end)
  arms.main = best(heavy, function(entry, kind)
    -- What the fort came with is paid for.
    local head_start = entry.needs and catalog.owned(entry.needs) > 0 and 2 or catalog.owned(kind) > 0 and 2 or 1
    return (skill.likes[entry.role] or style.likes[entry.role] or 1) * entry.might ^ 0.2 * head_start * (0.5 + math.random())
  end) or arms.light or arms.sniper
  local branch = arms.main and catalog.of(arms.main).needs
  arms.second = best(heavy, function(entry, kind)
    return entry.needs == branch and kind ~= arms.main and not skill.likes.gun and entry.might or 0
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

---@return string? kind what the fort needs in order to fire the weapons that it has
---@return integer count
local function upkeep()
  local stock, demand, dearest = world.resources(fort.slot), 0, 0
  for _, weapon in ipairs(world.devices { slot = fort.slot, kind = "weapon" }) do
    local entry = catalog.of(weapon.kind)
    local shot = entry.shot --[[@as Cost]]
    demand, dearest = demand + (entry.role == "guard" and 0.2 or 1) * entry.draw, math.max(dearest, shot.energy)
  end
  local holder, turbine = kinds.device("energy_store"), kinds.device("power")
  if holder and dearest > 0.9 * stock.energy_cap and world.count { slot = fort.slot, kind = holder, finished = false } == 0 then
    return holder, math.maxinteger
  end
  local is_short = turbine and stock.energy_rate < SUPPLY * demand and stock.energy < 0.6 * stock.energy_cap
    and world.count { slot = fort.slot, kind = turbine, finished = false } == 0
  return is_short and turbine or nil, MOST_TURBINES
end

---@param kind string?
---@param count integer
---@return boolean busy
local function pursue(kind, count)
  if not kind or catalog.owned(kind) >= count then return false end
  while catalog.lacks(kind) do kind = catalog.lacks(kind) end
  return improvise.add(kind --[[@as string]])
end

---Works towards the first thing on the list that the fort lacks, so it also replaces what is lost.
---@param wishes Wish[]
---@return boolean busy
function programme.act(wishes)
  if pursue(upkeep()) then return true end
  for _, wish in ipairs(wishes) do
    local kind, count = resolve(wish)
    -- Once it has the weapon, lost tech is built again only when another is wanted.
    local is_served = wish[1] == "tech" and programme.arms.main and catalog.owned(programme.arms.main) > 0
    if not is_served and pursue(kind, math.max(math.floor(count * skill.ambition + 0.5), 1)) then return true end
  end
  return false
end

return programme
