//! Random runs of edits.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Debug)]
struct Gesture {
    sort: u8,
    pick: usize,
    at: Vec2,
    mirror: bool,
}

fn gesture() -> impl Strategy<Value = Gesture> {
    (0..20u8, 0..1000usize, -800..800i16, -200..400i16, any::<bool>()).prop_map(|(sort, pick, x, y, mirror)| Gesture {
        sort,
        pick,
        at: Vec2::new(x.into(), y.into()) / 10.0,
        mirror,
    })
}

/// None if the editor would refuse it, and say why.
fn made(mut layout: Layout, Gesture { sort, pick, at, mirror }: Gesture) -> Option<Layout> {
    let things = layout.things();
    let thing = things[pick % things.len()].clone();
    let corners = layout.corners(&thing).len();
    let handle = Handle { thing, corner: (corners > 0 && pick % 3 > 0).then(|| pick / 7 % corners) };
    let (slot, ground) = (pick % layout.slots.len(), pick % layout.grounds.len());
    match sort {
        0..=2 => layout.shift(&handle, at / 20.0, mirror),
        3 | 4 => layout.remove(&handle, mirror).ok()?,
        5 => {
            let corner = pick / 7 % layout.grounds[ground].points.len();
            let middle = layout.grounds[ground].edges().nth(corner)?.at(0.4);
            layout.add_corner(ground, corner, middle + at / 200.0, mirror);
        }
        6 => drop(layout.add_ground(&[at, at + Vec2::X * 5.0, at + Vec2::ONE * 3.0], mirror)),
        7 => drop(layout.add_ore(at, mirror)),
        8 => drop(layout.add_slot(at.with_y(0.0), mirror).ok()?),
        9 => drop(layout.add_region(at, at * 0.5, mirror)),
        10 => layout.title = ["", "A \"quoted\" # title", "Two\nlines", "Éclair '\\"][pick % 4].into(),
        11 => {
            let (_, spec) = &mut layout.slots[slot];
            spec.team = Team::all().nth(pick % 8)?;
            spec.player = [Who::Idle, Who::Human, Who::Ai("hard".into())][pick % 3].clone();
            spec.name = mirror.then(|| "Keep".into());
        }
        12 => layout.grounds[ground].buildable = mirror,
        13 => match mirror {
            true => layout.rules.extend(toml::toml! { start.metal = 900.5 devices.mine.metal = 10 }),
            false => layout.rules.retain(|key, _| key.len() % 2 == pick % 2),
        },
        14 => match mirror {
            true => layout.options.extend(toml::toml! { "two words" = { default = 2.0 } waves = { default = "x" } }),
            false => layout.options.clear(),
        },
        15 => layout.level(slot, mirror).ok()?,
        _ => layout.palette = ["dusk", "morning", "night"][pick % 3].into(),
    }
    Some(layout)
}

/// One that the game's own controls could give.
fn order_of(world: &World, slot: Slot, Gesture { sort, pick, at, .. }: &Gesture) -> Option<Order> {
    let fort = world.fort(slot)?;
    let strut = fort.struts.get(pick % fort.struts.len().max(1))?;
    let order = match (sort, pick % 3) {
        (17, 0) => Order::Convert { material: "armour".into(), strut: Spot::Id(strut.id) },
        (17, _) => Order::Place { device: "store".into(), at: fort.line(strut).at(0.5).into(), on: Some(strut.id) },
        (18, 0) => Order::Sell { target: Spot::Id(fort.devices.first()?.id) },
        (18, _) => Order::Sell { target: Spot::Id(strut.id) },
        _ => timber(fort.line(strut).to.into(), (fort.line(strut).to + at.normalize_or_zero() * 2.0).into()),
    };
    world.check(slot, &order).is_ok().then_some(order)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, rng_seed: RngSeed::Fixed(21), failure_persistence: None, max_shrink_iters: 200, ..Default::default() })]

    #[test]
    fn any_run_of_edits_saves_the_same_map_and_undoes_to_the_first_bytes(
        choice in 0..70usize,
        gestures in prop::collection::vec(gesture(), 1..14),
    ) {
        let desk = Desk::with(&saved_as(&beginning(choice), choice / 7), &saved_as(SHED, choice / 7));
        let (first, mut draft) = (desk.files(), desk.open());
        let mut meant = draft.layout().clone();
        for gesture in gestures {
            if gesture.sort < 17 {
                let Some(layout) = made(meant.clone(), gesture) else { continue };
                draft.edit(&layout).unwrap();
                meant = layout;
                continue;
            }
            let (yard, mut world) = yard_of(&draft);
            let slot = Slot::all().nth(gesture.pick % meant.slots.len()).unwrap();
            let Some(order) = order_of(&world, slot, &gesture) else { continue };
            // It is refused while the map has a mistake, or the fort does not fit.
            if yard.build(&mut draft, slot, std::slice::from_ref(&order), gesture.mirror).is_ok() {
                world.order(crate::sim::Giver::Player(slot), slot, &order).unwrap();
                let (built, wanted) = (pieces(&yard_of(&draft).1, slot), pieces(&world, slot));
                // A sale also loses whatever it cuts off from the ground.
                let is_sale = matches!(order, Order::Sell { .. });
                prop_assert!(built == wanted || is_sale && built.iter().all(|it| wanted.contains(it)), "{order:?}");
                meant.slots = draft.layout().slots.clone();
            }
        }
        draft.save().unwrap();
        prop_assert_eq!(desk.open().layout().clone(), meant.clone());
        match Mission::open(&desk.folder) {
            Ok(mission) => {
                let saved = |map| serde_json::to_value(map).unwrap();
                prop_assert_eq!(saved(&mission.map), saved(&meant.map()));
                prop_assert!(mission.slots.iter().eq(meant.slots.iter().map(|(_, slot)| slot)));
            }
            Err(error) => prop_assert!(meant.map().check().is_err(), "{error:#}"),
        }
        let (last, text) = (desk.files(), desk.text("mission.toml"));
        if matches!(choice / 7 % 5, 1..=3) && text.contains('\n') && beginning(choice).matches('\n').count() > 1 {
            prop_assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
        }

        while draft.can_undo() {
            draft.undo().unwrap();
        }
        draft.save().unwrap();
        prop_assert_eq!(desk.files(), first);
        while draft.can_redo() {
            draft.redo().unwrap();
        }
        draft.save().unwrap();
        prop_assert_eq!(desk.files(), last);
    }
}
