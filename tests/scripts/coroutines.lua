-- Waits at every kind of place where Lua can yield. It needs only `log`, so stock Lua can run it too.
---@diagnostic disable
local yield = coroutine.yield

local function closer(name)
  return setmetatable({}, { __close = function(_, problem) log("closed", name, problem, yield(name)) end })
end

local function quiet_closer(name)
  return setmetatable({}, { __close = function(_, problem) log("closed", name, problem) end })
end

local Waiter = {}
for _, event in ipairs {
  "add", "sub", "mul", "div", "mod", "pow", "idiv", "band", "bor", "bxor", "shl", "shr", "unm", "bnot", "len", "concat",
  "index", "call",
} do
  Waiter["__" .. event] = function() return yield(event) end
end
function Waiter.__newindex(_, key, value) log("set", key, value, yield("newindex")) end
function Waiter.__eq() return yield("eq") % 2 == 0 end
function Waiter.__lt() return yield("lt") % 2 == 0 end
local waiter, other = setmetatable({}, Waiter), setmetatable({}, Waiter)

local primed_count, bump
local primed = coroutine.wrap(function(count)
  local _ <close> = quiet_closer "primed"
  bump = function() count = count + 100 end
  while count < 500 do
    primed_count = count
    count = count + yield(count)
  end
  return "spent"
end)
primed(1)

local cases = {
  function()
    local a, b = yield(1, 2, 3)
    return yield(a, b)
  end,
  function(...)
    local function pass(first, ...) return first, yield(...), ... end
    log(select("#", ...), pass("a", nil, "c", nil))
    log(pass())
    return ...
  end,
  function()
    log(pcall(yield, "direct"))
    log(pcall(pcall, function() error({ yield "in two" }, 0) end) == true)
    log(xpcall(function(word) error(word .. yield "in xpcall") end, function(problem) return problem .. "!" end, "at "))
    log(xpcall(function()
      pcall(yield, "inner")
      return (nil)[yield "outer"]
    end, function() return "handled" end))
  end,
  function()
    local n = 3
    log(waiter + 1, 2 - waiter, waiter * 2.5, waiter / n, n % waiter, waiter ^ other, waiter // 7)
    log(waiter & 1, waiter | n, 1 ~ waiter, waiter << 2, 2 >> waiter, -waiter, ~waiter, #waiter)
  end,
  function()
    log(waiter == other, waiter ~= other, waiter < other, waiter > 1, waiter < 2.0, 7 > waiter)
    for _ = 1, 2 do log(waiter <= other, waiter >= 1, waiter <= 1) end
    log("a" .. "b" .. waiter .. "c" .. 1 .. other .. "d" .. "e")
  end,
  function()
    local key, kept = "k", "unset"
    log(kept)
    waiter.name, waiter[1], waiter[key], kept = 1, 2, 3, waiter.last
    log(waiter.name, waiter[1], waiter[key], kept, waiter(1, 2))
    local object = setmetatable({}, { __index = function(_, name)
      yield("method " .. name)
      return function(self, word) return getmetatable(self) ~= nil, word end
    end })
    log(object:greet(yield "argument"))
    local code = load("missing = absent; return absent", "=text", "t", waiter)
    log(code())
  end,
  function()
    local function count(limit, last) return last < limit and last + 1 or nil, yield("step") end
    for index, tick in count, 2, 0, closer "loop" do log(index, tick) end
    for tick in yield, "state", "control", closer "broken loop" do
      if tick then break end
    end
    local odd = setmetatable({}, { __pairs = function() return next, { [yield "pairs"] = true } end })
    for key in pairs(odd) do log(key) end
    for word in ("a b"):gmatch "%a" do yield(word) end
    for i = 1.5, 2.5 do
      for j = 10, 8, -2 do yield(i, j) end
    end
  end,
  function(...)
    do
      local _ <close>, between = closer "first", 5
      local _ <close> = closer "second"
      yield(between)
    end
    local function leave(...)
      local _ <close> = closer "return"
      local _ <close> = closer "return again"
      return "kept", ...
    end
    log(leave(1, nil, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12))
    local turns = 0
    ::again::
    local _ <close> = closer "goto"
    turns = turns + 1
    for _ = 1, 2 do
      if turns == 1 then goto again end
    end
    return ...
  end,
  function()
    log(pcall(function()
      local _ <close> = closer "outer"
      local _ <close> = setmetatable({}, { __close = function(_, problem) error(problem .. yield "failing", 0) end })
      local function deeper()
        local _ <close> = closer "inner"
        error("thrown at ", 0)
      end
      deeper()
    end))
    log(xpcall(function()
      local _ <close> = closer "handled"
      error "plain"
    end, string.upper))
  end,
  function()
    local list = { 1, yield "item", [yield "key"] = yield "value", { yield "nested" }, waiter.field, yield "rest" }
    log(list[1], list[2], list[3][1], list[4], list[5])
  end,
  function()
    local count, readers = 0, {}
    local function add(by) count = count + by end
    local function countdown(n) return n == 0 and yield "bottom" or countdown(n - 1) + 1 end
    for i = 1, 3 do
      readers[i] = function() return i, count end
      add(yield(count))
      count = count * 2
    end
    log(countdown(5), readers[1](), readers[3]())
  end,
  function()
    local inner = coroutine.wrap(function()
      local _ <close> = quiet_closer "wrapped"
      for i = 1, 2 do yield(i) end
      error "through wrap"
    end)
    for _ = 1, 4 do yield(pcall(inner)) end
    local failed = coroutine.create(function()
      local _ <close> = quiet_closer "failed 1"
      local shared = 1
      local _ <close> = quiet_closer "failed 2"
      bump = function() shared = shared + 1 return shared end
      error("left to be closed", 0)
    end)
    yield(coroutine.resume(failed))
    yield(bump(), coroutine.status(failed), coroutine.resume(failed))
    yield(coroutine.close(failed))
    yield(bump(), coroutine.close(failed))
  end,
  function()
    local own, is_main = coroutine.running()
    local child = coroutine.create(function()
      local _ <close> = quiet_closer "child"
      yield(coroutine.status(own), coroutine.resume(own))
    end)
    yield(is_main, coroutine.isyieldable(), coroutine.status(own), coroutine.status(child))
    yield(coroutine.resume(child))
    yield(coroutine.isyieldable(child), coroutine.close(child), coroutine.status(child))
    yield(pcall(coroutine.close, own))
    yield(pcall(table.sort, { 1, 2 }, yield))
    local bare = coroutine.wrap(yield)
    yield(bare "there")
    yield(bare "and back")
  end,
  function()
    local reader
    coroutine.wrap(function(value)
      reader = function() value = value + 1 return value end
      yield()
    end)(10)
    for _ = 1, 3 do yield(reader()) end
  end,
}

local threads, main = {}, coroutine.running()
local early = coroutine.create(cases[1])

function on_tick(tick)
  if tick == 1 then
    for index, case in ipairs(cases) do threads[index] = coroutine.create(case) end
    return
  end
  if tick == 3 then bump() end
  if tick % 9 == 0 then log("early", coroutine.resume(early, tick)) end
  if tick < 9 then log("primed", primed_count, pcall(primed, 99)) end
  for index, thread in ipairs(threads) do
    if coroutine.status(thread) == "suspended" then log(index, coroutine.resume(thread, tick, "more")) end
    if tick == 40 then log(index, coroutine.status(thread), coroutine.running() == main, coroutine.isyieldable()) end
  end
end
