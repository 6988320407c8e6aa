-- The four puzzles. Each is measured from `left`, where its harpoon stands.
local story = require "story"

---@class Span
---@field name string
---@field goal string
---@field left number
---@field pylons PylonSpec[]
---@field buildings? { kind: string, x: number }[]
---@field intro Cue
---@field nudge Cue Said after a try has failed...
---@field answer table ...and pointed out after more. This place is on the map.

---@type Span[]
return {
  {
    name = "meadow", goal = "Fell the meadow span", left = -200,
    pylons = { { x = 24, height = 9 }, { x = 33, height = 12 }, { x = 44, height = 15 }, { x = 57, height = 21 } },
    intro = story.line("brannoch", "Drag from the harpoon and let go. It passes through steelwork and sticks in an "
      .. "armoured head. Four pylons, one pull. A clean miss is free."),
    nudge = story.line("pim", "They fall towards us, don't they? So the ones behind never hear about it."),
    answer = { at = { -143, 19.5 }, text = "Hook the farthest" },
  },
  {
    name = "crag", goal = "Fell the span under the crag", left = -100,
    pylons = {
      { x = 22, height = 9 },
      { x = 30, height = 12 },
      { x = 41, height = 15, guy = { from = 9, to = { 48, 0 } } },
      { x = 54, height = 21, guy = { to = { 69, 8 } } },
    },
    intro = story.line("brannoch", "Two of these are roped, and a rope will hold against us. The gun on the step "
      .. "throws chain. One cut, then one pull."),
    nudge = story.line("brannoch", "Chain doesn't stop at the first rope. Find the line that crosses both."),
    answer = { at = { -34.5, 11.3 }, text = "Chain through here, then hook the farthest" },
  },
  {
    name = "village", goal = "Fell the village span, and spare the granary", left = 0,
    pylons = {
      { x = 26, height = 12, lean = 12, guy = { to = { 20.5, 0 } } },
      { x = 34, height = 9 },
      { x = 47, height = 18 },
      { x = 58, height = 15 },
    },
    buildings = { { kind = "granary", x = 16 } },
    intro = story.line("adeyemi", "That granary is a village's whole winter, and she has built right over it. "
      .. "I do not want a pylon in the flour."),
    nudge = story.line("pim", "The near one's leaning away from us. It's only that rope keeping it up."),
    answer = { at = { 23.5, 5 }, text = "Cut this first, then hook the farthest" },
  },
  {
    name = "switch", goal = "Fell the last span, and crush the switch house", left = 100,
    pylons = {
      { x = 22, height = 9 },
      { x = 31, height = 12 },
      { x = 44, height = 18, lean = 12, guy = { to = { 15, 0 }, material = "hawser" } },
      { x = 58, height = 15, guy = { from = 12, to = { 50, 0 } } },
      { x = 70, height = 9 },
    },
    buildings = { { kind = "winch", x = 15 }, { kind = "switch_house", x = 77 } },
    intro = story.line("veck", "You can only pull, Engineer, and my switch house is behind the pylons. "
      .. "The hawser is steel, by the way. Do save your chain."),
    nudge = story.line("brannoch", "Never mind the hawser. Look what it's tied to. And then look what ropes are "
      .. "in the way of the rest."),
    answer = { at = { 131, 10.5 }, text = "Cut the far rope, then hook this one" },
  },
}
