-- An escort. The player's tank tows a barge through five stretches of road, with a refit after each.
local barge = require "barge"
local cutscene = require "cutscene"
local enemy = require "enemy"
local legs = require "legs"
local mule = require "mule"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local PLAYER = 1
local SOUND_HULL = 0.75
local SALVAGE = { metal = 100, energy = 1000 }
local TOOLS = { "timber", "backing", "armour", "girder", "machine_gun", "flak", "mortar", "sandbags", "tank_tracks" }
local REFITS = { "Heavier shells", "A quicker loader", "Planks for the barge" }
local BANTER = {
  toll = "Eleven years I've been sneaking round that chain. It never occurred to me to be rude.",
  battery = "You could have left me under those shells. Most of my customers would have.",
  washout = "I had a very good cave in that crag. No, don't apologise.",
  lock = "You stood between me and a gun. I shall have to put that in the accounts somewhere.",
}

local checkpoint = 0.0

local function opening()
  log("scene: opening")
  cutscene.play {
    story.line("sorrel", "So you want my river. I have a barge, no wind, and a hold that Veck would love to see.",
      { camera = barge.place(), width = 44 }),
    story.line("brannoch", "And we have the Mule. Tracks, boiler, one gun. Every rivet is mine, so bring it back.",
      { camera = "boiler", width = 26 }),
    story.line("pim", "There's a chain across the water, and a toll house. With a gun. It's mostly gun.",
      { camera = "winch", width = 44 }),
  }
end

local function closing()
  log("scene: closing")
  cutscene.play {
    story.line("pim", "What's in the hold, anyway? Brandy? Silk? Is it guns?", { camera = barge.place(), width = 44 }),
    story.line("sorrel", "Blankets. For the towns that she has put out. Tell anyone, and I'm ruined."),
    story.line("sorrel", "My boats are yours, Engineer. I'll think of a price."),
  }
end

---@param leg ConvoyLeg
local function refit(leg)
  story.say("sorrel", BANTER[leg.name])
  mule.mend()
  barge.mend(story.by_difficulty(25, 15, 5))
  mission.give(PLAYER, SALVAGE)
  local choice = task.ask(("Sorrel opens her hold. Take gift %d of 4:"):format(data.cleared), REFITS)
  if choice == 1 then
    mission.modify(leg.name, PLAYER, { ["weapons.tank_gun.damage"] = { plus = 60 } })
  elseif choice == 2 then
    mission.modify(leg.name, PLAYER, { ["weapons.tank_gun.reload_seconds"] = { times = 0.8 } })
  else
    barge.mend(50)
  end
end

---Sinks a barge that lingers. It never returns.
---@param minutes number
local function long_guns(minutes)
  story.count_down(minutes * story.by_difficulty(90, 60, 45), "Long guns open")
  story.say("pim", "Her long guns have our range! We have to get off this stretch, now!")
  while true do
    enemy.bombard()
    task.wait(3)
  end
end

local function show_spares()
  mission.show("spares", { text = "Spare Mules: " .. data.spares, corner = "top_right" })
end

local function replace_wrecks()
  while true do
    repeat task.wait(1) until mule.is_wrecked()
    mission.fail("rivets")
    if data.spares == 0 then return mission.lose("The last Mule is wrecked") end
    data.spares = data.spares - 1
    show_spares()
    story.say("brannoch", "That was good work, that was. Stand clear. I've parts for another.")
    task.wait(3)
    repeat
      enemy.scrap(PLAYER)
      task.wait(1)
    until mule.build(checkpoint)
    log("spare mule")
  end
end

local function travel()
  for number, leg in ipairs(legs.road) do
    log("leg: " .. leg.name)
    checkpoint = leg.start
    mission.objective(leg.name, leg.objective)
    task.first(leg.play, function() long_guns(leg.minutes) end)
    mission.complete(leg.name)
    data.cleared = number
    if BANTER[leg.name] then task.spawn(refit, leg) end
  end
  mission.countdown()
end

local function chapter()
  opening()
  mission.objective("afloat", "Keep the barge afloat")
  mission.objective("rivets", "Bring the first Mule home", { optional = true })
  mission.objective("dry", "Arrive with three quarters of the barge's hull", { optional = true })
  show_spares()
  timer.every(0.5, mule.follow)
  timer.every(1, enemy.shoot)
  task.first(travel, replace_wrecks)
  if world.result() then return end
  mission.ask()
  mission.complete("afloat")
  story.complete_if_open("rivets")
  story.settle("dry", barge.health() >= SOUND_HULL)
  closing()
  mission.win(mission.team, "The river is open")
end

task.spawn(chapter)

events.on("blast", function(blast)
  if blast.by == PLAYER or world.objective("afloat") ~= "open" or not barge.is_under(blast) then return end
  barge.mend(-story.by_difficulty(3, 4, 6))
  if barge.health() == 0 then
    mission.fail("afloat")
    mission.lose("The barge has sunk")
  end
end)

trigger("leaking", story.line("sorrel", "I don't like to complain, but there are fish in my cabin.", {
  on = { "blast" }, when = function() return barge.health() < 0.4 end,
}))
trigger("dented", story.line("brannoch", "She's taking knocks. Repair her as you would a fort.", {
  on = { "damaged", slot = PLAYER }, count = 12,
}))
trigger("rooted", story.line("brannoch", "You've nailed her to the road. Roll her out again with F2.", {
  on = { "built", slot = PLAYER }, when = mule.is_rooted, repeats = 30,
}))
trigger("out", { on = { "slot_out", slot = PLAYER }, lose = "The barge is left to Veck" })

function on_start()
  data.spares, data.cleared = story.by_difficulty(4, 2, 1), 0
  mission.allow_only(PLAYER, TOOLS)
  mission.modify("mule", PLAYER, {
    ["weapons.tank_gun.reload_seconds"] = 5, ["weapons.tank_gun.shot_metal"] = 0, ["weapons.tank_gun.health"] = 700,
  })
  enemy.arm()
  checkpoint = legs.road[1].start
  legs.lay_out()
  barge.launch(checkpoint)
  assert(mule.build(checkpoint))
end
