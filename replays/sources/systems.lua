-- Keeps in `data` whatever a C library, a compiler or a size of word could make differently, a step a tick.

local function said(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]):sub(1, 150) end
  return table.concat(words, " | ")
end

local function from_bits(bits) return (string.unpack("<d", string.pack("<i8", bits))) end
local function to_bits(x) return x and ("%x"):format((string.unpack("<i8", string.pack("<d", x)))) or "nil" end

local function any_float()
  local kind = math.random(4)
  if kind == 1 then return from_bits(math.random(0) >> math.random(12, 63)) end
  if kind == 2 then return math.random(-99999, 99999) / 64 end
  return from_bits(math.random(0) & ~(1 << math.random(52, 62)))
end

local steps = {}

---Keeps what a function returns, or its error.
local function keep(name, fn, ...)
  local arguments = table.pack(...)
  steps[#steps + 1] = function() data[name] = said(pcall(fn, table.unpack(arguments, 1, arguments.n))) end
end

---Keeps a digest of many results.
local function sweep(name, fn)
  keep(name, function()
    local digest = 0
    for _ = 1, 400 do
      for _, byte in ipairs { fn():byte(1, -1) } do digest = digest * 1099511628211 ~ byte end
    end
    return digest
  end)
end

---Keeps how deep a recursion gets. `make` is given a function to call at each level.
local function plumb(name, make)
  keep(name, function()
    local depth = 0
    local ok, why = pcall(make(function() depth = depth + 1 end))
    return depth, ok, why
  end)
end

keep("addresses", string.format, "%p %p [%20p] [%-20p] [%8p] %p", "text", {}, print, keep, 1, ("long"):rep(20))
keep("labels", function() return {}, keep, print, coroutine.create(print) end)
for _, option in ipairs { "l", "L", "T", "j", "i", "n", "f", "!bl", "!bT", "!bXl", "!bi16", "!4bd" } do
  keep("size of " .. option, string.packsize, option)
end
keep("wide fields", function() return string.unpack("<lLT", string.pack("<lLT", -1 << 40, 1 << 50, 1 << 60)) end)
keep("counted text", function() return string.pack("s", "x"):byte(1, -1) end)
keep("narrowed", function() return string.pack("<fff", 1e40, 1e-46, 0 / 0):byte(1, -1) end)

keep("hexadecimal", string.format, "%a %a %.3a %.0a %#a %A %a %a", 1.0, 5e-324, 0.1, 1.5, 2.0, 255.5, 0.0, -0.0)
keep("padded hexadecimal", string.format, "[%020a] [%-12.1a] [%+.15a] [% a]", 0.75, 1.97, 1e-310, 2 ^ -1022)
keep("quoted", string.format, "%q %q %q %q %q %q", 0.1, 5e-324, 1e308, 0 / 0, math.mininteger, "\0\1\r\n\200")
keep("exponents", string.format, "%g %e %G %#g %#.0e %.0g %#g", 1e100, 1e-5, 1e-10, 1.0, 3.0, 25.0, 999999.5)
keep("ties", string.format, "%.0f %.0f %.0f %.1f %.2f %.0e", 0.5, 1.5, 2.5, 0.25, 1.005, 2.5)
keep("not finite", string.format, "%f %+g [%08.2f] [%-6E] %a %G", 0 / 0, -(0 / 0), 1 / 0, -1 / 0, 1 / 0, 0 / 0)
keep("not finite as text", function() return 0 / 0, -(0 / 0), -1 / 0, to_bits(math.sqrt(-1)), -0.0, 1e15, 1e100 end)
keep("whole", string.format, "%i %5x %#o %#x %#X [%.0d] %+.3d % d %u", 1 << 40, -1, 8, 0, 255, 0, 7, 7, -1)
keep("letters", function() return ("[%3c][%-3c][%5.2s][%-5s][%c]"):format(65, 200, "abc", "é", 0):byte(1, -1) end)
keep("longest", function() return #("%99.99f"):format(-1e308) end)
for _, text in ipairs {
  "0x1.8p1", "0x.1p-1070", "0x1p-1075", "0x1.000000000000000000001p-1075", "0x1.fffffffffffff8p1023",
  "0x1.00000000000008p0", "0x1.000000000000080000001p0", "0x0.fffffffffffff8p-1022", "0xAp", "0x", "0x.p1", "1e309",
  "2.4703282292062327e-324", "2.4703282292062328e-324", "9007199254740993.0", "1e", ".5", "5.", " \t-1E+2\v", "1,5",
  "0x10811f7f088.8008p-1074",
  "inf", "nan", "1e99999999999999999999", "0x1p-99999999999999999999", "1d2", "0." .. ("0"):rep(300) .. "1",
} do
  keep("reading " .. text:sub(1, 40), function() return to_bits(tonumber(text)) end)
end

keep("moduli", function() return 5.5 % -2, math.fmod(1e300, 7), -1e300 % 0.3, math.fmod(-0.0, 1), -1 % math.huge end)
keep("floors", function() return 1e15 // 0.7, math.floor(-0.0), math.ceil(-0.5), math.tointeger(2 ^ 63), 2 ^ 53 | 0 end)
keep("logarithms", function() return to_bits(math.log(2 ^ 29, 2)), to_bits(math.log(1000, 10)), math.log(0, 2) end)
keep("classes", function()
  local all, counts = {}, {}
  for byte = 0, 255 do all[#all + 1] = string.char(byte) end
  local text = table.concat(all)
  for class in ("acdglpsuwx"):gmatch(".") do counts[#counts + 1] = select(2, text:gsub("%" .. class, "")) end
  return said(table.unpack(counts)), text:upper():sub(129) == text:sub(129), text:lower():sub(129) == text:sub(129)
end)
keep("order", function() return "a" < "B", "\200" < "z", "a\0b" < "a\0c" end)

local FAR = 1 << 32
keep("far sub", function() return ("abcdef"):sub(FAR + 2), ("abcdef"):sub(1, FAR + 2), ("abcdef"):sub(2 - FAR) end)
keep("far byte", string.byte, "abcdef", FAR + 2)
keep("far find", string.find, "abcdef", "c", FAR + 2)
keep("far unpack", string.unpack, "b", "abcdef", FAR + 2)
keep("far length", string.unpack, "<s8", string.pack("<i8", FAR + 1) .. "x")
keep("far gmatch", function() return ("abcdef"):gmatch(".", FAR + 2)() end)
keep("far utf8", utf8.len, "abc", FAR + 1)
keep("far select", select, FAR + 1, 1, 2)
keep("far items", function() return table.unpack({ [FAR + 1] = 1, 2 }, FAR + 1, FAR + 2) end)
keep("too long", string.rep, "ab", 1 << 62)
keep("widest letter", function() return utf8.char(0x7fffffff):byte(1, -1) end)

for _, format in ipairs { "%.14g", "%.17g", "%#.3g", "%.40e", "%.2f", "%a", "%.4a", "%q" } do
  sweep("many " .. format, function() return format:format(any_float()) end)
end
sweep("many tostring", function() return tostring(any_float()) end)
sweep("many decimals", function()
  return to_bits(tonumber(("%d.%de%d"):format(math.random(9), math.random(1 << 60), math.random(-330, 310))))
end)
sweep("many hexadecimals", function()
  return to_bits(tonumber(("0x1.%x%xp%d"):format(math.random(0), math.random(0), math.random(-1090, -990))))
end)
sweep("many remainders", function() return to_bits(math.fmod(any_float(), any_float())) end)
sweep("many logarithms", function() return to_bits(math.log(math.abs(any_float()), 2)) end)
sweep("many powers", function() return to_bits(math.abs(any_float()) ^ (math.random() * 4 - 2)) end)

plumb("calls", function(count) local function down() count() down() end return down end)
plumb("pcalls", function(count) local function down() count() assert(pcall(down)) end return down end)
plumb("gsubs", function(count) local function down() count() return (("x"):gsub(".", down)) end return down end)
plumb("sorts", function(count) local function down() count() table.sort({ 1, 2 }, down) end return down end)
plumb("resumes", function(count) local function down() count() coroutine.wrap(down)() end return down end)
plumb("logs", function(count)
  return function() log(setmetatable({}, { __tostring = function(self) count() log(self) end })) end
end)
keep("brackets", load, ("("):rep(1000) .. "1" .. (")"):rep(1000))
keep("pattern", string.find, ("a"):rep(1000), ("a?"):rep(1000))
keep("api errors", function()
  for _ = 1, 2000 do pcall(world.slot, {}) end
  return pcall(world.slot, {})
end)

-- Last, what those cost: how far this gets before the limit on instructions.
steps[#steps + 1] = function()
  for _ = 1, 4900000 do end
  for lap = 1, math.maxinteger do
    data.laps = lap
    local _ = tonumber(("%a"):format(lap / 7)) .. ("%q %p %5.1f"):format(lap / 3, data, lap) .. string.pack("l", lap)
  end
end

function on_tick(tick) steps[tick]() end
