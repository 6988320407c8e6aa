-- Mirrors. Veck's projectors flash along fixed lines, and the player hangs shields to send the light elsewhere.
local cue = require "cue"
local cutscene = require "cutscene"
local frame = require "frame"
local sight = require "sight"
local story = require "story"
local task = require "task"
local trials = require "trials"
local trigger = require "trigger"
local works = require "works"

local VECK = 2
local SECONDS_EACH = story.by_difficulty(480, 360, 210)
local FLASH_SECONDS = story.by_difficulty(9, 8, 6)
local LANTERN_HEALTH = story.by_difficulty(4000, 1600, 600)
local NUDGE_SECONDS = story.by_difficulty(30, 60, 100)
local ANSWER_SECONDS = story.by_difficulty(70, 170, SECONDS_EACH)
local SIGHTED_TURNS = story.by_difficulty(4, 4, 0)
local TIDY_MIRRORS = 10
local VIEW_WIDTH = 66
local LANTERNS = { { 7.5, 0 }, { 13.5, 0 } }
local PILLAR = { { 16.5, -1 }, { 16.8, 4 }, { 17.4, 7 }, { 18.4, 6.4 }, { 19, 3 }, { 19.2, -1 } }

---@param piece Piece
local function place(piece)
  assert(mission.spawn(VECK, piece.kind, piece.at, piece.name))
  if piece.fires then assert(mission.grant(VECK, "aim", piece.name, piece.fires)) end
  if piece.is_target then
    mission.show("ring " .. piece.name, { circle = 1.4, width = 0.1, on = piece.name, colour = "#ffd84a" })
  end
end

---@param trial Trial
---@return Piece[] lost, integer standing
local function targets(trial)
  local lost, standing = {}, 0
  for _, piece in ipairs(trial.pieces) do
    if piece.is_target and world.stands(piece.name) then
      standing = standing + 1
    elseif piece.is_target then
      lost[#lost + 1] = piece
    end
  end
  return lost, standing
end

---@param trial Trial
local function flash(trial)
  for _, piece in ipairs(trial.pieces) do
    if piece.fires then local _ = mission.order(VECK, "fire", piece.name, piece.fires) end
  end
end

---@param trial Trial
local function keep_flashing(trial)
  while true do
    task.wait(FLASH_SECONDS - 1)
    flash(trial)
    task.wait(1)
    local lost, standing = targets(trial)
    if trial.is_twinned and #lost == 1 and standing == 1 then
      place(lost[1])
      mission.effect("sparks", lost[1].name, { size = 4 })
      story.say("veck", "One at a time will not do, Engineer.")
    end
  end
end

---@param trial Trial
local function keep_sighting(trial)
  while true do
    for _, piece in ipairs(trial.pieces) do
      if piece.fires then sight.draw(piece.name, piece.fires, SIGHTED_TURNS, "#ff5a7a") end
    end
    local laser = world.device("laser")
    if laser and laser.angle and data.has_fired then sight.draw("laser", laser.angle, SIGHTED_TURNS, "#8affc8") end
    task.wait(0.3)
  end
end

---@param trial Trial
---@return boolean
local function is_stuck(trial)
  return not trial.key or world.stands(trial.key)
end

---Talks the player through, a little more as time passes, and returns when it has run out.
---@param trial Trial
local function coach(trial)
  local begun = world.time()
  for _, line in ipairs(trial.intro) do
    cue.play(line, true)
    task.wait(cue.reading_seconds(line.say or ""))
  end
  task.wait(begun + NUDGE_SECONDS - world.time())
  if is_stuck(trial) then cue.play(trial.nudge, true) end
  task.wait(begun + ANSWER_SECONDS - world.time())
  if is_stuck(trial) then mission.hint(trial.answer) end
  task.wait(SECONDS_EACH - ANSWER_SECONDS)
end

---@param trial Trial
local function await_targets(trial)
  repeat task.event("device_destroyed", { slot = VECK }) until select(2, targets(trial)) == 0
end

---@param trial Trial
local function clear_away(trial)
  task.wait(1)
  for _, piece in ipairs(trial.pieces) do
    mission.show(piece.name)
    if world.stands(piece.name) then mission.destroy(piece.name) end
  end
  mission.show("laser")
  task.wait(2)
end

---@param trial Trial
---@return boolean is_solved
local function solve(trial)
  log("trial: " .. trial.name)
  frame.reset(trial.mirrors)
  mission.objective(trial.name, trial.goal)
  mission.countdown(SECONDS_EACH, "Full power in")
  local ending = task.first(
    function() await_targets(trial) end,
    function() coach(trial) end,
    function() keep_flashing(trial) end,
    function() keep_sighting(trial) end
  )
  mission.countdown()
  mission.hint()
  mission.say()
  if ending ~= 1 then return false end
  mission.complete(trial.name)
  clear_away(trial)
  return true
end

local function burn_pillar()
  flash(trials[1])
  mission.effect("fireball", { 18, 4 }, { size = 8 })
  mission.sound("blast", { at = { 18, 4 } })
  timer.after(0.3, mission.ground, "pillar")
end

local function opening()
  log("scene: opening")
  cutscene.play {
    story.line("pim", "Two of our lanterns, just sitting there! And she's wired them up to a sort of telescope.",
      { camera = "hall", width = VIEW_WIDTH }),
    { run = burn_pillar, seconds = 2 },
    story.line("veck", "That was two lanterns, at a whisper. I have forty. Nobody will raid this valley again."),
    story.line("adeyemi", "At full power it goes through that wall, and our camp is behind it. Stop it, Engineer."),
  }
  mission.hint { tool = "shield" }
end

local function closing()
  log("scene: closing")
  mission.objective("mirrors")
  story.complete_if_open("lanterns", "unscorched", "tidy")
  cutscene.play {
    story.line("veck", "Thank you. A trial is meant to find faults, and you found four. The real one will have none."),
    story.line("adeyemi", "She always did take correction well. Get those lanterns on a cart.",
      { camera = { 10, 4 }, width = 34 }),
  }
  mission.win(mission.team, "The trial of the beam is wrecked")
end

local function mount_laser()
  if not world.stands("laser") then assert(mission.spawn(1, "laser", { 1.5, 0 }, "laser")) end
end

task.spawn(function()
  for number, trial in ipairs(trials) do
    if trial.prepare then trial.prepare() end
    for _, piece in ipairs(trial.pieces) do place(piece) end
    if number == 1 then opening() end
    if number == #trials then mount_laser() end
    if not solve(trial) then return mission.lose("The beam has broken through to the camp") end
  end
  closing()
end)

trigger("lantern", { on = { "device_destroyed", what = "lantern" }, fail = "lanterns", lose = "A lantern has burnt" })
trigger("out", { on = { "slot_out", slot = 1 }, lose = "The quarry is given up" })
trigger("untidy", { on = { "built", slot = 1 }, when = function() return data.hung > TIDY_MIRRORS end, fail = "tidy" })
trigger("scorched", story.line("pim", "The lantern! It's on the lantern! Move a mirror, quick!", {
  on = { "damaged", what = "lantern" }, repeats = 5, fail = "unscorched",
}))
trigger("blackout", story.line("pim", "Her shields have gone dark! Now, straight at it!", {
  on = { "device_destroyed", name = "dynamo" },
  run = function()
    mission.give(VECK, { energy = -world.resources(VECK).energy })
    mission.hint()
  end,
}))

events.on("fired", { slot = 1 }, function() data.has_fired = true end)

-- Selling is allowed for the sake of the mirrors, and must not cost the player their laser.
events.on("device_destroyed", { name = "laser" }, mount_laser)

function on_start()
  data.hung = 0
  mission.allow_only(1, { "shield" })
  mission.lock(1, { "box", "repair" })
  mission.modify("difficulty", 1, { ["devices.lantern.health"] = LANTERN_HEALTH })
  mission.ground("pillar", { points = PILLAR })
  frame.build()
  works.tower()
  for _, at in ipairs(LANTERNS) do assert(mission.spawn(1, "lantern", at)) end
  mission.objective("lanterns", "Save both lanterns")
  mission.objective("unscorched", "Never let a beam touch a lantern", { optional = true })
  mission.objective("tidy", ("Hang no more than %d mirrors in all"):format(TIDY_MIRRORS), { optional = true })
end
