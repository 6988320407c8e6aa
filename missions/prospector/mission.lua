-- Rich but frail mines, and interest on savings, make for a fort that is built round its ore for a long game.
local commander = require "commander"
local task = require "task"

local MINE_OUTPUT <const>, MINE_HEALTH <const> = 1.15, 0.6
local MINE_BLAST_RADIUS <const>, MINE_BLAST_DAMAGE <const> = 3.5, 200
local STORE_ROOM <const> = 2
-- Each second, metal that only stores have room for earns this share of itself, up to a limit.
local INTEREST <const>, MOST_INTEREST <const> = 0.004, 4
local WEAPON_BUILD_TIME <const> = 1.3
local TREMOR_RADIUS <const>, TREMOR_JOLTS <const> = 7, 6
local TREMOR_DAMAGE <const> = 0.7 -- the share of a strut's full health in the middle; half of that at the rim
local TREMOR_PUSH <const> = 40 -- newton seconds, on each joint in each jolt

local function pay_interest()
  local savings = world.resources(mission.slot).metal - world.rules("start").metal_cap
  if savings > 0 then mission.give(mission.slot, { metal = math.min(savings * INTEREST, MOST_INTEREST) }) end
end

---@param at Point
---@return Point?, string?
local function nearest_footing(at)
  local column, best = { x = { at.x - TREMOR_RADIUS, at.x + TREMOR_RADIUS }, y = world.bounds().y }, nil
  for _, joint in ipairs(world.joints { region = column }) do
    local is_nearer = not best or commander.distance(joint, at) < commander.distance(best, at)
    if joint.footing and is_nearer and commander.is_enemy(joint.slot) then best = { x = joint.x, y = joint.y } end
  end
  return best, "There are no enemy footings there"
end

---@param at Point
local function tremor(at)
  mission.sound("tremor.ogg")
  mission.show("cracks", { image = "cracks.png", at = { at.x, at.y - 2 }, size = 4, seconds = 6 })
  for jolt = 1, TREMOR_JOLTS do
    local struts, side = commander.enemies(world.struts, at, TREMOR_RADIUS), (-1) ^ jolt
    commander.glow(struts, "#ffd070a0", 0.2)
    for _, strut in ipairs(struts) do
      local share = TREMOR_DAMAGE * (1 - commander.distance(strut, at) / TREMOR_RADIUS / 2) / TREMOR_JOLTS
      mission.damage(strut.id, share * world.rules(strut.material, strut.slot).health)
    end
    for _, joint in ipairs(commander.enemies(world.joints, at, TREMOR_RADIUS)) do
      mission.push(joint.id, { side * TREMOR_PUSH, 0 })
    end
    mission.effect("smoke", { at.x + side * math.random() * TREMOR_RADIUS, at.y }, { size = 4 })
    mission.effect("ripple", at, { size = TREMOR_RADIUS })
    task.wait(0.4)
  end
end

function on_start()
  commander.modify("mines", commander.kinds("devices", { on_ore = true }), {
    metal_rate = { times = MINE_OUTPUT }, health = { times = MINE_HEALTH },
    ["explodes.radius"] = MINE_BLAST_RADIUS, ["explodes.damage"] = MINE_BLAST_DAMAGE,
  })
  commander.modify("stores", commander.kinds("devices"), { metal_cap = { times = STORE_ROOM } })
  commander.modify("weapons", commander.kinds("weapons"), { build_seconds = { times = WEAPON_BUILD_TIME } })
  timer.every(1, pay_interest)
  commander.power {
    label = "Tremor", about = "Shakes the enemy's footings where you point, and cracks the struts near them.",
    sound = "pick.ogg", advice = "attack", radius = TREMOR_RADIUS, aim = nearest_footing, use = tremor,
  }
end
