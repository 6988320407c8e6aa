//! Colours in the form that the graphics card takes, and tints that change many at once.

/// Premultiplied red, green, blue and alpha, a byte each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Colour([u8; 4]);

impl Colour {
    pub const CLEAR: Self = Self([0; 4]);
    pub const WHITE: Self = Self::hex(0xffffff);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// Premultiplied red, green, blue and alpha.
    pub const fn bytes(self) -> [u8; 4] {
        self.0
    }

    /// The colour `share` (clamped to 0..=1) of the way to `other`.
    #[inline]
    pub fn mix(self, other: Self, share: f32) -> Self {
        // Two channels fit in a word with room for their products.
        const ALTERNATE: u32 = 0x00ff_00ff;
        let weight = ((share * 256.0) as u32).min(256);
        let blend = |from: u32, to: u32| (from & ALTERNATE) * (256 - weight) + (to & ALTERNATE) * weight;
        let (from, to) = (u32::from_le_bytes(self.0), u32::from_le_bytes(other.0));
        Self((((blend(from, to) >> 8) & ALTERNATE) | (blend(from >> 8, to >> 8) & !ALTERNATE)).to_le_bytes())
    }

    /// The same colour, `opacity` times as strong.
    #[inline]
    pub fn alpha(self, opacity: f32) -> Self {
        Self::CLEAR.mix(self, opacity)
    }

    /// Light of this colour: it adds to what lies under it and hides nothing.
    #[inline]
    pub fn light(self, strength: f32) -> Self {
        let [red, green, blue, _] = self.alpha(strength).0;
        Self([red, green, blue, 0])
    }

    /// The colour `share` of the way along evenly spaced `stops`.
    pub fn ramp(stops: &[Self], share: f32) -> Self {
        let position = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
        let index = (position as usize).min(stops.len() - 2);
        stops[index].mix(stops[index + 1], position - index as f32)
    }
}

/// Washes a drawing towards one colour and makes it translucent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tint {
    pub colour: Colour,
    /// From 0, the drawing's own colours, to 1, a silhouette.
    pub amount: f32,
    pub opacity: f32,
}

impl Tint {
    pub const fn wash(colour: Colour, amount: f32) -> Self {
        Self { colour, amount, opacity: 1.0 }
    }

    #[inline]
    pub(super) fn apply(self, colour: Colour) -> Colour {
        let wash = self.colour.alpha(f32::from(colour.0[3]) / 255.0);
        colour.mix(wash, self.amount).alpha(self.opacity)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn channels_mix_without_spilling_into_each_other() {
        let (from, to) = (Colour::hex(0xff0080), Colour::hex(0x00ff80));
        assert_eq!(from.mix(to, 0.5).bytes(), [127, 127, 128, 255]);
        assert_eq!((from.mix(to, -3.0), from.mix(to, 7.0), from.mix(to, f32::NAN)), (from, to, from));
        assert_eq!(from.light(0.5).bytes(), [127, 0, 64, 0]);
    }
}
