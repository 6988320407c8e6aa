-- Whatever is locked, the AI attacks with what is left.
local yard = require "yard"

local case = require "case"

function on_start()
  if case.only then mission.allow_only(1, case.only) else mission.lock(1, case.locked) end
end

events.on("damaged", { slot = 2, by = 1, weapon = case.weapon }, yard.pass)
