-- The fort that was built in Hearthstead, against crawlers from both hills. Only crawlers can reach their works.
local ally = require "ally"
local cutscene = require "cutscene"
local layout = require "layout"
local story = require "story"
local task = require "task"
local trigger = require "trigger"
local works = require "works"

local ARMY_SECONDS <const> = story.by_difficulty(24, 19, 17) * 60
local SWIFT_MINUTES <const> = 12
local READY_SECONDS <const> = story.by_difficulty(90, 70, 55)
local FLANK_SECONDS <const>, LULL_SECONDS <const> = 50, 35
local FOUNDRIES <const> = story.by_difficulty(1, 2, 3)
local IRON_FOUNDRIES <const> = story.by_difficulty(2, 3, 4)
local WRECKS <const> = story.by_difficulty(10, 24, 36)
local SALVAGE <const> = { metal = story.by_difficulty(20, 12, 8) }
local TOOLS <const> = {
  "timber", "backing", "armour", "door", "rope", "girder", "matting", "mine", "deep_mine", "turbine", "great_turbine",
  "store", "battery", "sandbags", "machine_gun", "workshop", "flak", "pump", "hearth",
}

---@param kind string
---@return boolean
local function has(kind)
  return world.count { slot = 1, kind = kind } > 0
end

local function raise_home()
  if mission.carried.home then
    log("home: pieces missing:", layout.build(1, mission.carried.home))
  else
    assert(mission.prebuild(1, "hall"))
  end
  -- A save from another version of Hearthstead might not fit here.
  if not has("reactor") then assert(mission.spawn(1, "reactor", { x = -25, y = 0 })) end
end

local function show_wrecks()
  mission.objective("wrecks", ("Shoot down crawlers: %d/%d"):format(data.wrecks, WRECKS))
end

---@return boolean
local function has_held()
  return data.wrecks >= WRECKS or works.foundries() == 0
end

local function hold()
  log("stage: hold")
  show_wrecks()
  mission.hint { tool = "machine_gun", text = "It outranges a crawler, if no wall is in its way" }
  task.wait(READY_SECONDS)
  mission.hint()
  works.open(works.EAST, FOUNDRIES)
  story.say("pim", "East hill! A shed, and it's humming. Sheds shouldn't hum.")
  task.wait(FLANK_SECONDS)
  works.open(works.WEST, FOUNDRIES)
  story.say("pim", "Another in the west. Same two hills as last time. Does nobody have ideas?")
  task.wait(15)
  mission.hint { tool = "workshop", text = "A workshop brings flak, which breaks up a pack" }
  story.await(function() return has("workshop") or has_held() end)
  mission.hint()
  story.await(has_held)
  mission.complete("wrecks")
end

local function teach_foundry()
  mission.hint { tool = "workshop", text = "A foundry needs a workshop" }
  story.await(function() return has("workshop") end)
  mission.hint { tool = "foundry", text = "Crawlers make for the nearest enemy. Build more foundries than she has" }
  story.await(function() return has("foundry") end)
  mission.hint()
  task.wait(30)
  ally.arrive()
end

local function answer()
  log("stage: answer")
  mission.unlock(1, "foundry")
  story.say("brannoch", "I've had a few of them apart. Lovely work, curse her. Give me a foundry and I'll copy it.")
  mission.objective("works", "Wreck the foundries on both hills")
  task.spawn(teach_foundry)
  story.await(function() return works.foundries() == 0 end)
  mission.complete("works")
end

local function ironclads()
  log("stage: ironclads")
  story.say("veck", "You have copied my first design very nicely, Engineer. Allow me to show you the second.")
  task.wait(LULL_SECONDS - 15)
  story.say("brannoch", "Hers will be heavier. Send ours in a pack, and keep the smith's temper for when they close.")
  task.wait(15)
  mission.objective("iron", "Wreck the ironworks")
  works.open_ironworks(works.WEST, IRON_FOUNDRIES)
  story.say("pim", "West hill, iron walls, and a mortar. The crawlers are bigger. Quite a lot bigger.")
  task.wait(FLANK_SECONDS)
  works.open_ironworks(works.EAST, IRON_FOUNDRIES)
  story.say("pim", "And the east. That's every wagon she brought. I counted twice.")
  story.await(function() return works.foundries() == 0 end)
  mission.complete("iron")
end

local function defend()
  hold()
  answer()
  ironclads()
end

local function wait_for_army()
  mission.countdown(ARMY_SECONDS, "Veck's army arrives")
  task.wait(SWIFT_MINUTES * 60)
  mission.fail("swift")
  task.wait(ARMY_SECONDS - SWIFT_MINUTES * 60)
end

local function opening()
  log("scene: return")
  cutscene.play {
    story.line("brannoch", "There she stands, just as we left her. They've even oiled the bell.",
      { camera = "home", width = 52 }),
    story.line("veck", "You left a lantern behind you, Engineer. I have sent something to collect it.",
      { camera = "valley", width = 140 }),
    story.line("adeyemi", "The big guns are three days off. You have what you built. I did say you would need it.",
      { camera = "home", width = 90 }),
  }
end

local function closing()
  log("scene: bell")
  mission.countdown()
  mission.hint()
  story.complete_if_open("families", "swift")
  story.clear_shots()
  for _, strut in ipairs(world.struts { slot = 1, burning = true }) do mission.grant(1, "repair", strut.id) end
  cutscene.play {
    story.line("pim", "Both hills are quiet. They're coming out of the houses. Someone's started cheering.",
      { camera = "home", width = 56 }),
    story.line("veck", "So somebody came, this time. How fortunate for them."),
  }
  mission.win(mission.team, "Hearthstead stands")
end

task.spawn(function()
  raise_home()
  opening()
  mission.objective("families", "Lose no hearth", { optional = true })
  mission.objective("swift", ("Win within %d minutes"):format(SWIFT_MINUTES), { optional = true })
  timer.every(5, works.supply)
  if task.first(defend, wait_for_army) == 2 then return mission.lose("Veck's army has reached Hearthstead") end
  mission.complete("lantern")
  closing()
end)

trigger("out", { on = { "slot_out", slot = 1 }, fail = "lantern", lose = "The lantern has gone out" })

events.on("intercepted", { what = "foundry_crawler", team = 2 }, function()
  mission.give(1, SALVAGE)
  data.wrecks = data.wrecks + 1
  if data.wrecks <= WRECKS then show_wrecks() end
end)

events.on("device_destroyed", { what = "hearth" }, function() story.fail_if_open("families") end)

function on_start()
  data.wrecks = 0
  mission.objective("lantern", "Keep the lantern alight")
  mission.allow_only(1, TOOLS)
  mission.modify("shutters", nil, { ["devices.foundry.takes.bullet"] = 0 })
end
