-- A cheap trick: a workshop at once, and every spare piece of metal on mortars.
local improvise = require "ai.improvise"

improvise.wishes = {
  { "workshop", 1 }, { "mine", 8 }, { "mortar", 4 }, { "turbine", 2 }, { "mortar", 6 },
  { "turbine", 4 }, { "mortar", 9 },
}
improvise.luxuries = {}

require("ai.brain").play(require("ai.levels").hard, { plan = false })
