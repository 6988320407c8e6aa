-- What Veck's siege does, whoever holds the keep. Her trick with the barn works as well on her own pump.
local gunners = require "gunners"
local story = require "story"
local task = require "task"

local siege = {}

local SIEGE = 2
local SNIPER_POST = { x = 11, y = 2 }
local AT_TOWER, AT_SHED, CART_STEP = 25, 41, 0.25 -- metres
local FIRE_POTS, SECONDS_BETWEEN_POTS = 6, 3
local SECONDS_AT_THE_SHED = story.by_difficulty(54, 40, 30)

function siege.light_the_barn()
  mission.volley { weapon = "fire_pot", from = "hills", at = { x = -18, y = 5 }, slot = SIEGE }
end

function siege.light_the_keep()
  for _ = 1, FIRE_POTS do
    mission.volley { weapon = "fire_pot", from = "hills", at = "keep", slot = SIEGE }
    task.wait(SECONDS_BETWEEN_POTS)
  end
end

---He fires only at a pump that stands in the open.
function siege.snipe()
  mission.spawn(SIEGE, "sniper", SNIPER_POST, "sniper")
  while true do
    task.wait(4)
    local sniper = world.device("sniper")
    if not sniper then return end
    for _, pump in ipairs(world.devices { slot = 1, kind = "pump" }) do
      local hit = world.ray(sniper, pump, SIEGE)
      if hit and hit.id == pump.id then gunners.fire(SIEGE, pump, { kind = "sniper" }) end
    end
  end
end

function siege.fire_the_great_gun()
  gunners.fire(SIEGE, "lantern", { kind = "great_gun" })
end

---@param from number
---@param to number
local function roll_cart(from, to)
  for x = from, to, to > from and CART_STEP or -CART_STEP do
    if not mission.move("cart", { x = x, y = 0 }) then return end
    task.wait(0.06)
  end
end

---@return boolean
local function shed_needs_the_pump()
  return data.shed_lit_at ~= nil and world.time() < data.shed_lit_at + SECONDS_AT_THE_SHED
end

---Any shell that bursts by the shed lights it.
---@param blast Event
local function light_the_shed(blast)
  local shed = assert(world.region("shed"))
  if blast.x < shed.x[1] or blast.x > shed.x[2] then return end
  data.shed_lit_at = world.time()
  for _, board in ipairs(world.struts { kind = "tarred" }) do mission.ignite(board.id) end
end

function siege.mind_the_shed()
  events.on("blast", light_the_shed)
  while true do
    task.till(shed_needs_the_pump)
    log("siege: the pump leaves the tower")
    roll_cart(AT_TOWER, AT_SHED)
    task.till(function() return not shed_needs_the_pump() end)
    roll_cart(AT_SHED, AT_TOWER)
  end
end

return siege
