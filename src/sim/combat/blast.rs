//! Explosions: damage that fades with distance and behind cover, a push, and sometimes fire.

use serde::{Deserialize, Serialize};

use crate::sim::geometry::{Rect, Segment, Vec2};
use crate::sim::time::ticks;
use crate::sim::{Blame, Burst, DeviceTypeId, Event, EventKind, Fort, Id, What, World, is_default};

/// The most speed that one push gives a joint, in metres a second.
const HARDEST_PUSH: f32 = 8.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blast {
    pub at: Vec2,
    /// None for a script's, which has a `burst` of its own.
    pub kind: Option<DeviceTypeId>,
    /// Whether it is one of that weapon's shots that explodes, and not the device itself.
    pub of_shot: bool,
    pub blame: Blame,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shot: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub burst: Option<Burst>,
}

/// Something within reach of a blast.
struct Victim {
    id: Id,
    /// Its nearest point.
    at: Vec2,
    /// A strut's line, or the width that a device shows to the blast.
    outline: Segment,
    /// The share of the blast that gets past it.
    passes: f32,
}

impl World {
    /// Devices that these blasts destroy explode in the next step.
    pub(in crate::sim) fn set_off_blasts(&mut self) {
        for blast in std::mem::take(&mut self.blasts) {
            self.set_off(&blast);
        }
        self.projectiles.retain(|shot| !shot.spent);
    }

    fn set_off(&mut self, blast: &Blast) {
        let rules = self.rules_behind(blast.blame).clone();
        let weapon = blast.kind.filter(|_| blast.of_shot).map(|kind| rules.weapon(kind));
        let of_kind = weapon.map(|weapon| &weapon.blast).or(blast.kind.map(|kind| &rules[kind].explodes));
        // A change of rules may have taken it away since.
        let Some(burst) = blast.burst.as_ref().or(of_kind).filter(|burst| burst.radius > 0.0) else { return };
        let event = Event::new(EventKind::Blast, None, blast.at).sized(burst.radius).blaming(blast.blame);
        self.raise(Event { what: blast.kind.map(What::Device), shot: blast.shot, ..event });
        let fade = |at: Vec2| 1.0 - at.distance(blast.at) / burst.radius;

        let victims = self.victims(blast.at, burst.radius);
        if burst.smoke_seconds > 0.0 {
            self.make_smoke(blast.at, burst.radius, ticks(burst.smoke_seconds));
        }
        // Smoke alone drops no shield.
        if burst.damage > 0.0 || burst.smoke_seconds == 0.0 {
            for victim in &victims {
                let cover = cover(&victims, victim, blast.at);
                if cover > 0.5 && victim.at.distance(blast.at) < burst.fire_radius {
                    self.ignite(victim.id, blast.blame);
                }
                self.drop_shield(victim.id, blast.blame);
                self.shock(victim, burst.disable_seconds, blast.blame);
                self.damage(victim.id, burst.damage * fade(victim.at) * cover, blast.blame);
            }
        }
        for fort in self.forts.iter_mut().filter(|fort| fort.bounds().touches(Rect::around(blast.at, burst.radius))) {
            for joint in 0..fort.joints.len() {
                let at = fort.joints[joint].at;
                if fade(at) > 0.0 {
                    fort.push(joint, (at - blast.at).normalize_or_zero() * burst.push * fade(at));
                }
            }
        }
        let guards = weapon.is_some_and(|weapon| weapon.fuse > 0.0);
        for index in if guards { self.threats() } else { Vec::new() } {
            let shot = &self.projectiles[index];
            let share = fade(shot.at + (blast.at - shot.at).clamp_length_max(self.weapon_of(shot).shot_radius));
            if share > 0.0 && self.are_foes(blast.blame.by, shot.blame.by) {
                self.damage_projectile(index, burst.damage * share, blast.blame);
            }
        }
    }

    fn victims(&self, centre: Vec2, radius: f32) -> Vec<Victim> {
        let area = Rect::around(centre, radius);
        let mut victims = Vec::new();
        for fort in self.forts.iter().filter(|fort| fort.bounds().touches(area)) {
            victims.extend(fort.struts_near(area).map(|strut| {
                let passes = if fort.blocks(strut) { fort.serving(strut).passes_blast } else { 1.0 };
                Victim { id: strut.id, at: fort.line(strut).nearest(centre), outline: fort.line(strut), passes }
            }));
            victims.extend(fort.devices.iter().map(|device| {
                let kind = &fort.rules[device.kind];
                let middle = device.centre(kind);
                let side = (centre - middle).normalize_or_zero().perp() * kind.radius;
                let at = middle + (centre - middle).clamp_length_max(kind.radius);
                Victim {
                    id: device.id,
                    at,
                    outline: Segment::new(middle - side, middle + side),
                    passes: kind.passes_blast,
                }
            }));
        }
        victims.retain(|victim| victim.at.distance(centre) < radius);
        victims
    }

    /// No wall keeps it out, but a device that earths it does.
    fn shock(&mut self, victim: &Victim, seconds: f32, blame: Blame) {
        if seconds > 0.0
            && let Some((fort, _)) = self.device(victim.id)
            && !fort.wards(victim.at, |kind| kind.earths)
        {
            let _ = self.disable(victim.id, seconds, Some(blame));
        }
    }

    fn drop_shield(&mut self, id: Id, blame: Blame) {
        let Some((fort, index)) = self.find_strut(id) else { return };
        let fort = &mut self.forts[fort];
        let drop_ticks = ticks(fort.serving(&fort.struts[index]).drop_seconds);
        if drop_ticks > 0 && std::mem::replace(&mut fort.struts[index].open_ticks, drop_ticks) == 0 {
            let event = fort.strut_event(EventKind::ShieldDropped, &fort.struts[index]);
            self.raise(event.blaming(blame));
        }
    }
}

/// The share of a blast that gets through everything in between.
fn cover(victims: &[Victim], victim: &Victim, centre: Vec2) -> f32 {
    // Aimed a little way into the victim, so that a strut behind a joint is sheltered and one beside it is not.
    let inside = victim.at + (victim.outline.at(0.5) - victim.at).clamp_length_max(0.2);
    let path = Segment::new(centre, inside);
    let between =
        |other: &&Victim| other.passes < 1.0 && other.id != victim.id && path.crossing(other.outline).is_some();
    victims.iter().filter(between).fold(1.0, |share, other| share * other.passes)
}

impl Fort {
    /// Gives a joint an impulse, in newton seconds.
    pub(super) fn push(&mut self, joint: usize, impulse: Vec2) {
        if !self.joints[joint].footing {
            let gained = impulse / self.mass(joint);
            let joint = &mut self.joints[joint];
            joint.velocity += gained.clamp_length_max(HARDEST_PUSH);
            joint.calm_ticks = 0;
        }
    }

    fn mass(&mut self, joint: usize) -> f32 {
        self.truss().masses[joint]
    }
}
