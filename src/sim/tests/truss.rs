use super::*;

/// A cantilever on two footings, A and B. C is above B, and D reaches out level with C and bears a weight.
///
///       C --- D
///     / |   /
///   A   B
#[test]
fn forces_agree_with_the_method_of_joints() {
    let mut range = Range::new();
    let (a, b, c, d) = (at(-22.0, 0.0), at(-20.0, 0.0), at(-20.0, 2.0), at(-18.0, 2.0));
    let [ac, bc, cd, bd] = [(a, c), (b, c), (c, d), (b, d)].map(|(from, to)| range.strut("timber", from, to));
    range.device("sandbags", -18.5, 2.0);
    range.run(40.0);

    let (end, load, gravity) =
        (range.material("timber").mass, range.kind("sandbags").mass, range.world.rules.physics.gravity);
    let (on_c, on_d) = ((3.0 * end + 0.25 * load) * gravity, (2.0 * end + 0.75 * load) * gravity);
    let root_two = 2.0_f32.sqrt();
    // At D, the diagonal bears the weight and CD holds it back. At C, AC holds CD, and BC bears AC's pull and C's weight.
    for (strut, expected) in [(bd, -on_d * root_two), (cd, on_d), (ac, on_d * root_two), (bc, -on_d - on_c)] {
        let (fort, strut) = range.world.strut(strut).unwrap();
        let force = fort.force(strut);
        assert!((force / expected - 1.0).abs() < 0.01, "{force} N, by hand {expected} N");
    }
}

/// Each new joint is tied to three or four near ones, in any solid material, so the web is stiff but untidy.
fn random_web(seed: u64) -> Range {
    let (mut range, mut random) = (Range::new(), Random::new(seed, "web"));
    (0..6).for_each(|cell| {
        _ = range.strut("timber", at(-40.0 + 2.0 * cell as f32, 0.0), at(-38.0 + 2.0 * cell as f32, 0.0))
    });
    for _ in 0..80 {
        let point = at(random.between(-40.0, -28.0), random.between(0.8, 9.0));
        let near: Vec<Joint> =
            range.fort(WEST).joints.iter().filter(|joint| joint.at.distance(point) < 2.9).cloned().collect();
        let mut trial = range.world.clone();
        let tied: Vec<Vec2> = near
            .iter()
            .take(4)
            .filter_map(|joint| {
                let order = build(["timber", "backing", "armour", "shield"][random.below(4)], joint.id, point);
                trial
                    .wield(Giver::Mission(0), Power::Spawn { slot: WEST, order })
                    .ok()
                    .map(|_| (joint.at - point).normalize())
            })
            .collect();
        if tied.iter().any(|a| tied.iter().any(|b| a.perp_dot(*b) > 0.5)) {
            range.world = trial;
        }
    }
    range
}

#[test]
fn a_hundred_random_webs_stand_and_come_to_rest() {
    for seed in 0..100 {
        let mut range = random_web(seed);
        let before = range.fort(WEST).clone();
        range.run(12.0);
        let after = range.fort(WEST);
        assert!(before.struts.len() > 30, "web {seed} has only {} struts", before.struts.len());
        assert_eq!(after.struts.len(), before.struts.len(), "web {seed} broke");
        for (then, now) in before.joints.iter().zip(&after.joints) {
            assert!(then.at.distance(now.at) < 0.5 && now.velocity.length() < 0.3, "web {seed} is moving: {now:?}");
        }
    }
}

#[test]
fn the_scalar_and_simd_solvers_agree_bit_for_bit() {
    for seed in 0..8 {
        let mut range = random_web(seed);
        range.tower(-20.0, 5);
        range.device("cannon", -19.0, 10.0);
        range.strut("rope", at(-18.0, 10.0), at(-10.0, 0.0));
        range.strut("rope", at(-20.0, 10.0), at(-24.0, 11.0));
        let [scalar, portable, simd] = [Solver::Scalar, Solver::Portable, Solver::Simd].map(|solver| {
            let mut world = range.world.clone();
            let overloaded: Vec<_> = (0..150).map(|_| world.solve_trusses(solver)).collect();
            (overloaded, bytes(&world))
        });
        assert!(scalar == portable && scalar == simd && simd.1 != bytes(&range.world), "seed {seed}");
    }
}

#[test]
fn a_still_fort_sleeps_until_it_is_disturbed() {
    let mut range = Range::new();
    range.tower(-20.0, 3);
    range.run(30.0);
    let asleep = range.fort(WEST).joints.clone();
    range.run(1.0);
    assert_eq!(range.fort(WEST).joints, asleep);
    range.device("sandbags", -19.0, 6.0);
    range.run(0.1);
    assert!(range.fort(WEST).joints.last().unwrap().at.y < asleep.last().unwrap().at.y);
}

#[test]
fn a_cantilever_that_is_too_long_breaks_and_falls() {
    let mut range = Range::new();
    range.tower(-62.0, 6);
    range.strut("rope", at(-62.0, 12.0), at(-70.0, 0.0));
    let mut end = range.fort(WEST).nearest_strut(at(-60.0, 11.0), 0.1, |_| true).unwrap().id;
    for _ in 0..20 {
        end = range.wield(Power::Spawn { slot: WEST, order: pull("armour", end, at(2.0, 0.0)) }).struts[2];
    }
    range.run(15.0);
    assert_eq!(range.seen(EventKind::StrutDestroyed)[0].blame, Some(Blame::new(Cause::Strain, None)));
    assert!(range.world.strut(end).is_none_or(|(fort, strut)| fort.line(strut).at(0.5).y < 3.0));
}

#[test]
fn a_part_cut_off_falls_damages_what_it_lands_on_and_is_cleared() {
    let mut range = Range::new();
    let (floors, mine) = (range.tower(44.0, 6), range.device("mine", 50.0, 0.0));
    let hanger = range.strut("rope", at(46.0, 12.0), at(49.5, 12.0));
    let beam = range.strut("armour", at(49.5, 12.0), at(50.3, 13.0));
    range.wield(Power::Destroy(hanger));
    range.run(3.0);
    assert_eq!(range.seen(EventKind::Collapsed)[0].amount, 1.0);
    assert_eq!(range.seen(EventKind::Damaged)[0].id, Some(mine));
    assert_eq!(range.seen(EventKind::Damaged)[0].blame.unwrap().cause, Cause::Crush);
    assert!(range.fort(east()).joints.iter().all(|joint| joint.at.y > -0.05), "a joint sank into the ground");
    range.run(range.world.rules.physics.debris_seconds);
    assert_eq!(range.fate(beam).unwrap().cause, Cause::Fall);
    assert!(range.has(floors[6]));
}

#[test]
fn a_device_whose_floor_goes_lands_on_the_next_or_is_smashed() {
    let mut range = Range::new();
    let floor = range.strut("timber", at(-31.0, 0.0), at(-29.0, 0.0));
    range.strut("backing", at(-31.0, 0.0), at(-31.0, 2.0));
    range.strut("backing", at(-29.0, 0.0), at(-29.0, 2.0));
    range.strut("backing", at(-31.0, 0.0), at(-29.0, 2.0));
    let shelf = range.strut("timber", at(-31.0, 2.0), at(-29.0, 2.0));
    let (low, high) = (range.device("store", -30.0, 2.0), range.tower(-50.0, 10));
    range.strut("backing", at(-48.0, 18.0), at(-46.0, 20.0));
    let ledge = range.strut("timber", at(-48.0, 20.0), at(-46.0, 20.0));
    let doomed = range.device("store", -46.8, 20.0);
    [shelf, ledge].into_iter().for_each(|strut| _ = range.wield(Power::Destroy(strut)));
    range.run(0.9);
    assert!(range.world.device(doomed).unwrap().1.at.y < 19.0);
    range.run(4.0);
    assert_eq!(range.world.device(low).unwrap().1.strut(), Some(floor));
    assert!(range.harm(low) > 0.0 && range.has(high[10]));
    assert_eq!(range.fate(doomed).unwrap().cause, Cause::Fall);
}
