-- What the weather looks and sounds like. Nothing here changes the battle.
local sky = {}

local FRAME_SECONDS = 0.8
local CLOUD_WIDTH, CLOUD_HEIGHT = 96, 18
local RAIN_DROP = 12 -- metres that the rain falls in a frame, before it starts again
local GLOOM_STEP = 12
local MARGIN = 200 -- a window of another shape than the map sees past its bounds

local bounds ---@type Region
local spell ---@type Spell
local side, gloom = 1, 0
local drift = 0.0
local tiles = {} ---@type table<string, true> the names of those on view
local music ---@type string?

---Repeats a picture across the map.
---@param name string
---@param spec DrawingSpec
---@param y number
---@param width number of the picture
---@param shift number from 0 to `width`
local function tile(name, spec, y, width, shift)
  for index = 0, math.ceil((bounds.x[2] - bounds.x[1]) / width) do
    spec.at = { bounds.x[1] + (index - 0.5) * width + shift, y }
    mission.show(name .. index, spec)
    tiles[name .. index] = true
  end
end

local function draw_shade()
  local left, right = bounds.x[1] - MARGIN, bounds.x[2] + MARGIN
  local bottom, top = bounds.y[1] - MARGIN, bounds.y[2] + MARGIN
  local corners = { { left, bottom }, { right, bottom }, { right, top }, { left, top } }
  mission.show("weather_shade", { polygon = corners, colour = ("#141c2c%02x"):format(gloom), behind = true })
end

local function draw_clouds()
  local speed = side * spell.wind / 4
  local spec = { image = spell.clouds, size = CLOUD_HEIGHT, behind = true, velocity = { speed, 0 } }
  tile("weather_clouds_", spec, sky.height, CLOUD_WIDTH, drift)
  drift = (drift + speed * FRAME_SECONDS) % CLOUD_WIDTH
end

local function draw_rain()
  local size, speed = bounds.y[2] - bounds.y[1] + RAIN_DROP, RAIN_DROP / FRAME_SECONDS
  local velocity = { side * speed / 4, -speed }
  local spec = { image = "rain.png", size = size, flip = side < 0, behind = true, velocity = velocity }
  tile("weather_rain_", spec, bounds.y[1] + size / 2, size, size - RAIN_DROP / 2)
end

local function animate()
  if gloom ~= spell.gloom then
    gloom = gloom + math.max(-GLOOM_STEP, math.min(GLOOM_STEP, spell.gloom - gloom))
    draw_shade()
  end
  if spell.clouds then draw_clouds() end
  if spell.rain then draw_rain() end
end

---@param new Spell
---@param blows integer 1 to the right, or -1 to the left
function sky.set(new, blows)
  spell, side = new, blows
  for name in pairs(tiles) do mission.show(name) end
  tiles = {}
  if spell.clouds then draw_clouds() end
  if spell.rain then draw_rain() end
  -- There is one tune for all scripts, and a mission's own matters more.
  local playing = world.story().music
  if playing == nil or playing == music then
    mission.music(spell.ambience)
    music = world.story().music
  end
end

function sky.start()
  bounds = world.bounds()
  local top = bounds.y[1]
  for _, slot in ipairs(world.slots()) do top = math.max(top, slot.zone.y[2]) end
  sky.height = math.min(top + CLOUD_HEIGHT / 4, bounds.y[2])
  draw_shade()
  timer.every(FRAME_SECONDS, animate)
end

return sky
