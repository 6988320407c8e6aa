//! The free camera: the wheel, dragging and the keys, for the battle and the viewer alike.

use egui::{Area, Context, Event, Id, Order, PointerButton, Response, Sense};
use glam::{Vec2, vec2};

use super::camera::Camera;
use super::keys::Action;
use super::{App, ui};
use crate::sim::World;

const ZOOM_A_NOTCH: f32 = 1.14;
const ZOOM_A_SECOND: f32 = 5.0;
const PAN_PIXELS_A_NOTCH: f32 = 40.0;
const PAN_PIXELS_A_SECOND: f32 = 900.0;

/// The battlefield as one widget under every panel: it is hovered, clicked or dragged only where they are not.
pub fn field(ctx: &Context) -> Response {
    let area = Area::new(Id::new("field")).order(Order::Background).fixed_pos([0.0, 0.0]).sense(Sense::hover());
    area.show(ctx, |ui| ui.allocate_rect(ctx.screen_rect(), Sense::CLICK | Sense::DRAG)).inner
}

/// Moves the camera as the player asks, and says whether they did. The right and middle buttons always drag the view;
/// the left one does if `left_drags`.
pub fn steer(camera: &mut Camera, app: &App, field: &Response, world: &World, left_drags: bool) -> bool {
    let (ctx, keys, before) = (&field.ctx, &app.settings.keys, *camera);
    let pointer = field.hover_pos().map(|point| ui::to_pixel(ctx, point));
    if field.dragged() && (left_drags || !field.dragged_by(PointerButton::Primary)) {
        camera.drag(ui::to_pixel(ctx, field.drag_delta().to_pos2()));
    }
    if let Some(pointer) = pointer {
        ctx.input(|input| {
            for event in &input.events {
                scroll(camera, event, pointer, app.settings.scroll_pans);
            }
        });
    }
    let axis = |less, more| f32::from(keys.held(ctx, more)) - f32::from(keys.held(ctx, less));
    let pan = vec2(axis(Action::PanRight, Action::PanLeft), axis(Action::PanDown, Action::PanUp));
    camera.drag(pan * PAN_PIXELS_A_SECOND * app.seconds);
    let zoom = axis(Action::ZoomOut, Action::ZoomIn);
    if zoom != 0.0 {
        camera.zoom_at(pointer.unwrap_or(camera.viewport.center()), ZOOM_A_SECOND.powf(zoom * app.seconds));
    }
    let has_moved = *camera != before;
    if has_moved {
        confine(camera, world);
    }
    has_moved
}

/// Keeps the middle of the view over the map, and the map from shrinking to a speck.
pub fn confine(camera: &mut Camera, world: &World) {
    let bounds = world.map().bounds;
    camera.scale = camera.scale.max(0.8 * Camera::fit(bounds.min, bounds.max, camera.viewport).scale);
    camera.centre = camera.centre.clamp(bounds.min, bounds.max);
}

fn scroll(camera: &mut Camera, event: &Event, pointer: Vec2, pans: bool) {
    let Event::MouseWheel { delta, modifiers, .. } = event else { return };
    let zooms = !pans || modifiers.command;
    camera.drag(vec2(delta.x, if zooms { 0.0 } else { delta.y }) * PAN_PIXELS_A_NOTCH);
    if zooms {
        camera.zoom_at(pointer, ZOOM_A_NOTCH.powf(delta.y));
    }
}
