-- For the chapters' tests: a player in the first slot who keeps a fort on the 2 m grid built and mended.
local upkeep = {}

---@return integer? strut one of a part that has folded
local function wreckage()
  for _, joint in ipairs(world.joints { slot = 1 }) do
    local is_astray = math.abs((joint.x + 1) % 2 - 1) > 0.4 or math.abs((joint.y + 1) % 2 - 1) > 0.4
    if is_astray and not joint.loose then return world.struts_at(joint.id)[1] end
  end
end

---@param filter Filter
---@return table[] devices and then struts
local function pieces(filter)
  local devices, struts = world.devices(filter), world.struts(filter)
  return table.move(struts, 1, #struts, #devices + 1, devices)
end

---Gives one order: clears wreckage, or repairs, or else builds the first thing that is missing.
---@param player Player
---@param orders table[]
function upkeep.work(player, orders)
  local folded = wreckage()
  if folded and player:try("sell", folded) then return end
  for _, piece in ipairs(pieces { slot = 1, damaged = true, repairing = false }) do
    local is_urgent = piece.burning or piece.health < 0.7
    if is_urgent and player:try("repair", { piece.x - world.slot(1).origin.x, piece.y }) then return end
  end
  for _, order in ipairs(orders) do
    local is_given, reason = player:try(table.unpack(order))
    if is_given or reason == "no_metal" or reason == "no_energy" then return end
  end
end

---@param slot integer
---@return table<string, integer> counts of its standing pieces, by kind
function upkeep.census(slot)
  local counts = {}
  for _, piece in ipairs(pieces { slot = slot }) do
    local kind = piece.material or piece.kind
    if world.stands(piece.id) then counts[kind] = (counts[kind] or 0) + 1 end
  end
  return counts
end

return upkeep
