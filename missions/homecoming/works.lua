-- Veck's works on the two hills. The foundry mod makes and drives their crawlers; this only pitches and supplies them.
local forces = require "forces"
local gunners = require "gunners"
local story = require "story"

local works = { EAST = 2, WEST = 3 }

local BAYS <const> = { 1, -1, -3, -5 }
local POSTS <const> = { { x = 3, y = 4 }, { x = -1, y = 2 } }
local GUARDS <const> = story.by_difficulty(0, 1, 2)
local SUPPLY <const> = { metal = 500, energy = 3000 }
local IRONCLAD <const> = {
  ["weapons.foundry_crawler.shot_health"] = { times = story.by_difficulty(1.4, 1.7, 2) },
  ["weapons.foundry_crawler.shot_radius"] = { times = 1.35 },
  ["weapons.foundry_crawler.speed"] = { times = 0.7 },
  ["weapons.foundry_bolt.damage"] = { times = 1.3 },
  ["devices.foundry.health"] = { times = 2 },
}

---@param slot integer
---@param device string
---@param forwards number
---@param up number
local function install(slot, device, forwards, up)
  local site = world.slot(slot)
  assert(mission.spawn(slot, device, { x = site.origin.x + forwards * site.facing, y = site.origin.y + up }))
end

---@param slot integer
---@param plan string
---@param foundries integer
local function pitch(slot, plan, foundries)
  forces.scrap { slot = slot }
  assert(mission.prebuild(slot, plan))
  for bay = 1, foundries do install(slot, "foundry", BAYS[bay], 0) end
  mission.effect("smoke", world.slot(slot).origin, { size = 12 })
  mission.sound("alarm", { volume = 0.5 })
end

---@param slot integer
---@param foundries integer
function works.open(slot, foundries)
  pitch(slot, "works", foundries)
end

---Its crawlers are slow and tough, and it has guns.
---@param slot integer
---@param foundries integer
function works.open_ironworks(slot, foundries)
  mission.modify("ironclad", slot, IRONCLAD)
  pitch(slot, "ironworks", foundries)
  install(slot, "mortar", -5, 2)
  for guard = 1, GUARDS do install(slot, "machine_gun", POSTS[guard].x, POSTS[guard].y) end
end

---@param slot integer? by default, both
---@return integer
function works.foundries(slot)
  return world.count { team = 2, slot = slot, kind = "foundry" }
end

---Keeps the foundries in stock, and has the mortars fire for as long as there is a foundry to defend.
function works.supply()
  for _, slot in ipairs { works.EAST, works.WEST } do
    if works.foundries(slot) > 0 then
      mission.give(slot, SUPPLY)
      gunners.fire(slot, gunners.pick(1), { kind = "mortar", spread = 4 })
    else
      for _, gun in ipairs(world.devices { slot = slot }) do mission.destroy(gun.id) end
    end
  end
end

return works
