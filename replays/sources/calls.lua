-- A sound call of each function that does not end the battle, as its name and then its arguments.
local calls = {}

function calls.world(gun)
  local strut = world.struts { slot = 1 }[2]
  return {
    { "tick" }, { "time" }, { "result" }, { "slots" }, { "slot", 1 }, { "resources", 2 },
    { "count", { slot = 1, kind = "timber" } }, { "joints", { slot = 1, region = "west" } },
    { "struts", { team = 1, floor = true } }, { "devices", { kind = "weapon" } }, { "projectiles", { slot = 1 } },
    { "joint", strut.from }, { "strut", strut.id }, { "device", "core" }, { "stands", strut.id },
    { "joint_near", 1, { -44, 0 }, 1 }, { "strut_between", strut.from, strut.to }, { "struts_at", strut.from },
    { "objective", "goal" }, { "story" }, { "locked", 1, "sell" }, { "countdown" }, { "bounds" }, { "region", "sky" },
    { "terrain" }, { "ground", { -69, 9 } }, { "footing", { -76, 2.3 } }, { "free_ore", 1, { -40, 0 } },
    { "wind", { -36, 3 } }, { "rules", "fire" }, { "plan_length", "shed" }, { "plan_step", "shed", 8 },
    { "plan_joint", "hut", "top", 2 }, { "ray", { -60, 3 }, { 60, 3 }, 1 }, { "aim", gun, { 30, 2 }, { high = true } },
    { "trace", gun, 60, 0.6 }, { "in_the_way", gun, 170, 0.5 },
  }
end

function calls.orders(slot, gun)
  local origin = world.slot(slot).origin
  local strut = world.struts { slot = slot, floor = true }[2]
  local function near(x, y) return { origin.x + x, origin.y + y } end
  return {
    { "build", "timber", near(6, 0), near(8, 0) }, { "box", "timber", near(7, 0), { 0, 2 }, "backing" },
    { "convert", "armour", strut.id }, { "place", "store", strut, strut.id }, { "fire", gun, 60, 0.5 },
    { "aim", gun, 70, 0.6, false }, { "group", gun, 3 }, { "repair", near(0, 0) }, { "sell", near(7, 2) },
    { "answer", "way", 1 },
  }
end

function calls.mission(gun)
  local strut = world.struts { slot = 3 }[1]
  return {
    { "objective", "goal", "Reach it", { optional = true } }, { "complete", "goal" }, { "fail", "goal" },
    { "say", "Hello", { speaker = "Guide", seconds = 2 } }, { "countdown", 30, "Left" },
    { "hint", { at = "west", to = "east", text = "Drag" } }, { "camera", "east", 30 },
    { "ask", "way", "Which way?", { "Left", "Right" }, 1 }, { "lock", 3, { "rope", "sell" } }, { "unlock", 3, "rope" },
    { "allow_only", 3, { "timber" } }, { "give", 1, { metal = 1, energy = -1 } }, { "order", 1, "group", gun, 2 },
    { "grant", 1, "aim", gun, 50, 0.5 }, { "spawn", 2, "store", { 20, 0 }, "spare" },
    { "prebuild", 2, "shed", { 12, 0 } }, { "name", gun, "gun" }, { "move", "core", { -40, 0 } },
    { "volley", { weapon = "sniper", from = "sky", at = { 0, -10 }, count = 1, slot = 1 } }, { "ignite", strut.id },
    { "damage", strut.id, 0.01 }, { "destroy", "spare" }, { "set_ai", 3, "idle" },
  }
end

local WRONG <const> = table.pack(
  nil, true, "timbr", "", 0, -1, 2.0, 1.5, 300, 1e9, 0 / 0, math.huge, {}, { 1 }, { x = 1, y = "2" }, { 2e4, 0 },
  { id = 7 }, { id = true }, { x = { 1, 2 } }, { slot = "one" }, { kynd = 1, zlot = 2 }, { [true] = 1 }, print
)

---Makes a call again and again, with each wrong value in place of each argument, and of each key of a table of options.
function calls.spoil(run, call, keep)
  for place = 2, #call + 1 do
    for index = 1, WRONG.n do
      local arguments = { table.unpack(call) }
      arguments[place] = WRONG[index]
      keep(run, table.unpack(arguments, 2, #call + 1))
      for key in pairs(type(call[place]) == "table" and call[place] or {}) do
        arguments[place] = {}
        for name, value in pairs(call[place]) do arguments[place][name] = value end
        arguments[place][key] = WRONG[index]
        keep(run, table.unpack(arguments, 2, #call + 1))
      end
    end
  end
end

return calls
