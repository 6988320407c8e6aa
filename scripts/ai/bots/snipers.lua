-- A cheap trick: mines, and then nothing but snipers.
local improvise = require "ai.improvise"

improvise.wishes = { { "mine", 8 }, { "sniper", 6 }, { "turbine", 1 }, { "sniper", 16 } }
improvise.luxuries = {}

require("ai.brain").play(require("ai.levels").hard, { plan = false })
