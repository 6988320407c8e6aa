//! The scene's own drawings as small textures, for use inside panels.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use glam::Vec2;

use crate::sim::{Art, Material, Rules, Team, What, World};
use crate::view::paint::{Colour, Gpu, Image, Painter, Picture};
use crate::view::scene::{DeviceLook, DeviceSkin, Livery, MaterialLook, Pose, images};

/// More than any screen shows. Past it, as after many changes of scale, all are drawn afresh.
const MOST_KEPT: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Icon {
    /// By the rules' `look`.
    Material(String, Team),
    Device(String, Team),
    /// The team's emblem in a ring.
    Badge(Team),
    Image(Arc<Image>),
    Skin(DeviceSkin),
}

impl Icon {
    pub fn of(world: &World, what: What, team: Team) -> Self {
        Self::of_kind(world.rules(), world.art(), what, team)
    }

    pub fn of_kind(rules: &Rules, art: &Art, what: What, team: Team) -> Self {
        let livery = Livery::of(team);
        let image = |name: &str| images::named(art, name, Some(livery)).map(Self::Image);
        match what {
            What::Material(material) => {
                let Material { icon, image: skin, look, .. } = &rules[material];
                image(icon).or_else(|| image(skin)).unwrap_or_else(|| Self::Material(look.clone(), team))
            }
            What::Device(kind) => {
                let kind = &rules[kind];
                let skin = || DeviceSkin::of(art, kind, livery).map(Self::Skin);
                image(&kind.icon).or_else(skin).unwrap_or_else(|| Self::Device(kind.look.clone(), team))
            }
        }
    }

    /// Only an image is ever other than square.
    fn paint(&self, painter: &mut Painter, size: Vec2) {
        let side = size.min_element();
        let livery = |team: &Team| Livery::of(*team);
        match self {
            Self::Material(look, team) => MaterialLook::named(look).icon(painter, livery(team), Vec2::ONE, side - 2.0),
            Self::Device(look, team) => DeviceLook::named(look).icon(painter, livery(team), Vec2::ONE, side - 2.0),
            Self::Image(image) => {
                let fitted = image.size() * (size / image.size()).min_element();
                painter.image(image, size / 2.0, fitted * Vec2::new(1.0, -1.0), Colour::WHITE);
            }
            Self::Skin(skin) => {
                let pose = Pose::at_rest(Livery::ALL[0], 0.6);
                painter.fitted(Vec2::ONE, side - 2.0, |painter| skin.draw(painter, &pose));
            }
            Self::Badge(team) => painter.fitted(Vec2::ONE, side - 2.0, |painter| {
                let livery = livery(team);
                painter.disc(Vec2::ZERO, 1.0, livery.colour.alpha(0.2));
                painter.ring(Vec2::ZERO, 1.0, 0.16, livery.colour);
                livery.emblem(painter, Vec2::ZERO, 0.44, livery.colour);
            }),
        }
    }
}

#[derive(Default)]
pub struct Icons {
    textures: HashMap<(Icon, [u16; 2]), TextureHandle>,
    /// Its own, so that an icon can be asked for while the scene is half painted.
    gpu: Gpu,
}

impl Icons {
    /// The icon for a square of `side` points. Add it to a `Ui`, or `paint_at` a place.
    pub fn image(&mut self, ctx: &Context, icon: Icon, side: f32) -> egui::Image<'static> {
        self.sized(ctx, icon, Vec2::splat(side))
    }

    /// A picture as large as fits in `room`, with no margin.
    pub fn picture(&mut self, ctx: &Context, image: Arc<Image>, room: egui::Vec2) -> egui::Image<'static> {
        let size = image.size() * (Vec2::new(room.x, room.y) / image.size()).min_element();
        self.sized(ctx, Icon::Image(image), size)
    }

    fn sized(&mut self, ctx: &Context, icon: Icon, size: Vec2) -> egui::Image<'static> {
        if self.textures.len() > MOST_KEPT {
            self.textures.clear();
        }
        let pixels = size.to_array().map(|side| (side * ctx.pixels_per_point()).round().max(4.0) as u16);
        let texture = self.textures.entry((icon, pixels)).or_insert_with_key(|(icon, _)| {
            let (mut painter, picture) = (Painter::default(), Picture::new(pixels[0], pixels[1]));
            icon.paint(&mut painter, Vec2::from(pixels.map(f32::from)));
            self.gpu.render(&mut painter, &picture);
            let image = ColorImage::from_rgba_premultiplied(pixels.map(usize::from), &picture.pixels());
            ctx.load_texture("icon", image, TextureOptions::LINEAR)
        });
        egui::Image::new((texture.id(), egui::vec2(size.x, size.y)))
    }
}
