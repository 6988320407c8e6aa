//! The battle's camera: where it glides when the player or the mission sends it somewhere.

use glam::Vec2;
use macroquad::math::Rect;

use crate::sim::{Fort, Slot, Tick, World};
use crate::view::camera::Camera;
use crate::view::scene::{fort_view, whole_view};
use crate::view::{camera_input, ui};

/// The points that the panels take along the top and the bottom.
const PANELS: (f32, f32) = (40.0, 100.0);
/// In a window narrower than so many points the guns stand on the toolbar, this much higher, where the far fort would be.
const STACKED: (f32, f32) = (1560.0, 90.0);
/// The forts at the sides stand under the resources and the buttons, which reach this far down.
const CORNERS: f32 = 110.0;
const GLIDE_RATE: f32 = 9.0;

pub struct BattleCamera {
    pub current: Camera,
    goal: Option<Camera>,
    /// The view of each fort as the player left it.
    left: Vec<(Slot, Camera)>,
    /// The tick of the mission's last camera move.
    followed: Option<Tick>,
    /// Pixels to one of the interface's points.
    zoom: f32,
    is_placed: bool,
    /// The centre and height of a saved view, to open with.
    saved: Option<(Vec2, f32)>,
}

impl Default for BattleCamera {
    fn default() -> Self {
        let camera = Camera { centre: Vec2::ZERO, scale: 20.0, viewport: ui::viewport() };
        Self { current: camera, goal: None, left: Vec::new(), followed: None, zoom: 1.0, is_placed: false, saved: None }
    }
}

impl BattleCamera {
    /// Opens on the view that a battle was saved with, unless that is no view at all.
    pub fn restore(&mut self, centre: Vec2, height: f32) {
        if centre.is_finite() && height.is_normal() && height > 0.0 {
            self.saved = Some((centre, height));
        }
    }

    /// The centre and height, in metres, of the view that it has or is gliding to.
    pub fn to_save(&self) -> (Vec2, f32) {
        let view = self.goal.unwrap_or(self.current);
        (view.centre, view.viewport.h / view.scale)
    }

    pub fn update(&mut self, ctx: &egui::Context, world: &World, slot: Option<Slot>, seconds: f32) {
        let viewport = ui::viewport();
        // A resized window shows as much as before.
        let left = self.left.iter_mut().map(|(_, view)| view);
        for view in left.chain(&mut self.goal).chain([&mut self.current]) {
            view.scale *= viewport.h / view.viewport.h;
            view.viewport = viewport;
        }
        self.zoom = ui::zoom(ctx);
        if !std::mem::replace(&mut self.is_placed, true) {
            self.current = self.framed(world, slot.and_then(|slot| world.fort(slot)));
            // A continued battle does not repeat a move from long ago.
            self.followed = world.story().camera.as_ref().map(|it| it.tick).filter(|&tick| tick + 60 < world.tick());
        }
        if let Some((centre, height)) = self.saved.take() {
            let bounds = world.map().bounds.grown(100.0);
            let scale = (viewport.h / height).clamp(0.01, 10.0 * Camera::MAX_SCALE);
            self.current = Camera { centre: centre.clamp(bounds.min, bounds.max), scale, viewport };
            self.followed = world.story().camera.as_ref().map(|it| it.tick);
        }
        if let Some(asked) = world.story().camera.as_ref().filter(|asked| self.followed != Some(asked.tick)) {
            self.followed = Some(asked.tick);
            let scale = (viewport.w / asked.width).clamp(Camera::MIN_SCALE * self.zoom.min(1.0), Camera::MAX_SCALE);
            self.goal = Some(Camera { centre: asked.at, scale, viewport });
        }
        if let Some(goal) = self.goal {
            self.current.approach(&goal, 1.0 - (-GLIDE_RATE * seconds).exp());
            let gap = self.current.centre.distance(goal.centre) * goal.scale
                + 500.0 * (self.current.scale / goal.scale).ln().abs();
            self.goal.take_if(|_| gap < 1.0);
        }
    }

    pub fn is_gliding(&self) -> bool {
        self.goal.is_some()
    }

    /// The player has taken hold of the view.
    pub fn stop(&mut self) {
        self.goal = None;
    }

    pub fn look_at(&mut self, at: Vec2) {
        self.goal = Some(Camera { centre: at, ..self.current });
    }

    pub fn zoom_by(&mut self, world: &World, factor: f32) {
        let goal = self.goal.get_or_insert(self.current);
        goal.zoom_at(goal.viewport.center(), factor);
        camera_input::confine(goal, world);
    }

    pub fn show_all(&mut self, world: &World) {
        self.goal = Some(self.framed(world, None));
    }

    /// Goes to the fort after the one in view, or to the player's if several are, and returns it.
    pub fn next_fort(&mut self, world: &World, own: Option<Slot>) -> Option<Slot> {
        let view = self.goal.unwrap_or(self.current);
        let forts: Vec<&Fort> = world.forts().iter().filter(|fort| !fort.out || Some(fort.slot) == own).collect();
        let gap = |fort: &Fort| world.site(fort).origin.distance(view.centre);
        let (_, nearest) =
            crate::sim::geometry::least(forts.iter().enumerate().map(|(index, fort)| (gap(fort), index)))?;
        let sees_all = forts.iter().all(|fort| view.sees(world.site(fort).origin, 0.0));
        let own = forts.iter().position(|fort| Some(fort.slot) == own).filter(|_| sees_all);
        let next = forts[own.unwrap_or((nearest + 1) % forts.len())];
        self.left.retain(|(slot, _)| *slot != forts[nearest].slot);
        if !sees_all && view.sees(world.site(forts[nearest]).origin, 5.0) {
            self.left.push((forts[nearest].slot, view));
        }
        let remembered = self.left.iter().find(|(slot, _)| *slot == next.slot).map(|&(_, view)| view);
        self.goal = Some(remembered.unwrap_or_else(|| self.framed(world, Some(next))));
        Some(next.slot)
    }

    /// One fort, or all, in the part of the window that the panels leave.
    fn framed(&self, world: &World, fort: Option<&Fort>) -> Camera {
        let whole = self.current.viewport;
        let bottom = PANELS.1 + if fort.is_none() && whole.w < STACKED.0 * self.zoom { STACKED.1 } else { 0.0 };
        let top = if fort.is_none() { CORNERS } else { PANELS.0 };
        let clear = Rect::new(0.0, top * self.zoom, whole.w, whole.h - (top + bottom) * self.zoom);
        let view = fort.map_or_else(|| whole_view(world, clear), |fort| fort_view(world, fort, clear));
        Camera { centre: view.to_world(whole.center()), viewport: whole, ..view }
    }
}
