local THINKING_SECONDS = 10

-- Where to point each gun.
local ANSWERS = {
  meadow = { pull = { -144, 19.5 } },
  crag = { cut = { -34.5, 10.5 }, pull = { -47, 19.5 } },
  village = { cut = { 23.5, 5 }, pull = { 57, 13.5 } },
  switch = { cut = { 153, 5 }, pull = { 130, 10.5 } },
}

local function begin(t, difficulty, seed)
  local battle = t.start { options = { difficulty = difficulty }, seed = seed }
  battle:wait("scene: opening")
  battle:slot(1):skip()
  return battle
end

local function reach(battle, span)
  battle:wait("span: " .. span)
  battle:run(THINKING_SECONDS)
end

local function fire(t, battle, gun, at, wobble)
  local aim = t.ok(world.aim(gun, t.at(at[1], at[2])))
  battle:slot(1):fire(gun, aim.angle + (wobble or 0))
end

local function play(t, battle, shots, wobble)
  if shots.cut then
    fire(t, battle, "chain_shot", shots.cut, wobble)
    battle:run(5)
  end
  fire(t, battle, "harpoon", shots.pull, wobble)
end

local function solve(t, battle, spans, wobble)
  for _, span in ipairs(spans) do
    reach(battle, span)
    play(t, battle, ANSWERS[span], wobble)
  end
end

-- Each aims a degree differently, as a hand would.
for difficulty, wobble in pairs { easy = -1, normal = 0, hard = 1 } do
  test("four pulls fell the line on " .. difficulty, function(t)
    local battle = begin(t, difficulty, 2 + wobble)
    solve(t, battle, { "meadow", "crag", "village", "switch" }, wobble)
    t.equal(battle:finish("4:00").winner, 1)
    t.equal({ world.objective("sure"), world.objective("granary") }, { "done", "done" })
  end)

  test("doing nothing loses on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    t.equal(battle:finish("9:00").reason, "Veck's patrol has found the guns")
  end)
end

test("pulling the nearest pylon uses up the tries", function(t)
  local battle = begin(t, "hard")
  battle:every(2, function() battle:slot(1):shoot("harpoon", t.at(-177, 7.5)) end)
  t.equal(battle:finish("2:00").reason, "The harpoon's line is worn through")
end)

test("the obvious shot fails at each later span, which can then be won", function(t)
  local battle = begin(t, "normal")
  solve(t, battle, { "meadow" })
  for _, mistake in ipairs {
    { span = "crag", cut = { -39, 15 }, pull = ANSWERS.crag.pull, says = "A rope held it" },
    { span = "village", pull = ANSWERS.village.pull, says = "That was the granary" },
    { span = "switch", pull = { 157, 13.5 }, says = "Not all of it" },
  } do
    reach(battle, mistake.span)
    play(t, battle, mistake)
    battle:wait(mistake.says, 30)
    battle:run(8)
    play(t, battle, ANSWERS[mistake.span])
  end
  t.equal(battle:finish("5:00").winner, 1)
  t.equal({ world.objective("sure"), world.objective("granary") }, { "failed", "failed" })
end)
