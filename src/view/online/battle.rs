//! An online battle as the battle screen's source of ticks, with chat and the list of people at its side.

use std::collections::VecDeque;

use egui::{Align2, Area, Context, Id, ScrollArea, Ui, Vec2, vec2};

use super::lobby::farewell;
use super::{chat, people};
use crate::content::text::capitalised;
use crate::net::{Ending, Session};
use crate::record::Live;
use crate::sim::{Giver, Made, Order, Refusal, Slot, World};
use crate::view::keys::Action;
use crate::view::sound::Cue;
use crate::view::ui::{self, theme};
use crate::view::{App, Go, play};

const WIDTH: f32 = 330.0;
/// In a window less tall, the panel has no room between the resources and the tools, and stands beside them.
const TALL: f32 = 720.0;
const SIDE_PANELS_WIDTH: f32 = 202.0;
/// While the panel is shut, so many new lines show for so long.
const RECENT_LINES: usize = 4;
const RECENT_SECONDS: f64 = 8.0;

pub struct Shared {
    session: Session,
    draft: String,
    is_open: bool,
    said: usize,
    /// When each of the last lines came.
    recent: VecDeque<f64>,
}

impl Shared {
    /// Its battle must have begun.
    pub fn new(session: Session) -> Self {
        let (said, recent) = (session.room().said(), VecDeque::new());
        Self { session, draft: String::new(), is_open: false, said, recent }
    }

    fn listen(&mut self, app: &mut App, now: f64) {
        let room = self.session.room_mut();
        for warning in room.take_warnings() {
            app.warn(capitalised(&warning));
        }
        if room.said() > self.said {
            app.sound.play(Cue::Notice);
        }
        self.recent.extend(room.talk_since(std::mem::replace(&mut self.said, room.said())).map(|_| now));
        while self.recent.len() > RECENT_LINES || self.recent.front().is_some_and(|at| at + RECENT_SECONDS < now) {
            self.recent.pop_front();
        }
    }

    fn panel(&mut self, app: &mut App, ui: &mut Ui) {
        ui.set_width(WIDTH);
        ScrollArea::vertical().max_height(106.0).show(ui, |ui| people::show(app, ui, &mut self.session));
        ui.separator();
        chat::history(ui, self.session.room(), 84.0);
        let (field, is_sent) = chat::field(ui, &mut self.session, &mut self.draft);
        let foot = ui.horizontal(|ui| {
            people::copy_invite(app, ui, &self.session);
            ui::button(ui, "Close").clicked()
        });
        self.is_open = !(is_sent || foot.inner || ui::escape(ui.ctx()));
        // From the first frame, so that no letter is read as a command.
        if self.is_open {
            field.request_focus();
        }
    }

    /// A button, and under it the newest lines, which clicks pass through.
    fn ticker(&mut self, app: &App, ctx: &Context) {
        let (keys, room) = (&app.settings.keys, self.session.room());
        let button = Area::new(Id::new("chat button")).anchor(Align2::LEFT_CENTER, vec2(theme::MARGIN, -20.0));
        let button =
            button.show(ctx, |ui| ui::symbol_button(ui, "…", "Chat and players", &keys.name(Action::Chat), false));
        if !self.recent.is_empty() || room.is_reconnecting {
            let lines = Area::new(Id::new("chat lines")).fixed_pos(button.response.rect.left_bottom() + Vec2::Y * 6.0);
            lines.interactable(false).show(ctx, |ui| {
                theme::panel().show(ui, |ui| {
                    ui.set_width(WIDTH - 80.0);
                    ui.spacing_mut().item_spacing.y = 3.0;
                    for chat in room.talk_since(self.said - self.recent.len()) {
                        chat::line(ui, room, chat);
                    }
                    if room.is_reconnecting {
                        ui.colored_label(theme::NOTICE, "The connection is lost. Calling the host again…");
                    }
                });
            });
        }
        self.is_open = button.inner.clicked() || keys.pressed(ctx, Action::Chat);
    }
}

impl play::Driver for Shared {
    fn live(&self) -> &Live {
        self.session.room().live.as_ref().expect("a battle that has begun stays")
    }

    fn live_mut(&mut self) -> &mut Live {
        self.session.room_mut().live.as_mut().expect("a battle that has begun stays")
    }

    fn slots(&self) -> Vec<Slot> {
        Vec::from_iter(self.session.room().my_slot())
    }

    fn is_local(&self) -> bool {
        false
    }

    /// A result counts once the host has confirmed it.
    fn is_decided(&self) -> bool {
        self.session.room().ending.is_some() && self.live().record().outcome().is_some()
    }

    fn advance(&mut self, _seconds: f32) -> f32 {
        self.session.pump();
        self.session.room().fraction
    }

    /// What would be refused is not sent.
    fn order(&mut self, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        let mut world = self.foreseen().unwrap_or_else(|| self.live().world().clone());
        let made = world.order(Giver::Player(slot), slot, order)?;
        self.session.order(slot, order.clone(), 0);
        Ok(made)
    }

    fn foreseen(&self) -> Option<World> {
        self.session.room().foreseen()
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        self.listen(app, ctx.input(|input| input.time));
        if let Some(ending) = self.session.room().ending.as_ref().filter(|_| !self.is_decided()) {
            let why = match ending {
                Ending::Finished => "the host has ended the battle".into(),
                Ending::Refused(reason) => reason.clone(),
                Ending::Lost(reason) => format!("lost the host: {reason}"),
            };
            let text = format!("{why}. The battle so far is saved, and a lobby's “Saved battle” goes on with it.");
            return farewell(ctx, "The battle has stopped", &text, "Menu").then_some(Go::Menu);
        }
        if self.is_open {
            let aside = if ctx.screen_rect().height() < TALL { SIDE_PANELS_WIDTH } else { 0.0 };
            ui::float(ctx, "chat", Align2::LEFT_CENTER, vec2(aside, 0.0), |ui| self.panel(app, ui));
        } else {
            self.ticker(app, ctx);
        }
        None
    }
}
