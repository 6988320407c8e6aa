//! Aims and arcs. There is no drag, so an arc is an exact parabola and can be solved for.

use serde::{Deserialize, Serialize};

use crate::sim::geometry::{Segment, Vec2, degrees, heading};
use crate::sim::{Behaviour, Change, Device, DeviceTypeId, Fort, Hit, Id, Rules, Sight, Strut, Weapon, World};

/// How a weapon is laid, in the whole numbers that an order holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aim {
    /// Hundredths of a degree, anticlockwise from the right.
    pub angle: i32,
    /// Hundredths of a percent of the weapon's full speed.
    pub power: i32,
}

impl Aim {
    pub const FULL_POWER: i32 = 10_000;

    /// `power` is from 0 to 1.
    pub fn new(degrees: f32, power: f32) -> Self {
        Self { angle: (degrees * 100.0).round() as i32, power: (power * Self::FULL_POWER as f32).round() as i32 }
    }

    pub fn along(direction: Vec2) -> Self {
        Self::new(degrees(direction), 1.0)
    }

    pub fn degrees(self) -> f32 {
        self.angle as f32 / 100.0
    }

    /// The power, from 0 to 1.
    pub fn share(self) -> f32 {
        self.power as f32 / Self::FULL_POWER as f32
    }

    pub fn direction(self) -> Vec2 {
        heading(self.degrees())
    }

    /// Degrees above the horizon, on whichever side it points.
    pub fn elevation(self) -> f32 {
        let from_upright = (i64::from(self.angle) + 9_000).rem_euclid(36_000) - 18_000;
        (9_000 - from_upright.abs()) as f32 / 100.0
    }
}

impl Weapon {
    pub fn can_aim(&self, aim: Aim) -> bool {
        (self.min_angle..=self.max_angle).contains(&aim.elevation())
    }

    /// The nearest aim that it can take, on the same side.
    pub fn limit(&self, aim: Aim) -> Aim {
        let elevation = aim.elevation().clamp(self.min_angle, self.max_angle);
        let angle = if aim.direction().x < 0.0 { 180.0 - elevation } else { elevation };
        Aim::new(angle, aim.share().clamp(self.min_power, 1.0))
    }

    pub fn velocity(&self, aim: Aim) -> Vec2 {
        aim.direction() * self.speed * aim.share().clamp(self.min_power, 1.0)
    }

    /// The acceleration of its shots.
    pub fn fall(&self, rules: &Rules) -> Vec2 {
        let share = if self.behaviour == Behaviour::Beam { 0.0 } else { self.gravity };
        Vec2::new(rules.wind.on_shots, -rules.physics.gravity) * share
    }

    /// The aim at full power whose shot passes through `offset` from the muzzle, by the flat arc or the `high` one.
    /// It may be one that the weapon cannot take.
    pub fn solve(&self, rules: &Rules, offset: Vec2, high: bool) -> Option<Aim> {
        let fall = self.fall(rules);
        if fall.x == 0.0 {
            return self.heading_for(-fall.y, offset, high).map(Aim::along);
        }
        // In a wind, it is the same problem with "down" turned aside.
        let right = fall.normalize_or_zero().perp();
        let turned = Vec2::new(offset.dot(right), right.perp_dot(offset));
        self.heading_for(fall.length(), turned, high).map(|heading| Aim::along(right.rotate(heading)))
    }

    fn heading_for(&self, gravity: f32, offset: Vec2, high: bool) -> Option<Vec2> {
        let squared = self.speed * self.speed;
        if gravity <= 0.0 {
            return (offset != Vec2::ZERO).then_some(offset);
        }
        let spare = squared * squared - gravity * (gravity * offset.x * offset.x + 2.0 * offset.y * squared);
        let root = (spare >= 0.0).then(|| spare.sqrt())?;
        // The flat arc's rise is `squared - root`, written so that two large numbers are not subtracted.
        let flat = gravity * (gravity * offset.x * offset.x + 2.0 * offset.y * squared) / (squared + root);
        Some(Vec2::new(gravity * offset.x, if high { squared + root } else { flat }))
    }

    /// An aim that it can take to reach `offset`: the flat arc, or else one at the middle of its elevations,
    /// or else the high arc.
    pub fn aim_at(&self, rules: &Rules, offset: Vec2) -> Option<Aim> {
        let middle = self.solve_at(rules, offset, (self.min_angle + self.max_angle) / 2.0);
        let aims = [self.solve(rules, offset, false), middle, self.solve(rules, offset, true)];
        aims.into_iter().flatten().find(|&aim| self.can_aim(aim))
    }

    /// The aim at this elevation whose power carries the shot through `offset`, if it has that power.
    pub fn solve_at(&self, rules: &Rules, offset: Vec2, elevation: f32) -> Option<Aim> {
        let angle = if offset.x < 0.0 { 180.0 - elevation } else { elevation };
        let fall = self.fall(rules);
        let speed = if fall.x == 0.0 {
            let (slope, reach) = (heading(elevation), offset.x.abs());
            let drop = reach * slope.y / slope.x - offset.y;
            (-fall.y / (2.0 * drop)).sqrt() * reach / slope.x
        } else {
            // Only the fall takes a shot off the line that it was fired along, which gives its time.
            let along = heading(angle);
            let half_squared = along.perp_dot(offset) / along.perp_dot(fall);
            (offset - fall * half_squared).dot(along) / (2.0 * half_squared).sqrt()
        };
        let power = speed / self.speed;
        (self.min_power..=1.0).contains(&power).then(|| Aim::new(angle, power))
    }
}

/// The unguided path of a shot, without scatter.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub from: Vec2,
    pub velocity: Vec2,
    pub fall: Vec2,
    pub seconds: f32,
}

impl Flight {
    pub fn at(&self, seconds: f32) -> Vec2 {
        self.from + (self.velocity + self.fall * (seconds / 2.0)) * seconds
    }

    /// The path in straight pieces of about two metres at the muzzle, and never over a tenth of a second.
    fn pieces(self) -> impl Iterator<Item = Segment> {
        let step = (1.9 / self.velocity.length()).min(0.1);
        let piece = move |index: u32| Segment::new(self.at(index as f32 * step), self.at((index + 1) as f32 * step));
        (0..(self.seconds / step) as u32 + 1).map(piece)
    }
}

impl Fort {
    /// The device must be a weapon.
    pub fn flight(&self, device: &Device, aim: Aim) -> Flight {
        let weapon = self.rules.weapon(device.kind);
        let from = device.centre(&self.rules[device.kind]);
        Flight { from, velocity: weapon.velocity(aim), fall: weapon.fall(&self.rules), seconds: weapon.flight_seconds }
    }
}

impl World {
    /// The fort's own solid struts across the first metres of a flight, doors among them, nearest first.
    pub fn in_the_way(&self, fort: &Fort, flight: Flight) -> Vec<Id> {
        self.across(fort, flight, |strut| fort.rules[strut.material].solid && fort.serving(strut).solid)
    }

    /// The same for whichever of its standing struts are `wanted`.
    pub(super) fn across(&self, fort: &Fort, flight: Flight, wanted: impl Fn(&Strut) -> bool) -> Vec<Id> {
        let clearance = self.rules.battle.muzzle_clearance;
        let mut found = Vec::new();
        for piece in flight.pieces().take_while(|piece| piece.from.distance(flight.from) < clearance) {
            for strut in fort.struts_near(piece.bounds()) {
                let counts = wanted(strut) && !fort.is_loose(strut);
                if counts && piece.crossing(fort.line(strut)).is_some() && !found.contains(&strut.id) {
                    found.push(strut.id);
                }
            }
        }
        found
    }

    /// How far from the muzzle a weapon's shot passes through its own fort's devices, the weapon itself among them.
    pub(super) fn leaving_reach(&self, kind: DeviceTypeId) -> f32 {
        /// Allows for a weapon that recoils or sways after its shot.
        const MARGIN: f32 = 0.3;
        let clearance = self.rules.battle.muzzle_clearance;
        if self.simulation.has(Change::LeastRulesWork) {
            clearance.max(self.rules[kind].radius + MARGIN)
        } else {
            clearance
        }
    }

    /// What a shot from this fort would meet first as things stand, and after how many straight pieces.
    pub fn trace(&self, fort: &Fort, flight: Flight) -> (Option<Hit>, usize) {
        let weapon = fort.device_at(flight.from);
        let reach = weapon.map_or(self.rules.battle.muzzle_clearance, |device| match &fort.rules[device.kind].weapon {
            Some(weapon) if weapon.passes_own_fort => f32::INFINITY,
            _ => self.leaving_reach(device.kind),
        });
        let mut pieces = 0;
        let hit = flight.pieces().take_while(|piece| !self.map.is_lost(piece.from)).find_map(|piece| {
            pieces += 1;
            let leaving = piece.from.distance(flight.from) < reach;
            self.cast(piece, Sight { skip_fort: leaving.then_some(fort.slot), ..Sight::SHOT })
        });
        (hit, pieces)
    }
}
