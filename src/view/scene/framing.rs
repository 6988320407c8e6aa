//! Views that show a whole battle, or one fort, well placed in the picture.

use glam::vec2;
use macroquad::math::Rect as Viewport;

use crate::sim::{Fort, Rect, World};
use crate::view::camera::Camera;

/// A fort and the room that it is about to grow into, but not its outlying mines, or debris on its way down a chasm.
fn extent(world: &World, fort: &Fort) -> Rect {
    let site = world.site(fort);
    let standing = fort.joints.iter().filter(|joint| joint.loose_ticks == 0).map(|joint| joint.at);
    let devices = fort
        .devices
        .iter()
        .filter(|device| device.strut().is_some())
        .map(|device| device.at + device.up * (world.rules()[device.kind].height + 2.0));
    let plot = Rect::between(site.origin - vec2(7.0, 0.0), site.origin + vec2(7.0, 12.0));
    standing.chain(devices).fold(plot, |extent, point| extent.join(Rect::around(point, 0.0)))
}

/// Spare height goes mostly to the sky, where the shells fly.
fn frame(area: Rect, viewport: Viewport) -> Camera {
    let area = area.grown(4.0 + 0.02 * area.size().x);
    let mut camera = Camera::fit(area.min, area.max, viewport);
    camera.centre.y += 0.28 * (viewport.h / camera.scale - area.size().y);
    camera
}

/// Every fort at once.
pub fn overview(world: &World, viewport: Viewport) -> Camera {
    let forts = world.forts().iter().filter(|fort| !fort.out || fort.tally.pieces_lost > 0 || !fort.struts.is_empty());
    frame(forts.map(|fort| extent(world, fort)).reduce(Rect::join).unwrap_or(world.map().bounds), viewport)
}

/// One fort, with its mines.
pub fn fort_view(world: &World, fort: &Fort, viewport: Viewport) -> Camera {
    let on_the_ground =
        fort.devices.iter().filter(|device| device.is_working()).map(|device| Rect::around(device.at, 0.0));
    frame(on_the_ground.fold(extent(world, fort).grown(2.0), Rect::join), viewport)
}
