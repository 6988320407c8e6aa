-- Quick, accurate, and with every tactic.
require("ai.brain").play(require("ai.levels").hard)
