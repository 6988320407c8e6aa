-- How tracks move the part that carries them. A hull slides on its joints, so they pull against its friction.
local driving = {}

local PULL = 24000 -- newtons, from one set of tracks
local RESPONSE = 3 -- the share of the missing speed that is made up in a second
local GRIP = 0.6 -- metres from the ground within which tracks bite
local BRAKING = 1.6 -- metres of ground that must be sound beyond the hull
local STRIDE = 0.4 -- metres between soundings of that ground
local STEEPEST = 0.58 -- as rise over run; friction holds a hull on no more

---@param joint Joint
---@return boolean
local function is_grounded(joint)
  local ground = world.ground { x = joint.x, y = joint.y + GRIP }
  return ground ~= nil and joint.y - ground.y < GRIP
end

---@param id integer a set of tracks
---@return Point? heading along its floor to the right, one metre long; nil if it cannot pull
local function heading_of(id)
  local tracks = world.device(id)
  local floor = tracks and not tracks.disabled and tracks.strut and world.strut(tracks.strut)
  if not floor then return nil end
  local a, b = world.joint(floor.from), world.joint(floor.to)
  if not (a and b and (is_grounded(a) or is_grounded(b))) then return nil end
  local length = b.x > a.x and floor.length or -floor.length
  return { x = (b.x - a.x) / length, y = (b.y - a.y) / length }
end

---@param part Part
---@param way integer -1 for left, 1 for right
---@return ("cliff"|"wall")? hazard what the part would meet before it could stop
function driving.hazard(part, way)
  local front = part.bounds.x[way < 0 and 1 or 2]
  local last, edges = front + way * BRAKING, world.bounds().x
  if way < 0 and last < edges[1] or way > 0 and last > edges[2] then return "wall" end

  local here = world.ground(part)
  if not here then return "cliff" end
  for x = here.x + way * STRIDE, last, way * STRIDE do
    local above = { x = x, y = here.y + STRIDE * STEEPEST }
    -- Forts do not collide, so another's counts as a wall here.
    if world.ray({ x = here.x, y = above.y }, above, part.slot) then return "wall" end
    local ground = world.ground(above)
    if not ground or here.y - ground.y > STRIDE * STEEPEST then return "cliff" end
    here = ground
  end
end

---Sets the pull that brings a part to a speed.
---@param part Part
---@param tracks integer[]
---@param speed number metres a second to the right, and not 0
function driving.pull(part, tracks, speed)
  local physics = world.rules("physics")
  local headings, biting = {}, 0
  for _, id in ipairs(tracks) do
    headings[id] = heading_of(id)
    if headings[id] then biting = biting + 1 else mission.thrust(id) end
  end
  for id, heading in pairs(headings) do
    local friction = physics.friction * heading.x * (speed > 0 and 1 or -1)
    local missing = speed - (part.vx * heading.x + part.vy * heading.y)
    local needed = part.mass * (physics.gravity * (friction + heading.y) + physics.drag * speed + RESPONSE * missing)
    local force = math.max(-PULL, math.min(PULL, needed / biting))
    mission.thrust(id, { x = force * heading.x, y = force * heading.y })
  end
end

---@param tracks integer[]
function driving.brake(tracks)
  for _, id in ipairs(tracks) do mission.thrust(id) end
end

return driving
