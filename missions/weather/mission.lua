-- Spells of weather follow one another. Each is known a whole spell ahead, so that players can build for it.
local lightning = require "lightning"
local score = require "score"
local sky = require "sky"
local spells = require "spells"

local PUSH_ON_SHOTS = 0.5 -- metres a second squared, for each step of a spell's `wind`
local STRIKE_SECONDS = 5
local ROD_POINTS = 20

---@alias Weather { name: string, side: integer } `side` is 1 if the wind blows to the right, and -1 if to the left

---@param name string
---@return Weather
local function roll(name)
  return { name = name, side = math.random(2) == 1 and 1 or -1 }
end

---@param weather Weather
---@return string
local function describe(weather)
  local spell = spells[weather.name]
  if spell.wind == 0 then return spell.title end
  return ("%s, wind %s"):format(spell.title, (weather.side > 0 and "»" or "«"):rep(spell.wind))
end

local function show_forecast()
  local text = ("In %d s: %s"):format(data.seconds_left, describe(data.next))
  local colour = spells[data.next.name].lightning and "#ffd75e" or "#aab4c8"
  mission.show("weather_next", { text = text, colour = colour, corner = "top_right" })
end

---@param weather Weather
local function begin(weather)
  local spell = spells[weather.name]
  data.now, data.next = weather, roll(spell.next[math.random(#spell.next)])
  data.seconds_left = mission.options.weather_seconds
  mission.modify("weather", nil, {
    ["wind.on_shots"] = { plus = weather.side * spell.wind * PUSH_ON_SHOTS },
    ["wind.strength"] = { times = spell.turbines },
    ["fire.spread_per_second"] = { times = spell.fire },
    ["fire.burn_seconds"] = { times = spell.fire },
  })
  sky.set(spell, weather.side)
  mission.show("weather_now", { text = describe(weather), size = 16, corner = "top_right" })
  log("weather: " .. weather.name)
end

local function storm()
  for _, slot in ipairs(world.slots()) do
    if not slot.out and slot.player ~= "human" and slot.player ~= "idle" then lightning.protect(slot.slot) end
  end
  local rod = lightning.strike()
  if not rod then return end
  local team = world.slot(rod.slot).team
  score.add(team, ROD_POINTS)
  mission.show("weather_caught", { text = "+" .. ROD_POINTS, at = { rod.x, rod.y + 2 }, team = team, seconds = 2 })
end

local function each_second()
  local spell = spells[data.now.name]
  data.seconds_left = data.seconds_left - 1
  if spell.lightning and data.seconds_left % STRIKE_SECONDS == 0 then storm() end
  if spell.points > 0 then score.harvest(spell.points) end
  if spell.points > 0 or spell.lightning then score.settle() end
  if data.seconds_left == 0 then begin(data.next) end
  show_forecast()
end

function on_start()
  sky.start()
  begin(roll(mission.options.weather_first))
  show_forecast()
  score.start()
  timer.every(1, each_second)
end
