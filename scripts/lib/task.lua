--!library
-- Functions that wait, so that a story reads from top to bottom. See docs/missions.md.
--
-- A task is a coroutine, and a timer or a handler wakes it, so one that is asleep costs nothing.
local close, create, isyieldable, resume, running, status, yield =
  coroutine.close, coroutine.create, coroutine.isyieldable, coroutine.resume, coroutine.running, coroutine.status,
  coroutine.yield

local TICKS_PER_SECOND <const> = 60
local MAX_CHOICES <const> = 9
local ASK_AGAIN_SECONDS <const> = 0.5

---@class Task.Run: function A task that has begun. Calling it wakes it, so it is its own timer and handler.
---@field coroutine thread? Missing once an edit has removed the task.
---@field timer integer?
---@field handler integer?
---@field children thread[]? Those of the `first` or `all` that it is in.
---@field parent Task.Run?
---@field on_end? fun(ok: boolean, ...: any) Tells its parent.
---@field is_cancelled boolean?

---@type table<thread, Task.Run>
local runs = {}

local task = {}
local is_in_play = false

---@type fun(run: Task.Run, ...: any)
local wake
---@type fun(co: thread): boolean
local cancel

---Stops waiting for whatever it was waiting for.
---@param run Task.Run
local function release(run)
  local children = run.children
  if run.timer then timer.cancel(run.timer) end
  if run.handler then events.off(run.handler) end
  run.timer, run.handler, run.children = nil, nil, nil
  if not children then return end
  for _, child in ipairs(children) do
    if runs[child] then runs[child].on_end = nil end
    cancel(child)
  end
end

---Ends a task that is not running, and closes its variables.
---@param run Task.Run
---@param ok boolean
---@param ... any its results, or its error
local function finish(run, ok, ...)
  local co, on_end = assert(run.coroutine), run.on_end
  runs[co] = nil
  release(run)
  local is_clean, problem = close(co)
  if on_end then
    if is_clean then on_end(ok, ...) else on_end(false, problem) end
  elseif not (ok and is_clean) then
    error(is_clean and ... or problem, 0)
  end
end

---@param run Task.Run
---@param ok boolean
---@param ... any
local function settle(run, ok, ...)
  if not ok or status(run.coroutine) == "dead" then
    finish(run, ok, ...)
  elseif run.is_cancelled then
    finish(run, true)
  elseif not (run.timer or run.handler or run.children) then
    run.timer = timer.after(0, run) -- It has called coroutine.yield itself.
  end
end

---One that is running, or has resumed another, is only marked.
---@param co thread
---@return boolean
function cancel(co)
  local run, state = runs[co], status(co)
  if state == "suspended" then
    finish(run or { coroutine = co }, true)
  elseif run and state ~= "dead" then
    run.is_cancelled = true
  else
    return false
  end
  return true
end

---@param run Task.Run
---@param ... any what its wait returns
function wake(run, ...)
  release(run)
  local root = run
  while root.parent do root = root.parent --[[@as Task.Run]] end
  if not root.coroutine then
    release(root)
  elseif status(run.coroutine) == "dead" then
    runs[run.coroutine] = nil
  else
    settle(run, resume(run.coroutine, ...))
  end
end

local Run = { __call = wake }

---@param co thread
---@param ... any
local function begin(co, ...)
  if runs[co] or status(co) == "dead" then return end
  runs[co] = setmetatable({ coroutine = co }, Run)
  wake(runs[co], ...)
end

---@param name string
---@param position integer
---@param expected string
---@param value any
local function expect(name, position, expected, value)
  if type(value) == expected and value == value then return end
  local got = value ~= value and "nan" or type(value)
  error(("bad argument #%d to 'task.%s' (%s expected, got %s)"):format(position, name, expected, got))
end

---The task that is about to wait.
---@param name string
---@return Task.Run
local function current(name)
  local co, is_main = running()
  local run = runs[co]
  if is_main then
    error(("task.%s can wait only in a task; start one with task.spawn(function() ... end)"):format(name))
  elseif not run then
    error(("task.%s cannot wait in a coroutine that is not a task, or in a task that is being closed"):format(name))
  elseif not isyieldable() then
    error(("task.%s cannot wait in a function that table.sort, gsub or the like has called"):format(name))
  end
  return run
end

---The tick, as `os.clock` counts them.
---@param seconds number? from now
---@return number
local function tick_in(seconds)
  return seconds and ((os.clock() + seconds) * TICKS_PER_SECOND + 0.5) // 1 or math.huge
end

---Runs `fn(...)` at once, until it first waits. At the top level, it begins just after `on_start`.
---@param fn function
---@param ... any
---@return thread handle
function task.spawn(fn, ...)
  expect("spawn", 1, "function", fn)
  local co = create(fn)
  is_in_play = is_in_play or pcall(world.tick) -- The top level cannot ask about the world.
  if is_in_play then
    begin(co, ...)
    return co
  end
  local arguments = table.pack(...)
  events.on("start", function() begin(co, table.unpack(arguments, 1, arguments.n)) end)
  -- This begins one that an edit has added. It also names the task, so that a save finds it again after an edit.
  timer.after(0, begin, co, ...)
  return co
end

---Ends a task, and closes its `<close>` variables. One that has spawned the caller ends when it next waits.
---@param handle thread?
---@return boolean cancelled false if it had ended
function task.cancel(handle)
  if handle == nil then return false end
  expect("cancel", 1, "thread", handle)
  local had_one = cancel(handle)
  local own = runs[running()]
  if own and own.is_cancelled and isyieldable() then yield() end
  return had_one
end

---Waits until the tick nearest to `seconds` from now, and at least until the next.
---@param seconds? number
function task.wait(seconds)
  if seconds ~= nil then expect("wait", 1, "number", seconds) end
  local run = current("wait")
  run.timer = timer.after(seconds or 0, run)
  yield()
end

---Asks `fn` now and on each tick, until it returns something, and returns that; or nil after `seconds`.
---@generic T
---@param fn fun(): T
---@param seconds? number
---@return T?
function task.till(fn, seconds)
  expect("till", 1, "function", fn)
  if seconds ~= nil then expect("till", 2, "number", seconds) end
  current("till")
  local deadline = tick_in(seconds)
  while true do
    local found = fn()
    if found then return found end
    if tick_in(0) >= deadline then return nil end
    task.wait()
  end
end

---Waits for an event whose fields equal all those of the filter, and returns it; or nil after `seconds`.
---@param kind string
---@param filter? table|number
---@param seconds? number
---@return Event?
function task.event(kind, filter, seconds)
  if type(filter) == "number" and seconds == nil then filter, seconds = nil, filter end
  expect("event", 1, "string", kind)
  if filter ~= nil then expect("event", 2, "table", filter) end
  if seconds ~= nil then expect("event", 3, "number", seconds) end
  local run = current("event")
  run.handler = events.on(kind, filter --[[@as table?]], run)
  run.timer = seconds and timer.after(seconds, run)
  return (yield())
end

local Question = { __close = function(question) mission.ask(question.text) end }

---@return boolean
local function is_anyone_asked()
  for _, question in ipairs(world.story().questions) do
    if not question.slot then return true end
  end
  return false
end

---Asks anyone a question, whose name is its text, and returns the number of the answer; or nil after `seconds`.
---If another question takes its place, it comes back once that is settled.
---@param text string
---@param choices string[]
---@param seconds? number
---@return integer?
function task.ask(text, choices, seconds)
  expect("ask", 1, "string", text)
  expect("ask", 2, "table", choices)
  if seconds ~= nil then expect("ask", 3, "number", seconds) end
  current("ask")
  if not mission then error("task.ask is for a mission's script; an AI cannot ask") end
  if #choices == 0 or #choices > MAX_CHOICES then error(("task.ask needs 1 to %d choices"):format(MAX_CHOICES)) end
  local deadline = tick_in(seconds)
  local is_asked, reason = mission.ask(text, text, choices)
  if not is_asked then error("the question was refused: " .. tostring(reason)) end
  local _ <close> = setmetatable({ text = text }, Question)
  while true do
    local left = (deadline - tick_in(0)) / TICKS_PER_SECOND
    local event = task.event("answered", { name = text }, math.min(left, ASK_AGAIN_SECONDS))
    if event then return math.tointeger(event.amount) end
    if tick_in(0) >= deadline then return nil end
    if not is_anyone_asked() then mission.ask(text, text, choices) end
  end
end

---Runs each function as a task, in order, until `wanted` of them have ended or one fails. The rest are cancelled.
---@param name string
---@param wanted integer
---@param fns table as `table.pack` makes
---@return table<integer, table> results of each that ended, packed
local function race(name, wanted, fns)
  for position = 1, fns.n do expect(name, position, "function", fns[position]) end
  local run, children, results, failure = current(name), {}, {}, nil
  run.children = children
  for position = 1, fns.n do
    if wanted == 0 then break end
    local co = create(fns[position])
    ---@param ok boolean
    ---@param ... any
    local function on_end(ok, ...)
      if ok then results[position], wanted = table.pack(...), wanted - 1 else failure, wanted = { ... }, 0 end
      if wanted == 0 and run.coroutine and status(run.coroutine) == "suspended" then wake(run) end
    end
    children[position] = co
    runs[co] = setmetatable({ coroutine = co, parent = run, on_end = on_end }, Run)
    wake(runs[co])
  end
  if wanted > 0 then yield() else release(run) end
  if failure then error(failure[1], 0) end
  return results
end

---Runs the functions as tasks until one ends, and cancels the rest. Returns its position, and then its results.
---@param ... function
---@return integer position
---@return any ...
function task.first(...)
  expect("first", 1, "function", (...))
  local position, results = next(race("first", 1, table.pack(...)))
  ---@cast position integer
  ---@cast results table
  return position, table.unpack(results, 1, results.n)
end

---Runs the functions as tasks until all have ended. Returns the first result of each.
---@param ... function
---@return any ...
function task.all(...)
  local count = select("#", ...)
  local results = race("all", count, table.pack(...))
  for position = 1, count do results[position] = results[position][1] end
  return table.unpack(results, 1, count)
end

return task
