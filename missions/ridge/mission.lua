-- Hold out. The guns are off the map, so all that the player can do is shoot down shells, build and mend.
local sequence = require "sequence"
local trigger = require "trigger"

local RADIO = "Relief column"
local SHELLS_FOR_BONUS = 25
local third = mission.options.minutes * 20

---@param weapon string
---@param count integer
local function fire(weapon, count)
  mission.volley { weapon = weapon, from = "pass", at = "crest", count = count }
end

-- What comes over the pass every six seconds, by the step of the barrage.
local SALVOS = {
  ranging = function() fire("mortar", 1) end,
  heavy = function() fire("mortar", 2) end,
  last = function(number)
    fire("mortar", 3)
    if number % 3 == 0 then fire("cannon", 1) end
  end,
}

---@param answer integer?
local function drop_supplies(answer)
  local gun = answer == 2 and mission.spawn(1, "flak", { x = -15, y = 12 })
  if not gun then mission.give(1, { metal = 250 }) end
end

local function begin()
  mission.objective("hold", "Keep the reactor standing")
  mission.objective("guard", ("Shoot down %d shells"):format(SHELLS_FOR_BONUS), { optional = true })
  mission.countdown(3 * third, "Relief arrives")
end

local barrage = sequence("barrage", {
  {
    "supplies", speaker = RADIO, say = "We are on our way, but their guns will be on you first.",
    camera = { -16, 7 }, width = 60,
    ask = { "We can make one drop. What do you need?", "250 metal", "A flak gun" }, timeout = 20, after = drop_supplies,
  },
  {
    "ranging", speaker = RADIO, seconds = 12, run = begin, wait = third,
    say = "Machine guns and flak shoot down shells by themselves. Armour on the roof takes what gets through.",
  },
  { "heavy", speaker = RADIO, say = "They have found the range. Keep repairing!", seconds = 8, wait = third },
  {
    "last", speaker = RADIO, seconds = 10, wait = third,
    say = "They have dragged up a cannon. Nothing shoots that down: thicken the wall that faces the pass.",
  },
  { "relieved", complete = "hold", win = "The relief column has arrived" },
})

trigger("guard", { on = { "intercepted" }, count = SHELLS_FOR_BONUS, complete = "guard" })
trigger("out", { on = { "slot_out", slot = 1 }, fail = "hold", lose = "The ridge has fallen" })

function on_start()
  data.salvos = 0
  mission.lock(1, { "mortar", "sniper", "chain_shot", "smoke", "gatling", "factory", "laboratory" })
end

timer.every(6, function()
  local salvo = SALVOS[barrage:step()]
  -- The first third opens with a lull, to build in.
  if not salvo or barrage:step() == "ranging" and barrage:elapsed() < third / 3 then return end
  data.salvos = data.salvos + 1
  salvo(data.salvos)
end)
