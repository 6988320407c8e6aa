-- Digs its ore, and lobs shells at the enemy's reactor.
local function think()
  local own = world.slot(fort.slot)
  local ore = world.free_ore(fort.slot, own.origin)
  if ore and fort.check("place", "mine", ore) then fort.place("mine", ore) end
  for index, kind in ipairs { "workshop", "mortar", "mortar" } do
    local at = { x = own.origin.x + (index * 3 - 6) * own.facing, y = own.origin.y + (index == 1 and 0 or 4) }
    if fort.check("place", kind, at) then fort.place(kind, at) end
  end
  for _, target in ipairs(world.devices { kind = "reactor" }) do
    if world.slot(target.slot).team ~= own.team then
      for _, weapon in ipairs(world.devices { slot = fort.slot, kind = "weapon" }) do
        local aim = weapon.ready and world.aim(weapon.id, target)
        if aim then fort.fire(weapon.id, aim.angle, aim.power) end
      end
    end
  end
end

timer.every(1, think)
