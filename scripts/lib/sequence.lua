-- A story as a list of named steps, which reads from top to bottom. See docs/missions.md.
--
-- Its place is kept in `data[name]` by the step's name, so a save keeps it when steps are added, moved or edited.
local cue = require "cue"

local TICKS_PER_SECOND <const> = 60

---@class Sequence.Step: Cue
---@field [1] string Its name.
---@field was? string The name that it had before an edit.
---@field objective? string An objective of the step's name, which is done when the step ends.
---@field hint? table|fun(): table What `mission.hint` takes, for as long as the step lasts.
---@field countdown? string Shows `wait` or `timeout` as a clock with this label.
---@field wait? number It lasts at least this many seconds...
---@field till? fun(): any ...and until this returns something...
---@field on? table ...and until an event such as `{ "built", what = "mine" }`...
---@field ask? string[] ...and until a player answers `{ question, choice, choice, ... }`.
---@field timeout? number It ends after this many seconds whatever it waits for, and its objective fails.
---@field after? fun(answer: integer?, late: boolean) Runs when it ends.
---@field next? string|fun(answer: integer?, late: boolean): string? The step to go on to, in place of the next.

local KEYS = {
  "string", was = "string", objective = "string", hint = "any", countdown = "string", wait = "number",
  till = "function", on = "table", ask = "table", timeout = "number", after = "function", next = "any",
}

-- The names of each sequence's steps, from which `redoubt check` tells those that were never reached.
local steps_of = {} -- luacheck: ignore 241

---@class Sequence
---@field name string
---@field steps Sequence.Step[]
---@field index table<string, integer>
local Sequence = {}
Sequence.__index = Sequence

---@param step Sequence.Step
---@return boolean
local function waits(step)
  return (step.wait or step.till or step.on or step.ask) ~= nil
end

---The name of the step that it is at, or nil before the start and after the end.
---@return string?
function Sequence:step()
  return data[self.name] and data[self.name].step
end

---The seconds that it has been at this step.
---@return number
function Sequence:elapsed()
  return (world.tick() - data[self.name].since) / TICKS_PER_SECOND
end

---@package
---@param name string
---@return Sequence.Step
function Sequence:find(name)
  return self.steps[self.index[name]]
    or error(("the sequence %q has no step %q; if it was renamed, give it was = %q"):format(self.name, name, name), 0)
end

---Takes down what the present step showed.
---@package
function Sequence:clear()
  local name = self:step()
  if not name then return end
  local step, story = self:find(name), world.story()
  if waits(step) and not step.seconds and story.message and story.message.text == step.say then mission.say() end
  if step.hint then mission.hint() end
  if step.countdown then mission.countdown() end
  if step.ask then mission.ask(name) end
end

---@param name string
---@param step Sequence.Step
local function ask(name, step)
  mission.ask(name, step.ask[1], { table.unpack(step.ask, 2) })
end

---Whether a question for anyone would take the place of one that is open.
---@return boolean
local function is_anyone_asked()
  local story = world.story()
  if not story.questions then return story.question ~= nil end
  for _, question in ipairs(story.questions) do
    if not question.slot then return true end
  end
  return false
end

---Leaves the present step for another, or with no name, ends the sequence.
---@param name string?
function Sequence:go(name)
  local step, place = name and self:find(name), { step = name, since = world.tick() }
  self:clear()
  data[self.name] = place
  if not (name and step) then return end
  log(self.name .. ": " .. name)
  if step.objective then mission.objective(name, step.objective) end
  if step.countdown then mission.countdown(step.timeout or step.wait, step.countdown) end
  if step.ask then ask(name, step) end
  cue.play(step, waits(step))
  local hint = data[self.name] == place and step.hint
  if hint then mission.hint(type(hint) == "function" and hint() or hint --[[@as table]]) end
end

---Ends the present step if it is due.
---@package
---@return boolean ended
function Sequence:advance()
  local place = data[self.name]
  local step, elapsed = self:find(place.step), self:elapsed()
  if waits(step) and elapsed == 0 then return false end
  local late = not (
    (place.heard or not step.on) and (place.answer or not step.ask) and elapsed >= (step.wait or 0)
    and (not step.till or step.till())
  )
  if late and elapsed < (step.timeout or math.huge) then
    -- Another question may have taken its place, and since been settled.
    if step.ask and not place.answer and not is_anyone_asked() then ask(place.step, step) end
    return false
  end
  if step.objective and world.objective(place.step) == "open" then
    local settle = late and mission.fail or mission.complete
    settle(place.step)
  end
  if step.after then step.after(place.answer, late) end
  local chosen = step.next
  if type(chosen) == "function" then chosen = chosen(place.answer, late) end
  local following = self.steps[self.index[place.step] + 1]
  if data[self.name] == place and not world.result() then self:go(chosen or following and following[1]) end
  return true
end

---Steps that wait for nothing follow each other within one tick, though a ring of them is gone round only once.
---@package
function Sequence:update()
  if not data[self.name] then self:go(self.steps[1][1]) end
  for _ = 1, #self.steps do
    if not self:step() or world.result() or not self:advance() then return end
  end
end

---@package
---@param step Sequence.Step
function Sequence:listen(step)
  ---@return boolean
  local function is_present()
    return self.steps[self.index[self:step()]] == step
  end
  if step.on then
    cue.listen(step.on, function()
      if is_present() then data[self.name].heard = true end
    end)
  end
  if step.ask then
    events.on("answered", function(event)
      if not (is_present() and event.name == self:step()) then return end
      data[self.name].answer = event.amount
      mission.ask(event.name) -- It has been asked again if the answer took a tick to arrive.
    end)
  end
end

---@param owner string
---@param step Sequence.Step
---@return string? mistake
local function mistake_in(owner, step)
  if step.countdown and not (step.wait or step.timeout) then
    return owner .. ": `countdown` needs `wait` or `timeout`"
  elseif step.timeout and not (step.till or step.on or step.ask) then
    return owner .. ": `timeout` needs `till`, `on` or `ask`; for a pause, use `wait`"
  end
  return cue.mistake(owner, step, KEYS)
end

---Call it at the top level. The first step begins with the battle.
---@param name string
---@param steps Sequence.Step[]
---@return Sequence
return function(name, steps)
  if type(name) ~= "string" or type(steps) ~= "table" or #steps == 0 then
    error('write sequence("name", { { "first step", ... }, ... })', 2)
  end
  local self = setmetatable({ name = name, steps = steps, index = {} }, Sequence)
  steps_of[name] = {}
  for index, step in ipairs(steps) do
    local own = type(step) == "table" and step[1]
    if type(own) ~= "string" or self.index[own] then error(("step %d needs a name of its own"):format(index), 2) end
    local mistake = mistake_in(("the step %q"):format(own), step)
    if mistake then error(mistake, 2) end
    self.index[own], self.index[step.was or own] = index, index
    steps_of[name][index] = own
    self:listen(step)
  end
  for _, step in ipairs(steps) do
    if type(step.next) == "string" and not self.index[step.next] then
      error(("the step %q goes on to %q, which is not a step"):format(step[1], step.next), 2)
    end
  end
  events.on("start", function() self:update() end)
  events.on("tick", function() self:update() end)
  return self
end
