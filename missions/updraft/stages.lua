-- The stages of the flight. Each is a function that returns when it is done.
local cutscene = require "cutscene"
local ice = require "ice"
local pickets = require "pickets"
local ship = require "ship"
local story = require "story"
local task = require "task"

local stages = {}

local PLAYER = 1
local LEDGE_END = -180
local PASTURES = { { x = -150, y = -14 }, { x = -113, y = 8 }, { x = -88, y = -22 } }
local CAVE = { x = -54, y = -12 }
local VILLAGE = { x = 212, y = 40 }
local HERDERS_KILOGRAMS = 170
local RING, RING_HEIGHT, BOARDING_SECONDS = 4, 5, 4

---@param condition fun(): boolean
local function await(condition)
  story.await(condition, 0.25)
end

---Returns once the reactor has stayed for a while in a ring above a place.
---@param name string
---@param at Point
local function hover(name, at)
  local ring, seconds = { x = at.x, y = at.y + RING_HEIGHT }, 0.0
  mission.show(name .. " ring", { circle = RING, width = 0.3, at = ring, colour = "#ff9a1c" })
  while seconds < BOARDING_SECONDS do
    task.wait(0.25)
    seconds = ship.is_near(ring, RING) and seconds + 0.25 or 0
    local bar = { bar = seconds / BOARDING_SECONDS, text = "Hold still", at = { at.x, at.y - 2 }, size = 7 }
    mission.show(name .. " bar", seconds > 0 and seconds < BOARDING_SECONDS and bar or nil)
  end
  mission.show(name .. " ring")
  mission.show(name)
  mission.sound("built")
end

function stages.draw()
  for number, at in ipairs(PASTURES) do
    mission.show("herders " .. number, { image = "herders.png", size = 2.6, at = { at.x, at.y + 1.3 } })
  end
  mission.show("goat", { image = "goat.png", size = 1.8, at = { CAVE.x, CAVE.y + 0.9 } })
  mission.show("huts", { image = "village.png", size = 10, at = { VILLAGE.x + 14, VILLAGE.y + 5 }, behind = true })
  ice.draw_beacons()
end

---@param kind string
---@param count integer
---@param text string
local function fit(kind, count, text)
  mission.hint { tool = kind, text = text }
  await(function() return world.count { slot = PLAYER, kind = kind } >= count end)
end

local function teach()
  fit("airship_balloon", 2, "Put two balloons on the roof")
  fit("airship_engine", 1, "Put an engine on the platform at the left")
  mission.hint { thing = "core", text = "When the gauge turns green, cast off with F3" }
  await(function()
    local part = world.part("core")
    return part ~= nil and not part.footing
  end)
  mission.hint { at = { x = LEDGE_END + 6, y = 8 }, text = "Fly with Up, Down, Shift+Left and Shift+Right" }
end

local function avalanche()
  local seconds = story.by_difficulty(240, 150, 90)
  mission.countdown(seconds, "Avalanche")
  task.wait(seconds)
  story.say("tarn", "Told you.")
  for _ = 1, 6 do
    local slope = { x = { -224, -218 }, y = { 26, 40 } }
    mission.volley { weapon = "boulder", from = slope, at = { x = { -212, -190 }, y = { 0, 1 } }, count = 4 }
    task.wait(1)
  end
  mission.lose("The avalanche took the ledge")
end

function stages.launch()
  mission.objective("launch", "Fly the fort off the ledge")
  local lesson, snow = task.spawn(teach), task.spawn(avalanche)
  await(function() return ship.place().x > LEDGE_END end)
  task.cancel(lesson)
  task.cancel(snow)
  mission.complete("launch")
end

local function fetch_goat()
  mission.objective("goat", "Fetch Tarn's goat from the cave", { optional = true })
  hover("goat", CAVE)
  mission.complete("goat")
  story.say("tarn", "Her name is Margaret. She won't thank you. I do.")
end

function stages.rescue()
  local aboard, pickups = 0, {}
  local remarks = {
    { "brannoch", "They weigh something, your people. Watch that gauge, Engineer. We'll want a third balloon." },
    { "pim", "One of them gave me a cheese! It's heavier than I am. Should I throw it out?" },
    { "tarn", "That's all of them. Bar the goat." },
  }
  for number, at in ipairs(PASTURES) do
    pickups[number] = function()
      hover("herders " .. number, at)
      aboard = aboard + 1
      ship.load("herders", aboard * HERDERS_KILOGRAMS)
      mission.objective("rescue", ("Pick up the herders: %d of 3"):format(aboard))
      story.say(remarks[aboard][1], remarks[aboard][2])
      mission.hint(aboard == 1 and { tool = "airship_balloon", text = "You can build in the air" } or nil)
    end
  end
  mission.objective("rescue", "Pick up the herders: 0 of 3")
  mission.hint { at = { x = PASTURES[1].x, y = PASTURES[1].y + RING_HEIGHT }, text = "Hold the reactor in the ring" }
  story.say("tarn", "Three families, cut off by her guns. Go low. Go slow.")
  task.spawn(fetch_goat)
  task.all(table.unpack(pickups))
  mission.complete("rescue")
end

function stages.pass()
  ship.issue_kegs()
  mission.objective("pass", "Silence the four guns in the pass")
  await(function() return ship.place().y > 16 end)
  story.say("brannoch", "Snipers will hole the balloons, so shoot first and repair after. For the mortars, I've kegs.")
  mission.hint { at = { x = -2, y = 21 }, text = "Fly over it, and drop a keg with F4" }
  task.spawn(function()
    task.event("pressed", { name = "keg" }, 90)
    if world.objective("pass") == "open" then mission.hint() end
  end)
  await(function() return pickets.count("weapon") == 0 end)
  pickets.scrap()
  mission.complete("pass")
end

function stages.stair()
  story.say("tarn", "Ice, from here up. It's heavy. Light the old beacons, and sit in the warm air over each.")
  local frost = task.spawn(ice.form)
  mission.hint { at = ice.BEACONS[1], text = "Light it with a keg" }
  repeat
    local lit = ice.beacons_lit()
    mission.objective("stair", ("Light the beacons: %d of 3"):format(lit))
    await(function() return lit == #ice.BEACONS or ice.beacons_lit() > lit end)
    mission.hint()
  until lit == #ice.BEACONS
  task.cancel(frost)
  task.spawn(ice.thaw)
  mission.complete("stair")
end

function stages.summit()
  pickets.launch_auditor()
  task.wait(3)
  log("scene: auditor")
  cutscene.play {
    story.line("pim", "The whole army can see those fires! So can... oh. Something's coming up the other side.",
      { camera = { x = 200, y = 58 }, width = 80 }),
    story.line("veck", "A flying fort. How charming. I drew one at nineteen, and mine has two guns."),
  }
  mission.objective("summit", "Burst two of the Auditor's balloons")
  pickets.patrol()
  mission.complete("summit")
  story.say("tarn", "Drew one. Never flew one.")
  task.wait(5)
  pickets.scrap()
end

function stages.landing()
  mission.objective("landing", "Set the herders down in their village")
  hover("village", VILLAGE)
  mission.complete("landing")
end

return stages
