-- Lays a weapon on a target. Like a player, the AI misjudges a new one, and corrects from where its last shot fell.
local catalog = require "ai.catalog"
local enemy = require "ai.enemy"
local skill = require "ai.skill"

---The elevations to try in turn, by role. `false` is the flattest arc.
local ELEVATIONS <const> = {
  missile = { 45, 60, 75, 88, 32, 21 },
  lob = { 58, 76, 68, 48, 41 }, gun = { false, 16, 25, 34 }, beam = { false }, sniper = { false }, guard = { false },
}
---Of this many arcs that a lob could take, it keeps the one that lands nearest, as a steep one may clear a wall.
local ARCS_COMPARED <const> = 2
local NEAR_ENOUGH <const> = 2.5
---About how far a missile flies before it has turned towards its mark.
local CLIMB_METRES <const> = 30
---Degrees below its aim that a missile may stray meanwhile.
local SPREAD <const> = 11
---Degrees by which a shot must clear friends, for scatter.
local CLEARANCE <const> = 0.8
---An arc is harder to judge than a straight line, and a sniper has a sight.
local DIFFICULTY <const> = { lob = 1.6, gun = 1, beam = 0.8, sniper = 0.5, guard = 1 }

local aim = { ELEVATIONS = ELEVATIONS }

---By weapon id: its last target, and by how far its aim is off, in range for a lob and in height for the rest.
---@type table<integer, { x: number, y: number, off: number, lob: true?, watching: true? }>
local sights = {}

---@return number between -1 and 1, most often near 0
local function wobble() return math.random() - math.random() end

---@param hit Hit?
---@param target Point
---@return boolean
local function is_wasted(hit, target)
  if not hit then return false end
  if hit.kind == "ground" then return math.abs(hit.x - target.x) + math.abs(hit.y - target.y) > 12 end
  return enemy.is_friend(hit.slot)
end

---@param weapon Device
---@param laid Aim
---@param target Point
---@return Hit? hit
---@return string? refusal
local function try(weapon, laid, target)
  local _, refusal = fort.quote("fire", weapon.id, laid.angle, laid.power)
  if refusal == "blocked" then return nil, refusal end
  local hit = world.trace(weapon.id, laid.angle, laid.power)
  return hit, is_wasted(hit, target) and "no_line" or nil
end

---A true aim whose shot clears its own fort, its allies and the ground.
---@param weapon Device
---@param target Point
---@return Aim? aim
---@return Hit? hit what the shot would strike
---@return string? refusal
function aim.solve(weapon, target)
  local role = catalog.of(weapon.kind).role
  local arcs_left = role == "lob" and ARCS_COMPARED or 1
  local least = math.huge
  local best, best_hit, reason
  for _, elevation in ipairs(ELEVATIONS[role]) do
    local laid = world.aim(weapon.id, target, elevation and { elevation = elevation } or nil)
    local hit, refusal = nil, "out_of_reach" ---@type Hit?, string?
    if laid then hit, refusal = try(weapon, laid, target) end
    if not refusal then
      local short = hit and math.abs(hit.x - target.x) + math.abs(hit.y - target.y) or 0
      if short < least - NEAR_ENOUGH then best, best_hit, least = laid, hit, short end
      arcs_left = arcs_left - 1
      if arcs_left == 0 or least < NEAR_ENOUGH then break end
    end
    reason = reason == "blocked" and reason or refusal
  end
  return best, best_hit, not best and reason or nil
end

---The aim that the AI really takes, errors and all. It is never one that would strike a friend.
---@param weapon Device
---@param target Point
---@return Aim? aim
---@return string? refusal
function aim.take(weapon, target)
  local role, sight = catalog.of(weapon.kind).role, sights[weapon.id]
  if not sight or math.abs(sight.x - target.x) + math.abs(sight.y - target.y) > 4 then
    sight = { off = skill.misjudgement * DIFFICULTY[role] * wobble(), lob = role == "lob" or nil }
  end
  sights[weapon.id], sight.x, sight.y, sight.watching = sight, target.x, target.y, true
  local off = sight.off + skill.tremor * DIFFICULTY[role] * wobble()
  local point = sight.lob and { x = target.x + off, y = target.y } or { x = target.x, y = target.y + off }
  local laid, _, refusal = aim.solve(weapon, point)
  if not laid then
    sights[weapon.id] = nil
    return nil, refusal
  end
  local low = world.trace(weapon.id, laid.angle + (laid.angle < 90 and -CLEARANCE or CLEARANCE), laid.power)
  if low and enemy.is_friend(low.slot) then return nil, "no_line" end
  return laid
end

---@param from Point
---@param angle number
---@param metres number
---@return Point
local function along(from, angle, metres)
  return { x = from.x + metres * math.cos(math.rad(angle)), y = from.y + metres * math.sin(math.rad(angle)) }
end

---@param weapon Device
---@param angle number
---@return boolean
local function can_climb(weapon, angle)
  return not world.ray(along(weapon, angle, 8), along(weapon, angle, CLIMB_METRES))
end

---An aim from which missiles can climb clear, and then fly at the mark without meeting a friend or the ground.
---@param weapon Device
---@param mark Point
---@return Aim? aim
---@return string? refusal
function aim.launch(weapon, mark)
  local side = mark.x > weapon.x and 1 or -1
  for _, elevation in ipairs(ELEVATIONS.missile) do
    local angle = side > 0 and elevation or 180 - elevation
    local top = along(weapon, angle, CLIMB_METRES)
    local _, refusal = fort.quote("fire", weapon.id, angle)
    local possible = refusal ~= "blocked" and refusal ~= "bad_angle"
    local clear = possible and can_climb(weapon, angle) and can_climb(weapon, angle - side * SPREAD)
    if clear and not is_wasted(world.ray(top, mark), mark) then
      return { angle = angle, power = 1 }
    end
  end
  return nil, "no_line"
end

---Carries the shot's path on to the target, to see by how much it would have missed.
---@param event Event
local function correct(event)
  local sight, velocity = sights[event.source], event.to
  if not (sight and sight.watching and velocity) then return end
  local miss
  if sight.lob then
    miss = event.x + (sight.y - event.y) * velocity.x / velocity.y - sight.x
  else
    miss = event.y + (sight.x - event.x) * velocity.y / velocity.x - sight.y
  end
  sight.watching = nil
  -- A shot that was stopped far from the target says little about the aim.
  if math.abs(miss) < 10 and math.abs(event.x - sight.x) < 15 then sight.off = sight.off - skill.correction * miss end
end

events.on("hit", { by = fort.slot }, correct)
events.on("device_destroyed", { slot = fort.slot }, function(event) sights[event.id] = nil end)

return aim
-- AI edition 2: keep this line in a copy of this file.
