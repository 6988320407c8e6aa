//! Seeded programs of nested coroutines, which log the same under any Lua 5.4.

use crate::sim::Random;

const HELPERS: &str = "local yield, pool, getters = coroutine.yield, {}, {}
local function Y(value) return yield(value) or 0 end
local function show(ok, value) return ok and 1 or type(value) == 'number' and value or 2 end
local function closer(n) return setmetatable({}, { __close = function(_, e)
  log('close', n, show(not e, e), coroutine.isyieldable() and n % 2 == 0 and Y(n))
  if n % 7 == 0 then error(n) end
end }) end
local function wait_then(value) return function() return value + Y(value) end end
local M = { __index = wait_then(1), __add = wait_then(2), __unm = wait_then(3), __len = wait_then(4), __call = wait_then(5),
  __concat = wait_then(6), __newindex = wait_then(7), __lt = function() return Y(8) % 2 == 0 end,
  __pairs = function() return ipairs { Y(9), 2 } end }
local W = setmetatable({}, M)
local function sum(...) local total = select('#', ...) for _, n in ipairs { ... } do total = total + n end return total end
local function keep(list, n, value) list[n % 4] = value end
local function poke(n, ...) local co = pool[n % 4]; return co and show(coroutine.resume(co, ...)) or 0 end
local function shut(n)
  local co = pool[n % 4]
  local status = co and coroutine.status(co)
  if status == 'dead' or status == 'suspended' then log('shut', status, show(coroutine.close(co))) end
end
";

/// `_` stands for an expression, `@` for a block and `?` for a number. Each expression gives an integer.
const EXPRESSIONS: &[&str] = &[
    "Y(_)",
    "Y(_)",
    "(_ + _)",
    "(_ * 3 % 101)",
    "(_ > 5 and _ or _)",
    "sum(_, _, ...)",
    "sum(_, Y(_), table.unpack { _, _ })",
    "({ _, _, x = _, Y(?) })[2]",
    "(W + _)",
    "(_ + W.field)",
    "(-W + #W)",
    "W(_)",
    "(W <= W and _ or ?)",
    "(_ < W and ? or _)",
    "#(_ .. 'a' .. W .. _)",
    "poke(_, _)",
    "(getters[? % 4] or Y)(_)",
    "(function(a, ...) @ return Y(_) end)(_, _, _)",
    "(function(b, ...) local c <close> = closer(?); @ return b, ... end)(_, _)",
    "show(pcall(function(...) @ return _ end, _))",
    "show(xpcall(function(...) @ error(_) end, function(e) return show(false, e) + 1 end, _))",
];

const STATEMENTS: &[&str] = &[
    "a = _",
    "a, b = _, _",
    "log(?, a, b, _)",
    "log(?, _)",
    "local a = _; @",
    "local b, extra = _, _, _; @",
    "local c <close> = closer(?); @",
    "W.x, W[_], a = _, _, _",
    "if _ % 2 == 0 then @ else @ end",
    "if _ % 9 == 0 then error(?) end",
    "for i = 1, 2 do a = a + i; @ end",
    "for i = 0.5, 2 do keep(getters, ?, function(n) b = b + n; return b + math.floor(i) end); @ end",
    "for i, v in pairs(W) do b = v; @ end",
    "for i in next, { 1, 2 }, nil, closer(?) do @ if _ % 2 == 0 then break end end",
    "local n = 0; repeat local b = _; keep(getters, ?, function() return b end); n = n + 1; @ until n == 2",
    "do local c <close> = closer(?); if _ % 2 == 0 then goto skip end @ end ::skip::",
    "keep(pool, ?, coroutine.create(function(b, ...) @ @ return _ end)); poke(_, ?)",
    "for v in coroutine.wrap(function(...) yield(?); yield(a) end) do b = v; @ end",
    "shut(_)",
];

pub fn random(seed: u64) -> String {
    let mut random = Random::new(seed, "program");
    let mut expand = |form| write(form, 4, &mut random);
    let bodies: Vec<String> =
        (0..3).map(|_| expand("function(a, b, ...) while true do @ @ a = Y(a) end end,\n")).collect();
    format!(
        "{HELPERS}local bodies, tops = {{\n{}}}, {{}}
        tops[1] = coroutine.create(bodies[1])
        coroutine.resume(tops[1], 1, 2, 3)
        function on_tick(tick)
          for i, body in ipairs(bodies) do
            if tops[i] and coroutine.status(tops[i]) == 'dead' then log('ended', show(coroutine.close(tops[i]))); tops[i] = nil end
            tops[i] = tops[i] or coroutine.create(body)
            local ok, value = coroutine.resume(tops[i], tick, i, tick)
            log(i, ok, value)
          end
        end",
        bodies.concat()
    )
}

fn write(form: &str, depth: u32, random: &mut Random) -> String {
    let mut text = String::new();
    for letter in form.chars() {
        let mut pick = |forms: &[&'static str]| forms[random.below(forms.len())];
        let is_leaf = depth == 0 || pick(&["", "", "leaf"]) == "leaf";
        match letter {
            '_' if is_leaf => text += pick(&["a", "b", "3", "Y(a)"]),
            '_' => text += &write(pick(EXPRESSIONS), depth - 1, random),
            '@' if depth == 0 => {}
            '@' => text += &format!("do {} end\n", write(pick(STATEMENTS), depth - 1, random)),
            '?' => text += &random.below(30).to_string(),
            _ => text.push(letter),
        }
    }
    text
}
