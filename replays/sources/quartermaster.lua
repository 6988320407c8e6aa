-- Gives slots 1 and 2 what the orders under test need: guns, damage, a lock and questions.
local digest = require "digest"
local stage = require "stage"

digest.watch(2)

function on_start()
  stage.device(1, "mortar", -30, 0, "mortar")
  stage.device(1, "sniper", -47, 0, "sniper")
  stage.device(1, "missiles", -27, 0, "missiles")
  stage.device(1, "laser", -24, 0, "laser")
  mission.damage("core", 30)
  mission.damage("sniper", 60)
  mission.damage(world.struts { slot = 1 }[2].id, 70)
  mission.lock(1, { "sandbags" })
  mission.ask("theirs", "Not for slot 1", { "Yes" }, 2)
end

timer.after(5, function() mission.ask("way", "Which way?", { "Left", "Right" }) end)
timer.after(16, function() mission.give(1, { energy = -50000 }) end)
timer.after(17, function() mission.give(1, { metal = -50000 }) end)
