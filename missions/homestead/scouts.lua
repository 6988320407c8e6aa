-- Veck's scouts, who try the fort from each hill in turn.
local charter = require "charter"
local gunners = require "gunners"
local story = require "story"
local task = require "task"

local scouts = {}

local SLOT <const> = 2
local FIRST_SECONDS <const> = story.by_difficulty(100, 70, 50)
local REST_SECONDS <const> = story.by_difficulty(45, 30, 20)
local WARNING_SECONDS <const>, WARNING_WITH_BELL <const> = 10, 18
local SHOT_SECONDS <const> = story.by_difficulty(7, 5, 4)
local SHOTS <const> = story.by_difficulty(3, 4, 5)
local PROOF_SHOT_SECONDS <const> = story.by_difficulty(3, 1.8, 1.2)
local SPREAD <const> = 3.5
local ROUTS_FOR_STAR <const> = 3
-- With two hills and three turns, each weapon comes from each side.
local WEAPONS <const> = { "mortar", "sniper", "mortar" }

---@param side string
---@param weapon string
---@param target Device?
local function shoot(side, weapon, target)
  local hill = assert(world.region(side))
  if not target then return end
  local wide, high = SPREAD, weapon == "mortar" and 0 or 0.8
  mission.volley {
    weapon = weapon, slot = SLOT, from = { x = hill.x, y = { 4.8, 5 } },
    at = { x = { target.x - wide, target.x + wide }, y = { target.y - high, target.y + high } },
  }
end

---@return Device?
local function pick_target()
  return math.random(2) == 1 and gunners.pick(1, "hearth") or world.device("core")
end

---@param side string
---@param seconds number
local function warn(side, seconds)
  local hill = assert(world.region(side))
  mission.sound("alarm", { volume = 0.5 })
  mission.show("warning " .. side, {
    text = "Scouts!", at = { hill.x[1] + 1, 8 }, size = 2, colour = "#ff5a48", seconds = seconds,
  })
  task.wait(seconds)
end

---Takes the scouts' guns off the hills.
function scouts.withdraw()
  for _, gun in ipairs(world.devices { slot = SLOT }) do mission.grant(SLOT, "sell", gun.id) end
end

---@param side string
---@param weapon string
local function probe(side, weapon)
  log("probe: " .. side)
  local gun = mission.spawn(SLOT, "scout", side)
  warn(side, charter.is_met("bell") and WARNING_WITH_BELL or WARNING_SECONDS)
  for _ = 1, SHOTS do
    if not (gun and world.stands(gun)) then break end
    shoot(side, weapon, pick_target())
    task.wait(SHOT_SECONDS)
  end
  scouts.withdraw()
end

---Goes on until it is cancelled.
function scouts.harass()
  task.wait(FIRST_SECONDS)
  story.say("adeyemi", "Scouts on the west hill. They only want to see what falls down. Disappoint them.")
  for turn = 0, math.maxinteger do
    probe(turn % 2 == 0 and "west" or "east", WEAPONS[turn % #WEAPONS + 1])
    if turn == 0 then
      story.say("brannoch", "Repair what they chip. And a machine gun, aimed by hand, will see the next one off.")
    end
    task.wait(REST_SECONDS)
  end
end

---Fires from both hills at once.
---@param seconds number
function scouts.bombard(seconds)
  for _, side in ipairs { "west", "east" } do mission.spawn(SLOT, "cannon", side) end
  for shot = 1, seconds // PROOF_SHOT_SECONDS do
    shoot(shot % 2 == 0 and "west" or "east", shot % 3 == 0 and "cannon" or "mortar", pick_target())
    task.wait(PROOF_SHOT_SECONDS)
  end
  scouts.withdraw()
end

---@param routed integer
function scouts.show_routs(routed)
  local text = ("Shoot up scouts' guns: %d/%d"):format(routed, ROUTS_FOR_STAR)
  mission.objective("rout", text, { optional = true })
  if routed == ROUTS_FOR_STAR then mission.complete("rout") end
end

data.routed = 0

events.on("device_destroyed", { what = "scout", by = 1 }, function()
  data.routed = data.routed + 1
  if data.routed <= ROUTS_FOR_STAR then scouts.show_routs(data.routed) end
end)

return scouts
