//! The battle's own toolbar and controls, for a screen that has a fort but no battle.

use egui::{Context, Response};

use super::commands::{Command, Frame};
use super::controls::{Controls, Own};
use super::hud::Toolbar;
use crate::sim::{Order, Slot, World};
use crate::view::App;
use crate::view::camera::Camera;
use crate::view::keys::Action;

#[derive(Default)]
pub struct Workbench {
    controls: Controls,
    toolbar: Toolbar,
}

impl Workbench {
    /// Paints over the scene, so call it before that is shown. Returns the orders given, and how far the toolbar
    /// reaches up from the margin. Without a `field`, it takes no input.
    pub fn show(
        &mut self,
        app: &mut App,
        ctx: &Context,
        (world, slot): (&World, Slot),
        camera: Camera,
        field: Option<&Response>,
    ) -> (Vec<Order>, f32) {
        let Some(own) = world.fort(slot).map(|fort| Own { world, fort }) else { return (Vec::new(), 0.0) };
        let frame = &mut Frame { app, ctx, world, camera, commands: Vec::new(), buttons: Vec::new() };
        let (_, lift) = self.toolbar.show(frame, own, &mut self.controls);
        if let Some(field) = field {
            self.controls.read_chords(frame, own);
            let pressed = Action::all().filter(|&action| frame.app.settings.keys.pressed(ctx, action));
            frame.commands.extend(pressed.map(Command::Act));
            self.controls.update(frame, own, field);
        }
        let given = frame.commands.drain(..).filter_map(|command| match command {
            Command::Give(orders) => Some(orders),
            _ => None,
        });
        (given.flatten().collect(), lift)
    }

    pub fn is_panning(&self) -> bool {
        self.controls.is_panning()
    }

    /// Drops one thing that it holds. False if there was nothing to drop.
    pub fn cancel(&mut self) -> bool {
        self.controls.cancel()
    }
}
