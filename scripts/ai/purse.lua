-- Makes large spenders of energy take turns. Otherwise cheap shots would never leave enough for a dear one.
local purse = {}

---Less than this is never kept waiting.
local PETTY_ENERGY <const> = 150
---A claim lapses unless its maker asks again within this long.
local CLAIM_SECONDS <const> = 4

---Shields draw on a full stock in every tick, so that it stays up to this far short of its cap.
local DRAWN_ENERGY <const> = 10

---Those who are waiting for energy, in the order that they came.
local claims = {} ---@type { spender: string, energy: number, lapses: number }[]

---Drops the claims that have lapsed.
---@param spender string
---@return integer place that of this spender's claim, or the one that a new claim would take
local function place_of(spender)
  local now = world.time()
  for index = #claims, 1, -1 do
    if now > claims[index].lapses then table.remove(claims, index) end
  end
  for index, claim in ipairs(claims) do
    if claim.spender == spender then return index end
  end
  return #claims + 1
end

---Whether `spender` may pay this now. If it lacks only energy, it joins the queue, and the others save for the first.
---@param spender string
---@param cost Cost
---@param is_urgent boolean? it waits for nobody
---@return boolean allowed
---@return string? reason `no_metal` or `no_energy` while waiting will help, or else `over_cap`
function purse.allows(spender, cost, is_urgent)
  local stock, now = world.resources(fort.slot), world.time()
  local most_energy = math.max(stock.energy, stock.energy_cap - DRAWN_ENERGY)
  if cost.metal > stock.metal_cap or cost.energy > most_energy then return false, "over_cap" end
  if stock.metal < cost.metal then return false, "no_metal" end
  if cost.energy < PETTY_ENERGY then
    if stock.energy >= cost.energy then return true end
    return false, "no_energy"
  end
  local place = place_of(spender)
  if stock.energy >= cost.energy + (place > 1 and not is_urgent and claims[1].energy or 0) then
    table.remove(claims, place)
    return true
  end
  claims[place] = { spender = spender, energy = cost.energy, lapses = now + CLAIM_SECONDS }
  return false, "no_energy"
end

---Whether the fort is nearly at its cap of metal, so that anything is better than saving.
---@return boolean
function purse.is_full()
  local stock = world.resources(fort.slot)
  return stock.metal > stock.metal_cap * 0.93
end

return purse
-- AI edition 2: keep this line in a copy of this file.
