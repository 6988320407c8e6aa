//! Click anything to inspect it: what is under the pointer, and the card that describes it.

use egui::{Align, Align2, Area, Context, Id as PanelId, Layout, Sense, Ui, vec2};
use glam::Vec2;

use super::command::Command;
use super::widgets::text_button;
use crate::sim::geometry::{degrees, least};
use crate::sim::time::seconds;
use crate::sim::{Condition, Device, Fort, Id, Joint, Projectile, Rect, Slot, Strut, What, World};
use crate::view::App;
use crate::view::camera::Camera;
use crate::view::paint::Colour;
use crate::view::scene::strut_drawn_at;
use crate::view::ui::theme::{self, GAP, TEXT};
use crate::view::ui::{self, Icon, grouped, quiet, strong, title};

/// How near a click must be, in pixels.
const REACH: f32 = 9.0;

/// The thing at a pixel. Small things come first, since large ones can be clicked elsewhere.
pub fn pick(world: &World, camera: &Camera, pixel: Vec2) -> Option<Id> {
    let (point, reach, rules) = (camera.to_world(pixel), REACH / camera.scale, world.rules());
    let shots = world.projectiles().iter().map(|shot| (shot.at.distance(point) - reach - 0.4, shot.id));
    let devices = world.forts().iter().flat_map(|fort| &fort.devices).map(|device| {
        (device.centre(&rules[device.kind]).distance(point) - rules[device.kind].radius.max(reach), device.id)
    });
    let inside = |(gap, id): (f32, Id)| (gap <= 0.0).then_some(id);
    let mut forts = world.forts().iter();
    let drawn = forts.clone().find_map(|fort| strut_drawn_at(rules, fort, point));
    (least(shots).and_then(inside))
        .or_else(|| forts.clone().find_map(|fort| Some(fort.nearest_joint(point, 0.25)?.id)))
        .or(drawn.filter(|(layer, _)| layer.is_before_devices()).map(|(_, strut)| strut.id))
        .or_else(|| least(devices).and_then(inside))
        .or(drawn.map(|(_, strut)| strut.id))
        .or_else(|| forts.find_map(|fort| Some(fort.nearest_strut(point, reach.max(0.3), |_| true)?.id)))
}

/// A thing as it is at one tick.
pub struct Card {
    id: Id,
    name: String,
    slot: Option<Slot>,
    bounds: Rect,
    /// What is left, and the whole.
    health: Option<(f32, f32)>,
    facts: Vec<(&'static str, String)>,
    /// The weapon that it is or came from, if someone aims that.
    weapon: Option<Id>,
}

impl Card {
    /// `None` while the thing does not exist.
    pub fn of(world: &World, id: Id) -> Option<Self> {
        (world.device(id).map(|(fort, device)| Self::device(world, fort, device)))
            .or_else(|| world.strut(id).map(|(fort, strut)| Self::strut(fort, strut)))
            .or_else(|| world.joint(id).map(|(fort, joint)| Self::joint(fort, joint)))
            .or_else(|| world.projectile(id).map(|shot| Self::shot(world, shot)))
    }

    fn new(id: Id, name: &str, slot: Option<Slot>, bounds: Rect) -> Self {
        Self { id, name: title(name), slot, bounds, health: None, facts: Vec::new(), weapon: None }
    }

    fn device(world: &World, fort: &Fort, device: &Device) -> Self {
        let kind = &fort.rules()[device.kind];
        let bounds = Rect::around(device.centre(kind), kind.radius + 0.35);
        let mut card =
            Self::new(device.id, &ui::kind_title(fort.rules(), What::Device(device.kind)), Some(fort.slot), bounds);
        card.condition(&device.condition, kind.health, kind.build_seconds);
        card.facts.extend(device.name.clone().map(|name| ("Name", name)));
        card.facts.extend((device.wind > 0.0).then(|| ("Wind", percent(device.wind))));
        card.facts.extend(
            (device.disabled_ticks > 0).then(|| ("Disabled", format!("{:.1} s", seconds(device.disabled_ticks)))),
        );
        if let Some(gun) = &device.gun {
            card.weapon = (world.rules().weapon(device.kind).guards == 0.0).then_some(device.id);
            let aim = gun.pointing();
            card.facts.push(("Aim", format!("{:.1}°, {:.0}%", aim.angle as f32 / 100.0, aim.power as f32 / 100.0)));
            card.facts.push(match (gun.rounds, gun.reload_ticks) {
                (0, 0) => ("Reload", "ready".into()),
                (0, ticks) => ("Reload", format!("{:.1} s", seconds(ticks))),
                (rounds, _) => ("Firing", format!("{rounds} to go")),
            });
        }
        card
    }

    fn strut(fort: &Fort, strut: &Strut) -> Self {
        let (material, line) = (&fort.rules()[strut.material], fort.line(strut));
        let mut card = Self::new(
            strut.id,
            &ui::kind_title(fort.rules(), What::Material(strut.material)),
            Some(fort.slot),
            line.bounds().grown(0.4),
        );
        card.condition(&strut.condition, material.health, material.build_seconds);
        let stress = fort.stress(strut);
        card.facts.push(("Length", format!("{:.2} m", line.length())));
        card.facts.push((if stress < 0.0 { "Compression" } else { "Tension" }, percent(stress.abs())));
        card.facts.extend(strut.is_burning().then(|| ("Burns for", format!("{:.1} s", seconds(strut.fire_ticks)))));
        card.facts.extend(material.is_door().then(|| ("Open", percent(strut.openness(material)))));
        card
    }

    fn joint(fort: &Fort, joint: &Joint) -> Self {
        let name = if joint.footing { "footing" } else { "joint" };
        let mut card = Self::new(joint.id, name, Some(fort.slot), Rect::around(joint.at, 0.55));
        card.facts.push(("Struts", fort.struts_at(joint).count().to_string()));
        card.facts.push(("Speed", format!("{:.2} m/s", joint.velocity.length())));
        card
    }

    fn shot(world: &World, shot: &Projectile) -> Self {
        let name = format!("{} shot", ui::kind_title(world.rules(), What::Device(shot.kind)));
        let mut card = Self::new(shot.id, &name, shot.blame.by, Rect::around(shot.at, 0.8));
        card.facts.push(("Speed", format!("{:.1} m/s at {:.0}°", shot.velocity.length(), degrees(shot.velocity))));
        card.weapon = shot.blame.source.filter(|_| world.rules().weapon(shot.kind).guards == 0.0);
        card.facts.push(("In the air", format!("{:.2} s", seconds(shot.age_ticks))));
        card
    }

    fn condition(&mut self, condition: &Condition, health: f32, build_seconds: f32) {
        self.health = Some(((health - condition.damage).max(0.0), health));
        self.facts.extend((!condition.is_finished()).then(|| ("Built", percent(condition.progress(build_seconds)))));
        self.facts.extend(condition.repairing.then(|| ("Repair", "under way".into())));
    }

    /// Brackets round the thing, in the scene.
    pub fn frame(&self, app: &mut App, camera: &Camera) {
        app.painter.within(camera.transform(), |painter| {
            let bounds = self.bounds.grown(painter.pixels(3.0));
            painter.brackets(bounds.min, bounds.max, painter.pixels(2.0), Colour::hex(0xffffff));
        });
    }

    /// Under the thing.
    pub fn show(&self, app: &mut App, ctx: &Context, world: &World, camera: &Camera, commands: &mut Vec<Command>) {
        let foot = ui::to_point(ctx, camera.to_screen(Vec2::new(self.bounds.centre().x, self.bounds.min.y)));
        let area = Area::new(PanelId::new("card")).pivot(Align2::CENTER_TOP).fixed_pos(foot + vec2(0.0, 12.0));
        area.constrain_to(ctx.available_rect().shrink(GAP)).show(ctx, |ui| {
            theme::panel().show(ui, |ui| {
                ui.set_width(190.0);
                (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (3.0, 14.0);
                self.heading(app, ui, world);
                let centre = self.bounds.centre();
                let place = [("At", format!("{:.1}, {:.1}", centre.x, centre.y)), ("Id", self.id.0.to_string())];
                for (name, value) in self.facts.iter().chain(&place) {
                    ui.horizontal(|ui| {
                        ui.label(quiet(*name).small());
                        let value = egui::Label::new(egui::RichText::new(value).small()).truncate();
                        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(value));
                    });
                }
                if self.weapon.is_some() && text_button(ui, "Judge its last shot", "", false).clicked() {
                    commands.push(Command::Judge(self.weapon));
                }
            });
        });
    }

    fn heading(&self, app: &mut App, ui: &mut Ui, world: &World) {
        let team = self.slot.and_then(|slot| world.fort(slot)).map(|fort| fort.team);
        ui.horizontal(|ui| {
            if let Some(team) = team {
                ui.add(app.icons.image(ui.ctx(), Icon::Badge(team), 15.0));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if let Some((left, whole)) = self.health {
                    ui.label(quiet(format!("{} / {}", grouped(left.ceil()), grouped(whole))).small());
                }
                let name = egui::Label::new(strong(&self.name, 12.5)).truncate();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(name));
            });
        });
        if let Some((left, whole)) = self.health {
            let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 9.0), Sense::hover());
            ui::bar(ui.painter(), area.shrink2(vec2(0.0, 2.0)), left / whole, team.map_or(TEXT, theme::team_colour));
        }
    }
}

fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}
