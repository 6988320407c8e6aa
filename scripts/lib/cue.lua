-- What a step of a sequence or a trigger can show and do. See docs/missions.md.
local cue = {}

---@class Cue
---@field say? string A line of dialogue.
---@field speaker? string Who says it.
---@field portrait? string Their picture, in the art folder.
---@field seconds? number How long it shows.
---@field camera? Place Moves the camera there...
---@field width? number ...to show this many metres across.
---@field complete? string Ticks off an objective, if it is still open.
---@field fail? string Crosses one out, if it is still open.
---@field run? function
---@field win? string Wins the battle, for this reason.
---@field lose? string Loses it.

local KEYS = {
  say = "string", speaker = "string", portrait = "string", seconds = "number", camera = "any", width = "number",
  complete = "string", fail = "string", run = "function", win = "string", lose = "string",
}

---A misspelt key would otherwise do nothing, in silence.
---@param owner string how an error names the table
---@param fields table
---@param keys table<any, string> its own keys, with their types, besides those of a cue
---@return string? mistake
function cue.mistake(owner, fields, keys)
  for key, value in pairs(fields) do
    local wanted = keys[key] or KEYS[key]
    if not wanted then
      local names = {}
      for _, list in ipairs { keys, KEYS } do
        for name in pairs(list) do names[#names + 1] = type(name) == "string" and name or nil end
      end
      return ("%s has no key %q; choose from %s"):format(owner, tostring(key), table.concat(names, ", "))
    elseif wanted ~= "any" and type(value) ~= wanted then
      return ("%s: `%s` must be a %s, not a %s"):format(owner, key, wanted, type(value))
    end
  end
end

---Registers a handler for `{ kind, field = value, ... }`.
---@param on table
---@param handler fun(event: Event)
function cue.listen(on, handler)
  local filter = {}
  for field, value in pairs(on) do
    if field ~= 1 then filter[field] = value end
  end
  events.on(on[1], filter, handler)
end

---@param objective string?
---@param settle fun(objective: string)
local function settle_if_open(objective, settle)
  if not objective then return end
  local progress = world.objective(objective)
  if progress ~= "done" and progress ~= "failed" then settle(objective) end
end

---@param text string
---@return number
function cue.reading_seconds(text)
  return 3 + #text / 15
end

---@param fields Cue
---@param stays boolean whether its words stay until they are cleared, or go once they can have been read
---@param ... any passed to `run`
function cue.play(fields, stays, ...)
  if fields.say then
    local seconds = fields.seconds or not stays and cue.reading_seconds(fields.say) or nil
    mission.say(fields.say, { speaker = fields.speaker, portrait = fields.portrait, seconds = seconds })
  end
  if fields.camera then mission.camera(fields.camera, fields.width) end
  settle_if_open(fields.complete, mission.complete)
  settle_if_open(fields.fail, mission.fail)
  if fields.run then fields.run(...) end
  if fields.win then mission.win(mission.team, fields.win) end
  if fields.lose then mission.lose(fields.lose) end
end

return cue
