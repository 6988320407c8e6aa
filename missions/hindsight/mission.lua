-- A lost battle to rewind. The keep burns because its pump was shot, and the pump was shot because one fire pot drew
-- it out to the barn and nobody brought it back.
local quill = require "quill"
local siege = require "siege"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local KEEP = 1
local BAIT, SNIPER, FIRE_POTS, FIRE_OVER = 19, 82, 114, 145 -- seconds into the battle
local GUN_READY = story.by_difficulty(360, 270, 200)
local LATE = 80
local FEW_SHELLS = 4

---@param seconds number
local function wait_until(seconds) task.wait(math.max(seconds - world.time(), 0)) end

---@param pump integer|string
local function show_reach(pump)
  local device = world.device(pump)
  if not device then return end
  local reach = world.rules(device.kind).douses
  mission.show("reach " .. device.id, { circle = reach, on = device.id, width = 0.12, colour = "#7fd0ff70" })
end

local function take_command()
  while world.slot(KEEP).player ~= "human" do task.wait(0.25) end
  data.taken_at = world.time()
  if data.taken_at < LATE then mission.fail("late") end
  quill.advise()
end

local function besiege()
  quill.open()
  task.spawn(quill.read)
  task.spawn(siege.mind_the_shed)
  wait_until(BAIT)
  siege.light_the_barn()
  wait_until(SNIPER)
  task.spawn(siege.snipe)
  wait_until(FIRE_POTS)
  siege.light_the_keep()
end

---@return boolean
local function is_saved()
  return not world.device("gun") and world.count { slot = KEEP, burning = true } == 0
end

local function outlast()
  wait_until(FIRE_OVER)
  story.await(is_saved)
end

local function win()
  mission.complete("lantern")
  mission.complete("grain")
  story.settle("late", (data.taken_at or 0) >= LATE)
  story.settle("thrift", data.shells <= FEW_SHELLS)
  quill.celebrate()
  mission.win(mission.team, "Marrow Keep never fell")
end

---@param objective string
---@param reason string
---@param remark string
local function lose(objective, reason, remark)
  mission.fail(objective)
  quill.close_the_book(remark)
  task.wait(3)
  mission.lose(reason)
end

---@param name string
---@return fun()
local function loss_of(name)
  return function() task.event("device_destroyed", { name = name }) end
end

local function great_gun()
  wait_until(GUN_READY)
  while not world.stands("gun") do task.wait(1) end
  siege.fire_the_great_gun()
end

local function judge()
  local ending = task.first(outlast, loss_of("lantern"), loss_of("grain"), great_gun)
  mission.countdown()
  mission.hint()
  if ending == 1 then
    win()
  elseif ending == 2 then
    lose("lantern", "Marrow Keep has burnt", "So it burnt, though it had a pump. Why?")
  elseif ending == 3 then
    lose("grain", "The grain has burnt", "No grain, no town. The captain was right to save it.")
  else
    lose("gun", "The great gun has fired", "Their tower still stands, and only fire will bring it down.")
  end
end

task.spawn(besiege)
task.spawn(take_command)
task.spawn(judge)

trigger("gun", story.line("quill", "Down it comes, and by her own trick.", {
  on = { "device_destroyed", name = "gun" }, complete = "gun", run = function() mission.countdown() end,
}))

events.on("built", { what = "pump" }, function(event) show_reach(event.id or 0) end)

events.on("fired", { slot = KEEP }, function()
  if data.taken_at then data.shells = data.shells + 1 end
end)

function on_start()
  data.shells = 0
  -- Only easy has the metal for both a new pump and the incendiary.
  mission.give(KEEP, { metal = story.by_difficulty(250, 160, 130) })
  mission.allow_only(KEEP, { "pump", "incendiary", "sandbags" })
  mission.lock(KEEP, { "repair", "sell" })
  mission.objective("lantern", "Keep the lantern alight")
  mission.objective("grain", "Save the grain")
  mission.objective("gun", "Bring down the great gun")
  mission.objective("late", "Take command after 1:20", { optional = true })
  mission.objective("thrift", ("Fire no more than %d shells yourself"):format(FEW_SHELLS), { optional = true })
  mission.countdown(GUN_READY, "The great gun is ready")
  mission.show("grain", { text = "Grain", at = { -18, 7 }, size = 1.2 })
  mission.show("shed", { text = "Tar shed", at = { 47, 5 }, size = 1.2 })
  if mission.options.difficulty ~= "hard" then
    show_reach("pump")
    show_reach("cart")
  end
end
