local BALLOON = "airship_balloon"

local function hold(battle, button, seconds)
  battle:slot(1):press(button)
  battle:run(seconds)
  battle:slot(1):try("release", button)
  battle:run(1.5)
end

---Goes along one axis at a time, and corrects itself as a person would.
local function steer(battle, axis, goal, speed, less, more)
  for _ = 1, 8 do
    local gap = goal - world.device("core")[axis]
    if math.abs(gap) < 1.5 or world.result() then return end
    hold(battle, gap > 0 and more or less, math.abs(gap) / speed)
  end
end

local function across(battle, x)
  steer(battle, "x", x, 4, "airship_left", "airship_right")
end

local function height(battle, y)
  steer(battle, "y", y, 2.2, "airship_down", "airship_up")
end

local function add(t, battle, kind, x, y)
  local core = assert(world.device("core"))
  battle:slot(1):soon("place", kind, t.at(core.x + x, core.y - 1.85 + y))
end

local function cast_off(t, difficulty)
  local battle = t.start { options = { difficulty = difficulty } }
  battle:run(1)
  battle:slot(1):skip()
  for _, fitting in ipairs { { BALLOON, -3.2, 4 }, { BALLOON, 3.2, 4 }, { "airship_engine", -5, 2 } } do
    battle:run(4)
    add(t, battle, table.unpack(fitting))
  end
  battle:run(12)
  battle:slot(1):press("airship_cast_off")
  battle:run(4)
  return battle, battle:slot(1)
end

local function pick_up(battle, x, y)
  across(battle, x)
  height(battle, y + 5)
  battle:run(4)
end

local function rescue(battle)
  pick_up(battle, -150, -14)
  height(battle, 14)
  pick_up(battle, -113, 8)
  pick_up(battle, -88, -22)
end

local function repair(battle)
  local filter = { slot = 1, damaged = true, repairing = false }
  local hurt = world.devices(filter)[1] or world.struts(filter)[1]
  if hurt then battle:slot(1):try("repair", hurt) end
end

---Shoots every six seconds, and misses one time in three, until so many of a kind are left.
local function snipe(battle, kind, left)
  local shots = 0
  while world.count { slot = 2, kind = kind } > left and not world.result() do
    local target = world.devices({ slot = 2, kind = kind })[1]
    shots = shots + 1
    local aim = world.aim("gun", { x = target.x, y = target.y + (shots % 3 == 0 and 2 or 0) })
    if aim then battle:slot(1):try("fire", "gun", aim.angle) end
    battle:run(6)
  end
end

local function bomb(battle, x, is_done)
  across(battle, x)
  while not is_done() and not world.result() do
    battle:slot(1):soon("press", "keg")
    battle:run(4)
  end
end

local function clear_pass(battle)
  height(battle, 30)
  for left, x in ipairs { -2, 36 } do
    across(battle, x - 46)
    snipe(battle, "sniper", 2 - left)
    bomb(battle, x, function() return world.count { slot = 2, kind = "mortar" } == 2 - left end)
  end
end

local function light(battle, number, x, y)
  height(battle, y + 10)
  bomb(battle, x, function() return world.shown("flame " .. number) end)
  battle:run(2)
end

for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test("the fort flies over the mountain on " .. difficulty, function(t)
    local battle, player = cast_off(t, difficulty)
    battle:every(5, function() repair(battle) end)
    add(t, battle, BALLOON, 0, 4)
    rescue(battle)
    height(battle, -7)
    pick_up(battle, -54, -12)
    across(battle, -80)
    clear_pass(battle)
    light(battle, 1, 72, 32)
    light(battle, 2, 110, 46)
    light(battle, 3, 148, 60)
    battle:run(2)
    player:skip()
    battle:run(10)
    snipe(battle, BALLOON, 1)
    battle:run(6)
    pick_up(battle, 212, 40)
    t.equal(battle:finish().reason, "Over the top")
    t.equal(world.objective("goat"), "done")
  end)

  test("a fort that stays on the ledge is lost on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    t.equal(battle:finish("5:00").winner, 2)
  end)
end

test("two balloons cannot lift all the herders, and a third gets the ship off the ground again", function(t)
  local battle = cast_off(t, "normal")
  rescue(battle)
  hold(battle, "airship_up", 10)
  t.ok(world.device("core").y < -16)
  t.contains(world.shown("airship_lift_1", 1).text, "Lift 1600 kg, weight 1682 kg")
  add(t, battle, BALLOON, 0, 4)
  battle:run(11)
  hold(battle, "airship_up", 10)
  t.ok(world.device("core").y > -5)
end)
