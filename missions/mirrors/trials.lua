-- The four puzzles. The frame's cells are 3 m square, so a beam runs along x or y = 1.5, 4.5, 7.5 and so on.
local story = require "story"
local works = require "works"

---@class Piece
---@field name string
---@field kind string
---@field at number[]
---@field fires? number The angle at which it flashes.
---@field is_target? boolean

---@class Trial
---@field name string
---@field goal string
---@field mirrors integer
---@field pieces Piece[]
---@field intro Cue[]
---@field nudge Cue Said after a while...
---@field answer table ...and pointed out after longer.
---@field key? string Once this piece is gone, neither is needed.
---@field prepare? fun()
---@field is_twinned? boolean A target that is lost alone comes back.

local function hang_gantries()
  works.gantry(4.5)
  works.gantry(10.5)
end

---@type Trial[]
return {
  {
    name = "back", goal = "Burn out the projector", mirrors = 1,
    pieces = { { name = "first", kind = "projector", at = { 31.5, 3 }, fires = 180, is_target = true } },
    intro = {
      story.line("brannoch", "A shield is a mirror, and I have one. Pick it, and drag it between two corners of "
        .. "that frame. The thin line shows where her beam will go."),
    },
    nudge = story.line("pim", "When I look straight into a mirror, the only thing I see is me."),
    answer = { at = { 15, 3 }, to = { 15, 6 }, text = "Stand it upright in the beam" },
  },
  {
    name = "corner", goal = "Burn the cell behind the armour", mirrors = 2,
    pieces = {
      { name = "second", kind = "glazed_projector", at = { 31.5, 9 }, fires = 180 },
      { name = "cell", kind = "cell", at = { 34.5, 6 }, is_target = true },
    },
    intro = {
      story.line("veck", "Neatly done. The next is glazed against its own light, and its cell is behind armour."),
      story.line("brannoch", "Two mirrors now. Across a square, each turns it a corner. Hang a third and I take "
        .. "down the oldest. And mind those lanterns."),
    },
    nudge = story.line("pim", "It'd take three turns to come up under that cell. But she's got a mirror too, look!"),
    answer = { at = { 34.5, 4.5 }, text = "Turn the beam down, then back along this floor" },
  },
  {
    name = "twins", goal = "Burn both cells in one flash", mirrors = 2, is_twinned = true, prepare = hang_gantries,
    pieces = {
      { name = "level", kind = "glazed_projector", at = { 31.5, 3 }, fires = 180 },
      { name = "plumb", kind = "glazed_projector", at = { 4.5, 14 }, fires = -90 },
      { name = "upper", kind = "cell", at = { 10.5, 14 }, is_target = true },
      { name = "lower", kind = "cell", at = { 10.5, 0 }, is_target = true },
    },
    intro = {
      story.line("veck", "Two beams and two cells, and either cell restores the other. You would need three mirrors. "
        .. "I counted yours."),
    },
    nudge = story.line("brannoch", "I silvered those myself, you know. Both sides."),
    answer = { at = { 10.5, 4.5 }, text = "Bring both beams to one mirror here, from opposite sides" },
  },
  {
    name = "lens", goal = "Crack the great lens", mirrors = 1, key = "dynamo", prepare = works.raise_shields,
    pieces = {
      { name = "great", kind = "lens", at = { 31.5, 9 }, is_target = true },
      { name = "dynamo", kind = "generator", at = { 24.3, -2.6 } },
    },
    intro = {
      story.line("veck", "Then I shall lend you no more light, and I shall borrow your idea."),
      story.line("brannoch", "I've made a laser out of her scraps. Drag from it and let go. It only cost one mirror."),
    },
    nudge = story.line("pim", "Her shields are running off that dynamo in the ditch. You could see it from the top "
      .. "of the frame, if you were a mirror."),
    answer = { at = { 9, 9 }, to = { 12, 9 }, text = "Lay a mirror flat, and glance your beam off it into the ditch" },
  },
}
