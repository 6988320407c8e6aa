-- A cheap trick: it plays as `hard` does, but whisks a dear device off to another floor as soon as it is badly hurt,
-- and sells it if there is nowhere to go.
local catalog = require "ai.catalog"
local sites = require "ai.sites"

local HURT <const> = 0.5
local DEAR_METAL <const> = 150

events.on("damaged", { slot = fort.slot }, function(event)
  local device = event.amount > 20 and world.device(event.id)
  if not device or device.health > HURT or device.disabled or catalog.of(device.kind).metal < DEAR_METAL then return end
  local at, floor = sites.find(catalog.root(device.kind))
  if at and fort.check("move", device.id, at, floor) then
    fort.move(device.id, at, floor)
  elseif device.health < HURT / 3 and fort.check("sell", device.id) then
    fort.sell(device.id)
  end
end)

require "ai.hard"
