-- Beside an AI ally. The enemy is crewed by the script until it is hurt, and is then handed to an AI.
local gunners = require "gunners"
local sequence = require "sequence"
local trigger = require "trigger"

local BRANDT = "Captain Brandt"
local PLAYER, ALLY, ENEMY = 1, 2, 3
local LOAN = 150
local MORTAR_BEDS = { 37, 39 }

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
  data.shelling, data.mending = timer.every(4, shell), timer.every(20, mend)
end

local function wake()
  timer.cancel(data.shelling)
  timer.cancel(data.mending)
  mission.set_ai(ENEMY, "easy")
end

sequence("ally", {
  {
    "greet", speaker = BRANDT, wait = 40, seconds = 12,
    say = "I have only light guns, but I can draw their fire. They mend fast, so hit the reactor hard.",
  },
  { "warn", speaker = BRANDT, say = "Here it comes.", run = open_fire },
  { "fight", wait = 60 },
  {
    "ask", speaker = BRANDT, say = "Spare me some metal, and my smiths will double it and cast mortars.",
    ask = { ("Send %d metal?"):format(LOAN), "Send it", "Not now" }, timeout = 20, after = lend, next = "fight",
  },
})

trigger("commander", {
  at = 45, when = function() return world.slot(ENEMY).health < 0.5 end, run = wake,
  speaker = BRANDT, say = "That woke their commander. They will mend and build now, so do not let up.",
})
trigger("broken", { on = { "slot_out", slot = ENEMY }, complete = "break" })
trigger("protected", { on = { "slot_out", slot = ENEMY }, complete = "protect" })
trigger("ally out", { on = { "slot_out", slot = ALLY }, fail = "protect", lose = "Captain Brandt's fort has fallen" })
trigger("out", { on = { "slot_out", slot = PLAYER }, lose = "Your fort has fallen" })
trigger("late", {
  at = mission.options.seconds, when = function() return not world.slot(ENEMY).out end,
  fail = "break", lose = "The enemy's reinforcements have arrived",
})

function on_start()
  mission.lock(ALLY, { "mortar", "chain_shot", "smoke", "gatling", "factory", "laboratory", "missiles", "cannon" })
  mission.objective("break", "Destroy the stronghold's reactor")
  mission.objective("protect", "Keep your ally standing")
  mission.objective("lend", "Send metal when asked", { optional = true })
  mission.countdown(mission.options.seconds, "Reinforcements")
end
