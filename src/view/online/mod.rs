//! Playing with others: the Online screen, the lobby, and what a battle gains when it is shared.

mod battle;
mod chat;
mod lobby;
mod people;
mod saves;

use anyhow::Result;
use egui::{Context, Ui, vec2};

pub use lobby::Lobby;

use super::ui::{self, theme};
use super::{App, Go, Screen, page};
use crate::content::{Request, Who};
use crate::net::{self, Invite, Knock, Opening, SeatRequest, Session};
use crate::sim::Slot;
use crate::view::app::fresh_seed;

const WIDTH: f32 = 600.0;

#[derive(Default)]
pub struct Online {
    invite: String,
}

impl Online {
    fn join(&mut self, app: &mut App, ui: &mut Ui) -> Option<Go> {
        let row = ui.horizontal(|ui| {
            let is_entered = ui::entered(&ui::field(ui, &mut self.invite, "Paste the invite", WIDTH - 210.0));
            let (is_joining, is_watching) = (ui::primary(ui, "Join").clicked(), ui::button(ui, "Watch").clicked());
            (is_entered || is_joining).then_some(SeatRequest::Play).or(is_watching.then_some(SeatRequest::Watch))
        });
        ui.label(ui::quiet("You need no files. If the battle is under way, the same name gets you your fort back."));
        let knock = Knock { name: app.settings.name.clone(), seat_request: row.inner?, is_always_ready: false };
        let session = self.invite.parse::<Invite>().and_then(|invite| Session::join(invite, knock));
        app.attempt(session).map(|session| Go::push(Lobby::new(session)))
    }
}

fn host(app: &mut App, ui: &mut Ui) -> Option<Go> {
    let row = ui.horizontal(|ui| {
        let settings = &mut app.settings;
        ui::field(ui, &mut settings.listen, &format!("Port {}", net::PORT), 150.0)
            .on_hover_text("The UDP port to listen on, with an address if only one of this machine's is to be used");
        ui::field(ui, &mut settings.address, "Public address, if any", WIDTH - 368.0)
            .on_hover_text("What the invite gives in place of this machine's own address");
        ui::primary(ui, "Open a lobby").clicked()
    });
    ui.label(ui::quiet(
        "On one local network, this is all. Over the internet, have your router forward the UDP port to this \
         machine, and give the router's address.",
    ));
    let lobby = row.inner.then(|| open_lobby(app))?;
    app.attempt(lobby).map(Go::push)
}

/// It is for a duel between two people, until the host changes that.
fn open_lobby(app: &App) -> Result<Lobby> {
    let slots = Slot::all().take(2).map(|slot| (slot, Who::Human)).collect();
    let opening = Opening::of(Request { slots, ..Request::new("duel", fresh_seed()) })?;
    let listen = net::listening_address(&app.settings.listen)?;
    let mut session = Session::host(opening, listen, &app.settings.address)?;
    if let Some(host) = session.as_host() {
        host.attend(&app.settings.name, SeatRequest::Play);
    }
    Ok(Lobby::new(session))
}

impl Screen for Online {
    fn name(&self) -> &'static str {
        "online"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        page(ctx, "Online", vec2(WIDTH, 360.0), |ui| {
            let heading = |ui: &mut Ui, text: &str| {
                ui.add_space(theme::GAP);
                ui.label(ui::caps(text));
            };
            heading(ui, "The others call you");
            ui::field(ui, &mut app.settings.name, "Your name", 240.0);
            heading(ui, "Join a battle");
            let go = self.join(app, ui);
            heading(ui, "Host a battle");
            host(app, ui).or(go)
        })
    }
}
