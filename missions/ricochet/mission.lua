-- Bank shots. The bouncer moves up the road from one puzzle to the next, and the chapter ends at the fork.
local cue = require "cue"
local cutscene = require "cutscene"
local fork = require "fork"
local posts = require "posts"
local story = require "story"
local task = require "task"
local trail = require "trail"
local trigger = require "trigger"

local BOMBS_EACH = story.by_difficulty(20, 10, 5)
local SECONDS_EACH = story.by_difficulty(480, 360, 240)
local MISSES_FOR_NUDGE = story.by_difficulty(1, 2, 3)
local MISSES_FOR_ANSWER = story.by_difficulty(2, 5, math.huge)
local THRIFTY_BOMBS = 10
local VIEW_WIDTH = 84

---@param change integer
local function count_bombs(change)
  data.bombs = data.bombs + change
  mission.objective("bombs", ("Bombs left: %d"):format(data.bombs))
  if data.bombs > 0 then mission.unlock(1, "fire") else mission.lock(1, "fire") end
end

local function mount_gun()
  if not world.device("gun") then assert(mission.spawn(1, "bouncer", posts[data.post].gun, "gun")) end
end

---@param number integer
local function move_up(number)
  local post = posts[number]
  data.post, data.tries = number, 0
  trail.clear()
  if world.device("gun") then assert(mission.grant(1, "sell", "gun")) end
  mount_gun()
  assert(mission.spawn(2, "post", post.at, "post"))
  mission.show("target", { circle = 1.8, width = 0.12, on = "post", colour = "#ff5544" })
  mission.objective(post.name, post.goal)
  count_bombs(BOMBS_EACH)
  if post.prepare then post.prepare() end
end

---Helps a little more after each miss, and returns when the last bomb has missed.
---@param post GuardPost
local function coach(post)
  local has_nudged = false
  repeat
    if data.bombs > 0 then task.event("fired", { slot = 1 }) end
    task.till(function() return world.count { kind = "projectile" } == 0 end)
    task.wait(0.5)
    if data.tries >= MISSES_FOR_ANSWER then mission.hint(post.answer) end
    if data.tries >= MISSES_FOR_NUDGE and not has_nudged then
      has_nudged = true
      cue.play(post.nudge, true)
    end
  until data.bombs == 0 and world.count { kind = "projectile" } == 0
end

---@param post GuardPost
---@return string? failure
local function solve(post)
  log("post: " .. post.name)
  mission.camera(post.view, VIEW_WIDTH)
  cue.play(post.intro, true)
  mission.countdown(SECONDS_EACH, "Their relief comes in")
  local ending = task.first(
    function() task.event("device_destroyed", { name = "post" }) end,
    function() coach(post) end,
    function() task.wait(SECONDS_EACH) end
  )
  mission.countdown()
  mission.hint()
  mission.say()
  if ending == 2 then return "Out of bombs" end
  if ending == 3 then return "Veck's relief has reached the fork" end
  mission.lock(1, "fire")
  mission.complete(post.name)
  if data.tries == 1 then story.complete_if_open("first") end
  task.wait(3)
end

local function opening()
  log("scene: opening")
  cutscene.play {
    story.line("pim", "There's the first one, right up under the bluff. I can't get a line on it from anywhere.",
      { camera = posts[1].at, width = 40 }),
    story.line("brannoch", "Never skipped a stone, Pim? Engineer, meet the bouncer.",
      { camera = posts[1].gun, width = 30 }),
  }
end

local function score()
  mission.objective("bombs")
  story.complete_if_open("thrifty")
  story.fail_if_open("first")
end

task.spawn(function()
  for number, post in ipairs(posts) do
    move_up(number)
    if number == 1 then opening() end
    local failure = solve(post)
    if failure then return mission.lose(failure) end
  end
  score()
  fork.choose()
end)

trigger("out", { on = { "slot_out", slot = 1 }, lose = "The column turns back" })
trigger("wasteful", { on = { "fired", slot = 1 }, count = THRIFTY_BOMBS + 1, fail = "thrifty" })

events.on("fired", { slot = 1 }, function()
  data.tries = data.tries + 1
  count_bombs(-1)
end)

-- Selling is allowed for the sake of the timber, and must not cost the player their only gun.
events.on("device_destroyed", { name = "gun" }, mount_gun)

function on_start()
  data.bombs = 0
  mission.allow_only(1, {})
  mission.lock(1, "sell")
  mission.show("ice", {
    polygon = { { -142, 0.1 }, { -111.5, 0.1 }, { -114, -1.4 }, { -126, -2.2 }, { -138, -1.6 } }, colour = "#bfe3f2",
  })
  mission.objective("thrifty", ("Use no more than %d bombs"):format(THRIFTY_BOMBS), { optional = true })
  mission.objective("first", "Silence a post at the first try", { optional = true })
end
