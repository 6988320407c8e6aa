//! The table of slots on the Skirmish screen: each one's team, player, plan and commander.

use std::path::{Path, PathBuf};

use egui::{ComboBox, Grid, Ui};

use super::Commanders;
use crate::content::{self, LEVELS, Mission, Request, STYLES, Who, own_files, plans};
use crate::sim::{Slot, Team};
use crate::view::App;
use crate::view::ui::{self, Icon, theme};

/// Room for the styles, a map's plans and a few of the player's own.
const LIST_HEIGHT: f32 = 420.0;

/// A choice, and what the player reads for it.
type Entry<T> = (T, String);

pub struct Seats {
    seats: Vec<Seat>,
    players: Vec<Entry<Who>>,
}

struct Seat {
    slot: Slot,
    team: Team,
    who: Who,
    plan: Option<PathBuf>,
    /// By its folder's name.
    commander: Option<String>,
    /// The one that the map gives it, which it has unless another is chosen.
    own_commander: Option<String>,
    /// Those that suit its ground, then the player's own.
    plans: Vec<Entry<Option<PathBuf>>>,
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

impl Seats {
    /// As the map has them; in a sandbox, nobody fights back, and online, people do.
    pub fn new(map: &Mission, is_sandbox: bool, is_online: bool) -> Self {
        // A plan with a mistake is listed by its file's name, and says what is wrong when it is chosen.
        let plan = |choice: &Path, mark: &str| {
            let title = plans::chosen(choice, map, &map.rules).map(|(_, plan)| plan.title);
            let title = title.ok().filter(|title| !title.is_empty()).unwrap_or_else(|| stem(choice));
            (Some(choice.to_owned()), format!("{mark}{title}"))
        };
        let own: Vec<_> = own_files("plans", "toml").iter().map(|(path, _)| plan(path, "★ ")).collect();
        let seat = |(slot, it): (Slot, &content::MissionSlot)| {
            let who = match &it.player {
                Who::Ai(_) | Who::Script(_) if is_sandbox => Who::Idle,
                Who::Ai(_) | Who::Script(_) if is_online => Who::Human,
                who => who.clone(),
            };
            let plans = it.strategies.iter().map(|name| plan(Path::new(name), "")).chain(own.iter().cloned()).collect();
            Seat { slot, team: it.team, who, plan: None, commander: None, own_commander: it.commander.clone(), plans }
        };
        let levels = LEVELS.map(|level| (Who::Ai(level.into()), format!("{} AI", ui::title(level))));
        let scripts = own_files("ai", "lua").into_iter().map(|(path, name)| (Who::Script(path), format!("★ {name}")));
        let nobody = [(Who::Idle, "Nobody".into()), (Who::Empty, "No fort".into())];
        let person = (Who::Human, if is_online { "A person" } else { "You" }.into());
        let players = [person].into_iter().chain(levels).chain(scripts).chain(nobody).collect();
        Self { seats: Slot::all().zip(&map.slots).map(seat).collect(), players }
    }

    /// Gives the first slots these commanders.
    pub fn command(&mut self, commanders: impl IntoIterator<Item = Option<String>>) {
        for (seat, commander) in self.seats.iter_mut().zip(commanders) {
            seat.commander = commander;
        }
    }

    pub fn commanders(&self) -> Vec<Option<String>> {
        self.seats.iter().map(|seat| seat.commander.clone()).collect()
    }

    pub fn show(&mut self, app: &mut App, ui: &mut Ui, commanders: &Commanders) {
        let teams: Vec<Entry<Team>> = Team::all().map(|team| (team, ui::team_name(team).into())).collect();
        let width = (ui.available_width() - 170.0) / 3.0;
        ui.spacing_mut().button_padding.y = 3.0;
        ui.spacing_mut().interact_size.y = 24.0;
        Grid::new("seats").min_col_width(20.0).spacing([theme::GAP, 4.0]).show(ui, |ui| {
            for heading in ["Slot", "Team", "Player", "Commander", "Fort"] {
                ui.label(ui::caps(heading));
            }
            ui.end_row();
            for seat in &mut self.seats {
                ui.horizontal(|ui| {
                    ui.add(app.icons.image(ui.ctx(), Icon::Badge(seat.team), 20.0));
                    ui.label(ui::strong(seat.slot.to_string(), 13.0));
                });
                choose(ui, &format!("Team {}", seat.slot), 104.0, &mut seat.team, &teams);
                choose(ui, &format!("Player {}", seat.slot), width - 24.0, &mut seat.who, &self.players);
                if seat.who != Who::Empty {
                    let label = format!("Commander {}", seat.slot);
                    commanders.choose(app, ui, (&label, width), seat.team, &mut seat.commander);
                    seat.commander = seat.commander.take().or(seat.own_commander.clone());
                }
                seat.choose_plan(ui, width + 10.0);
                ui.end_row();
            }
        });
        if let Some(Seat { commander: Some(name), team, .. }) = self.seats.iter().find(|seat| seat.who == Who::Human) {
            commanders.introduce(app, ui, name, *team);
        }
    }

    /// Why these slots make no battle.
    pub fn fault(&self, is_sandbox: bool) -> Option<&'static str> {
        let mut teams = self.seats.iter().filter(|seat| seat.who != Who::Empty).map(|seat| seat.team);
        match teams.next() {
            None => Some("There must be a fort."),
            Some(first) if !is_sandbox && teams.all(|team| team == first) => Some("There must be two teams."),
            Some(_) => None,
        }
    }

    pub fn fill_in(&self, request: &mut Request, commanders: &Commanders) {
        for seat in &self.seats {
            request.slots.push((seat.slot, seat.who.clone()));
            request.teams.push((seat.slot, seat.team));
            request.strategies.extend(seat.plan.clone().filter(|_| seat.builds()).map(|plan| (seat.slot, plan)));
            let commander = seat.commander.as_ref().filter(|_| seat.who != Who::Empty);
            request
                .commanders
                .extend(commander.and_then(|name| commanders.named(name)).map(|it| (seat.slot, it.address())));
        }
    }
}

impl Seat {
    fn builds(&self) -> bool {
        matches!(self.who, Who::Human | Who::Ai(_) | Who::Script(_))
    }

    fn choose_plan(&mut self, ui: &mut Ui, width: f32) {
        let is_human = self.who == Who::Human;
        let styles = STYLES.iter().filter(|_| !is_human);
        let styles = styles.map(|(name, about)| (Some(PathBuf::from(name)), format!("{}: {about}", ui::title(name))));
        let none = (None, if is_human { "I build it myself" } else { "Its own choice" }.into());
        let word = |(plan, title): &Entry<_>| {
            (Clone::clone(plan), if is_human { format!("Build me: {title}") } else { format!("Plan: {title}") })
        };
        let plans: Vec<_> = std::iter::once(none).chain(styles).chain(self.plans.iter().map(word)).collect();
        if plans.iter().all(|(plan, _)| *plan != self.plan) {
            self.plan = None;
        }
        if self.builds() {
            choose(ui, &format!("Fort {}", self.slot), width, &mut self.plan, &plans);
        }
    }
}

fn choose<T: Clone + PartialEq>(ui: &mut Ui, name: &str, width: f32, value: &mut T, entries: &[Entry<T>]) {
    let shown = entries.iter().find(|(entry, _)| entry == value).map_or("", |(_, label)| label);
    ui.scope(|ui| {
        ui.set_width(width);
        let list = ComboBox::from_id_salt(name).width(width).height(LIST_HEIGHT).truncate();
        let list = list.selected_text(shown).show_ui(ui, |ui| {
            for (entry, label) in entries {
                ui.selectable_value(value, entry.clone(), label.chars().take(60).collect::<String>());
            }
        });
        ui::name_area(ui, name, list.response.rect);
    });
}
