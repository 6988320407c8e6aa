-- The kinds of weather.

---@class Spell
---@field title string
---@field wind integer from 0 to 3: how hard it blows shots and clouds
---@field turbines number times their usual output
---@field fire number times how fast a fire spreads and how long it burns
---@field points number a second, for a turbine at its usual full output
---@field gloom integer the opacity of the shade over the sky, out of 255
---@field clouds string?
---@field rain boolean?
---@field lightning boolean?
---@field ambience string?
---@field next string[] what may follow; a name that is there twice is twice as likely

---@type table<string, Spell>
return {
  calm = {
    title = "Calm", wind = 0, turbines = 0.6, fire = 1, points = 0, gloom = 0,
    next = { "breeze", "breeze", "rain" },
  },
  breeze = {
    title = "Breeze", wind = 1, turbines = 1, fire = 1, points = 0, gloom = 0,
    clouds = "clouds.png",
    next = { "gale", "gale", "rain", "thunderstorm" },
  },
  gale = {
    title = "Gale", wind = 3, turbines = 1.8, fire = 1.3, points = 0.4, gloom = 50,
    clouds = "clouds.png", ambience = "gale.ogg",
    next = { "thunderstorm", "thunderstorm", "rain", "calm" },
  },
  rain = {
    title = "Rain", wind = 1, turbines = 0.9, fire = 0.3, points = 0.2, gloom = 90,
    clouds = "storm_clouds.png", rain = true, ambience = "rain.ogg",
    next = { "thunderstorm", "thunderstorm", "breeze", "calm" },
  },
  thunderstorm = {
    title = "Thunderstorm", wind = 2, turbines = 1.4, fire = 0.6, points = 0.4, gloom = 150,
    clouds = "storm_clouds.png", rain = true, lightning = true, ambience = "rain.ogg",
    next = { "calm", "calm", "breeze" },
  },
}
