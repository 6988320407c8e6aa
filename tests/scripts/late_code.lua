-- Code that arrives in play.
---@diagnostic disable: different-requires, param-type-mismatch
local template = "local total = ...; return function(n) total = total + n; return total end"
local made_at_top = assert(load("return function(n) return function() n = n + 1; return n end end"))()

function on_tick(tick)
  if tick == 3 then
    data.adders = { assert(load(template))(0), assert(load(template))(100) }
    data.sealed = load("count = count + 1; return count", "=sealed", "t", { count = 0 })
    data.ticker = made_at_top(0)
  end
  if tick < 3 then return end
  data.latest = load("return " .. tick)
  local tally = require "parts.tally"
  assert(tally == require "parts/tally" and tally.name == "parts.tally")
  assert(data.adders[1](1) == tick - 2 and data.adders[2](1) == tick + 98 and data.ticker() == tick - 2)
  log(data.sealed(), tally.add(), data.latest(), select(2, pcall(load("error('inner')"))))
end
