-- A lost battle to rewind, with few orders. The beam catches Pim because the trestle is down, and the trestle is down
-- because a harmless lamp saw her a minute before.
local citadel = require "citadel"
local orders = require "orders"
local quill = require "quill"
local story = require "story"
local task = require "task"

local REARGUARD = 1
local START, BRINK, HOME = 16, -28.5, -40 -- metres along the causeway
local SETS_OFF, SPEED, STEP_SECONDS = 18, 0.4, 0.05
local SHOCK_SECONDS = story.by_difficulty(22, 16, 12)
local LATE, FEWEST_ORDERS = 55, 3

local LABELS = { pim = "Pim", sniper = "Sniper", gate_gun = "Gate gun", beam = "Beam" }

local LOSSES = {
  sniper = "The sniper saw Pim",
  gate_gun = "The gate gun saw Pim",
  stranded = "Pim was stranded under the beam",
  beam = "The beam was too quick",
}

local function take_command()
  task.till(function() return world.slot(REARGUARD).player == "human" end)
  data.taken_at = world.time()
  if data.taken_at < LATE then mission.fail("late") end
  orders.start_counting()
  quill.advise()
end

local function ride_home()
  task.wait(SETS_OFF)
  while data.pim_x > HOME or data.shot_by do
    local is_stranded = data.trestle_down and data.pim_x <= BRINK
    if not (is_stranded or data.shot_by) and mission.move("pim", { x = data.pim_x, y = 0 }) then
      data.pim_x = data.pim_x - SPEED * STEP_SECONDS
    end
    task.wait(STEP_SECONDS)
  end
end

local function lose_pim() task.event("device_destroyed", { name = "pim" }) end

local function win()
  mission.complete("pim")
  story.settle("late", (data.taken_at or 0) >= LATE)
  story.settle("few", data.given <= FEWEST_ORDERS)
  quill.celebrate()
  mission.win(mission.team, "Pim came home")
end

local function lose()
  local cause = data.trestle_down and "stranded" or data.shot_by or "beam"
  mission.fail("pim")
  quill.close_the_book(cause)
  task.wait(3)
  mission.lose(LOSSES[cause])
end

local function last_pages()
  task.spawn(quill.open)
  task.spawn(quill.read)
  task.spawn(take_command)
  task.spawn(citadel.shell_the_earthwork)
  task.spawn(citadel.man_gun, citadel.posts.sniper)
  task.spawn(citadel.man_lamp)
  task.spawn(citadel.man_gun, citadel.posts.gate_gun)
  local beam = task.spawn(citadel.charge_beam)
  if task.first(ride_home, lose_pim) == 2 then return lose() end
  task.cancel(beam)
  win()
end

task.spawn(last_pages)

function on_start()
  data.pim_x, data.given = START, 0
  mission.modify("shock", REARGUARD, { ["weapons.shock.blast.disable_seconds"] = SHOCK_SECONDS })
  mission.allow_only(REARGUARD, {})
  mission.lock(REARGUARD, { "repair", "sell", "move" })
  mission.objective("pim", "Bring Pim home")
  mission.objective("late", ("Take command after 0:%d"):format(LATE), { optional = true })
  mission.objective("few", ("Give only %d orders"):format(FEWEST_ORDERS), { optional = true })
  for name, label in pairs(LABELS) do
    mission.show("label " .. name, { text = label, on = name, at = { 0, 2.6 }, size = 1.3 })
  end
  mission.show("cable", {
    line = { { 62, 25 }, { 66, 24.4 }, { 69, 27.5 }, { 71.5, 33 }, { 74, 35 } }, width = 0.25, colour = "#d08a50",
    behind = true,
  })
  orders.show()
end
