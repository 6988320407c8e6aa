-- Foundries pay for a crawler, work on it, and send it out. A button halts all of a slot's foundries.
local crawlers = require "crawlers"

local FOUNDRY <const> = "foundry"
local PRICE <const> = { metal = 35, energy = 300 }
-- An AI is left to lay out its own fort until then.
local AI_FROM_SECONDS <const> = 150

local progress = {} ---@type table<integer, integer> by foundry, the seconds spent on a crawler that is paid for
local halted = {} ---@type table<integer, boolean> by slot
local clock = nil ---@type integer? runs only while there are foundries

---@param slot integer
---@param cost Cost
---@return boolean
local function can_pay(slot, cost)
  local stock = world.resources(slot)
  return stock.metal >= cost.metal and stock.energy >= cost.energy
end

---@param slot integer
---@return boolean paid
local function pay(slot)
  if world.rules("battle").free_building then return true end
  return can_pay(slot, PRICE) and mission.give(slot, { metal = -PRICE.metal, energy = -PRICE.energy }) == true
end

---A second's work.
---@param foundry Device
---@return string? stoppage why there was none
local function work(foundry)
  local id = foundry.id
  if foundry.disabled or foundry.falling or world.slot(foundry.slot).out then return "Out of action" end
  if halted[foundry.slot] then return "Halted" end
  if not progress[id] and not pay(foundry.slot) then return "Cannot pay" end
  progress[id] = (progress[id] or 0) + 1
  if progress[id] >= mission.options.foundry_seconds then
    progress[id] = nil
    mission.sound("clank.ogg", { at = foundry, volume = 0.6 })
    crawlers.send(foundry)
  end
end

local function run_foundries()
  local foundries = world.devices { kind = FOUNDRY, finished = true }
  if #foundries == 0 then
    timer.cancel(clock)
    clock = nil
  end
  for _, foundry in ipairs(foundries) do
    local stoppage = work(foundry)
    mission.show("foundry_" .. foundry.id, {
      slot = foundry.slot, bar = (progress[foundry.id] or 0) / mission.options.foundry_seconds, text = stoppage,
      on = foundry.id, at = { 0, 1.2 }, size = 1.8, colour = stoppage and "#9aa3b5" or "#ffb43c",
    })
  end
end

---Keeps a slot's button for as long as it has a foundry.
---@param slot integer
local function refresh(slot)
  if world.slot(slot).out or world.count { slot = slot, kind = FOUNDRY, finished = true } == 0 then
    halted[slot] = nil
    local _ = mission.button("foundry_halt", nil, slot)
    return
  end
  clock = clock or timer.every(1, run_foundries)
  mission.button("foundry_halt", {
    slot = slot, key = "F6", chosen = halted[slot] == true,
    label = halted[slot] and "Resume" or "Halt", icon = halted[slot] and "resume.png" or "halt.png",
    about = "Halts or resumes your foundries. While halted, they spend nothing.",
  })
end

for _, kind in ipairs { "built", "spawned" } do
  events.on(kind, { what = FOUNDRY }, function(event) refresh(event.slot) end)
end
events.on("slot_out", function(event) refresh(event.slot) end)

events.on("device_destroyed", { what = FOUNDRY }, function(event)
  progress[event.id] = nil
  refresh(event.slot)
end)

events.on("pressed", { name = "foundry_halt" }, function(event)
  halted[event.slot] = not halted[event.slot]
  refresh(event.slot)
end)

---@param slot Slot
---@return Strut? floor the lowest that has no device near it
local function free_floor(slot)
  local best
  for _, floor in ipairs(world.struts { slot = slot.slot, floor = true, finished = true }) do
    local room = { x = { floor.x - 2.2, floor.x + 2.2 }, y = { floor.y - 1, floor.y + 3.5 } }
    local is_better = not floor.loose and floor.y < (best and best.y - 0.5 or math.huge)
    if is_better and world.count { kind = "device", region = room } == 0 then best = floor end
  end
  return best
end

-- The shipped AIs do not know what a foundry is for, so the order is given for them, at their own cost.
local function build_for_ais()
  for _, slot in ipairs(world.slots()) do
    local number = slot.slot
    local wants = slot.player ~= "human" and slot.player ~= "idle" and not slot.out
      and not world.locked(number, FOUNDRY) and not world.locked(number, "place")
      and world.count { slot = number, kind = FOUNDRY } == 0
      and world.count { slot = number, kind = "workshop", finished = true } > 0
    local floor = wants and can_pay(number, world.rules(FOUNDRY, number)) and free_floor(slot)
    if floor then mission.order(number, "place", FOUNDRY, floor, floor.id) end
  end
  timer.after(15, build_for_ais)
end

function on_start()
  for _, slot in ipairs(world.slots()) do refresh(slot.slot) end
  if mission.options.foundry_for_ai then timer.after(AI_FROM_SECONDS, build_for_ais) end
end
