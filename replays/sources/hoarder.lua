-- Is stopped for memory, which playback learns from an anchor.
timer.after(8, function() data.hoard = {} end)

function on_tick()
  if data.hoard then data.hoard[#data.hoard + 1] = ("x"):rep(16 << 20) end
end
