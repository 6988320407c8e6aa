-- Veck's pickets in the pass, and her airship on the summit.
local forces = require "forces"
local ship = require "ship"
local story = require "story"
local task = require "task"

local pickets = {}

local SLOT = 2
local SIGHT = 58 -- metres, so that nothing fires from out of view
local PASS_HEIGHT = 18
local POSTS = {
  { plan = "picket", x = -22 }, { plan = "dugout", x = -2 }, { plan = "picket", x = 20 }, { plan = "dugout", x = 36 },
}
local MOORING = { x = 214, y = 40 }
local PATROL = { { x = 204, y = 70 }, { x = 196, y = 82 }, { x = 208, y = 78 }, { x = 194, y = 68 } }
local PATROL_SLACK = 2

---@param kind string
---@return integer
function pickets.count(kind)
  return world.count { slot = SLOT, kind = kind }
end

---Snipers go for the balloons, and mortars for the hull.
function pickets.shoot()
  local here, balloons = ship.place(), ship.balloons()
  if world.story().cutscene or here.y < PASS_HEIGHT then return end
  for _, weapon in ipairs(world.devices { slot = SLOT, kind = "weapon" }) do
    if weapon.ready and math.abs(weapon.x - here.x) < SIGHT then
      local target = weapon.kind == "sniper" and #balloons > 0 and balloons[math.random(#balloons)] or here
      local miss = (2 * math.random() - 1) * story.by_difficulty(3.5, 2.5, 2)
      local aim = world.aim(weapon.id, weapon.kind == "sniper" and { target.x, target.y + miss }
        or { target.x + 4 * miss, target.y })
      if aim then local _ = mission.grant(SLOT, "fire", weapon.id, aim.angle, aim.power) end
    end
  end
end

function pickets.dig_in()
  mission.modify("crews", SLOT, {
    ["weapons.sniper.damage"] = story.by_difficulty(40, 60, 80),
    ["weapons.sniper.reload_seconds"] = story.by_difficulty(10, 8, 6),
    ["weapons.sniper.health"] = 280,
    ["weapons.sniper.min_angle"] = -40,
    ["weapons.mortar.health"] = 260,
    ["weapons.mortar.blast.damage"] = story.by_difficulty(40, 60, 75),
    ["weapons.mortar.blast.fire_radius"] = 0,
    ["weapons.mortar.reload_seconds"] = story.by_difficulty(16, 12, 10),
    ["devices.airship_balloon.health"] = story.by_difficulty(150, 250, 300),
  })
  for _, post in ipairs(POSTS) do assert(mission.prebuild(SLOT, post.plan, { x = post.x, y = PASS_HEIGHT })) end
end

function pickets.launch_auditor()
  assert(mission.prebuild(SLOT, "auditor", MOORING))
  for _, offset in ipairs { -3, 0.2, 3.4 } do
    assert(mission.spawn(SLOT, "airship_balloon", { x = MOORING.x + offset, y = MOORING.y + 4 }))
  end
  task.wait(0.5)
  assert(mission.order(SLOT, "press", "airship_cast_off"))
end

---Flies it from station to station, and returns once it has too few balloons to stay up.
function pickets.patrol()
  while pickets.count("airship_balloon") > 1 do
    local here = world.devices({ slot = SLOT, kind = "airship_balloon" })[1]
    local goal = PATROL[math.floor(world.time() / story.by_difficulty(24, 18, 14)) % #PATROL + 1]
    forces.hold(SLOT, {
      airship_up = goal.y > here.y + PATROL_SLACK, airship_down = goal.y < here.y - PATROL_SLACK,
      airship_right = goal.x > here.x + PATROL_SLACK, airship_left = goal.x < here.x - PATROL_SLACK,
    })
    task.wait(0.5)
  end
  forces.hold(SLOT, {})
end

---Clears away all that is left of her forces.
function pickets.scrap()
  forces.scrap({ slot = SLOT }, 5)
end

return pickets
