-- What the Lua 5.4 manual promises of every function that the sandbox replaces or changes. Stock Lua passes it too.
---@diagnostic disable

local function same(actual, expected)
  if actual ~= expected then error(("expected %s, got %s"):format(expected, actual), 2) end
end

local function joined(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  return table.concat(words, ",")
end

local function fails(pattern, ...)
  local ok, message = pcall(...)
  if ok or not message:find(pattern) then error(("expected an error like %q, got %s"):format(pattern, message), 2) end
end

-- gmatch
local function matches(...)
  local found, step = {}, string.gmatch(...)
  for a, b in step do found[#found + 1] = b and a .. "=" .. b or a end
  same(step(), nil)
  return table.concat(found, "|")
end
same(matches("one two", "%a+"), "one|two")
same(matches("a=1, b=2", "(%w)=(%w)"), "a=1|b=2")
same(matches("abc", ""), "|||")
same(matches("a,,b,", "[^,]*"), "a||b|")
same(matches("abc d", "%a*"), "abc|d")
same(matches("abc", "()"), "1|2|3|4")
same(matches("^a^a", "^a"), "^a|^a")
same(matches("^^a", "^*a"), "^^a")
same(matches("abcd", ".", 3), "c|d")
same(matches("abcd", ".", -1), "d")
same(matches("abcd", ".", -9), "a|b|c|d")
same(matches("abcd", ".", 0), "a|b|c|d")
same(matches("ab", "()", 3), "3")
same(matches("ab", "()", 4), "")
same(matches("the (a(b)) end", "%b()"), "(a(b))")
same(matches("THE (quick) fox", "%f[%a]%a+"), "THE|quick|fox")
same(matches("a)a)", "a%)"), "a)|a)")
same(matches(1212, 2), "2|2")
fails("string expected", string.gmatch, nil, "a")
fails("bad argument #3", string.gmatch, "a", "a", 1.5)

-- next, pairs and ipairs
same(joined(next({})), "nil")
same(joined(next({ 5 })), "1,5")
same(pairs({}), next)
same(joined(pairs(setmetatable({}, { __metatable = 1, __pairs = function() return 1, 2, 3, 4 end }))), "1,2,3")
fails("table expected", next, 1)
local crowd, visits = { 1, 2, 3 }, 0
for i = 1, 100 do crowd["k" .. i] = i end
for key in pairs(crowd) do
  for _ in pairs(crowd) do break end -- luacheck: ignore 512
  visits, crowd[key] = visits + 1, nil
end
same(joined(visits, next(crowd)), "103,nil")
local virtual = setmetatable({}, { __index = function(_, i) return i < 3 and i or nil end })
for i, value in ipairs(virtual) do same(value, i) end

-- load
same(load("return 1 + ...")(2), 3)
same(load("return x", "=env", "t", { x = 4 })(), 4)
same(load("return _ENV", "=env", "bt", nil)(), nil)
same(load("return _ENV")(), _G)
same(joined(load("x =", "=name")), "nil,name:1: unexpected symbol near <eof>")
same(joined(load("", "=name", "b")), "nil,attempt to load a text chunk (mode is 'b')")
same(load(("return |4|2"):gmatch("[^|]+"))(), 42)
same(load(function() return {} end), nil)
same(load(function() error("unreadable") end), nil)
fails('^%[string "error%(\'x\'%)"%]:1: x', load("error('x')"))
fails("^file.lua:1: x", load("error('x')", "@file.lua"))
fails("function expected", load, {})
assert(load("return 1") ~= load("return 1"))

-- require
package.preload.early = function(...) return joined(...) end
same(joined(require "early"), "early,:preload:,:preload:")
package.preload.quiet = function() end
same(require "quiet", true)
package.preload.own = function(name) package.loaded[name] = "own" end
same(require "own", "own")
package.loaded.given = 7
same(joined(require "given", require "string" == string), "7,true")
fails("module 'absent' not found", require, "absent")

-- errors
same(joined(pcall(error)), "false,nil")
same(joined(xpcall(error, string.upper, "x", 0)), "false,X")
same(joined(xpcall(math.max, error, 1, 2)), "true,2")
fails(":%d+: blame$", function() (function() error("blame", 2) end)() end)
same(debug.traceback(crowd), crowd)
same(joined(debug.getinfo(1, "S").what, debug.getinfo(same, "u").nparams, debug.getinfo(99)), "main,2,nil")
same(debug.getmetatable(setmetatable({}, { __metatable = 1 })).__metatable, 1)
assert(debug.traceback("why"):find("^why\nstack traceback:\n"))

-- tables
local list = { 3, 1, 2 }
table.insert(list, 1, 4)
table.sort(list)
same(joined(table.remove(list), table.concat(list, "-"), table.unpack(table.move(list, 1, 3, 2))), "4,1-2-3,1,1,2,3")
same(rawlen(setmetatable({ 1, 2 }, { __len = function() return 9 end })), 2)
fails("out of bounds", table.insert, {}, 3, 0)

-- strings and numbers
assert("a" < "b" and "a" < "ab" and "a\0a" < "a\0b" and "Z" < "a" and "z" < "\200")
assert(("x"):rep(50) == ("x"):rep(49) .. "x" and ("x"):rep(50) ~= ("x"):rep(49) .. "y")
same(joined(("ab"):rep(2, "-"), ("x"):rep(-1), ("a.b"):find(".", 1, true)), "ab-ab,,2,2")
same(joined(1e15, 1e100, -0.0, 1 / 0, 3 // 0.5, 2 ^ 10), "1e+15,1e+100,-0.0,inf,6.0,1024.0")
same(joined("0x10" + 1, tonumber("z", 36)), "17,35")
same(("%5.2f|%q|%p"):format(math.pi, 1 / 0, 1), " 3.14|1e9999|(null)")
same(("%p"):format(list), tostring(list):match("0x%x+"))
assert(tostring({}) ~= tostring(list) and tostring(print):find("^function: "))
assert(tostring(setmetatable({}, { __name = "Fort" })):find("^Fort: "))
same(joined(string.unpack("<i2z", string.pack("<i2z", -2, "hi"))), "-2,hi,6")
same(joined(utf8.len("añ€"), utf8.offset("añ€", 3), utf8.codepoint("€")), "3,4,8364")
same(joined(math.log(8, 2), math.log(1000, 10), math.exp(0), math.atan(1, 0) == math.pi / 2), "3.0,3.0,1.0,true")

-- chance and the collector
math.randomseed(42)
local first = math.random(1 << 40)
local a, b = math.randomseed()
local second = math.random(1 << 40)
math.randomseed(a, b)
same(math.random(1 << 40), second)
math.randomseed(42)
same(math.random(1 << 40), first)
same(joined(collectgarbage(), math.type(collectgarbage("count")), collectgarbage("isrunning")), "0,float,true")
fails("invalid option", collectgarbage, "all")
same(joined(math.type(os.time()), math.type(os.clock()), os.difftime(5, 3), _VERSION), "integer,float,2.0,Lua 5.4")

print("conforms")
