//! Tests of the real window. They need Xvfb and xdotool: `cargo test --test window -- --ignored`.
#![cfg(feature = "view")]

mod analysis;
mod battle;
mod campaigns;
mod crashes;
mod debugging;
#[cfg(target_os = "linux")]
mod drops;
mod editor;
mod field;
mod film;
mod harness;
mod layouts;
mod missions;
mod mods;
mod music;
mod online;
mod saves;
mod screens;
mod sharing;
mod sizes;
mod tech;
mod viewer;
