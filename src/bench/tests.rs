use super::Scenario;
use crate::sim::EventKind;
use crate::sim::tests::Range;

#[test]
fn the_large_scenario_is_eight_standing_forts_of_about_500_struts() {
    let mut range = Range { world: Scenario::Large.setup().unwrap().world().unwrap(), events: Vec::new() };
    range.run(3.0);
    assert_eq!(range.world.forts().iter().filter(|fort| (480..=520).contains(&fort.struts.len())).count(), 8);
    assert!(range.seen(EventKind::StrutDestroyed).is_empty());
}
