//! The buttons that scripts give the player, in a panel over the toolbar.

use egui::{Align2, Area, Color32, Id, Rect, Response, Sense, Ui, Vec2, vec2};

use crate::sim::{Button, Order, Refusal, Tag};
use crate::view::keys::Chord;
use crate::view::play::commands::Frame;
use crate::view::play::controls::{Controls, Own, press_of};
use crate::view::scene::{Livery, images};
use crate::view::sound::Cue;
use crate::view::ui::{self, Icon, theme};

const TILE: Vec2 = vec2(58.0, 56.0);
/// For when there are more than two rows of the others.
const SMALL_TILE: Vec2 = vec2(38.0, 38.0);
const GAP: f32 = 3.0;

#[derive(Default)]
pub struct Powers {
    /// Those whose keys went down, and are down still.
    keyed: Vec<(Tag, Chord)>,
    /// The one that the mouse is down on.
    clicked: Option<Tag>,
    /// Those that have been said to clash.
    told: Vec<Tag>,
}

impl Powers {
    /// Call it before the game reads its own keys. Of buttons that ask for one key, the oldest has it.
    pub fn read_keys(&mut self, frame: &mut Frame, own: Own, controls: &mut Controls) {
        for button in own.world.buttons(own.fort.slot) {
            let Some(chord) = button.key.as_deref().and_then(Chord::named) else { continue };
            if let Some(first) = key_holder(own, button) {
                self.tell_of_clash(frame, first, button);
            } else if frame.app.settings.keys.lend(frame.ctx, chord) {
                work(frame, own, controls, button);
                self.keyed.push((button.tag.clone(), chord));
            }
        }
    }

    fn tell_of_clash(&mut self, frame: &mut Frame, first: &Button, second: &Button) {
        if first.tag.script != second.tag.script && self.told.iter().all(|told| told.script != second.tag.script) {
            self.told.push(second.tag.clone());
            let key = second.key.as_deref().unwrap_or_default();
            frame.app.notify(format!(
                "{} and {} both want the key {key}; the first has it",
                first.tag.script, second.tag.script
            ));
        }
    }

    /// Lets go of each button that nothing holds any more, also one that was down when the battle was saved.
    pub fn release(&mut self, frame: &mut Frame, own: Own, controls: &Controls, is_free: bool) {
        let is_mouse_down = is_free && frame.ctx.input(|input| input.pointer.primary_down());
        self.keyed.retain(|(_, chord)| is_free && chord.is_down(frame.ctx));
        self.clicked.take_if(|_| !is_mouse_down);
        for Button { tag, .. } in own.world.buttons(own.fort.slot).filter(|button| button.held) {
            let is_held = self.clicked.as_ref() == Some(tag)
                || self.keyed.iter().any(|(keyed, _)| keyed == tag)
                || is_free && controls.is_targeting(tag);
            let order = Order::Release(press_of(tag));
            if !is_held && own.allows(&order) {
                frame.give(vec![order]);
            }
        }
    }

    /// `lift` above the margin, and no wider than `room`. Returns how much higher it reaches.
    pub fn show(&mut self, frame: &mut Frame, own: Own, controls: &mut Controls, lift: f32, room: f32) -> f32 {
        let buttons: Vec<&Button> = own.world.buttons(own.fort.slot).collect();
        if buttons.is_empty() {
            return 0.0;
        }
        let fitting = |size: Vec2| ((room / (size.x + GAP)) as usize).max(1);
        let size = if buttons.len() > 2 * fitting(TILE) { SMALL_TILE } else { TILE };
        let in_a_row = buttons.len().div_ceil(buttons.len().div_ceil(fitting(size)));
        let area = Area::new(Id::new("powers")).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -theme::MARGIN - lift));
        let shown = area.show(frame.ctx, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            theme::panel().inner_margin(5).show(ui, |ui| {
                for row in buttons.chunks(in_a_row) {
                    ui.horizontal(|ui| row.iter().for_each(|button| self.tile(frame, ui, own, controls, button, size)));
                }
            });
        });
        shown.response.rect.height() + theme::GAP
    }

    fn tile(&mut self, frame: &mut Frame, ui: &mut Ui, own: Own, controls: &mut Controls, button: &Button, size: Vec2) {
        let label = ui::one_line(&button.label, 40);
        let is_lit = button.held || button.chosen || controls.is_targeting(&button.tag);
        let response = ui::tile(ui, &label, size, is_lit, Sense::CLICK | Sense::DRAG);
        frame.buttons.push(("press".into(), response.rect));
        let chord = button.key.as_deref().and_then(Chord::named).filter(|_| key_holder(own, button).is_none());
        let key = chord.map(|chord| frame.app.settings.keys.chord_name(chord)).unwrap_or_default();
        paint(frame, ui, own, button, &response, (&label, &key));
        let is_struck = response.contains_pointer() && ui.input(|input| input.pointer.primary_pressed());
        if is_struck {
            self.clicked = Some(button.tag.clone());
            work(frame, own, controls, button);
        }
        ui::tip(response, |ui| tooltip(ui, own, button, &label, &key));
    }
}

/// An older button that has asked for this one's key.
fn key_holder<'a>(own: Own<'a>, button: &Button) -> Option<&'a Button> {
    own.world.buttons(own.fort.slot).find(|other| other.key == button.key).filter(|first| first.tag != button.tag)
}

/// Presses it, takes it up for a target, or says why not.
fn work(frame: &mut Frame, own: Own, controls: &mut Controls, button: &Button) {
    let order = Order::Press(press_of(&button.tag));
    match own.world.check(own.fort.slot, &order) {
        Ok(_) => frame.give(vec![order]),
        Err(Refusal::NoTarget) => controls.toggle_target(&button.tag),
        Err(Refusal::Held) => return,
        Err(Refusal::Disabled) => return frame.app.warn("That cannot be used now"),
        Err(refusal) => return frame.app.warn(refusal),
    }
    frame.app.sound.play(Cue::Select);
}

fn paint(frame: &mut Frame, ui: &Ui, own: Own, button: &Button, response: &Response, (label, key): (&str, &str)) {
    let (area, painter, filled) = (response.rect, ui.painter(), button.filled(own.world.tick()));
    let is_short = !own.rules().battle.free_building && own.fort.stock.covers(button.cost).is_err();
    let dim = |colour: Color32| if button.enabled && filled >= 1.0 { colour } else { colour.gamma_multiply(0.45) };
    let (is_named, team) = (area.width() >= TILE.x, own.fort.team);
    let icon = button.icon.as_ref().and_then(|name| match own.rules().named(name) {
        Some(what) => Some(Icon::of(own.world, what, team)),
        None => images::named(own.world.art(), name, Some(Livery::of(team))).map(Icon::Image),
    });
    let ink = dim(if is_short { theme::BAD } else { theme::TEXT });
    let (side, centre) =
        if is_named { (32.0, area.center() - vec2(0.0, 5.0)) } else { (26.0, area.center() + vec2(1.0, 2.0)) };
    if let Some(icon) = &icon {
        let picture = frame.app.icons.image(frame.ctx, icon.clone(), side).tint(dim(Color32::WHITE));
        picture.paint_at(ui, Rect::from_center_size(centre, Vec2::splat(side)));
    }
    if icon.is_none() {
        let mut words = egui::text::LayoutJob::simple(label.into(), theme::regular(10.5), ink, area.width() - 4.0);
        (words.wrap.max_rows, words.halign) = (2, egui::Align::Center);
        let words = painter.layout_job(words);
        painter.galley(area.center() - vec2(0.0, words.size().y / 2.0 - 3.0), words, ink);
    } else if is_named {
        let words = ui::fitted(painter, label, theme::regular(10.0), ink, area.width() - 2.0);
        ui::put(painter, area.center_bottom() - vec2(0.0, 4.0), Align2::CENTER_BOTTOM, words);
    }
    let cap = ui::fitted(painter, key, theme::bold(10.0), dim(theme::SECONDARY), area.width() - 6.0);
    ui::put(painter, area.min + vec2(4.0, 2.0), Align2::LEFT_TOP, cap);
    if button.charge.is_some() {
        let bar = Rect::from_min_max(area.left_bottom() + vec2(4.0, -4.0), area.right_bottom() - vec2(4.0, 1.0));
        ui::bar(painter, bar, filled, if filled >= 1.0 { theme::GOOD } else { theme::ACCENT });
    }
}

fn tooltip(ui: &mut Ui, own: Own, button: &Button, label: &str, key: &str) {
    ui.set_max_width(250.0);
    ui.horizontal(|ui| {
        ui.label(ui::strong(label, 14.0));
        if !key.is_empty() {
            ui::key_cap(ui, key);
        }
    });
    if let Some(about) = &button.about {
        ui.label(about);
    }
    if button.cost != Default::default() {
        ui.horizontal(|ui| ui::price(ui, button.cost, Some(own.fort.stock)));
    }
    let left = button.charge.and_then(|charge| charge.seconds).map(|it| it * (1.0 - button.filled(own.world.tick())));
    if let Some(left) = left.filter(|&left| left > 0.0) {
        ui.label(ui::quiet(format!("Ready in {:.0} s", left.ceil())));
    }
    match (button.target, button.hold) {
        (Some(_), _) => drop(ui.label(ui::quiet("Then click on its target."))),
        (None, true) => drop(ui.label(ui::quiet("Hold it down."))),
        (None, false) => {}
    }
}
