-- Works through the blueprint. It waits at a step until it can pay, and sets aside one that fails, to try again later.
local blueprint = require "ai.blueprint"
local catalog = require "ai.catalog"
local hands = require "ai.hands"
local purse = require "ai.purse"
local steps = require "ai.steps"
local wreckage = require "ai.wreckage"

---A step that is to be done again, or that was set aside.
---@class Job
---@field step integer
---@field device string?
---@field due number the time before which it is left alone
---@field tries integer

---A step that keeps failing is tried this seldom.
local LONGEST_WAIT <const> = 40
local TRIES_A_TURN <const> = 5
---The most struts that are built in one go to make new joints rigid.
local LONGEST_RUN <const> = 8

local build = {
  jobs = {}, ---@type Job[] in order of step
  next = 1,       -- the first step that has never been tried
  shaken = false, -- something has been destroyed, and is not among the jobs yet
  lacks = nil, ---@type string? the tech that a step last needed and the fort did not have
}

---@param number integer
---@param device string?
---@param delay number seconds
---@return Job
function build.reopen(number, device, delay)
  local job, index = { step = number, device = device, due = world.time() + delay, tries = 0 }, #build.jobs + 1
  while index > 1 and build.jobs[index - 1].step > number do index = index - 1 end
  table.insert(build.jobs, index, job)
  blueprint.made[number] = false
  return job
end

---Whether every step has been tried, and none is due to be tried again for the first time.
---@return boolean
function build.is_idle()
  local now = world.time()
  for _, job in ipairs(build.jobs) do
    if job.tries == 0 and job.due <= now then return false end
  end
  return build.next > blueprint.length
end

---@return Step? step the first that has never been tried, and is not done already
local function fresh_step()
  for _ = 1, 200 do
    if build.next > blueprint.length then return nil end
    local step = not blueprint.made[build.next] and blueprint.step(build.next)
    if step and not step.joint then return step end
    blueprint.made[build.next] = blueprint.made[build.next] or false
    build.next = build.next + 1
  end
end

---Struts come before devices, as they are cheap and hold the devices up.
---@return integer? index
local function job_due()
  local now, device = world.time(), nil
  for index, job in ipairs(build.jobs) do
    if job.due <= now and not job.device then return index end
    device = device or job.due <= now and index or nil
  end
  return device
end

---@param number integer
---@return integer? index the first strut among the jobs after that step, whether or not it is due
local function strut_job_after(number)
  for index, job in ipairs(build.jobs) do
    if job.step > number and not job.device then return index end
  end
end

---Brings forward the job that would unlock a device, if its tech has been lost.
---@param kind string
---@return boolean coming the tech is being built
local function call_for_tech(kind)
  local needs = catalog.of(kind).needs --[[@as string]]
  if catalog.owned(needs) > 0 then return true end
  build.lacks = needs
  for _, job in ipairs(build.jobs) do
    if job.device == needs then job.due, build.lacks = job.due == math.huge and 0 or job.due, nil end
  end
  return false
end

---@param step Step
---@param reason string?
---@return boolean
local function is_worth_waiting(step, reason)
  if reason == "no_tech" then return call_for_tech(step.device) and not purse.is_full() end
  return reason == "no_metal" or reason == "no_energy" or reason == "wrecked" or build.shaken
end

---Does a job, or else the fresh step.
---@param index integer? of the job
---@param step Step
---@param bracing boolean
---@return "done"|"waiting"|"failed" result
---@return integer needed as `steps.strut` says
local function attempt(index, step, bracing)
  local number = index and build.jobs[index].step or build.next
  local id, reason, needed
  if step.strut then id, reason, needed = steps.strut(step, bracing) else id, reason = steps.device(step) end
  data.goal = ("%s %s, step %d of %d"):format(index and "rebuild" or "build", step.strut or step.device, number,
    blueprint.length)
  if not id then hands.stuck(data.goal, reason) end
  if not id and is_worth_waiting(step, reason) then return "waiting", 0 end
  if not index then build.next = number + 1 end
  if id then
    blueprint.made[number] = id
    if index then table.remove(build.jobs, index) end
    return "done", needed or 0
  end
  local job = index and build.jobs[index] or build.reopen(number, step.device, 0)
  job.tries = math.min(job.tries + 1, 9)
  job.due = world.time() + (reason == "no_tech" and 4 or math.min(1 << job.tries, LONGEST_WAIT))
  return "failed", 0
end

---Goes straight on with the struts that follow a new joint, as a player does in pulling out a box.
---@param number integer the step that made the joint
local function brace(number)
  local needed = 1
  for _ = 1, LONGEST_RUN do
    local index = strut_job_after(number)
    local step = index and blueprint.step(build.jobs[index].step) or fresh_step()
    if needed <= 0 or not (step and step.strut) then return end
    number = index and build.jobs[index].step or build.next
    local result, more = attempt(index, step, true)
    if result == "waiting" then return end
    needed = needed + more
  end
end

---@type Duty
function build.act()
  if wreckage.clear() then return 0 end
  for _ = 1, TRIES_A_TURN do
    local index = job_due()
    local step = index and blueprint.step(build.jobs[index].step) or fresh_step()
    if not step then return 1 end
    local number = index and build.jobs[index].step or build.next
    local result, needed = attempt(index, step, false)
    if needed > 0 then brace(number) end
    if result ~= "failed" then return result == "done" and 0 or 0.75 end
  end
  return 0
end

return build
