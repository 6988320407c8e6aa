-- What the Citadel does, whoever covers Pim. Three posts each watch a stretch of the causeway, and the beam charges.
local gunners = require "gunners"
local story = require "story"
local task = require "task"

local citadel = {}

local CITADEL = 2
local LOOK_SECONDS = 0.25
local SECONDS_TO_NOTICE = story.by_difficulty(2, 1, 0.5)
local SECONDS_TO_LAY_THE_GUN = 50
local SECONDS_TO_CHARGE = 150
local TRESTLE = { x = -32, y = 0 }

---@class Post
---@field name string Its device.
---@field near number The stretch that it watches, from here...
---@field far number ...to here.
---@field colour string Of its light.

---@type table<string, Post>
citadel.posts = {
  sniper = { name = "sniper", near = 8, far = 6, colour = "#ff604040" },
  lamp = { name = "lamp", near = -4, far = -6, colour = "#fff2b838" },
  gate_gun = { name = "gate_gun", near = -18, far = -20, colour = "#ff604040" },
}

---@param name string
---@return Device?
local function working(name)
  local device = world.device(name)
  return device and not device.disabled and device or nil
end

---Keeps a post's light on view while it works, and returns once it has seen Pim.
---@param post Post
local function watch(post)
  local seen, was_lit = 0, false
  while seen < SECONDS_TO_NOTICE do
    local device, pim = working(post.name), world.device("pim")
    if (device ~= nil) ~= was_lit then
      local light = device and { { device.x, device.y }, { post.near + 3, 0 }, { post.far - 3, 0 } }
      mission.show(post.name, light and { polygon = light, colour = post.colour, behind = true })
      was_lit = device ~= nil
    end
    if device and pim and pim.x <= post.near and pim.x >= post.far then seen = seen + LOOK_SECONDS end
    task.wait(LOOK_SECONDS)
  end
  log("seen by: " .. post.name)
end

---@param name string
local function shoot_pim(name)
  local gun = assert(world.device(name))
  data.shot_by = name
  gunners.fire(CITADEL, "pim", { kind = gun.kind })
  task.wait(1.5)
  if world.stands("pim") then mission.destroy("pim") end
end

---@param post Post
function citadel.man_gun(post)
  watch(post)
  shoot_pim(post.name)
end

---The lamp does no harm. It winks to a gun behind the hill, which takes most of a minute to lay.
function citadel.man_lamp()
  watch(citadel.posts.lamp)
  data.signalled = true
  for _ = 1, 3 do
    mission.effect("flash", "lamp", { size = 2 })
    task.wait(0.6)
    mission.effect("flash", { x = 80, y = 35 }, { size = 2 })
    task.wait(0.6)
  end
  task.wait(SECONDS_TO_LAY_THE_GUN)
  mission.volley { weapon = "howitzer", from = "ramparts", at = TRESTLE, slot = CITADEL }
  task.event("blast", { weapon = "howitzer" }, 10)
  for _, plank in ipairs(world.struts { kind = "timber", region = { x = { -34, -30 }, y = { -3, 1 } } }) do
    mission.destroy(plank.id)
  end
  data.trestle_down = true
end

---The charge stands still while either the beam or its feed is out of action.
function citadel.charge_beam()
  local charge = 0
  while charge < SECONDS_TO_CHARGE do
    task.wait(1)
    local is_fed = working("feed") and working("beam")
    if is_fed then charge = charge + 1 else data.beam_stalled = true end
    mission.show("charge", {
      bar = charge / SECONDS_TO_CHARGE, text = ("Beam in %d"):format(SECONDS_TO_CHARGE - charge),
      at = { 72, 42 }, size = 14, colour = is_fed and "#ff6040" or "#7fd0ff",
    })
  end
  shoot_pim("beam")
end

---It does little harm, but a commander's power charges faster under fire.
function citadel.shell_the_earthwork()
  for _ = 1, 24 do
    mission.volley { weapon = "mortar", from = "ramparts", at = "earthwork", slot = CITADEL }
    task.wait(3)
  end
end

return citadel
