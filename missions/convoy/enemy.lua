-- Veck's crews: how they shoot, drive and give up.
local barge = require "barge"
local forces = require "forces"
local story = require "story"
local task = require "task"

local enemy = {}

enemy.GUARD, enemy.AHEAD, enemy.BEHIND = 2, 3, 4

local SIGHT = 64 -- metres, so that nothing fires from out of view
local GRAVITY = 9.81
local RANGE_SLACK = 3

---Rings the place where a shell will land.
---@param x number
---@param seconds number
local function warn(x, seconds)
  local name = ("ring %.1f"):format(x)
  mission.show(name, { circle = 2.5, width = 0.25, at = { x, 1 }, colour = "#ff4a3c", seconds = seconds })
end

---@param weapon Device
---@param target Point
local function fire(weapon, target)
  if not weapon.ready or math.abs(weapon.x - target.x) > SIGHT then return end
  local is_mortar = weapon.kind == "mortar"
  local x = target.x + (2 * math.random() - 1) * story.by_difficulty(4, 3, 2)
  local aim = world.aim(weapon.id, { x = x, y = target.y }, { elevation = is_mortar and 72 or 35 })
    or world.aim(weapon.id, { x = x, y = target.y })
  if aim and mission.grant(weapon.slot, "fire", weapon.id, aim.angle, aim.power) and is_mortar then
    warn(x, math.sqrt(2 * math.abs(x - weapon.x) * math.abs(math.tan(math.rad(aim.angle))) / GRAVITY))
  end
end

---Mortars go for the barge. So do guns while it is moored, unless the Mule is nearer.
function enemy.shoot()
  local mule = world.device("boiler")
  if world.story().cutscene then return end
  for _, weapon in ipairs(world.devices { team = 2, kind = "weapon" }) do
    local target = barge.place()
    if mule and weapon.kind ~= "mortar" and math.abs(mule.x - weapon.x) < math.abs(barge.x - weapon.x) then
      target = mule
    end
    fire(weapon, target)
  end
end

---A shell from the guns beyond the hills, which nothing can shoot down.
function enemy.bombard()
  local x = barge.x + 6 * math.random() - 3
  mission.launch { weapon = "long_gun", slot = enemy.GUARD, from = { x - 16, 52 }, velocity = { 4, 6.6 } }
  warn(x, 4)
end

---Clears away all that a slot has, so that the road is open.
---@param slot integer
function enemy.scrap(slot)
  forces.scrap({ slot = slot }, 4)
end

---Sends in a tank, and returns once it is beaten.
---@param slot integer
---@param plan string
---@param x number where it starts
---@param heart string the kind of device that it cannot do without
---@param station fun(): number where it wants to be
function enemy.drive(slot, plan, x, heart, station)
  assert(mission.prebuild(slot, plan, { x = x, y = 0 }))
  local id = world.devices({ slot = slot, kind = heart })[1].id
  mission.uproot(id)
  while world.stands(id) do
    local gap = station() - assert(world.device(id)).x
    forces.hold(slot, { tank_right = gap > RANGE_SLACK, tank_left = gap < -RANGE_SLACK })
    task.wait(0.5)
  end
  forces.hold(slot, {})
  enemy.scrap(slot)
end

function enemy.arm()
  local harm = story.by_difficulty(0.3, 0.55, 0.75)
  for slot = enemy.GUARD, enemy.BEHIND do
    mission.modify("crews", slot, {
      ["weapons.tank_gun.damage"] = { times = harm },
      ["weapons.tank_gun.blast.damage"] = { times = harm },
      ["weapons.tank_gun.reload_seconds"] = story.by_difficulty(11, 9, 7),
      ["weapons.tank_gun.health"] = story.by_difficulty(350, 500, 600),
      ["weapons.mortar.blast.damage"] = { times = harm },
      ["weapons.mortar.reload_seconds"] = story.by_difficulty(16, 12, 9),
      ["devices.boiler.health"] = story.by_difficulty(800, 1300, 1700),
    })
  end
end

return enemy
