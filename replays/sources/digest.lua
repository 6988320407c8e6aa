-- Events and the API's answers reach a record's hashes only if a script keeps them, so this folds them into `data`.
local digest = {}

local function mix(sum, integer)
  sum = (sum ~ integer) * 0x100000001b3
  return sum ~ (sum >> 29)
end

local function fold(sum, value)
  local kind = math.type(value) or type(value)
  if kind == "integer" then return mix(sum + 1, value) end
  if kind == "float" and value == value then return mix(sum + 2, (string.unpack("<i8", string.pack("<d", value)))) end
  if kind == "table" then
    for key, item in pairs(value) do sum = fold(fold(sum, key), item) end
    return mix(sum, 3)
  end
  local text = kind == "function" and kind or tostring(value)
  local padded = text .. "\0\0\0\0\0\0\0"
  for at = 1, #text, 8 do sum = mix(sum, (string.unpack("<i8", padded, at))) end
  return mix(sum + #kind, #text)
end

local function show(value)
  if type(value) == "function" then return "function" end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  for key, item in pairs(value) do
    items[#items + 1] = (math.type(key) == "integer" and "" or show(key) .. "=") .. show(item)
  end
  return "{" .. table.concat(items, " ") .. "}"
end

---Folds in any values, with their types and their number.
function digest.keep(...)
  data.digest = fold(data.digest or 0, table.pack(...))
end

local function kept(...)
  digest.keep(...)
  return ...
end

---Calls a function, and keeps its answer, its refusal or its error.
function digest.call(run, ...)
  return select(2, kept(pcall(run, ...)))
end

---A namespace whose calls are kept and also logged, so that a log shows which of them has changed.
function digest.logged(space)
  return setmetatable({}, {
    __index = function(_, name)
      return function(...)
        local answer = table.pack(digest.call(space[name], ...))
        log(name, show({ ... }):sub(1, 80), "->", show({ table.unpack(answer, 1, answer.n) }):sub(1, 200))
        return table.unpack(answer, 1, answer.n)
      end
    end,
  })
end

local KINDS <const> = {
  "started", "built", "fired", "hit", "blast", "beam", "reflected", "intercepted", "damaged", "strut_destroyed",
  "device_destroyed", "collapsed", "ignited", "extinguished", "repaired", "door_opened", "door_closed",
  "shield_dropped", "power_cut", "marked", "refused", "slot_out", "objective", "message", "answered", "decided",
  "start", "finish",
}

local function survey()
  digest.keep(world.time(), world.slots(), world.devices(), world.projectiles(), world.story(), world.countdown())
  for _, slot in ipairs(world.slots()) do digest.keep(world.resources(slot.slot)) end
  if world.count() < 400 then digest.keep(world.struts(), world.joints()) end
end

---Keeps every event, and all that the world holds every so many seconds.
function digest.watch(seconds)
  for _, kind in ipairs(KINDS) do
    events.on(kind, function(event)
      data[kind] = (data[kind] or 0) + 1
      digest.keep(kind, event)
    end)
  end
  timer.every(seconds, survey)
end

return digest
