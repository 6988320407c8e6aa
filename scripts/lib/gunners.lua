-- Crews for the weapons of a slot that a mission runs itself. See docs/missions.md.
local gunners = {}

---@class Shelling
---@field kind? string Only weapons of this type.
---@field spread? number Each aims up to this many metres wide.
---@field most? integer No more than this many fire.

---Fires each weapon of a slot that is ready, for nothing, at a point or at a device of that name.
---@param slot integer
---@param target Point|string|nil
---@param shelling Shelling?
---@return integer fired
function gunners.fire(slot, target, shelling)
  shelling = shelling or {}
  local at, spread, fired = target, shelling.spread or 0, 0
  if type(at) == "string" then at = world.device(at) end
  if not at or world.slot(slot).out then return 0 end
  for _, weapon in ipairs(world.devices { slot = slot, kind = shelling.kind or "weapon" }) do
    -- Machine guns and flak are left free to shoot down shells.
    if weapon.ready and fired ~= shelling.most and (shelling.kind or world.rules(weapon.kind).weapon.guards == 0) then
      local point = { x = at.x + (2 * math.random() - 1) * spread, y = at.y + (math.random() - 0.5) * spread }
      local aim = world.aim(weapon.id, point)
      if aim and mission.grant(slot, "fire", weapon.id, aim.angle, aim.power) then fired = fired + 1 end
    end
  end
  return fired
end

---One of a slot's devices, picked at random.
---@param slot integer
---@param kind string? A type of device, or `weapon`.
---@return Device?
function gunners.pick(slot, kind)
  local devices = world.devices { slot = slot, kind = kind }
  return #devices > 0 and devices[math.random(#devices)] or nil
end

return gunners
