-- An AI that gives likely orders at random, and keeps every answer.
local digest = require "digest"

local function pick(list) return list[math.random(math.max(1, #list))] end

local function offset() return { math.random(-250, 250) / 100, math.random(-100, 280) / 100 } end

local function tinker()
  local own = { slot = fort.slot }
  local joint = pick(world.joints(own))
  local strut = pick(world.struts(own))
  local floor = pick(world.struts { slot = fort.slot, floor = true })
  local gun = pick(world.devices { slot = fort.slot, kind = "weapon" })
  if not floor then return end
  local material = pick(data.names.materials)
  local reach = offset()
  digest.call(fort.build, material, joint, { joint.x + reach[1], joint.y + reach[2] })
  digest.call(fort.build, material, joint, pick(world.joints(own)))
  digest.call(fort.box, pick { "timber", "armour" }, strut, pick { { 0, 2 }, { 2, 0 }, { -2, 0 }, offset() }, material)
  digest.call(fort.place, pick(data.names.devices), floor)
  digest.call(fort.repair, joint.id % 2 == 0 and strut or { joint.x, joint.y })
  if math.random(4) == 1 then digest.call(fort.convert, material, strut) end
  if math.random(8) == 1 then digest.call(fort.sell, pick { strut, gun }) end
  local aim = gun and world.aim(gun.id, pick(world.devices()))
  if aim then digest.call(pick { fort.fire, fort.aim }, gun, aim.angle, aim.power, true) end
end

function on_start()
  data.names = world.rules()
  timer.every(0.4, tinker)
end
