-- Who the enemy is. Allies share no memory, so each works out the same answer from what all of them can see.
local enemy = {}

---A fort that has lost all its reactor's health counts as this many metres nearer.
local WOUND_METRES <const> = 45
---Until then allies take an enemy each, to harry them all. Together they would end one fort before it had grown.
local OPENING_SECONDS <const> = 270
local REVIEW_SECONDS <const> = 5

local ranked, friends, reviewed = {}, {}, -1

local function review()
  -- On the same beat for every ally.
  local beat = world.time() // REVIEW_SECONDS
  if beat == reviewed then return end
  local slots, middle, count, place, metres = world.slots(), 0, 0, 0, {}
  ranked, friends, reviewed = {}, {}, beat
  for _, slot in ipairs(slots) do
    friends[slot.slot] = slot.team == slots[fort.slot].team
    if friends[slot.slot] and not slot.out then middle, count = middle + slot.origin.x, count + 1 end
    if slot.slot == fort.slot then place = count end
  end
  for _, slot in ipairs(slots) do
    if not (friends[slot.slot] or slot.out) then
      ranked[#ranked + 1] = slot.slot
      metres[slot.slot] = math.abs(slot.origin.x - middle / math.max(count, 1)) + WOUND_METRES * slot.health
    end
  end
  table.sort(ranked, function(a, b) return metres[a] < metres[b] or metres[a] == metres[b] and a < b end)
  if world.time() < OPENING_SECONDS and #ranked > 1 then
    table.insert(ranked, 1, table.remove(ranked, (place - 1) % #ranked + 1))
  end
end

---The enemy slots that are still in, starting with the one that the whole team is to attack: near, and wounded.
---@return integer[]
function enemy.slots()
  review()
  return ranked
end

---@param slot integer?
---@return boolean friend it is this fort or an ally
function enemy.is_friend(slot)
  review()
  return friends[slot] or false
end

return enemy
