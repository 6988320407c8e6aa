local HEAVIER, QUICKER, PLANKS = 1, 2, 3
local SHOT_SECONDS = 7
local LOCK = 85

local function start(t, difficulty)
  local battle = t.start { options = { difficulty = difficulty } }
  battle:run(1)
  battle:slot(1):skip()
  return battle, battle:slot(1)
end

---Waits for the spare, if the Mule has just been wrecked.
local function mule_x(battle)
  battle:wait(function() return world.device("boiler") and world.device("gun") and #world.buttons(1) > 1 end, 10)
  return world.device("boiler").x
end

---Drives towards a place, for no longer than `limit`, and returns the seconds that it took.
local function drive_to(battle, x, limit)
  local player, from = battle:slot(1), mule_x(battle)
  local button, seconds = x > from and "tank_right" or "tank_left", math.min(limit or 99, math.abs(x - from) / 2.5)
  player:press(button)
  battle:run(seconds)
  player:try("release", button)
  battle:run(1)
  return seconds + 1
end

local function nearest(battle, kind)
  local best, x = nil, mule_x(battle)
  for _, it in ipairs(world.devices { team = 2, kind = kind }) do
    if not best or math.abs(it.x - x) < math.abs(best.x - x) then best = it end
  end
  return best
end

---Shoots at the nearest of a kind until there is none, up to a metre and a half wide. Between shots it repairs, and
---drives to where `station` says.
local function fight(battle, kind, elevation, station)
  local player, shots = battle:slot(1), 0
  local leg = battle:state("data.cleared")
  while battle:state("data.cleared") == leg and not world.result() do
    local target = nearest(battle, kind)
    if not target then break end
    shots = shots + 1
    local at = { x = target.x + (shots % 3 - 1) * 1.5, y = target.y }
    local aim = world.aim("gun", at, { elevation = elevation }) or world.aim("gun", at)
    if aim then player:try("fire", "gun", aim.angle, aim.power) end
    battle:run(SHOT_SECONDS - (station and drive_to(battle, station(target, shots), 4) or 0))
    local hurt = world.devices({ slot = 1, damaged = true, repairing = false })[1]
    if hurt then player:try("repair", hurt.id) end
  end
  battle:run(1)
end

local function to_and_fro(x)
  return function(_, shots) return x + shots % 2 * 10 end
end

local function before_the_barge(target)
  return target.x < LOCK and LOCK - 14 or LOCK + 14
end

local function take(battle, gift)
  battle:slot(1):answer(world.story().question.name, world.shown("hull").bar < 0.6 and PLANKS or gift)
end

local function mount_guard(t, battle, offset)
  battle:slot(1):soon("place", "machine_gun", t.at(mule_x(battle) + offset, 1.3))
end

local function reach_the_washout(t, battle)
  drive_to(battle, -148)
  fight(battle, "tank_gun")
  fight(battle, "winch")
  take(battle, HEAVIER)
  mount_guard(t, battle, -2)
  mount_guard(t, battle, 2)
  drive_to(battle, -66)
  fight(battle, "mortar", 46, to_and_fro(-66))
  take(battle, HEAVIER)
  drive_to(battle, 4)
end

for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test("the Mule tows the barge home on " .. difficulty, function(t)
    local battle = start(t, difficulty)
    reach_the_washout(t, battle)
    fight(battle, "powder", 42, to_and_fro(4))
    take(battle, HEAVIER)
    drive_to(battle, LOCK + 12)
    while world.objective("lock") == "open" and not world.result() do
      fight(battle, "tank_gun", 20, before_the_barge)
    end
    take(battle, QUICKER)
    drive_to(battle, 136)
    fight(battle, "boiler", 40, to_and_fro(136))
    drive_to(battle, 222)
    t.equal(battle:finish().reason, "The river is open")
    if difficulty == "easy" then t.equal({ world.objective("rivets"), world.objective("dry") }, { "done", "done" }) end
  end)

  test("a barge that stays put is sunk on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    t.equal(battle:finish("7:00").reason, "The barge has sunk")
  end)
end

test("a Mule that is driven into the washout is replaced, until the spares run out", function(t)
  local battle, player = start(t, "hard")
  reach_the_washout(t, battle)
  drive_to(battle, 24)
  player:press("tank_right")
  battle:wait("spare mule", 30)
  t.equal(world.objective("rivets"), "failed")
  battle:run(1)
  drive_to(battle, -10)
  t.near(world.device("boiler").x, -10, 1.5)
  player:sell("gun")
  t.equal(battle:finish("5:00").reason, "The last Mule is wrecked")
end)

test("a spare Mule is landed though the player builds where it will stand", function(t)
  local battle, player = start(t, "easy")
  player:sell("gun")
  battle:wait(function() return world.count { slot = 1, kind = "strut" } == 0 end, 10)
  player:build("timber", t.at(-202.3, 0), t.at(-200.7, 0))
  battle:wait("spare mule", 5)
  t.equal(world.device("gun").kind, "tank_gun")
end)
