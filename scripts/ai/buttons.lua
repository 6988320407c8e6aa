-- Presses the buttons that mods give it, as far as they advise.
local enemy = require "ai.enemy"
local hands = require "ai.hands"
local purse = require "ai.purse"
local targets = require "ai.targets"

---A fort that was hit this lately is under attack.
local ATTACK_SECONDS <const> = 4

local buttons = {}

local wound = nil ---@type { id: integer, x: number, y: number, time: number }?
local listener = nil ---@type integer?

---@param event Event
local function on_hit(event)
  if not enemy.is_friend(event.by) then wound = { id = event.id, x = event.x, y = event.y, time = world.time() } end
end

---@return Target?
local function best_target()
  local foe = enemy.slots()[1]
  if not foe then return nil end
  local best
  for _, target in ipairs(targets.list(foe, "lob")) do
    target.worth = target.worth * (0.25 + math.random())
    if not best or target.worth > best.worth then best = target end
  end
  return best
end

---@param advice string?
---@return { id: integer?, x: number, y: number }? target nil if this is not the moment
local function target_for(advice)
  if advice == "attack" then return best_target() end
  if advice == "defend" then
    listener = listener or events.on("hit", { slot = fort.slot }, on_hit)
    return wound and world.time() - wound.time < ATTACK_SECONDS and wound or nil
  end
  return advice == "always" and (world.devices { slot = fort.slot }[1] or world.slot(fort.slot).origin) or nil
end

---@type Duty
function buttons.act()
  local list = world.buttons(fort.slot)
  for _, button in ipairs(list) do
    local target = button.ready and not button.hold and target_for(button.advice)
    if target and purse.allows(button.name, button.cost) then
      local at = button.target == "thing" and target.id or button.target and { x = target.x, y = target.y } or nil
      hands.give("press", button.name, at, button.script)
    end
  end
  return #list > 0 and 2 or 10
end

return buttons
-- AI edition 2: keep this line in a copy of this file.
