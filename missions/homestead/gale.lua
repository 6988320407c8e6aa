-- An autumn gale, which leans on every joint above the rooftops.
local story = require "story"
local task = require "task"

local gale = {}

local STEP_SECONDS <const>, GUST_SECONDS <const> = 0.1, 5
local NEWTONS <const> = story.by_difficulty(350, 600, 700)
local CALM_METRES <const> = 5

---@param number integer
local function draw_streak(number)
  mission.show("gust " .. number, {
    line = { { 0, 0 }, { 3 + 4 * math.random(), 0 } }, at = { math.random(-70, 20), math.random(CALM_METRES, 30) },
    velocity = { 45, 0 }, width = 0.1, colour = "#ffffff90", seconds = 1.5,
  })
end

---@param seconds number
function gale.blow(seconds)
  local aloft = { slot = 1, region = { x = world.bounds().x, y = { CALM_METRES, world.bounds().y[2] } } }
  for step = 1, seconds // STEP_SECONDS do
    local gust, pushes = math.sin(math.pi * step * STEP_SECONDS / GUST_SECONDS) ^ 2, {}
    for index, joint in ipairs(world.joints(aloft)) do
      pushes[index] = { joint.id, { x = NEWTONS * gust * STEP_SECONDS, y = 0 } }
    end
    mission.push(pushes)
    draw_streak(step)
    task.wait(STEP_SECONDS)
  end
end

return gale
