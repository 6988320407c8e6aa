//! Draws a fort, layer by layer: walls, struts, devices, joints, fire.

mod cells;
mod depth;
mod devices;
mod flagpole;
mod walls;

use glam::Vec2;

pub use cells::Interior;
use depth::Layer;
pub use depth::strut_drawn_at;
pub use devices::draw_device;

use super::art::{flag, footing};
use super::effects::{Fire, repair_sparkle};
use super::palette::{INK, Palette};
use super::random::scatter;
use super::{Livery, MaterialLook, Moment, Piece, draw_joint, images};

use crate::sim::time::seconds;
use crate::sim::{Fort, Rules, Strut};
use crate::view::camera::Camera;
use crate::view::paint::{Colour, Painter, Tint};

/// Below this many pixels to a metre, joints are too small to see.
const JOINT_SCALE: f32 = 4.5;
/// How far smoke and light reach beyond a fort.
const HALO: f32 = 16.0;

/// A fort at one moment, as far as it is in view.
pub struct FortView<'a> {
    fort: &'a Fort,
    rules: &'a Rules,
    interior: &'a Interior,
    moment: &'a Moment<'a>,
    camera: &'a Camera,
    palette: &'a Palette,
    livery: Livery,
    origin: Vec2,
    facing: f32,
    /// Where each joint is between ticks.
    joints: Vec<Vec2>,
    /// Back to front.
    struts: Vec<(Layer, MaterialLook, &'a Strut)>,
}

impl<'a> FortView<'a> {
    /// Nothing, if the fort is out of view.
    pub fn new(
        fort: &'a Fort,
        interior: &'a mut Interior,
        moment: &'a Moment,
        camera: &'a Camera,
        palette: &'a Palette,
    ) -> Option<Self> {
        let (min, max) = camera.visible();
        if !fort.bounds().grown(HALO).touches(crate::sim::Rect { min, max }) {
            return None;
        }
        let (rules, site) = (fort.rules(), moment.world.site(fort));
        let facing = site.facing();
        let looks: Vec<MaterialLook> =
            rules.materials.iter().map(|material| MaterialLook::named(&material.look)).collect();
        interior.update(moment.world, fort, &looks);
        let joints: Vec<Vec2> = fort.joints.iter().map(|joint| joint.at - joint.velocity * moment.lag()).collect();
        let in_view = |(strut, &hangs): (&'a Strut, &bool)| {
            let ([from, to], look) = (strut.ends.map(|end| joints[end as usize]), looks[usize::from(strut.material.0)]);
            camera.sees(from, strut.rest + 1.0).then(|| (Layer::of(look, to - from, hangs), look, strut))
        };
        let mut struts: Vec<_> = fort.struts.iter().zip(&interior.hangs).filter_map(in_view).collect();
        struts.sort_by_key(|&(layer, ..)| layer);
        let livery = Livery::of(fort.team);
        Some(Self {
            fort,
            rules,
            interior,
            moment,
            camera,
            palette,
            livery,
            origin: site.origin,
            facing,
            joints,
            struts,
        })
    }

    pub fn draw(&self, painter: &mut Painter) {
        let (behind, before) =
            self.struts.split_at(self.struts.partition_point(|&(layer, ..)| !layer.is_before_devices()));
        let art = self.moment.world.art();
        let skins: Vec<_> =
            self.rules.materials.iter().map(|it| images::named(art, &it.image, Some(self.livery))).collect();
        let draw_struts = |painter: &mut Painter, struts: &[(Layer, MaterialLook, &Strut)]| {
            for &(_, look, strut) in struts {
                look.draw_with(painter, &self.piece(look, strut), skins[usize::from(strut.material.0)].as_ref());
            }
        };
        // A beaten fort's lights go out.
        painter.tinted(Tint::wash(self.palette.depths, if self.fort.out { 0.35 } else { 0.0 }), |painter| {
            if let Some(foot) = self.flagpole() {
                painter.at(foot, 0.0, |painter| flag(painter, self.livery, self.moment.seconds()));
            }
            self.walls(painter);
            self.footings(painter);
            draw_struts(painter, behind);
            self.devices(painter, false);
            draw_struts(painter, before);
            // Tracks and engines are fitted to the outside of a frame.
            if self.rules.devices.iter().any(|kind| kind.mobile) {
                self.devices(painter, true);
            }
            if painter.scale() >= JOINT_SCALE {
                for &at in self.joints.iter().filter(|&&at| self.camera.sees(at, 0.3)) {
                    draw_joint(painter, at);
                }
            }
        });
        for &(.., strut) in self.struts.iter().filter(|(.., strut)| strut.condition.repairing) {
            repair_sparkle(painter, self.ends(strut), strut.id.0, self.moment.seconds());
        }
        for fire in self.fires() {
            fire.flames(painter, self.palette);
        }
        self.gauges(painter);
    }

    /// The smoke that rises behind the fort.
    pub fn smoke(&self, painter: &mut Painter) {
        for fire in self.fires() {
            fire.smoke(painter, self.palette);
        }
        if self.fort.out && self.fort.tally.damage_taken > 0.0 {
            for (seed, side) in [(1, -1.5), (2, 0.0), (3, 1.5)] {
                let ends = [self.origin + Vec2::new(side, -1.0); 2];
                Fire { ends, height: 2.6, seed, seconds: self.moment.seconds() }.smoke(painter, self.palette);
            }
        }
    }

    pub fn stress(&self, painter: &mut Painter) {
        for &(.., strut) in &self.struts {
            let ([from, to], stress) = (self.ends(strut), self.fort.stress(strut));
            let width = 0.16 + 0.3 * stress.abs().min(1.0);
            painter.line(from, to, width + 0.2, INK);
            painter.line(from, to, width, stress_colour(stress));
        }
    }

    /// The depth of the parabola that takes up a rope's slack, as far as the ground lets it hang.
    fn sag(&self, rest: f32, [from, to]: [Vec2; 2]) -> f32 {
        let sag = (0.375 * rest * (rest - from.distance(to)).max(0.0)).sqrt() + 0.008 * rest;
        let middle = (from + to) / 2.0;
        let ground = (sag > 0.3).then(|| self.moment.world.map().terrain().below(middle + Vec2::Y * 0.3)).flatten();
        ground.map_or(sag, |ground| sag.min(0.6 * (middle.y - ground.y)))
    }

    fn ends(&self, strut: &Strut) -> [Vec2; 2] {
        strut.ends.map(|end| self.joints[end as usize])
    }

    fn piece(&self, look: MaterialLook, strut: &Strut) -> Piece {
        let (material, ends) = (&self.rules[strut.material], self.ends(strut));
        let give = match look {
            MaterialLook::Door => strut.openness(material),
            MaterialLook::Shield => f32::from(!self.fort.blocks(strut)),

            MaterialLook::Rope => self.sag(strut.rest, ends),
            _ => 0.0,
        };
        Piece {
            ends,
            livery: self.livery,
            health: 1.0 - strut.condition.damage / material.health,
            built: if strut.condition.is_finished() { 1.0 } else { strut.condition.progress(material.build_seconds) },
            give,
            facing: self.facing,
            grain: scatter(0, strut.id.0 as i64),
            shadow: (0.45 - (ends[0] - self.origin).dot(Vec2::new(0.05 * self.facing, 0.03))).clamp(0.0, 1.0),
            seconds: self.moment.seconds(),
        }
    }

    fn footings(&self, painter: &mut Painter) {
        let terrain = self.moment.world.map().terrain();
        for joint in self.fort.joints.iter().filter(|joint| joint.footing && self.camera.sees(joint.at, 1.0)) {
            footing(painter, joint.at, terrain.surface_near(joint.at, 0.5).map_or(Vec2::Y, |(_, edge)| edge.normal));
        }
    }

    fn fires(&self) -> impl Iterator<Item = Fire> {
        let burning = self.fort.struts.iter().filter(|strut| strut.is_burning());
        let fire = |strut: &Strut| {
            let left = seconds(strut.fire_ticks);
            let strength = left.min(0.35 + 0.6 * (self.rules.fire.burn_seconds - left).max(0.0)).min(1.0);
            Fire {
                ends: self.ends(strut),
                height: 0.3 + 1.9 * strength,
                seed: strut.id.0,
                seconds: self.moment.seconds(),
            }
        };
        burning.map(fire).filter(|fire| self.camera.sees(fire.ends[0], HALO))
    }
}

/// Orange for compression (below 0) and blue for tension, brighter towards breaking at 1.
pub fn stress_colour(stress: f32) -> Colour {
    const EASY: Colour = Colour::hex(0x6a6f86);
    let compression = [EASY, Colour::hex(0xe0701a), Colour::hex(0xffe45c)];
    let tension = [EASY, Colour::hex(0x2f7dff), Colour::hex(0xb8f4ff)];
    Colour::ramp(if stress < 0.0 { &compression } else { &tension }, stress.abs().powf(0.4))
}
