-- Ends the battle in the way that the option `ending` names, and then tries to go on.
local digest = require "digest"
local powers = digest.logged(mission)
local sight = digest.logged(world)

digest.watch(1)

local function raze(slot)
  powers.destroy(world.devices { slot = slot, kind = "reactor" }[1].id)
end

local ENDINGS <const> = {
  win = function() powers.win() end,
  lose = function() powers.lose() end,
  truce = function() powers.draw() end,
  -- The last reactor falls while the shots in the air have their last word.
  draw = function()
    powers.order(1, "surrender")
    raze(1)
    raze(3)
    timer.after(2.9, raze, 2)
  end,
}

timer.after(8, ENDINGS[mission.options.ending])

function on_finish(result)
  digest.keep(result)
  sight.result()
  powers.win(2, "Again")
  powers.win(9)
  powers.win("one")
  powers.lose(1)
  powers.draw("Again")
  powers.order(1, "surrender")
  powers.say("It is over")
end
