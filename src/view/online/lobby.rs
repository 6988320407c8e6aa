//! Where host and guests wait for the battle: its map and slots, who is ready, and chat.

use std::sync::Arc;

use anyhow::Result;
use egui::{Align, Context, Label, Layout, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, UiBuilder, vec2};
use serde_json::{Value, json};

use super::battle::Shared;
use super::saves::Saves;
use super::{chat, people};
use crate::content::text::capitalised;
use crate::content::{Catalogue, Setup};
use crate::net::{Ending, Opening, Session};
use crate::view::play::BattleScreen;
use crate::view::screens::{Commanders, Skirmish, gallery};
use crate::view::ui::{self, theme};
use crate::view::{App, Go, Screen, page};

const CHAT_WIDTH: f32 = 340.0;

pub struct Lobby {
    /// Until the battle takes it.
    session: Option<Session>,
    page: Page,
}

#[derive(Default)]
struct Page {
    draft: String,
    /// The map, and the Setup that it was drawn from.
    picture: Option<(Arc<Setup>, Option<TextureHandle>)>,
    /// The host's form, kept so that it opens as it was left.
    form: Option<Skirmish>,
    is_editing: bool,
    saves: Option<Saves>,
    commanders: Option<Commanders>,
}

impl Lobby {
    pub fn new(session: Session) -> Self {
        Self { session: Some(session), page: Page::default() }
    }
}

impl Screen for Lobby {
    fn name(&self) -> &'static str {
        "lobby"
    }

    fn is_online(&self) -> bool {
        true
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        let session = self.session.as_mut()?;
        session.pump();
        for warning in session.room_mut().take_warnings() {
            app.warn(capitalised(&warning));
        }
        if session.room().live.is_some() {
            app.backdrop();
            let shared = Shared::new(self.session.take()?);
            return Some(Go::afresh(BattleScreen::new(app, Box::new(shared))));
        }
        if self.page.is_editing {
            self.page.edit(app, ctx, session);
            return None;
        }
        app.backdrop();
        if let Some(Ending::Refused(reason) | Ending::Lost(reason)) = &session.room().ending {
            return farewell(ctx, "Not connected", reason, "Back").then_some(Go::Back);
        }
        let Some(setup) = session.room().setup.clone() else {
            let calling = format!("Calling {}…", session.invite().address);
            return farewell(ctx, "Joining", &calling, "Cancel").then_some(Go::Back);
        };
        let go = page(ctx, "Lobby", vec2(1000.0, 620.0), |ui| {
            self.page.show(app, ui, session, &setup);
            None
        });
        self.page.choose_save(app, ctx, session);
        go
    }

    fn facts(&self) -> Value {
        json!({ "invite": self.session.as_ref().map(|session| session.invite().to_string()) })
    }
}

/// A message with one way out. True once that is taken.
pub(super) fn farewell(ctx: &Context, title: &str, text: &str, way_out: &str) -> bool {
    let body = |ui: &mut Ui| {
        ui.label(capitalised(text));
        ui.add_space(theme::GAP);
        ui::primary(ui, way_out).clicked()
    };
    ui::dialog(ctx, title, 420.0, body).unwrap_or(true)
}

fn change(app: &mut App, session: &mut Session, opening: Result<Opening>) -> bool {
    app.attempt(opening).zip(session.as_host()).map(|(opening, host)| host.change(opening)).is_some()
}

impl Page {
    fn show(&mut self, app: &mut App, ui: &mut Ui, session: &mut Session, setup: &Arc<Setup>) {
        let whole = ui.available_rect_before_wrap();
        let (body, foot) = whole.split_top_bottom_at_y(whole.bottom() - 30.0);
        let (left, right) = body.with_max_y(body.bottom() - 12.0).split_left_right_at_x(body.right() - CHAT_WIDTH);
        let mut part = |id, area, layout| ui.new_child(UiBuilder::new().id_salt(id).max_rect(area).layout(layout));
        let down = Layout::top_down(Align::Min);

        let mut battle = part("battle", left.with_max_x(left.right() - 20.0), down);
        self.introduce(app, &mut battle, setup);
        ScrollArea::vertical().auto_shrink(false).show(&mut battle, |ui| {
            people::show(app, ui, session);
            self.choose_commander(app, ui, session, setup);
        });

        let mut talk = part("talk", right, down);
        talk.label(ui::caps("Chat"));
        let height = talk.available_height() - 40.0;
        chat::history(&mut talk, session.room(), height);
        if let (field, true) = chat::field(&mut talk, session, &mut self.draft) {
            field.request_focus();
        }
        self.foot(app, &mut part("foot", foot, Layout::right_to_left(Align::Center)), session);
    }

    /// For the player's own slot.
    fn choose_commander(&mut self, app: &mut App, ui: &mut Ui, session: &mut Session, setup: &Setup) {
        let Some(slot) = session.room().me().and_then(|me| me.slot) else { return };
        let Some(team) = setup.player(slot).map(|player| player.team) else { return };
        let commanders = self.commanders.get_or_insert_with(|| Commanders::of(&Catalogue::read()));
        let present = setup.commander_of(slot).map(|commander| commander.name.clone());
        let mut chosen = present.clone();
        ui.add_space(theme::GAP);
        ui.horizontal(|ui| {
            ui.label(ui::caps("Your commander"));
            commanders.choose(app, ui, ("Your commander", 200.0), team, &mut chosen);
        });
        if let Some(name) = &present {
            commanders.introduce(app, ui, name, team);
        }
        if chosen != present {
            session.choose_commander(chosen.as_deref());
        }
    }

    fn introduce(&mut self, app: &mut App, ui: &mut Ui, setup: &Arc<Setup>) {
        if !self.picture.as_ref().is_some_and(|(drawn, _)| Arc::ptr_eq(drawn, setup)) {
            let image = setup.world().ok().map(|world| gallery::picture(app, &world));
            let texture = image.map(|image| ui.ctx().load_texture("lobby", image, TextureOptions::LINEAR));
            self.picture = Some((setup.clone(), texture));
        }
        let height = (ui.available_height() - 110.0 - 26.0 * setup.players.len() as f32).clamp(64.0, 190.0);
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        gallery::fill(ui, self.picture.as_ref().and_then(|(_, texture)| texture.as_ref()), area);
        ui.add(Label::new(ui::strong(&setup.mission.title, 17.0)).truncate());
        let lone =
            setup.scripts.iter().filter(|script| script.name != "mission" && setup.mod_of(&script.name).is_none());
        let mods = setup.mods.iter().filter(|added| added.commands.is_none());
        let scripts = mods.map(|it| ui::one_line(&it.title, 40)).chain(lone.map(|it| ui::title(&it.name)));
        let options = setup.options.iter().map(|(name, value)| format!("{name} {}", json!(value)));
        let extras = Vec::from_iter(scripts.chain(options)).join(" · ");
        ui.add(Label::new(ui::quiet(if extras.is_empty() { &setup.mission.about } else { &extras })).truncate());
    }

    fn foot(&mut self, app: &mut App, ui: &mut Ui, session: &mut Session) {
        let me = session.room().me().cloned();
        let setup = session.room().setup.clone();
        if let Some(host) = session.as_host() {
            let start = ui.add_enabled_ui(host.is_everyone_ready(), |ui| ui::primary(ui, "Start")).inner;
            let start = start.on_hover_text("An AI minds any open slot until someone joins");
            if start.on_disabled_hover_text("Not every player is ready").clicked() {
                app.attempt(host.start());
            }
            if ui::button(ui, "Saved battle…").clicked() {
                self.saves = app.attempt(Saves::read());
            }
            if ui::button(ui, "Change battle…").clicked() {
                self.form = self.form.take().or_else(|| Skirmish::for_lobby(app));
                if let Some((form, setup)) = self.form.as_mut().zip(setup) {
                    form.command(setup.slots().map(|(slot, _)| setup.commander_of(slot).map(|it| it.name.clone())));
                }
                self.is_editing = self.form.is_some();
            }
        } else if let Some(me) = me.filter(|me| me.slot.is_some()) {
            let button = if me.is_ready { ui::button(ui, "Not ready") } else { ui::primary(ui, "Ready") };
            if button.clicked() {
                session.set_ready(!me.is_ready);
            }
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            people::copy_invite(app, ui, session);
            ui.add(Label::new(ui::quiet(format!("UDP {}", session.invite().address))).truncate());
        });
    }

    fn edit(&mut self, app: &mut App, ctx: &Context, session: &mut Session) {
        let Some(form) = &mut self.form else { return };
        let is_left = form.show(app, ctx).is_some();
        let opening = form.take_request().map(Opening::of);
        self.is_editing = !is_left && !opening.is_some_and(|opening| change(app, session, opening));
    }

    fn choose_save(&mut self, app: &mut App, ctx: &Context, session: &mut Session) {
        let Some(saves) = &self.saves else { return };
        if saves.show(ctx).is_none_or(|chosen| chosen.is_some_and(|opening| change(app, session, opening))) {
            self.saves = None;
        }
    }
}
