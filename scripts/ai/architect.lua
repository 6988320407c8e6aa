-- Designs a fort for the ground that it is given, and has it built. The AI does this whenever it follows no plan.
local armoury = require "ai.architect.armoury"
local berths = require "ai.architect.berths"
local build = require "ai.build"
local catalog = require "ai.catalog"
local framing = require "ai.architect.framing"
local grid = require "ai.architect.grid"
local improvise = require "ai.improvise"
local kinds = require "ai.kinds"
local outline = require "ai.architect.outline"
local programme = require "ai.architect.programme"
local purse = require "ai.purse"
local sites = require "ai.sites"
local sketch = require "ai.architect.sketch"
local skill = require "ai.skill"
local strengthen = require "ai.architect.strengthen"
local styles = require "ai.architect.styles"

local LOAD_SECONDS <const> = 3
---No armour goes on unprovoked before this.
local PLATING_FROM_SECONDS <const> = 150
---Until then, a better mine comes before a heavy weapon.
local ECONOMY_SECONDS <const> = 130
---Seconds between cells with `skill.thrift`, which leaves more of the early metal to the mines and the guns.
local THRIFTY_PACE <const> = 5.5

local architect = {}

local style = nil ---@type Style
local is_designed = false
local is_held = false -- locks keep it from building, so it fills what floors it has
local next_cell = 1
local cell_due, loads_due, plating_due = 0, 0, 0

---Runs in a coroutine, a little in each tick.
---@param name string
local function design(name)
  for index, kind in ipairs(world.rules().devices) do
    catalog.of(kind)
    if index % 8 == 0 then coroutine.yield() end
  end
  grid.lay(kinds.material("frame") --[[@as string]])
  outline.draw(style, math.min(skill.ambition, 1))
  berths.lay_out(skill.galleries)
  sketch.cells()
  armoury.choose(style)
  local main = armoury.arms.main
  sketch.caption(main and ("%s, with %s"):format(name, (main:gsub("_", " "))) or name)
  sites.designer, sites.is_designed = berths.find, outline.has_floor
  is_designed, plating_due = true, world.time() + PLATING_FROM_SECONDS
end

---@param thinking thread
---@param ... any
local function think(thinking, ...)
  local frame = grid.frame or kinds.material("frame")
  is_held = not frame or world.locked(fort.slot, frame) or world.locked(fort.slot, "build")
  if is_held then
    armoury.arms = { light = kinds.device("light"), main = kinds.device("heavy"), sniper = kinds.device("sniper") }
    timer.after(1, think, thinking, ...)
    return
  end
  assert(coroutine.resume(thinking, ...))
  if coroutine.status(thinking) ~= "dead" then timer.after(0, think, thinking) end
end

---Starts on a design, from the fort as it stands.
---@param name string? a style; with none, it chooses
function architect.begin(name)
  local names = {}
  for known in pairs(styles) do names[#names + 1] = known end
  table.sort(names)
  data.style = name or names[math.random(#names)]
  style = assert(styles[data.style], "ai/architect/styles.lua has no style called " .. data.style)
  build.is_growing = true
  timer.after(0, think, coroutine.create(design), data.style)
end

---Gives the builder the next cell when its time has come, or at once if there is metal to waste.
---@param now number
local function grow(now)
  local is_due = now >= cell_due or purse.is_full()
  if not is_due or build.is_strained or build.has_fresh_steps() then return end
  while outline.cells[next_cell] do
    local cell = outline.cells[next_cell]
    next_cell = next_cell + 1
    local before = cell.step
    if not cell.is_spare and framing.release(cell) and not before and build.has_fresh_steps() then
      cell_due = math.max(cell_due, now - 20) + (skill.thrift and THRIFTY_PACE or style.pace)
      break
    end
  end
  if not outline.cells[next_cell] then sketch.caption(nil) end
end

---The duty of raising the fort and keeping it strong.
---@type Duty
function architect.build()
  if not style then return math.huge end
  if not is_designed then return 0.25 end
  local now = world.time()
  if now >= loads_due then
    loads_due = now + LOAD_SECONDS
    strengthen.watch_loads()
  elseif not (berths.hang_a_door() or skill.answers and strengthen.where_beaten()) and now >= plating_due then
    plating_due = now + style.plating / skill.foresight
    strengthen.in_advance(style)
  end
  if not outline.cells[next_cell] then return 2 end
  grow(now)
  return 0.75
end

---The duty of filling it.
---@type Duty
function architect.equip()
  if not style or improvise.has_own_wishes() then
    build.is_growing = nil
    return math.huge
  end
  if not (is_designed or is_held) then
    local mine = kinds.device("ore")
    if mine then improvise.add(mine) end
    return 0.25
  end
  if build.saving_until and not build.is_arming then return 1 end
  local goal = programme.act(style)
  local is_busy = goal ~= nil
  local is_between = goal == "waiting" or goal == "upkeep"
  build.is_equipping = is_busy
  if not is_between then build.is_arming = (goal == "tech" or goal == "main") and world.time() > ECONOMY_SECONDS end
  local main = armoury.arms.main
  if not is_busy and (not main or catalog.owned(main) > 0 or purse.is_full()) then build.is_growing = nil end
  return is_busy and 1 or 2
end

return architect
-- AI edition 2: keep this line in a copy of this file.
