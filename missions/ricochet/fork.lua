-- The choice of road, which later chapters read as `mission.carried.road`.
local cutscene = require "cutscene"
local story = require "story"
local task = require "task"

local fork = {}

local SECONDS_TO_CHOOSE = 120
local VIEW = { x = 166, y = 14 }
local ROADS = {
  {
    name = "river", choice = "The river: drive an iron mule", won = "The column takes the river road",
    reply = story.line("adeyemi", "The river, then. Count the spoons before we meet Captain Sorrel, and after."),
  },
  {
    name = "mountain", choice = "The mountain: fly over the top", won = "The column takes the mountain road",
    reply = story.line("adeyemi", "The mountain, then. Old Tarn will not say he is glad of us. Bring a coat."),
  },
}

local function raise_signpost()
  mission.show("pole", { line = { { 172, 9.4 }, { 172, 15.5 } }, width = 0.35, colour = "#5b4026" })
  for index, road in ipairs(ROADS) do
    local at, angle = { 174.4, 10.4 + 2.3 * index }, index == 1 and -10 or 14
    local board = { { -3, -0.7 }, { 2.6, -0.7 }, { 3.5, 0 }, { 2.6, 0.7 }, { -3, 0.7 } }
    mission.show(road.name .. " board", { polygon = board, at = at, angle = angle, colour = "#7d5a36" })
    mission.show(road.name, { text = road.name:upper(), at = at, angle = angle, size = 0.9 })
  end
end

---@return integer
local function ask()
  mission.countdown(SECONDS_TO_CHOOSE, "The Marshal chooses in")
  local answer = task.ask("Which road?", { ROADS[1].choice, ROADS[2].choice }, SECONDS_TO_CHOOSE)
  mission.countdown()
  if answer then return answer end
  story.say("adeyemi", "We cannot stand here until spring. Downhill is easier on the carts.")
  task.wait(6)
  return 1
end

---Puts the choice, carries it on, and wins.
function fork.choose()
  log("scene: fork")
  raise_signpost()
  cutscene.play {
    story.line("adeyemi", "The fork is ours. Both roads lead to her, and we can take only one.",
      { camera = VIEW, width = 56 }),
    story.line("brannoch", "The river is smugglers' country. They have barges, metal and guns, if they like us."),
    story.line("pim", "And the mountain has balloons! And all the wind you could want. And a long way down."),
  }
  local road = ROADS[ask()]
  story.carry { road = road.name }
  cutscene.play { road.reply }
  mission.win(mission.team, road.won)
end

return fork
