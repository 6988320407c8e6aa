-- Slow, inaccurate and without tactics.
require("ai.brain").play(require("ai.levels").easy)
