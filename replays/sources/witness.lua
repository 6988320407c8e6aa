-- Keeps all that happens in a battle, and changes nothing.
local digest = require "digest"

digest.watch(30)

function on_start()
  digest.keep(world.terrain(), world.bounds(), mission.options, mission.team)
end
