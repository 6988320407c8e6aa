-- The difficulties, as changes to the figures of skill.lua. They differ in nothing else.
local levels = {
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
    develops = false,
    ambition = 0.65,
    foresight = 0.2,
    dawdle = 330,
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
    silences = 2.5,
    times_doors = true,
  },
  -- It has hard's hands and eyes.
  master = {
    silences = 4,
    starves = 5,
    foresight = 1,
    galleries = true,
    thrift = true,
  },
}

for name, figure in pairs(levels.hard) do
  if levels.master[name] == nil then levels.master[name] = figure end
end

return levels
-- AI edition 2: keep this line in a copy of this file.
