//! A mod's art and drawings.

use super::*;
use crate::content::art;
use crate::sim::Art;

/// Just after slot 1 has got a foundry, under a script that also runs `more`.
fn with_foundry(more: &str, change: impl FnOnce(&mut Art)) -> World {
    let script = format!("function on_start() mission.spawn(1, 'foundry', {{ -22, 0 }}) {more} end");
    let folder = crate::battle::tests::folder(&[("a.lua", &script)]);
    let request = Request { scripts: vec!["foundry".into(), folder.path().join("a.lua")], ..Request::new("duel", 1) };
    let mut setup = crate::battle::prepare(&request).unwrap();
    change(Arc::make_mut(&mut setup.art));
    let battle = Battle::start(Arc::new(setup)).unwrap();
    assert_eq!(battle.errors().next(), None);
    battle.world().clone()
}

#[test]
fn a_device_whose_picture_is_missing_or_broken_is_drawn_as_what_it_is_like() {
    let painted = |change: fn(&mut Art)| paint(&mut Scene::default(), &with_foundry("", change), &[]);
    let (whole, missing) = (painted(|_| ()), painted(Art::clear));
    let broken = painted(|files| files.values_mut().for_each(|file| *file = art::file(Arc::new(*b"\x89PNG"))));
    assert_eq!([&whole, &missing].map(Painter::image_count), [1, 0]);
    assert!(broken == missing && missing.quad_count() > whole.quad_count() + 5);
}

#[test]
fn a_drawing_is_seen_by_those_that_it_is_for() {
    let world = with_foundry("mission.show('all', { text = 'a' }) mission.show('own', { text = 'b' }, 1)", Art::clear);
    let seen_by = |slot| {
        let (mut painter, audience) = (Painter::default(), Audience { slot: Slot::new(slot), sees_sketches: false });
        let moment = Moment::new(&world, &[]);
        Scene::default().draw(&mut painter, &overview(&world, VIEWPORT), &moment, &Options { audience, ..EVERYTHING });
        painter.image_count()
    };
    assert_eq!([1, 2].map(seen_by), [2, 1]);
}
