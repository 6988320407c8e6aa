-- Keeps within the limit of instructions for one callback, but not within that for one tick.
events.on("message", function()
  for _ = 1, 500000 do data.count = (data.count or 0) + 1 end
end)

timer.after(7, function()
  for number = 1, 9 do mission.say("Line " .. number) end
end)
