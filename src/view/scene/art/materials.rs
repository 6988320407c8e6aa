//! The materials, their scaffolding and their joints. A fort has thousands, so detail drops with the zoom.

use glam::{Vec2, vec2};

use crate::view::paint::{Colour, Painter};
use crate::view::scene::Livery;
use crate::view::scene::palette::{BRIGHT_STEEL, CHAR, DARK_STEEL, INK, SCAFFOLD, STEEL, WHITE};

/// Pixels to a metre from which highlights are drawn, and then grain, rivets and cracks.
const MEDIUM: f32 = 8.0;
const FINE: f32 = 14.0;
const WOOD_OUTLINE: Colour = Colour::hex(0x24151f);

/// The shipped materials, as things to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum MaterialLook {
    Rope,
    Backing,
    Timber,
    Armour,
    Door,
    Shield,
    Girder,
    Matting,
}

/// One strut, as it is to be drawn.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub ends: [Vec2; 2],
    pub livery: Livery,
    /// From 0 to 1.
    pub health: f32,
    /// From 0, bare scaffolding, to 1.
    pub built: f32,
    /// From 0 to 1: how far a door is open, or a shield is down. For a rope, its sag in metres.
    pub give: f32,
    /// A door swings out to the right if this is 1 and to the left if it is -1. Light comes from the same side.
    pub facing: f32,
    /// From 0 to 1, the same for a strut in every frame, so that no two look alike.
    pub grain: f32,
    /// From 0 to 1: how deep in the fort's own shadow it lies.
    pub shadow: f32,
    pub seconds: f32,
}

impl Piece {
    /// A whole, finished strut.
    pub fn new(from: Vec2, to: Vec2, livery: Livery) -> Self {
        Self {
            ends: [from, to],
            livery,
            health: 1.0,
            built: 1.0,
            give: 0.0,
            facing: 1.0,
            grain: 0.5,
            shadow: 0.0,
            seconds: 0.0,
        }
    }
}

impl MaterialLook {
    /// The look that rules call `name`. Any other name is drawn as timber.
    pub fn named(name: &str) -> Self {
        name.parse().unwrap_or(Self::Timber)
    }

    pub fn is_metal(self) -> bool {
        matches!(self, Self::Armour | Self::Door | Self::Shield | Self::Girder)
    }

    pub fn draw(self, painter: &mut Painter, piece: &Piece) {
        if self == Self::Rope {
            return rope(painter, piece);
        }
        let [mut from, mut to] = if self == Self::Door { swung(piece) } else { piece.ends };
        // Turn the piece so that its upper side in the drawing is the one that faces the light.
        if (to - from).perp().dot(vec2(0.6 * piece.facing, 1.0)) < 0.0 {
            (from, to) = (to, from);
        }
        let whole = from.distance(to).max(0.01);
        // Detail grows with length, and a strut about to snap can be any length for a tick.
        let drawn = whole.min(60.0);
        painter.along(from, (to - from) / whole, |painter| {
            if piece.built < 1.0 {
                scaffolding(painter, drawn);
            }
            let length = drawn * piece.built;
            match self {
                Self::Backing => backing(painter, piece, length),
                Self::Armour => armour(painter, piece, length),
                Self::Door => door(painter, piece, length),
                Self::Shield => shield(painter, piece, length),
                Self::Girder => girder(painter, piece, length),
                Self::Matting => matting(painter, piece, length),
                _ => timber(painter, piece, length, is_brace(to - from)),
            }
        });
    }

    /// Paints a short piece to fill a square of `side` pixels at `corner`.
    pub fn icon(self, painter: &mut Painter, livery: Livery, corner: Vec2, side: f32) {
        let end = if self == Self::Timber { vec2(0.5, 0.41) } else { vec2(0.8, 0.66) };
        let give = if self == Self::Rope { 0.35 } else { 0.0 };
        painter.fitted(corner, side, |painter| {
            if self == Self::Backing {
                for plank in 0..4 {
                    painter.rect((-end.x, 0.34 * plank as f32 - end.y), (2.0 * end.x, 0.29), Colour::hex(0x7d5a52));
                }
            }
            self.draw(painter, &Piece { give, ..Piece::new(-end, end, livery) });
            if matches!(self, Self::Rope | Self::Backing | Self::Timber) {
                draw_joint(painter, -end);
                draw_joint(painter, end);
            }
        });
    }
}

/// Whether a strut that spans this is a diagonal, not a beam or a post.
pub fn is_brace(span: Vec2) -> bool {
    span.abs().min_element() > 0.3 * span.abs().max_element()
}

pub fn draw_joint(painter: &mut Painter, at: Vec2) {
    if painter.scale() < MEDIUM {
        return painter.disc(at, 0.2, DARK_STEEL);
    }
    painter.disc(at, 0.23, INK);
    painter.disc(at, 0.16, STEEL);
    painter.disc(at, 0.07, BRIGHT_STEEL);
}

/// A door's ends once it has swung up and out on its upper one.
pub(super) fn swung(piece: &Piece) -> [Vec2; 2] {
    let [a, b] = piece.ends;
    let level = (a.y - b.y).abs() < 0.2 * a.distance(b);
    let hinged_at_a = if level { (b.x - a.x) * piece.facing > 0.0 } else { a.y > b.y };
    let (hinge, free) = if hinged_at_a { (a, b) } else { (b, a) };
    let eased = piece.give * piece.give * (3.0 - 2.0 * piece.give);
    [hinge, hinge + Vec2::from_angle(2.1 * eased * piece.facing).rotate(free - hinge)]
}

#[inline]
fn bar(painter: &mut Painter, y: f32, length: f32, width: f32, colour: Colour) {
    painter.line((0.0, y), (length, y), width, colour);
}

/// Braces are drawn thinner and darker than beams, so that the storeys stand out.
fn timber(painter: &mut Painter, piece: &Piece, length: f32, brace: bool) {
    let (width, shade) = if brace { (0.19, 0.18) } else { (0.3, 0.0) };
    let burnt = (1.0 - piece.health) * 0.8;
    let shaded = |colour: Colour| colour.mix(Colour::hex(0x472a48), 0.42 * piece.shadow);
    let wood = shaded(Colour::hex(0xb9783f).mix(Colour::hex(0xd0935a), piece.grain)).mix(CHAR, burnt + shade);
    bar(painter, 0.0, length, width + 0.11, WOOD_OUTLINE);
    bar(painter, 0.0, length, width, wood);
    if painter.scale() >= MEDIUM {
        let edge = shaded(Colour::hex(0xf6c98a)).mix(Colour::hex(0xb8502a), burnt * 1.3);
        bar(painter, width * 0.34, length, width * 0.28, edge.alpha(if brace { 0.5 } else { 0.9 }));
    }
    if painter.scale() >= FINE {
        let start = length * (0.2 + 0.2 * piece.grain);
        painter.line((start, -0.04), (start + 0.37 * length, -0.04), 0.03, Colour::hex(0x5d331f).alpha(0.55));
        cracks(painter, piece, length, width, WOOD_OUTLINE);
    }
}

/// Up to three notches, as health falls.
fn cracks(painter: &mut Painter, piece: &Piece, length: f32, width: f32, colour: Colour) {
    for crack in 0..((1.0 - piece.health) * 3.9) as usize {
        let x = length * (0.2 + 0.6 * (piece.grain + 0.38 * crack as f32).fract());
        let edge = if crack % 2 == 0 { width / 2.0 } else { -width / 2.0 };
        painter.polygon(&[(x - 0.12, edge), (x + 0.1, edge), (x + 0.14, -edge * 0.5)], colour);
    }
}

fn backing(painter: &mut Painter, piece: &Piece, length: f32) {
    if painter.scale() >= MEDIUM {
        bar(painter, 0.0, length, 0.22, Colour::hex(0x1d1420));
    }
    bar(painter, 0.0, length, 0.15, CHAR.mix(Colour::hex(0x5d403e), piece.health));
}

fn girder(painter: &mut Painter, piece: &Piece, length: f32) {
    let steel = CHAR.mix(Colour::hex(0xc8553a), 0.3 + 0.7 * piece.health);
    for rail in [-0.11, 0.11] {
        bar(painter, rail, length, 0.07, steel);
    }
    if painter.scale() >= MEDIUM {
        zigzag(painter, length, 0.1, 0.04, |_| steel);
    }
}

fn matting(painter: &mut Painter, piece: &Piece, length: f32) {
    let fibre = CHAR.mix(Colour::hex(0xd8c48a), 0.3 + 0.7 * piece.health);
    bar(painter, 0.0, length, 0.52, WOOD_OUTLINE);
    bar(painter, 0.0, length, 0.42, fibre);
    if painter.scale() >= MEDIUM {
        for reach in [-0.19, 0.19] {
            zigzag(painter, length, reach, 0.04, |_| fibre.mix(CHAR, 0.55));
        }
    }
}

fn plate(painter: &mut Painter, piece: &Piece, length: f32) {
    let scorched = |rgb: u32| Colour::hex(rgb).mix(CHAR, (1.0 - piece.health) * 0.65);
    painter.line((-0.08, 0.0), (length + 0.08, 0.0), 0.66, INK);
    painter.rect_fading((0.0, -0.26), (length, 0.5), scorched(0x465170), scorched(0x8794b6));
    bar(painter, 0.23, length, 0.08, scorched(0xdbe0f0));
}

fn armour(painter: &mut Painter, piece: &Piece, length: f32) {
    plate(painter, piece, length);
    bar(painter, -0.21, length, 0.12, piece.livery.colour);
    if painter.scale() >= FINE {
        painter.line((length / 2.0, -0.15), (length / 2.0, 0.27), 0.04, INK.alpha(0.6));
        for rivet in [0.22, 0.4, 0.6, 0.78] {
            painter.disc((length * rivet, 0.03), 0.05, INK.alpha(0.8));
        }
        cracks(painter, piece, length, 0.54, INK);
    }
}

fn door(painter: &mut Painter, piece: &Piece, length: f32) {
    plate(painter, piece, length);
    let stripes = ((length - 0.5) / 0.36).floor();
    if stripes >= 1.0 {
        painter.line((0.2, -0.02), (length - 0.2, -0.02), 0.34, INK);
    }
    for stripe in 0..stripes as usize {
        let x = 0.24 + stripe as f32 * (length - 0.6) / stripes;
        painter.polygon(&[(x, -0.19), (x + 0.18, -0.19), (x + 0.36, 0.15), (x + 0.18, 0.15)], piece.livery.colour);
    }
}

fn shield(painter: &mut Painter, piece: &Piece, length: f32) {
    let edge = Colour::hex(0x7fe6ff);
    let power = (1.0 - piece.give) * (0.92 + 0.08 * (piece.seconds * 9.0 + piece.grain * 6.0).sin());
    bar(painter, 0.0, length, 0.1, DARK_STEEL);
    painter.soft_line((0.0, 0.0), (length, 0.0), 2.2, [Colour::hex(0x2aa8ff).alpha(0.5 * power); 2]);
    bar(painter, 0.0, length, 0.46, Colour::hex(0x1487ee).alpha(0.95 * power));
    bar(painter, 0.22, length, 0.05, Colour::hex(0xe2fbff).alpha(power));
    bar(painter, -0.22, length, 0.05, edge.alpha(power));
    if painter.scale() >= MEDIUM {
        zigzag(painter, length, 0.2, 0.04, |x| {
            WHITE.alpha(power * (0.55 + 0.35 * (x * 3.0 - piece.seconds * 7.0).sin()))
        });
    }
    for x in [0.0, length] {
        painter.bevelled((x - 0.16, -0.34), (0.32, 0.68), 0.06, DARK_STEEL);
        painter.disc((x, 0.0), 0.11, STEEL.mix(edge, power));
    }
}

fn zigzag(painter: &mut Painter, length: f32, reach: f32, width: f32, colour_at: impl Fn(f32) -> Colour) {
    let count = (length / 0.25).ceil();
    for step in 0..count as usize {
        let (x, y) = (length * step as f32 / count, if step % 2 == 0 { reach } else { -reach });
        painter.line((x, y), (x + length / count, -y), width, colour_at(x));
    }
}

fn scaffolding(painter: &mut Painter, length: f32) {
    bar(painter, 0.0, length, 0.42, WOOD_OUTLINE.alpha(0.55));
    for rail in [-0.16, 0.16] {
        bar(painter, rail, length, 0.06, SCAFFOLD);
    }
    if painter.scale() >= MEDIUM {
        zigzag(painter, length, 0.15, 0.05, |_| SCAFFOLD);
    }
}

fn rope(painter: &mut Painter, piece: &Piece) {
    let [from, to] = piece.ends;
    let point = |along: f32| from.lerp(to, along) - Vec2::Y * (4.0 * piece.give * along * (1.0 - along));
    let steps = if painter.scale() >= MEDIUM { 12 } else { 4 };
    let fibre =
        if piece.built < 1.0 { SCAFFOLD.alpha(0.6) } else { CHAR.mix(Colour::hex(0xecd3a4), 0.3 + 0.7 * piece.health) };
    painter.curve(steps, 0.14, WOOD_OUTLINE.alpha(0.75), point);
    painter.curve(steps, 0.08, fibre, point);
}
