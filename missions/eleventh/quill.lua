-- Quill reads out the last pages while the captain is in command, and advises whoever takes over from him.
local cutscene = require "cutscene"
local story = require "story"
local task = require "task"
local trigger = require "trigger"

local quill = {}

---By seconds into the battle.
local RECORD = {
  { 30, "quill", "A sniper covers the first stretch. Captain Ferris shocks him, and she rolls by in the dark." },
  { 52, "pim", "I counted every gun in there. Twice! The Marshal's going to be so pleased." },
  { 69, "pim", "Bit bright here. No, it's all right, nobody's shooting. It's just winking at something." },
  { 86, "quill", "He shocks the gate gun, and nothing happens. There is an earthing coil beside it." },
  { 99, "quill", "No coil stops a Blackout. He has only the one, and he spends it well." },
  { 115, "quill", "He tries for the beam, and falls short. A wasted shell, he writes. I wonder." },
  { 130, "pim", "The trestle's gone! One shell, in the dark! How did they even know I was here?" },
  { 143, "quill", "He has the range of the beam now. It has a coil too." },
  { 154, "pim", "Tell the Engineer I wasn't scared. Well. Tell it better than that." },
}

local LAST_WORDS = {
  sniper = "The sniper. The captain had him dark before she reached his light.",
  gate_gun = "The gate gun. Only a Blackout stops it, just as she comes to its light.",
  stranded = "The report blames the beam, and a lucky shell. I do not believe in lucky shells.",
  beam = "So near. She needed ten seconds more, and once in the record that beam stood still.",
}

---@return boolean
local function in_command() return world.slot(1).player == "human" end

function quill.open()
  log("scene: last pages")
  cutscene.play {
    story.line("quill", "I have only the last pages. The assault has failed, and everyone is back but one.",
      { camera = { -46, 4 }, width = 44, seconds = 7 }),
    story.line("pim", "I've got the map, and I've found a handcar! Keep them off me and I'll be right over.",
      { camera = { 18, 5 }, width = 36, seconds = 8 }),
    { camera = "field", width = 146, seconds = 1 },
  }
end

function quill.read()
  for _, entry in ipairs(RECORD) do
    task.wait(entry[1] - world.time())
    if in_command() then return end
    story.say(entry[2], entry[3])
  end
end

---It stays on view, since the viewer opens at the end.
---@param cause string
function quill.close_the_book(cause)
  story.say("quill", LAST_WORDS[cause] .. " Go back, find the moment, and choose Play from here.", 60)
end

function quill.advise()
  story.say("quill", "There is room on the page for very few orders. Each shell is one, and so is the Blackout.")
  local seconds = world.rules("shock", 1).weapon.blast.disable_seconds
  mission.hint { thing = "mortar", text = ("A shock stops what it lands near for %g seconds."):format(seconds) }
  task.event("fired", { slot = 1 }, 15)
  mission.hint()
end

function quill.celebrate()
  log("scene: home")
  cutscene.play {
    story.line("pim", "Made it! Why is everyone looking at me like that? I was only gone an hour.",
      { camera = { -44, 3 }, width = 30 }),
    story.line("brannoch", "Smoke in my eye. Give here that map, and go and eat something."),
  }
end

---@param x number
---@return boolean
local function has_passed_unseen(x) return not data.signalled and data.pim_x <= x end

trigger("unseen", story.line("pim", "Dark as a boot. Nobody knows I'm here. Gate gun next: have the Blackout ready!", {
  when = function() return has_passed_unseen(-7) end,
}))

trigger("slow", story.line("pim", story.by_difficulty(
  "That beam will be full before I'm home! Shock the thing on the terrace under it, where the cable starts!",
  "That beam will be full before I'm home! Where does it get its power?",
  "That beam will be full before I'm home!"
), { when = function() return has_passed_unseen(-21) and not data.beam_stalled end }))

trigger("lamp", story.line("quill", "Who is that lamp winking to? I should like it dark when she passes.", {
  at = 45, when = function() return mission.options.difficulty == "easy" and in_command() end,
}))

return quill
