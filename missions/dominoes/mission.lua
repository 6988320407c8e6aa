-- Dominoes. A try is one cut and one pull; if anything is left standing, the span goes up again.
local cue = require "cue"
local cutscene = require "cutscene"
local field = require "field"
local spans = require "spans"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local SPARE_TRIES = story.by_difficulty(20, 8, 3)
local SECONDS_EACH = story.by_difficulty(480, 360, 240)
local FAILURES_FOR_NUDGE = story.by_difficulty(1, 1, 2)
local FAILURES_FOR_ANSWER = story.by_difficulty(2, 3, math.huge)
local PONDER_SECONDS = story.by_difficulty(45, 90, 150)
local STRAIN_SECONDS = 1.5
local FEW_FAILURES = 2
local VIEW_WIDTH = 98
local TOWARDS_US = -1

---@param span Span
---@return Point
local function view_of(span)
  return { x = span.left + 41, y = 7 }
end

---@param kind string
---@param at Point
local function mount(kind, at)
  if world.device(kind) then assert(mission.grant(1, "sell", kind)) end
  assert(mission.spawn(1, kind, at, kind))
end

---@param span Span
local function move_up(span)
  mount("harpoon", { x = span.left, y = 12 })
  if span ~= spans[1] then mount("chain_shot", { x = span.left + 6, y = 2 }) end
  field.raise(span)
  mission.objective(span.name, span.goal)
end

local function show_tries()
  mission.objective("tries", ("Spare tries: %d"):format(SPARE_TRIES - data.failures))
end

local function await_pull()
  local hooked
  repeat
    local hit = task.event("hit", { weapon = "harpoon" })
    hooked = hit and field.owner_of(hit.id)
  until hooked
  mission.lock(1, "fire")
  task.wait(STRAIN_SECONDS)
  field.topple(assert(hooked), TOWARDS_US)
end

---@return boolean
local function is_still()
  return field.count("falling") == 0
end

---@param span Span
---@return Cue? fault what went wrong, if anything
local function try(span)
  data.was_held = false
  mission.unlock(1, "fire")
  await_pull()
  -- The end of one fall may begin another a moment later, as when the winch lets go.
  repeat
    task.till(is_still)
    task.wait(0.5)
  until is_still()
  if span.name == "village" and not world.stands("granary") then
    story.fail_if_open("granary")
    return story.line("adeyemi", "That was the granary. Brannoch will mend it, and you will explain it.")
  elseif data.was_held then
    return story.line("pim", "A rope held it! And here come her riggers, putting it all back.")
  elseif field.count("standing") > 0 or world.stands("switch_house") then
    return story.line("pim", "Not all of it. Her riggers are putting it back up already. They're very good.")
  end
end

---@param span Span
---@return string? failure
local function keep_trying(span)
  for failures = 1, math.huge do
    local fault = try(span)
    if not fault then return end
    if data.failures == SPARE_TRIES then return "The harpoon's line is worn through" end
    data.failures = data.failures + 1
    if data.failures > FEW_FAILURES then story.fail_if_open("sure") end
    show_tries()
    cue.play(fault, true)
    task.wait(5)
    field.raise(span)
    if world.device("chain_shot") then mission.disable("chain_shot", 0) end
    mission.show("spent")
    cue.play(failures >= FAILURES_FOR_NUDGE and span.nudge or span.intro, true)
    if failures >= FAILURES_FOR_ANSWER then mission.hint(span.answer) end
  end
end

---@param span Span
---@return string failure
local function run_clock(span)
  mission.countdown(SECONDS_EACH, "Her patrol comes in")
  task.wait(PONDER_SECONDS)
  cue.play(span.nudge, true)
  task.wait(SECONDS_EACH - PONDER_SECONDS)
  return "Veck's patrol has found the guns"
end

---@param span Span
---@return string? failure
local function solve(span)
  log("span: " .. span.name)
  mission.camera(view_of(span), VIEW_WIDTH)
  cue.play(span.intro, true)
  local _, failure = task.first(function() return keep_trying(span) end, function() return run_clock(span) end)
  mission.countdown()
  mission.hint()
  mission.say()
  if failure then return failure end
  mission.complete(span.name)
  task.wait(2)
end

local function opening()
  log("scene: opening")
  cutscene.play {
    story.line("adeyemi", "Every stolen lantern in Ambry feeds that wire, and the wire feeds the Citadel.",
      { camera = { -156, 14 }, width = 56 }),
    story.line("brannoch", "Her riggers can put up a pylon faster than I can spit. A whole span must go at once.",
      { camera = view_of(spans[1]), width = VIEW_WIDTH }),
  }
end

local function closing()
  log("scene: closing")
  mission.objective("tries")
  story.complete_if_open("granary", "sure")
  mission.effect("fireball", { 177, 2 }, { size = 14 })
  mission.sound("meltdown")
  cutscene.play {
    story.line("pim", "Both ways! It went both ways! Did everyone see? The Citadel's lights just went out!",
      { camera = { 166, 8 }, width = 60 }),
    story.line("veck", "I have cells enough for one night, Marshal. I suggest that you do not come tonight."),
  }
  mission.win(mission.team, "The power line is down")
end

task.spawn(function()
  for number, span in ipairs(spans) do
    move_up(span)
    if number == 1 then opening() end
    local failure = solve(span)
    if failure then return mission.lose(failure) end
  end
  closing()
end)

trigger("out", { on = { "slot_out", slot = 1 }, lose = "The raid is called off" })

-- A chain that cuts nothing is free.
events.on("hit", { weapon = "chain_shot", what = "rope" }, function()
  mission.disable("chain_shot", SECONDS_EACH)
  mission.show("spent", { text = "Chain spent", on = "chain_shot", at = { 1, -2.4 }, size = 1.1 })
end)

function on_start()
  data.failures = 0
  mission.allow_only(1, {})
  mission.lock(1, "sell")
  mission.objective("sure", ("Fail no more than %d tries"):format(FEW_FAILURES), { optional = true })
  mission.objective("granary", "Never harm the granary", { optional = true })
  show_tries()
end
