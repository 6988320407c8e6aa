use super::{plan_of_fort, plan_text};
use crate::sim::tests::{Range, WEST, at, east};
use crate::sim::{Giver, Plan};

#[test]
fn the_plan_of_a_fort_builds_it_again_mirrored() {
    let mut range = Range::new();
    range.tower(-30.0, 3);
    range.tower(-24.0, 1);
    range.strut("armour", at(-28.0, 2.0), at(-24.0, 2.0));
    range.strut("rope", at(-30.0, 6.0), at(-38.0, 0.0));
    for (kind, x, y) in [("mortar", -29.0, 6.0), ("workshop", -29.4, 0.0), ("mine", -50.0, 0.0)] {
        range.device(kind, x, y);
    }
    range.run(5.0);
    let plan: Plan =
        toml::from_str(&plan_text(&plan_of_fort(&range.world, WEST, "A \"quoted\"\ntitle").unwrap()).unwrap()).unwrap();
    plan.check(range.world.rules()).unwrap();
    assert!(plan.steps.iter().filter_map(|step| step.device.as_deref()).eq(["workshop", "mortar", "mine"]));
    assert_eq!(plan.title, "A \"quoted\"\ntitle");

    range.world.prebuild(Giver::Start(east()), east(), &plan, None).unwrap();
    let (west, east) = (range.fort(WEST), range.fort(east()));
    assert_eq!((west.struts.len(), west.devices.len()), (east.struts.len(), east.devices.len()));
    for strut in &west.struts {
        let twin = east.nearest_strut(west.line(strut).at(0.3) * at(-1.0, 1.0), 0.05, |_| true);
        assert_eq!(twin.map(|twin| twin.material), Some(strut.material));
    }
    assert!(west.devices.iter().all(|device| {
        east.devices.iter().any(|twin| twin.kind == device.kind && twin.at.distance(device.at * at(-1.0, 1.0)) < 0.05)
    }));
}
