//! The standard library: as the manual says where it is definite, and always the same where it is not.

use super::{Script, script};

#[test]
fn the_library_follows_the_manual() {
    assert_eq!(script(include_str!("manual.lua")).log(0), ["conforms"]);
}

#[test]
fn keys_come_in_one_order() {
    let source = "local early, late, out = {}, {}, {}
        local t = { [late] = 'late', [early] = 'early', [true] = 0, [false] = 0, b = 0, ab = 0, a = 0, [''] = 0,
          [1.5] = 0, [-1.5] = 0, [0] = 0, [-2] = 0, [100] = 0, 0, 0 }
        for k, v in pairs(t) do out[#out + 1] = v == 0 and tostring(k) or v end
        log(table.concat(out, ' '))";
    assert_eq!(script(source).log(0), ["1 2 100 -2 0 -1.5 1.5  a ab b false true early late"]);
}

#[test]
fn next_gives_the_least_key_above_whatever_has_happened_to_the_table() {
    let source = "local keys, t, steps = {}, {}, 0
        for i = 1, 20 do keys[i], keys[20 + i], keys[40 + i] = i, -21 + i, 'k' .. 10 + i end
        for i = 61, 80 do keys[i] = {} end
        function on_tick()
          for _ = 1, 300 do
            local i = math.random(80)
            -- A key made afresh and dropped lets the collector kill its node.
            if math.random(4) == 1 then t[keys[i]] = math.random(2) == 1 and { ('x'):rep(2000) } or nil end
            local from = math.random(3) == 1 and 0 or math.random(80)
            local expected = from + 1
            while expected <= 80 and t[keys[expected]] == nil do expected = expected + 1 end
            assert(next(t, keys[from]) == keys[expected])
            if expected <= 80 and math.random(8) == 1 then t[keys[expected]] = nil end
            steps = steps + 1
          end
        end
        function on_finish() log(steps) end";
    let mut vm = script(source).play(100).unwrap();
    vm.finish(0).unwrap();
    assert_eq!(vm.take_log(), ["30000"]);
}

#[test]
fn a_large_table_can_be_drained_with_next() {
    let source = "local t, n = {}, 0
        for i = 1, 100000 do t['k' .. i] = i end
        while next(t) do t[next(t)], n = nil, n + 1 end
        log(n)";
    assert_eq!(Script { patience: 4, ..script(source) }.log(0), ["100000"]);
}

#[test]
fn length_steps_over_short_gaps_only() {
    let source =
        "log(#{ nil, 'why' }, #{ 1, nil, nil, 4 }, #{ nil, nil, nil, 4 }, #{ 1, 2, 3, [10] = 1 }, #{ [9] = 1 })";
    assert_eq!(script(source).log(0), ["2 4 4 3 0"]);
}

#[test]
fn length_is_a_border_and_depends_on_contents_alone() {
    let source = "for _ = 1, 2000 do
          local packed, hashed = { table.unpack({}, 1, 40) }, {}
          local density = math.random()
          for i = 40, 1, -1 do if math.random() < density then packed[i], hashed[i] = i, i end end
          local n = #packed
          assert(n == #hashed and (n == 0 or packed[n]) and not packed[n + 1])
        end
        local doubling = {}
        for bit = 1, 63 do doubling[(1 << bit) - 1] = true end
        log(#doubling == math.maxinteger)";
    assert_eq!(script(source).log(0), ["true"]);
}
