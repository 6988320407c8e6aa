-- How well the AI plays. These are the figures of `normal`; `brain.play` replaces those that it is given.
return {
  orders_a_minute = 85,
  reaction = 0.8,      -- seconds from being able to fire, to firing
  notice = 5,          -- seconds between looks for damage and for what has been destroyed
  pause = 2.5,         -- seconds for which it does nothing, about once in twenty seconds
  misjudgement = 2.6,  -- metres: the most by which a first shot at a new target is off
  tremor = 0.8,        -- metres: the same for every shot
  correction = 0.55,   -- the share of a miss that the next shot makes up for
  choices = 3,         -- how many targets it weighs before it fires
  salvos = false,      -- weapons of one kind wait for each other
  times_doors = false, -- snipers fire into doors as they open
  answers = true,      -- it builds against what the enemy has, and keeps its beams off shields
  develops = true,     -- it upgrades, and adds weapons that its plan does not have
  silences = 1,        -- what its guns make of the enemy's heavy weapons, against their usual worth
  starves = 1,         -- the same for its lighter weapons and the enemy's turbines
  -- The rest are for a fort that it designs.
  ambition = 1,        -- its size, and that of its armoury
  foresight = 0.7,     -- how often it is strengthened before it is hit, against its style's habit
  galleries = false,   -- it is built deeper and braced solid, with its guns behind two doors and its decks uncrowded
  thrift = false,      -- it buys what does the most harm for its energy, in the best order, whatever its style
  dawdle = 0,          -- seconds before it sets about its heavy weapons
}
-- AI edition 2: keep this line in a copy of this file.
