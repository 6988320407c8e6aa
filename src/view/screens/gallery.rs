//! What the screens that choose a battle share: pictures of maps, and the list to pick from.

use std::collections::HashMap;

use egui::{Align, Color32, ColorImage, Image, Label, Layout, Rect, Response, Sense};
use egui::{TextureHandle, TextureOptions, Ui, UiBuilder, pos2, vec2};
use macroquad::math::Rect as Viewport;

use crate::battle;
use crate::content::landscape::Draw;
use crate::content::{Campaign, Content, Mission, Request, Who};
use crate::player::wins::Best;
use crate::sim::time::clock;
use crate::sim::{ArtFile, Team, World};
use crate::view::App;
use crate::view::camera::Camera;
use crate::view::paint::Picture;
use crate::view::scene::{Livery, Moment, Options, Scene, images, overview};
use crate::view::ui::{self, theme};

const PICTURE: [u16; 2] = [880, 300];
/// A shorter one would cut the forts off, and is left out.
const SHORTEST_PICTURE: f32 = 90.0;
const LIST_WIDTH: f32 = 270.0;
const ROW_HEIGHT: f32 = 50.0;

/// Each mission's own picture, or else its forts and ground as the battle opens. One that cannot start has no picture.
#[derive(Default)]
pub struct Gallery {
    pictures: HashMap<std::path::PathBuf, (Option<Draw>, Option<TextureHandle>)>,
    /// One is drawn in a frame, so that a long list opens at once.
    last_drawn: Option<u64>,
}

impl Gallery {
    /// Fills `area` with the middle of the picture.
    pub fn paint(&mut self, app: &mut App, ui: &Ui, mission: &Mission, area: Rect) {
        let (address, frame) = (mission.address(), ui.ctx().cumulative_pass_nr());
        if ui.is_rect_visible(area)
            && self.pictures.get(&address).is_none_or(|(drawn, _)| *drawn != mission.draw)
            && self.last_drawn.replace(frame) != Some(frame)
        {
            let texture = draw(app, mission).map(|image| ui.ctx().load_texture("map", image, TextureOptions::LINEAR));
            self.pictures.insert(address.clone(), (mission.draw, texture));
        }
        fill(ui, self.pictures.get(&address).and_then(|(_, texture)| texture.as_ref()), area);
    }

    /// A row of the list, with a line of `note` under its title.
    pub fn row(
        &mut self,
        app: &mut App,
        ui: &mut Ui,
        mission: &Mission,
        note: (&str, Color32),
        chosen: bool,
    ) -> Response {
        let (tile, picture) = pictured_row(ui, &mission.title, note, chosen);
        self.paint(app, ui, mission, picture);
        tile
    }

    /// The same for a mission or a campaign.
    pub fn content_row(
        &mut self,
        app: &mut App,
        ui: &mut Ui,
        content: &Content,
        note: (&str, Color32),
        chosen: bool,
    ) -> Response {
        let campaign = match content {
            Content::Mission(mission) => return self.row(app, ui, mission, note, chosen),
            Content::Campaign(campaign) => campaign,
        };
        let (tile, picture) = pictured_row(ui, &campaign.title, note, chosen);
        self.paint_cover(app, ui, campaign, picture);
        tile
    }

    /// Fills `area` with the middle of one of a campaign's pictures.
    pub fn paint_picture(&mut self, ui: &Ui, campaign: &Campaign, path: &str, area: Rect) {
        if !ui.is_rect_visible(area) {
            return;
        }
        let (_, texture) = self.pictures.entry(campaign.folder.address().join(path)).or_insert_with(|| {
            let image = campaign.picture(path).ok().and_then(|file| decoded(&file));
            (None, image.map(|image| ui.ctx().load_texture("picture", image, TextureOptions::LINEAR)))
        });
        fill(ui, texture.as_ref(), area);
    }

    fn paint_cover(&mut self, app: &mut App, ui: &Ui, campaign: &Campaign, area: Rect) {
        match &campaign.manifest.picture {
            Some(path) => self.paint_picture(ui, campaign, path, area),
            None => self.paint(app, ui, &campaign.missions[0], area),
        }
    }

    pub fn introduce_campaign(&mut self, app: &mut App, ui: &mut Ui, campaign: &Campaign, height: f32) {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        self.paint_cover(app, ui, campaign, area);
        ui.add(Label::new(ui::strong(&campaign.title, 17.0)).truncate());
        ui.label(ui::quiet(&campaign.manifest.about));
    }

    /// The picture, `height` tall, then the title and the description.
    pub fn introduce(&mut self, app: &mut App, ui: &mut Ui, mission: &Mission, height: f32) {
        if height >= SHORTEST_PICTURE {
            let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
            self.paint(app, ui, mission, area);
        }
        ui.add(Label::new(ui::strong(&mission.title, 17.0)).truncate());
        ui.label(ui::quiet(&mission.about));
    }
}

/// A row of the list, and where its picture is to go.
pub fn pictured_row(ui: &mut Ui, title: &str, note: (&str, Color32), chosen: bool) -> (Response, Rect) {
    let tile = ui::tile(ui, title, vec2(ui.available_width(), ROW_HEIGHT), chosen, Sense::click());
    let (picture, words) = tile.rect.shrink(5.0).split_left_right_at_x(tile.rect.left() + 81.0);
    ui::captioned(ui.painter(), words.with_min_x(words.left() + 10.0), title, note);
    (tile, picture)
}

pub fn plain_row(ui: &mut Ui, title: &str, note: (&str, Color32), chosen: bool) -> Response {
    let tile = ui::tile(ui, title, vec2(ui.available_width(), ROW_HEIGHT), chosen, Sense::click());
    ui::captioned(ui.painter(), tile.rect.shrink(10.0), title, note);
    tile
}

/// The note of a mission that has been won, with a star for each optional objective, filled if it has been done.
pub fn best_note(best: &Best) -> (String, Color32) {
    let stars = "★".repeat(best.bonuses.len()) + &"☆".repeat(best.offered.len().saturating_sub(best.bonuses.len()));
    (format!("✔ Best {}  {stars}", clock(best.ticks)), theme::GOOD)
}

/// Fills `area` with the middle of a picture, or leaves it dark.
pub fn fill(ui: &Ui, texture: Option<&TextureHandle>, area: Rect) {
    ui.painter().rect_filled(area, 6, theme::INK);
    if let Some(texture) = texture {
        let share = area.size() / texture.size_vec2();
        let part = Rect::from_center_size(pos2(0.5, 0.5), share / share.max_elem());
        Image::new((texture.id(), area.size())).uv(part).corner_radius(6).paint_at(ui, area);
    }
}

fn decoded(file: &ArtFile) -> Option<ColorImage> {
    let image = images::of_file(file, Some(Livery::of(Team::FIRST)))?;
    Some(ColorImage::from_rgba_premultiplied(image.size().to_array().map(|side| side as usize), image.rgba()))
}

fn draw(app: &mut App, mission: &Mission) -> Option<ColorImage> {
    if let Some(image) = mission.picture_file().and_then(|file| decoded(&file)) {
        return Some(image);
    }
    // With nobody to play, no AI has to be loaded.
    let slots = crate::sim::Slot::all().zip(&mission.slots).filter(|(_, slot)| slot.player != Who::Empty);
    let Draw { seed, landscape, .. } = mission.draw.unwrap_or_default();
    let request = Request {
        slots: slots.map(|(slot, _)| (slot, Who::Idle)).collect(),
        options: landscape.map(|landscape| ("landscape".into(), landscape.to_string())).into_iter().collect(),
        ..Request::new(mission.address(), seed)
    };
    let world = battle::prepare(&request).and_then(|setup| setup.world()).ok()?;
    Some(photograph(app, &world, if mission.draw.is_some() { land_view } else { overview }))
}

/// The whole breadth, with the ground across the middle, which is the part that a short picture keeps.
fn land_view(world: &World, viewport: Viewport) -> Camera {
    let map = world.map();
    let level = map.sites.iter().map(|site| site.origin.y).sum::<f32>() / map.sites.len() as f32 + 3.0;
    Camera::fit(map.bounds.min.with_y(level - 1.0), map.bounds.max.with_y(level + 1.0), viewport)
}

pub fn picture(app: &mut App, world: &World) -> ColorImage {
    photograph(app, world, overview)
}

fn photograph(app: &mut App, world: &World, frame: fn(&World, Viewport) -> Camera) -> ColorImage {
    let picture = Picture::new(PICTURE[0], PICTURE[1]);
    let camera = frame(world, picture.viewport());
    Scene::default().draw(&mut app.painter, &camera, &Moment::new(world, &[]), &Options::default());
    app.gpu.render(&mut app.painter, &picture);
    ColorImage::from_rgba_premultiplied(PICTURE.map(usize::from), &picture.pixels())
}

/// Splits a page into the list, the details, and a row of buttons under those that runs from the right.
pub fn parts(ui: &mut Ui) -> [Ui; 3] {
    let (list, rest) = ui.available_rect_before_wrap().split_left_right_at_x(ui.cursor().left() + LIST_WIDTH);
    let (details, foot) = rest.with_min_x(rest.left() + 18.0).split_top_bottom_at_y(rest.bottom() - 30.0);
    let (down, across) = (Layout::top_down(Align::Min), Layout::right_to_left(Align::Center));
    let areas =
        [("list", list, down), ("details", details.with_max_y(details.bottom() - 10.0), down), ("foot", foot, across)];
    areas.map(|(id, area, layout)| ui.new_child(UiBuilder::new().id_salt(id).max_rect(area).layout(layout)))
}
