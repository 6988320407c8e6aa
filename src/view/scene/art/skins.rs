//! Devices, struts and shots that are drawn from a mod's pictures in place of their looks.

use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};

use super::{FLOOR, MaterialLook, Piece, Pose};
use crate::sim::{Art, DeviceType, Weapon};
use crate::view::paint::{Colour, Image, Painter, Tint};
use crate::view::scene::palette::CHAR;
use crate::view::scene::{Livery, images};

const STRUT_THICKNESS: f32 = 0.34;
const MOST_REPEATS: f32 = 64.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeviceSkin {
    body: Arc<Image>,
    barrel: Option<Arc<Image>>,
    /// Of its top and of its barrel's pivot, in millimetres above the floor.
    heights: [u32; 2],
}

impl DeviceSkin {
    pub fn of(art: &Art, kind: &DeviceType, livery: Livery) -> Option<Self> {
        let body = images::named(art, &kind.image, Some(livery))?;
        let barrel = kind.weapon.as_ref().and_then(|weapon| images::named(art, &weapon.barrel_image, Some(livery)));
        let floor = if kind.on_ore { 0.0 } else { FLOOR };
        let heights = [kind.height + kind.radius, kind.height].map(|height| ((height - floor).max(0.05) * 1e3) as u32);
        Some(Self { body, barrel, heights })
    }

    /// Standing on the origin and facing right.
    pub fn draw(&self, painter: &mut Painter, pose: &Pose) {
        let [top, pivot] = self.heights.map(|millimetres| millimetres as f32 / 1e3);
        if let Some(barrel) = &self.barrel {
            let size = barrel.size() * (top / self.body.size().y);
            let reach = size.x * (0.5 - 0.2 * pose.recoil - 0.5 * pose.stowed);
            painter.at((0.0, pivot), pose.aim, |painter| painter.image(barrel, (reach, 0.0), size, Colour::WHITE));
        }
        painter.image(&self.body, (0.0, top / 2.0), self.body.at_height(top), Colour::WHITE);
    }
}

impl MaterialLook {
    /// With an `image`, that is repeated along the strut once it is finished.
    pub fn draw_with(self, painter: &mut Painter, piece: &Piece, image: Option<&Arc<Image>>) {
        let Some(image) = image.filter(|_| piece.built >= 1.0) else { return self.draw(painter, piece) };
        let [mut from, mut to] = if self == Self::Door { super::materials::swung(piece) } else { piece.ends };
        if to.x < from.x {
            (from, to) = (to, from);
        }
        let length = from.distance(to).max(0.01);
        let count = (length / image.at_height(STRUT_THICKNESS).x).round().clamp(1.0, MOST_REPEATS);
        let size = vec2(length / count, STRUT_THICKNESS);
        let opacity = if self == Self::Shield { 1.0 - 0.75 * piece.give } else { 1.0 };
        painter.tinted(Tint { colour: CHAR, amount: 0.6 * (1.0 - piece.health), opacity }, |painter| {
            painter.along(from, (to - from) / length, |painter| {
                for repeat in 0..count as usize {
                    painter.image(image, ((repeat as f32 + 0.5) * size.x, 0.0), size, Colour::WHITE);
                }
            });
        });
    }
}

/// Along x. `magnified` is how much larger than life a small shot is drawn from afar.
pub fn draw_shot(painter: &mut Painter, image: &Arc<Image>, weapon: &Weapon, goes_left: bool, magnified: f32) {
    let length = (2.0 * weapon.shot_radius).max(magnified);
    let upright = Affine2::from_scale(vec2(1.0, if goes_left { -1.0 } else { 1.0 }));
    let size = image.size() * (length / image.size().x);
    painter.within(upright, |painter| painter.image(image, Vec2::ZERO, size, Colour::WHITE));
}
