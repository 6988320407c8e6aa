//! Writes text onto pixels: a film's finished frame, or an image for the scene.

use std::f32::consts::FRAC_PI_4;

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};
use glam::Vec2;

use super::palette::INK;
use crate::view::fonts;
use crate::view::paint::{Colour, Image};

pub struct Label {
    pub text: String,
    /// On the baseline, in pixels.
    pub at: Vec2,
    /// The share of the text that lies to the left of `at`.
    pub align: f32,
    /// Pixels to an em.
    pub size: f32,
    pub colour: Colour,
}

/// The game's own bold font, then any that are borrowed.
pub struct Lettering(Vec<FontRef<'static>>);

impl Lettering {
    pub(super) const LINE_EMS: f32 = 1.35;

    /// For ASCII, and for these letters.
    pub fn new(letters: impl Iterator<Item = char>) -> Self {
        let own = FontRef::try_from_slice(dejavu::sans::bold()).expect("the game's own font is sound");
        let borrowed = letters.filter(|&letter| !fonts::draws(&own, letter)).filter_map(fonts::borrow_for);
        Self([own.clone()].into_iter().chain(borrowed.map(|face| face.font)).collect())
    }

    /// In ems.
    pub fn width(&self, text: &str) -> f32 {
        let advance = |letter| {
            let font = self.font_for(letter, 1.0);
            font.h_advance(font.glyph_id(letter))
        };
        text.chars().map(advance).sum()
    }

    /// `text`, cut short with an ellipsis if it is wider than `ems`.
    pub fn fitted(&self, text: &str, ems: f32) -> String {
        let cuts = text.char_indices().rev().map(|(end, _)| format!("{}…", text[..end].trim_end()));
        std::iter::once(text.to_owned()).chain(cuts).find(|text| self.width(text) <= ems).unwrap_or_default()
    }

    /// Onto RGBA `pixels` in rows of `width`.
    pub fn write(&self, label: &Label, pixels: &mut [u8], width: usize) {
        let mut pen = (label.at - Vec2::X * label.align * label.size * self.width(&label.text)).round();
        for letter in label.text.chars() {
            let font = self.font_for(letter, label.size);
            let glyph = font.glyph_id(letter).with_scale_and_position(font.scale, point(pen.x, pen.y));
            pen.x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (x, y) = (corner.x + x as f32, corner.y + y as f32);
                if (0.0..width as f32).contains(&x) && y >= 0.0 {
                    let pixel = pixels.chunks_exact_mut(4).nth(y as usize * width + x as usize);
                    if let Some(pixel) = pixel {
                        blend(pixel, label.colour, coverage.min(1.0));
                    }
                }
            });
        }
    }

    /// White letters with a dark rim, on a clear ground that is [`Self::LINE_EMS`] high.
    pub(super) fn image(text: &str) -> Image {
        const EM: f32 = 36.0;
        const RIM: f32 = 2.0;
        let lettering = Self::new(text.chars());
        let size =
            [lettering.width(text).min(50.0) * EM + 4.0 * RIM, Self::LINE_EMS * EM].map(|side| side.ceil() as u16);
        let mut pixels = vec![0; 4 * usize::from(size[0]) * usize::from(size[1])];
        let rim = (0..8u8).map(|step| (Vec2::from_angle(f32::from(step) * FRAC_PI_4) * RIM, INK));
        for (offset, colour) in rim.chain([(Vec2::ZERO, Colour::WHITE)]) {
            let label =
                Label { text: text.into(), at: Vec2::new(2.0 * RIM, EM) + offset, align: 0.0, size: EM, colour };
            lettering.write(&label, &mut pixels, size[0].into());
        }
        Image::new(size, pixels)
    }

    fn font_for(&self, letter: char, size: f32) -> ab_glyph::PxScaleFont<&FontRef<'static>> {
        let font = self.0.iter().find(|font| font.glyph_id(letter).0 != 0).unwrap_or(&self.0[0]);
        let ems_high = font.units_per_em().map_or(1.0, |units| font.height_unscaled() / units);
        font.as_scaled(PxScale::from(size * ems_high))
    }
}

fn blend(pixel: &mut [u8], colour: Colour, coverage: f32) {
    for (channel, ink) in pixel.iter_mut().zip(colour.bytes()) {
        *channel = (f32::from(*channel) + (f32::from(ink) - f32::from(*channel)) * coverage).round() as u8;
    }
}
