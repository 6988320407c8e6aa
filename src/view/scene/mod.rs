//! Draws the battlefield.

pub mod art;
pub mod backdrop;
mod dice;
pub mod effects;
pub mod land;
mod palette;
mod team;

pub use art::{DeviceLook, MaterialLook, Piece, Pose, draw_joint};
pub use dice::Dice;
pub use palette::Palette;
pub use team::Livery;
