-- A precision strike. Nothing can be built, and each target is a small puzzle.
local cutscene = require "cutscene"
local sequence = require "sequence"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local SHELLS = math.max(mission.options.shells + story.by_difficulty(3, 0, -1), 3)
local MINUTES = story.by_difficulty(12, 8, 3)
local BRIEF = story.by_difficulty(
  "I found three spare shells! And I have ringed where to put them: the mast, the battery, and the reactor's bracket.",
  "The mast is easy. The strongroom and the reactor are proof against shells, so look at what is above "
    .. "the one and below the other.",
  "One shell got wet, sorry. The strongroom and the reactor shrug off a hit, and there is a patrol on its way."
)
local TARGETS = { mast = "Fell the mast", strongroom = "Blow open the strongroom", reactor = "Wreck the reactor" }
local WEAK_SPOTS = { mast = { 41, 11 }, strongroom = { 22, 2.8 }, reactor = { 11, -0.9 } }

---@return boolean
local function all_down()
  for name in pairs(TARGETS) do
    if world.device(name) then return false end
  end
  return true
end

---@return boolean
local function done_firing()
  return all_down() or data.fired >= SHELLS
end

local function show_shells()
  mission.objective("shells", ("Shells left: %d"):format(SHELLS - data.fired))
end

local function score()
  mission.objective("shells")
  mission.complete("spare")
  story.settle("perfect", data.fired <= 3)
end

local function parley()
  log("scene: parley")
  score()
  cutscene.play {
    story.line("veck", "Three targets, and my wounded untouched. Thank you, Engineer. That was properly done.", {
      camera = "depot", width = 50,
    }),
    story.line("adeyemi", "Give the lanterns back, Veck. I never taught you to freeze people.", {
      camera = "valley", width = 124,
    }),
    story.line("veck", "You taught me that help comes, Marshal. My town waited three days for it. Good evening.", {
      camera = "infirmary", width = 30,
    }),
  }
end

---@return boolean
local function is_undecided()
  return world.objective("spare") == "open"
end

sequence("strike", {
  story.line("pim", BRIEF, {
    "look", camera = "depot", width = 62, wait = 7, hint = { thing = "infirmary", text = "Infirmary" },
  }),
  story.line("brannoch", "A cannon shoots nearly flat. The shell drops a metre or two, so aim a little high.", {
    "aim", seconds = 8, camera = "valley", width = 124, till = done_firing,
    countdown = "Patrol returns", timeout = MINUTES * 60, next = function(_, late) return late and "caught" or nil end,
  }),
  -- What the last shell has set falling must have time to land.
  { "settle", till = all_down, timeout = 10, next = function(_, late) return late and "spent" or nil end },
  { "watch", wait = 2 },
  { "parley", run = function() task.spawn(parley) end, till = function() return not world.story().cutscene end },
  { "won", win = "The depot is out of action" },
  { "spent", lose = "Out of shells" },
  { "caught", lose = "The patrol has found the gun" },
})

trigger("harm", {
  on = { "device_destroyed", name = "infirmary" }, when = is_undecided, fail = "spare", lose = "You hit the infirmary",
})
trigger("out", { on = { "slot_out", slot = 1 }, when = is_undecided, lose = "The strike is called off" })
trigger("noticed", story.line("veck", "This is Castellan Veck. There are wounded in the low hut. Do aim with care.", {
  on = { "device_destroyed", slot = 2 },
}))
trigger("sunk", story.line("pim", "Right off the cliff! Did you see? I saw. I saw the whole thing.", {
  on = { "device_destroyed", name = "reactor" },
}))

events.on("fired", { slot = 1 }, function()
  data.fired = data.fired + 1
  show_shells()
  if data.fired >= SHELLS then mission.lock(1, "fire") end
end)

events.on("device_destroyed", function(event)
  if not TARGETS[event.name] then return end
  mission.complete(event.name)
  mission.show(event.name)
end)

local function ring_weak_spots()
  for name, at in pairs(WEAK_SPOTS) do
    mission.show(name, { circle = 0.9, width = 0.2, at = at, colour = "#ffe070" })
  end
end

function on_start()
  data.fired = 0
  mission.allow_only(1, {})
  mission.lock(1, "sell")
  for name, text in pairs(TARGETS) do mission.objective(name, text) end
  mission.objective("spare", "Spare the infirmary")
  mission.objective("perfect", "Use only three shells", { optional = true })
  show_shells()
  if mission.options.difficulty == "easy" then ring_weak_spots() end
end
