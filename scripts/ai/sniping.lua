-- What snipers do: kill what is exposed, mark targets for missiles, and fire into doors as they open.
local aim = require "ai.aim"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local hands = require "ai.hands"
local locks = require "ai.locks"
local skill = require "ai.skill"
local targets = require "ai.targets"

---Missiles wait this long for a fresh mark, and then make do with any.
local PATIENCE_SECONDS <const> = 10
---A mark that was made for missiles is left alone for this long, and again once they have been launched.
local HOLD_SECONDS <const> = 6
---Missiles come down at a slant, so the mark goes on the wall this far above their target.
local LEAD_METRES <const> = 3

local sniping = {}

local wanted_since = nil ---@type number? when missiles began to wait for a mark
local wanted_until = 0
local marked_at = -HOLD_SECONDS
local held_until = 0

---Asks for a mark on behalf of missiles that are ready.
---@return Point? mark once there is one worth firing at
function sniping.mark()
  local now, mark = world.time(), world.slot(fort.slot).mark
  if now >= wanted_until then wanted_since = now end
  wanted_until = now + HOLD_SECONDS
  local age = now - marked_at -- the bullet takes up to a second to get there
  local worthwhile = age >= 1 and (age < HOLD_SECONDS or now - wanted_since >= PATIENCE_SECONDS)
  if not (mark and worthwhile) then return nil end
  wanted_until, held_until = 0, now + HOLD_SECONDS
  return mark
end

---@return boolean
local function ally_lacks_a_mark()
  local own = world.slot(fort.slot)
  return not own.mark and world.count { team = own.team, kind = "missiles" } > catalog.owned("missiles")
end

---@param weapon Device
---@return Target? target
---@return string? reason
function sniping.choose(weapon)
  local now = world.time()
  if now < held_until then return nil, "holding_the_mark" end
  if now < wanted_until then
    local target, reason = targets.choose(weapon, "missile")
    if target then
      marked_at, held_until = now, now + HOLD_SECONDS
      target.y = target.y + LEAD_METRES
    end
    return target, reason
  end
  local target, reason = targets.choose(weapon, "sniper")
  if not target and ally_lacks_a_mark() then return targets.choose(weapon, "missile") end
  if not target and locks.disarm() then return targets.choose(weapon, "gun") end
  return target, reason
end

---@param slot integer
---@param door integer
---@param x number
---@param y number
local function fire_into(slot, door, x, y)
  if world.time() < held_until or not hands.are_free() then return end
  local behind = world.devices { slot = slot, kind = "weapon", region = { x = { x - 3, x + 3 }, y = { y - 1, y + 1 } } }
  if not behind[1] then return end
  for _, weapon in ipairs(world.devices { slot = fort.slot, kind = "weapon" }) do
    local laid = weapon.ready and catalog.of(weapon.kind).use == "sniper" and aim.take(weapon, behind[1])
    local hit = laid and world.trace(weapon.id, laid.angle)
    local clear = hit and (hit.id == door or hit.id == behind[1].id)
    if laid and clear and hands.give("fire", weapon.id, laid.angle) then return end
  end
end

events.on("door_opened", function(event)
  if skill.times_doors and not enemy.is_friend(event.slot) then
    timer.after(skill.reaction, fire_into, event.slot, event.id, event.x, event.y)
  end
end)

return sniping
-- AI edition 2: keep this line in a copy of this file.
