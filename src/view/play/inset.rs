//! The small picture that follows the player's shot once it has left the view.

use egui::{Align2, Area, Id as AreaId, Rect, Sense, Stroke, StrokeKind, vec2};
use glam::Vec2;

use super::commands::{Command, Frame};
use crate::sim::time::{TICK_SECONDS, ticks};
use crate::sim::{Event, EventKind, Id, Slot, Tick, World};
use crate::view::camera::Camera;
use crate::view::scene::{Moment, Options, Scene};
use crate::view::ui::{self, theme};

const LINGER_SECONDS: f32 = 2.0;
const METRES_ACROSS: f32 = 30.0;

#[derive(Clone, Copy)]
struct Subject {
    weapon: Id,
    at: Vec2,
    /// When its shot was last seen.
    tick: Tick,
}

#[derive(Default)]
pub struct Inset(Option<Subject>);

impl Inset {
    /// Follows this weapon's next shot, whatever it was following.
    pub fn follow(&mut self, world: &World, weapon: Id) {
        self.0 = world.device(weapon).map(|(_, device)| Subject { weapon, at: device.at, tick: world.tick() });
    }

    pub fn hear(&mut self, moment: &Moment, slot: Slot, events: &[Event]) {
        let world = moment.world;
        self.0.take_if(|subject| subject.tick + ticks(LINGER_SECONDS) < world.tick());
        for event in events {
            let Some(blame) = event.blame.filter(|blame| blame.by == Some(slot)) else { continue };
            let is_attack =
                blame.weapon.and_then(|kind| world.rules()[kind].weapon.as_ref()).is_some_and(|it| it.guards == 0.0);
            match (&mut self.0, blame.source, event.kind) {
                (None, Some(weapon), EventKind::Fired) if is_attack => self.follow(world, weapon),
                (Some(subject), Some(weapon), EventKind::Hit | EventKind::Beam) if subject.weapon == weapon => {
                    let at = event.to.filter(|_| event.kind == EventKind::Beam).unwrap_or(event.at);
                    *subject = Subject { weapon, at, tick: world.tick() };
                }
                _ => {}
            }
        }
        let Some(subject) = &mut self.0 else { return };
        if let Some(shot) = world.projectiles().iter().find(|shot| shot.blame.source == Some(subject.weapon)) {
            (subject.at, subject.tick) =
                (shot.at - shot.velocity * (1.0 - moment.fraction) * TICK_SECONDS, world.tick());
        }
    }

    /// On the right, from `top` down. A click on it looks there.
    pub fn show(&self, frame: &mut Frame, scene: &mut Scene, moment: &Moment, top: f32) {
        let is_wanted = |subject: &Subject| frame.app.settings.shot_inset && !frame.camera.sees(subject.at, -1.0);
        let Some(subject) = self.0.filter(is_wanted) else { return };
        let screen = frame.ctx.screen_rect();
        let width = (screen.width() * 0.22).clamp(220.0, 380.0).round();
        let area = Align2::RIGHT_TOP
            .anchor_size([screen.right() - theme::MARGIN, top].into(), vec2(width, (width * 0.6).round()));
        let viewport = ui::to_viewport(frame.ctx, area.shrink(1.0));
        let camera = Camera { centre: subject.at, scale: viewport.w / METRES_ACROSS, viewport };
        scene.draw(&mut frame.app.painter, &camera, moment, &Options::default());
        frame.app.gpu.show(&mut frame.app.painter, viewport);
        Area::new(AreaId::new("inset")).fixed_pos(area.min).fade_in(false).show(frame.ctx, |ui| {
            let (area, response): (Rect, _) = ui.allocate_exact_size(area.size(), Sense::CLICK);
            ui::name_area(ui, "Shot", area);
            ui.painter().rect_stroke(area, 5, Stroke::new(3.0, theme::INK), StrokeKind::Inside);
            if response.clicked() {
                frame.commands.push(Command::LookAt(subject.at));
            }
        });
    }
}
