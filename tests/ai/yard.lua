-- What the tests of the AI share. A test is a mission script: it raises an error to fail, and logs "passed".
local yard = {}

-- Keeps a slot rich, so that only its hands and building times hold it up.
function yard.fund(slot)
  timer.every(0.5, function() mission.give(slot, { metal = 1000, energy = 4000 }) end)
end

function yard.pass()
  log("passed")
  mission.win(1)
end

-- The slot's struts and devices as they stand.
function yard.picture(slot)
  local pieces = world.struts { slot = slot } --[[@as table[] ]]
  for _, device in ipairs(world.devices { slot = slot }) do pieces[#pieces + 1] = device end
  return pieces
end

-- The same for a plan, as it should stand.
function yard.picture_of(plan, slot)
  local pieces = {}
  for number = 1, world.plan_length(plan) do
    local step = assert(world.plan_step(plan, number))
    if step.from then
      local from, to = assert(world.plan_joint(plan, step.from, slot)), assert(world.plan_joint(plan, step.to, slot))
      local along, height = step.along or 0.5, step.device and world.rules(step.device).height or 0
      local x, y = from.x + (to.x - from.x) * along, from.y + (to.y - from.y) * along + height
      pieces[#pieces + 1] = { slot = slot, kind = step.device, material = step.strut, x = x, y = y }
    end
  end
  return pieces
end

-- Those pieces of a picture that have nothing of their kind in their place now.
function yard.missing(picture)
  local missing = {}
  for _, piece in ipairs(picture) do
    local region = { x = { piece.x - 0.4, piece.x + 0.4 }, y = { piece.y - 0.4, piece.y + 0.4 } }
    if world.count { slot = piece.slot, kind = piece.kind or "strut", region = region } == 0 then
      missing[#missing + 1] = ("%s at %.1f, %.1f"):format(piece.kind or piece.material, piece.x, piece.y)
    end
  end
  return missing
end

-- Destroys at least this share of slot 1's fort, in the order of `rank`, and passes once the picture stands again.
function yard.raze_and_wait(picture, share, rank, seconds)
  local doomed = yard.picture(1)
  table.sort(doomed, function(a, b) return rank(a) > rank(b) end)
  local reactor = world.devices { slot = 1, kind = "reactor" }[1]
  for index = 1, math.ceil(#doomed * share) do
    local piece = doomed[index]
    local spared = piece.id == reactor.strut or piece.kind == "reactor"
    if not spared then mission.destroy(piece.id) end
  end
  assert(#yard.missing(picture) > #picture * (share - 0.05), "too little was destroyed")
  local deadline = world.time() + seconds
  timer.every(10, function()
    local missing = yard.missing(picture)
    if #missing == 0 then return yard.pass() end
    assert(world.time() < deadline, "not rebuilt: " .. table.concat(missing, "; "))
  end)
end

return yard
