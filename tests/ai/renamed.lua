-- Every shipped kind is locked, and the mission has its own. Slot 1 builds a whole fort of those, and fights from it.
local yard = require "yard"

local OWN = {
  "oak", "lath", "iron", "hatch", "pit", "mill", "shed", "forge", "bombard", "catapult", "swivel", "bales",
}

function on_start() mission.allow_only(1, OWN) end

local hurt = {}
events.on("damaged", { slot = 2, by = 1 }, function(event) hurt[event.weapon or ""] = true end)

timer.every(10, function()
  for _, kind in ipairs(OWN) do
    if world.count { slot = 1, kind = kind } == 0 then return assert(world.time() < 600, "it has no " .. kind) end
  end
  if hurt.bombard and hurt.catapult then yard.pass() end
end)
