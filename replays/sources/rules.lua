-- Keeps every table of the rules whole, so that a new key that shows through to an old script changes its state.
local digest = require "digest"

local SECTIONS <const> = { "battle", "start", "physics", "building", "fire", "wind" }

local function walk(value, path)
  if type(value) ~= "table" then
    data.leaves = (data.leaves or 0) + 1
    return digest.keep(path, value)
  end
  for key, item in pairs(value) do walk(item, path .. "." .. key) end
end

local function read()
  local names = world.rules()
  data.rules = { names = names }
  for _, list in ipairs { SECTIONS, names.materials, names.devices } do
    for _, name in ipairs(list) do data.rules[name] = world.rules(name) end
  end
  walk(data.rules, "rules")
  -- The error lists or suggests the names that there are.
  for _, name in ipairs { "", "phisics", "weapons", "any", "materials", "economy", "weather" } do
    digest.call(world.rules, name)
  end
end

on_start = read
-- Again in a battle that has been restored.
timer.after(10.5, read)
