//! The editor opens files that no battle would take, so it must survive whatever is in them.

use super::*;
use crate::content::tests::spoil::{fuzz, refusal, spoil_data};
use crate::record::tests::spoiler;
use crate::sim::Random;

/// Shows it, drags something, and undoes that.
fn assert_is_editable(draft: &mut Draft, random: &mut Random) {
    let files = draft.files.clone();
    let mut yard = Yard::default();
    yard.follow(draft);
    yard.world(draft.layout());
    // It builds and settles every fort, which is slow.
    if random.below(8) == 0 {
        problems(&draft.request(1), draft.layout());
    }
    let mut layout = Layout { title: "Edited".into(), ..draft.layout().clone() };
    let things = layout.things();
    let thing = things[random.below(things.len())].clone();
    let corner = random.below(layout.corners(&thing).len() + 1).checked_sub(1);
    layout.shift(&Handle { thing, corner }, Vec2::ONE, true);
    if draft.edit(&layout).is_ok() {
        assert_eq!(draft.layout().keys(), layout.keys());
        draft.undo().unwrap();
    }
    assert!(draft.files == files);
}

#[test]
fn a_spoilt_draft_is_refused_at_a_line_or_else_edited() {
    fuzz(["refused", "edited"], |random| {
        let desk = match random.below(4) {
            0 => Desk::with(TYPED.as_bytes(), &spoil_data(SHED, random)),
            _ => Desk::with(&spoil_data(TYPED, random), SHED.as_bytes()),
        };
        match Draft::open(&desk.folder) {
            Ok(mut draft) => assert_is_editable(&mut draft, random),
            Err(error) => return refusal(&error, "mission.toml:"),
        }
        "edited"
    });
}

#[test]
fn spoilt_unsaved_work_is_refused_or_else_recovered() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    change(&mut draft, |layout| layout.title = "Unsaved".into());
    build(&mut draft, Slot::FIRST, timber([-34.0, 2.0], [-32.0, 2.0]), false);
    let sound = rmp_serde::to_vec_named(&draft.unsaved_work()).unwrap();
    spoiler::fuzz(100, |random| {
        let Some(spare) = Spare::decode(&spoiler::spoil_bytes(&sound, random)) else { return false };
        let mut draft = desk.open();
        let is_recovered = draft.recover(&spare).is_ok();
        assert!(is_recovered || draft.is_saved());
        assert_is_editable(&mut draft, random);
        is_recovered
    });
}
