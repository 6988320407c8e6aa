local function start(t, options, mission, slots)
  return t.start { mission = mission, mods = { "." }, slots = slots or { "human", "idle" }, options = options }
end

---@return integer
local function points(team)
  return math.tointeger(tonumber(world.shown("weather_score_" .. team).text:match(": (%d+)"))) or 0
end

test("the forecast comes true", function(t)
  local battle = start(t, { weather_seconds = 10 })
  t.equal(world.shown("weather_now").text, "Calm")
  for _ = 1, 8 do
    local forecast = t.ok(world.shown("weather_next").text:match("^In 10 s: (.*)"))
    battle:run(10)
    t.equal(world.shown("weather_now").text, forecast)
  end
end)

test("a gale bends shots the way that the display says, and aiming allows for it", function(t)
  local battle = start(t, { weather_first = "gale", weather_seconds = 600 })
  local player = battle:slot(1)
  local side = world.shown("weather_now").text:find("»") and 1 or -1
  player:place("workshop", { -3, 0 })
  local mortar = player:soon("place", "mortar", { 3, 4 })
  battle:run(16)
  player:shoot(mortar, t.at(32, 4))
  local shot = battle:wait(function() return world.projectiles()[1] end)
  battle:run(2)
  t.near(world.projectile(shot.id).vx - shot.vx, side * 3, 0.1)
  battle:run(8)
  t.ok(world.count { slot = 2, damaged = true } > 0)
end)

test("rain damps fire, and is seen and heard until it stops", function(t)
  local battle = start(t, { weather_first = "rain", weather_seconds = 10 })
  t.near(world.rules("fire").burn_seconds, 7.2, 0.01)
  t.ok(world.shown("weather_rain_0"))
  t.contains(world.story().music, "rain.ogg")
  battle:wait("weather: calm", "10:00")
  t.equal(world.rules("fire").burn_seconds, 24)
  t.equal(world.shown("weather_rain_0"), nil)
  t.equal(world.story().music, nil)
end)

test("turbines score in a gale, and the goal wins", function(t)
  local battle = start(t, { weather_first = "gale", weather_goal = 10 })
  battle:slot(1):place("turbine", { -3, 4 })
  t.equal(battle:finish(60), { outcome = "win", winner = 1, reason = "Team 1 harvested the storm" })
  t.equal({ points(1), points(2) }, { 10, 0 })
end)

test("only three turbines count, and a goal of 0 never wins", function(t)
  local battle = start(t, { weather_first = "gale", weather_goal = 0, weather_seconds = 600 })
  local player = battle:slot(1)
  for x = -24, -8, 4 do
    player:build("timber", { x, 0 }, { x + 2, 0 })
    player:place("turbine", { x + 1, 0 })
  end
  battle:run(15)
  local winds = {}
  for index, turbine in ipairs(world.devices { kind = "turbine" }) do winds[index] = turbine.wind end
  table.sort(winds)
  local before = points(1)
  battle:run(100)
  t.near(points(1) - before, 100 * 0.4 * (winds[3] + winds[4] + winds[5]), 1)
  t.equal(world.result(), nil)
end)

test("lightning strikes the highest thing", function(t)
  local battle = start(t, { weather_first = "thunderstorm", weather_seconds = 600 })
  local turbine = battle:slot(1):place("turbine", { -3, 4 })
  battle:wait(function() return world.count { slot = 1, damaged = true } > 0 or not world.device(turbine) end)
  t.equal(world.count { slot = 1, kind = "strut", damaged = true }, 0)
end)

test("a rod catches it for points, until it is sold", function(t)
  local battle = start(t, { weather_first = "thunderstorm", weather_seconds = 600 })
  local player = battle:slot(1)
  local rod = player:place("lightning_rod", { -3, 4 })
  battle:run("2:00")
  t.ok(points(1) >= 40)
  t.equal(world.count { slot = 1, damaged = true }, 0)
  t.ok(#battle:log("ignited") > 0, "the other fort has none")
  player:sell(rod)
  battle:wait(function() return world.count { slot = 1, damaged = true } > 0 end)
end)

test("a catch brings energy", function(t)
  local battle = start(t, { weather_first = "thunderstorm", weather_seconds = 600 })
  local player = battle:slot(1)
  player:place("lightning_rod", { -3, 4 })
  -- The guns keep the stock well under its cap.
  for _, x in ipairs { -12, -9, 6, 9 } do
    player:build("timber", { x, 0 }, { x + 2, 0 })
    player:aim(player:place("machine_gun", { x + 1, 0 }), 90, 1, true)
  end
  local energy = 0
  battle:wait(function()
    if points(1) > 0 then return true end
    energy = world.resources(1).energy
  end)
  t.near(world.resources(1).energy, math.min(energy + 800, 4000), 170)
end)

test("a roof of rock keeps lightning off", function(t)
  local battle = start(t, { weather_first = "thunderstorm", weather_seconds = 600 }, "cavern")
  battle:run("3:00")
  t.equal(battle:log("damaged"), {})
end)

test("an AI buys a rod in a storm", function(t)
  local battle = start(t, { weather_first = "thunderstorm", weather_seconds = 600 }, nil, { "idle", "normal" })
  battle:wait(function() return world.count { slot = 2, kind = "lightning_rod" } == 1 end, 60)
  t.equal(world.count { slot = 1, kind = "lightning_rod" }, 0)
end)
