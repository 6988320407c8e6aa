//! The window: screens, drawing, input and sound.

mod app;
pub mod bench;
pub mod camera;
pub mod display;
pub mod film;
mod fonts;
pub mod keys;
pub mod online;
mod pacer;
pub mod paint;
pub mod play;
pub mod scene;
pub mod screens;
pub mod settings;
mod shell;
pub mod sound;
pub mod steering;
pub mod story;
pub mod ui;
pub mod viewer;

pub use app::{App, Go, Screen};
pub use shell::{menu, run};
