use super::lint;
use crate::battle::prepare;
use crate::content::Request;

const MISSION: &str = "options.shells = { default = 3 }
regions.sky = { x = [0, 1], y = [0, 1] }
[[slot]]
names = { core = 'reactor' }
[[slot]]
player = 'idle'";

fn warnings(source: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mission.toml"), MISSION).unwrap();
    std::fs::write(folder.path().join("mission.lua"), source).unwrap();
    lint(&prepare(&Request::new(folder.path().to_str().unwrap(), 1)).unwrap())
}

#[test]
fn each_slip_is_named_with_its_line() {
    for (line, advice) in [
        ("function on_strat() end", "on_strat is never called; did you mean on_start?"),
        ("function onTick() end", "did you mean on_tick?"),
        ("on_finsh = function() end", "did you mean on_finish?"),
        ("function on_device_destroyed() end", r#"events.on("device_destroyed", on_device_destroyed)"#),
        ("function on_load() end", "the callbacks are on_start, on_tick, on_finish"),
        ("function on_start() events.on('biult', print) end", r#"did you mean "built"?"#),
        ("events.on('built', { slot = 1, nmae = 'x' }, print)", r#"never runs: there is no field of an event "nmae""#),
        ("events.on('built', { name = 'croe' }, print)", r#"did you mean "core"?"#),
        ("function on_start() log(world.device 'cor') end", r#"did you mean "core"?"#),
        ("function on_start() mission.volley { from = 'skye' } end", r#"did you mean "sky"?"#),
        ("function on_start() mission.wim() end", r#"did you mean "win"?"#),
        ("function on_start() timer.evry(1, print) end", r#"did you mean "every"?"#),
        ("function on_start() fort.place('mine') end", "has `mission`, and no `fort`"),
        ("events.on('built', { what = 'flack' }, print)", r#"never runs: there is no material or device "flack""#),
        ("events.on('hit', { slot = 1, weapon = 'catapult' }, print)", r#""catapult"; choose from "#),
        ("events.on('hit', { cause = 'blats' }, print)", r#"did you mean "blast"?"#),
        ("events.on('refused', { name = 'no_metl' }, print)", r#"did you mean "no_metal"?"#),
        ("events.on('answered', { name = 'shp' }, print) local f = function() mission.ask('shop') end", r#""shop"?"#),
        ("events.on('hit', function(e) return e.weapon == 'mortr' end)", r#"did you mean "mortar"?"#),
        ("require 'trigger' ('t', { on = { 'built', what = 'mnie' } })", r#"did you mean "mine"?"#),
        ("require 'trigger' ('t', { on = { 'built', waht = 'mine' } })", r#"did you mean "what"?"#),
        ("function on_start() mission.volley { at = { 1, 2 }, weapon = 'mine' } end", r#"no weapon "mine""#),
        ("function on_start() mission.spawn(math.max(1, 2), 'mortr', { 0, 0 }) end", r#"did you mean "mortar"?"#),
        ("function on_start() mission.grant(1, 'build', 'timbr', 1, 2) end", r#"did you mean "timber"?"#),
        ("function on_start() mission.prebuild(1, 'tower') end", r#"no listed plan "tower""#),
        ("local GUN <const> = 'machin_gun'", r#"did you mean "machine_gun"?"#),
        ("function on_start() mission.show('a' .. f(1), { at = { x = 1 }, color = 1 }) end", r#""colour"?"#),
        ("function on_start() mission.button('a', on and { key = 'Ctrl+2' } or nil) end", r#"no key "Ctrl+2""#),
        ("function on_start() mission.show('a', { image = 'tnak.png' }) end", "no file in the art folder"),
        ("local n = mission.options.shell", r#"did you mean "shells"?"#),
    ] {
        let found = warnings(&format!("--[[ function on_strat()\n]] local text = 'on_strat(\\''\n{line}"));
        assert!(
            matches!(&found[..], [one] if one.starts_with("mission.lua:3: ") && one.contains(advice)),
            "{line}: {found:?}"
        );
    }
}

#[test]
fn a_file_gets_at_most_fifty_warnings_and_its_lines_may_end_in_cr() {
    let found = warnings(&"-- A comment.\rfunction on_strat() end\r".repeat(51));
    assert!(found.len() == 50 && found[49].starts_with("mission.lua:100: "), "{found:?}");
}

#[test]
fn a_files_first_statement_may_look_like_a_field_of_a_table() {
    assert_eq!(warnings("weapon = 'sword';"), [""; 0]);
}

#[test]
fn a_scripts_own_names_are_left_alone() {
    let source = "local sequence = require 'sequence'
        function on_hit() end
        events.on('hit', on_hit)
        local function on_strat() end
        local handlers = { on_tik = function() end }
        function handlers.on_tock() end
        function only_once() end
        local wares = { { name = 'corn', weapon = 'sword', what = 'mortal' } }
        events.on('answered', { name = 'spy' }, function() mission.ask('spy', 'Hire?', { 'Yes' }) end)
        events.on('message', { name = 'Sky' }, function() mission.spawn(1, 'mor' .. 'tar', { 0, 0 }) end)
        local OTHER, KEY = 'machine_oil', 'Shift+'
        function on_start()
          mission.button('a', { key = KEY .. 1, cost = { metal = 1 }, label = describe { colour = 1 } })
          for _, fort in ipairs(world.slots()) do log(fort.slot) end
          mission.spawn(1, 'store', { 0, 0 }, 'core2')
          log(world.device('core2'), world.device('elsewhere'))
        end";
    assert_eq!(warnings(source), [""; 0]);
}
