//! The small picture of the moment that the pointer is over.

use egui::{Align2, Area, Color32, Context, Id, Order, Rect, Sense, Stroke, pos2, vec2};

use crate::record::Deck;
use crate::sim::time::clock;
use crate::sim::{Slot, Tick};
use crate::view::App;
use crate::view::paint::Picture;
use crate::view::scene::{Moment, Options, Scene, fort_view, overview};
use crate::view::ui::theme::{self, GAP, INK, SECONDARY};
use crate::view::ui::{self, strong};
use crate::view::viewer::widgets::veil;

const SIZE: egui::Vec2 = vec2(224.0, 126.0);

/// What the pointer is over.
pub struct Hover {
    pub x: f32,
    pub tick: Tick,
    pub text: String,
    /// The fort to show, in place of them all.
    pub slot: Option<Slot>,
}

#[derive(Default)]
pub struct Preview {
    picture: Option<Picture>,
    /// The tick, the number of events and the fort that the picture shows.
    drawn: Option<(Tick, usize, Option<Slot>)>,
}

impl Preview {
    /// Stands on the line at height `floor`.
    pub fn show(
        &mut self,
        app: &mut App,
        ctx: &Context,
        scene: &mut Scene,
        deck: &mut Deck,
        hover: &Hover,
        floor: f32,
    ) {
        self.draw(app, ctx, scene, deck, hover);
        let area = Area::new(Id::new("preview")).order(Order::Tooltip).interactable(false).fade_in(false);
        let area = area.constrain_to(ctx.screen_rect().shrink(GAP)).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(pos2(hover.x, floor - 9.0)).show(ctx, |ui| {
            theme::panel().fill(INK).stroke(Stroke::new(1.0, veil(0.5))).inner_margin(5).show(ui, |ui| {
                ui.set_width(SIZE.x);
                let (area, _) = ui.allocate_exact_size(SIZE, Sense::hover());
                if let Some(picture) = self.picture.as_ref().filter(|_| self.drawn.is_some()) {
                    ui::name_area(ui, "Preview", area);
                    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                    ui.painter().image(picture.texture_id(ctx), area, whole, Color32::WHITE);
                }
                ui.horizontal_top(|ui| {
                    ui.label(strong(clock(hover.tick), 12.0));
                    let text = egui::RichText::new(ui::short_sentence(&hover.text)).size(11.0).color(SECONDARY);
                    ui.add(egui::Label::new(text).wrap());
                });
            });
            ui::arrowhead(&ctx.layer_painter(ui.layer_id()), pos2(hover.x, floor - 5.5), vec2(0.0, 6.0), INK);
        });
    }

    fn draw(&mut self, app: &mut App, ctx: &Context, scene: &mut Scene, deck: &mut Deck, hover: &Hover) {
        let Some(still) = deck.preview(hover.tick) else { return };
        let size = (SIZE * ctx.pixels_per_point()).round();
        if self.picture.take_if(|picture| picture.viewport().w != size.x).is_some() {
            self.drawn = None;
        }
        let picture = self.picture.get_or_insert_with(|| Picture::new(size.x as u16, size.y as u16));
        let (world, viewport) = (&still.world, picture.viewport());
        let wanted = (world.tick(), still.events.len(), hover.slot);
        if self.drawn.replace(wanted) != Some(wanted) {
            let fort = hover.slot.and_then(|slot| world.fort(slot));
            let camera = fort.map_or_else(|| overview(world, viewport), |fort| fort_view(world, fort, viewport));
            scene.draw(&mut app.painter, &camera, &Moment::new(world, &still.events), &Options::default());
            app.gpu.render(&mut app.painter, picture);
        }
    }
}
