-- As quick and as accurate as hard, with better judgement.
require("ai.brain").play(require("ai.levels").master)
