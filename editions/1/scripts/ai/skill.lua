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
}
