//! The limits on what is drawn at once.

use super::*;
use crate::sim::What;

#[test]
fn one_trail_or_effect_too_many_is_not_drawn() {
    let (mut world, (_, events)) = (unplayed("duel"), fought_until(1));
    let mortar = world.rules().device_named("mortar").map(What::Device);
    let (kind, at, to) = (EventKind::Intercepted, vec2(0.0, 10.0), Some(vec2(20.0, 0.0)));
    let shot_down = Event { kind, tick: 20, what: mortar, slot: None, at, to, ..events[0].clone() };
    for _ in 0..22 {
        world.step();
    }
    let mut scene = Scene::default();
    let mut quads = |count| paint(&mut scene, &world, &vec![shot_down.clone(); count]).quad_count();
    let [first, last_trail, only_effect, last_effect, nothing] =
        [1, 64, 65, 500, 501].map(|count| quads(count) - quads(count - 1));
    assert_eq!((last_trail, last_effect, nothing), (first, only_effect, 0));
    assert!(first > only_effect && only_effect > 0, "{first} {only_effect}");
}
