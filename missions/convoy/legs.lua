-- The five stretches of the road. Each is a function that returns when the way is clear.
local barge = require "barge"
local enemy = require "enemy"
local mule = require "mule"
local scenery = require "scenery"
local story = require "story"
local task = require "task"

local GUARD, AHEAD, BEHIND = enemy.GUARD, enemy.AHEAD, enemy.BEHIND
local START, TOLL, BATTERY, WASHOUT, LOCK, BAILIFF, QUAY = -200, -112, -22, 22, 85, 198, 226
local KEGS = { { x = 37, y = 1 }, { x = 42.5, y = 7 }, { x = 47.5, y = 15 } }
local TANK_RANGE = 36

---@param condition fun(): boolean
local function await(condition)
  story.await(condition, 0.25)
end

---@param x number
local function reach(x)
  await(function() return (mule.x() or 0) >= x end)
end

---@param kind string
local function destroy_all(kind)
  await(function() return world.count { slot = GUARD, kind = kind } == 0 end)
  mission.hint()
end

local function toll()
  mission.hint { at = { x = START + 28, y = 3 }, text = "Hold the Right arrow key to drive" }
  reach(START + 22)
  mission.hint { thing = "gun", text = "Click the gun, aim at the toll house, and fire" }
  story.say("brannoch", "She throws seventy metres at best. Close in, and knock out that gun before the winch.")
  task.event("fired", { slot = 1, what = "tank_gun" }, 20)
  if world.stands("winch") then mission.hint { thing = "winch", text = "The winch" } end
  destroy_all("winch")
  mission.show("chain")
  enemy.scrap(GUARD)
end

local function battery()
  assert(mission.prebuild(GUARD, "emplacement", { x = BATTERY, y = 0 }))
  mission.hint { tool = "machine_gun", text = "Put one on the Mule's deck. It shoots shells down" }
  reach(BATTERY - 72)
  story.say("pim", "Mortars, and they're after the barge! I'll ring where each shell lands. Tow her out of it!")
  task.wait(10)
  mission.hint { at = { x = BATTERY + 3, y = 2 }, text = "Aim steeply with less power, to lob over the wall" }
  destroy_all("mortar")
  enemy.scrap(GUARD)
end

local function shell_the_road()
  while true do
    task.wait(story.by_difficulty(16, 11, 8))
    enemy.bombard()
  end
end

local function washout()
  for _, at in ipairs(KEGS) do mission.spawn(GUARD, "powder", at) end
  reach(WASHOUT - 36)
  story.say("brannoch", "Road's gone. But there's a crag, and three kegs of quarry powder. I call that a bridge.")
  mission.hint { at = KEGS[3], text = "Hit all three kegs" }
  task.first(shell_the_road, function() destroy_all("powder") end)
  scenery.blow_up_crag()
  await(scenery.fill_washout)
end

---@param slot integer
local function raid(slot)
  local side = slot == AHEAD and 1 or -1
  enemy.drive(slot, "tank_hull", LOCK + side * 76, "tank_gun", function() return LOCK + side * TANK_RANGE end)
end

local function lock()
  task.wait(8)
  story.say("brannoch", "If you've the metal, F2 buys a second tank. It drives wherever the Mule does.")
  mission.hint { at = { x = LOCK + 13, y = 3 }, text = "Tow the barge into the lock" }
  reach(LOCK + 10)
  mission.hint()
  barge.mooring, mule.lookahead = LOCK, -6
  story.say("sorrel", "Cast me off while the lock fills. Oh, look behind you. Somebody wants their toll.")
  raid(BEHIND)
  story.say("pim", "Another, in front! They shoot at whichever is nearer, so get between them and the barge!")
  raid(AHEAD)
  story.say("pim", "Both sides at once! That's not fair. Is that allowed?")
  task.all(function() raid(BEHIND) end, function()
    task.wait(story.by_difficulty(20, 8, 0))
    raid(AHEAD)
  end)
  barge.mooring, mule.lookahead = nil, 22
end

---It shifts its ground every so often, to spoil the player's aim.
---@return number
local function bailiff_station()
  local turn = world.time() // story.by_difficulty(30, 20, 15)
  return BAILIFF - 10 - turn % 2 * 12
end

local function bailiff()
  task.spawn(function()
    reach(BAILIFF - 84)
    story.say("veck", "Captain Sorrel, you owe eleven years of tolls. I have sent the Bailiff to collect.")
    if world.stands("bailiff") then mission.hint { thing = "bailiff", text = "Break through to its boiler" } end
  end)
  enemy.drive(AHEAD, "bailiff", BAILIFF, "boiler", bailiff_station)
  story.say("sorrel", "Paid in full, I think. The quay is just ahead. Gently, now.")
  mission.objective("bailiff", "Tow the barge to the quay")
  mission.hint { at = { x = QUAY, y = 3 }, text = "The quay" }
  reach(QUAY - 8)
  mission.hint()
end

local function lay_out()
  assert(mission.prebuild(GUARD, "tollhouse", { x = TOLL, y = 0 }))
  scenery.draw(TOLL, LOCK, QUAY)
end

---@class ConvoyLeg
---@field name string
---@field objective string
---@field start number where a spare Mule is landed, on level ground
---@field minutes number on normal, until the long guns open
---@field play fun()

return {
  lay_out = lay_out,
  ---@type ConvoyLeg[]
  road = {
    { name = "toll", objective = "Wreck the toll house's winch", start = START, minutes = 2.5, play = toll },
    { name = "battery", objective = "Silence the mortars", start = TOLL, minutes = 3.5, play = battery },
    { name = "washout", objective = "Find a way over the washout", start = BATTERY, minutes = 3, play = washout },
    { name = "lock", objective = "Guard the barge through the lock", start = LOCK, minutes = 5.5, play = lock },
    { name = "bailiff", objective = "Beat the Bailiff", start = LOCK, minutes = 5, play = bailiff },
  },
}
