-- The weather mod runs the sky and the race. This reads what it shows, for the dialogue and the stars.
local story = require "story"

local harvest = {}

local BOLTS_FOR_STAR <const>, TURBINES_FOR_STAR <const> = 5, 8
local REMARKS <const> = {
  Breeze = { "pim", "A breeze. It'll run the guns, but it doesn't count as harvest. Only foul weather does." },
  Gale = { "pim", "Gale! Look at the blades go! It bends shells too, so watch where the first one lands." },
  Rain = { "brannoch", "Rain. A thin harvest, but nothing will burn for long. Good weather for carpentry." },
  Thunderstorm = { "pim", "Lightning takes the tallest thing about. Please let that be a rod. I'm quite tall." },
}

local remarked = {} ---@type table<string, boolean>

---@param team integer
---@return number share of the harvest that wins
function harvest.share(team)
  local bar = world.shown("weather_score_" .. team)
  return bar and bar.bar or 0
end

---Has someone explain each kind of weather, the first time that it comes.
function harvest.remark()
  local now = world.shown("weather_now")
  local name = now and now.text and now.text:match("^%a+")
  if not name or not REMARKS[name] or remarked[name] or world.story().message then return end
  remarked[name] = true
  story.say(table.unpack(REMARKS[name]))
end

---@param name string
---@param text string
---@param wanted integer
---@return fun() count_one
local function star(name, text, wanted)
  local count = -1
  ---Counts one more, and shows the total.
  local function count_one()
    count = count + 1
    if count <= wanted then mission.objective(name, ("%s: %d/%d"):format(text, count, wanted), { optional = true }) end
    if count == wanted then mission.complete(name) end
  end
  count_one()
  return count_one
end

---@param tip Point
---@return boolean
local function is_own_rod(tip)
  local near = { x = { tip.x - 0.2, tip.x + 0.2 }, y = { tip.y - 0.6, tip.y } }
  return world.count { slot = 1, kind = "lightning_rod", finished = true, region = near } > 0
end

function harvest.offer_stars()
  local count_bolt = star("bolts", "Catch lightning", BOLTS_FOR_STAR)
  local count_turbine = star("turbines", "Fell her turbines", TURBINES_FOR_STAR)
  events.on("effect", { name = "lightning" }, function(bolt)
    if bolt.to and is_own_rod(bolt.to) then count_bolt() end
  end)
  events.on("device_destroyed", { team = 2 }, function(loss)
    if loss.cause ~= "sold" and world.rules(loss.what).wind_driven then count_turbine() end
  end)
end

return harvest
