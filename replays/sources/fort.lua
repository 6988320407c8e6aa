-- An AI that calls every function of `fort`, and sweeps each order across the limits that it has.
local calls = require "calls"
local digest = require "digest"
local orders = digest.logged(fort)

digest.keep(fort.slot, fort.plan, pcall(fort.surrender))

local function quote(...) digest.call(fort.quote, ...) end

local function lengths()
  for _, material in ipairs(world.rules().materials) do
    for length = 70, 90 do quote("build", material, { -12, 0 }, { -12, length / 100 }) end
    for length = 295, 315 do quote("build", material, { -12, 0 }, { -12, length / 100 }) end
    orders.quote("build", material, { -62, 1 }, { -62, 3 })
    quote("convert", material, { -44, 1 })
    quote("convert", material, { -40, 0 })
  end
  for gap = 0, 90 do
    quote("build", "timber", { -44, 4 }, { -44 - gap / 100, 2 })
    quote("build", "timber", { -46, gap / 100 }, { -46, 2 })
    quote("build", "timber", { -46, 0 }, { -46.5, -gap / 100 })
    quote("build", "timber", { -70.5, 0 }, { -68.6, 0.8 + gap / 60 })
    quote("build", "timber", { -84, 0 }, { -84.5 - gap / 100, 2 })
    quote("build", "timber", { -44 - gap / 100, 0 }, { -44.5, 2.9 })
    quote("convert", "armour", { -44 - gap / 100, 1 })
  end
end

local function overlaps()
  orders.build("timber", { -19, 0 }, { -16, 0 })
  orders.build("rope", { -14, 0 }, { -14, 9 })
  for gap = 0, 120 do
    quote("build", "timber", { -16 - gap / 100, 0 }, { -14.9, 0 })
    quote("build", "timber", { -14, 0 }, { -14 + gap / 200, 2.5 })
  end
  orders.build("timber", { -11, 0 }, { -11, 2 })
  for x = 730, 745 do
    local made = fort.build("timber", { -x / 100, 0 }, { -x / 100, 2 })
    quote("build", "timber", { -11, 0 }, { -x / 100, 2 })
    quote("build", "timber", { -11, 2 }, { -x / 100, 0 })
    digest.call(fort.sell, made.struts[1])
  end
  for x = 660, 675 do
    local made = fort.build("timber", { -x / 100, 0 }, { -x / 100, 2 })
    quote("build", "timber", { -11, 2 }, { -x / 100, 2 })
    digest.call(fort.sell, made.struts[1])
  end
end

local function boxes()
  for x = -2.4, 2.4, 0.2 do
    for y = -3.2, 3.2, 0.2 do
      quote("box", "timber", { -43, 4 }, { x, y }, "armour")
      quote("box", "timber", { -44, 1 }, { x, y })
    end
  end
  for x = -20, 20 do quote("box", "armour", { -43, 4 }, { x / 100, 2 }, "shield") end
end

local function places()
  local store = orders.place("store", { -18.9, 0 })
  orders.build("timber", { -77, 0 }, { -75, 0 })
  for _, kind in ipairs(world.rules().devices) do
    orders.quote("place", kind, { -76, 0 })
    for x = -190, -160 do quote("place", kind, { x / 10, 0 }) end
  end
  for gap = 0, 260, 2 do
    quote("place", "store", { -43, 4 + gap / 100 })
    quote("place", "store", { -18.5 + gap / 200, 0 })
    quote("place", "turbine", { -18.5 + gap / 200, 0 })
    quote("place", "mine", { -50 + gap / 100, 0 })
    quote("sell", { -18.55 + gap / 200, 0.7 })
    quote("repair", { -48.5 + gap / 100, 4 })
  end
  for rise = 45, 60 do
    local made = fort.build("timber", { -58, 0 }, { -56, rise / 100 })
    quote("place", "store", { -57, 0.3 })
    digest.call(fort.sell, made.struts[1])
  end
  orders.sell(store)
  orders.place("store", { -16, 0 })
end

local function guns()
  for _, gun in ipairs { "mortar", "sniper", "missiles", "laser", "core", "target", "gone" } do
    for angle = -45, 225, 5 do quote("fire", gun, angle, 0.5) end
    orders.check("aim", gun, 40, 1.01)
    orders.group(gun, 9)
    orders.group(gun, 10)
  end
end

local function spokes()
  local hub = orders.build("rope", { -80, 0 }, { -80, 10 }).joints[2]
  for spoke = 1, 17 do
    local turn = spoke * 0.33 - 1.4
    orders.build("rope", hub, { -80 + 4 * math.cos(turn), 10 + 4 * math.sin(turn) })
  end
end

local function changes()
  local wall = world.ray({ -45, 1 }, { -43, 1 }).id
  orders.quote("sell", wall)
  orders.convert("armour", wall)
  orders.convert("door", wall)
  orders.sell(wall)
  orders.repair(wall)
  orders.repair(wall)
  orders.repair("sniper")
  orders.repair("target")
  orders.sell("core")
  orders.sell("missiles")
  orders.fire(orders.place("sniper", { -43, 4 }), 180)
  orders.answer("theirs", 1)
end

local function spoil()
  for index, call in ipairs(calls.orders(1, "mortar")) do
    timer.after(index * 0.5, function()
      orders.check(table.unpack(call))
      orders[call[1]](table.unpack(call, 2))
      calls.spoil(fort[call[1]], call, digest.call)
    end)
  end
end

local function hurry()
  data.allowed = 0
  while fort.group("mortar", 1) do data.allowed = data.allowed + 1 end
  orders.group("mortar", 1)
end

local function beg()
  orders.check("build", "armour", { -33, 0 }, { -33, 2 })
  orders.quote("build", "armour", { -33, 0 }, { -33, 2 })
  orders.fire("laser", 0)
end

for second, run in ipairs { lengths, overlaps, boxes, places, guns, spokes, changes, spoil } do
  timer.after(second, run)
end
timer.after(15, hurry)
timer.after(16.1, beg)
timer.after(17.1, beg)

timer.after(22, function()
  orders.surrender()
  orders.surrender()
end)
