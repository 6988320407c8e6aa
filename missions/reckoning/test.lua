local MINES = { { -25, 0 }, { -22, 0 }, { -19, 0 } }
local DEFENCES = {
  { "mortar", { -7, 2 } }, { "mortar", { -9, 2 } }, { "mortar", { -11, 2 } }, { "flak", { -1, 4 } },
  { "mortar", { -13, 2 } }, { "turbine", { -3, 4 } }, { "machine_gun", { 3, 4 } }, { "flak", { 1, 4 } },
  { "workshop", { -5, 0 } },
}
local TARGETS = { "ridge_shackle", "marrow_shackle", "hearth_shackle", "last_lantern" }
local SECONDS_AN_ORDER = 2.5

---@return Device?
local function target()
  for _, name in ipairs(TARGETS) do
    if world.device(name) then return world.device(name) end
  end
end

---@param player Player
---@return any
local function build(player)
  for _, at in ipairs(MINES) do
    if player:try("place", "mine", at) then return true end
  end
  for _, mortar in ipairs(world.devices { slot = 1, kind = "mortar" }) do
    if player:try("upgrade", mortar.id, "howitzer") then return true end
  end
  for _, entry in ipairs(DEFENCES) do
    if player:try("place", entry[1], entry[2]) then return true end
  end
end

---@param player Player
---@return any
local function attack(player)
  local at = target()
  if not at then return end
  if player:try("press", "power", at) then return true end
  for _, kind in ipairs { "howitzer", "mortar" } do
    for _, gun in ipairs(world.devices { slot = 1, kind = kind }) do
      local aim = gun.finished and world.aim(gun.id, at, { elevation = 62 })
      if aim and not (gun.keep_firing and math.abs(gun.power - aim.power) < 0.002) then
        return player:try("aim", gun.id, aim.angle, aim.power, true)
      end
    end
  end
end

---@param player Player
---@return any
local function mend(player)
  local hurt = world.devices { slot = 1, damaged = true, repairing = false }[1]
    or world.struts { slot = 1, damaged = true, repairing = false }[1]
  return hurt and player:try("repair", hurt)
end

---Gives one order at a time, as a person would.
---@param battle Battle
local function play(battle)
  local player, turn = battle:slot(1), 0
  battle:run(1)
  player:skip()
  battle:every(SECONDS_AN_ORDER, function()
    turn = turn + 1
    if turn % 4 == 0 and mend(player) then return end
    if not attack(player) then build(player) end
  end)
end

for _, case in ipairs { { "easy" }, { "normal", "mountain" }, { "hard", "river" } } do
  local difficulty, road = case[1], case[2]

  test(difficulty .. ": mortars free the lanterns, and howitzers end it", function(t)
    local battle = t.start { options = { difficulty = difficulty }, carry = { road = road } }
    play(battle)
    battle:wait("help: " .. (road or "river"))
    battle:wait("phase: duel", "10:00")
    t.equal(battle:finish("14:00").winner, 1)
  end)

  test(difficulty .. ": doing nothing loses", function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    t.equal(battle:finish("8:00").winner, 2)
  end)
end
