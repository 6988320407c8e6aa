-- The first scene of the last battle, and the last of the campaign.
local cutscene = require "cutscene"
local story = require "story"

local scenes = {}

local RUINED_TOWN = { x = 81, y = 21.5 }
local ROOFLESS_WALLS = {
  { -2, -7.5 }, { -3.6, -7.5 }, { -3.6, -4 }, { -3, -2.6 }, { -2.6, -4.4 }, { -1.6, -4.8 }, { -1, -4 },
  { -1, -1.4 }, { 1, -1.4 }, { 1, -3.6 }, { 2, -3 }, { 2.6, -0.8 }, { 3.6, -2.2 }, { 4.4, -2 }, { 5.6, -0.6 },
  { 6, -4.5 }, { 3, -4.5 },
}

function scenes.open()
  log("scene: summit")
  mission.show("ruins", { polygon = ROOFLESS_WALLS, at = RUINED_TOWN, colour = "#2c3448", behind = true })
  cutscene.play {
    story.line("veck", "Three lanterns keep my ward, Engineer. Nothing you own can scratch it. Please go home.",
      { camera = "summit", width = 60 }),
    story.line("adeyemi", "She always did leave the wiring outside. Break the shackles, nearest first.",
      { camera = { 4, 2 }, width = 50 }),
    { camera = "field", width = 158, seconds = 1 },
  }
end

local function light_her_town()
  mission.show("home", { image = "lantern.png", at = RUINED_TOWN, size = 6 })
  mission.sound("built")
end

function scenes.close()
  log("scene: home")
  cutscene.play {
    story.line("veck", "I only wanted somebody to come. That night. Nobody came.", { camera = "summit", width = 50 }),
    story.line("adeyemi", "I know. I was three days late, and I never said so. Get your coat.", { seconds = 7 }),
    story.line("pim", "There's one lantern over. We thought, that town past the summit, with no roofs...",
      { camera = RUINED_TOWN, width = 36, run = light_her_town }),
    story.line("quill", "Lit, then. I shall let this record stand.", { camera = "field", width = 158 }),
  }
end

return scenes
