//! Random programs build random heaps and change them at random, and a restored VM must equal the live one.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::script;

const PLACES: &[&str] = &["l1", "l2", "l3", "g1", "g2", "data.a", "data.b", "fixed.x", "fixed[1]"];

#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "nil", "true", "false", "0", "1", "2", "3", "7", "-1", "1.0", "0.0", "-0.0", "0.5", "0/0", "1/0", "math.maxinteger",
    "''", "'a'", "'b'", "'\\0\\255'", "('long'):rep(99)", "('long'):rep(99) .. 'er'", "'__index'", "math.random(9)",
    "{}", "{}", "crowd()", "fixed", "type", "world.joint", "counter", "('a b c'):gmatch('%a')",
    "load('local n = 0 return function() n = n + 1 return n end')()",
];

const HELPERS: &str = "
local l1, l2, l3
local fixed = { {}, x = { 1, 2 } }
local function is_table(t) return type(t) == 'table' end
local function set(t, k, v) if is_table(t) and k ~= nil and k == k then rawset(t, k, v) end end
local function get(t, k) if is_table(t) then return rawget(t, k) end end
local function meta(t, m) if is_table(t) then setmetatable(t, is_table(m) and m or nil) end end
local function push(t, v) if is_table(t) then rawset(t, rawlen(t) + 1, v) end end
local function pop(t) if is_table(t) then local k, v = next(t); set(t, k, nil); return v end end
local function call(f, v) if type(f) == 'function' then return (select(2, pcall(f, v))) end end
local function crowd() local t = {} for i = 1, 9 do t['k' .. math.random(20)] = i end return t end
local function counter(v) return function(new) local old = v; v = new; return old end end
local function sharing(v) return { function() return v end, function(new) v = new end } end

local function describe(value, seen, out)
  if not is_table(value) and type(value) ~= 'function' then out[#out + 1] = ('%q'):format(value) return end
  if seen[value] then out[#out + 1] = '@' .. seen[value] return end
  seen[value], out[#out + 1] = #out, type(value)
  if not is_table(value) then return end
  out[#out + 1] = rawlen(value)
  describe(getmetatable(value), seen, out)
  for k, v in next, value do describe(k, seen, out); describe(v, seen, out) end
end

local function report()
  local out = {}
  describe({ l1, l2, l3, g1, g2, data, fixed }, {}, out)
  log(table.concat(out, ' '))
end
";

/// Fills each `_` of one of the forms with a value, and each `@` with a place.
fn form(forms: &'static [&'static str], value: BoxedStrategy<String>) -> impl Strategy<Value = String> {
    (select(forms), select(PLACES), [value.clone(), value]).prop_map(|(form, place, [first, second])| {
        let mut values = [first, second].into_iter();
        let fill = |c| match c {
            '@' => place.to_owned(),
            '_' => values.next().unwrap(),
            other => other.to_string(),
        };
        form.chars().map(fill).collect()
    })
}

fn value() -> BoxedStrategy<String> {
    const FORMS: &[&str] = &[
        "{ _, _ }",
        "{ a = _, b = _ }",
        "counter(_)",
        "sharing(_)",
        "get(@, _)",
        "pop(@)",
        "call(@, _)",
        "call(get(@, _), _)",
    ];
    let leaf = prop_oneof![select(LEAVES), select(PLACES)].prop_map(str::to_owned);
    leaf.prop_recursive(2, 6, 2, |inner| form(FORMS, inner)).boxed()
}

fn statements() -> impl Strategy<Value = String> {
    const FORMS: &[&str] = &[
        "@ = _",
        "@ = { _, _ }",
        "set(@, _, _)",
        "set(@, _, _)",
        "set(fixed, _, _)",
        "push(@, _)",
        "meta(@, _)",
        "log(@)",
        "local kept = _; timer.after(2 / 60, function(v) @, kept = kept, v end, _)",
        "local kept = _; events.on('tick', function() @, kept = kept, @ end)",
    ];
    prop::collection::vec(form(FORMS, value()), 0..14)
        .prop_map(|all| all.iter().map(|one| format!("do {one} end\n")).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn restored_equals_live(top_level in statements(), ticks in prop::collection::vec(statements(), 5)) {
        let branches: String = (1..).zip(&ticks).map(|(tick, body)| format!("if tick == {tick} then\n{body}end\n")).collect();
        let source = format!("{HELPERS}\n{top_level}\nfunction on_tick(tick)\n{branches}report()\nend");
        prop_assert!(script(&source).assert_twins_agree(7).len() >= 7);
    }
}
