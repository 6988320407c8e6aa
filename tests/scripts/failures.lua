-- Errors that the script catches are plain values, and the same after every restore.
---@diagnostic disable: param-type-mismatch
_G.alias, _G.another_alias = string.rep, string.rep

local function depth_of(recurse)
  local depth = 0
  local function dive() depth = depth + 1; recurse(dive) end
  pcall(dive)
  return depth
end

function on_tick(tick)
  data.library = select(2, pcall(_G.alias))
  data.game = select(2, pcall(function() world.joint({}) end))
  data.own = select(2, pcall(error, { code = tick }))
  data.traced = select(2, xpcall(error, debug.traceback, "traced"))
  assert(type(data.game) == "string")
  log(data.library, data.game, data.own.code, data.traced)
  if tick % 10 == 0 then log(depth_of(function(dive) dive() end), depth_of(pcall)) end
end
