-- A fight against the shipped AI in which reactors make no energy. The weather mod ends it once a harvest is in.
local cutscene = require "cutscene"
local harvest = require "harvest"
local station = require "station"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local COLD_SECONDS <const>, SHUTTER_SECONDS <const> = 25 * 60, 7 * 60
local WAKE_SECONDS <const> = story.by_difficulty(100, 60, 60)
local TURBINES <const> = 3
local HALF_IN <const>, NEARLY_IN <const> = 0.5, 0.85

---@param kind string
---@return integer
local function count(kind)
  return world.count { slot = 1, kind = kind }
end

---@param hint table
---@param is_done fun(): boolean
local function guide(hint, is_done)
  mission.hint(hint)
  task.first(function() story.await(is_done) end, function() task.wait(75) end)
  mission.hint()
end

local function teach()
  guide({ tool = "turbine", text = "Your three best turbines harvest. Stand them high, in open air" },
    function() return count("turbine") + count("great_turbine") >= TURBINES end)
  guide({ tool = "lightning_rod", text = "On your highest floor, it turns lightning into energy and harvest" },
    function() return count("lightning_rod") > 0 end)
  guide({ tool = "mortar", text = "Her turbines are as frail as yours" }, function() return count("mortar") > 0 end)
  guide({ tool = "battery", text = "Keep a gale's energy for the calm" }, function() return count("battery") > 0 end)
end

local function command_station()
  task.wait(WAKE_SECONDS)
  station.wake()
  story.say("pim", "Lamps moving on the station. They've seen us, and they've started hammering.")
  story.await(function()
    return world.time() >= SHUTTER_SECONDS or math.max(harvest.share(1), harvest.share(station.SLOT)) >= HALF_IN
  end)
  station.open()
  mission.objective("harvest", "Fill your storm bar before hers, or wreck her reactor")
  story.say("veck", "This is taking too long. Station, open the shutters and run out the rest of the guns.")
  task.wait(10)
  story.say("adeyemi", "Her reactor is bare, Engineer. The storm or the station: take whichever is nearer.")
end

---@param team integer
---@param who string
---@param text string
local function call_the_finish(team, who, text)
  story.await(function() return harvest.share(team) >= NEARLY_IN end)
  story.say(who, text)
end

local function cut_off()
  local core = assert(world.device("core"))
  mission.effect("sparks", core, { size = 5 })
  mission.effect("ripple", core, { size = 14 })
  mission.sound("alarm")
end

local function opening()
  log("scene: dark")
  cutscene.play {
    story.line("veck", "I wound the coils in those lanterns myself. I know how to stop them. Good night.",
      { camera = "core", width = 34, run = cut_off }),
    story.line("pim", "Hers is dark too! That station is running on the wind, and it's drinking the whole storm.",
      { camera = "station", width = 48 }),
    story.line("brannoch", "One storm's worth would light ours again. So we get it first. Build tall.",
      { camera = "pass", width = 140 }),
  }
end

local function closing()
  log("scene: thaw")
  mission.countdown()
  mission.complete("harvest")
  mission.hint()
  story.clear_shots()
  cutscene.play {
    story.line("pim", "The station's down, and the whole sky is ours.", { camera = "station", width = 56 }),
    story.line("adeyemi", "Then light the lanterns, and let these people get warm.", { camera = "camp", width = 56 }),
  }
  mission.win(mission.team, "The station has fallen")
end

task.spawn(function()
  opening()
  mission.objective("harvest", "Fill your storm bar before hers")
  harvest.offer_stars()
  mission.countdown(COLD_SECONDS, "The cold wins in")
  local tasks = {
    task.spawn(teach),
    task.spawn(command_station),
    task.spawn(station.keep_masts),
    task.spawn(call_the_finish, 1, "brannoch", "The lantern's ticking over. One more good blow, and she'll catch."),
    task.spawn(call_the_finish, station.SLOT, "adeyemi", "She has nearly all of it. Bring those turbines down!"),
  }
  local remarks = timer.every(2, harvest.remark)
  local has_fallen = task.event("slot_out", { slot = station.SLOT }, COLD_SECONDS)
  timer.cancel(remarks)
  for _, each in ipairs(tasks) do task.cancel(each) end
  if has_fallen then closing() else mission.lose("The army has frozen in the pass") end
end)

trigger("out", { on = { "slot_out", slot = 1 }, lose = "The army's lantern is lost" })

function on_start()
  mission.lock(1, station.OUT_OF_REACH)
  station.prepare()
end

---@param result Result
function on_finish(result)
  if result.winner == mission.team then local _ = mission.complete("harvest") end
end
