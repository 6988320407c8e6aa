-- What commanders share: a trait that changes their slot's rules, and a power that charges. See docs/modding.md.
local task = require "task"

local CHARGE_SECONDS <const> = 150
-- So much damage from enemies is worth a second of charge, but a power never charges more than so many times as fast.
local DAMAGE_A_SECOND <const>, MOST_SPEED <const> = 40, 2.5
local WARNING_SECONDS <const> = 2.5
local NOTICE_SECONDS <const> = 4
-- All scripts share a limit on drawings.
local MOST_GLOWING <const> = 200

local commander = {}

---The values that a kind's rules must have, or a test of those rules. With neither, every kind passes.
---@alias commander.Choice table<string, any>|(fun(rules: table): boolean)|nil

---@param rules table
---@param choice commander.Choice
---@return boolean
local function passes(rules, choice)
  if type(choice) == "function" then return choice(rules) end
  for key, value in pairs(choice or {}) do
    assert(rules[key] ~= nil, ("the rules have no key %q"):format(key))
    if rules[key] ~= value then return false end
  end
  return true
end

---Chooses kinds by their rules, so that those which a mod adds are chosen too.
---@param section 'materials'|'devices'|'weapons'
---@param choice commander.Choice
---@return table<string, string> kinds the section of each, by its name
function commander.kinds(section, choice)
  local kinds, names = {}, world.rules()
  for _, name in ipairs(section == "materials" and names.materials or names.devices) do
    local rules = world.rules(name)
    if (rules.weapon ~= nil) == (section == "weapons") and passes(rules, choice) then kinds[name] = section end
  end
  return kinds
end

---Makes the same changes to each of some kinds, for this slot alone. `mission.modify(name, mission.slot)` undoes them.
---@param name string
---@param kinds table<string, string> from `commander.kinds`
---@param changes table<string, any> as for `mission.modify`, but keyed within a kind: `{ metal = { times = 0.5 } }`
function commander.modify(name, kinds, changes)
  local all = {}
  for kind, section in pairs(kinds) do
    for key, change in pairs(changes) do all[("%s.%s.%s"):format(section, kind, key)] = change end
  end
  assert(mission.modify(name, mission.slot, all))
end

---@param slot integer? nil for a mission's own shots, which are enemies to everyone
---@return boolean
function commander.is_enemy(slot)
  return not slot or world.slot(slot).team ~= world.slot(mission.slot).team
end

---@param a Point
---@param b Point
---@return number
function commander.distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

---The enemy's joints, struts or devices in a circle: `commander.enemies(world.struts, at, 5)`.
---@generic T
---@param list fun(filter: Filter): T[]
---@param at Point
---@param radius number
---@return T[]
function commander.enemies(list, at, radius)
  local found = {}
  local box = { x = { at.x - radius, at.x + radius }, y = { at.y - radius, at.y + radius } }
  for _, thing in ipairs(list { region = box }) do
    if commander.distance(thing, at) <= radius and commander.is_enemy(thing.slot) then found[#found + 1] = thing end
  end
  return found
end

---Lights struts up for a while.
---@param struts Strut[]
---@param colour string
---@param seconds number
function commander.glow(struts, colour, seconds)
  for index = 1, #struts, math.max(math.ceil(#struts / MOST_GLOWING), 1) do
    local strut = struts[index]
    local tip = assert(world.joint(strut.to))
    local x, y = tip.x - strut.x, tip.y - strut.y
    mission.show("glow " .. strut.id, {
      line = { { -x, -y }, { x, y } }, on = strut.id, width = 0.4, colour = colour, seconds = seconds,
    })
  end
end

---@class commander.Power
---@field label string
---@field about string Its tooltip.
---@field advice 'attack'|'defend' When an AI presses it. An attack with a `radius` gives warning before it is used.
---@field use fun(at: Point) Runs as a task, so it may wait.
---@field sound? string Everyone hears it at the press.
---@field icon? string By default `portrait.png`.
---@field charge? number The seconds that it takes to fill while the fort is left alone.
---@field radius? number The player points at a circle of this size.
---@field aim? fun(at: Point): Point?, string? Moves that point, or gives nil and a reason to take the press back.

---@param power commander.Power
---@param filled number?
local function offer(power, filled)
  mission.button("power", {
    label = power.label, about = power.about .. " It charges faster as enemies damage your fort.",
    icon = power.icon or "portrait.png", key = "0", advice = power.advice, target = power.radius and "point" or nil,
    charge = power.charge or CHARGE_SECONDS, filled = filled,
  })
end

---@param power commander.Power
---@param press Event
local function use(power, press)
  local at, reason = { x = press.x, y = press.y }, nil ---@type Point?, string?
  if power.aim then at, reason = power.aim(at --[[@as Point]]) end
  if not at then
    mission.decline(press, reason or "Not there")
    return
  end
  local team = world.slot(mission.slot).team
  mission.show("portrait", { image = "portrait.png", size = 64, corner = "top_right", team = team,
    seconds = NOTICE_SECONDS })
  mission.show("notice", { text = power.label .. "!", size = 24, corner = "top_right", team = team,
    seconds = NOTICE_SECONDS })
  if power.sound then mission.sound(power.sound) end
  if power.radius and power.advice == "attack" then
    mission.show("warning", { circle = power.radius, width = 0.3, at = at, team = team, seconds = WARNING_SECONDS })
    for _ = 1, 5 do
      mission.show("flash", { circle = power.radius, at = at, colour = "#ff503c50", seconds = WARNING_SECONDS / 10 })
      task.wait(WARNING_SECONDS / 5)
    end
  end
  power.use(at)
end

---@return number? filled how full this script's button is; nil if it has none
local function charge_now()
  for _, button in ipairs(world.buttons(mission.slot)) do
    if button.name == "power" and button.script == "commander" .. mission.slot then return button.filled end
  end
end

---Gives the slot its power: a button named `power`, on the key 0. Call it once, in `on_start`.
---@param power commander.Power
function commander.power(power)
  if world.slot(mission.slot).out then return end
  offer(power)
  events.on("pressed", { name = "power" }, function(press) task.spawn(use, power, press) end)
  events.on("slot_out", { slot = mission.slot }, function() mission.button("power") end)

  local is_enemy, earned = {}, 0 -- the seconds of charge that damage has earned, and that are still to be given
  for _, slot in ipairs(world.slots()) do is_enemy[slot.slot] = commander.is_enemy(slot.slot) end
  events.on("damaged", { slot = mission.slot }, function(event)
    if is_enemy[event.by] or (event.weapon and not event.by) then earned = earned + event.amount / DAMAGE_A_SECOND end
  end)
  timer.every(1, function()
    if earned == 0 then return end
    local filled, seconds = charge_now() or 1, math.min(earned, MOST_SPEED - 1)
    earned = filled < 1 and earned - seconds or 0
    if filled < 1 then offer(power, math.min(filled + seconds / (power.charge or CHARGE_SECONDS), 1)) end
  end)
end

return commander
