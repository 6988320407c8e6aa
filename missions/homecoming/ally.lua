-- The friend who was won on the road: Sorrel brings metal and guns, and Tarn brings energy and falling rocks.
local story = require "story"
local task = require "task"

local ally = {}

local GIFT_SECONDS <const> = 45
local CHARGE_SECONDS <const> = story.by_difficulty(50, 70, 90)
local SHOTS <const>, SPREAD <const> = 4, 3
local BALLOON_HEIGHT <const>, BALLOON_SPEED <const>, APPROACH_SECONDS <const> = 24, 2, 3

---@param at Point
local function broadside(at)
  local river = { x = at.x < 0 and -20 or 20, y = world.bounds().y[2] }
  for _ = 1, SHOTS do
    local target = { x = { at.x - SPREAD, at.x + SPREAD }, y = { at.y, at.y } }
    mission.volley { weapon = "mortar", slot = 1, from = river, at = target }
    task.wait(0.5)
  end
end

---@param at Point
local function ballast(at)
  local y = math.max(at.y, 0) + BALLOON_HEIGHT
  local x = at.x - BALLOON_SPEED * APPROACH_SECONDS - SPREAD
  mission.show("balloon", { image = "balloon.png", size = 7, at = { x, y + 4 }, velocity = { BALLOON_SPEED, 0 },
    seconds = 3 * APPROACH_SECONDS })
  task.wait(APPROACH_SECONDS)
  for rock = 0, SHOTS - 1 do
    local from = { x = at.x - SPREAD + rock * 2 * SPREAD / (SHOTS - 1), y = y }
    mission.launch { weapon = "mortar", slot = 1, from = from, velocity = { 0, -8 } }
    task.wait(2 * SPREAD / (SHOTS - 1) / BALLOON_SPEED)
  end
end

local FRIENDS <const> = {
  river = {
    who = "sorrel", label = "Broadside", icon = "cannon", strike = broadside,
    gift = { metal = 120 }, receipt = "Sorrel's barge: +120 metal",
    about = "Sorrel's barges shell the place that you point at.",
    greeting = "I hear you have pests. I have barges, scrap and four guns that I never declared. Point at something.",
  },
  mountain = {
    who = "tarn", label = "Ballast", icon = "balloon.png", strike = ballast,
    gift = { energy = 1800 }, receipt = "Tarn's kites: +1800 energy",
    about = "Tarn drops powder kegs on the place that you point at.",
    greeting = "Wind's good. Brought power. Brought kegs. Say where.",
  },
}

local friend = FRIENDS[mission.carried.road] or FRIENDS.river

local function deliver()
  mission.give(1, friend.gift)
  mission.show("receipt", { text = friend.receipt, corner = "top_right", colour = "#ffd75e", seconds = 6 })
end

function ally.arrive()
  log("ally: " .. friend.who)
  story.say(friend.who, friend.greeting)
  mission.button("ally", {
    slot = 1, label = friend.label, about = friend.about, icon = friend.icon, key = "F4", target = "point",
    charge = CHARGE_SECONDS, filled = 1,
  })
  deliver()
  timer.every(GIFT_SECONDS, deliver)
end

events.on("pressed", { name = "ally" }, function(press) task.spawn(friend.strike, press) end)

return ally
