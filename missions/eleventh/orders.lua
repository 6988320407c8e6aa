-- Whoever takes command has only so many orders. Each shell is one, and so is the Blackout.
local story = require "story"
local task = require "task"

local orders = {}

local REARGUARD = 1
local ALLOWED = story.by_difficulty(8, 5, 3)

function orders.show()
  mission.show("orders", { text = ("Orders left: %d"):format(ALLOWED - data.given), corner = "top_left", size = 26 })
end

local function spend()
  data.given = data.given + 1
  orders.show()
  if data.given < ALLOWED then return end
  mission.lock(REARGUARD, { "fire", "press" })
  story.say("quill", "That was the last line of the page. Now we can only watch.")
end

---@return boolean
local function blackout_is_ready()
  local button = world.buttons(REARGUARD)[1]
  return button ~= nil and button.filled == 1
end

---Only the commander's own script hears its button, so this watches the charge.
local function count_blackouts()
  while true do
    task.till(blackout_is_ready)
    task.till(function() return not blackout_is_ready() end)
    spend()
  end
end

function orders.start_counting()
  events.on("fired", { slot = REARGUARD }, spend)
  task.spawn(count_blackouts)
end

return orders
