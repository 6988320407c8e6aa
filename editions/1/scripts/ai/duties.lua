-- Shares the AI's attention among its duties, a few times a second.
local hands = require "ai.hands"
local skill = require "ai.skill"

---Gives a few orders at most, and returns the seconds until it wants another turn.
---@alias Duty fun(): number

local THINK_SECONDS <const> = 0.25
local SECONDS_BETWEEN_PAUSES <const> = 20

local duties = {}

local due = {} -- by a duty's place in the list: the time of its next turn

---@param now number
---@return integer? index the duty that has waited longest, so that none starves when orders are scarce
local function most_overdue(now)
  local found, earliest = nil, now
  for index = #due, 1, -1 do
    if due[index] <= earliest then found, earliest = index, due[index] end
  end
  return found
end

---@param list Duty[]
local function think(list)
  local now = world.time()
  if math.random() < THINK_SECONDS / SECONDS_BETWEEN_PAUSES then hands.rest(skill.pause * 2 * math.random()) end
  for _ = 1, #list do
    local index = most_overdue(now)
    if not (index and hands.are_free()) then return end
    due[index] = now + math.max(list[index](), 0.1)
  end
end

---Gives these duties their turns until the fort is out. Call it once, at the top level.
---@param list Duty[]
function duties.run(list)
  for index = 1, #list do due[index] = 0 end
  local thinking = timer.every(THINK_SECONDS, think, list)
  events.on("slot_out", { slot = fort.slot }, function()
    timer.cancel(thinking)
    hands.rest(math.huge)
    data.goal = "nothing: the fort is out"
  end)
end

return duties
