-- A fort as plain data, which `mission.carry` can hand to a later mission to build again. See docs/missions.md.
--
-- Joints are kept where they have sagged to, and struts with the lengths that they were cut to, so the fort comes back
-- under the loads that it had and does not sag twice.
local task = require "task"

local layout = {}

---@class Layout Its texts are rows of whole numbers, each of a fixed number of digits.
---@field kinds string[] The materials and devices that the rows name by number.
---@field footings integer So many of the joints, from the first, are fixed in the ground.
---@field joints string Rows of x and y.
---@field struts string Rows of kind, two joints and length. Each starts from a footing or from an earlier strut.
---@field devices string Rows of kind, strut (0 for the ground), x and y.
---@field left_out integer The pieces of vehicles, and those for which there was no room.

local JOINT <const>, STRUT <const>, DEVICE <const> = { 3, 3 }, { 2, 2, 2, 3 }, { 2, 2, 3, 3 }
local JOINT_BYTES <const>, STRUT_BYTES <const>, DEVICE_BYTES <const> = 6, 9, 10
-- This leaves a tenth of what can be carried for the names of kinds, and for the mission's own news.
local MOST_BYTES <const> = 57000
-- The digits run from `#` to `}`, but for the backslash, so that JSON escapes none.
local BASE <const>, ZERO <const>, BACKSLASH <const> = 90, 35, 92
-- Places are in centimetres, as orders are. Lengths are far finer: a strut that is 3 cm out would break.
local PLACE_UNITS <const>, LENGTH_UNITS <const>, FURTHEST <const> = 100, 10000, 1000
local STRUTS_A_TICK <const> = 80
local SETTLE_SECONDS <const> = 2
-- Devices that stood shoulder to shoulder may have sagged too near each other to be placed there again.
local NUDGES <const> = { 0, 0.03, -0.03, 0.1, -0.1, 0.3, -0.3 }
-- Sagging takes a fort past other limits too. Under these rules it also floats while it is half built.
local LENIENT <const> = {
  ["building.snap"] = 0.02, ["building.joint_gap"] = 0, ["building.min_length"] = 0.2, ["building.max_tilt"] = 60,
  ["building.device_snap"] = 0.25, ["physics.gravity"] = 0.1, ["physics.drag"] = 20,
}

---@param widths integer[]
---@param ... number
---@return string
local function write_row(widths, ...)
  local bytes = {}
  for column, value in ipairs { ... } do
    local rest = math.floor(value + 0.5)
    for _ = 1, widths[column] do
      local byte = ZERO + rest % BASE
      bytes[#bytes + 1], rest = byte < BACKSLASH and byte or byte + 1, rest // BASE
    end
  end
  return string.char(table.unpack(bytes))
end

---@param widths integer[]
---@param text string
---@return integer[][]
local function read_rows(widths, text)
  local rows, at = {}, 0
  while at < #text do
    local row = {}
    for column, width in ipairs(widths) do
      local value = 0
      for digit = at + width, at + 1, -1 do
        local byte = text:byte(digit)
        value = value * BASE + (byte < BACKSLASH and byte or byte - 1) - ZERO
      end
      row[column], at = value, at + width
    end
    rows[#rows + 1] = row
  end
  return rows
end

---@param site Slot
---@param x number
---@param y number
---@return number, number
local function from_map(site, x, y)
  return ((x - site.origin.x) * site.facing + FURTHEST) * PLACE_UNITS, (y - site.origin.y + FURTHEST) * PLACE_UNITS
end

---@param site Slot
---@param x integer
---@param y integer
---@return Point
local function to_map(site, x, y)
  local forwards, up = x / PLACE_UNITS - FURTHEST, y / PLACE_UNITS - FURTHEST
  return { x = site.origin.x + forwards * site.facing, y = site.origin.y + up }
end

---Walks outwards from the footings, for as long as there is room.
---@param slot integer
---@param bytes integer
---@return Joint[] joints, Strut[] struts, integer footings, integer left_out
local function walk(slot, bytes)
  local joints, struts, unvisited, meeting, taken = {}, {}, {}, {}, {}
  for _, joint in ipairs(world.joints { slot = slot }) do
    meeting[joint.id] = {}
    if joint.footing then joints[#joints + 1] = joint else unvisited[joint.id] = joint end
  end
  local standing = 0
  for _, strut in ipairs(world.struts { slot = slot }) do
    if not strut.loose then standing = standing + 1 end
    table.insert(meeting[strut.from], strut)
    table.insert(meeting[strut.to], strut)
  end
  local footings = #joints
  for _, joint in ipairs(joints) do
    for _, strut in ipairs(meeting[joint.id]) do
      if not taken[strut] and (#joints + 1) * JOINT_BYTES + (#struts + 1) * STRUT_BYTES <= bytes then
        local other = strut.from == joint.id and strut.to or strut.from
        struts[#struts + 1], taken[strut] = strut, true
        joints[#joints + 1], unvisited[other] = unvisited[other], nil
      end
    end
  end
  return joints, struts, footings, standing - #struts
end

---A slot's standing fort, measured from its origin and the way that it faces. Damage is not kept.
---@param slot integer
---@return Layout
function layout.of(slot)
  local site, devices = world.slot(slot), world.devices { slot = slot }
  local joints, struts, footings, left_out = walk(slot, MOST_BYTES - #devices * DEVICE_BYTES)
  local kinds, joint_rows, strut_rows, device_rows = {}, {}, {}, {}
  local numbers = {} ---@type table<integer|string, integer> of joints and struts by id, and of kinds by name

  ---@param name string
  ---@return integer
  local function kind(name)
    if not numbers[name] then kinds[#kinds + 1], numbers[name] = name, #kinds + 1 end
    return numbers[name]
  end

  for number, joint in ipairs(joints) do
    numbers[joint.id], joint_rows[number] = number, write_row(JOINT, from_map(site, joint.x, joint.y))
  end
  for number, strut in ipairs(struts) do
    local from, to, length = numbers[strut.from], numbers[strut.to], strut.length * LENGTH_UNITS
    numbers[strut.id], strut_rows[number] = number, write_row(STRUT, kind(strut.material), from, to, length)
  end
  table.sort(devices, function(a, b) return a.x < b.x end) -- so that a row can be nudged along from one end
  for _, device in ipairs(devices) do
    local floor = not device.strut and 0 or numbers[device.strut]
    local is_standing = not device.falling and world.stands(device.strut or device.id)
    if is_standing and floor then
      local y = floor == 0 and device.y - world.rules(device.kind, slot).height or device.y
      device_rows[#device_rows + 1] = write_row(DEVICE, kind(device.kind), floor, from_map(site, device.x, y))
    elseif is_standing then
      left_out = left_out + 1
    end
  end
  return {
    kinds = kinds, footings = footings, left_out = left_out,
    joints = table.concat(joint_rows), struts = table.concat(strut_rows), devices = table.concat(device_rows),
  }
end

---Changes a slot's rules, in place of the last such change. If they cannot bear it, the fort is built without.
---@param slot integer
---@param fort Layout
---@param changes table<string, any>
---@param for_materials table<string, any> made to each of the fort's materials that this battle has too
local function bend_rules(slot, fort, changes, for_materials)
  local all, is_used = {}, {}
  for key, change in pairs(changes) do all[key] = change end
  for _, name in ipairs(fort.kinds) do is_used[name] = true end
  for _, name in ipairs(world.rules().materials) do
    if is_used[name] then
      for key, change in pairs(for_materials) do all[("materials.%s.%s"):format(name, key)] = change end
    end
  end
  local _ = mission.modify("layout", slot, all)
end

---@param slot integer
---@param kind string
---@param at Point
---@param floor integer?
---@return boolean
local function place(slot, kind, at, floor)
  for _, nudge in ipairs(NUDGES) do
    local id, reason = mission.grant(slot, "place", kind, { at.x + nudge, at.y }, floor)
    if reason ~= "no_room" then return id ~= nil end
  end
  return false
end

---@param slot integer
---@param fort Layout
---@param ends (integer|Point)[] each joint's place, which its id replaces once it is made
---@param rows integer[][]
---@return table<integer, integer> ids of the struts that were built, by number
local function build_struts(slot, fort, ends, rows)
  local ids, tries = {}, 0
  -- What was to hang from a refused strut may find another hold by the second round.
  for _ = 1, 2 do
    for number, row in ipairs(rows) do
      if not ids[number] then
        local made = mission.grant(slot, "build", fort.kinds[row[1]], ends[row[2]], ends[row[3]])
        if made then ids[number], ends[row[2]], ends[row[3]] = made.struts[1], made.joints[1], made.joints[2] end
        tries = tries + 1
        if tries % STRUTS_A_TICK == 0 and coroutine.isyieldable() then task.wait() end
      end
    end
  end
  return ids
end

---Builds a layout for a slot, finished, whole and free. In a task it takes a tick for each 80 struts, so that any fort
---is within a script's limits. Elsewhere it builds at once, which is safe for up to 1,000.
---@param slot integer
---@param fort Layout
---@return integer missing how many struts and devices of the first fort are not in this one
function layout.build(slot, fort)
  local site, ends, missing = world.slot(slot), {}, fort.left_out
  for number, row in ipairs(read_rows(JOINT, fort.joints)) do
    local at = to_map(site, row[1], row[2])
    ends[number] = number <= fort.footings and world.footing(at) or at
  end
  bend_rules(slot, fort, LENIENT, { max_length = { plus = 10 }, max_link = { plus = 10 } })
  local struts = read_rows(STRUT, fort.struts)
  local ids = build_struts(slot, fort, ends, struts)
  for _, row in ipairs(read_rows(DEVICE, fort.devices)) do
    local floor, at = ids[row[2]], to_map(site, row[3], row[4])
    if not ((floor or row[2] == 0) and place(slot, fort.kinds[row[1]], at, floor)) then missing = missing + 1 end
  end
  for number, row in ipairs(struts) do
    if not (ids[number] and mission.stretch(ids[number], row[4] / LENGTH_UNITS)) then missing = missing + 1 end
  end
  -- Taking up their loads again gives the struts a jolt.
  bend_rules(slot, fort, {}, { strength = { times = 10 } })
  timer.after(SETTLE_SECONDS, mission.modify, "layout", slot)
  return missing
end

return layout
