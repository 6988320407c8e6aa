test("each lesson waits, and the last one wins", function(t)
  local battle = t.start()
  local player = battle:slot(1)

  local function lesson(name)
    battle:wait("lesson: " .. name)
    battle:run(1)
    t.equal(battle:state("data.lesson.step"), name, "it waits for the player")
  end

  lesson "strut"
  t.equal({ player:try("place", "mine", { -11, 0 }) }, { nil, "locked" })
  player:build("timber", { 4, 0 }, { 6, 0 })
  lesson "storey"
  player:box("timber", { -3, 4 }, { 0, 2 })
  lesson "mine"
  local mine = player:place("mine", { -11, 0 })
  lesson "turbine"
  player:place("turbine", { -3, 6 })
  lesson "mortar"
  local mortar = player:soon("place", "mortar", { 3, 4 })
  lesson "aim"
  t.ok(player:shoot(mortar, t.at(15, 2)))
  lesson "door"
  local sniper = world.devices { slot = 1, kind = "sniper" }[1]
  t.equal({ player:try("fire", sniper.id, 0) }, { nil, "blocked" })
  player:convert("door", { 4, 3 })
  lesson "snipe"
  player:fire(sniper.id, 0)
  lesson "repair"
  player:repair(world.struts { slot = 1, burning = true }[1].id)
  lesson "upgrade"
  player:soon("upgrade", mine, "deep_mine")
  lesson "finish"
  battle:every(1, function() player:shoot(mortar, t.at(20, 2)) end)
  t.equal(battle:finish("3:00"), { outcome = "win", winner = 1, reason = "Your training is complete" })
end)

test("giving up loses it", function(t)
  local battle = t.start()
  battle:slot(1):surrender()
  t.equal(battle:finish(5).winner, 2)
end)
