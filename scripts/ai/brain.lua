-- The whole AI, put together from its modules.
local answer = require "ai.answer"
local architect = require "ai.architect"
local blueprint = require "ai.blueprint"
local build = require "ai.build"
local buttons = require "ai.buttons"
local develop = require "ai.develop"
local duties = require "ai.duties"
local gunnery = require "ai.gunnery"
local improvise = require "ai.improvise"
local rebuild = require "ai.rebuild"
local repair = require "ai.repair"
local skill = require "ai.skill"

local brain = {}

---Plays the slot. Call it at the top level.
---@param level table figures to replace those of skill.lua
---@param choices? { plan: string|false|nil, style: string?, duties: Duty[]? } another plan than `fort.plan`, or false
---to design a fort; another style than `fort.style` to design it in; further duties
function brain.play(level, choices)
  for name, value in pairs(level) do
    assert(skill[name] ~= nil, "ai/skill.lua has no figure called " .. name)
    skill[name] = value
  end
  choices = choices or {}
  local style = choices.style or fort.style
  local plan = choices.plan == nil and not style and fort.plan or choices.plan or nil
  events.on("start", function()
    blueprint.take_over(plan)
    if not blueprint.plan then architect.begin(style) end
  end)
  duties.run {
    repair.act, gunnery.act, rebuild.act, answer.act, develop.act, build.act, improvise.act, buttons.act,
    architect.build, architect.equip, table.unpack(choices.duties or {}),
  }
end

return brain
-- AI edition 2: keep this line in a copy of this file.
