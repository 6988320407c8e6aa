-- Required in play by late_code.lua.
local tally, count = { name = ... }, 0

function tally.add()
  count = count + 1
  return count
end

return tally
