-- The last battle, against a shipped AI: free three lanterns, break the ward, and finish before she burns her own.
local friends = require "friends"
local scenes = require "scenes"
local story = require "story"
local task = require "task"
local trigger = require "trigger"
local veck = require "veck"

local PLAYER, VECK = 1, 2
local SECONDS_A_LANTERN = story.by_difficulty(420, 330, 270)
local SECONDS_FOR_THE_DUEL = story.by_difficulty(600, 480, 360)
local SECONDS_OF_OVERLOAD = story.by_difficulty(300, 240, 180)
local GIFT = story.by_difficulty(600, 450, 350) -- metal, from each town that has its lantern back
local GIFT_OF_ENERGY = 50 -- a second
local OVERLOADS_AT, SOUND_HEALTH = 0.55, 0.75
local SWIFT_MINUTES = 9

local LANTERNS = {
  { name = "ridge", text = "Free the lantern on the pass" },
  { name = "marrow", text = "Free the lantern on the shoulder" },
  { name = "hearth", text = "Free the lantern in the vault" },
}

---Waits for something, and loses the battle if the clock runs out first.
---@param seconds number
---@param label string
---@param reason string
---@param is_done fun(): boolean
local function race(seconds, label, reason, is_done)
  mission.countdown(seconds, label)
  while not is_done() do
    if world.countdown() == 0 then mission.lose(reason) end
    task.wait(0.5)
  end
  mission.countdown()
  mission.hint()
end

---@param name string
local function send_home(name)
  local lantern = world.device(name)
  log("freed: " .. name)
  data.freed = data.freed + 1
  mission.complete(name)
  mission.give(PLAYER, { metal = GIFT })
  mission.modify("thanks", PLAYER, { ["devices.reactor.energy_rate"] = { plus = data.freed * GIFT_OF_ENERGY } })
  mission.show("line " .. name)
  if not lantern then return end
  mission.grant(lantern.slot, "sell", name)
  mission.show(name, { image = "lantern.png", at = lantern, velocity = { -4, 1.5 }, size = 6, seconds = 45 })
end

---@param count integer
local function free(count)
  race(SECONDS_A_LANTERN, "A lantern is drained", "Veck has drained a lantern", function()
    return data.freed >= count
  end)
end

---@param hint table what `mission.hint` takes
local function hint_briefly(hint)
  mission.hint(hint)
  timer.after(25, function() mission.hint() end)
end

local function free_the_lanterns()
  story.say("brannoch", "Mines first, then more mortars on that deck. She's building too, so get some flak up.")
  hint_briefly { thing = "ridge_shackle", text = "Break this shackle. Hold Shift as you fire, and a gun keeps firing." }
  free(1)
  story.say("pim", "It's floating home! Try the Bombardier's Barrage on the next one: press 0, and point.")
  free(2)

  story.say("brannoch", "The last is in a vault. So the towns have sent howitzer barrels, and lovely work they are.")
  mission.unlock(PLAYER, "howitzer")
  local mortar = world.devices { slot = PLAYER, kind = "mortar" }[1]
  hint_briefly {
    thing = mortar and mortar.id or "hearth_shackle",
    text = "Right-click a mortar to make it a howitzer, which plunges through roofs.",
  }
  free(3)
end

local function duel()
  log("phase: duel")
  veck.drop_ward()
  story.say("veck", "Very well. What fed the ward will feed the guns. You were a pleasure to study.")
  mission.objective("veck", "Put out Veck's reactor")
  race(SECONDS_FOR_THE_DUEL, "The snow closes in", "The snow has driven the army down", function()
    return world.slot(VECK).health < OVERLOADS_AT
  end)

  log("phase: overload")
  story.say("adeyemi", "She's opened the casing. She'll take the mountain with her. Finish it, Engineer.")
  task.spawn(veck.overload)
  race(SECONDS_OF_OVERLOAD, "Her reactor bursts", "The summit is gone", function() return false end)
end

local function fight()
  veck.open_fire()
  free_the_lanterns()
  duel()
end

local function win()
  mission.lock(PLAYER, "fire")
  mission.countdown()
  mission.hint()
  story.complete_if_open("veck", "swift", "sound")
  task.wait(2)
  scenes.close()
  mission.win(mission.team, "The lanterns go home")
end

local function draw_power_lines()
  for _, lantern in ipairs(LANTERNS) do
    local from, to = assert(world.device(lantern.name)), assert(world.device("last_lantern"))
    mission.show("line " .. lantern.name, { line = { from, to }, width = 0.25, colour = "#ffd980a0", behind = true })
  end
end

local function reckoning()
  veck.take_the_field()
  draw_power_lines()
  scenes.open()
  task.first(fight, friends.visit, function() task.event("slot_out", { slot = VECK }) end)
  win()
end

task.spawn(reckoning)

for _, lantern in ipairs(LANTERNS) do
  events.on("device_destroyed", { name = lantern.name .. "_shackle" }, function() send_home(lantern.name) end)
end

trigger("out", {
  on = { "slot_out", slot = PLAYER }, when = function() return not world.slot(VECK).out end,
  lose = "The valley's last fort has fallen",
})
trigger("interceptor", story.line("pim", "That new gun of hers stops even a howitzer shell. But only one at a time!", {
  on = { "built", slot = VECK, what = "interceptor" },
}))
trigger("slow", { at = SWIFT_MINUTES * 60, fail = "swift" })
trigger("cracked", {
  on = { "damaged", name = "core" }, when = function() return world.slot(PLAYER).health < SOUND_HEALTH end,
  fail = "sound",
})

function on_start()
  data.freed = 0
  mission.lock(PLAYER, "howitzer")
  mission.modify("barrels", PLAYER, {
    ["weapons.howitzer.needs"] = "", ["weapons.howitzer.metal"] = 400, ["weapons.howitzer.shot_energy"] = 900,
  })
  for _, lantern in ipairs(LANTERNS) do mission.objective(lantern.name, lantern.text) end
  mission.objective("swift", ("Win within %d minutes"):format(SWIFT_MINUTES), { optional = true })
  mission.objective("sound", "Keep your reactor above three quarters", { optional = true })
end
