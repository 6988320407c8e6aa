-- The help that the road brings: Sorrel's metal from the river, or Tarn's energy and bombs from the mountain.
local gunners = require "gunners"
local story = require "story"
local task = require "task"

local friends = {}

local PLAYER, VECK = 1, 2
local SECONDS_BETWEEN_VISITS = story.by_difficulty(55, 70, 85)
local CARGO = 200
local BALLOON_FROM, BALLOON_SPEED, BOMBS = { x = -76, y = 44 }, 9, 3

---@param is_first boolean
local function sorrel_calls(is_first)
  if is_first then story.say("sorrel", "Metal, up from my barges by mule. Don't ask whose it was. There's more.") end
  mission.give(PLAYER, { metal = CARGO })
  mission.show("cargo", {
    text = ("Sorrel: %d metal"):format(CARGO), at = { -56, 10 }, velocity = { 0, 1 }, size = 2, seconds = 5,
  })
end

---@param is_first boolean
local function tarn_calls(is_first)
  if is_first then story.say("tarn", "Wind's right. Batteries for you. Bombs for her.") end
  mission.give(PLAYER, { energy = 2000 })
  mission.show("balloon", {
    image = "balloon.png", size = 8, at = BALLOON_FROM, velocity = { BALLOON_SPEED, 0 }, seconds = 20,
  })
  local target = gunners.pick(VECK, "weapon") or world.slot(VECK).origin
  task.wait((target.x - BALLOON_FROM.x) / BALLOON_SPEED)
  for _ = 1, BOMBS do
    local basket = { target.x, BALLOON_FROM.y - 4 }
    mission.launch { weapon = "mortar", slot = PLAYER, from = basket, velocity = { 0, -30 } }
    task.wait(0.15)
  end
end

function friends.visit()
  local call = mission.carried.road == "mountain" and tarn_calls or sorrel_calls
  local is_first = true
  while true do
    task.wait(SECONDS_BETWEEN_VISITS)
    log("help: " .. (mission.carried.road or "river"))
    call(is_first)
    is_first = false
  end
end

return friends
