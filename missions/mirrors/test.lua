local THINKING_SECONDS = 10

-- Each mirror is two corners. The far one of a pair goes up first, so that the beam never strays.
local MIRRORS = {
  back = { { 15, 3, 15, 6 } },
  corner = { { 9, 6, 12, 3 }, { 9, 9, 12, 12 } },
  twins = { { 9, 3, 12, 6 }, { 3, 6, 6, 3 } },
  lens = { { 9, 9, 12, 9 } },
}

local function begin(t, difficulty, seed)
  local battle = t.start { options = { difficulty = difficulty }, seed = seed }
  battle:wait("scene: opening")
  battle:slot(1):skip()
  return battle
end

local function hang(t, battle, x1, y1, x2, y2)
  if x1 == x2 or y1 == y2 then
    battle:slot(1):convert("shield", t.at((x1 + x2) / 2, (y1 + y2) / 2))
  else
    battle:slot(1):build("shield", t.at(x1, y1), t.at(x2, y2))
  end
  battle:run(2)
end

local function reach(battle, trial)
  battle:wait("trial: " .. trial)
  battle:run(THINKING_SECONDS)
end

local function solve(t, battle, trials)
  for _, trial in ipairs(trials) do
    reach(battle, trial)
    for _, mirror in ipairs(MIRRORS[trial]) do hang(t, battle, table.unpack(mirror)) end
  end
end

local function fire(battle, degrees)
  battle:slot(1):fire("laser", degrees)
  battle:run(4)
end

-- Each aims a degree differently, as a hand would.
for difficulty, wobble in pairs { easy = -1, normal = 0, hard = 1 } do
  test("six mirrors wreck the trial on " .. difficulty, function(t)
    local battle = begin(t, difficulty, 2 + wobble)
    solve(t, battle, { "back", "corner", "twins", "lens" })
    fire(battle, 16.7)
    t.ok(world.device("great"), "her shields turn a straight shot")
    fire(battle, 38.3 + wobble)
    fire(battle, 16.7 + wobble)
    t.equal(battle:finish("3:00").winner, 1)
    t.equal({ world.objective("unscorched"), world.objective("tidy") }, { "done", "done" })
  end)

  test("doing nothing loses on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    t.equal(battle:finish("9:00").reason, "The beam has broken through to the camp")
  end)
end

test("a beam that is left on a lantern burns it", function(t)
  local battle = begin(t, "normal")
  reach(battle, "back")
  hang(t, battle, 12, 3, 15, 6)
  t.equal(battle:finish("2:00").reason, "A lantern has burnt")
end)

test("a twin cell that is burnt alone comes back", function(t)
  local battle = begin(t, "normal")
  solve(t, battle, { "back", "corner" })
  reach(battle, "twins")
  hang(t, battle, 9, 3, 12, 6)
  battle:wait("One at a time")
  t.ok(world.device("lower"))
end)

test("the frame keeps its bars, and mirrors to their corners and their number", function(t)
  local battle = begin(t, "normal")
  reach(battle, "back")
  local bars = world.count { slot = 1, kind = "frame" }
  hang(t, battle, 6, 9, 9, 9)
  hang(t, battle, 3, 9, 6, 12)
  hang(t, battle, 9, 9, 11, 10)
  battle:slot(1):sell(t.at(3, 1.5))
  battle:run(1)
  t.equal({ world.count { slot = 1, kind = "frame" }, world.count { slot = 1, kind = "shield" } }, { bars, 1 })
end)
