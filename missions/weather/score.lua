-- Each team's points of storm, and their bars.
local score = {}

-- Turbines are cheap, so a field of them would win at once. Counting few rewards those that stand well.
local TURBINES_COUNTED = 3

local goal = mission.options.weather_goal
local turbine_kinds = {} ---@type string[]
local teams = {} ---@type { team: integer, name: string, points: number }[]
data.teams = teams

---@param slot Slot
---@return string
local function team_name(slot)
  for _, other in ipairs(world.slots()) do
    if other.team == slot.team and other.slot ~= slot.slot and not other.out then return "Team " .. slot.team end
  end
  return slot.name or ("Team " .. slot.team)
end

---@param team integer
---@return number shares of a turbine's usual full output
local function wind_caught(team)
  local shares, sum = {}, 0
  for _, kind in ipairs(turbine_kinds) do
    for _, turbine in ipairs(world.devices { team = team, kind = kind, finished = true }) do
      if not (turbine.disabled or turbine.falling) then shares[#shares + 1] = turbine.wind end
    end
  end
  table.sort(shares)
  for index = math.max(1, #shares - TURBINES_COUNTED + 1), #shares do sum = sum + shares[index] end
  return sum
end

---@param team integer
---@return boolean
local function is_in_the_battle(team)
  for _, slot in ipairs(world.slots()) do
    if slot.team == team and not slot.out then return true end
  end
  return false
end

---Draws the bars, and ends the battle if one team leads at the goal.
function score.settle()
  local full = goal
  for _, entry in ipairs(teams) do full = math.max(full, entry.points, 1) end
  local leaders = {}
  for _, entry in ipairs(teams) do
    local text = ("%s: %d%s"):format(entry.name, math.floor(entry.points), goal > 0 and " / " .. goal or "")
    local bar = { bar = entry.points / full, text = text, team = entry.team, corner = "top_right" }
    mission.show("weather_score_" .. entry.team, bar)
    if goal > 0 and entry.points == full and is_in_the_battle(entry.team) then leaders[#leaders + 1] = entry end
  end
  if #leaders == 1 and not world.result() then
    mission.win(leaders[1].team, leaders[1].name .. " harvested the storm")
  end
end

---@param team integer
---@param points number
function score.add(team, points)
  for _, entry in ipairs(teams) do
    if entry.team == team then entry.points = entry.points + points end
  end
end

---@param points number for a turbine at its usual full output
function score.harvest(points)
  for _, entry in ipairs(teams) do entry.points = entry.points + points * wind_caught(entry.team) end
end

function score.start()
  for _, kind in ipairs(world.rules().devices) do
    if world.rules(kind).wind_driven then turbine_kinds[#turbine_kinds + 1] = kind end
  end
  local seen = {}
  for _, slot in ipairs(world.slots()) do
    if slot.player ~= "empty" and not seen[slot.team] then
      seen[slot.team] = true
      teams[#teams + 1] = { team = slot.team, name = team_name(slot), points = 0 }
    end
  end
  score.settle()
end

return score
