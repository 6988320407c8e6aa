-- What a mission's locks have left to the AI, and what it uses in place of the rest.
local catalog = require "ai.catalog"
local kinds = require "ai.kinds"

---Under locks, a plan has this long to come to its first heavy weapon.
local UNARMED_SECONDS <const> = 150

local locks = {}

---@param tool string
---@return boolean
local function is_locked(tool) return world.locked(fort.slot, tool) end

---@param names string[]
---@param suits fun(name: string): boolean
---@return string[] names those that are not locked and that suit, cheapest first
local function choose(names, suits)
  local chosen, metal = {}, {}
  for _, name in ipairs(names) do
    if not is_locked(name) and suits(name) then
      metal[name] = world.rules(name).metal
      local place = #chosen + 1
      while place > 1 and metal[chosen[place - 1]] > metal[name] do place = place - 1 end
      table.insert(chosen, place, name)
    end
  end
  return chosen
end

---What a wall in front of a gun can be turned into: a door, or else something that shots pass through.
---@return string? material
function locks.opening()
  return kinds.material("door") or kinds.material("brace")
end

---The material that is wanted or, if that is locked, the cheapest that can do its job.
---@param wanted string
---@param is_floor boolean? whether a device may have to stand on it
---@return string
function locks.material(wanted, is_floor)
  if not is_locked(wanted) then return wanted end
  local opening = wanted == "door" and locks.opening()
  if opening then return opening end
  local old, names = world.rules(wanted), world.rules().materials
  local fit = choose(names, function(name)
    local new = world.rules(name)
    return not new.slack and (new.carries or not (is_floor and old.carries))
  end)
  return fit[1] or choose(names, function(name) return not world.rules(name).slack end)[1] or wanted
end

---Whether it is denied anything that it would build, or build with.
---@return boolean
function locks.hamper()
  local rules = world.rules()
  for _, tools in ipairs { rules.materials, rules.devices, { "build", "box", "convert" } } do
    for _, tool in ipairs(tools) do
      if is_locked(tool) then return true end
    end
  end
  return false
end

---The weapons that it may place and attack with, cheapest first.
---@return string[]
function locks.weapons()
  return choose(world.rules().devices, function(kind)
    local entry = catalog.of(kind)
    return entry.role ~= nil and entry.role ~= "guard" and not (entry.base or entry.knack)
  end)
end

---Whether locks hamper it, and even by now it has nothing that could harm a reactor much.
---@return boolean
function locks.disarm()
  if world.time() < UNARMED_SECONDS then return false end
  for _, weapon in ipairs(world.devices { slot = fort.slot, kind = "weapon" }) do
    local role = catalog.of(weapon.kind).role
    if role ~= "guard" and role ~= "sniper" then return false end
  end
  return locks.hamper()
end

return locks
-- AI edition 2: keep this line in a copy of this file.
