-- The whole AI, put together from its modules.
local answer = require "ai.answer"
local blueprint = require "ai.blueprint"
local build = require "ai.build"
local duties = require "ai.duties"
local gunnery = require "ai.gunnery"
local improvise = require "ai.improvise"
local rebuild = require "ai.rebuild"
local repair = require "ai.repair"
local skill = require "ai.skill"

local brain = {}

---Plays the slot. Call it at the top level.
---@param level table figures to replace those of skill.lua
---@param choices? { plan: string|false|nil, duties: Duty[]? } another plan than `fort.plan`, or none; further duties
function brain.play(level, choices)
  for name, value in pairs(level) do
    assert(skill[name] ~= nil, "ai/skill.lua has no figure called " .. name)
    skill[name] = value
  end
  choices = choices or {}
  local plan = choices.plan == nil and fort.plan or choices.plan or nil
  events.on("start", function() blueprint.take_over(plan) end)
  duties.run {
    repair.act, gunnery.act, rebuild.act, answer.act, build.act, improvise.act, table.unpack(choices.duties or {}),
  }
end

return brain
