-- Fires the weapons, a kind at a time. Machine guns and flak are left to guard the fort by themselves.
local aim = require "ai.aim"
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local hands = require "ai.hands"
local locks = require "ai.locks"
local purse = require "ai.purse"
local skill = require "ai.skill"
local sniping = require "ai.sniping"
local targets = require "ai.targets"

---All the weapons of one kind.
---@class Battery
---@field kind string
---@field due number the time of the next look at it
---@field target integer? the id of what it last fired at

---For a salvo, a ready weapon waits this long for another.
local SALVO_SECONDS <const> = 6
local IDLE_SECONDS <const> = 3

local gunnery = {}

local batteries = {} ---@type Battery[]

---@param kind string
local function enlist(kind)
  local role = catalog.of(kind).role
  if not role or role == "guard" then return end
  for _, battery in ipairs(batteries) do
    if battery.kind == kind then return end
  end
  batteries[#batteries + 1] = { kind = kind, due = 0 }
end

events.on("built", { slot = fort.slot }, function(event)
  if world.device(event.id) then enlist(event.what) end
end)
events.on("start", function()
  for _, weapon in ipairs(world.devices { slot = fort.slot, kind = "weapon" }) do enlist(weapon.kind) end
end)

---Turns a wall or two in front of a weapon into doors.
---@param weapon Device
local function make_way(weapon)
  local foe, opening = enemy.slots()[1], locks.opening()
  local laid = foe and opening and world.aim(weapon.id, world.slot(foe).origin)
  local walls = laid and world.in_the_way(weapon.id, laid.angle, laid.power) or {}
  if #walls > 2 then return end
  for _, wall in ipairs(walls) do hands.give("convert", opening, wall) end
end

---@param battery Battery
---@param weapon Device
---@param target Target? what the rest of the salvo is fired at
---@return Aim? aim
---@return Target? target
---@return string? reason
local function lay(battery, weapon, target)
  local role = catalog.of(weapon.kind).role --[[@as Role]]
  if role == "missile" then
    local mark = sniping.mark()
    if not mark then return nil, nil, "no_mark" end
    local laid, refusal = aim.launch(weapon, mark)
    return laid, nil, refusal
  end
  local laid = target and role ~= "sniper" and aim.take(weapon, target) or nil
  if laid then return laid, target end
  local reason
  if role == "sniper" then
    target, reason = sniping.choose(weapon)
  else
    target, reason = targets.choose(weapon, role, battery.target)
  end
  if target then laid, reason = aim.take(weapon, target) end
  if reason == "blocked" then make_way(weapon) end
  return laid, target, reason
end

---@param kind string
---@return Device[] ready
---@return number seconds until the next of the others has reloaded
local function muster(kind)
  local ready, soonest = {}, math.huge
  for _, weapon in ipairs(world.devices { slot = fort.slot, kind = kind, finished = true }) do
    if weapon.ready then
      ready[#ready + 1] = weapon
    elseif not (weapon.falling or weapon.disabled) then
      soonest = math.min(soonest, weapon.reload)
    end
  end
  return ready, soonest
end

---@param kind string
---@param count integer how many are to fire together
---@return boolean allowed
---@return string? reason
local function can_pay(kind, count)
  local shot = catalog.of(kind).shot --[[@as Cost]]
  local allowed, reason = purse.allows(kind, { metal = shot.metal * count, energy = shot.energy * count })
  if reason == "over_cap" and count > 1 then return can_pay(kind, count - 1) end
  return allowed, reason
end

---@param battery Battery
---@return number seconds until it is worth another look
local function work(battery)
  local kind = battery.kind
  local ready, soonest = muster(kind)
  local salvo = skill.salvos and catalog.of(kind).role ~= "sniper"
  if #ready == 0 or salvo and soonest < SALVO_SECONDS then return math.min(soonest + skill.reaction, 5) end
  local allowed, reason = can_pay(kind, salvo and #ready or 1)
  if not allowed then
    hands.stuck("fire " .. kind, reason)
    return 1
  end
  local fired, target = false, nil
  for _, weapon in ipairs(ready) do
    local laid
    laid, target, reason = lay(battery, weapon, target)
    if laid then laid, reason = hands.give("fire", weapon.id, laid.angle, laid.power) end
    if laid then
      fired, battery.target = true, target and target.id
      if not salvo then break end
    end
  end
  if fired then return skill.reaction * (0.5 + math.random()) end
  hands.stuck("fire " .. kind, reason)
  return reason == "no_mark" and 1 or IDLE_SECONDS
end

---@type Duty
function gunnery.act()
  local now, soonest = world.time(), math.huge
  for _, battery in ipairs(batteries) do
    if battery.due <= now and hands.are_free() then battery.due = now + work(battery) end
    soonest = math.min(soonest, battery.due)
  end
  return math.min(soonest - now, IDLE_SECONDS)
end

return gunnery
-- AI edition 2: keep this line in a copy of this file.
