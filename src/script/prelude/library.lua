-- Fits the standard library to a battle, and installs the game's API.
--
-- The prelude's state is saved like any script's, by name. Its locals, its roots and the order of its functions are
-- therefore part of the record format.
-- luacheck: ignore 121 122, globals data log
---@diagnostic disable: duplicate-set-field, lowercase-global
local native = ...

next, pairs = native.next, native.pairs
debug = { getinfo = native.getinfo, getmetatable = native.getmetatable, traceback = native.traceback }

local error, getmetatable, pairs, select, tostring, type = error, getmetatable, pairs, select, tostring, type
local concat, find, sub, tointeger = table.concat, string.find, string.sub, math.tointeger
local random, randomseed = math.random, math.randomseed
local emit, now = native.emit, native.now

local TICKS_PER_SECOND <const> = 60

-- Everything that a script can get hold of must have a name, also what no global reaches.
local roots = native.roots
roots._G = _G
roots["$strings"] = getmetatable("")
roots["$next"], roots["$ipairs"] = next, ipairs({})
roots["$codes"], roots["$lax_codes"] = utf8.codes(""), utf8.codes("", true)

---Gives each built-in function in a table its age, and one name for error messages.
---@param prefix string
---@param functions table
local function enrol(prefix, functions)
  for name, fn in pairs(functions) do
    if native.enrol(fn) then native.names[prefix .. name] = fn end
  end
end

enrol("", _G)
for _, name in ipairs { "debug", "math", "string", "table", "utf8" } do enrol(name .. ".", _G[name]) end
enrol("", roots["$strings"])
enrol("", roots)

---Writes its arguments to the battle's log.
---@param ... any
function log(...)
  local words = { ... }
  for i = 1, select("#", ...) do words[i] = tostring(words[i]) end
  emit(concat(words, " "))
end

print, data = log, {}

local warning = false

---@param message string
---@param ... string
function warn(message, ...)
  if type(message) ~= "string" then error("bad argument #1 to 'warn' (string expected)") end
  if ... == nil and sub(message, 1, 1) == "@" then
    warning = message == "@on" or warning and message ~= "@off"
  elseif warning then
    emit("Lua warning: " .. concat { message, ... })
  end
end

-- The collector runs as it likes, and nothing about it may show.
local COLLECTOR_ANSWERS = {
  collect = 0, stop = 0, restart = 0, count = 0.0, step = true, isrunning = true,
  setpause = 200, setstepmul = 100, incremental = "incremental", generational = "incremental",
}

---@param option? string
---@return any
function collectgarbage(option)
  return COLLECTOR_ANSWERS[option or "collect"]
    or error("bad argument #1 to 'collectgarbage' (invalid option '" .. tostring(option) .. "')")
end

---Without arguments, stock Lua would seed from the clock.
---@param ... integer
---@return integer?, integer?
function math.randomseed(...)
  if select("#", ...) > 0 then return randomseed(...) end
  return randomseed(random(0), random(0))
end

---@param position integer
---@param value any
---@return string
local function gmatch_argument(position, value)
  if type(value) == "string" or type(value) == "number" then return sub(value, 1) end
  error("bad argument #" .. position .. " to 'gmatch' (string expected, got " .. type(value) .. ")")
end

---Written in Lua, so that an iterator stopped half-way can be saved.
---@param subject string
---@param pattern string
---@param init? integer
---@return fun(): string?, ...
function string.gmatch(subject, pattern, init)
  subject, pattern = gmatch_argument(1, subject), gmatch_argument(2, pattern)
  if sub(pattern, 1, 1) == "^" then pattern = "%" .. pattern end
  local position = tointeger(init or 1) or error("bad argument #3 to 'gmatch' (integer expected)")
  local last_end

  ---@param first integer?
  ---@param last integer?
  ---@param ... any captures
  ---@return any ...
  local function found(first, last, ...)
    if not first then return end
    if last == last_end then return found(find(subject, pattern, first + 1)) end
    position, last_end = last + 1, last
    if ... then return ... end
    return sub(subject, first, last)
  end

  return function() return found(find(subject, pattern, position)) end
end

---Libraries often take a function that they never call, so it is the call that fails.
---@param library table
---@param prefix string
---@param names string[]
---@param advice string
---@return table library
local function leave_out(library, prefix, names, advice)
  for _, name in ipairs(names) do
    library[name] = function() error(prefix .. name .. " is not available: " .. advice) end
  end
  return library
end

local NO_FILES <const> = "scripts cannot use files; write with log(), keep state in variables, read data with require"

leave_out(_G, "", { "dofile", "loadfile" }, "use require")
leave_out(string, "string.", { "dump" }, "there is no bytecode; keep the function itself, which is saved")

coroutine = leave_out({}, "coroutine.", { "close", "create", "resume", "status", "wrap", "yield" },
  'a paused coroutine cannot be saved; wait with timer.after, events.on or require "sequence"')
coroutine.isyieldable = function() return false end
coroutine.running = function() return nil, true end

io = leave_out({}, "io.", {
  "close", "flush", "input", "lines", "open", "output", "popen", "read", "tmpfile", "type", "write",
}, NO_FILES)
for _, stream in ipairs { "stdin", "stdout", "stderr" } do
  io[stream] = leave_out({}, "io." .. stream .. ":", { "flush", "lines", "read", "setvbuf", "write" }, NO_FILES)
end

leave_out(debug, "debug.", {
  "debug", "getlocal", "getregistry", "getupvalue", "getuservalue", "sethook", "setlocal", "setmetatable", "setupvalue",
  "setuservalue", "upvalueid", "upvaluejoin",
}, "use debug.traceback, log() or `redoubt state`")
debug.gethook = function() return "external hook" end

local NO_CALENDAR <const> = "a replay has no calendar; use os.clock() or world.tick() for the battle's time"

os = leave_out({}, "os.", { "remove", "rename", "tmpname" }, NO_FILES)
leave_out(os, "os.", { "date" }, NO_CALENDAR)
leave_out(os, "os.", { "execute", "getenv", "setlocale" }, "scripts cannot reach the system; use mission.options")
leave_out(os, "os.", { "exit" }, "end the battle with mission.win or mission.lose, or this script with error()")

---@return number seconds of battle
function os.clock() return now() / TICKS_PER_SECOND end

---@param date? table
---@return integer seconds of battle
function os.time(date)
  if date ~= nil then error("os.time takes no date: " .. NO_CALENDAR) end
  return now() // TICKS_PER_SECOND
end

---@param later number
---@param earlier number
---@return number
function os.difftime(later, earlier) return later - earlier + 0.0 end

for _, name in ipairs { "coroutine", "debug", "io", "math", "os", "string", "table", "utf8" } do
  roots[name] = _G[name]
end

local guarded = {}

---Makes every function in and under a table of the API raise its errors as strings.
---@param namespace table
---@param path string
local function guard(namespace, path)
  if guarded[namespace] then return end
  guarded[namespace] = true
  for key, value in pairs(namespace) do
    if type(value) == "function" then
      namespace[key] = native.guard(value, path .. "." .. key, native.word_error)
    elseif type(value) == "table" then
      guard(value, type(key) == "string" and path .. "." .. key or path)
    end
  end
  if type(getmetatable(namespace)) == "table" then guard(getmetatable(namespace), path) end
end

for name, namespace in pairs(native.api) do
  guard(namespace, name)
  _G[name], roots[name] = namespace, namespace
end
