//! Warnings about the player's fort. Each marks the weapon that did the harm, and a click looks there or at the place.

use egui::{Align2, Area, Id, LayerId, Sense, vec2};
use glam::Vec2;

use super::hints::edge_arrow;
use super::news;
use crate::sim::time::ticks;
use crate::sim::{Event, Id as ThingId, Tick, World};
use crate::view::play::commands::{Command, Frame};
use crate::view::play::controls::{BLOCKING, Own, REFUSED, overlay};
use crate::view::sound::Cue;
use crate::view::ui::{self, theme};

const SHOWN_SECONDS: f32 = 4.0;
/// One that names a weapon stays long enough to find that and take aim.
const BLAMED_SECONDS: f32 = 9.0;
const MOST_SHOWN: usize = 4;

struct Alert {
    text: String,
    at: Option<Vec2>,
    until: Tick,
    is_grave: bool,
    /// The enemy's weapon that did it.
    culprit: Option<ThingId>,
}

impl Alert {
    fn culprit_at(&self, world: &World) -> Option<Vec2> {
        world.device(self.culprit?).map(|(fort, device)| device.centre(&fort.rules()[device.kind]))
    }

    fn mark_culprit(&self, frame: &mut Frame) {
        let Some(at) = self.culprit_at(frame.world) else { return };
        let colour = if self.is_grave { REFUSED } else { BLOCKING }.alpha(0.6 + 0.4 * frame.pulse());
        overlay(frame, |painter, point| {
            let half = 1.0 + 12.0 * point;
            painter.soft(at, 2.0 * half, colour.alpha(0.35));
            painter.brackets(at - half, at + half, 3.5 * point, colour);
        });
    }
}

#[derive(Default)]
pub struct Alerts(Vec<Alert>);

impl Alerts {
    /// Takes in what has happened since the last frame.
    pub fn hear(&mut self, frame: &mut Frame, own: Own, events: &[Event]) {
        self.0.retain(|alert| alert.until > own.world.tick());
        for event in events {
            let is_seen = frame.camera.sees(event.at, 0.0);
            if let Some((text, is_grave)) = news::of(own, event, is_seen) {
                let is_foe = |id: &ThingId| own.world.device(*id).is_some_and(|(fort, _)| fort.team != own.fort.team);
                let culprit = event.blame.and_then(|blame| blame.source).filter(is_foe);
                self.raise(frame, text, Some(event.at), is_grave, culprit);
            }
        }
        if let Some(strut) = own.fort.struts.iter().find(|strut| strut.is_burning() && !own.fort.is_loose(strut)) {
            let text =
                if own.fort.locks.iter().any(|lock| lock == "repair") { "Fire!" } else { "Fire! Repair puts it out" };
            self.raise(frame, text.into(), Some(own.fort.line(strut).at(0.5)), true, None);
        }
        if let Some(text) = news::of_the_clock(own.world) {
            self.raise(frame, text.into(), None, false, None);
        }
        for alert in &self.0 {
            alert.mark_culprit(frame);
        }
    }

    fn raise(&mut self, frame: &mut Frame, text: String, at: Option<Vec2>, is_grave: bool, culprit: Option<ThingId>) {
        let seconds = if culprit.is_some() { BLAMED_SECONDS } else { SHOWN_SECONDS };
        let alert = Alert { text, at, until: frame.world.tick() + ticks(seconds), is_grave, culprit };
        match self.0.iter_mut().find(|other| other.text == alert.text) {
            Some(other) => *other = alert,
            None => {
                frame.app.sound.play(if is_grave { Cue::Alarm } else { Cue::Notice });
                self.0.push(alert);
                self.0.sort_by_key(|alert| !alert.is_grave);
            }
        }
    }

    /// Down the left side, from `top`.
    pub fn show(&self, frame: &mut Frame, top: f32) {
        let edges = frame.ctx.layer_painter(LayerId::new(egui::Order::Middle, Id::new("alert arrows")));
        Area::new(Id::new("alerts")).fixed_pos([theme::MARGIN, top]).show(frame.ctx, |ui| {
            for alert in self.0.iter().take(MOST_SHOWN) {
                let colour = if alert.is_grave { theme::BAD } else { theme::NOTICE };
                let text = format!("⚠  {}", ui::one_line(&alert.text, 120));
                let words = ui.painter().layout(text, theme::bold(12.0), colour, 330.0);
                let (area, response) = ui.allocate_exact_size(words.size() + vec2(22.0, 14.0), Sense::CLICK);
                let rim = egui::Stroke::new(1.0, colour.gamma_multiply(0.4 + 0.6 * frame.pulse()));
                ui.painter().rect(area, theme::RADIUS, theme::PANEL, rim, egui::StrokeKind::Inside);
                ui::put(ui.painter(), area.center(), Align2::CENTER_CENTER, words);
                // The weapon, unless that is in view already.
                let unseen = alert.culprit_at(frame.world).filter(|&at| !frame.camera.sees(at, 0.0));
                let Some(at) = unseen.or(alert.at) else { continue };
                if response.clicked() {
                    frame.commands.push(Command::LookAt(at));
                }
                edge_arrow(&edges, frame.point(at), colour.gamma_multiply(0.6 + 0.4 * frame.pulse()));
            }
        });
    }
}
