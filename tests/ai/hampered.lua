-- With no plan and half its tools locked, the AI still arms itself and attacks.
local yard = require "yard"

function on_start() mission.lock(1, { "armour", "door", "sniper", "factory" }) end

events.on("damaged", { slot = 2, by = 1, weapon = "mortar" }, yard.pass)
