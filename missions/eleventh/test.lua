---@param t Test
---@param difficulty string
---@return Battle
local function record(t, difficulty)
  local lost = t.start { options = { difficulty = difficulty } }
  t.equal(lost:finish("3:10").reason, "Pim was stranded under the beam")
  return lost
end

---@param battle Battle
---@param seconds number
local function run_to(battle, seconds) battle:run(seconds - world.time()) end

---@param battle Battle
---@param seconds number
---@param name string
local function shock(battle, seconds, name)
  run_to(battle, seconds)
  assert(battle:slot(1):shoot("mortar", assert(world.device(name)), { elevation = 52 }))
end

---@param battle Battle
local function black_out_the_gate_gun(battle)
  run_to(battle, 97)
  battle:slot(1):press("power", world.device("gate_gun"))
end

for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test(difficulty .. ": the lamp, the gate gun and the feed; doing nothing loses", function(t)
    local lost = record(t, difficulty)
    t.equal(lost:rewind(0, 1):finish("1:00").reason, "The sniper saw Pim")
    t.equal(lost:rewind(56, 1):finish("2:00").reason, "The gate gun saw Pim")

    local battle = lost:rewind(56, 1)
    shock(battle, 60, "lamp")
    black_out_the_gate_gun(battle)
    shock(battle, 120, "feed")
    t.equal(battle:finish("3:10").winner, 1)
    t.equal({ world.objective("late"), world.objective("few") }, { "done", "done" })
  end)
end

test("holding back the beam is no use once the lamp has seen her", function(t)
  local battle = record(t, "hard"):rewind(110, 1)
  for _, seconds in ipairs { 120, 132, 144 } do shock(battle, seconds, "feed") end
  run_to(battle, 156)
  t.equal({ battle:slot(1):try("fire", "mortar", 50) }, { nil, "locked" })
  t.equal(battle:finish("4:00").reason, "Pim was stranded under the beam")
end)

test("the beam is too quick unless its feed is shocked", function(t)
  local battle = record(t, "normal"):rewind(56, 1)
  shock(battle, 60, "lamp")
  black_out_the_gate_gun(battle)
  t.equal(battle:finish("3:00").reason, "The beam was too quick")
end)
