-- Chooses the architect's weapons from those that suit the rules and the site, and thinks again as the battle goes.
local berths = require "ai.architect.berths"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local kinds = require "ai.kinds"
local skill = require "ai.skill"

local LOSSES_A_CHANGE <const> = 2
---So many of an enemy's lobs would leave it no turbines.
local LOBS_AGAINST_TURBINES <const> = 3

local armoury = {
  ---`main` and `second` are heavy, and of one branch. `sheltered` is one whose branch also makes energy behind walls.
  arms = {}, ---@type table<"sniper"|"light"|"main"|"second"|"sheltered", string?>
}

local losses = 0 -- of main weapons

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
    local can_be_aimed = entry.role ~= "missile" or armoury.arms.sniper
    if answer and can_be_aimed and catalog.can_have(kind) then found[#found + 1] = kind end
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

---@param tech string?
---@return boolean unlocks it unlocks something that makes energy with no need of wind
local function powers_indoors(tech)
  if not tech then return false end
  for _, kind in ipairs(world.rules().devices) do
    local entry = catalog.of(kind)
    if entry.needs == tech and entry.powers and entry.need == "shelter" then return true end
  end
  return false
end

---Chooses its weapons, and with them its branch of tech. Runs in a coroutine.
---@param style Style
function armoury.choose(style)
  local arms = armoury.arms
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
  arms.sheltered = best(heavy, function(entry) return powers_indoors(entry.needs) and entry.might or 0 end)
  arms.light = arms.light or arms.sniper
end

---Changes to the branch that needs no turbines if it sees a barrage coming, and has not yet paid for its own.
function armoury.review()
  local arms, foe = armoury.arms, enemy.slots()[1]
  local is_free = skill.answers and foe and arms.sheltered and catalog.lacks(arms.main)
  if not is_free or catalog.armed("lob", foe) < LOBS_AGAINST_TURBINES then return end
  if catalog.is_second_branch(catalog.of(arms.sheltered).needs --[[@as string]]) then return end
  arms.main, arms.second, arms.sheltered = arms.sheltered, nil, nil
end

-- A weapon that keeps being destroyed is evidently the wrong one against this enemy.
events.on("device_destroyed", { slot = fort.slot }, function(event)
  local arms = armoury.arms
  if not (skill.answers and arms.second and catalog.is(event.what, arms.main --[[@as string]])) then return end
  losses = losses + 1
  if losses % LOSSES_A_CHANGE == 0 then arms.main, arms.second = arms.second, arms.main end
end)

return armoury
