-- Functions as state: the script's own, the library's, the game's, and closures made in play that share variables.
local moods = {}
function moods.calm() return moods.angry end
function moods.angry() return moods.calm end

local function stack()
  local items, size = {}, 0
  return {
    push = function(item) size = size + 1; items[size] = item end,
    size = function() return size end,
    peeker = function() return function() return items[size] end end,
  }
end

function on_start()
  data.mood, data.tools = moods.calm, { math.max, world.joint, log, timer.after, pairs({}), (ipairs({})) }
  data.left, data.right, data.each = stack(), stack(), {}
  data.peek = data.left.peeker()
  for i = 1, 3 do data.each[i] = function() i = i + 10; return i end end
  local function countdown(n) return n == 0 and "done" or countdown(n - 1) end
  data.countdown = countdown
end

function on_tick(tick)
  data.mood = data.mood()
  data.left.push(tick)
  assert(data.mood == (tick % 2 == 0 and moods.calm or moods.angry))
  assert(data.tools[1] == math.max and data.tools[2] == world.joint and data.tools[5] == next)
  assert(data.left.size() == tick and data.right.size() == 0 and data.peek() == tick)
  assert(data.each[1]() == 1 + 10 * tick and data.each[3]() == 3 + 10 * tick)
  log(data.countdown(3), data.peek(), data.mood, data.peek, math.max)
end
