//! Draws one moment of a battle. The picture depends only on the world and its recent events, so it is right after
//! a seek, in pause and in reverse, and drawing cannot change the battle.

mod art;
mod backdrop;
pub mod drawings;
mod effects;
mod fort;
mod framing;
pub mod images;
mod land;
mod lettering;
mod moment;
mod palette;
mod random;
mod team;
#[cfg(test)]
pub(super) mod tests;

use std::sync::Arc;

use glam::Vec2;

pub use art::{DeviceLook, DeviceSkin, MaterialLook, Piece, Pose, draw_joint};
pub use drawings::Audience;
pub(super) use effects::{BlastLook, blast_look};
pub use fort::{draw_device, stress_colour, strut_drawn_at};
pub use framing::{action_view, fort_view, overview, whole_view};
pub use lettering::{Label, Lettering};
pub use moment::{EVENT_TICKS, Moment, RecentEvents};
pub use palette::Palette;
pub use random::ArtRandom;
pub use team::{Livery, has_taken_part, health_text, reactors_left};

use super::camera::Camera;
use super::paint::{Painter, Tint};
use crate::sim::{Map, World};
use backdrop::Backdrop;
use fort::{FortView, Interior};
use land::Land;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// In place of the map's own.
    pub palette: Option<&'static Palette>,
    /// Colours each strut by how near it is to breaking.
    pub stress: bool,
    /// How much explosions shake the view: 0 for not at all, 1 for the usual amount.
    pub shake: f32,
    pub audience: Audience,
}

/// What is kept between frames to save work. One scene can draw any battle, but a change of map takes some milliseconds.
#[derive(Default)]
pub struct Scene {
    scenery: Option<Scenery>,
    interiors: Vec<Interior>,
}

/// The parts of the picture that depend only on the map.
struct Scenery {
    map: Arc<Map>,
    palette: &'static Palette,
    backdrop: Backdrop,
    land: Land,
}

impl Scenery {
    fn new(world: &World, palette: &'static Palette) -> Self {
        let map = world.map();
        let middle = map.sites.iter().map(|site| site.origin).sum::<Vec2>() / map.sites.len() as f32;
        // The hills behind stay as they are when a script moves the ground.
        let seed = 3 + world.first_map().grounds.iter().map(|ground| ground.points.len() as u64).sum::<u64>();
        let anchor = Vec2::new(map.bounds.centre().x, middle.y);
        let backdrop = Backdrop::new(palette, seed, anchor, map.bounds.size().x);
        Self { map: map.clone(), palette, backdrop, land: Land::new(map, palette) }
    }

    fn shows(&self, map: &Map, palette: &Palette) -> bool {
        let own = &self.map;
        self.palette.name == palette.name
            && (own.bounds, &own.grounds, &own.ore, &own.sites) == (map.bounds, &map.grounds, &map.ore, &map.sites)
    }
}

impl Scene {
    /// Paints everything in the camera's viewport, and a little beyond it.
    pub fn draw(&mut self, painter: &mut Painter, camera: &Camera, moment: &Moment, options: &Options) {
        let (world, seconds) = (moment.world, moment.seconds());
        let palette = options.palette.unwrap_or_else(|| Palette::named(&world.map().palette));
        self.scenery.take_if(|scenery| !scenery.shows(world.map(), palette));
        let scenery = self.scenery.get_or_insert_with(|| Scenery::new(world, palette));
        let camera = &Camera { centre: camera.centre + effects::shake(moment, camera) * options.shake, ..*camera };

        self.interiors.resize_with(world.forts().len(), Interior::default);
        let forts = world.forts().iter().zip(&mut self.interiors);
        let forts: Vec<FortView> =
            forts.filter_map(|(fort, interior)| FortView::new(fort, interior, moment, camera, palette)).collect();

        scenery.backdrop.draw(painter, camera, seconds);
        painter.within(camera.transform(), |painter| {
            scenery.land.draw(painter, camera);
            drawings::draw(painter, moment, options.audience, true);
            for fort in &forts {
                fort.smoke(painter);
            }
            effects::trails(painter, moment, camera, palette);
            let dimmed = Tint::wash(palette.depths, if options.stress { 0.5 } else { 0.0 });
            painter.tinted(dimmed, |painter| forts.iter().for_each(|fort| fort.draw(painter)));
            if options.stress {
                for fort in &forts {
                    fort.stress(painter);
                }
            }
            effects::draw(painter, moment, camera, palette);
            drawings::draw(painter, moment, options.audience, false);
        });
        backdrop::weather(painter, palette, camera, seconds);
    }
}
