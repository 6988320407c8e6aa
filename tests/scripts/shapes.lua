-- Aliases, cycles, classes, every kind of key, exact numbers and any bytes.
local Shape = {}
Shape.__index = Shape
Shape.__eq = function() return true end
local by_static_key = { [Shape] = { uses = 0 }, [{}] = { uses = 0 } }
local whole, zero, unknown = 1, 0.0, 0 / 0

local every_byte = {}
for byte = 0, 255 do every_byte[byte + 1] = string.char(byte) end
local bytes = table.concat(every_byte)

function on_start()
  local ring = setmetatable({ turns = 0 }, Shape)
  ring.next, ring[ring] = { next = ring }, ring
  data.ring, data.same, data.globals = ring, ring, _G
  data.keys = { "a", "b", [0] = 0, [-3] = 1, [2.5] = 2, [math.huge] = 3, [true] = 4, [false] = 5 }
  data.keys[bytes], data.keys[log] = 6, 7
  data.numbers = { math.mininteger, math.maxinteger, 2 ^ 53, 5e-324, -math.huge, 1 / 3, -(0 / 0) }
  data.own_class = setmetatable({}, { __metatable = "hidden", __len = function() return 42 end })
  data.weak = setmetatable({ {} }, { __mode = "v" })
end

function on_tick(tick)
  if tick == 4 then whole, zero = 1.0, -zero end
  data.same.turns = data.same.turns + 1
  for _, entry in pairs(by_static_key) do entry.uses = entry.uses + 1 end
  for _ = 1, 300 do setmetatable({}, { __gc = function() data.collected = true end }) end

  local ring, sum = data.ring, 0
  for _, value in pairs(data.keys) do sum = sum + (tonumber(value) or 0) end
  assert(ring.turns == tick and rawequal(ring.next.next, ring) and rawequal(ring[ring], ring) and data.globals == _G)
  assert(getmetatable(ring) == Shape and by_static_key[Shape].uses == tick and sum == 28 and data.keys[bytes] == 6)
  assert(#data.own_class == 42 and getmetatable(data.own_class) == "hidden" and data.weak[1] and not data.collected)
  log(whole, zero, unknown, ("%q %q %q %q %q %q %f"):format(table.unpack(data.numbers)))
end
