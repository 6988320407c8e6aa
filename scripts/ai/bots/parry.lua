-- A cheap trick: it plays as `hard` does, and in the last moment before a shot strikes, throws up a new strut or
-- sandbags in its way. What was not hit is sold again while it is unfinished, for all that it cost.
local enemy = require "ai.enemy"

local NOTICE_SECONDS <const> = 0.3
local KEPT_SECONDS <const> = 0.8

local parried = {} ---@type table<integer, true>

---@param shot integer
---@param pieces integer[]
local function take_back(shot, pieces)
  parried[shot] = nil
  for _, piece in ipairs(pieces) do
    if fort.check("sell", piece) then fort.sell(piece) end
  end
end

---@param shot Projectile
---@param hit Hit
---@return integer[] pieces
local function block(shot, hit)
  local pieces, speed = {}, math.sqrt(shot.vx ^ 2 + shot.vy ^ 2)
  local back = { x = -shot.vx / speed, y = -shot.vy / speed }
  local before = { x = hit.x + back.x, y = hit.y + back.y }
  for _, depth in ipairs { 1, -1.5, -3.5 } do
    local floor = { x = hit.x + depth * back.x, y = hit.y + depth * back.y - 0.7 }
    pieces[#pieces + 1] = fort.check("place", "sandbags", floor) and fort.place("sandbags", floor) or nil
  end
  local joint = world.joint_near(fort.slot, hit, 2.5)
  if not joint then return pieces end
  for share = 1.2, 2.4, 0.6 do
    local across = { x = joint.x + (before.x - joint.x) * share, y = joint.y + (before.y - joint.y) * share }
    local made = fort.check("build", "armour", joint.id, across) and fort.build("armour", joint.id, across)
    pieces[#pieces + 1] = made and made.struts[1] or nil
    before = { x = before.x + 0.4 * back.x, y = before.y + 0.4 * back.y }
  end
  return pieces
end

timer.every(0.05, function()
  for _, shot in ipairs(world.projectiles()) do
    local is_heavy = not parried[shot.id] and shot.vx ^ 2 + shot.vy ^ 2 < 80 ^ 2 and not enemy.is_friend(shot.slot)
    local hit = is_heavy and world.ray(shot, { shot.x + shot.vx * NOTICE_SECONDS, shot.y + shot.vy * NOTICE_SECONDS })
    if hit and hit.slot == fort.slot then
      parried[shot.id] = true
      timer.after(KEPT_SECONDS, take_back, shot.id, block(shot, hit))
    end
  end
end)

require "ai.hard"
