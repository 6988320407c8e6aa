-- An AI for a mission to put in a slot.
function on_start()
  data.since = world.tick()
  log("lodging in slot", fort.slot, fort.plan, fort.place("mine", { 50, 0 }))
end
