-- For the forces that a chapter runs itself: steering their vehicles, and clearing away what is left of them.
local forces = {}

---Works the buttons of a vehicle's mod, as a player would: holds those that are wanted, and lets the rest go.
---@param slot integer
---@param wanted table<string, boolean> by a button's name
function forces.hold(slot, wanted)
  for _, button in ipairs(world.buttons(slot)) do
    if button.hold and button.held ~= (wanted[button.name] or false) then
      local _ = mission.order(slot, button.held and "release" or "press", button.name)
    end
  end
end

---Destroys the devices and the struts that a filter finds.
---@param filter Filter
---@param fireball_size number? if given, each device goes up in one
function forces.scrap(filter, fireball_size)
  for _, device in ipairs(world.devices(filter)) do
    if fireball_size then mission.effect("fireball", device, { size = fireball_size }) end
    local _ = mission.destroy(device.id)
  end
  for _, strut in ipairs(world.struts(filter)) do
    local _ = mission.destroy(strut.id)
  end
end

return forces
