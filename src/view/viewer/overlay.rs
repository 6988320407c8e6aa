//! What floats over the battle: its title and the switches, each side's resources, and warnings.

use egui::{Align, Align2, Area, Context, Id, Key, Layout, Rect, RichText, Sense, Stroke, Ui, vec2};

use super::command::Command;
use super::widgets::{text_button, veil};
use crate::content::{Control, Setup};
use crate::sim::{Fort, World};
use crate::view::App;
use crate::view::keys::{Action, Keys};
use crate::view::scene::{health_text, reactors_left};
use crate::view::ui::theme::{self, BAD, FAINT, GOOD, MARGIN, METAL, SECONDARY, TEXT};
use crate::view::ui::{self, Icon, caps, grouped, put, quiet, strong};

const MOST_WARNINGS: usize = 3;

/// Which of the title's switches are on.
pub struct Switches {
    pub stress: bool,
    pub inspector: bool,
    pub music: bool,
}

/// A panel at a corner of the part of the window that the docks leave free.
pub fn corner(ctx: &Context, name: &str, anchor: Align2, stroke: Stroke, body: impl FnOnce(&mut Ui)) -> Rect {
    let free = ctx.available_rect().shrink(MARGIN);
    let area = Area::new(Id::new(("viewer", name))).pivot(anchor).fixed_pos(anchor.pos_in_rect(&free));
    area.show(ctx, |ui| theme::panel().stroke(stroke).show(ui, body)).response.rect
}

/// Over a battle that is made to be rewound.
pub fn rewind_advice(ctx: &Context) {
    corner(ctx, "rewind", Align2::CENTER_BOTTOM, Stroke::new(1.0, theme::NOTICE), |ui| {
        let advice = "This need not stay lost. Drag the timeline back, find what went wrong, and press Play from here.";
        ui.add(egui::Label::new(RichText::new(advice).color(theme::NOTICE)).extend());
    });
}

/// Returns where it went.
pub fn title(ctx: &Context, setup: &Setup, keys: &Keys, switches: Switches, commands: &mut Vec<Command>) -> Rect {
    let room = ctx.available_rect().width() - sides_width(ctx) - 330.0;
    let width = room.clamp(100.0, 230.0);
    corner(ctx, "title", Align2::LEFT_TOP, theme::BORDER, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(36.0);
            commands.extend(ui::symbol_button(ui, "‹", "Back", "Esc", false).clicked().then_some(Command::Back));
            let (area, response) = ui.allocate_exact_size(vec2(width, 36.0), Sense::hover());
            let mut heading = ui.new_child(egui::UiBuilder::new().max_rect(area));
            heading.with_layout(Layout::left_to_right(Align::Min), |ui| {
                ui.label(caps("Replay"));
                let seed = egui::Label::new(quiet(format!("seed {}", setup.seed)).small()).truncate();
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| ui.add(seed));
            });
            let name = ui::one_line(&[vec![setup.mission.title.clone()], setup.mod_titles()].concat().join(" + "), 200);
            let fitted = ui::fitted(ui.painter(), &name, theme::bold(16.0), TEXT, width);
            put(ui.painter(), area.left_bottom(), Align2::LEFT_BOTTOM, fitted);
            response.on_hover_text(format!("{name}, seed {}", setup.seed));
            ui.spacing_mut().item_spacing.x = 4.0;
            let buttons = [
                ("∿", "Stress", keys.name(Action::Stress), switches.stress, Command::Stress),
                ("{ }", "Inspector", keys.label(Key::I), switches.inspector, Command::Inspector),
                ("♫", "Music", keys.label(Key::M), switches.music, Command::Music),
                ("?", "Keys", keys.name(Action::Help), false, Command::Help),
            ];
            for (symbol, name, key, is_on, command) in buttons {
                commands.extend(ui::symbol_button(ui, symbol, name, &key, is_on).clicked().then_some(command));
            }
            // Beside the inspector in a small window, it has only its key.
            if room >= width {
                commands.extend(text_button(ui, "Share", "", false).clicked().then_some(Command::Share));
            }
        });
    })
}

/// A row for each fort, which a click brings into view. Returns where they went.
pub fn sides(app: &mut App, ctx: &Context, setup: &Setup, world: &World, commands: &mut Vec<Command>) -> Rect {
    let width = sides_width(ctx);
    corner(ctx, "sides", Align2::RIGHT_TOP, theme::BORDER, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (fort, player) in world.forts().iter().zip(&setup.players) {
            if player.control != Control::Empty && side(app, ui, fort, &ui::fort_name(setup, fort, None), width) {
                commands.push(Command::Look(fort.slot));
            }
        }
    })
}

fn sides_width(ctx: &Context) -> f32 {
    (ctx.available_rect().width() * 0.4).clamp(280.0, 350.0)
}

fn side(app: &mut App, ui: &mut Ui, fort: &Fort, player: &str, width: f32) -> bool {
    let (area, response) = ui.allocate_exact_size(vec2(width, 22.0), Sense::CLICK);
    let (painter, from_right) = (ui.painter(), |points: f32| area.right_center() - vec2(points, 0.0));
    if response.hovered() {
        painter.rect_filled(area.expand2(vec2(4.0, 0.0)), 4, veil(0.07));
    }
    let badge = Rect::from_center_size(area.left_center() + vec2(8.0, 0.0), vec2(16.0, 16.0));
    app.icons.image(ui.ctx(), Icon::Badge(fort.team), 16.0).paint_at(ui, badge);
    let name = format!("{}  {}", fort.slot, ui::one_line(player, 80));
    let fitted = ui::fitted(painter, &name, theme::bold(12.5), if fort.out { FAINT } else { TEXT }, width - 192.0);
    put(painter, area.left_center() + vec2(22.0, 0.0), Align2::LEFT_CENTER, fitted);
    let health = reactors_left([fort].into_iter());
    if fort.out {
        painter.text(from_right(0.0), Align2::RIGHT_CENTER, "out", theme::regular(12.5), SECONDARY);
    } else {
        let bar = Rect::from_center_size(from_right(148.0), vec2(34.0, 5.0));
        if let Some(health) = health {
            ui::bar(painter, bar, health, theme::team_colour(fort.team));
        }
        ui::ingot(painter, from_right(117.0), 13.0, METAL);
        painter.text(from_right(68.0), Align2::RIGHT_CENTER, grouped(fort.stock.metal), theme::regular(12.5), TEXT);
        ui::bolt(painter, from_right(52.0), 14.0, GOOD);
        painter.text(from_right(0.0), Align2::RIGHT_CENTER, grouped(fort.stock.energy), theme::regular(12.5), GOOD);
    }
    let details = |ui: &mut Ui| {
        let economy = fort.economy();
        let (income, cap) = (economy.income, economy.cap);
        ui.label(strong(format!("Slot {name}, of team {}", ui::team_name(fort.team)), 12.5));
        ui.label(health.map_or("No reactor".into(), |health| format!("Reactor: {}", health_text(health))));
        ui.label(format!("Metal: {:+.0} a second, up to {}", income.metal, grouped(cap.metal)));
        ui.label(format!("Energy: {:+.0} a second, up to {}", income.energy - economy.upkeep, grouped(cap.energy)));
        ui.label(format!("{} struts, {} devices", fort.struts.len(), fort.devices.len()));
    };
    response.on_hover_ui(details).clicked()
}

/// They stay until the player has read them. Returns whether they have.
pub fn warnings(ctx: &Context, warnings: &[String]) -> bool {
    let mut is_read = false;
    let width = (ctx.available_rect().width() - 4.0 * MARGIN).min(420.0);
    corner(ctx, "warnings", Align2::LEFT_BOTTOM, Stroke::new(1.0, BAD), |ui| {
        ui.set_max_width(width);
        ui.label(caps("This record is not whole").color(BAD));
        for warning in warnings.iter().take(MOST_WARNINGS) {
            ui.label(RichText::new(ui::short_sentence(warning)).size(12.5));
        }
        if warnings.len() > MOST_WARNINGS {
            ui.label(quiet(format!("And {} more, which `redoubt verify` lists.", warnings.len() - MOST_WARNINGS)));
        }
        is_read = text_button(ui, "Dismiss", "", false).clicked();
    });
    is_read
}
