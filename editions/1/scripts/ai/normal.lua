-- An even opponent, which answers what it sees.
require("ai.brain").play(require("ai.levels").normal)
