-- Timers and handlers, made at the top level and in play, with their arguments and handles.
local starts, beats = 0, 0
local pulse = timer.every(0.1, function() beats = beats + 1 end)
local watcher = events.on("tick", function(tick) log("watching", tick) end)

function on_start()
  starts = starts + 1
  data.doomed = timer.after(0.25, error, "this timer was cancelled")
  timer.after(0.05, function(...)
    log("arguments", select("#", ...), ...)
    events.off(watcher)
    local heard = 0
    events.on("tick", function() heard = heard + 1; data.heard = heard end)
  end, "kept", nil, data)
end

function on_tick(tick)
  if tick == 8 then timer.after(0.25, log, "the second timer") end
  if tick == 10 then assert(timer.cancel(data.doomed)) end
  if tick == 20 then timer.cancel(pulse) end
  assert(starts == 1 and beats == math.min(tick // 6, 3) and (tick < 3 or (data.heard or 0) == tick - 3))
end
