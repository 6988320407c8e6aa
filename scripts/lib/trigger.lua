-- Something that happens beside the story, whenever its moment comes. See docs/missions.md.
--
-- What it has counted is kept in `data.triggers[name]`, so a save keeps that when the mission is edited.
local cue = require "cue"

---@class Trigger: Cue
---@field on? table Its moment is an event such as `{ "device_destroyed", name = "core" }`...
---@field when? fun(): any ...or this coming true; with `on`, it must hold at the event...
---@field at? number ...and the battle's clock must have reached this many seconds.
---@field count? integer It fires on the moment of this number, in place of the first.
---@field repeats? number It fires again, though no sooner than this many seconds after the last time.

local KEYS = { on = "table", when = "function", at = "number", count = "number", repeats = "number" }

---@param name string
---@return { seen: integer, fired: number?, held: boolean? }
local function tally(name)
  data.triggers = data.triggers or {}
  data.triggers[name] = data.triggers[name] or { seen = 0 }
  return data.triggers[name]
end

---@param trigger Trigger
---@return any
local function holds(trigger)
  return (not trigger.at or world.time() >= trigger.at) and (not trigger.when or trigger.when())
end

---@param name string
---@param trigger Trigger
---@param event Event?
local function notice(name, trigger, event)
  local own = tally(name)
  own.seen = own.seen + 1
  local resting = own.fired and world.time() < own.fired + (trigger.repeats or math.huge)
  if resting or own.seen < (trigger.count or 1) then return end
  own.fired = world.time()
  log("trigger: " .. name)
  cue.play(trigger, false, event)
end

---@param name string
---@param trigger Trigger
local function poll(name, trigger)
  local own = tally(name)
  if own.fired and not trigger.repeats then return end
  local held = own.held
  own.held = holds(trigger) and true or nil
  if own.held and not held then notice(name, trigger) end
end

---Call it at the top level.
---@param name string
---@param trigger Trigger
return function(name, trigger)
  if type(name) ~= "string" or type(trigger) ~= "table" then
    error('write trigger("name", { on = ..., run = ... })', 2)
  end
  local mistake = cue.mistake(("the trigger %q"):format(name), trigger, KEYS)
  if mistake then error(mistake, 2) end
  if trigger.on then
    cue.listen(trigger.on, function(event)
      if holds(trigger) then notice(name, trigger, event) end
    end)
  elseif trigger.when or trigger.at then
    events.on("tick", function() poll(name, trigger) end)
  else
    error(("the trigger %q needs `on`, `when` or `at`"):format(name), 2)
  end
end
