-- Spends what the plan does not: whatever piles up once the plan or the design is built.
local blueprint = require "ai.blueprint"
local build = require "ai.build"
local catalog = require "ai.catalog"
local fortify = require "ai.fortify"
local hands = require "ai.hands"
local kinds = require "ai.kinds"
local locks = require "ai.locks"
local purse = require "ai.purse"
local sites = require "ai.sites"
local steps = require "ai.steps"
local upgrading = require "ai.upgrading"

---A kind that could not be had is not asked for again for this long.
local SHELF_SECONDS <const> = 30
---Each loss of a kind adds that wait again, up to this many times; fewer for what the fort cannot do without.
local MOST_SHELVES <const> = 4
local PATIENCE <const> = { heavy = 0.3, ore = 1, guard = 1, power = 0.4 }
---Until then, ore is left to the plan.
local OPENING_SECONDS <const> = 60
---With the plan built, more than this is there to be spent.
local SPARE_METAL <const> = 250
---Until then, it keeps to one branch of tech.
local BRANCH_SECONDS <const> = 600

---Reasons for which it keeps trying.
local PASSING <const> = { thinking = true, building = true, no_energy = true, out_of_orders = true }

local improvise = {}

---If a script replaces this list or adds to it, a fort without a plan gets these in place of the architect's choice:
---a kind, and how many of it to have by then.
improvise.wishes = {
  { "mine", 8 }, { "workshop", 1 }, { "sniper", 1 }, { "machine_gun", 1 }, { "mortar", 2 }, { "turbine", 1 },
  { "factory", 1 }, { "turbine", 2 }, { "cannon", 1 }, { "battery", 1 }, { "cannon", 2 }, { "turbine", 4 },
}

---What any fort adds with metal to spare, likewise. A use of catalog.lua stands for a kind that has it.
improvise.luxuries = {
  { "power", 4 }, { "energy_store", 1 }, { "light", 3 }, { "guard", 2 }, { "heavy", 1 },
  { "power", 6 }, { "light", 6 }, { "heavy", 4 }, { "metal_store", 2 }, { "screen", 30 },
}

local usual_wishes, usual_count = improvise.wishes, #improvise.wishes

---@return boolean
function improvise.has_own_wishes() return improvise.wishes ~= usual_wishes or #usual_wishes ~= usual_count end

local shelved = {} -- kind -> the time until which it is not asked for

local losses = {} -- kind -> how many have been destroyed

-- One that is replaced at once tends to go the same way, and the small things would take all the metal.
events.on("device_destroyed", { slot = fort.slot }, function(event)
  local kind = catalog.root(event.what --[[@as string]])
  losses[kind] = math.min((losses[kind] or 0) + 1, PATIENCE[catalog.of(kind).use] or MOST_SHELVES)
  shelved[event.what] = world.time() + SHELF_SECONDS * losses[kind]
  shelved[kind] = shelved[event.what]
end)

---@param kind string
---@return string? holder what would raise the cap that its price is over
local function holder_for(kind)
  local stock, price = world.resources(fort.slot), world.rules(kind, fort.slot)
  return price.metal > stock.metal_cap and kinds.device("metal_store")
    or price.energy > stock.energy_cap and kinds.device("energy_store") or nil
end

---@param kind string
---@param depth integer how many other kinds it is on the way to
---@return boolean? placed
---@return string? reason
local function try(kind, depth)
  if world.locked(fort.slot, kind) or depth > 6 then return nil, "locked" end
  if world.time() < BRANCH_SECONDS and catalog.is_second_branch(kind) then return nil, "other_branch" end
  local needs, base = catalog.lacks(kind), catalog.of(kind).base
  if needs and build.is_idle() then return try(needs, depth + 1) end
  local device = base and upgrading.candidate(kind)
  local holder = holder_for(kind)
  local first -- what it must build before this kind
  if base then
    first = not device and base or holder
  elseif holder ~= kind and not blueprint.plan then
    first = holder
  end
  if first then
    if world.count { slot = fort.slot, kind = first, finished = false } > 0 then return nil, "no_tech" end
    if blueprint.plan and not build.is_through() then return nil, "no_tech" end
    return try(first, depth + 1)
  end
  if device then
    local id, refusal = upgrading.start(device.id, kind)
    return id ~= nil, refusal
  end
  -- The architect has a floor built meanwhile.
  if not sites.designer and world.resources(fort.slot).metal < catalog.of(kind).metal then return nil, "no_metal" end
  local at, floor, reason = sites.find(kind)
  if not at and reason == "no_site" and sites.extend(kind) then at, floor, reason = sites.find(kind) end
  if not at then return nil, reason end
  local id, refusal = steps.place(kind, at, floor)
  return id ~= nil, refusal
end

---Works towards one more device of a kind, wherever there is room for it or a device to upgrade.
---@param kind string
---@return boolean busy it has been placed, or is being saved for; false if it cannot be had just now
function improvise.add(kind)
  local now = world.time()
  if now < (shelved[kind] or 0) then return false end
  local placed, reason = false, "no_ore" ---@type boolean?, string?
  local entry = catalog.of(kind)
  if entry.base or not entry.on_ore or sites.find(kind) then placed, reason = try(kind, 0) end
  if placed or PASSING[reason] or reason == "no_metal" and not purse.is_full() then
    data.goal = "add " .. kind
    return true
  end
  hands.stuck("add " .. kind, reason)
  local is_brief = reason == "no_tech" or reason == "no_site" and (blueprint.plan or PATIENCE[entry.use])
  shelved[kind] = now + (is_brief and 6 or SHELF_SECONDS)
  return false
end

---Says that whatever kept it from adding a kind has passed.
---@param kind string
function improvise.reconsider(kind) shelved[kind] = nil end

---@param name string a kind, or else a use
---@return string? kind for a use, one that the fort has, or else one that it has the tech for, or else the cheapest
local function kind_for(name)
  for _, kind in ipairs(world.rules().devices) do
    if kind == name then return kind end
  end
  local choices = kinds.devices(name --[[@as Use]])
  for _, kind in ipairs(choices) do
    if catalog.owned(kind) > 0 then return kind end
  end
  for _, kind in ipairs(choices) do
    if not catalog.lacks(kind) then return kind end
  end
  return choices[1]
end

---@param wishes { [1]: string, [2]: integer }[]
---@return boolean busy
local function pursue(wishes)
  for _, wish in ipairs(wishes) do
    local kind = kind_for(wish[1])
    if kind and catalog.owned(kind) < wish[2] and improvise.add(kind) then return true end
  end
  return false
end

---Under locks, neither its plan nor its wishes need have a weapon that it may place.
---@return boolean busy
local function arm_with_what_is_left()
  local wishes = {}
  for count = 1, 2 do
    for _, kind in ipairs(locks.weapons()) do wishes[#wishes + 1] = { kind, count } end
  end
  return pursue(wishes)
end

---@type Duty
function improvise.act()
  local has_ore = blueprint.plan and world.time() > OPENING_SECONDS and world.free_ore(fort.slot, { 0, 0 })
  local mine = has_ore and kinds.device("ore")
  if mine then improvise.add(mine) end
  if blueprint.plan and locks.disarm() then
    build.held_until = world.time() + 5
    if arm_with_what_is_left() then return 1.5 end
    build.held_until = nil
  end
  local idle = build.is_idle()
  if idle and build.lacks and catalog.owned(build.lacks) == 0 and improvise.add(build.lacks) then return 1.5 end
  if idle and not blueprint.plan and improvise.has_own_wishes() and pursue(improvise.wishes) then return 1.5 end
  if idle and not sites.designer and locks.hamper() and arm_with_what_is_left() then return 1.5 end
  if idle and not build.saving_until and world.resources(fort.slot).metal > SPARE_METAL then
    local busy = math.random() < 0.5 and fortify.harden() or pursue(improvise.luxuries) or fortify.harden()
    if busy then return 2 end
    data.goal = "hold the fort"
  end
  return 4
end

return improvise
-- AI edition 2: keep this line in a copy of this file.
