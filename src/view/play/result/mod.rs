//! The result of a battle: who won and why, a table by slot, and charts of how it went.

mod charts;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align, Align2, Area, Context, Grid, Id, Label, Layout, RichText, ScrollArea, Ui, Vec2};

use crate::content::{Control, Setup};
use crate::player::analysis::{Job, Loss};
use crate::player::wins::{Win, Wins};
use crate::record::{Library, Live, Record};
use crate::sim::time::clock;
use crate::sim::{Fort, Slot, Team, World};
use crate::view::app::fresh_seed;
use crate::view::copying::Copying;
use crate::view::keys::Action;
use crate::view::play::BattleScreen;
use crate::view::scene::{Livery, Moment, Options, Scene, health_text, overview, reactors_left};
use crate::view::sound::Cue;
use crate::view::ui::{self, Icon, theme};
use crate::view::viewer::{Viewer, WinChart};
use crate::view::{App, Go, Screen, story};
use charts::Charts;

const WIDTH: f32 = 880.0;
/// The one mission outside a campaign that leads to one.
const TUTORIAL: &str = "tutorial";

pub struct ResultScreen {
    record: Arc<Record>,
    path: Option<PathBuf>,
    setup: Arc<Setup>,
    world: World,
    you: Option<Slot>,
    is_local: bool,
    has_quicksave: bool,
    win: Option<Win>,
    losses: Job<Vec<Loss>>,
    charts: Charts,
    /// In place of the other charts, once it is asked for.
    analysis: Option<WinChart>,
    copying: Copying,
    /// Played when it is first shown.
    fanfare: Option<Cue>,
    scene: Scene,
}

impl ResultScreen {
    /// Also keeps a mission's win in the player's progress.
    pub fn new(
        app: &mut App,
        record: Arc<Record>,
        path: Option<PathBuf>,
        live: &Live,
        you: Option<Slot>,
        is_local: bool,
    ) -> Self {
        let (setup, world) = (live.setup().clone(), live.world().clone());
        let win =
            you.filter(|_| !app.is_trying_out).and_then(|slot| app.attempt(Wins::keep_result(live, slot))).flatten();
        let charts = Charts::new(record.clone(), world.clone());
        let screen = Self {
            losses: Job::losses(record.clone()),
            record,
            path,
            setup,
            world,
            you,
            is_local,
            has_quicksave: Library::open().is_ok_and(|library| library.quicksave().is_some()),
            win,
            charts,
            analysis: None,
            copying: Copying::default(),
            fanfare: None,
            scene: Scene::default(),
        };
        Self { fanfare: screen.has_won().map(|has_won| if has_won { Cue::Victory } else { Cue::Defeat }), ..screen }
    }

    fn winner(&self) -> Option<Team> {
        self.world.outcome()?.winner
    }

    /// `None` for a draw, and for a spectator.
    fn has_won(&self) -> Option<bool> {
        Some(self.world.fort(self.you?)?.team == self.winner()?)
    }

    fn reason(&self) -> String {
        self.world.outcome().map_or(String::new(), |outcome| Livery::name_teams(&outcome.reason))
    }

    fn heading(&self, ui: &mut Ui) {
        let (verdict, colour) = match (self.has_won(), self.winner().map(Livery::of)) {
            (Some(true), _) => ("Victory".into(), theme::GOOD),
            (Some(false), _) => ("Defeat".into(), theme::BAD),
            (None, Some(livery)) => (format!("{} wins", livery.name), theme::colour(livery.colour)),
            (None, None) => ("Draw".into(), theme::TEXT),
        };
        ui.horizontal(|ui| {
            ui.label(ui::strong(verdict, 32.0).color(colour));
            ui.add_space(theme::GAP);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.add_space(2.0);
                ui.add(Label::new(self.reason()).truncate());
                let best = match &self.win {
                    Some(win) if win.is_best() => " · your best time".into(),
                    Some(Win { previous_best: Some(best), .. }) => format!(" · your best is {}", clock(*best)),
                    _ => String::new(),
                };
                let details = format!(
                    "{}{best} · {} · seed {}",
                    clock(self.world.tick()),
                    self.setup.mission.title,
                    self.setup.seed
                );
                ui.add(Label::new(ui::quiet(details)).truncate());
            });
        });
    }

    fn table(&self, app: &mut App, ui: &mut Ui) {
        type Column = (&'static str, fn(&Fort) -> f32);
        const COLUMNS: [Column; 6] = [
            ("Metal spent", |fort| fort.tally.metal_spent),
            ("Built", |fort| fort.tally.pieces_built as f32),
            ("Lost", |fort| fort.tally.pieces_lost as f32),
            ("Volleys", |fort| fort.tally.volleys as f32),
            ("Damage", |fort| fort.tally.damage_dealt),
            ("Taken", |fort| fort.tally.damage_taken),
        ];
        let cell = |ui: &mut Ui, width: f32, text: RichText| {
            ui.allocate_ui_with_layout(egui::vec2(width, 20.0), Layout::right_to_left(Align::Center), |ui| {
                ui.set_width(width);
                ui.label(text);
            });
        };
        let width = (ui.available_width() - 200.0) / (COLUMNS.len() + 1) as f32 - 2.0;
        Grid::new("slots").striped(true).spacing([2.0, 3.0]).show(ui, |ui| {
            ui.label(ui::caps("Player"));
            for name in COLUMNS.iter().map(|column| column.0).chain(["Reactor"]) {
                cell(ui, width, ui::caps(name).extra_letter_spacing(0.0));
            }
            ui.end_row();
            let seats = self.world.forts().iter().zip(&self.setup.players);
            for (fort, _) in seats.filter(|(_, player)| player.control != Control::Empty) {
                ui.horizontal(|ui| {
                    ui.set_width(196.0);
                    ui.add(app.icons.image(ui.ctx(), Icon::Badge(fort.team), 20.0));
                    ui.add(Label::new(ui::strong(ui::fort_name(&self.setup, fort, self.you), 13.0)).truncate());
                });
                for (_, value) in &COLUMNS {
                    cell(ui, width, ui::grouped(value(fort)).into());
                }
                let health = reactors_left([fort].into_iter());
                let health = health.map_or("none".into(), health_text);
                cell(ui, width, if fort.out { RichText::new("out").color(theme::BAD) } else { health.into() });
                ui.end_row();
            }
        });
    }

    /// Why the player lost, or else why the first of the others did. A click on a line goes to that moment.
    fn why(&self, ui: &mut Ui) -> Option<Go> {
        let Some(Ok(losses)) = self.losses.result() else { return None };
        let own = self.you.and_then(|slot| self.world.fort(slot)).map(|fort| fort.team);
        let team = losses.iter().find(|loss| Some(loss.team) == own).or(losses.first())?.team;
        let who = if Some(team) == own { "you" } else { ui::team_name(team) };
        let is_beaten = self.winner().is_some();
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.label(ui::caps(&format!("{} {who} lost", if is_beaten { "Why" } else { "What" })));
        let mut go = None;
        for loss in losses.iter().filter(|loss| loss.team == team) {
            let line = ui.add(Label::new(ui::one_line(&loss.text, 300)).selectable(false).sense(egui::Sense::CLICK));
            ui::name_area(ui, "Loss", line.rect);
            if line.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text("Click to watch").clicked() {
                go = Some(Go::push(self.viewer().leading_up_to(loss.between[0])));
            }
        }
        ui.add_space(theme::GAP);
        go
    }

    /// From the file if there is one, since an earlier visit may have marked it.
    fn viewer(&self) -> Viewer {
        let opened = self.path.as_deref().and_then(|path| Viewer::open(path).ok());
        opened.unwrap_or_else(|| Viewer::new(self.record.clone(), None)).with_chart(self.analysis.clone())
    }

    /// A click on the analysis goes to that moment in the viewer.
    fn charts(&self, ui: &mut Ui, height: f32) -> Option<Go> {
        let Some(analysis) = &self.analysis else {
            self.charts.show(ui, height);
            return None;
        };
        analysis.panel(ui, height + 20.0).map(|tick| Go::push(self.viewer().leading_up_to(tick)))
    }

    fn buttons(&mut self, app: &mut App, ui: &mut Ui) -> Option<Go> {
        let mut go = None;
        let is_won = self.win.is_some();
        let about = &self.setup.mission;
        let leads_on =
            self.is_local && !app.is_trying_out && (about.campaign.is_some() || is_won && about.name == TUTORIAL);
        if leads_on && if is_won { ui::primary(ui, "Next chapter") } else { ui::button(ui, "Campaign") }.clicked() {
            go = Some(Go::Campaign(self.setup.clone(), is_won));
        }
        let watch = if leads_on && is_won { ui::button } else { ui::primary }(ui, "Watch replay");
        ui::first_focus(&watch);
        if watch.clicked() {
            go = Some(Go::push(self.viewer()));
        }
        if ui::button(ui, if self.analysis.is_some() { "Economy" } else { "Analysis" }).clicked() {
            self.analysis = self.analysis.is_none().then(|| WinChart::start(&self.record));
        }
        if ui::explained(ui::button(ui, "Music"), "This battle as a piece of music", "").clicked() {
            go = Some(Go::push(self.viewer().with_music()));
        }
        if self.is_local && ui::button(ui, "Fight again").clicked() {
            go = BattleScreen::rewind_again(app, &self.record).or_else(|| {
                let again = BattleScreen::start(app, self.setup.rematch(fresh_seed()));
                app.attempt(again).map(Go::afresh)
            });
        }
        let keys = &app.settings.keys;
        let is_clicked = self.is_local
            && self.has_quicksave
            && ui::explained(
                ui::button(ui, "Quick load"),
                "Back to the last quick save",
                &keys.name(Action::QuickLoad),
            )
            .clicked();
        if is_clicked || keys.struck(ui.ctx(), Action::QuickLoad) {
            go = Some(Go::QuickLoad);
        }
        self.copy_button(app, ui);
        let way_out = if app.is_trying_out { "Editor" } else { "Menu" };
        let menu = ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui::button(ui, way_out)).inner;
        go.or((menu.clicked() || ui::escape(ui.ctx())).then_some(Go::Menu))
    }

    fn copy_button(&mut self, app: &mut App, ui: &mut Ui) {
        let is_copying = self.copying.is_under_way();
        let label = if is_copying { "Copying…" } else { "Copy result" };
        if ui.add_enabled_ui(!is_copying, |ui| ui::button(ui, label)).inner.clicked() {
            let record = self.record.clone();
            self.copying.start(|| Ok(record), None);
        }
        self.copying.attend(app, ui.ctx());
    }
}

impl Screen for ResultScreen {
    fn name(&self) -> &'static str {
        "result"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        if let Some(cue) = self.fanfare.take() {
            app.sound.play(cue);
        }
        let camera = overview(&self.world, ui::viewport());
        self.scene.draw(&mut app.painter, &camera, &Moment::new(&self.world, &[]), &Options::default());
        app.gpu.show(&mut app.painter, camera.viewport);
        // What the heading, the buttons and the margins leave.
        let room = ctx.screen_rect().height() - 176.0;
        let sheet = Area::new(Id::new("result"))
            .sense(egui::Sense::CLICK)
            .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
            .show(ctx, |ui| {
                let inside = theme::sheet().show(ui, |ui| {
                    ui.set_width(WIDTH);
                    self.heading(ui);
                    ui.add_space(4.0);
                    let charted = ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                        for objective in &self.world.story().objectives {
                            story::objective(ui, objective);
                        }
                        self.table(app, ui);
                        ui.add_space(theme::GAP);
                        let why = ui.scope(|ui| self.why(ui)).inner;
                        self.charts(ui, (room - ui.min_rect().height() - 24.0).clamp(110.0, 210.0)).or(why)
                    });
                    ui.add_space(theme::GAP);
                    ui.allocate_ui_with_layout(egui::vec2(WIDTH, 30.0), Layout::left_to_right(Align::Center), |ui| {
                        self.buttons(app, ui).or(charted.inner)
                    })
                    .inner
                });
                inside.inner
            });
        sheet.inner
    }
}
