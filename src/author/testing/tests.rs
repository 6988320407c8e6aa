use super::Suite;
use super::declared::{BATTLE, PLAYER, TEST};
use crate::battle::tests::folder;
use crate::content::tests::spoil::spoil_data;
use crate::record::tests::spoiler::fuzz;
use crate::script::api::ORDERS;
use crate::script::api::declared::{EVENTS, Group, TIMER};

const KEYS: &str = "local function keys(object)
  local names = {}
  for name in pairs(object) do names[#names + 1] = name end
  table.sort(names)
  return table.concat(names, ' ')
end";

const SCRIPT: &str = "function on_start() log(keys(events)) log(keys(timer)) end";

const LISTING: &str = "test('keys', function(t)
  local battle = t.start { scripts = { 'keys.lua' }, slots = { 'human', 'idle' } }
  for _, line in ipairs(battle:log('log')) do print(line) end
  print(keys(t))
  for _, object in ipairs { battle, battle:slot(1) } do print(keys(getmetatable(object).__index)) end
end)";

fn names(group: &Group, more: &[&'static str]) -> String {
    let declared = group.entries.iter().filter_map(|(signature, _)| signature.split('(').next());
    let mut names: Vec<&str> = declared.chain(more.iter().copied()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn what_is_written_in_lua_has_just_the_functions_that_are_declared() {
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in [("keys.lua", SCRIPT), ("test.lua", LISTING)] {
        std::fs::write(folder.path().join(name), format!("{KEYS}\n{source}")).unwrap();
    }
    let orders: Vec<&str> = ORDERS.iter().map(|order| order.name()).collect();
    let mut declared = [EVENTS, TIMER, TEST, BATTLE].map(|group| names(&group, &[])).to_vec();
    declared.push(names(&PLAYER, &orders));
    assert_eq!(Suite::find(folder.path()).unwrap()[0].run(0).unwrap().output, declared);
}

const SOUND_TEST: &str = "-- It starts 1 battle, and makes 2 checks.
test('idle', function(t)
  local battle = t.start {
    mission = 'duel',
    edition = 2,
    seed = 3,
    slots = { [1] = 'human', [2] = 'idle' },
    carry = { gold = 4, way = { 5, 6 } },
  }
  battle:slot(1):try('place', 'mine', { x = 7, y = 0 })
  t.near(8, 8.5, 1)
  t.ok(battle:log('log'), 'check 2')
end)";

#[test]
fn a_spoilt_test_fails_or_passes_and_never_panics() {
    let folder = folder(&[("test.lua", SOUND_TEST)]);
    let suite = Suite::find(folder.path()).unwrap().remove(0);
    assert_eq!(suite.run(0).unwrap().failure, None);
    fuzz(100, |random| {
        std::fs::write(folder.path().join("test.lua"), spoil_data(SOUND_TEST, random)).unwrap();
        suite.names().is_ok() && suite.run(0).is_ok_and(|trial| trial.failure.is_none())
    });
}
