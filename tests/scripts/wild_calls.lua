-- Calls the whole API with random arguments. It keeps each list that a function took, to spoil one argument at a time.
local CALLS_PER_TICK <const> = 40
local ENDS_THE_BATTLE <const> = { win = true, lose = true, draw = true, surrender = true }
local NUMBERS <const> = { 0, 1, 1, 2, 2, -1, 0.5, 45, 255, 1e-40, 9999, -1e30, 3e38, 0 / 0, math.huge, math.mininteger }
local WORDS <const> = {
  "timber", "door", "rope", "reactor", "battery", "mine", "mortar", "laser", "missiles", "sniper", "build", "box",
  "place", "fire", "aim", "sell", "convert", "hut", "idle", "joint", "j1", "", "\xff\0", ("x"):rep(2000),
}
local KEYS <const> = { "slot", "kind", "region", "metal", "seconds", "high", "elevation", "tool", "thing", "at", "to" }

local function pick(list) return list[math.random(math.max(1, #list))] end

local things = {}

local function thing() return pick(pick(things)) or { x = 0, y = 0 } end

local function point()
  local near = thing()
  return { near.x + math.random() * 6 - 3, math.random(8) == 1 and pick(NUMBERS) or near.y + math.random(-1, 2) }
end

local function value()
  return pick {
    function() return math.random(2) end,
    function() return pick(NUMBERS) end,
    function() return pick(WORDS) end,
    function() return thing().id end,
    point,
    function() return pick { true, thing(), { pick(WORDS) }, { [pick(KEYS)] = value() } } end,
    function() return { weapon = pick(WORDS), from = point(), at = point(), count = math.random(3) } end,
  }()
end

local calls = {}
for _, space in ipairs { world, mission or fort } do
  for name, run in pairs(space) do
    if type(run) == "function" and not ENDS_THE_BATTLE[name] then calls[#calls + 1] = { name = name, run = run } end
  end
end

function on_tick()
  things = { world.joints(), world.struts(), world.devices() }
  for _ = 1, CALLS_PER_TICK do
    local call = pick(calls)
    local arguments = { table.unpack(call.taken or {}) }
    arguments[math.random(math.min(#arguments + 1, 6))] = value()
    local is_taken, answer = pcall(call.run, table.unpack(arguments))
    if not is_taken then assert(type(answer) == "string", call.name) end
    -- A complaint about a later argument shows that those before it will do.
    local sound = is_taken and #arguments or (tonumber(answer:match "bad argument #(%d)") or 1) - 1
    if sound > 0 then call.taken = { table.unpack(arguments, 1, sound) } end
    if is_taken and answer then data[call.name] = true end
  end
end
