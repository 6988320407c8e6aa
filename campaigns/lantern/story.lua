-- What the chapters share: who speaks, how hard it is, waits and objectives, and what one hands to the next.
local cue = require "cue"
local task = require "task"

local story = {}

local CAST = {
  adeyemi = "Marshal Adeyemi",
  brannoch = "Sergeant Brannoch",
  pim = "Spotter Pim",
  quill = "Archivist Quill",
  sorrel = "Captain Sorrel",
  tarn = "Old Tarn",
  veck = "Castellan Veck",
}

---Adds a line of dialogue to a shot, a step or a trigger.
---@param who string one of the cast
---@param text string
---@param fields table? the rest of it
---@return table
function story.line(who, text, fields)
  fields = fields or {}
  fields.speaker = CAST[who] or error("nobody is called " .. who, 2)
  fields.portrait = who .. ".png"
  fields.say = text
  return fields
end

---@param who string
---@param text string
---@param seconds number? by default, long enough to read
function story.say(who, text, seconds)
  cue.play(story.line(who, text, { seconds = seconds }), false)
end

---@generic T
---@param easy T
---@param normal T
---@param hard T
---@return T
function story.by_difficulty(easy, normal, hard)
  return ({ easy = easy, normal = normal, hard = hard })[mission.options.difficulty]
end

---Waits as `task.till` does, but asks only so often, since a question to the world costs more than a wait.
---@param condition fun(): any
---@param seconds number? by default 1
function story.await(condition, seconds)
  while not condition() do task.wait(seconds or 1) end
end

---Waits, with a clock on view.
---@param seconds number
---@param label string
function story.count_down(seconds, label)
  mission.countdown(seconds, label)
  task.wait(seconds)
  mission.countdown()
end

---Points at a tool, unless the player has one, until one is begun.
---@param tool string
---@param text string
---@param seconds number the longest that it waits
function story.suggest(tool, text, seconds)
  if world.count { slot = 1, kind = tool } > 0 then return end
  mission.hint { tool = tool, text = text }
  task.event("started", { slot = 1, what = tool }, seconds)
  mission.hint()
end

---Removes every shot in flight, so that none lands during a scene.
function story.clear_shots()
  for _, shot in ipairs(world.projectiles()) do mission.destroy(shot.id) end
end

---@param ... string objectives
function story.complete_if_open(...)
  for _, objective in ipairs { ... } do
    if world.objective(objective) == "open" then mission.complete(objective) end
  end
end

---@param objective string
function story.fail_if_open(objective)
  if world.objective(objective) == "open" then mission.fail(objective) end
end

---@param objective string
---@param is_met boolean
function story.settle(objective, is_met)
  if is_met then mission.complete(objective) else mission.fail(objective) end
end

---Hands on these, with all that this chapter was handed.
---@param news table<string, any>
function story.carry(news)
  for key, value in pairs(mission.carried) do
    if news[key] == nil then news[key] = value end
  end
  assert(mission.carry(news))
end

return story
