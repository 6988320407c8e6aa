//! "Play from here": who plays each slot from this moment on.

use anyhow::Result;
use egui::{Context, Label, Ui, vec2};

use super::widgets::{Segment, segments};
use crate::content::{Control, LEVELS, Player, Setup, Who};
use crate::record::{Live, Record};
use crate::sim::time::clock;
use crate::sim::{Fort, Slot, Team, Tick, World};
use crate::view::App;
use crate::view::ui::question::{self, Reply};
use crate::view::ui::{self, Icon, quiet};

/// The AI that stands in for a person.
const STAND_IN: &str = "normal";

pub struct TakeOver {
    tick: Tick,
    seats: Vec<Seat>,
}

/// A fort that is still in the battle.
struct Seat {
    slot: Slot,
    team: Team,
    name: String,
    recorded: Control,
    /// Who plays it unless the player does.
    other: Control,
    is_mine: bool,
}

impl TakeOver {
    /// The player is offered the first human's slot, or else the first.
    pub fn new(setup: &Setup, world: &World) -> Self {
        let standing = world.forts().iter().zip(&setup.players).filter(|(fort, _)| !fort.out);
        let seat = |(fort, player): (&Fort, &Player)| Seat {
            slot: fort.slot,
            team: fort.team,
            name: ui::one_line(&ui::fort_name(setup, fort, None), 80),
            recorded: player.control.clone(),
            other: if player.control == Control::Human { Control::Ai(STAND_IN.into()) } else { player.control.clone() },
            is_mine: false,
        };
        let mut seats: Vec<Seat> = standing.map(seat).collect();
        if let Some(mine) = seats.iter_mut().min_by_key(|seat| seat.recorded != Control::Human) {
            mine.is_mine = true;
        }
        Self { tick: world.tick(), seats }
    }

    pub fn show(&mut self, app: &mut App, ctx: &Context) -> Reply<()> {
        question::ask(ctx, &format!("Play from {}", clock(self.tick)), 560.0, |ui| {
            ui.label(quiet("The battle goes on as a new record. This one stays as it is."));
            ui.add_space(4.0);
            let taken = self.seats.iter_mut().filter_map(|seat| seat.show(app, ui).then_some(seat.slot)).last();
            if let Some(taken) = taken {
                for seat in &mut self.seats {
                    seat.is_mine = seat.slot == taken;
                }
            }
            let yes = if self.slot().is_some() { "Take over" } else { "Watch them play" };
            question::buttons(ui, yes, question::is_entered(ui), |_| ())
        })
    }

    /// The one that the player takes.
    pub fn slot(&self) -> Option<Slot> {
        self.seats.iter().find(|seat| seat.is_mine).map(|seat| seat.slot)
    }

    pub fn start(&self, record: &Record) -> Result<Live> {
        let mut live = Live::resume(record, self.tick)?;
        let change = |seat: &Seat| {
            let control = if seat.is_mine { &Control::Human } else { &seat.other };
            let Ok(who) = control.label().parse::<Who>();
            (*control != seat.recorded).then_some((seat.slot, who))
        };
        live.recast(&self.seats.iter().filter_map(change).collect::<Vec<_>>())?;
        Ok(live)
    }
}

impl Seat {
    /// Returns whether the player has just taken it.
    fn show(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        let mut others: Vec<Control> = LEVELS.iter().map(|level| Control::Ai(level.to_string())).collect();
        others.push(Control::Idle);
        // An AI of the mission's own can stay, though it cannot be given to another slot.
        others.extend(Some(self.recorded.clone()).filter(|own| own.ai().is_some() && !others.contains(own)));
        let names: Vec<String> = others.iter().map(|control| ui::title(&ui::one_line(control.label(), 40))).collect();
        let mut choices = vec![Segment::new("You", self.is_mine)];
        choices.extend(
            others
                .iter()
                .zip(&names)
                .map(|(control, name)| Segment::new(name, !self.is_mine && *control == self.other)),
        );
        let row = ui.horizontal(|ui| {
            ui.set_height(30.0);
            ui.add(app.icons.image(ui.ctx(), Icon::Badge(self.team), 18.0));
            ui.allocate_ui(vec2(130.0, 30.0), |ui| {
                ui.set_width(130.0);
                ui.add(Label::new(ui::strong(format!("{}  {}", self.slot, self.name), 13.0)).truncate());
            });
            let cell = vec2((ui.available_width() - 4.0) / choices.len() as f32, 26.0);
            ui::name_area(ui, &format!("Play slot {}", self.slot), egui::Rect::from_min_size(ui.cursor().min, cell));
            segments(ui, cell, &choices)
        });
        if let Some(place) = row.inner.and_then(|place| place.checked_sub(1)) {
            (self.other, self.is_mine) = (others.swap_remove(place), false);
        }
        row.inner == Some(0)
    }
}
