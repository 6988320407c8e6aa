-- What the architect buys, and in what order: its style's list, and whatever its weapons need in order to fire.
local armoury = require "ai.architect.armoury"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local improvise = require "ai.improvise"
local kinds = require "ai.kinds"
local skill = require "ai.skill"

local MOST_TURBINES <const> = 9
---Once it has lost so many, it makes its energy behind walls if it can.
local TURBINES_LOST <const> = 5
---While it waits for the tech of a heavy weapon, it keeps that weapon's price and this much more.
local SPARE_METAL <const> = 100
---The share of `skill.dawdle` for which it puts each of these off.
local DAWDLES <const> = { light = 0.3, tech = 1, main = 1, second = 1 }
---What comes before all else, once it has been reached.
local FIRST <const> = { ore = true, tech = true, main = true }

---What it buys with `skill.thrift`, in place of its style's list.
local THRIFTY <const> = {
  { "ore", 9 }, { "light", 2 }, { "sniper", 1 }, { "tech", 1 }, { "guard", 1 }, { "power", 1 }, { "main", 1 },
  { "screen", 1 }, { "power", 3 }, { "main", 2 }, { "screen", 4 }, { "guard", 3 }, { "main", 3 }, { "second", 1 },
}

local programme = {}

local turbines_lost = 0
local reached = 0 -- the farthest that it has got in its list

---@param wish Wish
---@return string? kind
---@return integer count
local function resolve(wish)
  local use, count, arms = wish[1], wish[2], armoury.arms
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
    if is_ready and catalog.can_have(kind) and unfinished(kind) == 0 then return kind end
  end
end

---@return string? kind what the fort needs in order to fire the weapons that it has
---@return integer count
local function upkeep()
  local stock, demand, dearest = world.resources(fort.slot), 0, 0
  for _, weapon in ipairs(world.devices { slot = fort.slot, kind = "weapon" }) do
    local entry = catalog.of(weapon.kind)
    local shot = entry.shot --[[@as Cost]]
    demand = demand + (entry.role == "guard" and 0.2 or 1) * entry.draw
    dearest = math.max(dearest, shot.energy)
  end
  local marker = armoury.arms.sniper
  if marker and catalog.armed("missile") > 0 and catalog.owned(marker) == 0 then return marker, 1 end
  local holder, turbine = kinds.device("energy_store"), kinds.device("power")
  if holder and dearest > 0.9 * stock.energy_cap and unfinished(holder) == 0 then return holder, math.maxinteger end
  local is_short = stock.energy_rate < demand and stock.energy < 0.6 * stock.energy_cap
  local distrusts_wind = skill.thrift or skill.answers and turbines_lost >= TURBINES_LOST
  local sheltered = is_short and distrusts_wind and sheltered_power()
  if sheltered then return sheltered, MOST_TURBINES end
  return is_short and turbine and unfinished(turbine) < 2 and turbine or nil, MOST_TURBINES
end

---@param kind string?
---@param count integer
---@return boolean busy
---@return boolean? is_early its tech is still being built
local function pursue(kind, count)
  if not kind or catalog.owned(kind) >= count then return false end
  if catalog.lacks(kind) and not catalog.can_have(kind) then return false end
  while catalog.lacks(kind) do kind = catalog.lacks(kind) end
  local needs = catalog.of(kind --[[@as string]]).needs
  if needs and unfinished(needs) == catalog.owned(needs) then return false, true end
  return improvise.add(kind --[[@as string]])
end

---@param wish Wish
---@return boolean busy
---@return boolean? is_early
local function grant(wish)
  local use, main = wish[1], armoury.arms.main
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
  armoury.review()
  -- Against an enemy that wastes nothing, it cannot afford its own habits.
  local is_thrifty = skill.thrift or skill.answers and enemy.is_all_guns(enemy.slots()[1])
  local wishes = is_thrifty and THRIFTY or style.programme
  reached = math.min(reached, #wishes)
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
    local main = is_early and wish[1] == "main" and is_thrifty and armoury.arms.main
    if main and world.resources(fort.slot).metal < catalog.of(main).metal + SPARE_METAL then return "main" end
    is_ahead = is_ahead or is_early or false
  end
  return is_ahead and "waiting" or nil
end

events.on("device_destroyed", { slot = fort.slot }, function(event)
  if catalog.of(event.what --[[@as string]]).need == "wind" then turbines_lost = turbines_lost + 1 end
end)

return programme
