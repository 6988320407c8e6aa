-- A bot for testing balance: `require("ai.spam")("cannon")` plays as `hard` does, in the same fort and with the same
-- guards and economy, but attacks with that one kind of weapon, and as many of it as it can fit.
local armoury = require "ai.architect.armoury"
local blueprint = require "ai.blueprint"
local catalog = require "ai.catalog"
local develop = require "ai.develop"
local improvise = require "ai.improvise"

local MOST <const> = 10

---@param kind string
---@return boolean
local function needs_sky(kind) return catalog.of(kind).need == "sky" end

---What a plan's device becomes: another weapon gives its place to this one if that suits, and other tech to its tech.
---@param device string
---@param kind string
---@return string
local function in_place_of(device, kind)
  local role = catalog.of(device).role
  local root = catalog.root(kind)
  local needs = catalog.of(kind).needs
  local tech = needs and catalog.root(needs)
  if catalog.is_tech(device) and catalog.of(device).needs then
    return tech and catalog.of(tech).needs and tech or "sandbags"
  end
  if not role or role == "guard" or role == "sniper" and catalog.of(kind).role == "missile" then return device end
  return needs_sky(device) == needs_sky(root) and root or "sandbags"
end

---@param kind string
return function(kind)
  local planned = blueprint.step
  ---@param number integer
  ---@return Step
  local function step_for(number)
    local step = planned(number)
    step.device = step.device and in_place_of(step.device, kind)
    return step
  end
  blueprint.step = step_for

  local choose_arms = armoury.choose
  ---@param style Style
  local function insist(style)
    choose_arms(style)
    local entry = catalog.of(kind)
    local marker = entry.role == "missile" and armoury.arms.sniper or nil
    armoury.arms = { main = kind, light = entry.use == "light" and kind or nil, sniper = marker }
  end
  armoury.choose = insist
  develop.weapons = {}
  improvise.luxuries = { { "turbine", 4 }, { "battery", 1 }, { "turbine", 6 } }

  ---@type Duty
  local function arm()
    if world.time() > 90 and world.count { slot = fort.slot, kind = kind } < MOST then improvise.add(kind) end
    return 3
  end

  require("ai.brain").play(require("ai.levels").hard, { duties = { arm } })
end
-- AI edition 2: keep this line in a copy of this file.
