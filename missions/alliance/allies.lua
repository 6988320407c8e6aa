-- Who holds the front line depends on the road that was taken. Each has words of their own, and a way to help.
local gunners = require "gunners"
local story = require "story"
local task = require "task"

local PLAYER, ALLY, ENEMY = 1, 2, 3
local HELP_SECONDS = 50
local BARGE = { x = -1, y = -1.4 }
local RIVER = { { -13, -2.8 }, { 12, -2.8 }, { 8, -6 }, { -2, -8 }, { -11, -5 } }
local BARGE_SHELLS, BARGE_METAL = 2, 60
local BALLOON = { x = 22, y = 26 }
local JAM_SECONDS, BALLOON_ENERGY = 22, 900

---@class Ally
---@field name string
---@field who string? One of the cast.
---@field lines table<string, string>
---@field arrive? fun()
---@field help? fun()

local function moor_barge()
  mission.show("river", { polygon = RIVER, colour = "#3f7fb0d0", behind = true })
  mission.show("barge", { image = "barge.png", at = BARGE, size = 4.5, behind = true })
end

local function fire_from_barge()
  local gun = gunners.pick(ENEMY, "weapon")
  if gun then mission.volley { weapon = "mortar", slot = ALLY, from = BARGE, at = gun, count = BARGE_SHELLS } end
  mission.give(PLAYER, { metal = BARGE_METAL })
end

local function tether_balloon()
  mission.show("tether", { line = { { -15, 0 }, { BALLOON.x, BALLOON.y - 3.8 } }, width = 0.08, colour = "#161a2880" })
  mission.show("balloon", { image = "balloon.png", at = BALLOON, size = 8 })
end

---Sand jams the guns that guard the sky, which opens the way for shells and bombers.
local function pour_ballast()
  for _, gun in ipairs(world.devices { slot = ENEMY, kind = "weapon" }) do
    if world.rules(gun.kind).weapon.guards > 0 and mission.disable(gun.id, JAM_SECONDS) then
      mission.effect("smoke", gun, { size = 4 })
    end
  end
  mission.give(PLAYER, { energy = BALLOON_ENERGY })
end

---@type table<string, Ally>
local BY_ROAD = {
  river = {
    name = "Captain Sorrel", who = "sorrel", arrive = moor_barge, help = fire_from_barge,
    lines = {
      greet = "Me, in a front line! My barge will shell their guns. They mend fast, so you hit the reactor, and hard.",
      warn = "Oh, look. They have noticed me.",
      help = "Compliments of the barge. Shells for them, and metal for you. Do not ask whose it was.",
      ask = "Lend me some metal, and I will make it twice as much in mortars. Trade secret.",
      woken = "We have woken someone important. They will mend and build now, so do keep going.",
      won = "I have slipped past that place for ten years. It never occurred to me to knock.",
    },
  },
  mountain = {
    name = "Old Tarn", who = "tarn", arrive = tether_balloon, help = pour_ballast,
    lines = {
      greet = "I hold here. My balloon blinds their guards. They mend fast. Hit the reactor.",
      warn = "Weather coming.",
      help = "Sand in their guns. Sky is open. Strike now.",
      ask = "Send metal. I double it. Mortars.",
      woken = "Commander is up. They will build. Keep on.",
      won = "Good view from here, now.",
    },
  },
}

---@type Ally
local BRANDT = {
  name = "Captain Brandt",
  lines = {
    greet = "I have only light guns, but I can draw their fire. They mend fast, so hit the reactor hard.",
    warn = "Here it comes.",
    ask = "Spare me some metal, and my smiths will double it and cast mortars.",
    woken = "That woke their commander. They will mend and build now, so do not let up.",
    won = "The mouth of the valley is open. Well shot, Engineer.",
  },
}

local ally = BY_ROAD[mission.carried.road] or BRANDT
local allies = { name = ally.name }

---Adds one of the ally's lines to a shot, a step or a trigger.
---@param line string
---@param fields table
---@return table
function allies.line(line, fields)
  if ally.who then return story.line(ally.who, ally.lines[line], fields) end
  fields.speaker, fields.say = ally.name, ally.lines[line]
  return fields
end

---Runs as a task until it is cancelled.
function allies.support()
  if not (ally.who and ally.arrive and ally.help) then return end
  mission.rename(ALLY, ally.name)
  ally.arrive()
  while true do
    task.wait(HELP_SECONDS)
    log("ally: help")
    ally.help()
    if not world.story().message then story.say(ally.who, ally.lines.help) end
  end
end

return allies
