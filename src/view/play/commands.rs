//! One frame's view of the battle. Keys, buttons and gestures only ask for things here; the screen does them after.

use egui::{Context, Pos2, Rect};
use glam::Vec2;

use super::dialogs::Dialog;
use crate::sim::{Order, World};
use crate::view::camera::Camera;
use crate::view::keys::Action;
use crate::view::{App, ui};

pub enum Command {
    /// Orders that Ctrl+Z takes back together.
    Give(Vec<Order>),
    /// The orders that do so.
    TakeBack(Vec<Order>),
    /// What that action's key does.
    Act(Action),
    LookAt(Vec2),
    Open(Dialog),
    /// For the script error of this tick.
    SaveReport(crate::sim::Tick, String),
}

pub struct Frame<'a> {
    pub app: &'a mut App,
    pub ctx: &'a Context,
    pub world: &'a World,
    pub camera: Camera,
    pub commands: Vec<Command>,
    /// The buttons that a mission's hint can point at, by name.
    pub buttons: Vec<(String, Rect)>,
}

impl Frame<'_> {
    pub fn give(&mut self, orders: Vec<Order>) {
        self.commands.push(Command::Give(orders));
    }

    /// Whether its key was pressed, or its button clicked earlier in this frame.
    pub fn is_asked(&self, action: Action) -> bool {
        self.commands.iter().any(|command| matches!(command, Command::Act(asked) if *asked == action))
    }

    pub fn key(&self, action: Action) -> String {
        self.app.settings.keys.name(action)
    }

    /// Where a place in the world is among the panels.
    pub fn point(&self, at: Vec2) -> Pos2 {
        ui::to_point(self.ctx, self.camera.to_screen(at))
    }

    /// The metres that one of the interface's points covers.
    pub fn metres_a_point(&self) -> f32 {
        ui::zoom(self.ctx) / self.camera.scale
    }

    /// From 0 to 1 and back, for what must catch the eye. It runs on in pause.
    pub fn pulse(&self) -> f32 {
        0.5 + 0.5 * (self.ctx.input(|input| input.time) * 5.0).sin() as f32
    }
}
