//! The first screen.

use egui::{Align2, Area, Color32, Context, Id, LayerId, Mesh, Rect, Sense, Ui, pos2, vec2};

use crate::content::Request;
use crate::view::app::fresh_seed;
use crate::view::editor::EditorStart;
use crate::view::manual::Manual;
use crate::view::online::Online;
use crate::view::play::BattleScreen;
use crate::view::screens::{CampaignScreen, LibraryScreen, Missions, Mods, Skirmish};
use crate::view::settings_screen::SettingsScreen;
use crate::view::ui::{self, theme};
use crate::view::{App, Go, Screen};

const WIDTH: f32 = 252.0;
const GAP: f32 = 5.0;
/// With the margins above and below.
const HEADING_HEIGHT: f32 = 120.0;

struct Entry {
    name: &'static str,
    about: &'static str,
    open: fn(&mut App) -> Option<Go>,
}

const ENTRIES: &[Entry] = &[
    Entry { name: "Continue", about: "a saved battle", open: |_| Some(Go::push(LibraryScreen::saves())) },
    Entry { name: "Campaign", about: "The Lantern Road", open: |app| CampaignScreen::shipped(app).map(Go::push) },
    Entry { name: "Skirmish", about: "against the AI", open: |app| Skirmish::open(app, false) },
    Entry { name: "Missions", about: "and the tutorial", open: |app| Some(Go::push(Missions::new(app))) },
    Entry { name: "Sandbox", about: "build for free", open: |app| Skirmish::open(app, true) },
    Entry { name: "Mods", about: "to change the game", open: |_| Some(Go::push(Mods::new())) },
    Entry { name: "Editor", about: "make a map", open: |_| Some(Go::push(EditorStart::new())) },
    Entry { name: "Replays", about: "every battle so far", open: |_| Some(Go::push(LibraryScreen::replays())) },
    Entry {
        name: "Online",
        about: if cfg!(web) { "in the desktop game" } else { "with up to eight" },
        open: |_| Some(Go::push(Online::default())),
    },
    Entry { name: "Manual", about: "tech and counters", open: |_| Some(Go::push(Manual::default())) },
    Entry { name: "Settings", about: "", open: |app| Some(Go::push(SettingsScreen::new(app))) },
    #[cfg(not(web))]
    Entry { name: "Quit", about: "", open: |_| Some(Go::Quit) },
];

pub struct Menu;

impl Screen for Menu {
    fn name(&self) -> &'static str {
        "menu"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        shade(ctx);
        let left = (ctx.screen_rect().width() * 0.045).round();
        let column = Area::new(Id::new("menu")).sense(Sense::CLICK).anchor(Align2::LEFT_CENTER, vec2(left, 0.0)).show(
            ctx,
            |ui| {
                ui.set_width(WIDTH);
                ui.add(egui::Label::new(ui::strong("REDOUBT", 42.0).extra_letter_spacing(3.0)).extend());
                ui.label(ui::quiet("Build a fort. Bring theirs down."));
                ui.add_space(12.0);
                ui.spacing_mut().item_spacing.y = GAP;
                ENTRIES.iter().filter(|entry| entry.show(ui)).last()
            },
        );
        if !app.settings.tutorial_offered {
            return offer_tutorial(app, ctx);
        }
        (column.inner?.open)(app)
    }
}

/// Once, at the first launch.
fn offer_tutorial(app: &mut App, ctx: &Context) -> Option<Go> {
    let answer = ui::dialog(ctx, "Welcome to Redoubt", 360.0, |ui| {
        ui.label("The tutorial teaches building, aiming and repair in a few minutes. It also waits under Missions.");
        ui.add_space(theme::GAP);
        let row = ui.horizontal(|ui| {
            let yes = ui::primary(ui, "Play the tutorial");
            if !ctx.wants_keyboard_input() {
                yes.request_focus();
            }
            (ui::button(ui, "Not now").clicked() || yes.clicked()).then_some(yes.clicked())
        });
        row.inner
    });
    let is_wanted = answer.unwrap_or(Some(false))?;
    app.settings.tutorial_offered = true;
    is_wanted.then(|| BattleScreen::launch(app, &Request::new("tutorial", fresh_seed())))?
}

impl Entry {
    /// Whether it was chosen.
    fn show(&self, ui: &mut Ui) -> bool {
        let room = ui.ctx().screen_rect().height() - HEADING_HEIGHT;
        let height = (room / ENTRIES.len() as f32 - GAP).min(35.0).floor();
        let response = ui::tile(ui, self.name, vec2(WIDTH, height), false, Sense::click());
        ui::first_focus(&response);
        let (painter, area) = (ui.painter(), response.rect.shrink2(vec2(14.0, 0.0)));
        painter.text(area.left_center(), Align2::LEFT_CENTER, self.name, theme::bold(16.0), theme::TEXT);
        painter.text(area.right_center(), Align2::RIGHT_CENTER, self.about, theme::regular(11.0), theme::SECONDARY);
        response.clicked()
    }
}

/// Darkens the sky behind the title, whatever its colour.
fn shade(ctx: &Context) {
    let area = Rect::from_min_max(pos2(0.0, 0.0), pos2(2.2 * WIDTH, ctx.screen_rect().bottom()));
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(area, theme::INK.gamma_multiply(0.85));
    for vertex in mesh.vertices.iter_mut().filter(|vertex| vertex.pos.x > 0.0) {
        vertex.color = Color32::TRANSPARENT;
    }
    ctx.layer_painter(LayerId::background()).add(mesh);
}
