-- Hold out. The guns are off the map, so all that the player can do is shoot down shells, build and mend.
local cutscene = require "cutscene"
local sequence = require "sequence"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local SALVO_SECONDS = story.by_difficulty(7, 6, 5)
local EXTRA_METAL = story.by_difficulty(400, 0, 0)
local SALVOS_TO_A_CANNON = story.by_difficulty(3, 3, 2)
local SHELLS_FOR_BONUS = story.by_difficulty(15, 25, 35)
local FLAK_RELOAD = story.by_difficulty(0.6, 1, 1)
local HINT_SECONDS = 25
local RELIEF_ROAD = { x = { -60, -56 }, y = { 24, 28 } }
-- The first edition's rules lack some of these.
local LOCKED = {
  mortar = true, sniper = true, chain_shot = true, smoke = true, gatling = true, factory = true, laboratory = true,
}
local third = mission.options.minutes * 20

---@param weapon string
---@param count integer
local function fire(weapon, count)
  mission.volley { weapon = weapon, from = "pass", at = "crest", count = count }
end

-- What comes over the pass in each salvo, by the step of the barrage.
local SALVOS = {
  ranging = function() fire("mortar", 1) end,
  heavy = function() fire("mortar", 2) end,
  last = function(number)
    fire("mortar", story.by_difficulty(3, 3, 4))
    if number % SALVOS_TO_A_CANNON == 0 then fire("cannon", 1) end
  end,
}

---@param answer integer?
local function drop_supplies(answer)
  local gun = answer == 2 and mission.spawn(1, "flak", { x = -15, y = 12 })
  if not gun then mission.give(1, { metal = 250 }) end
end

local function teach_flak()
  if world.count { slot = 1, kind = "flak" } == 0 then
    mission.hint { tool = "flak", text = "Put flak on the roof" }
    task.event("started", { what = "flak" }, HINT_SECONDS)
  end
  local ore = world.free_ore(1, world.slot(1).origin)
  if ore then
    mission.hint { at = ore, text = "A mine here pays for more guns" }
    task.event("started", { what = "mine" }, HINT_SECONDS)
  end
  mission.hint()
end

local function begin()
  mission.countdown(3 * third, "Relief arrives")
  task.spawn(teach_flak)
end

local function answer_the_guns()
  story.clear_shots()
  mission.volley { weapon = "mortar", slot = 1, from = RELIEF_ROAD, at = { x = { 56, 66 }, y = { 9, 11 } }, count = 8 }
end

local function relief()
  log("scene: relief")
  mission.countdown()
  cutscene.play {
    story.line("adeyemi", "Heads down on the ridge. It is our turn, and we have carried these a long way.", {
      camera = { 5, 16 }, width = 130, run = answer_the_guns,
    }),
    story.line("brannoch", "Still lit! Who braced that roof? I want to shake their hand.", {
      camera = "core", width = 30,
    }),
    story.line("adeyemi", "Veck will be back for this lantern. It leaves tonight, Engineer, and so do you.", {
      camera = { -28, 10 }, width = 60,
    }),
  }
end

local barrage = sequence("barrage", {
  story.line("adeyemi", "Adeyemi, relief column. We are on our way, Engineer, but Veck's guns will be on you first.", {
    "supplies", camera = { -16, 7 }, width = 60,
    ask = { "We can make one drop. What do you need?", "250 metal", "A flak gun" }, timeout = 20, after = drop_supplies,
  }),
  story.line("brannoch", "Flak shoots down shells by itself, given open sky. Armour on the roof takes the rest.", {
    "ranging", seconds = 12, run = begin, wait = third,
  }),
  story.line("brannoch", "They have found the range. One flak burst can take a whole salvo. And keep repairing!", {
    "heavy", seconds = 10, wait = third,
  }),
  story.line("adeyemi", "A cannon. Nothing shoots that down: thicken the wall that faces the pass. We are close.", {
    "last", seconds = 10, wait = third,
  }),
  {
    "relief", complete = "hold", run = function() task.spawn(relief) end,
    till = function() return not world.story().cutscene end,
  },
  { "relieved", win = "The relief column has arrived" },
})

---@return boolean
local function is_besieged()
  return world.objective("hold") ~= "done"
end

trigger("guard", { on = { "intercepted" }, count = SHELLS_FOR_BONUS, complete = "guard" })
trigger("out", { on = { "slot_out", slot = 1 }, when = is_besieged, fail = "hold", lose = "The ridge has fallen" })
trigger("cracked", story.line("brannoch", "That one reached the lantern. Close the hole over it, now!", {
  on = { "damaged", name = "core" }, when = is_besieged,
}))

function on_start()
  data.salvos = 0
  mission.objective("hold", "Keep the reactor standing")
  mission.objective("guard", ("Shoot down %d shells"):format(SHELLS_FOR_BONUS), { optional = true })
  for _, device in ipairs(world.rules().devices) do
    if LOCKED[device] then mission.lock(1, device) end
  end
  mission.give(1, { metal = EXTRA_METAL })
  mission.modify("crews", 1, { ["weapons.flak.reload_seconds"] = { times = FLAK_RELOAD } })
end

timer.every(SALVO_SECONDS, function()
  local salvo = SALVOS[barrage:step()]
  -- The first third opens with a lull, to build in.
  if not salvo or barrage:step() == "ranging" and barrage:elapsed() < third / 3 then return end
  data.salvos = data.salvos + 1
  salvo(data.salvos)
end)
