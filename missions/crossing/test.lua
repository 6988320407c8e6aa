-- The gorge runs from 11 to 29 metres in front of the slot's origin.
local function truss(player)
  player:build("timber", { 11, 0 }, { 11, -2 })
  for x = 11, 27, 2 do player:box("timber", { x, -1 }, { 2, 0 }) end
end

local function send(battle, kind)
  battle:wait("convoy: " .. kind .. " waits")
  battle:slot(1):answer(kind .. " waits", 1)
end

test("a deep truss carries all three", function(t)
  local battle = t.start()
  local player = battle:slot(1)
  truss(player)
  for x = 12, 28, 2 do player:box("timber", { x, -2 }, { 0, -2 }) end
  battle:run(5)
  for _, kind in ipairs { "cart", "wagon", "engine" } do send(battle, kind) end
  t.equal(battle:finish("2:00").winner, 1)
  t.equal(world.objective("thrift"), "done")
end)

test("a shallow one gives way under the engine", function(t)
  local battle = t.start()
  truss(battle:slot(1))
  battle:run(5)
  for _, kind in ipairs { "cart", "wagon", "engine" } do send(battle, kind) end
  battle:wait("Loads to spare: 1", 20)
  t.equal({ world.objective("wagon"), world.objective("engine") }, { "done", "open" })
end)

test("a driver turns back from a gap, and nothing is lost", function(t)
  local battle = t.start()
  send(battle, "cart")
  battle:wait("turned back")
  t.equal(battle:state("data.spares"), 2)
end)

test("three loads in the gorge lose it", function(t)
  local battle = t.start()
  local player = battle:slot(1)
  battle:every(1, function()
    local question = world.story().question
    if not question then return end
    for x = 11, 27, 2 do player:try("build", "timber", { x, 0 }, { x + 2, 0 }) end
    player:answer(question.name, 1)
  end)
  t.equal(battle:finish("3:00").reason, "The gorge has taken the last load")
end)

---@param battle Battle
local function deep_truss(battle)
  local player = battle:slot(1)
  truss(player)
  for x = 12, 28, 2 do player:box("timber", { x, -2 }, { 0, -2 }) end
  battle:run(5)
end

test("on easy, a shallow truss is enough", function(t)
  local battle = t.start { options = { difficulty = "easy" } }
  truss(battle:slot(1))
  battle:run(5)
  for _, kind in ipairs { "cart", "wagon", "engine" } do send(battle, kind) end
  t.equal(battle:finish("2:00").winner, 1)
end)

test("on hard, a squall saves the truss from a salvo, and it carries all three", function(t)
  local battle = t.start { options = { difficulty = "hard" } }
  deep_truss(battle)
  battle:wait("rearguard: salvo", "3:00")
  battle:run(2)
  battle:slot(1):press("power")
  battle:run(20)
  t.equal(world.objective("squall"), "done")
  t.equal(world.count { damaged = true }, 0)
  battle:slot(1):answer("cart waits", 1)
  for _, kind in ipairs { "wagon", "engine" } do send(battle, kind) end
  t.equal(battle:finish("5:00").winner, 1)
end)

test("a salvo that lands cracks the road", function(t)
  local battle = t.start()
  deep_truss(battle)
  battle:wait("cracked good timber", "3:00")
  t.equal(world.objective("squall"), "open")
end)

for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test("doing nothing loses on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    t.equal(battle:finish("16:01").reason, "Veck's army has caught the convoy")
  end)
end
