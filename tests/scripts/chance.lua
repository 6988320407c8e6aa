-- What stock Lua leaves to addresses, the clock or the system. Any answer will do, if it is always the same one.
local drawn_at_top = math.random(1 << 40)
local units, sparse = {}, { 1, 2, 3, 4, 5, 6 }

function on_tick(tick)
  units[tick % 2 == 0 and {} or function() return tick end] = tick
  units[({ math.sin, string.rep, world.joint, next })[tick % 4 + 1]] = -tick
  if tick % 3 == 0 then units[next(units)] = nil end
  sparse[math.random(10)] = math.random(2) == 1 and tick or nil
  if tick == 9 then math.randomseed() end
  if tick == 14 then math.randomseed(42) end

  local order, ties = {}, {}
  for _, born in pairs(units) do order[#order + 1] = born end
  -- A lopsided first partition is what makes stock Lua choose pivots by the clock.
  for i = 1, 401 do ties[i] = { i, (i == 1 or i == 201) and i // 100 or 5 + i % 2 } end
  table.sort(ties, function(a, b) return a[2] < b[2] end)
  local x = math.random() * 10
  log(table.concat(order, ","), #sparse, ties[100][1], ties[300][1], drawn_at_top, {}, ("%p %p"):format(units, "text"))
  log(("%a %a %a %a"):format(math.sin(x), math.exp(x), x ^ 1.3, math.log(x, 3)), os.clock(), collectgarbage("count"))
end
