-- Builds `fort.plan` for a human player, and does nothing else. What the player sells or loses stays gone.
local blueprint = require "ai.blueprint"
local build = require "ai.build"
local duties = require "ai.duties"
local skill = require "ai.skill"

skill.orders_a_minute, skill.pause = 240, 0

function on_start() blueprint.adopt(fort.plan) end

duties.run { build.act }
