-- A slot with a beacon has a button that mends whatever stands near its beacons.
local BEACON <const> = "starter_beacon"
local REACH <const> = mission.options.starter_reach
local HEALTH <const> = 100

---@param slot integer
---@return Device[]
local function beacons(slot) return world.devices { slot = slot, kind = BEACON, finished = true } end

---@param event Event
local function offer(event)
  local slot = event.slot --[[@as integer]]
  local button = { label = "Mend", icon = BEACON, key = "F10", charge = 20, cost = { energy = 300 } }
  mission.button("mend", #beacons(slot) > 0 and button or nil, slot)
end

for _, kind in ipairs { "built", "spawned", "device_destroyed" } do events.on(kind, { what = BEACON }, offer) end

events.on("pressed", { name = "mend" }, function(event)
  for _, beacon in ipairs(beacons(event.slot --[[@as integer]])) do
    local near = { x = { beacon.x - REACH, beacon.x + REACH }, y = { beacon.y - REACH, beacon.y + REACH } }
    local struts = world.struts { slot = event.slot, region = near, damaged = true }
    for _, strut in ipairs(struts) do mission.heal(strut.id, HEALTH) end
    mission.effect("ripple", beacon, { size = 2 * REACH })
    mission.show("mended " .. beacon.id, { text = #struts .. " mended", on = beacon.id, at = { 0, 2 }, seconds = 3 })
  end
end)
