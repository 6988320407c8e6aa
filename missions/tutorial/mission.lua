-- Each step waits for the player, and unlocks only what it teaches.
local sequence = require "sequence"
local trigger = require "trigger"

local GUIDE = "Sergeant Okoro"

---@param filter Filter
---@return fun(): boolean
local function has(filter)
  filter.slot = 1
  return function() return world.count(filter) > 0 end
end

---@param tool string
---@return function
local function unlock(tool)
  return function() mission.unlock(1, tool) end
end

---@param kind string
---@param text string
---@return fun(): table
local function point_at(kind, text)
  return function()
    local device = world.devices { slot = 1, kind = kind }[1]
    return device and { thing = device.id, text = text } or { tool = kind }
  end
end

---The strut over the reactor or, if a device is in the way, any timber.
---@return Strut?
local function roof()
  local hit = world.ray({ x = -21, y = 30 }, { x = -21, y = 0 })
  return hit and hit.id and world.strut(hit.id) or world.struts { slot = 1, kind = "timber" }[1]
end

local function scorch()
  local strut = roof()
  if not strut then return end
  mission.damage(strut.id, 50)
  mission.ignite(strut.id)
  mission.hint { thing = strut.id, text = "Take Repair, and click here" }
end

---@return boolean
local function mended()
  return world.count { slot = 1, burning = true } + world.count { slot = 1, damaged = true, repairing = false } == 0
end

sequence("lesson", {
  {
    "strut", objective = "Build a strut", speaker = GUIDE, camera = "home", width = 46,
    say = "Welcome to the watch. That glow is your reactor: lose it and you are out. Forts are made of struts. "
      .. "Drag from a joint to build one.",
    hint = { at = { -16, 0 }, to = { -14, 0 }, text = "Drag" },
    on = { "started", slot = 1 },
  },
  {
    "storey", objective = "Add a storey", speaker = GUIDE,
    say = "A lone strut folds up; triangles hold. Pull the middle of a strut and you get a whole braced box.",
    hint = { at = { -23, 4 }, to = { -23, 6 }, text = "Pull upwards" },
    till = has { kind = "strut", floor = true, region = "upstairs" },
  },
  {
    "mine", objective = "Place a mine", speaker = GUIDE, run = unlock "mine",
    say = "Everything costs metal and energy. Take a mine from the toolbar, and click the ore behind your fort.",
    hint = { tool = "mine" },
    till = has { kind = "mine" },
  },
  {
    "turbine", objective = "Place a turbine", speaker = GUIDE, run = unlock "turbine",
    say = "That is your metal. Energy comes from turbines, and the higher they stand the more they give. "
      .. "Put one on your new storey.",
    hint = { tool = "turbine" },
    till = has { kind = "turbine" },
  },
  {
    "mortar", objective = "Build a mortar", speaker = GUIDE, run = unlock "mortar",
    say = "Now a gun. Among the weapons is a mortar, which needs open sky. Put one on the front of the roof.",
    hint = { tool = "mortar" },
    till = has { kind = "mortar", finished = true },
  },
  {
    "aim", objective = "Hit the shed", speaker = GUIDE, camera = "field", width = 80,
    say = "Drag from the mortar to aim: the further, the harder. Let go to fire. If the shell falls short or long, "
      .. "correct from your last aim.",
    hint = point_at("mortar", "Drag from here"),
    on = { "damaged", slot = 2 },
  },
  {
    "door", objective = "Fit a door", speaker = GUIDE, camera = "home", width = 46, run = unlock "door",
    say = "A hit! Your sniper is walled in, though. Take the door from the toolbar, "
      .. "and drag along the wall in front of it.",
    hint = { at = { -16, 2 }, to = { -16, 4 }, text = "Drag a door along here" },
    till = has { kind = "door", finished = true },
  },
  {
    "snipe", objective = "Fire the sniper", speaker = GUIDE, run = unlock "sniper",
    say = "A door is armour that opens by itself for the gun behind it. Fire the sniper, and watch.",
    hint = point_at("sniper", "Drag from here"),
    on = { "fired", slot = 1, what = "sniper" },
  },
  { "admire", wait = 2 },
  {
    "repair", objective = "Put out the fire", speaker = GUIDE, run = scorch,
    say = "Fire on the roof! Left alone it eats through timber. Repair puts it out and mends everything near.",
    till = mended,
    after = function() mission.hint() end,
  },
  {
    "upgrade", objective = "Upgrade the mine", speaker = GUIDE, run = unlock "deep_mine",
    say = "Most devices can be made into something better where they stand. Right-click your mine, and choose the "
      .. "deep mine. In a real battle, upgrades need a workshop first.",
    hint = point_at("mine", "Right-click here"),
    till = function() return world.count { slot = 1, kind = "deep_mine" } > 0 or not world.stands("target") end,
  },
  {
    "finish", objective = "Destroy their reactor", speaker = GUIDE, camera = "field", width = 80,
    say = "You know enough. Drop shells on their reactor until it goes up.",
    hint = { thing = "target" },
    till = function() return not world.stands("target") end,
  },
  {
    "cheer", speaker = GUIDE, wait = 7,
    say = "Well shot. The next ones will shoot back. After the workshop you must choose between a factory and a "
      .. "laboratory: the manual, under §, shows where each leads and what counters what.",
  },
  { "won", win = "Your training is complete" },
})

trigger("out", { on = { "slot_out", slot = 1 }, lose = "Your fort is out" })

-- The list shows this lesson and the last, since all of them would hide the shed.
events.on("objective", function()
  local objectives = world.story().objectives
  for index = 1, #objectives - 2 do mission.objective(objectives[index].name) end
end)

function on_start()
  mission.allow_only(1, { "timber", "backing" })
  -- Nobody should be stuck in a lesson for want of metal.
  timer.every(10, function()
    if world.resources(1).metal < 200 then mission.give(1, { metal = 200, energy = 1000 }) end
  end)
end
