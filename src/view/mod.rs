//! The window: screens, drawing, input and sound.

// Each module imports only those declared before it.
pub mod camera;

mod browser;

mod fonts;

mod pacer;

#[cfg(windows)]
mod win32;

pub mod display;

mod file_worker;

mod playthrough;

mod drops;

pub mod paint;

pub mod scene;

mod sound;

pub mod film;

mod ui;

mod tools;

mod keys;

mod settings;

mod story;

pub mod app;

mod camera_input;

mod copying;

mod settings_screen;

mod manual;

pub mod viewer;

pub mod play;

mod screens;

pub mod editor;

#[cfg_attr(web, path = "offline.rs")]
pub mod online;

mod menu;

mod link;

mod opening;

mod shell;

pub use app::{App, Go, Screen, page};
pub use opening::open;
pub use shell::{run, run_while};
