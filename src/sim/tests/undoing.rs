//! An order and its undoing leave no gain. Twin worlds go through the same random happenings, but only in one is a
//! piece ordered beforehand, and taken back just before it would be finished.

use super::*;

const SEEDS: u64 = 600;

/// A gun and a store behind a wall, a box with a roof, and an enemy wall to shoot at.
struct Scene {
    range: Range,
    gun: Id,
    wall: Id,
    roof: Id,
}

fn material(random: &mut Random) -> &'static str {
    ["timber", "timber", "backing", "armour", "door", "shield", "rope"][random.below(7)]
}

impl Scene {
    fn new(bare: &World, random: &mut Random) -> Self {
        let mut range = Range { world: bare.clone(), events: Vec::new() };
        let gun = range.device("sniper", -12.0, 0.0);
        let wall = range.wall(["timber", "backing", "armour", "door", "shield"][random.below(5)], -8.0);
        let roof = range.tower(-30.0, 1)[1];
        if random.below(2) == 0 {
            range.wield(Power::Spawn { slot: WEST, order: convert("backing", roof) });
        }
        range.strut("timber", at(-6.0, 0.0), at(-4.0, 0.0));
        range.wall("armour", 8.0);
        range.run(1.0);
        Self { range, gun, wall, roof }
    }

    fn twin(&self) -> Self {
        Self { range: Range { world: self.range.world.clone(), events: Vec::new() }, ..*self }
    }

    /// Whatever is refused does not happen.
    fn happen(&mut self, what: usize) {
        let shoot = |weapon: &str| Power::Volley {
            weapon: weapon.into(),
            from: Rect::around(at(-1.0, 1.0), 0.0),
            at: Rect::around(at(-12.0, 0.9), 0.0),
            count: 1,
            by: Some(east()),
        };
        let world = &mut self.range.world;
        let mission = Giver::Mission(0);
        let player = Giver::Player(WEST);
        _ = match what {
            0 => world.wield(mission, shoot("sniper")),
            1 => world.wield(mission, shoot("laser")),
            2 => world.wield(mission, shoot("flak")),
            3 => world.wield(mission, Power::Ignite(self.wall)),
            4 => world.wield(mission, Power::Damage { piece: self.wall, amount: 20.0 }),
            5 => world.order(player, WEST, &Order::Repair { target: self.wall.into() }),
            6 => world.order(player, WEST, &Order::fire(self.gun, Aim::new(0.0, 1.0))),
            _ => world.order(
                player,
                WEST,
                &Order::Place { device: "store".into(), at: at(-29.0, 2.0).into(), on: Some(self.roof) },
            ),
        };
    }

    fn random_order(&self, random: &mut Random) -> Order {
        match random.below(8) {
            0..4 => convert(material(random), self.wall),
            4 => convert(material(random), self.roof),
            5 => build(material(random), at(-3.0, 0.0), at(-3.0, 2.5)),
            _ => place(["sandbags", "store", "machine_gun"][random.below(3)], at(-5.0, 0.0)),
        }
    }

    /// All but its stock that makes the fort better off, each by name. More is better.
    fn merits(&self) -> Vec<(&'static str, f32)> {
        let world = &self.range.world;
        let rules = world.rules();
        let fort = self.range.fort(WEST);
        let wall = |measure: &dyn Fn(&Strut) -> f32| fort.strut(self.wall).map_or(f32::MIN, measure);
        let is_borne = |device: &&Device| {
            device.strut().and_then(|id| fort.strut(id)).is_some_and(|floor| !rules[floor.material].carries)
        };
        vec![
            ("the wall's health", wall(&|wall| -wall.condition.damage / rules[wall.material].health)),
            ("the wall's fire", wall(&|wall| -(wall.fire_ticks as f32))),
            ("the wall's being shut", wall(&|wall| -((wall.open_ticks + wall.swing_ticks) as f32))),
            (
                "the gun's health",
                fort.device(self.gun).map_or(f32::MIN, |gun| -gun.condition.damage / rules[gun.kind].health),
            ),
            ("volleys", fort.tally.volleys as f32),
            ("devices on what cannot carry them", fort.devices.iter().filter(is_borne).count() as f32),
        ]
    }

    /// Its stock, with what its own gun has spent.
    fn wealth(&self) -> Resources {
        let fort = self.range.fort(WEST);
        let stores = fort.devices.iter().filter(|device| device.strut() == Some(self.roof)).count();
        let volley = self.range.kind("sniper").weapon.as_ref().unwrap().cost();
        fort.stock + volley * fort.tally.volleys as f32 + self.range.kind("store").cost() * stores as f32
    }
}

/// What the fort that gave an order and took it back has gained for nothing. None if it could not do both.
fn free_gain(bare: &World, seed: u64) -> Option<Result<(), &'static str>> {
    let mut random = Random::new(seed, "undoing");
    let mut idle = Scene::new(bare, &mut random);
    for _ in 0..random.below(3) {
        idle.happen(random.below(7));
        idle.range.run(random.between(0.0, 0.7));
    }
    let mut busy = idle.twin();
    let order = busy.random_order(&mut random);
    let made = busy.range.world.order(Giver::Builder(WEST), WEST, &order).ok()?;
    let piece = made.device.unwrap_or_else(|| made.struts[0]);
    let building = busy.range.world.forts[0].condition_mut(piece)?.build_ticks;
    let mut until_next = 0;
    for _ in 0..random.below(building.min(300) as usize) {
        if until_next == 0 {
            let what = random.below(8);
            idle.happen(what);
            busy.happen(what);
            until_next = 1 + random.below(120);
        }
        until_next -= 1;
        idle.range.world.step();
        busy.range.world.step();
    }
    busy.range.world.order(Giver::Builder(WEST), WEST, &sell(piece)).ok()?;

    const HAIR: f32 = 0.01;
    let saved = busy.wealth() + idle.wealth() * -1.0;
    let has_lost_wall = idle.range.has(idle.wall) && !busy.range.has(busy.wall);
    let has_paid = saved.metal < -0.5 || saved.energy < -0.5;
    let better = busy.merits().into_iter().zip(idle.merits()).find(|(busy, idle)| busy.1 > idle.1 + HAIR);
    Some(match better {
        _ if has_lost_wall => Ok(()),
        _ if saved.metal > HAIR || saved.energy > HAIR => Err("stock"),
        // A door that stays shut because its gun was walled in is no gain.
        _ if busy.range.fort(WEST).tally.volleys < idle.range.fort(WEST).tally.volleys => Ok(()),
        // A new piece may be paid to take a blow, but a strut that is back as it was has done nothing new.
        Some(((merit, _), _)) if !has_paid || busy.range.has(piece) => Err(merit),
        _ => Ok(()),
    })
}

/// Each gain with its seed.
fn free_gains(range: Range) -> Vec<(u64, &'static str)> {
    let bare = range.world;
    let trials: Vec<_> = (0..SEEDS).filter_map(|seed| Some((seed, free_gain(&bare, seed)?))).collect();
    assert!(trials.len() as u64 > SEEDS / 2, "only {} orders were given and taken back", trials.len());
    trials.into_iter().filter_map(|(seed, trial)| Some((seed, trial.err()?))).collect()
}

#[test]
fn an_order_and_its_undoing_leave_no_gain() {
    assert_eq!(free_gains(Range::under(Simulation::NEWEST, |_| ())), []);
    assert_eq!(free_gains(Range::with(|_| ())), []);
}

#[test]
fn under_the_first_simulation_they_left_every_kind_of_gain() {
    let gains = free_gains(Range::under(Simulation::FIRST, |_| ()));
    let scene = Scene::new(&Range::new().world, &mut Random::new(0, "undoing"));
    for kind in scene.merits().into_iter().map(|(merit, _)| merit).chain(["stock"]) {
        assert!(gains.iter().any(|(_, gain)| *gain == kind), "no seed gained {kind}");
    }
}
