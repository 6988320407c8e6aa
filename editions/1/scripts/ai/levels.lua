-- The three difficulties, as changes to the figures of skill.lua. They differ in nothing else.
return {
  easy = {
    orders_a_minute = 50,
    reaction = 4,
    notice = 12,
    pause = 5,
    misjudgement = 5,
    tremor = 2,
    correction = 0.35,
    choices = 2,
    answers = false,
  },
  normal = {},
  hard = {
    orders_a_minute = 150,
    reaction = 0.35,
    notice = 1.5,
    pause = 0.5,
    misjudgement = 0.8,
    tremor = 0.15,
    correction = 0.6,
    choices = 6,
    salvos = true,
    times_doors = true,
  },
}
