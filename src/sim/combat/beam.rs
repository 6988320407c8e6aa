//! A beam is a shot that makes its whole flight within one tick.

use super::Round;
use crate::sim::geometry::Segment;
use crate::sim::{Event, EventKind, Id, Projectile, What, World};

const MOST_BOUNCES: usize = 4;

impl World {
    pub(in crate::sim) fn shine(&mut self, round: &Round) {
        let &Round { kind, blame, from, .. } = round;
        let rules = self.rules_behind(blame).clone();
        let weapon = rules.weapon(kind);
        let mut shot = Projectile::new(Id::default(), weapon, round);
        let range = (weapon.speed * weapon.flight_seconds).min(1_000.0);
        let mut start = from;
        // The first leg is the stretch in which it passes through its own fort.
        let mut leg = self.leaving_reach(kind).min(range);
        for _ in 0..=MOST_BOUNCES + 1 {
            let to = shot.at + shot.velocity.normalize_or_zero() * leg;
            let turned_by = shot.turned_by;
            let path = Segment::new(shot.at, to);
            let smoke = self.smoke_on(path).map(|fraction| path.at(fraction));
            let passes = self.sweep(&mut shot, weapon, smoke.unwrap_or(to));
            let goes_on = passes && (smoke.is_none() || shot.turned_by != turned_by);
            let first_leg = shot.leaving.take().is_some();
            let turned = shot.turned_by != turned_by;
            if goes_on && first_leg {
                leg = range - leg;
                continue;
            }
            let event = Event::new(EventKind::Beam, blame.by, start).towards(shot.at).blaming(blame);
            self.raise(Event { id: blame.source, what: Some(What::Device(kind)), ..event });
            if !(goes_on && turned) {
                break;
            }
            start = shot.at;
            leg = range;
        }
    }
}
