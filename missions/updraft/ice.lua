-- On the stair, ice weighs the ship down. The hot air over a lit beacon melts it, and so does landing.
local ship = require "ship"
local story = require "story"
local task = require "task"

local ice = {}

ice.BEACONS = { { x = 72, y = 32 }, { x = 110, y = 46 }, { x = 148, y = 60 } }

local SNOWLINE = 46 -- the x from which ice forms
local WARM_REACH = 7 -- metres to either side of a beacon
local KINDLING_REACH = 4.5
local MELT, CHIP = 250, 80 -- kilograms a second, over a fire and on the ground
local OVERLOAD = 120 -- kilograms past its lift at which ice stops forming, so that the ship sinks gently

local lit = {} ---@type table<integer, boolean>
local weight = 0.0

---@return integer
function ice.beacons_lit()
  local count = 0
  for _ in pairs(lit) do count = count + 1 end
  return count
end

function ice.draw_beacons()
  for number, at in ipairs(ice.BEACONS) do
    mission.show("pyre " .. number, { image = "pyre.png", size = 3, at = { at.x, at.y + 1.4 } })
  end
end

---@param number integer
local function light(number)
  local at = ice.BEACONS[number]
  lit[number] = true
  log("beacon " .. number)
  mission.sound("fire", { at = at })
  mission.show("flame " .. number, { image = "flame.png", size = 6, at = { at.x, at.y + 3.6 }, behind = true })
  for layer = 1, 4 do
    local half, height = WARM_REACH * (5 - layer) / 4, 48 - 8 * layer
    mission.show(("heat %d %d"):format(number, layer), {
      polygon = { { 0, 0 }, { half, 8 }, { half, height }, { 0, height + 4 }, { -half, height }, { -half, 8 } },
      at = at, colour = "#ff9a3c24", behind = true,
    })
  end
end

events.on("blast", { weapon = "keg" }, function(blast)
  if world.objective("stair") ~= "open" then return end
  for number, at in ipairs(ice.BEACONS) do
    if not lit[number] and math.abs(blast.x - at.x) < KINDLING_REACH then light(number) end
  end
end)

---@return number kilograms a second
local function growth()
  local here = ship.place()
  for number, at in ipairs(ice.BEACONS) do
    if lit[number] and math.abs(here.x - at.x) < WARM_REACH then return -MELT end
  end
  local ground = world.ground(here)
  if here.x < SNOWLINE or ground and here.y - ground.y < 3 then return -CHIP end
  return math.min(story.by_difficulty(18, 32, 48), ship.spare_lift() + OVERLOAD)
end

---@param change number
local function add(change)
  weight = math.max(0, weight + change)
  ship.load("ice", weight)
  local share = weight / math.max(1, weight + ship.spare_lift())
  mission.show("ice", weight > 0 and {
    text = ("Ice %.0f kg"):format(weight), bar = math.min(1, share), on = "core", at = { 0, -4 }, size = 8,
    colour = "#6fe0ff",
  } or nil)
end

---Runs until it is cancelled.
function ice.form()
  local has_warned = false
  while true do
    add(growth())
    if weight > 0 and ship.spare_lift() < 0 and not has_warned then
      has_warned = true
      story.say("tarn", "Too heavy. Find a fire. Or sit down, and we chip it off.")
    end
    task.wait(1)
  end
end

function ice.thaw()
  while weight > 0 do
    add(-MELT)
    task.wait(1)
  end
end

return ice
