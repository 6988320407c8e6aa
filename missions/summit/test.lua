local function start(t)
  local options = { height = 8, hold = 10 }
  return t.start { mission = "duel", scripts = { "summit" }, slots = { "human", "human" }, options = options }
end

local function raise(player, from, to)
  for y = from, to - 2, 2 do player:box("timber", { -3, y }, { 0, 2 }) end
end

test("the tallest fort wins once it has held", function(t)
  local battle = start(t)
  raise(battle:slot(1), 4, 8)
  t.equal(battle:finish(15), { outcome = "win", winner = 1, reason = "Team 1 held the summit" })
  t.equal(world.time(), 11)
end)

test("a taller one takes the clock over", function(t)
  local battle = start(t)
  raise(battle:slot(1), 4, 8)
  battle:run(8)
  raise(battle:slot(2), 4, 10)
  t.equal(battle:finish(25).winner, 2)
  t.equal(world.time(), 19)
end)
