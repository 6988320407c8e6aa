-- An AI gives a player's orders through `fort`. This one digs, builds two mortars, and shells the enemy's reactor.

-- What to build, in order. Places are measured from the fort's origin, with x towards the enemy.
local WANTED = {
  { "mine" },
  { "workshop", x = -3, y = 2 },
  { "mine" },
  { "mortar", x = 3, y = 4 },
  { "mortar", x = -3, y = 4 },
}

local function build()
  local own, wanted = world.slot(fort.slot), WANTED[data.built + 1]
  if not wanted then return end
  local at = wanted.x and { x = own.origin.x + wanted.x * own.facing, y = own.origin.y + wanted.y }
    or world.free_ore(fort.slot, own.origin)
  if at then
    -- `redoubt state FILE --at TIME --path data` shows why it is waiting.
    data.waiting = select(2, fort.check("place", wanted[1], at))
    if data.waiting then return end
    fort.place(wanted[1], at)
  end
  data.built = data.built + 1
end

---@return Device?
local function target()
  for _, reactor in ipairs(world.devices { kind = "reactor" }) do
    if world.slot(reactor.slot).team ~= world.slot(fort.slot).team then return reactor end
  end
end

local function fight()
  local reactor = target()
  for _, weapon in ipairs(world.devices { slot = fort.slot, kind = "weapon" }) do
    local aim = reactor and weapon.ready and world.aim(weapon.id, reactor)
    if aim then fort.fire(weapon.id, aim.angle, aim.power) end
  end
end

function on_start()
  data.built = 0
  timer.every(1, build)
  timer.every(1, fight)
end
