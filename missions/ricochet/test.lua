local ANGLES = { ford = -7, cave = 54, well = 135, toll = 62.5 }
local THINKING_SECONDS = 10

local function begin(t, difficulty, seed)
  local battle = t.start { options = { difficulty = difficulty }, seed = seed, carry = { home = "kept" } }
  battle:wait("scene: opening")
  battle:slot(1):skip()
  return battle
end

local function reach(battle, post)
  battle:wait("post: " .. post)
  battle:run(THINKING_SECONDS)
end

local function reach_toll(battle, wobble)
  for _, post in ipairs { "ford", "cave", "well" } do
    reach(battle, post)
    battle:slot(1):fire("gun", ANGLES[post] + (wobble or 0))
  end
  reach(battle, "toll")
end

local function reach_fork(t, battle, wobble)
  local player = battle:slot(1)
  reach_toll(battle, wobble)
  player:build("timber", t.at(135, 0), t.at(137, 2))
  battle:run(2)
  player:build("timber", t.at(137, 2), t.at(137, 0))
  battle:run(3)
  player:fire("gun", ANGLES.toll + wobble)
  battle:wait(function() return world.story().question end)
end

-- Each aims a degree differently, as a hand would.
for difficulty, wobble in pairs { easy = -1, normal = 0, hard = 1 } do
  local road = difficulty == "normal" and "mountain" or "river"
  test(("four bombs open the %s road on %s"):format(road, difficulty), function(t)
    local battle = begin(t, difficulty, 2 + wobble)
    reach_fork(t, battle, wobble)
    battle:slot(1):answer("Which road?", road == "river" and 1 or 2)
    local result = battle:finish()
    t.equal(result.winner, 1)
    t.contains(result.reason, road)
    t.contains(battle:state("story.carry"), road)
    t.contains(battle:state("story.carry"), "kept")
    t.equal({ world.objective("thrifty"), world.objective("first") }, { "done", "done" })
  end)

  test("doing nothing loses on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    t.equal(battle:finish("9:00").reason, "Veck's relief has reached the fork")
  end)
end

test("the Marshal chooses for a player who does not", function(t)
  local battle = begin(t, "normal", 7)
  reach_fork(t, battle, 0)
  t.equal(battle:finish("5:00").reason, "The column takes the river road")
end)

test("the matting swallows the shot that took the cave, until the bombs run out", function(t)
  local battle = begin(t, "hard")
  reach_toll(battle)
  battle:every(5, function() battle:slot(1):try("fire", "gun", ANGLES.cave) end)
  t.equal(battle:finish().reason, "Out of bombs")
end)

test("misses bring a hint, and a gun that is sold comes back", function(t)
  local battle = begin(t, "easy")
  reach_toll(battle)
  battle:slot(1):sell("gun")
  for _ = 1, 2 do
    battle:run(1)
    battle:slot(1):fire("gun", 45)
    battle:run(8)
  end
  t.contains(world.story().hint.text, "ramp")
end)
