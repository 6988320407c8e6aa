-- The styles of fort. The seed varies each, and the ground cuts it to fit.

---@class Style
---@field front integer[] the height in cells of each column from the reactor forwards
---@field back integer[] the same, backwards
---@field sill integer the lowest storey that has gun ports; below it the front is a ramp
---@field gables number the share of the steps at the back that are sloped
---@field solid number the share of the cells over and before the reactor whose bracing stops shots
---@field pace number seconds between one cell and the next, unless a device is waiting for one
---@field plating number seconds between pieces of armour that nothing has called for
---@field skin boolean? its armour goes on the outside, and not round the reactor
---@field likes table<Role, number> what it makes of each sort of heavy weapon
---@field programme Wish[] what it buys, in order

---A use, or `main` or `second` for its two sorts of heavy weapon; and how many to have by then.
---@alias Wish { [1]: Use|"main"|"second"|"tech", [2]: integer }

---@type table<string, Style>
return {
  -- Low and lean. It harries with light artillery from the first minute, and is the first with a heavy weapon.
  rush = {
    front = { 4, 5, 5, 5, 5 }, back = { 4, 4, 3, 2, 2, 1 }, sill = 1, gables = 0.2, solid = 0.5,
    pace = 4, plating = 40, likes = { gun = 1.3, beam = 1, missile = 0.8 },
    programme = {
      { "ore", 9 }, { "light", 2 }, { "sniper", 1 }, { "tech", 1 }, { "guard", 1 }, { "power", 1 }, { "main", 2 },
      { "screen", 2 }, { "power", 3 }, { "second", 1 },
    },
  },
  -- A thick dome with an armoured skin. It guards itself first, and fires late.
  turtle = {
    front = { 7, 7, 6, 6, 5, 3 }, back = { 7, 6, 5, 4, 2, 1 }, sill = 2, gables = 0.7, solid = 0.9,
    pace = 3, plating = 12, skin = true, likes = { gun = 1.2, beam = 1, missile = 0.8 },
    programme = {
      { "ore", 9 }, { "light", 1 }, { "guard", 1 }, { "sniper", 1 }, { "tech", 1 }, { "screen", 2 }, { "power", 1 },
      { "main", 2 }, { "power", 3 }, { "guard", 2 }, { "screen", 3 }, { "second", 1 },
    },
  },
  -- A tall shaft on a buttressed foot. Its turbines have the best wind, and its guns fire down over walls.
  tower = {
    front = { 10, 10, 9, 4, 3 }, back = { 9, 6, 3, 3, 2, 1 }, sill = 4, gables = 0.3, solid = 0.5,
    pace = 3, plating = 25, likes = { gun = 1, beam = 1.3, missile = 0.8 },
    programme = {
      { "ore", 9 }, { "light", 1 }, { "sniper", 1 }, { "tech", 1 }, { "guard", 1 }, { "power", 2 }, { "main", 2 },
      { "screen", 2 }, { "power", 3 }, { "guard", 2 }, { "second", 1 },
    },
  },
  -- A long, low deck of artillery in the lee of a tall prow.
  siege = {
    front = { 4, 4, 6, 7, 7 }, back = { 4, 3, 3, 3, 3, 2, 2 }, sill = 2, gables = 0, solid = 0.7,
    pace = 3, plating = 25, likes = { gun = 1, beam = 0.8, missile = 1.1 },
    programme = {
      { "ore", 9 }, { "light", 2 }, { "sniper", 1 }, { "tech", 1 }, { "guard", 1 }, { "power", 1 }, { "main", 2 },
      { "screen", 2 }, { "power", 3 }, { "guard", 2 }, { "second", 1 },
    },
  },
}
