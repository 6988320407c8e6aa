//! The window: screens, drawing, input and sound.

pub mod camera;
pub mod display;
pub mod paint;
pub mod scene;
pub mod sound;
