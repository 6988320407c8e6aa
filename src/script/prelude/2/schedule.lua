-- Timers, event handlers, and the callbacks through which the game runs a script.
-- luacheck: globals timer events
---@diagnostic disable: duplicate-set-field, lowercase-global
local native = ...

local error, getmetatable, next, rawget, select, type = error, getmetatable, next, rawget, select, type
local floor, pack, unpack = math.floor, table.pack, table.unpack
local now, renumbered, unknown_kind = native.now, native.renumbered, native.unknown_kind
local globals = _G

local TICKS_PER_SECOND <const> = 60
local LONGEST_WAIT_TICKS <const> = 1 << 40

-- Handles count up, so `next` gives timers and handlers in order of creation. The top level's timers, its handlers and
-- all that play makes each have a range of their own, so that an edit to one does not renumber the others.
local last_top_level = { timer = 0, handler = 500000 }
local BEFORE_PLAY <const> = 1000000
local last_handle, started = BEFORE_PLAY, false

-- After an edit, the top level's keep the handles that they had, which may be in another order than their creation.
local created, place_of = {}, {}
local next_created = next

local agenda = {}   -- due tick -> handle -> timer
local due_of = {}   -- handle -> due tick
local waiting = {}  -- handle -> timer made at the top level, until the script starts
local handlers = {} -- kind -> handle -> handler

for _, kind in ipairs(native.event_kinds) do handlers[kind] = {} end
native.roots["$timers"], native.roots["$waiting"], native.roots["$handlers"] = agenda, waiting, handlers

---@param entries table by handle
---@param handle integer?
---@return integer?, table?
local function next_renumbered(entries, handle)
  if handle and handle > BEFORE_PLAY then return next(entries, handle) end
  for place = (place_of[handle] or 0) + 1, #created do
    local entry = entries[created[place]]
    if entry then return created[place], entry end
  end
  return next(entries, BEFORE_PLAY)
end

---@param of "timer"|"handler"
---@return integer
local function new_handle(of)
  if started then
    last_handle = last_handle + 1
    return last_handle
  end
  last_top_level[of] = last_top_level[of] + 1
  local handle = renumbered(last_top_level[of])
  if handle ~= last_top_level[of] then next_created = next_renumbered end
  created[#created + 1], place_of[handle] = handle, #created + 1
  return handle
end

---@param name string
---@param position integer
---@param expected string
---@param value any
local function bad_argument(name, position, expected, value)
  error("bad argument #" .. position .. " to '" .. name .. "' (" .. expected .. " expected, got " .. type(value) .. ")")
end

---@param value any
---@return boolean
local function is_callable(value)
  local metatable = getmetatable(value)
  return type(value) == "function" or type(metatable) == "table" and rawget(metatable, "__call") ~= nil
end

---@param handle integer
---@param entry table
---@param due integer
local function schedule(handle, entry, due)
  local timers = agenda[due] or {}
  agenda[due], timers[handle], due_of[handle] = timers, entry, due
end

---@param name string
---@param repeats true?
---@param seconds number
---@param fn function
---@param ... any
---@return integer handle
local function add_timer(name, repeats, seconds, fn, ...)
  if type(seconds) ~= "number" then bad_argument(name, 1, "seconds", seconds) end
  if seconds ~= seconds then error("bad argument #1 to '" .. name .. "' (seconds expected, got nan)") end
  if not is_callable(fn) then bad_argument(name, 2, "function", fn) end
  local ticks = (seconds + 0.0) * TICKS_PER_SECOND + 0.5
  ticks = ticks < 1 and 1 or ticks > LONGEST_WAIT_TICKS and LONGEST_WAIT_TICKS or floor(ticks)

  local handle = new_handle("timer")
  local entry = { ticks = ticks, repeats = repeats, fn = fn, args = select("#", ...) > 0 and pack(...) or nil }
  if started then schedule(handle, entry, now() + ticks) else waiting[handle] = entry end
  return handle
end

timer = {}

---Calls `fn(...)` once, on the tick nearest to `seconds` from now, and no sooner than the next.
---@param seconds number
---@param fn function
---@param ... any
---@return integer handle
function timer.after(seconds, fn, ...) return add_timer("timer.after", nil, seconds, fn, ...) end

---Calls `fn(...)` every `seconds`, until it is cancelled.
---@param seconds number
---@param fn function
---@param ... any
---@return integer handle
function timer.every(seconds, fn, ...) return add_timer("timer.every", true, seconds, fn, ...) end

---@param handle integer?
---@return boolean cancelled false if there was no such timer left
function timer.cancel(handle)
  if handle == nil then return false end
  if type(handle) ~= "number" then bad_argument("timer.cancel", 1, "handle", handle) end
  if waiting[handle] then
    waiting[handle] = nil
    return true
  end
  local due = due_of[handle]
  if not due then return false end
  due_of[handle] = nil
  local timers = agenda[due] or {}
  timers[handle] = nil
  if next(timers) == nil then agenda[due] = nil end
  return true
end

---@param from integer the tick from which they count
local function start_waiting_timers(from)
  for handle, entry in next, waiting do
    waiting[handle] = nil
    schedule(handle, entry, from + entry.ticks)
  end
end

---@param tick integer
local function fire_timers(tick)
  local timers = agenda[tick]
  if not timers then return end
  for handle, entry in next_created, timers do
    -- A function is missing when an edit has removed it.
    local fn, args = entry.fn, entry.args
    if fn and entry.repeats then schedule(handle, entry, tick + entry.ticks) else due_of[handle] = nil end
    if fn and args then fn(unpack(args, 1, args.n)) elseif fn then fn() end
  end
  agenda[tick] = nil
end

events = {}

---Calls `fn(event)` for each event of a kind whose fields equal all those of the filter.
---@param kind string
---@param filter table|function|nil
---@param fn? function
---@return integer handle
function events.on(kind, filter, fn)
  if type(kind) ~= "string" then bad_argument("events.on", 1, "string", kind) end
  if not handlers[kind] then error(unknown_kind(kind)) end
  if fn == nil and (is_callable(filter) or type(filter) ~= "table") then
    if not is_callable(filter) then bad_argument("events.on", 2, "function", filter) end
    filter, fn = nil, filter --[[@as function]]
  end
  if filter ~= nil and type(filter) ~= "table" then bad_argument("events.on", 2, "table", filter) end
  if not is_callable(fn) then bad_argument("events.on", 3, "function", fn) end

  local handle, handler = new_handle("handler"), { fn = fn, filter = filter and {} }
  for field, value in next, filter or {} do handler.filter[field] = value end
  handlers[kind][handle] = handler
  return handle
end

---@param handle integer?
---@return boolean removed false if there was no such handler left
function events.off(handle)
  if handle == nil then return false end
  if type(handle) ~= "number" then bad_argument("events.off", 1, "handle", handle) end
  for _, of_kind in next, handlers do
    if of_kind[handle] then
      of_kind[handle] = nil
      return true
    end
  end
  return false
end

native.roots.timer, native.roots.events = timer, events

---@param filter table
---@param event any
---@return boolean
local function matches(filter, event)
  for field, value in next, filter do
    if type(event) ~= "table" or event[field] ~= value then return false end
  end
  return true
end

---A handler added meanwhile waits for the next event; one removed meanwhile is not called.
---@param kind string
---@param ... any the event
local function dispatch(kind, ...)
  local newest = last_handle
  for handle, handler in next_created, handlers[kind] do
    if handle > newest then return end
    local fn, filter = handler.fn, handler.filter
    if fn and (not filter or matches(filter, (...))) then fn(...) end
  end
end

---Calls a global such as `on_tick`, and then the handlers of its kind.
---@param name string
---@param kind string
---@param ... any
local function announce(name, kind, ...)
  local callback = rawget(globals, name)
  if callback then
    if type(callback) ~= "function" and not is_callable(callback) then
      error(name .. " must be a function, not a " .. type(callback))
    end
    callback(...)
  end
  dispatch(kind, ...)
end

native.roots["$deliver"] = dispatch

---@param tick integer
native.roots["$start"] = function(tick)
  started = true
  start_waiting_timers(tick)
  announce("on_start", "start")
end

---@param tick integer
native.roots["$tick"] = function(tick)
  start_waiting_timers(tick - 1) -- those that an edit has added
  fire_timers(tick)
  announce("on_tick", "tick", tick)
end

---@param result any
native.roots["$finish"] = function(result) announce("on_finish", "finish", result) end
