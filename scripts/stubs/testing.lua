---@meta
-- Generated from the API's declaration. An editor reads this file; the game never runs it.

---How a test's battle is set up. Files are in the test's folder.
---@class Start
---@field mission? string A shipped mission or map. By default the test's own folder, unless that is among the mods; or else `duel`.
---@field edition? integer By default that of the test's folder, or 1 if it names none. A shipped mission with a script keeps its own.
---@field seed? integer By default 1.
---@field options? table<string, any> Values for the mission's options.
---@field slots? table<integer, string> Who plays a slot: `human`, `idle`, a level or an AI's file.
---@field plans? table<integer, string> The plan that a slot's AI builds.
---@field scripts? string[] More mission scripts: files, or shipped ones such as `countdown`.
---@field mods? string[] Shipped mods, or folders and packs beside the test. `"."` is the test's own folder.
---@field commanders? table<integer, string> A slot's commander, named likewise.
---@field carry? table What the script reads as `mission.carried`.
---@field allow_errors? boolean A script's error is then only a line of the log.

---Declares a test. Each runs on its own, in a fresh Lua.
---@param name string
---@param body fun(t: Test)
function test(name, body) end

---What a test is given. A check that does not hold fails the test at that line.
---@class Test
local t = {}

---Starts a battle, headless, and runs it to just after `on_start`.
---@param setup? Start
---@return Battle
function t.start(setup) end

---Checks that two values are equal; tables, by content.
---@param actual any
---@param expected any
---@param note? string
function t.equal(actual, expected, note) end

---Checks a number, within a margin.
---@param actual number
---@param expected number
---@param margin number
---@param note? string
function t.near(actual, expected, margin, note) end

---Checks that a value is neither nil nor false, and returns it.
---@param value any
---@param note? string
---@return any
function t.ok(value, note) end

---Checks that a text holds a piece.
---@param text? string
---@param piece string
---@param note? string
function t.contains(text, piece, note) end

---A point of the map, which a Player does not measure from its origin.
---@param x number
---@param y number
---@return Point
function t.at(x, y) end

---A battle stands still until the test waits. An error in one of its scripts fails the test.
---@class Battle
local battle = {}

---The player of a human slot.
---@param slot integer
---@return Player
function battle:slot(slot) end

---Plays for this long, or until the battle is decided.
---@param time number|string
function battle:run(time) end

---Plays until a function returns something, and returns that; or until a line of the log, since the last one waited for, holds a text. It fails if the battle ends first, or after `limit`, which is 2:00 by default.
---@param condition string|(fun(): any)
---@param limit? (number|string)
---@return any
function battle:wait(condition, limit) end

---Plays to the result. It fails if there is none when the battle's clock shows `limit`, or 30:00.
---@param limit? (number|string)
---@return Result
function battle:finish(limit) end

---Does something again and again while the test waits, such as repairing or firing.
---@param seconds number
---@param action fun()
function battle:every(seconds, action) end

---Starts another battle from that moment of this one, with a person in the slot, by default the first. It is the viewer's "Play from here".
---@param time number|string
---@param slot? integer
---@return Battle
function battle:rewind(time, slot) end

---Gives a record's orders again, each on its tick. The file is in the test's folder.
---@param file string
function battle:orders(file) end

---The text of each line of the log so far, or of those of one kind. As in `redoubt log`, minor events such as `damaged` show only by kind, and an unknown kind is an error.
---@param kind? string
---@return string[]
function battle:log(kind) end

---A value of the battle's state, such as `data.waves`, as `redoubt state` gives it.
---@param path string
---@return any
function battle:state(path) end

---It has each order of [`fort`](#fort) as a method, such as `player:place("flak", { x = 2, y = 4 })`, and a refusal fails the test. Points that the test writes are measured as a plan's are: from the slot's origin, with x forwards. Those that come from `world` or `t.at` are on the map.
---@class Player
local player = {}

---Gives an order that may be refused, and returns as `fort` does.
---@param order string
---@param ... any
---@return any
---@return Refusal? reason
function player:try(order, ...) end

---Waits up to 5:00 for the resources, the tech, the reload or the button that an order needs, then gives it.
---@param order string
---@param ... any
---@return any
function player:soon(order, ...) end

---Fires at a point with the solution of `world.aim`, if the weapon can.
---@param weapon integer|string
---@param target Point|number[]
---@param options? { high: boolean?, elevation: number? }
---@return boolean?
---@return Refusal? reason
function player:shoot(weapon, target, options) end

---Builds a strut. An end is a joint, or a point, which makes a joint if there is none there, and a footing on the ground.
---@param material string
---@param from integer|Point|number[]
---@param to integer|Point|number[]
---@return Made
function player:build(material, from, to) end

---Pulls a braced box out of a strut. The diagonal is of `brace`, or else of the same material.
---@param material string
---@param strut integer|Point|number[]
---@param offset Point|number[]
---@param brace? string
---@return Made
function player:box(material, strut, offset, brace) end

---Changes a strut's material. The old one serves until the new one is finished.
---@param material string
---@param strut integer|Point|number[]
---@return Made
function player:convert(material, strut) end

---Places a device on the strut `on`, or else on the nearest floor or ore, and returns its id.
---@param device string
---@param at Point|number[]
---@param on? integer
---@return integer
function player:place(device, at, on) end

---Fires a volley, once its doors have opened. The angle is in degrees anticlockwise from the right; the power is 0 to 1.
---@param weapon integer|string
---@param angle number
---@param power? number
---@return boolean
function player:fire(weapon, angle, power) end

---Lays a weapon without firing it, and says whether it is to fire whenever it can.
---@param weapon integer|string
---@param angle number
---@param power? number
---@param keep_firing? boolean
---@return boolean
function player:aim(weapon, angle, power, keep_firing) end

---Puts a weapon in a group from 1 to 9, or in none for 0.
---@param weapon integer|string
---@param group integer
---@return boolean
function player:group(weapon, group) end

---Repairs a strut or a device, or everything around a point, and puts out its fires.
---@param target integer|string|Point|number[]
---@return boolean
function player:repair(target) end

---Sells a strut or a device, or takes back an unfinished one, a conversion or an upgrade. Damage comes off the refund.
---@param target integer|string|Point|number[]
---@return boolean
function player:sell(target) end

---Answers the mission's question.
---@param question string
---@param choice integer
---@return boolean
function player:answer(question, choice) end

---Takes the fort out of the battle.
---@return boolean
function player:surrender() end

---Presses a button, at a thing or a point if it needs one. Name its `script` if two have that name.
---@param button string
---@param target? (integer|Point|number[])
---@param script? string
---@return boolean
function player:press(button, target, script) end

---Lets go of a button that is held.
---@param button string
---@param target? (integer|Point|number[])
---@param script? string
---@return boolean
function player:release(button, target, script) end

---Ends a cutscene.
---@return boolean
function player:skip() end

---Makes a device into a kind that is an `upgrade_of` its own, and returns its id, which stays the same. It does no work until that is finished.
---@param device integer|string|Point|number[]
---@param to string
---@return integer
function player:upgrade(device, to) end

---Takes a device to where `place` would put it, for a fee. It is then out of action for a while.
---@param device integer|string|Point|number[]
---@param at Point|number[]
---@param on? integer
---@return boolean
function player:move(device, at, on) end

---Queues an order, to be carried out in its turn once the fort can pay. Returns a number for `unqueue`, which is also the id that a placed device will have. One that can no longer be carried out is dropped, with a `refused` event.
---@param order 'build'|'box'|'convert'|'place'|'upgrade'
---@param ... any
---@return integer
function player:queue(order, ...) end

---Takes an order out of the queue, or with no number, all of them.
---@param id? integer
---@return boolean
function player:unqueue(id) end
