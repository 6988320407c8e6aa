//! Choosing a commander, in Skirmish and in the lobby.

use std::sync::Arc;

use egui::{Align2, ComboBox, Label, Rect, Sense, Ui, Vec2, vec2};

use crate::content::{Catalogue, Mission};
use crate::sim::{ArtFile, Team};
use crate::view::App;
use crate::view::paint::Image;
use crate::view::scene::{Livery, images};
use crate::view::ui::{self, theme};

const ROW: Vec2 = vec2(600.0, 62.0);
const NONE: &str = "No commander";

pub struct Commanders(Vec<Commander>);

struct Commander {
    mission: Mission,
    portrait: Option<ArtFile>,
}

impl Commanders {
    pub fn of(catalogue: &Catalogue) -> Self {
        let read = |mission: &Mission| Commander { portrait: mission.picture_file(), mission: mission.clone() };
        Self(catalogue.commanders().map(read).collect())
    }

    pub fn named(&self, name: &str) -> Option<&Mission> {
        self.find(name).map(|commander| &commander.mission)
    }

    fn find(&self, name: &str) -> Option<&Commander> {
        self.0.iter().find(|commander| commander.mission.name == name)
    }

    /// A list with each one's portrait and description. `chosen` is a folder's name.
    pub fn choose(
        &self,
        app: &mut App,
        ui: &mut Ui,
        (label, width): (&str, f32),
        team: Team,
        chosen: &mut Option<String>,
    ) {
        let shown = chosen.as_deref().map_or(NONE, |name| self.named(name).map_or(name, |mission| &mission.title));
        let list = ComboBox::from_id_salt(label).width(width).height(430.0).truncate().selected_text(shown);
        ui.scope(|ui| {
            ui.set_width(width);
            let list = list.show_ui(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.selectable_value(chosen, None, NONE);
                for commander in &self.0 {
                    let Mission { name, title, .. } = &commander.mission;
                    let tile = ui::tile(ui, title, ROW, chosen.as_ref() == Some(name), Sense::click());
                    commander.paint(app, ui, tile.rect, team);
                    if tile.clicked() {
                        *chosen = Some(name.clone());
                    }
                }
            });
            ui::name_area(ui, label, list.response.rect);
        });
    }

    /// A small portrait and the description, of one that has been chosen.
    pub fn introduce(&self, app: &mut App, ui: &mut Ui, name: &str, team: Team) {
        let Some(commander) = self.find(name) else { return };
        ui.horizontal(|ui| {
            if let Some(portrait) = commander.portrait(team) {
                ui.add(app.icons.picture(ui.ctx(), portrait, Vec2::splat(40.0)));
            }
            ui.add(Label::new(ui::quiet(ui::one_line(&commander.mission.about, 300)).size(12.0)).wrap());
        });
    }
}

impl Commander {
    fn portrait(&self, team: Team) -> Option<Arc<Image>> {
        images::of_file(self.portrait.as_ref()?, Some(Livery::of(team)))
    }

    fn paint(&self, app: &mut App, ui: &Ui, area: Rect, team: Team) {
        let (picture, words) = area.shrink(3.0).split_left_right_at_x(area.left() + ROW.y - 3.0);
        if let Some(portrait) = self.portrait(team) {
            app.icons.picture(ui.ctx(), portrait, picture.size()).paint_at(ui, picture);
        }
        let (painter, width) = (ui.painter_at(words), words.width() - 8.0);
        let title = ui::fitted(&painter, &self.mission.title, theme::bold(13.0), theme::TEXT, width);
        let title = ui::put(&painter, words.min + vec2(8.0, 0.0), Align2::LEFT_TOP, title);
        let about =
            painter.layout(ui::one_line(&self.mission.about, 300), theme::regular(11.0), theme::SECONDARY, width);
        ui::put(&painter, title.left_bottom() + vec2(0.0, 2.0), Align2::LEFT_TOP, about);
    }
}
