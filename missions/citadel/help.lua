-- The friend who was made on the road joins each stage of the siege. With no road carried, nobody comes.
local gunners = require "gunners"
local story = require "story"

local CITADEL = 2
-- Time to hear out the stage's orders.
local DELAY_SECONDS = 22
local BARGE = { x = -6, y = -7.6 }
local RIVER = { { -20, -9 }, { 7, -9 }, { 7, -40 }, { -20, -40 } }
local BARGE_SHELLS, BARGE_METAL = 3, 200
local BALLOON = { x = 18, y = 32 }
local BALLOON_ENERGY, JAM_SECONDS = 2000, 25

local help = {}
local coming = nil ---@type integer?

local function send_barge()
  mission.give(1, { metal = BARGE_METAL })
  if world.objective("gatehouse") == "open" then
    story.say("sorrel", "Delivery! Metal, no questions. Quiet that gatehouse, and I will uncover my guns as well.")
    return
  end
  story.say("sorrel", "More metal for you, and a few shells for the lady of the house.")
  local gun = gunners.pick(CITADEL, "weapon")
  if gun then mission.volley { weapon = "mortar", slot = 1, from = BARGE, at = gun, count = BARGE_SHELLS } end
end

local function send_balloon()
  story.say("tarn", "Caught some lightning. Half for you. Half for their guns.")
  mission.give(1, { energy = BALLOON_ENERGY })
  for _, gun in ipairs(world.devices { slot = CITADEL, kind = "weapon" }) do
    if mission.disable(gun.id, JAM_SECONDS) then mission.effect("lightning", BALLOON, { to = gun }) end
  end
end

function help.arrive()
  if mission.carried.road == "river" then
    mission.show("river", { polygon = RIVER, colour = "#24506ed0", behind = true })
    mission.show("barge", { image = "barge.png", at = BARGE, size = 4.5, behind = true })
  elseif mission.carried.road == "mountain" then
    mission.show("balloon", { image = "balloon.png", at = BALLOON, size = 8 })
  end
end

function help.cancel()
  timer.cancel(coming)
end

---Help arrives shortly, in place of any that is still on its way.
function help.send()
  local send = ({ river = send_barge, mountain = send_balloon })[mission.carried.road]
  if not send then return end
  help.cancel()
  coming = timer.after(DELAY_SECONDS, function()
    log("help: " .. mission.carried.road)
    send()
  end)
end

return help
