//! The scene's own drawings as small textures, for use inside panels.

use std::collections::HashMap;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use glam::Vec2;

use crate::sim::{Rules, Team, What};
use crate::view::paint::{Gpu, Painter, Picture};
use crate::view::scene::{DeviceLook, Livery, MaterialLook};

/// More than any screen shows. Past it, as after many changes of scale, all are drawn afresh.
const MOST_KEPT: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Icon {
    /// By the rules' `look`.
    Material(String, Team),
    Device(String, Team),
    /// The team's emblem in a ring.
    Badge(Team),
}

impl Icon {
    pub fn of(rules: &Rules, what: What, team: Team) -> Self {
        match what {
            What::Material(material) => Self::Material(rules[material].look.clone(), team),
            What::Device(kind) => Self::Device(rules[kind].look.clone(), team),
        }
    }

    fn paint(&self, painter: &mut Painter, side: f32) {
        let (Self::Material(_, team) | Self::Device(_, team) | Self::Badge(team)) = self;
        let livery = Livery::of(team.number());
        match self {
            Self::Material(look, _) => MaterialLook::named(look).icon(painter, livery, Vec2::ONE, side - 2.0),
            Self::Device(look, _) => DeviceLook::named(look).icon(painter, livery, Vec2::ONE, side - 2.0),
            Self::Badge(_) => painter.fitted(Vec2::ONE, side - 2.0, |painter| {
                painter.disc(Vec2::ZERO, 1.0, livery.colour.alpha(0.2));
                painter.ring(Vec2::ZERO, 1.0, 0.16, livery.colour);
                livery.emblem(painter, Vec2::ZERO, 0.44, livery.colour);
            }),
        }
    }
}

#[derive(Default)]
pub struct Icons {
    textures: HashMap<(Icon, u16), TextureHandle>,
    /// Its own, so that an icon can be asked for while the scene is half painted.
    gpu: Gpu,
}

impl Icons {
    /// The icon for a square of `side` points. Add it to a `Ui`, or `paint_at` a place.
    pub fn image(&mut self, ctx: &Context, icon: Icon, side: f32) -> egui::Image<'static> {
        if self.textures.len() > MOST_KEPT {
            self.textures.clear();
        }
        let pixels = (side * ctx.pixels_per_point()).round().max(4.0) as u16;
        let texture = self.textures.entry((icon, pixels)).or_insert_with_key(|(icon, _)| {
            let (mut painter, picture) = (Painter::default(), Picture::new(pixels, pixels));
            icon.paint(&mut painter, pixels.into());
            self.gpu.render(&mut painter, &picture);
            let image = ColorImage::from_rgba_premultiplied([pixels.into(); 2], &picture.pixels());
            ctx.load_texture("icon", image, TextureOptions::LINEAR)
        });
        egui::Image::new((texture.id(), egui::Vec2::splat(side)))
    }
}
