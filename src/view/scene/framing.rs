//! Views that show a whole battle, one fort or the action, well placed in the picture.

use glam::vec2;
use macroquad::math::Rect as Viewport;

use super::{BlastLook, EVENT_TICKS, Moment, blast_look, has_taken_part};
use crate::sim::geometry::least;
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
    let area = area.grown(2.0);
    let mut camera = Camera::fit(area.min, area.max, viewport);
    camera.centre.y += 0.27 * (viewport.h / camera.scale - area.size().y);
    camera
}

/// Every fort at once.
pub fn overview(world: &World, viewport: Viewport) -> Camera {
    let forts = world.forts().iter().filter(|fort| has_taken_part(fort));
    frame(forts.map(|fort| extent(world, fort)).reduce(Rect::join).unwrap_or(world.map().bounds), viewport)
}

/// Every fort with its mines, and the whole breadth that it may be built across.
pub fn whole_view(world: &World, viewport: Viewport) -> Camera {
    let whole = |fort: &Fort| {
        let site = world.site(fort);
        let breadth = Rect::between(site.origin.with_x(site.zone.min.x), site.origin.with_x(site.zone.max.x));
        with_mines(world, fort).join(breadth)
    };
    let forts = world.forts().iter().filter(|fort| has_taken_part(fort));
    frame(forts.map(whole).reduce(Rect::join).unwrap_or(world.map().bounds), viewport)
}

fn with_mines(world: &World, fort: &Fort) -> Rect {
    let on_the_ground =
        fort.devices.iter().filter(|device| device.is_working()).map(|device| Rect::around(device.at, 0.0));
    on_the_ground.fold(extent(world, fort), Rect::join)
}

/// One fort, with its mines.
pub fn fort_view(world: &World, fort: &Fort, viewport: Viewport) -> Camera {
    frame(with_mines(world, fort).grown(4.5), viewport)
}

/// The fort that is being shelled hardest, or is about to be, or else every fort.
/// It jumps as the action does, so ease a camera towards it.
pub fn action_view(moment: &Moment, viewport: Viewport) -> Camera {
    const LOOK_AHEAD_SECONDS: f32 = 1.2;
    /// In metres, for the panels along the top.
    const HEADROOM: f32 = 2.0;
    let (world, rules) = (moment.world, moment.world.rules());
    let shells = world.projectiles().iter().filter(|shot| rules.weapon(shot.kind).fuse == 0.0).map(|shot| {
        let blast = &rules.weapon(shot.kind).blast;
        (
            shot.at + shot.velocity * LOOK_AHEAD_SECONDS.min(30.0 / shot.velocity.length()),
            blast.radius * 0.6,
            shot.blame.by,
        )
    });
    let blasts = moment.recent(EVENT_TICKS).filter(|(event, _)| blast_look(rules, event) == Some(BlastLook::Fireball));
    let blows: Vec<_> = shells.chain(blasts.map(|(event, _)| (event.at, event.amount.powi(2) / 3.0, None))).collect();
    let heat = |fort: &Fort| {
        let area = extent(world, fort);
        let near = blows.iter().filter(|(at, _, by)| *by != Some(fort.slot) && area.grown(12.0).contains(*at));
        (-near.map(|(_, weight, _)| weight).sum::<f32>(), area)
    };
    let heats: Vec<(f32, Rect)> = world.forts().iter().map(heat).collect();
    match least(heats.iter().copied()) {
        // Forts that are hit about as hard stay in the picture together, or the view would swing between them.
        Some((most, _)) if most < 0.0 => {
            let busy = heats.iter().filter(|(heat, _)| *heat < 0.5 * most);
            let area = busy.fold(Rect::EMPTY, |all, (_, area)| all.join(*area));
            let mut camera = frame(Rect { max: area.max + vec2(0.0, HEADROOM), ..area }.grown(1.0), viewport);
            // Spare width goes mostly to the side that the shots come from.
            let lean = ((viewport.w / camera.scale - area.size().x) / 2.0 - 8.0).max(0.0) * 0.6;
            camera.centre.x += (overview(world, viewport).centre.x - camera.centre.x).clamp(-lean, lean);
            camera
        }
        _ => overview(world, viewport),
    }
}
