-- Puts up walls and towers for nothing. A piece that is refused is an error.
local stage = {}

function stage.strut(slot, material, from, to)
  return assert(mission.grant(slot, "build", material, from, to)).struts[1]
end

---An upright of 3 m with a brace that shots pass through. Its top may lean.
function stage.wall(slot, material, x, y, lean)
  local top = { x + (lean or 0), y + (lean and 2.4 or 3) }
  local wall = stage.strut(slot, material, { x, y }, top)
  stage.strut(slot, "backing", top, { top[1] + 0.6, y + 1.5 })
  stage.strut(slot, "backing", { top[1] + 0.6, y + 1.5 }, { x + 0.9, y })
  stage.strut(slot, "backing", { top[1] + 0.6, y + 1.5 }, { x, y })
  return wall
end

---A stack of 2 m boxes. Returns its floors, from the ground up.
function stage.tower(slot, material, x, y, storeys)
  local floors = { stage.strut(slot, material, { x, y }, { x + 2, y }) }
  for storey = 1, storeys do
    floors[storey + 1] = assert(mission.grant(slot, "box", material, floors[storey], { 0, 2 })).struts[3]
  end
  return floors
end

function stage.device(slot, kind, x, y, name)
  return assert(mission.spawn(slot, kind, { x, y }, name))
end

---Destroys each strut whose middle is in a box.
function stage.cut(x, y)
  for _, strut in ipairs(world.struts { region = { x = x, y = y } }) do mission.destroy(strut.id) end
end

return stage
