-- The API of a test.lua, over the few functions of bindings.rs. declared.rs describes each of these.
-- luacheck: globals pairs world require print test log
---@diagnostic disable: duplicate-set-field, lowercase-global
local native, order_names = ...

local TICKS_PER_SECOND <const> = 60
-- The refusals that time can cure.
local PASSING <const> = {
  no_metal = true, no_energy = true, no_tech = true, reloading = true, unfinished = true, charging = true,
  disabled = true, no_button = true,
}

---Numbers and strings come in order, so that a test gives the same orders on every run.
---@param object table
---@return fun(): any, any
function pairs(object)
  local keys, index = {}, 0
  for key in next, object do keys[#keys + 1] = key end
  table.sort(keys, function(a, b)
    if type(a) ~= type(b) then return type(a) < type(b) end
    return (type(a) == "number" or type(a) == "string") and a < b
  end)
  return function()
    index = index + 1
    return keys[index], object[keys[index]]
  end
end

-- The tables whose x and y are on the map. Other points are measured from a slot's origin.
local ON_MAP <const> = {}

---@generic T
---@param value T
---@return T
local function on_map(value)
  if type(value) ~= "table" then return value end
  for _, inner in next, value do on_map(inner) end
  return setmetatable(value, ON_MAP)
end

---@param value any
---@param depth? integer
---@return string
local function show(value, depth)
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if type(value) ~= "table" then return tostring(value) end
  depth = depth or 0
  if depth == 4 then return "{...}" end
  local parts = {}
  for key, inner in pairs(value) do
    parts[#parts + 1] = (key == #parts + 1 and "" or tostring(key) .. " = ") .. show(inner, depth + 1)
  end
  return #parts == 0 and "{}" or "{ " .. table.concat(parts, ", ") .. " }"
end

---Tables that are met again as a pair are taken to be the same, since any difference shows where they were first met.
---@param actual any
---@param expected any
---@return boolean
local function same(actual, expected)
  local pending, met = { { actual, expected } }, {}
  while #pending > 0 do
    local a, b = table.unpack(table.remove(pending), 1, 2)
    if a ~= b and not (met[a] and met[a][b]) then
      if type(a) ~= "table" or type(b) ~= "table" then return false end
      met[a] = met[a] or {}
      met[a][b] = true
      for key, inner in next, a do pending[#pending + 1] = { inner, b[key] } end
      for key in next, b do
        if a[key] == nil then return false end
      end
    end
  end
  return true
end

---@param holds any
---@param note string?
---@param expected string
---@param actual any
local function check(holds, note, expected, actual)
  if not holds then error((note and note .. ": " or "") .. "expected " .. expected .. ", got " .. show(actual), 0) end
end

local t = {}

function t.equal(actual, expected, note) check(same(actual, expected), note, show(expected), actual) end

function t.near(actual, expected, margin, note)
  local holds = type(actual) == "number" and math.abs(actual - expected) <= margin
  check(holds, note, expected .. " give or take " .. margin, actual)
end

function t.ok(value, note)
  check(value, note, "something true", value)
  return value
end

function t.contains(text, piece, note)
  check(type(text) == "string" and text:find(piece, 1, true), note, "a text that holds " .. show(piece), text)
end

function t.at(x, y) return on_map { x = x, y = y } end

local Battle, Player = {}, {}

---@param methods table
---@param usage string
---@return table metatable
local function class(methods, usage)
  local metatable = { __index = {} }
  for name, method in pairs(methods) do
    metatable.__index[name] = function(self, ...)
      if getmetatable(self) ~= metatable then error(("call it with a colon, as in %s:%s()"):format(usage, name), 0) end
      return method(self, ...)
    end
  end
  return metatable
end

---Plays until `done` returns something, the battle ends or `last_tick` comes.
---@param battle table
---@param last_tick integer
---@param done fun(): any
---@return any
local function play(battle, last_tick, done)
  local found = done()
  while not found and battle.tick < last_tick and not battle.over do
    battle.tick, battle.over = battle.native.step()
    for _, habit in ipairs(battle.habits) do
      if battle.tick >= habit.due and not battle.over then
        habit.due = battle.tick + habit.ticks
        habit.action()
      end
    end
    found = done()
  end
  return found
end

---@param battle table
---@param limit number|string
---@return string
local function why_not(battle, limit)
  local result = battle.world.result()
  if result then return "the battle ended first: " .. result.reason end
  return "it had not come after " .. limit .. (type(limit) == "number" and " s" or "")
end

function Battle:run(time)
  play(self, self.tick + native.ticks(time), function() end)
end

function Battle:wait(condition, limit)
  limit = limit or "2:00"
  local is_text = type(condition) == "string"
  local done = is_text and function() return self.native.hear(condition) end or condition
  local awaited = is_text and "the line " .. show(condition) or "the condition"
  return play(self, self.tick + native.ticks(limit), done)
    or error("expected " .. awaited .. ", but " .. why_not(self, limit), 0)
end

function Battle:finish(limit)
  limit = limit or "30:00"
  play(self, native.ticks(limit), function() end)
  return self.world.result() or error("expected a result, but " .. why_not(self, limit), 0)
end

function Battle:every(seconds, action)
  local ticks = math.max(1, seconds * TICKS_PER_SECOND)
  table.insert(self.habits, { ticks = ticks, due = self.tick + ticks, action = action })
end

function Battle:orders(file) self.native.replay(file) end

function Battle:log(kind) return self.native.log(kind) end

function Battle:state(path) return self.native.state(path) end

---Turns the points among an order's arguments into the map's.
---@param player table
---@param order string
---@param ... any
---@return any ...
local function measured(player, order, ...)
  local arguments, site = table.pack(...), player.site
  for index = 1, arguments.n do
    local point = arguments[index]
    if type(point) == "table" and getmetatable(point) ~= ON_MAP and not point.id then
      local x, y = point.x or point[1], point.y or point[2]
      local origin = order == "box" and index == 3 and { x = 0, y = 0 } or site.origin
      if type(x) == "number" and type(y) == "number" then
        arguments[index] = { x = origin.x + x * site.facing, y = origin.y + y }
      end
    end
  end
  return table.unpack(arguments, 1, arguments.n)
end

function Player:try(order, ...)
  local made, reason = self.battle.native.order(self.site.slot, order, measured(self, order, ...))
  self.battle.over = self.battle.world.result() ~= nil
  return made, reason
end

---@param player table
---@param order string
---@param ... any
---@return any
local function insist(player, order, ...)
  local made, reason = Player.try(player, order, ...)
  return made or error("the order " .. order .. " was refused: " .. reason, 0)
end

for _, order in ipairs(order_names) do
  Player[order] = function(self, ...) return insist(self, order, ...) end
end

function Player:soon(order, ...)
  local battle, arguments = self.battle, table.pack(measured(self, order, ...))
  play(battle, battle.tick + native.ticks "5:00", function()
    if battle.tick % 6 ~= 0 then return false end
    local _, reason = battle.native.check(self.site.slot, order, table.unpack(arguments, 1, arguments.n))
    return not PASSING[reason]
  end)
  return insist(self, order, ...)
end

function Player:shoot(weapon, target, options)
  local gun = self.battle.world.device(weapon)
  if not gun then return nil, "not_found" end
  if not gun.ready then return nil, gun.finished and "reloading" or "unfinished" end
  local aim, reason = self.battle.world.aim(weapon, measured(self, "shoot", target), options)
  if not aim then return nil, reason or "bad_angle" end
  return Player.try(self, "fire", weapon, aim.angle, aim.power)
end

local player_class = class(Player, "player")

function Battle:slot(slot)
  local site = self.world.slot(slot)
  if site.player ~= "human" then
    error(("%s plays slot %d; start the battle with slots = { [%d] = \"human\" }"):format(site.player, slot, slot), 0)
  end
  return setmetatable({ battle = self, site = site }, player_class)
end

local battle_class

---@param bindings table
---@param tick integer
---@return table
local function new_battle(bindings, tick)
  local battle = { native = bindings, world = {}, habits = {}, tick = tick }
  for name, read in pairs(battle.native.world) do
    battle.world[name] = function(...)
      local answer, reason = read(...)
      if reason then return nil, reason end
      return on_map(answer)
    end
  end
  battle.over, world = battle.world.result() ~= nil, battle.world
  return setmetatable(battle, battle_class)
end

function Battle:rewind(time, slot)
  local tick = native.ticks(time)
  return new_battle(self.native.rewind(tick, slot or 1), tick)
end

battle_class = class(Battle, "battle")

function t.start(setup) return new_battle(native.start(setup or {}), 0) end

local loaded, tests = {}, {}

function require(name)
  if loaded[name] == nil then loaded[name] = native.module(name)(name) or true end
  return loaded[name]
end

function print(...)
  local words = table.pack(...)
  for index = 1, words.n do
    if type(words[index]) ~= "string" then words[index] = show(words[index]) end
  end
  native.print(table.concat(words, " "))
end

function test(name, body)
  if type(name) ~= "string" or type(body) ~= "function" then error('write test("name", function(t) ... end)', 0) end
  table.insert(tests, { name = name, run = function() body(t) end })
end

math.randomseed(1)
log = print
world = setmetatable({}, { __index = function() error("there is no world yet; call t.start first", 0) end })

return tests
