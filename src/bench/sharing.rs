//! The size of a share code for a duel with a player's orders.

use std::sync::Arc;

use anyhow::Result;

use super::{Bench, Figure, Scenario, scenarios};
use crate::battle;
use crate::content::Who;
use crate::record::Live;
use crate::sim::{Aim, Order, Point, Random, Slot, Vec2, World};
use crate::tasks::Finish;

const ORDERS: u32 = 500;

pub(super) fn measure(_: &Bench) -> Result<Vec<Figure>> {
    let duel = scenarios::endless(scenarios::prepare(scenarios::duel(1))?);
    let setup = battle::recast(&duel, &[(Slot::FIRST, Who::Human)])?;
    let (mut live, mut random) = (Live::start(Arc::new(setup))?, Random::new(1, "orders"));
    let mut due: Vec<usize> = (0..ORDERS).map(|_| random.below(Scenario::TICKS as usize)).collect();
    due.sort_unstable_by(|a, b| b.cmp(a));
    for tick in 0..Scenario::TICKS as usize {
        while due.pop_if(|due| *due == tick).is_some() {
            let mut tries = std::iter::repeat_with(|| whim(&live.world(), &mut random)).take(50);
            let sound = tries.find(|order| live.world().check(Slot::FIRST, order).is_ok());
            let order = sound.unwrap_or_else(|| whim(&live.world(), &mut random));
            _ = live.order(Slot::FIRST, &order);
        }
        live.step();
        live.take_report();
    }
    let code = live.close()?.share_code(&|_| ()).finish()?;
    Ok(vec![Figure::new("Share code, 10 minutes with 500 orders", code.len() as f64 / 1e3, "kB").at_most(8.0)])
}

/// An order of the sort that a pointer gives: on the fort's own pieces, at places and angles that are not round.
fn whim(world: &World, random: &mut Random) -> Order {
    let fort = &world.forts()[0];
    let nudge = Vec2::new(random.scatter(), random.scatter());
    let Some(strut) = fort.struts.get(random.below(fort.struts.len().max(1))) else {
        let at = world.site(fort).origin + Vec2::X * nudge.x * 10.0;
        return Order::Build { material: "timber".into(), from: at.into(), to: (at + Vec2::X * 2.0).into() };
    };
    let (line, weapons) = (fort.line(strut), fort.devices.iter().filter(|device| device.gun.is_some()));
    match (random.below(10), weapons.map(|weapon| weapon.id).nth(random.below(2))) {
        (0..4, Some(weapon)) => Order::fire(weapon, Aim::new(random.between(0.0, 70.0), random.between(0.4, 1.0))),
        (4, _) => Order::Repair { target: (line.from + nudge).into() },
        (5, _) => Order::Build {
            material: "timber".into(),
            from: strut.joints[0].into(),
            to: (line.from + nudge * 3.0).into(),
        },
        (6, _) => Order::Convert { material: "armour".into(), strut: strut.id.into() },
        (7, _) => {
            let device = ["machine_gun", "sniper", "workshop", "mortar", "turbine"][random.below(5)].into();
            Order::Place { device, at: Point::from(line.at(random.unit())), on: Some(strut.id) }
        }
        _ => {
            let offset = (line.direction().perp() * 2.0 * nudge.x.signum() + nudge * 0.2).into();
            Order::Box { material: "timber".into(), strut: strut.id.into(), offset, brace: None }
        }
    }
}
