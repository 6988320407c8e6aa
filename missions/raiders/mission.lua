-- Waves. Each is a few outposts, built from plans in a moment and crewed by the script.
local cutscene = require "cutscene"
local gunners = require "gunners"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local RAIDERS = 2
local BOUNTY = story.by_difficulty(180, 120, 100)
-- Every wait for the raiders is so many times as long, and so is their reloading.
local PACE = story.by_difficulty(1.6, 1, 0.85)
-- Enough for any gun but the cannon.
local SNIPER_DAMAGE = 160
local HINT_SECONDS = 30

-- A wave that outlasts its `seconds` is joined by the next. On hard, a machine gun stands at its `guard`.
local WAVES = {
  { outposts = { field = "pit" }, seconds = 75, warning = "A mortar pit, down in the field! Lob one over its wall." },
  {
    outposts = { near = "perch", ledge = "pit" }, seconds = 90, guard = { 33, 6 },
    warning = "A sniper! It goes for whatever stands in the open. But so could ours, if we had one. Could we?",
  },
  {
    outposts = { step = "casemate", brow = "pit", summit = "pit" }, guard = { 44, 10 },
    warning = "All of them, and a cannon! Its roof is thin. Raiders do not have cannon. Who gave them a cannon?",
  },
}

---@return boolean
local function silenced()
  return world.count { slot = RAIDERS, kind = "weapon" } == 0
end

---@param number integer
local function raid(number)
  local wave = WAVES[number]
  log("night: wave " .. number)
  story.say("pim", wave.warning, 10)
  mission.objective("waves", ("Silence the raiders' guns: wave %d of %d"):format(number, #WAVES))
  for region, plan in pairs(wave.outposts) do mission.prebuild(RAIDERS, plan, region) end
  if wave.guard and mission.options.difficulty == "hard" then mission.spawn(RAIDERS, "machine_gun", wave.guard) end
  if wave.outposts.near then
    task.spawn(story.suggest, "sniper", "A sniper kills a light gun with one bullet", HINT_SECONDS)
  end
  local seconds = wave.seconds and wave.seconds * PACE
  if seconds then mission.countdown(seconds, "Next wave") end
  if not task.till(silenced, seconds) then story.fail_if_open("swift") end
  mission.countdown()
end

local function dawn()
  log("scene: dawn")
  mission.hint()
  story.clear_shots()
  cutscene.play {
    story.line("pim", "They ran! One dropped a satchel. It is all lists: our lantern, and six more, with dates.", {
      camera = "step", width = 44,
    }),
    story.line("adeyemi", "That is Veck's hand. She pays raiders now. She, of all people."),
    story.line("adeyemi", "You have good eyes, Pim. Stay by the Engineer, and try to breathe between reports.", {
      camera = { -33, 8 }, width = 44,
    }),
  }
end

local function night()
  story.say("pim", "Torches in the valley! I am Pim, I ran all the way. Dig the ore and get mortars up. "
    .. "Every gun you wreck pays salvage.", 25)
  task.spawn(story.suggest, "mortar", "A mortar lobs shells over cover", HINT_SECONDS)
  story.count_down(25 * PACE, "First wave")
  for number = 1, #WAVES do
    if number > 1 then story.count_down(15 * PACE, "Next wave") end
    raid(number)
  end
  story.complete_if_open("swift")
  mission.complete("waves")
  dawn()
  mission.win(mission.team, "The raiders have fled")
end

task.spawn(night)

trigger("out", {
  on = { "slot_out", slot = 1 }, when = function() return world.objective("waves") ~= "done" end,
  fail = "waves", lose = "The raiders have burnt your fort",
})
trigger("salvage", story.line("brannoch", "One gun fewer, and good iron in it. They aim at the lantern, so build "
  .. "your guns well clear of it.", { on = { "device_destroyed", slot = RAIDERS } }))
trigger("marksman", story.line("pim", "One bullet! I spotted that one. Well, you helped.", {
  on = { "device_destroyed", slot = RAIDERS, weapon = "sniper" }, complete = "marksman",
}))

events.on("device_destroyed", { slot = RAIDERS }, function() mission.give(1, { metal = BOUNTY }) end)

function on_start()
  mission.objective("waves", "Silence three waves of raiders")
  mission.objective("swift", "Never let two waves join", { optional = true })
  mission.objective("marksman", "Pick off a gun with a sniper", { optional = true })
  mission.modify("pace", RAIDERS, {
    ["weapons.mortar.reload_seconds"] = { times = PACE },
    ["weapons.sniper.reload_seconds"] = { times = PACE },
    ["weapons.cannon.reload_seconds"] = { times = PACE },
  })
  mission.modify("rifle", 1, { ["weapons.sniper.damage"] = SNIPER_DAMAGE })
  mission.lock(1, { "factory", "laboratory", "missiles", "cannon", "laser" })
end

timer.every(2, function()
  gunners.fire(RAIDERS, gunners.pick(1), { kind = "sniper", spread = 0.8 })
  gunners.fire(RAIDERS, "core", { kind = "mortar", spread = 4, most = 1 })
  gunners.fire(RAIDERS, "core", { kind = "cannon", spread = 3 })
end)
