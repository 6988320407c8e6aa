-- The player's airship: what it carries, the kegs that it drops, and keeping it in view.
local ship = {}

local PLAYER = 1
local VIEW_WIDTH = 112
local LOOKAHEAD = 18
local SLACK = { x = 12, y = 7 } -- metres that the ship may move before the camera does
local KEEL = 2.4 -- metres below the reactor

local viewed = nil ---@type Point?
local loads = {} ---@type table<string, number>

---@return Point
function ship.place()
  return world.device("core") or viewed or world.slot(PLAYER).origin
end

---@param at Point
---@param reach number
---@return boolean
function ship.is_near(at, reach)
  local here = ship.place()
  return (here.x - at.x) ^ 2 + (here.y - at.y) ^ 2 < reach ^ 2
end

---@return Device[]
function ship.balloons()
  return world.devices { slot = PLAYER, kind = "airship_balloon", finished = true }
end

---@return number kilograms that it could take on and still hover
function ship.spare_lift()
  local part, lift = world.part("core"), 0.0
  for _, balloon in ipairs(ship.balloons()) do
    lift = lift + mission.options.airships_lift * (1 + balloon.health) / 2
  end
  return part and lift - part.mass or 0
end

---Sets the weight of something that is aboard. It is added to the reactor's, so it needs no room.
---@param name string
---@param kilograms number
function ship.load(name, kilograms)
  if kilograms == (loads[name] or 0) then return end
  loads[name] = kilograms
  mission.modify(name, PLAYER, { ["devices.reactor.mass"] = { plus = kilograms } })
  -- The mod reads its lift gauge afresh only when something happens to a balloon.
  local balloon = ship.balloons()[1]
  if balloon then mission.disable(balloon.id, 0.02) end
end

function ship.follow()
  local here = ship.place()
  if world.story().cutscene then
    viewed = nil
  elseif not viewed or math.abs(here.x - viewed.x) > SLACK.x or math.abs(here.y - viewed.y) > SLACK.y then
    viewed = { x = here.x, y = here.y }
    mission.camera({ x = here.x + LOOKAHEAD, y = here.y - 3 }, VIEW_WIDTH)
  end
end

---Kegs fall straight down, so a plumb line is all the sight that they need.
function ship.issue_kegs()
  mission.button("keg", {
    label = "Drop keg", icon = "keg.png", key = "F4", charge = 5, filled = 1,
    about = "Drops a keg of powder down the red line. Keep well above the blast.",
  }, PLAYER)
  mission.show("plumb", { line = { { 0, -KEEL }, { 0, -22 } }, on = "core", width = 0.15, colour = "#ff4a3caa" })
end

events.on("pressed", { name = "keg" }, function(press)
  local here = ship.place()
  local ground = world.ground(here)
  if ground and here.y - ground.y < KEEL + 4 then return mission.decline(press, "Too low: climb first") end
  mission.launch { weapon = "keg", slot = PLAYER, from = { here.x, here.y - KEEL }, velocity = { 0, -4 } }
end)

return ship
