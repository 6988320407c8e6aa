-- Beside an AI ally. The enemy is crewed by the script until it is hurt, and is then handed to an AI.
local allies = require "allies"
local cutscene = require "cutscene"
local gunners = require "gunners"
local sequence = require "sequence"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local PLAYER, ALLY, ENEMY = 1, 2, 3
local LOAN = 150
local MORTAR_BEDS = { 37, 39 }
local SECONDS = mission.options.seconds * story.by_difficulty(1.2, 1, 0.8)
local SHELL_SECONDS = story.by_difficulty(8, 4, 3)
local MEND_SECONDS = story.by_difficulty(30, 20, 15)
local EXTRA_METAL = story.by_difficulty(400, 0, 0)
-- When the first air strike has charged.
local BOMBER_SECONDS = 75
-- The first edition's rules lack some of these.
local BEYOND_THE_ALLY = {
  mortar = true, chain_shot = true, smoke = true, gatling = true, factory = true, laboratory = true, missiles = true,
  cannon = true,
}

local support = task.spawn(allies.support)

---@param answer integer?
local function lend(answer)
  if answer ~= 1 then return end
  local metal = math.min(LOAN, world.resources(PLAYER).metal)
  mission.give(PLAYER, { metal = -metal })
  mission.give(ALLY, { metal = 2 * metal })
  if metal < LOAN then return end
  mission.unlock(ALLY, "mortar")
  mission.complete("lend")
end

local function shell()
  local target = math.random(4) == 1 and PLAYER or ALLY
  gunners.fire(ENEMY, gunners.pick(target), { spread = 4, most = 1 })
end

---The garrison mends its fort and replaces a lost mortar.
local function mend()
  if world.slot(ENEMY).out then return end
  for _, device in ipairs(world.devices { slot = ENEMY, damaged = true }) do mission.grant(ENEMY, "repair", device) end
  for _, x in ipairs(MORTAR_BEDS) do
    if mission.spawn(ENEMY, "mortar", { x = x, y = 2 }) then return end
  end
end

local function open_fire()
  data.shelling, data.mending = timer.every(SHELL_SECONDS, shell), timer.every(MEND_SECONDS, mend)
end

local function wake()
  timer.cancel(data.shelling)
  timer.cancel(data.mending)
  mission.set_ai(ENEMY, "easy")
  if mission.options.difficulty == "hard" then mission.unlock(ENEMY, "press") end
end

---@return boolean
local function is_undecided()
  return not world.slot(ENEMY).out
end

local talk = sequence("ally", {
  allies.line("greet", { "greet", wait = 40, seconds = 12 }),
  allies.line("warn", { "warn", run = open_fire }),
  { "fight", wait = 60 },
  allies.line("ask", {
    "ask", ask = { ("Send %d metal?"):format(LOAN), "Send it", "Not now" }, timeout = 20, after = lend, next = "fight",
  }),
})

local function breach()
  log("scene: breach")
  talk:go()
  task.cancel(support)
  timer.cancel(data.shelling)
  mission.countdown()
  cutscene.play {
    { camera = { 30, 6 }, width = 50, seconds = 3 },
    allies.line("won", { camera = { -20, 8 }, width = 70 }),
    story.line("pim", "Marshal? The vault is empty. All those lanterns, and there is only a cable, going uphill.", {
      camera = { 40, 8 }, width = 50,
    }),
    story.line("veck", "You have cost me a door, Engineer. Do come up and see what it was guarding."),
  }
  mission.win(mission.team, "Team 1 is the last one standing")
end

trigger("commander", allies.line("woken", {
  at = 45, when = function() return world.slot(ENEMY).health < 0.5 and is_undecided() end, run = wake,
}))
trigger("bomber", story.line("pim", "Our bomber is ready! Press F4 and click. But knock out their machine gun first, "
  .. "the one on the tower, or it will shoot her down.", {
  at = BOMBER_SECONDS, when = function() return is_undecided() and world.objective("bomb") == "open" end,
}))
trigger("bombed", {
  on = { "damaged", slot = ENEMY, by = PLAYER, weapon = "airstrike_bomb" }, when = is_undecided, complete = "bomb",
})
trigger("broken", { on = { "slot_out", slot = ENEMY }, complete = "break" })
trigger("protected", {
  on = { "slot_out", slot = ENEMY }, complete = "protect", run = function() task.spawn(breach) end,
})
trigger("ally out", {
  on = { "slot_out", slot = ALLY }, when = is_undecided, fail = "protect", lose = allies.name .. "'s fort has fallen",
})
trigger("out", { on = { "slot_out", slot = PLAYER }, when = is_undecided, lose = "Your fort has fallen" })
trigger("late", { at = SECONDS, when = is_undecided, fail = "break", lose = "The enemy's reinforcements have arrived" })

function on_start()
  for _, device in ipairs(world.rules().devices) do
    if BEYOND_THE_ALLY[device] then mission.lock(ALLY, device) end
  end
  -- The air strike's button is given to every slot.
  for _, slot in ipairs { ALLY, ENEMY } do mission.lock(slot, "press") end
  mission.give(PLAYER, { metal = EXTRA_METAL })
  mission.objective("break", "Destroy the stronghold's reactor")
  mission.objective("protect", "Keep your ally standing")
  mission.objective("lend", "Send metal when asked", { optional = true })
  mission.objective("bomb", "Land an air strike on the stronghold", { optional = true })
  mission.countdown(SECONDS, "Reinforcements")
end
