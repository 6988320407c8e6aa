-- The four puzzles, in the order that the road comes to them.
local story = require "story"

---@class GuardPost
---@field name string
---@field goal string
---@field gun Point Where the bouncer stands.
---@field at Point Where the post does.
---@field view Point
---@field intro Cue
---@field nudge Cue Said after a few misses...
---@field answer table ...and pointed out after more.
---@field prepare? fun()

local function open_yard()
  assert(mission.prebuild(2, "curtain"))
  mission.unlock(1, { "timber", "sell" })
  mission.show("yard", { text = "Build here", at = { 135.5, -1.6 }, size = 1.2 })
  mission.hint { tool = "timber" }
end

---@type GuardPost[]
return {
  {
    name = "ford", goal = "Silence the post at the ford",
    gun = { x = -150, y = 10 }, at = { x = -108, y = 2 }, view = { x = -129, y = 6 },
    intro = story.line("brannoch", "Drag from the bouncer and let go. There is one size of charge, so the angle is "
      .. "all you get. Three bounces, then it bursts."),
    nudge = story.line("pim", "The rock hangs lower than the post. You'd have to be going up when you went in!"),
    answer = { at = { x = -120, y = 0 }, text = "Skip it off the ice" },
  },
  {
    name = "cave", goal = "Silence the post in the cave",
    gun = { x = -70, y = 4 }, at = { x = -36, y = 0 }, view = { x = -44, y = 7 },
    intro = story.line("pim", "This lot have turned their backs on us. Their door looks out on nothing but cliff."),
    nudge = story.line("brannoch", "You keep trying to hit it. Try missing it, high and long."),
    answer = { at = { x = -21, y = 13 }, text = "Lob it at the cliff" },
  },
  {
    name = "well", goal = "Silence the post in the well",
    gun = { x = 20, y = 6 }, at = { x = 33.5, y = -1 }, view = { x = 32, y = 6 },
    intro = story.line("pim", "Shh! They're just past that boulder. Too close, really. Can it throw gently?"),
    nudge = story.line("brannoch", "A bounce takes the sting out of it. And that gun turns all the way round."),
    answer = { at = { x = 12, y = 14 }, text = "Fire at the wall behind you" },
  },
  {
    name = "toll", goal = "Silence the toll house",
    gun = { x = 86, y = 4 }, at = { x = 119.5, y = 0 }, view = { x = 121, y = 6 },
    intro = story.line("brannoch", "They've learned. That matting on the cliff will swallow a bomb whole. "
      .. "But I have two lads in their yard, with timber."),
    nudge = story.line("brannoch", "No rock where you want one? Build one. A ramp turns a falling bomb sideways."),
    answer = {
      at = { x = 135, y = 0 }, to = { x = 137, y = 2 }, text = "Build a ramp, prop its top, and lob onto it",
    },
    prepare = open_yard,
  },
}
