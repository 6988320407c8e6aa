-- Makes large spenders of energy take turns. Otherwise cheap shots would never leave enough for a dear one.
local purse = {}

---Less than this is never kept waiting.
local PETTY_ENERGY <const> = 150
---A claim lapses unless its maker asks again within this long.
local CLAIM_SECONDS <const> = 4

local claimant, claimed, claimed_until = nil, 0, 0

---Whether `spender` may pay this now. If it lacks only energy, and nobody else is saving, the others save for it.
---@param spender string
---@param cost Cost
---@return boolean allowed
---@return string? reason `no_metal` or `no_energy` while waiting will help, or else `over_cap`
function purse.allows(spender, cost)
  local stock, now = world.resources(fort.slot), world.time()
  if cost.metal > stock.metal_cap or cost.energy > stock.energy_cap then return false, "over_cap" end
  if claimant == spender or now > claimed_until then claimant, claimed = nil, 0 end
  if stock.metal < cost.metal then return false, "no_metal" end
  if stock.energy >= cost.energy + (cost.energy < PETTY_ENERGY and 0 or claimed) then return true end
  if not claimant then claimant, claimed, claimed_until = spender, cost.energy, now + CLAIM_SECONDS end
  return false, "no_energy"
end

---Whether the fort is nearly at its cap of metal, so that anything is better than saving.
---@return boolean
function purse.is_full()
  local stock = world.resources(fort.slot)
  return stock.metal > stock.metal_cap * 0.93
end

return purse
