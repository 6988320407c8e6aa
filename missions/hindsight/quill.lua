-- Quill reads out the record for as long as the captain has the keep, and advises whoever takes it from him.
local cutscene = require "cutscene"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local quill = {}

---By seconds into the battle. She tells what happened, and leaves the reader to see what mattered.
local RECORD = {
  { 25, "One fire pot, and at the barn. A strange way to begin a siege." },
  { 35, "Captain Orlo has the pump out there in moments, and saves the grain. They cheered him for it." },
  { 47, "His first shell flies long, into their tar shed. He does not watch what comes of it. I would." },
  { 68, "Now he has the range, and the oak shrugs it off. Only fire would hurt that tower." },
  { 88, "Nothing of note for a while, says the log. A few rifle shots." },
  { 105, "He spends the last of his metal on sandbags, against a gun that will never fire." },
  { 120, "Now the fire pots come for the keep. He calls for the pump." },
  { 135, "He calls for it again." },
}

---@return boolean
local function in_command() return world.slot(1).player == "human" end

function quill.open()
  log("scene: record")
  cutscene.play {
    story.line("quill", "Marrow Keep, on its last evening. A lantern, a mortar, a pump, and the winter's grain.",
      { camera = { -32, 5 }, width = 50, seconds = 8 }),
    story.line("quill", "Across the river, Veck's great gun. The garrison could look at nothing else.",
      { camera = { 34, 5 }, width = 50, seconds = 7 }),
    { camera = "field", width = 116, seconds = 1 },
  }
end

function quill.read()
  for _, entry in ipairs(RECORD) do
    task.wait(entry[1] - world.time())
    if in_command() then return end
    story.say("quill", entry[2])
  end
end

---It stays on view, since the viewer opens at the end.
---@param cause string
function quill.close_the_book(cause)
  story.say("quill", cause .. " Go back through the record, find the moment, and choose Play from here.", 60)
end

function quill.advise()
  story.say("quill", "The keep is yours, Engineer. You can move things, fire, and spend what metal is left.")
  if mission.options.difficulty ~= "hard" and world.stands("pump") then
    mission.hint { thing = "pump", text = "A pump puts out every fire in its ring. Right-click it to move it." }
    task.event("moved", { slot = 1 }, 15)
  end
  local mortar = world.device("mortar")
  if mortar and mortar.kind == "mortar" then
    mission.hint { thing = "mortar", text = "Right-click the mortar to make it an incendiary, which starts fires." }
    task.event("started", { what = "incendiary" }, 20)
  end
  mission.hint()
end

function quill.celebrate()
  log("scene: saved")
  cutscene.play {
    story.line("quill", "Look at the page. The ink is moving.", { camera = "keep", width = 44 }),
    story.line("pim", "There's a light at Marrow! There wasn't a minute ago. Was there? I'm sure there wasn't.",
      { camera = "field", width = 116 }),
  }
end

trigger("oak", story.line("quill", "Plain shells did nothing for the captain either. That tower wants fire.", {
  on = { "hit", what = "oak", weapon = "mortar" }, when = in_command, count = 2,
}))

trigger("spent", story.line("quill", "A new pump, and no metal left for fire. Could the old one have been saved?", {
  on = { "built", what = "pump" },
  when = function()
    return world.count { kind = "incendiary" } == 0 and world.resources(1).metal < world.rules("incendiary").metal
  end,
}))

trigger("doused", story.line("quill", story.by_difficulty(
  "Their pump put it out. Drop a shell on the tar shed to draw it off, and then light the tower.",
  "They have a pump too. What took it from the tower, earlier in the record?",
  "They have a pump too. Veck had an answer to ours."
), {
  on = { "extinguished", what = "oak" }, repeats = 40,
  when = function() return world.stands("gun") and world.count { kind = "pump_cart", region = "behind_tower" } > 0 end,
}))

return quill
