---@meta
-- Generated from the API's declaration. An editor reads this file; the game never runs it.

---@alias EventKind
---| "started" # Work began on a strut or device, on a strut's new material, or on a device's upgrade.
---| "built" # A strut, a device or an upgrade was finished.
---| "fired" # Round number `amount` of a volley left the weapon `id` with velocity `to`; a shard or a script's shot is round 0 of no `id`.
---| "hit" # A shot from the weapon `source` struck `id`, or the ground if there is no `id`. `to` is its velocity.
---| "blast" # An explosion of radius `amount`.
---| "beam" # A beam reached from the event's point to `to`.
---| "reflected" # The shield `id` turned back a bullet or a beam.
---| "intercepted" # The shell or missile `id` was shot down. `to` is its velocity.
---| "damaged" # A strut or device lost `amount` of health.
---| "strut_destroyed" # A strut is gone, whatever the cause. It ran from the event's point to `to`.
---| "device_destroyed" # A device is gone, whatever the cause.
---| "collapsed" # A part of `amount` struts was cut off from its footings.
---| "ignited" # A strut caught fire.
---| "extinguished" # A strut's fire was put out, or burnt out.
---| "repaired" # A strut or device is whole again.
---| "door_opened" # A door began to open.
---| "door_closed" # A door has shut.
---| "shield_dropped" # A blast dropped a shield for a while.
---| "power_cut" # The slot ran out of energy, and its shields are down.
---| "marked" # The sniper `id` marked a point for missiles.
---| "refused" # An order was refused. `name` is the reason. It has an `id` if it had waited in the queue.
---| "slot_out" # The slot lost its last reactor, or surrendered.
---| "objective" # The objective `name` was added, or its state changed.
---| "message" # The mission said `name` to the players.
---| "answered" # The slot answered the question `name` with choice number `amount`.
---| "decided" # The battle is decided. `name` is the reason.
---| "pressed" # The slot pressed this script's button `name`, pointing at `x`, `y` or `id` if it has a target.
---| "released" # The slot let go of this script's button `name`, or can hold it no longer.
---| "disabled" # A device is out of action for `amount` seconds.
---| "skipped" # The slot skipped the cutscene, which is now over.
---| "sound" # A script played the sound `name`, at a volume of `amount`. `to` is its place, if it has one.
---| "effect" # A script showed the effect `name`, of size `amount`.
---| "spawned" # `mission.spawn` or `mission.prebuild` made a finished device, for which there is no `built`.
---| "moved" # A device was moved to the event's point, from `to`.
---| "start" # As `on_start`, and just after it.
---| "tick" # As `on_tick`, and just after it. The handler is given the tick.
---| "finish" # As `on_finish`, and just after it. The handler is given the Result.
---| "reload" # Runs once when a save or a live battle has taken new code for this script, which keeps its state.

---@alias Refusal
---| "battle_over" # The battle is over
---| "slot_out" # This fort is out of the battle
---| "no_such_slot" # There is no such slot
---| "too_many_orders" # Too many orders in one second
---| "locked" # The mission has locked this
---| "unknown_material" # There is no such material
---| "unknown_device" # There is no such device
---| "not_found" # There is nothing there
---| "not_yours" # That belongs to another fort
---| "bad_number" # A number is out of range, or not a number
---| "no_metal" # Not enough metal
---| "no_energy" # Not enough energy
---| "no_tech" # Needs another device to be finished first
---| "outside_zone" # Outside your build zone
---| "too_short" # Too short
---| "too_long" # Too long
---| "unsupported" # Start from a joint or from the ground
---| "loose" # That part is falling
---| "in_ground" # The ground is in the way
---| "bad_ground" # Only rope holds in this ground
---| "crowded" # Too close to another joint
---| "overlaps" # There is a strut there already
---| "same_material" # It is of that material already
---| "in_use" # That material cannot carry the device on this strut
---| "no_floor" # Needs a level strut of timber or armour
---| "no_ore" # Needs ore
---| "no_room" # Another device is in the way
---| "vital" # A reactor cannot be built or sold
---| "full" # A limit on size has been reached
---| "not_a_weapon" # That is not a weapon
---| "unfinished" # It is not finished yet
---| "reloading" # Reloading
---| "bad_angle" # It cannot aim that high or that low
---| "blocked" # Your own fort is in the way
---| "no_mark" # Mark a target with a sniper first
---| "undamaged" # Nothing there needs repair
---| "no_question" # That question is not being asked
---| "no_button" # There is no such button
---| "two_buttons" # Two scripts have a button of that name; say which
---| "charging" # It is still charging
---| "no_target" # Point at a target
---| "held" # That button is down already
---| "not_held" # That button is not down
---| "disabled" # It is out of action for now
---| "cutscene" # Wait for the scene to end
---| "no_cutscene" # There is no scene to skip
---| "bad_rules" # The rules would be out of range, or unstable
---| "bad_shape" # The polygon crosses itself, has no area, or is off the map
---| "upgrade_only" # It is an upgrade: build what it is made from, and upgrade that
---| "no_upgrade" # It cannot be upgraded to that
---| "fixed" # It cannot be moved
---| "over_cap" # It costs more than your fort can hold; a store or a battery holds more
---| "no_queue" # That cannot be queued
---| "out_of_orders" # This minute's orders have all been given

---The name of a region or a device, a Region such as `{ x = { 40, 50 }, y = { 0, 8 } }`, or a Point.
---@alias Place string|Region|Point|number[]

---Chooses things in the world. They must pass every key that is given.
---@class Filter
---@field slot? integer
---@field team? integer
---@field kind? string A material, a type of device, or `joint`, `strut`, `device`, `weapon` or `projectile`.
---@field region? Place Their middle is in it.
---@field finished? boolean
---@field damaged? boolean
---@field repairing? boolean
---@field burning? boolean
---@field floor? boolean A strut that a device can stand on.

---What `mission.button` takes.
---@class ButtonSpec
---@field slot? integer By default a commander's own, or else each slot gets one.
---@field label? string A word or two. Its tile shows about 9 letters, and its tooltip all.
---@field about? string Its tooltip.
---@field icon? string A picture of the `art` folder, or the name of a material or a device.
---@field key? string Such as `F2`, `Left` or `Shift+T`. It wins over the game's own use of that key.
---@field cost? { metal: number?, energy: number? } Of each press.
---@field charge? number The seconds that it takes to fill. It starts empty, and a press empties it.
---@field filled? number Sets how full it is now, from 0 to 1. With no `charge`, it fills in no other way.
---@field target? ('point'|'thing') The player then points at a place, or at a strut or device of any fort.
---@field hold? boolean It stays down from `pressed` to `released`.
---@field enabled? boolean If false, it is dimmed, and a press is refused as `disabled`.
---@field chosen? boolean It is drawn as the one in use.
---@field advice? ('attack'|'defend'|'always') The shipped AIs press it when they can: at the enemy, at their own fort while it is being hit, or at once.

---What `mission.show` takes: one of the first six keys, and any of the rest. Lengths are metres on the map, and points of the screen in a corner, where drawings are stacked in the order that they were made.
---@class DrawingSpec
---@field text? string On the map it is one line. With `bar`, it is the bar's label.
---@field bar? number How full it is, from 0 to 1.
---@field image? string A picture of the `art` folder.
---@field line? (Point|number[])[] Through these points.
---@field polygon? (Point|number[])[] With these corners.
---@field circle? number Of this radius.
---@field at? (Point|number[]) Its middle, or what its points are measured from. With `on`, it is an offset.
---@field velocity? (Point|number[]) It moves on from `at` by itself, at this many metres a second.
---@field on? (integer|string) A joint, strut, device or shot that it follows. It goes when that does.
---@field corner? ('top_left'|'top_right'|'bottom_left'|'bottom_right') Of the screen.
---@field slot? integer Only this slot's player sees it. The viewer shows those of the first human slot.
---@field colour? string As `#ff8800`, or with its opacity as `#ff880080`.
---@field team? integer It has that team's colour; a picture has it wherever it is magenta.
---@field size? number The height of a text or a picture, or the length of a bar.
---@field width? number Of a line. A polygon or a circle that has one is an outline.
---@field angle? number Degrees anticlockwise.
---@field flip? boolean Mirrors a picture or a shape.
---@field behind? boolean It lies behind the forts.
---@field seconds? number It goes after this long.

---A position or an offset. Any table with `x` and `y` will do as an argument, and so will `{ x, y }`.
---@class Point
---@field x number
---@field y number

---A box, as the least and the greatest of each coordinate.
---@class Region
---@field x number[]
---@field y number[]

---One fort's place in the battle.
---@class Slot
---@field slot integer
---@field team integer
---@field player string `human`, `idle`, `empty` or the name of an AI.
---@field out boolean It has lost its last reactor, surrendered, or was never there.
---@field health number Its reactors' share of full health.
---@field origin Point The point that its plans are measured from.
---@field facing integer 1 if it faces right and -1 if left: what a plan's x is multiplied by.
---@field zone Region Where it may build.
---@field bounds? Region The box round all that it has, if it has anything.
---@field mark? Point Where its missiles would fly.
---@field name? string What a script, the mission or its person calls it.

---A fort's stock, caps and income a second.
---@class Resources
---@field metal number
---@field energy number
---@field metal_cap number
---@field energy_cap number
---@field metal_rate number
---@field energy_rate number Less what its shields draw.

---What an order costs. A refund is negative.
---@class Cost
---@field metal number
---@field energy number

---Where struts meet.
---@class Joint: Point
---@field id integer
---@field slot integer
---@field x number
---@field y number
---@field footing boolean It is fixed in the ground.
---@field loose boolean It is cut off from every footing.
---@field vx number
---@field vy number

---A length of one material between two joints. `x` and `y` are its middle.
---@class Strut: Point
---@field id integer
---@field slot integer
---@field material string
---@field from integer
---@field to integer
---@field x number
---@field y number
---@field length number
---@field health number Its share of full health.
---@field stress number Its load as a share of what breaks it: positive in tension, negative in compression.
---@field finished boolean
---@field repairing boolean
---@field burning boolean
---@field blocks boolean It stops shots just now: false for backing, an open door, a shield that is down, or one that is too new.
---@field floor boolean A device can stand on it.
---@field loose boolean

---A device or a weapon. `x` and `y` are its centre, which is where a weapon's shots start.
---@class Device: Point
---@field id integer
---@field slot integer
---@field kind string Such as `reactor` or `mortar`.
---@field name? string Given by the mission.
---@field x number
---@field y number
---@field strut? integer The strut that it stands on.
---@field health number Its share of full health.
---@field finished boolean
---@field repairing boolean
---@field falling boolean
---@field disabled? number The seconds until it works again, while it is disabled.
---@field wind? number A turbine's share of its full rate.
---@field ready? boolean Whether a weapon can fire now. This and the rest are nil for other devices.
---@field reload? number Seconds until it has reloaded.
---@field angle? number
---@field power? number
---@field keep_firing? boolean
---@field group? integer

---A shot in flight.
---@class Projectile: Point
---@field id integer
---@field slot? integer Who fired it; nil for a mission's own.
---@field weapon string
---@field source? integer The id of that weapon.
---@field x number
---@field y number
---@field vx number
---@field vy number
---@field age number Seconds in flight.
---@field health? number Its share of full health, if it can be shot down.

---All that is joined together by struts. `x` and `y` are its centre of mass.
---@class Part: Point
---@field slot integer
---@field joints integer[]
---@field struts integer[]
---@field devices integer[]
---@field mass number In kilograms, with its devices.
---@field x number
---@field y number
---@field vx number
---@field vy number
---@field bounds Region Round its joints.
---@field inertia number About its centre of mass, in kilogram square metres.
---@field spin number Degrees a second, anticlockwise.
---@field footing boolean One of its joints is fixed in the ground.

---One of a slot's buttons. See ButtonSpec.
---@class Button
---@field name string
---@field script string Whose it is.
---@field label string
---@field cost Cost
---@field filled number From 0 to 1. It is 1 for a button with no charge.
---@field ready boolean It is enabled, full and not held. It may still cost too much.
---@field target? ('point'|'thing')
---@field hold boolean
---@field held boolean
---@field enabled boolean
---@field chosen boolean
---@field advice? ('attack'|'defend'|'always')

---Something that is on view. See DrawingSpec.
---@class Drawing
---@field script string Whose it is.
---@field slot? integer
---@field text? string
---@field bar? number
---@field image? string
---@field line? Point[]
---@field polygon? Point[]
---@field circle? number
---@field at Point
---@field on? integer
---@field corner? string

---What a ray or a shot meets first, and where.
---@class Hit: Point
---@field kind 'ground'|'strut'|'device'
---@field id? integer
---@field slot? integer
---@field what? string Its material, or its type of device.
---@field x number
---@field y number

---How to lay a weapon.
---@class Aim
---@field angle number Degrees anticlockwise from the right.
---@field power number From 0 to 1.

---What a building order made.
---@class Made
---@field struts integer[] The new struts.
---@field joints integer[] A strut's two ends in the order given; or a box's two old corners, then the two that they were pulled to.

---Something that happened. Each kind of event says which of these it has.
---@class Event: Point
---@field kind string
---@field tick integer
---@field slot? integer Whose thing it happened to.
---@field team? integer
---@field id? integer
---@field what? string The thing's material, or its type of device.
---@field name? string The name that the mission gave a device, unless the kind says otherwise.
---@field x number
---@field y number
---@field to? Point
---@field amount number
---@field cause? string One of bullet, impact, blast, beam, fire, crush, strain, fall, sold and script.
---@field by? integer The slot behind it.
---@field weapon? string The type of the weapon behind it, or of the device that exploded.
---@field source? integer The id of that weapon or device.
---@field shot? integer The shot that was fired, struck, burst, was turned back or was shot down. A beam has none.

---What a mission shows its players.
---@class Story
---@field objectives { name: string, text: string, optional: boolean, progress: 'open'|'done'|'failed' }[]
---@field message? { text: string, speaker: string?, portrait: string? }
---@field hint? { target: table, text: string? } `target` has one of the keys `tool`, `thing`, `point` and `drag`.
---@field question? { name: string, text: string, choices: string[], slot: integer? } For an AI, the one that it is to answer first; otherwise the newest.
---@field questions? { name: string, text: string, choices: string[], slot: integer? }[] All that are open, oldest first. It is nil in edition 1, which has one at a time.
---@field cutscene? true
---@field music? string Its file, after the name of its mission or mod.

---How the battle ended.
---@class Result
---@field outcome 'win'|'draw'
---@field winner? integer A team.
---@field reason string

---The table for the state that tools should show first. Locals and globals are saved too.
---@type table<any, any>
data = {}

---Runs once, when the script joins the battle; never again after a restore.
---@type (fun())?
on_start = nil

---Runs 60 times a second, after that tick's events and timers. Ticks count from 1.
---@type (fun(tick: integer))?
on_tick = nil

---Runs once the battle is decided.
---@type (fun(result: Result))?
on_finish = nil

---Writes its arguments to the battle's log, joined by spaces. `print` is the same.
---@param ... any
function log(...) end

---Any number of handlers may listen for one kind of event. They run in order of creation.
---@class redoubt.events
events = {}

---Calls the handler for each event of a kind whose fields equal all those of the filter, which may be left out. Returns a handle.
---@param kind EventKind
---@param filter table|fun(event: Event)
---@param handler? fun(event: Event)
---@return integer
function events.on(kind, filter, handler) end

---Removes a handler, and says whether it was there.
---@param handle? integer
---@return boolean
function events.off(handle) end

---Timers fire by due tick, then in order of creation. One made at the top level counts from the start.
---@class redoubt.timer
timer = {}

---Calls `handler(...)` once, on the nearest tick and no sooner than the next. Returns a handle.
---@param seconds number
---@param handler function
---@param ... any
---@return integer
function timer.after(seconds, handler, ...) end

---The same, again and again.
---@param seconds number
---@param handler function
---@param ... any
---@return integer
function timer.every(seconds, handler, ...) end

---Stops a timer, and says whether it was still running.
---@param handle? integer
---@return boolean
function timer.cancel(handle) end

---Reads the battle. Every script has it, from `on_start` on. Positions are in metres, with y upwards.
---@class redoubt.world
world = {}

---The number of steps so far, at 60 a second.
---@return integer
function world.tick() end

---The battle's time in seconds.
---@return number
function world.time() end

---How the battle ended, once it has.
---@return Result?
function world.result() end

---Every slot, in order.
---@return Slot[]
function world.slots() end

---One slot.
---@param slot integer
---@return Slot
function world.slot(slot) end

---A slot's metal and energy.
---@param slot integer
---@return Resources
function world.resources(slot) end

---The orders that wait in a slot's queue, first to last, by the numbers that `fort.queue` gave.
---@param slot integer
---@return integer[]
function world.queued(slot) end

---How many things pass the filter. Without a `kind`, it counts struts and devices.
---@param filter? Filter
---@return integer
function world.count(filter) end

---The joints that pass the filter, by slot and then by id.
---@param filter? Filter
---@return Joint[]
function world.joints(filter) end

---The struts that pass the filter, by slot and then by id.
---@param filter? Filter
---@return Strut[]
function world.struts(filter) end

---The devices and weapons that pass the filter, by slot and then by id.
---@param filter? Filter
---@return Device[]
function world.devices(filter) end

---The shots in flight that pass the filter, oldest first. Here a weapon's name as `kind` means its shots.
---@param filter? Filter
---@return Projectile[]
function world.projectiles(filter) end

---A joint, if it is still there.
---@param id integer
---@return Joint?
function world.joint(id) end

---A strut, if it is still there.
---@param id integer
---@return Strut?
function world.strut(id) end

---A device by its id or by the name that the mission gave it, if it is still there.
---@param id integer|string
---@return Device?
function world.device(id) end

---A shot, if it is still in flight.
---@param id integer
---@return Projectile?
function world.projectile(id) end

---Whether a joint, strut or device is there and not falling. It is cheaper than asking for the thing.
---@param id integer|string
---@return boolean
function world.stands(id) end

---The slot's nearest joint within reach of a point.
---@param slot integer
---@param point Point|number[]
---@param reach number
---@return Joint?
function world.joint_near(slot, point, reach) end

---The strut that joins two joints.
---@param a integer
---@param b integer
---@return Strut?
function world.strut_between(a, b) end

---The ids of the struts that meet at a joint.
---@param joint integer
---@return integer[]
function world.struts_at(joint) end

---How an objective stands, if there is one of that name.
---@param name string
---@return ('open'|'done'|'failed')?
function world.objective(name) end

---All that the mission is showing.
---@return Story
function world.story() end

---Whether the mission has locked a material, a device or an order for a slot.
---@param slot integer
---@param tool string
---@return boolean
function world.locked(slot, tool) end

---The seconds left on the mission's countdown, if it shows one.
---@return number?
function world.countdown() end

---The whole map.
---@return Region
function world.bounds() end

---A region of mission.toml.
---@param name string
---@return Region?
function world.region(name) end

---The polygons of the ground.
---@return { points: number[][], buildable: boolean }[]
function world.terrain() end

---The first ground straight below a point.
---@param point Point|number[]
---@return Point?
function world.ground(point) end

---Where a strut that ended at this point would be fixed in the ground, a cliff or a ceiling, if it would be.
---@param point Point|number[]
---@return Point?
function world.footing(point) end

---The nearest ore in a slot's zone that has no mine on it.
---@param slot integer
---@param near Point|number[]
---@return Point?
function world.free_ore(slot, near) end

---The share of its full rate that a turbine would give with its hub at this point.
---@param hub Point|number[]
---@return number
function world.wind(hub) end

---The rules for a material, a device or a weapon, or a section such as `physics`, keyed as in rules.toml; a weapon's own keys are under `weapon`. They are as `mission.modify` has left them, for a `slot` or else for everyone. With no name, the lists of names `materials` and `devices`.
---@param name? string
---@param slot? integer
---@return table
function world.rules(name, slot) end

---The number of steps in a plan.
---@param plan string
---@return integer
function world.plan_length(plan) end

---One step of a plan, as its file has it. Reading steps as they are needed keeps them out of keyframes.
---@param plan string
---@param number integer
---@return table?
function world.plan_step(plan, number) end

---Where a plan's joint belongs in a slot's fort, if nothing sagged.
---@param plan string
---@param label string
---@param slot integer
---@return Point?
function world.plan_joint(plan, label, slot) end

---What a straight shot would meet first, passing through the fort of the slot `through`.
---@param from Point|number[]
---@param to Point|number[]
---@param through? integer
---@return Hit?
function world.ray(from, to, through) end

---Whether any of a straight line is in smoke, which stops beams and blinds guarding guns.
---@param from Point|number[]
---@param to Point|number[]
---@return boolean
function world.smoke(from, to) end

---How to lay a weapon so that its shot passes through a point, whatever is in the way; nil if it cannot. It takes the flat arc at full power, or the `high` one, or the power that suits an `elevation` in degrees. A weapon that cannot take the flat arc gets one at the middle of its elevations.
---@param weapon integer|string
---@param target Point|number[]
---@param options? { high: boolean?, elevation: number? }
---@return Aim?
function world.aim(weapon, target, options) end

---What a shot would meet first as things stand, without scatter or steering, once clear of its own fort.
---@param weapon integer|string
---@param angle number
---@param power? number
---@return Hit?
function world.trace(weapon, angle, power) end

---The fort's own solid struts across the start of a shot, nearest first. It fires only if all are doors.
---@param weapon integer|string
---@param angle number
---@param power? number
---@return integer[]?
function world.in_the_way(weapon, angle, power) end

---All that is joined to this joint, strut or device. A device on the ground is in none.
---@param thing integer|string
---@return Part?
function world.part(thing) end

---A slot's buttons, from every script, oldest first.
---@param slot integer
---@return Button[]
function world.buttons(slot) end

---The first drawing of this name, from any script; with a `slot`, the first that it sees.
---@param name string
---@param slot? integer
---@return Drawing?
function world.shown(name, slot) end

---A mission script's powers. Those that can fail return `nil, reason`.
---@class redoubt.mission
---@field options table<string, any> The values of the options in mission.toml.
---@field team integer The team that the mission is written for: that of its first human slot.
---@field slot? integer For a commander, the slot that it commands.
---@field carried table What the mission before gave to `mission.carry`, or an empty table.
mission = {}

---Ends the battle on this tick with a win for a team, by default the mission's. The first decision stands.
---@param team? integer
---@param reason? string
---@return boolean?
---@return Refusal? reason
function mission.win(team, reason) end

---Ends the battle with a loss for the mission's team. The first other team that stands is the winner.
---@param reason? string
---@return boolean?
---@return Refusal? reason
function mission.lose(reason) end

---Ends the battle with no winner.
---@param reason? string
---@return boolean?
---@return Refusal? reason
function mission.draw(reason) end

---Shows an objective, or changes the text of one that is there. With no text, takes it away.
---@param name string
---@param text? string
---@param options? { optional: boolean? }
---@return boolean?
---@return Refusal? reason
function mission.objective(name, text, options) end

---Ticks an objective off.
---@param objective string
---@return boolean?
---@return Refusal? reason
function mission.complete(objective) end

---Crosses an objective out. It does not end the battle.
---@param objective string
---@return boolean?
---@return Refusal? reason
function mission.fail(objective) end

---Shows a line of dialogue, for `seconds` or else until the next, beside a `portrait` from the `art` folder. With no text, clears it.
---@param text? string
---@param options? { speaker: string?, seconds: number?, portrait: string? }
---@return boolean?
---@return Refusal? reason
function mission.say(text, options) end

---Shows a clock that runs down. Set a timer for what happens at zero. With no seconds, takes it away.
---@param seconds? number
---@param label? string
---@return boolean?
---@return Refusal? reason
function mission.countdown(seconds, label) end

---Points at a `tool` in the toolbar, a `thing`, a place `at`, or a drag from `at` to `to`. With nothing, clears it.
---@param hint? { tool: string?, thing: (integer|string)?, at: Place?, to: Place?, text: string? }
---@return boolean?
---@return Refusal? reason
function mission.hint(hint) end

---Moves the players' cameras to show a place, `width` metres across.
---@param at Place
---@param width? number
---@return boolean?
---@return Refusal? reason
function mission.camera(at, width) end

---Asks one slot, or anyone, a question of up to 9 choices. An `answered` event of that `name` brings the number of the choice as `amount`. It replaces the question that was put to the same slot, or to anyone; in edition 1, whichever was open. With no text, withdraws those of that `name` and `slot`, or with neither, all.
---@param name? string
---@param text? string
---@param choices? string[]
---@param slot? integer
---@return boolean?
---@return Refusal? reason
function mission.ask(name, text, choices, slot) end

---Forbids a slot some materials, devices or orders, such as `armour`, `cannon` or `sell`.
---@param slot integer
---@param tools string|string[]
---@return boolean?
---@return Refusal? reason
function mission.lock(slot, tools) end

---Allows them again.
---@param slot integer
---@param tools string|string[]
---@return boolean?
---@return Refusal? reason
function mission.unlock(slot, tools) end

---Locks every material and device but these, and unlocks these. Locks on orders stay as they are.
---@param slot integer
---@param tools string[]
---@return boolean?
---@return Refusal? reason
function mission.allow_only(slot, tools) end

---Adds to a slot's stock, up to its caps, or takes from it with a negative amount.
---@param slot integer
---@param amounts { metal: number?, energy: number? }
---@return boolean?
---@return Refusal? reason
function mission.give(slot, amounts) end

---Gives an order for a slot as its player would, at its cost: `mission.order(2, "fire", "gun", 135, 0.6)`.
---@param slot integer
---@param order string
---@param ... any
---@return any
---@return Refusal? reason
function mission.order(slot, order, ...) end

---The same, but free, finished at once, and whatever the slot's zone, locks and tech.
---@param slot integer
---@param order string
---@param ... any
---@return any
---@return Refusal? reason
function mission.grant(slot, order, ...) end

---Makes a finished device on the floor near a place, or else on the ground below it, and returns its id.
---@param slot integer
---@param device string
---@param at Place
---@param name? string
---@return integer?
---@return Refusal? reason
function mission.spawn(slot, device, at, name) end

---Builds a whole plan at once, measured from `origin` or else the slot's own. It stops at a step that is refused, and gives that step's number after the reason.
---@param slot integer
---@param plan string
---@param origin? Place
---@return boolean?
---@return Refusal? reason
---@return integer?
function mission.prebuild(slot, plan, origin) end

---Names a device, for `world.device` and for events.
---@param device integer
---@param name string
---@return boolean?
---@return Refusal? reason
function mission.name(device, name) end

---Stands a device on its fort's floor nearest to a point. Called every tick, it rolls a wagon over a bridge.
---@param device integer|string
---@param to Point|number[]
---@return boolean?
---@return Refusal? reason
function mission.move(device, to) end

---Fires `count` shots out of thin air, each from a random point of `from` to one of `at`. They are a `slot`'s shots, or else enemies to everyone.
---@param volley { weapon: string, from: Place, at: Place, count: integer?, slot: integer? }
---@return boolean?
---@return Refusal? reason
function mission.volley(volley) end

---Sets a strut alight, if it is one that burns.
---@param strut integer
---@return boolean?
---@return Refusal? reason
function mission.ignite(strut) end

---Takes health from a strut, a device, or a shot that can be shot down.
---@param thing integer|string
---@param amount number
---@return boolean?
---@return Refusal? reason
function mission.damage(thing, amount) end

---Destroys a strut or a device, with the cause `script`; or removes a shot, which does not burst.
---@param thing integer|string
---@return boolean?
---@return Refusal? reason
function mission.destroy(thing) end

---Gives health back to a strut or a device, up to its full amount.
---@param thing integer|string
---@param amount number
---@return boolean?
---@return Refusal? reason
function mission.heal(thing, amount) end

---For at least this long, a device does not fire, earn, unlock or thrust. With 0, it works again.
---@param device integer|string
---@param seconds number
---@return boolean?
---@return Refusal? reason
function mission.disable(device, seconds) end

---Hands a slot that no person plays to `idle`, or to an AI listed under `ais` in mission.toml, which starts at the end of this tick.
---@param slot integer
---@param ai string
---@return boolean?
---@return Refusal? reason
function mission.set_ai(slot, ai) end

---Gives a slot a button, or replaces its one of that name, which keeps its charge. This script alone hears its `pressed` and `released` events. With no spec, takes it away. `slot` stands for `spec.slot`.
---@param name string
---@param spec? ButtonSpec
---@param slot? integer
---@return boolean?
---@return Refusal? reason
function mission.button(name, spec, slot) end

---Takes back a press that this script cannot act on, such as one at a bad target: its cost is returned, its charge is full again, and its player is shown the reason there, as the drawing `declined`.
---@param press Event
---@param reason string
---@return boolean?
---@return Refusal? reason
function mission.decline(press, reason) end

---Keeps a text, a bar, a picture or a shape on view, in place of the one of that name and slot. With no spec, takes it away. `slot` stands for `spec.slot`.
---@param name string
---@param spec? DrawingSpec
---@param slot? integer
---@return boolean?
---@return Refusal? reason
function mission.show(name, spec, slot) end

---Makes one shot, without scatter, and returns its id; a beam gives `true`. It is a `slot`'s shot, with that slot's rules, or else an enemy to everyone. The device `source` gets the credit, and a missile steers for `target`.
---@param shot { weapon: string, from: Place, velocity: Point|number[], slot: integer?, source: integer?, target: Place? }
---@return integer?
---@return Refusal? reason
function mission.launch(shot) end

---Gives a shot in flight another velocity, in metres a second.
---@param shot integer
---@param velocity Point|number[]
---@return boolean?
---@return Refusal? reason
function mission.steer(shot, velocity) end

---Sets off a blast in the next step, as a shell's would be. `slot` and the device `source` get the credit.
---@param blast { at: Place, radius: number, damage: number, slot: integer?, source: integer?, push: number?, fire_radius: number?, disable_seconds: number?, smoke_seconds: number? }
---@return boolean?
---@return Refusal? reason
function mission.explode(blast) end

---Gives a joint an impulse, in newton seconds; or many, as `{ { joint, impulse }, ... }`. A footing stays put.
---@param joint integer|table[]
---@param impulse? Point|number[]
---@return boolean?
---@return Refusal? reason
function mission.push(joint, impulse) end

---Has a device pull on its floor with a steady force, in newtons, for as long as it works. With none, it stops.
---@param device integer|string
---@param force? Point|number[]
---@return boolean?
---@return Refusal? reason
function mission.thrust(device, force) end

---Brings a strut to another length, from 0.2 to 50 m, evenly over `seconds` or else in the next step.
---@param strut integer
---@param length number
---@param seconds? number
---@return boolean?
---@return Refusal? reason
function mission.stretch(strut, length, seconds) end

---Frees every footing of the part that has this joint, strut or device. The part lives on for as long as it carries a device whose rules say `mobile`, and is otherwise debris.
---@param thing integer|string
---@return boolean?
---@return Refusal? reason
function mission.uproot(thing) end

---Changes rules for one slot, or with nil for all, until it is called again with that name and slot: `{ ["weapons.mortar.reload_seconds"] = { times = 0.5 } }`. A change is a plain value, `{ plus = n }` or `{ times = n }`, and those of different names stack in that order. Pieces keep their share of health. With no changes, takes that name from `slot`, or from all.
---@param name string
---@param slot? integer
---@param changes? table<string, any>
---@return boolean?
---@return Refusal? reason
function mission.modify(name, slot, changes) end

---Adds a polygon of ground under a name, or reshapes it; a number stands for one of those that `world.terrain` gave at the start. With no ground, removes it. Footings, devices and ore go with the ground that they stood on. Ground that would bury a joint or a device is refused as `in_ground`.
---@param plot string|integer
---@param ground? { points: Point|number[][], buildable: boolean? }
---@return boolean?
---@return Refusal? reason
function mission.ground(plot, ground) end

---Plays a file of the `art` folder once, `at` a place or else everywhere, at a volume from 0 to 1. The game's own are machine_gun, sniper, mortar, flak, missile, cannon, laser, hit_wood, hit_metal, hit_earth, hit_shield, burst, blast, meltdown, creak, fire, hammer, built, notice and alarm.
---@param name string
---@param options? { at: Place?, volume: number? }
---@return boolean?
---@return Refusal? reason
function mission.sound(name, options) end

---Shows something for a moment, `size` metres across from 0.1 to 20. It harms nothing. Lightning reaches `to` a place.
---@param effect 'flash'|'smoke'|'sparks'|'ripple'|'fireball'|'lightning'
---@param at Place
---@param options? { size: number?, to: Place? }
---@return boolean?
---@return Refusal? reason
function mission.effect(effect, at, options) end

---Plays a file of the `art` folder round and round, in place of any other. With none, stops it.
---@param file? string
---@return boolean?
---@return Refusal? reason
function mission.music(file) end

---Hides the panels and refuses people's orders, while the battle and the AIs go on. Anyone may skip it, which ends it with a `skipped` event.
---@param is_on boolean
---@return boolean?
---@return Refusal? reason
function mission.cutscene(is_on) end

---Changes what the screen calls a slot. With no name, it has its own again.
---@param slot integer
---@param name? string
---@return boolean?
---@return Refusal? reason
function mission.rename(slot, name) end

---Keeps a copy of plain data, in place of the last, for the next mission to read as `mission.carried`. Each table in it is a list, or has only strings as keys.
---@param data? table
---@return boolean?
---@return Refusal? reason
function mission.carry(data) end

---An AI's orders for its own slot, the same as a player's. Each returns what it made, or `nil, reason`.
---@class redoubt.fort
---@field slot integer The slot that it plays.
---@field plan? string The plan chosen for it.
---@field style? string The style in which it is asked to design a fort of its own, in place of that plan.
---@field orders_a_minute? integer A contest's limit on its orders in any 60 seconds.
---@field instructions? integer A contest's limit on its instructions in the battle.
fort = {}

---Builds a strut. An end is a joint, or a point, which makes a joint if there is none there, and a footing on the ground.
---@param material string
---@param from integer|Point|number[]
---@param to integer|Point|number[]
---@return Made?
---@return Refusal? reason
function fort.build(material, from, to) end

---Pulls a braced box out of a strut. The diagonal is of `brace`, or else of the same material.
---@param material string
---@param strut integer|Point|number[]
---@param offset Point|number[]
---@param brace? string
---@return Made?
---@return Refusal? reason
function fort.box(material, strut, offset, brace) end

---Changes a strut's material. The old one serves until the new one is finished.
---@param material string
---@param strut integer|Point|number[]
---@return Made?
---@return Refusal? reason
function fort.convert(material, strut) end

---Places a device on the strut `on`, or else on the nearest floor or ore, and returns its id.
---@param device string
---@param at Point|number[]
---@param on? integer
---@return integer?
---@return Refusal? reason
function fort.place(device, at, on) end

---Fires a volley, once its doors have opened. The angle is in degrees anticlockwise from the right; the power is 0 to 1.
---@param weapon integer|string
---@param angle number
---@param power? number
---@return boolean?
---@return Refusal? reason
function fort.fire(weapon, angle, power) end

---Lays a weapon without firing it, and says whether it is to fire whenever it can.
---@param weapon integer|string
---@param angle number
---@param power? number
---@param keep_firing? boolean
---@return boolean?
---@return Refusal? reason
function fort.aim(weapon, angle, power, keep_firing) end

---Puts a weapon in a group from 1 to 9, or in none for 0.
---@param weapon integer|string
---@param group integer
---@return boolean?
---@return Refusal? reason
function fort.group(weapon, group) end

---Repairs a strut or a device, or everything around a point, and puts out its fires.
---@param target integer|string|Point|number[]
---@return boolean?
---@return Refusal? reason
function fort.repair(target) end

---Sells a strut or a device, or takes back an unfinished one, a conversion or an upgrade. Damage comes off the refund.
---@param target integer|string|Point|number[]
---@return boolean?
---@return Refusal? reason
function fort.sell(target) end

---Answers the mission's question.
---@param question string
---@param choice integer
---@return boolean?
---@return Refusal? reason
function fort.answer(question, choice) end

---Takes the fort out of the battle.
---@return boolean?
---@return Refusal? reason
function fort.surrender() end

---Presses a button, at a thing or a point if it needs one. Name its `script` if two have that name.
---@param button string
---@param target? (integer|Point|number[])
---@param script? string
---@return boolean?
---@return Refusal? reason
function fort.press(button, target, script) end

---Lets go of a button that is held.
---@param button string
---@param target? (integer|Point|number[])
---@param script? string
---@return boolean?
---@return Refusal? reason
function fort.release(button, target, script) end

---Ends a cutscene.
---@return boolean?
---@return Refusal? reason
function fort.skip() end

---Makes a device into a kind that is an `upgrade_of` its own, and returns its id, which stays the same. It does no work until that is finished.
---@param device integer|string|Point|number[]
---@param to string
---@return integer?
---@return Refusal? reason
function fort.upgrade(device, to) end

---Takes a device to where `place` would put it, for a fee. It is then out of action for a while.
---@param device integer|string|Point|number[]
---@param at Point|number[]
---@param on? integer
---@return boolean?
---@return Refusal? reason
function fort.move(device, at, on) end

---Queues an order, to be carried out in its turn once the fort can pay. Returns a number for `unqueue`, which is also the id that a placed device will have. One that can no longer be carried out is dropped, with a `refused` event.
---@param order 'build'|'box'|'convert'|'place'|'upgrade'
---@param ... any
---@return integer?
---@return Refusal? reason
function fort.queue(order, ...) end

---Takes an order out of the queue, or with no number, all of them.
---@param id? integer
---@return boolean?
---@return Refusal? reason
function fort.unqueue(id) end

---What an order would cost now, or why it would be refused: `fort.check("place", "mine", ore)`.
---@param order string
---@param ... any
---@return Cost?
---@return Refusal? reason
function fort.check(order, ...) end

---The same as `check`, but whether or not the fort can pay.
---@param order string
---@param ... any
---@return Cost?
---@return Refusal? reason
function fort.quote(order, ...) end

---The same as `mission.show`, but only the viewer shows it, so an AI can draw what it intends.
---@param name string
---@param spec? DrawingSpec
---@return boolean?
---@return Refusal? reason
function fort.show(name, spec) end
