local PUMP_ROOM, SHED, TOWER = { 0, 0 }, { 91, 3 }, { 66, 7 }

---@param t Test
---@param difficulty string
---@return Battle
local function record(t, difficulty)
  local lost = t.start { options = { difficulty = difficulty } }
  t.equal(lost:finish("3:00").reason, "Marrow Keep has burnt")
  return lost
end

---@param battle Battle
---@param target number[]
local function lob(battle, target)
  battle:wait(function() return (world.device("mortar") or {}).ready end, 30)
  battle:run(4)
  assert(battle:slot(1):shoot("mortar", target, { elevation = 55 }))
end

for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test(difficulty .. ": bring the pump home, then draw theirs away", function(t)
    local battle = record(t, difficulty):rewind("1:22", 1)
    local player = battle:slot(1)
    battle:run(4)
    player:move("pump", PUMP_ROOM)
    battle:run(5)
    player:upgrade("mortar", "incendiary")
    lob(battle, SHED)
    lob(battle, TOWER)
    lob(battle, TOWER)
    t.equal(battle:finish("3:20").winner, 1)
    t.equal({ world.objective("late"), world.objective("thrift") }, { "done", "done" })
  end)

  test(difficulty .. ": taking command and doing nothing loses", function(t)
    local lost = record(t, difficulty)
    t.equal(lost:rewind(0, 1):finish("1:30").reason, "The grain has burnt")
    t.equal(lost:rewind("1:22", 1):finish("3:00").reason, "Marrow Keep has burnt")
  end)
end

test("their pump saves the tower unless it is drawn away", function(t)
  local battle = record(t, "hard"):rewind("1:10", 1)
  battle:slot(1):move("pump", PUMP_ROOM)
  battle:slot(1):upgrade("mortar", "incendiary")
  for _ = 1, 8 do lob(battle, TOWER) end
  t.equal(battle:finish("3:30").reason, "The great gun has fired")
end)
