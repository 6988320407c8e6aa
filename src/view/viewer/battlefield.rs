//! The battlefield of a replay, and its camera: free, as recorded, or following the action.

use egui::{Context, Response};
use glam::{Vec2, vec2};

use crate::record::{RECENT_TICKS, Record};
use crate::sim::{Slot, World};
use crate::view::camera::Camera;
use crate::view::film::{Angle, Operator};
use crate::view::paint::Colour;
use crate::view::scene::{Audience, EVENT_TICKS, Moment, Options, Scene, whole_view};
use crate::view::{App, camera_input, ui};

const _: () = assert!(RECENT_TICKS >= EVENT_TICKS, "a still must hold every event that can still be seen");

/// The cameras that the player chooses between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CameraMode {
    Free,
    Recorded,
    Follow,
}

impl CameraMode {
    pub const ALL: [Self; 3] = [Self::Free, Self::Recorded, Self::Follow];

    pub fn name(self) -> &'static str {
        match self {
            Self::Free => "Free",
            Self::Recorded => "Recorded",
            Self::Follow => "Follow",
        }
    }

    /// Nobody's camera is in a battle that was played headless, or in a compact record.
    pub fn suits(self, record: &Record) -> bool {
        self != Self::Recorded || record.camera_at(0.0).is_some()
    }
}

pub struct Battlefield {
    pub scene: Scene,
    pub stress: bool,
    /// What steers the camera, unless the player does.
    angle: Option<Angle>,
    /// `None` until the first world has come.
    camera: Option<Camera>,
    operator: Option<Operator>,
}

impl Default for Battlefield {
    fn default() -> Self {
        Self { scene: Scene::default(), stress: false, angle: Some(Angle::Follow), camera: None, operator: None }
    }
}

impl Battlefield {
    /// What a film should use to show what the player sees now.
    pub fn angle(&self) -> Angle {
        let fixed = |camera: Camera| Angle::Fixed { centre: camera.centre, width: camera.viewport.w / camera.scale };
        self.angle.or(self.camera.map(fixed)).unwrap_or(Angle::All)
    }

    pub fn mode(&self) -> CameraMode {
        match self.angle {
            Some(Angle::Follow) => CameraMode::Follow,
            Some(Angle::Recorded) => CameraMode::Recorded,
            _ => CameraMode::Free,
        }
    }

    pub fn set_mode(&mut self, mode: CameraMode) {
        self.point(match mode {
            CameraMode::Free => None,
            CameraMode::Recorded => Some(Angle::Recorded),
            CameraMode::Follow => Some(Angle::Follow),
        });
    }

    pub fn next_mode(&mut self, record: &Record) {
        let others = CameraMode::ALL.into_iter().cycle().skip_while(|&mode| mode != self.mode()).skip(1);
        self.set_mode(others.take(CameraMode::ALL.len()).find(|mode| mode.suits(record)).unwrap_or(CameraMode::Free));
    }

    pub fn point(&mut self, angle: Option<Angle>) {
        (self.angle, self.operator) = (angle, None);
    }

    pub fn next_fort(&mut self, world: &World) {
        let current = if let Some(Angle::Fort(slot)) = self.angle { Some(slot) } else { None };
        let slots: Vec<Slot> =
            world.forts().iter().filter(|fort| !fort.struts.is_empty()).map(|fort| fort.slot).collect();
        let next = slots.iter().find(|&&slot| Some(slot) > current).or(slots.first());
        self.point(next.map(|&slot| Angle::Fort(slot)));
    }

    /// Moves the camera for this frame. Any steering by the player frees it.
    pub fn steer(&mut self, app: &App, field: &Response, record: &Record, moment: &Moment) -> Camera {
        let viewport = ui::to_viewport(&field.ctx, field.rect);
        let view = match self.angle {
            None | Some(Angle::All) => whole_view(moment.world, viewport),
            Some(angle) => angle.view(record, moment, viewport),
        };
        let mut camera = Camera { viewport, ..self.camera.unwrap_or(view) };
        if camera_input::steer(&mut camera, app, field, moment.world, true) {
            self.point(None);
        }
        let camera = match self.angle {
            None => camera,
            Some(Angle::Recorded) => view,
            Some(_) => self.operator.get_or_insert_with(|| Operator::new(camera)).follow(view, app.seconds),
        };
        *self.camera.insert(Camera { viewport, ..camera })
    }

    /// Paints the scene, for the caller to add to and show.
    pub fn paint(&mut self, app: &mut App, ctx: &Context, record: &Record, moment: &Moment, camera: &Camera) {
        let options = Options {
            stress: self.stress,
            shake: app.settings.shake_share(),
            audience: audience(record),
            ..Options::default()
        };
        self.scene.draw(&mut app.painter, camera, moment, &options);
        let seen = record.camera_at(moment.world.tick() as f32 + moment.fraction - 1.0);
        if let Some(seen) = seen.filter(|_| self.angle == Some(Angle::Recorded)) {
            paint_pointer(app, camera.to_screen(seen.pointer.into()), ui::zoom(ctx));
        }
    }
}

/// A watcher sees what the first person did, and what the AIs intend.
pub fn audience(record: &Record) -> Audience {
    Audience { slot: record.setup().humans().next(), sees_sketches: true }
}

/// The recorded player's, in a colour that tells it from the watcher's own.
fn paint_pointer(app: &mut App, tip: Vec2, zoom: f32) {
    for (grown, colour) in [(1.5, Colour::hex(0x0f1020)), (0.0, Colour::hex(0xffe27a))] {
        let corners = [
            (-grown, -2.2 * grown),
            (14.0 + 2.2 * grown, 14.0 + grown),
            (6.0, 14.0 + grown),
            (-grown, 20.0 + 2.2 * grown),
        ];
        app.painter.polygon(&corners.map(|(x, y)| tip + vec2(x, y) * zoom), colour);
    }
}
