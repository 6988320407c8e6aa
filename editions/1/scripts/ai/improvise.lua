-- Spends what the plan does not: all of it when there is no plan, and whatever piles up once the plan is built.
local blueprint = require "ai.blueprint"
local build = require "ai.build"
local catalog = require "ai.catalog"
local fortify = require "ai.fortify"
local hands = require "ai.hands"
local purse = require "ai.purse"
local sites = require "ai.sites"
local steps = require "ai.steps"

---A kind that could not be had is not asked for again for this long.
local SHELF_SECONDS <const> = 30
---Until then, ore is left to the plan.
local OPENING_SECONDS <const> = 60
---With the plan built, more than this is there to be spent.
local SPARE_METAL <const> = 250

local improvise = {}

---What a fort without a plan gets, in order: a kind, and how many of it to have by then.
improvise.wishes = {
  { "mine", 8 }, { "workshop", 1 }, { "sniper", 1 }, { "machine_gun", 1 }, { "mortar", 2 }, { "turbine", 1 },
  { "factory", 1 }, { "turbine", 2 }, { "cannon", 1 }, { "battery", 1 }, { "cannon", 2 }, { "turbine", 4 },
}

---What any fort adds with metal to spare, likewise.
improvise.luxuries = {
  { "turbine", 4 }, { "battery", 1 }, { "mortar", 3 }, { "machine_gun", 2 }, { "cannon", 1 }, { "turbine", 6 },
  { "mortar", 6 }, { "cannon", 4 }, { "store", 2 }, { "sandbags", 30 },
}

local shelved = {} -- kind -> the time until which it is not asked for

-- One that is replaced at once tends to go the same way.
events.on("device_destroyed", { slot = fort.slot }, function(event)
  shelved[event.what] = world.time() + SHELF_SECONDS
end)

---@param kind string
---@return boolean? placed
---@return string? reason
local function try(kind)
  local needs = catalog.of(kind).needs
  if needs and catalog.owned(needs) == 0 and build.is_idle() then return try(needs) end
  if world.resources(fort.slot).metal < catalog.of(kind).metal then return nil, "no_metal" end
  local at, floor, reason = sites.find(kind)
  if not at and reason == "no_site" and sites.extend(kind) then at, floor, reason = sites.find(kind) end
  if not at then return nil, reason end
  local id, refusal = steps.place(kind, at, floor)
  return id ~= nil, refusal
end

---Works towards one more device of a kind, wherever there is room for it.
---@param kind string
---@return boolean busy it has been placed, or is being saved for; false if it cannot be had just now
function improvise.add(kind)
  local now = world.time()
  if now < (shelved[kind] or 0) then return false end
  local placed, reason = false, "no_ore" ---@type boolean?, string?
  if not catalog.of(kind).on_ore or sites.find(kind) then placed, reason = try(kind) end
  if placed or reason == "no_energy" or reason == "no_metal" and not purse.is_full() then
    data.goal = "add " .. kind
    return true
  end
  hands.stuck("add " .. kind, reason)
  shelved[kind] = now + ((reason == "no_tech" or reason == "no_site") and 6 or SHELF_SECONDS)
  return false
end

---@param wishes { [1]: string, [2]: integer }[]
---@return boolean busy
local function pursue(wishes)
  for _, wish in ipairs(wishes) do
    if catalog.owned(wish[1]) < wish[2] and improvise.add(wish[1]) then return true end
  end
  return false
end

---@type Duty
function improvise.act()
  if blueprint.plan and world.time() > OPENING_SECONDS and world.free_ore(fort.slot, { 0, 0 }) then
    improvise.add("mine")
  end
  local idle = build.is_idle()
  if idle and build.lacks and catalog.owned(build.lacks) == 0 and improvise.add(build.lacks) then return 1.5 end
  if idle and not blueprint.plan and pursue(improvise.wishes) then return 1.5 end
  if idle and world.resources(fort.slot).metal > SPARE_METAL then
    local busy = math.random() < 0.5 and fortify.harden() or pursue(improvise.luxuries) or fortify.harden()
    if busy then return 2 end
    data.goal = "hold the fort"
  end
  return 4
end

return improvise
