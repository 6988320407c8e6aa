-- Iterators that advance one step a tick, over tables that change meanwhile.
local function paused(step, subject, position)
  return function()
    local results = table.pack(step(subject, position))
    position = results[1]
    return table.unpack(results, 1, results.n)
  end
end

local early = ("alpha beta gamma delta"):gmatch("%a+")
local crowd, cursor = {}, nil

function on_start()
  data.pairs = paused(pairs { x = 1, y = 2, z = 3, 10, 20 })
  data.ipairs = paused(ipairs { "p", "q", "r" })
  data.codes = paused(utf8.codes("añ€"))
  data.fields = ("a=1, b=2, c=3"):gmatch("(%w)=(%d)")
end

function on_tick(tick)
  for i = 1, 3 do crowd["n" .. (tick * 7 + i * 13) % 50] = i < 3 or nil end
  cursor = next(crowd, cursor)
  log(cursor, early(), data.fields())
  log(data.pairs())
  if tick <= 3 then log(data.ipairs(), data.codes()) end
end
