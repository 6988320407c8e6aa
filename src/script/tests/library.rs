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

#[test]
fn next_keeps_its_order_while_keys_come_and_go() {
    let source = "local t, objects = {}, {}
        for i = 1, 40 do objects[i] = {} end
        local function key(rank)
          if rank <= 40 then return rank * 1000 end
          if rank <= 120 then return ('key %03d'):format(rank) .. ('.'):rep(rank % 2 * 50) end
          return objects[rank - 120]
        end
        function on_tick(tick)
          for _ = 1, 300 do
            t[key(math.random(160))] = math.random(100) <= 10 + tick % 9 * 10 or nil
            local from = math.random(0, 160)
            local expected = from + 1
            while expected <= 160 and not t[key(expected)] do expected = expected + 1 end
            local found = next(t, from > 0 and key(from) or nil)
            assert(found == key(expected))
            if found and math.random(2) == 1 then
              t[found] = math.random(2) == 1 or nil
              repeat expected = expected + 1 until expected > 160 or t[key(expected)]
              assert(next(t, found) == key(expected))
            end
          end
        end";
    script(source).assert_twins_agree(60);
}

#[test]
fn a_long_worklist_and_many_handlers_that_replace_themselves_are_within_the_limits_of_live_play() {
    let worklist = "function on_start()
          local open = {}
          for i = 1, 20000 do open['n' .. i] = true end
          for i = 1, 20000 do open[next(open)], open['m' .. i] = nil, true end
          log(next(open))
        end";
    let rearming = "local function arm() local h h = events.on('tick', function() events.off(h) arm() end) end
        function on_start() for _ = 1, 10000 do arm() end end";
    assert_eq!(script(worklist).live().log(0), ["m20000 true"]);
    assert!(script(rearming).live().play(2).is_ok());
}

#[test]
fn a_module_that_is_cleared_under_any_of_its_names_is_loaded_again() {
    let main = "log(require 'a/b', require 'a.b', package.loaded['a/b'])
        package.loaded['a/b'] = nil
        log(require 'a/b', require 'a.b')
        package.loaded['a.b'] = nil
        log(require 'a/b')
        package.loaded['a/b'] = 'mock'
        log(require 'a/b')";
    let counted = script(main).with("a/b.lua", "runs = (runs or 0) + 1 return runs");
    assert_eq!(counted.log(0), ["1 1 1", "2 2", "3 a/b.lua", "mock"]);
}
