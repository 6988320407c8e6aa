-- A home, built to the town's charter a few clauses at a time. The fort that passes is carried on to Homecoming.
local charter = require "charter"
local cutscene = require "cutscene"
local gale = require "gale"
local layout = require "layout"
local scouts = require "scouts"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local SNOW_SECONDS <const> = story.by_difficulty(22, 17, 14) * 60
local WAGON <const> = { metal = story.by_difficulty(250, 120, 40) }
local GALE_WARNING_SECONDS <const>, GALE_SECONDS <const> = 15, 15
local PROOF_WARNING_SECONDS <const>, PROOF_SECONDS <const> = 20, 30
local TOOLS <const> = {
  "timber", "backing", "armour", "door", "rope", "girder", "matting",
  "mine", "turbine", "store", "battery", "sandbags", "machine_gun", "workshop", "flak",
}

---Shows a hint until a clause is met.
---@param clause string
---@param hint table
local function guide(clause, hint)
  mission.hint(hint)
  story.await(function() return charter.is_met(clause) end)
  mission.hint()
end

local function wait_for_charter()
  story.await(charter.is_met)
end

---@param stage string
---@param ... string its clauses
local function begin(stage, ...)
  log("stage: " .. stage)
  for _, clause in ipairs { ... } do charter.ask(clause) end
end

local function foundations()
  begin("foundations", "mines", "roof")
  guide("mines", { tool = "mine", text = "There is ore at each end of the meadow" })
  guide("roof", { thing = "core", text = "Red arrows show where it needs timber" })
  wait_for_charter()
end

local function homes()
  mission.unlock(1, "hearth")
  mission.give(1, WAGON)
  begin("homes", "hearths", "guns")
  story.say("brannoch", "Dry at last. Now the families, and here's a wagon of metal. Each wants two walls and a roof.")
  guide("hearths", { tool = "hearth", text = "Stand hearths on floors, indoors" })
  guide("guns", { tool = "machine_gun", text = "Under open sky, it shoots shells down" })
  wait_for_charter()
end

local function watch()
  mission.unlock(1, "bell")
  mission.give(1, WAGON)
  begin("watch", "bell", "wind")
  charter.show_bell_line()
  story.say("adeyemi", "They carried the town bell over the gorge on their backs. Put it where it can see both hills.")
  guide("bell", { tool = "bell", text = "It is heavy: brace every storey" })
  guide("wind", { tool = "turbine", text = "High up, with no wall near its blades" })
  wait_for_charter()
  story.say("brannoch", "There's a gale coming up the valley. If that tower wants a rope or a girder, it wants it now.")
  task.wait(GALE_WARNING_SECONDS)
  gale.blow(GALE_SECONDS)
  wait_for_charter()
end

local function stores()
  mission.give(1, WAGON)
  begin("stores", "loft", "flak")
  story.say("adeyemi", "It stands. Now the grain, upstairs where the thaw can't reach it, and flak to keep it there.")
  guide("loft", { tool = "store", text = "On an upper floor, with walls and a roof" })
  guide("flak", { tool = "flak", text = "It needs a workshop first" })
  wait_for_charter()
end

local function iron()
  mission.give(1, WAGON)
  begin("iron", "iron")
  story.say("brannoch", "They've sent for cannon. Our smith makes armour cheap, so wrap that lantern in it.")
  guide("iron", { tool = "armour", text = "Drag along a timber to turn it into armour" })
  wait_for_charter()
end

local function proof()
  begin("proof")
  mission.objective("proof", "Stand a bombardment from both hills")
  story.say("adeyemi", "Both hills at once. When the first shell flies, have the smith temper the walls.", 15)
  mission.hint { thing = "core", text = "Temper (key 0) hardens the whole fort for 15 seconds" }
  mission.camera("valley", 116)
  task.wait(PROOF_WARNING_SECONDS)
  scouts.bombard(PROOF_SECONDS)
  mission.hint()
  task.wait(5)
  mission.complete("proof")
  if charter.is_met() then return end
  story.say("brannoch", "That's their last shell. Put back what they broke, and we're done.")
  wait_for_charter()
end

local function follow_charter()
  foundations()
  homes()
  watch()
  stores()
  iron()
end

local function build()
  task.first(follow_charter, scouts.harass)
  scouts.withdraw()
  proof()
end

local function wait_for_snow()
  mission.countdown(SNOW_SECONDS, "First snow")
  task.wait(SNOW_SECONDS - 120)
  story.say("adeyemi", "That sky is full of snow, Engineer. Two minutes.")
  task.wait(120)
end

local function opening()
  log("scene: arrival")
  cutscene.play {
    story.line("adeyemi", "This is as far as they can walk. They are calling it Hearthstead already.",
      { camera = "valley", width = 130 }),
    story.line("brannoch", "One lantern on a slab, and a hill on each side to be shot from. I've seen worse. Once.",
      { camera = "core", width = 30 }),
    story.line("adeyemi", "What you raise here will stay here. Build it as if you'll need it again.",
      { camera = "home", width = 64 }),
  }
end

local function closing()
  log("scene: housewarming")
  mission.countdown()
  mission.show("bell line")
  mission.show("bell label")
  story.complete_if_open("families")
  -- Nobody can put out a fire during a scene, and the town is to be remembered whole.
  for _, strut in ipairs(world.struts { slot = 1, burning = true }) do mission.grant(1, "repair", strut.id) end
  data.home = layout.of(1)
  story.carry { home = data.home }
  cutscene.play {
    story.line("brannoch", "Tight joints, true walls. I'd live in it myself, and I don't say that.",
      { camera = "home", width = 50 }),
    story.line("adeyemi", "Take a good look, Engineer. This is what the rest of the road is for."),
  }
  mission.win(mission.team, "Hearthstead is ready for winter")
end

task.spawn(function()
  opening()
  scouts.show_routs(0)
  mission.objective("families", "Lose no hearth", { optional = true })
  timer.every(1, charter.review)
  if task.first(build, wait_for_snow) == 1 then closing() else mission.lose("The snow came before the roofs") end
end)

trigger("out", { on = { "slot_out", slot = 1 }, lose = "The lantern has gone out" })

events.on("device_destroyed", { what = "hearth" }, function(event)
  if event.cause ~= "sold" then story.fail_if_open("families") end
end)

function on_start()
  mission.allow_only(1, TOOLS)
end
