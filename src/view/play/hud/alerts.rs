//! Warnings about the player's fort. A click on one looks at the place, and an arrow points to any that is out of sight.

use egui::{Align2, Area, Id, LayerId, Sense, vec2};
use glam::Vec2;

use super::hints::edge_arrow;
use crate::sim::time::ticks;
use crate::sim::{Cause, Event, EventKind, Tick, What};
use crate::view::play::commands::{Command, Frame};
use crate::view::play::controls::Own;
use crate::view::sound::Cue;
use crate::view::ui::{self, theme};

const SHOWN_SECONDS: f32 = 4.0;
const MOST_SHOWN: usize = 4;

struct Alert {
    text: String,
    at: Vec2,
    until: Tick,
    is_grave: bool,
}

#[derive(Default)]
pub struct Alerts(Vec<Alert>);

impl Alerts {
    /// Takes in what has happened since the last frame.
    pub fn hear(&mut self, frame: &mut Frame, own: Own, events: &[Event]) {
        self.0.retain(|alert| alert.until > own.world.tick());
        for event in events.iter().filter(|event| event.slot == Some(own.fort.slot)) {
            let device = if let Some(What::Device(kind)) = event.what { Some(&own.rules()[kind]) } else { None };
            let title = || event.what.map(|what| ui::kind_title(own.rules(), what)).unwrap_or_default();
            let was_sold = event.blame.is_some_and(|blame| blame.cause == Cause::Sold);
            let (text, is_grave) = match (event.kind, device) {
                (EventKind::Damaged, Some(device)) if device.vital && event.amount >= 1.0 => {
                    ("Reactor hit".into(), true)
                }
                (EventKind::DeviceDestroyed, Some(_)) if !was_sold => (format!("{} lost", title()), false),
                (EventKind::Disabled, Some(_)) => (format!("{} out of action", title()), false),
                (EventKind::PowerCut, _) => ("Shields have no power".into(), false),
                (EventKind::Damaged, _) if !frame.camera.sees(event.at, 0.0) => ("Your fort is hit".into(), false),
                _ => continue,
            };
            self.raise(frame, text, event.at, is_grave);
        }
        if let Some(strut) = own.fort.struts.iter().find(|strut| strut.is_burning() && !own.fort.is_loose(strut)) {
            self.raise(frame, "Fire! Repair puts it out".into(), own.fort.line(strut).at(0.5), true);
        }
    }

    fn raise(&mut self, frame: &mut Frame, text: String, at: Vec2, is_grave: bool) {
        let alert = Alert { text, at, until: frame.world.tick() + ticks(SHOWN_SECONDS), is_grave };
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
                let words = ui::fitted(ui.painter(), &format!("⚠  {}", alert.text), theme::bold(12.0), colour, 220.0);
                let (area, response) = ui.allocate_exact_size(words.size() + vec2(22.0, 14.0), Sense::CLICK);
                let rim = egui::Stroke::new(1.0, colour.gamma_multiply(0.4 + 0.6 * frame.pulse()));
                ui.painter().rect(area, theme::RADIUS, theme::PANEL, rim, egui::StrokeKind::Inside);
                ui::put(ui.painter(), area.center(), Align2::CENTER_CENTER, words);
                if response.clicked() {
                    frame.commands.push(Command::LookAt(alert.at));
                }
                edge_arrow(&edges, frame.point(alert.at), colour.gamma_multiply(0.6 + 0.4 * frame.pulse()));
            }
        });
    }
}
