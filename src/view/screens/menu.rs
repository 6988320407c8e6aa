//! The first screen.

use egui::{Align2, Area, Color32, Context, Id, LayerId, Mesh, Rect, Sense, Ui, pos2, vec2};

use crate::view::ui::{self, theme};
use crate::view::viewer::Shelf;
use crate::view::{App, Go, Screen};

const WIDTH: f32 = 250.0;

struct Entry {
    name: &'static str,
    about: &'static str,
    open: fn(&mut App) -> Option<Go>,
}

const ENTRIES: &[Entry] = &[
    Entry { name: "Continue", about: "a saved battle", open: |_| Some(Go::push(Shelf::saves())) },
    Entry { name: "Replays", about: "every battle so far", open: |_| Some(Go::push(Shelf::replays())) },
    Entry { name: "Quit", about: "", open: |_| Some(Go::Quit) },
];

#[derive(Default)]
pub struct Menu {}

impl Screen for Menu {
    fn name(&self) -> &'static str {
        "menu"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        shade(ctx);
        let left = (ctx.screen_rect().width() * 0.045).round();
        let column = Area::new(Id::new("menu")).anchor(Align2::LEFT_CENTER, vec2(left, 0.0)).show(ctx, |ui| {
            ui.set_width(WIDTH);
            ui.label(ui::strong("REDOUBT", 42.0).extra_letter_spacing(4.0));
            ui.label(ui::quiet("Build a fort. Bring theirs down."));
            ui.add_space(18.0);
            ENTRIES.iter().filter(|entry| entry.show(ui)).last()
        });
        (column.inner?.open)(app)
    }
}

impl Entry {
    /// Whether it was chosen.
    fn show(&self, ui: &mut Ui) -> bool {
        let response = ui::tile(ui, self.name, vec2(WIDTH, 42.0), false, Sense::click());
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
    mesh.vertices.iter_mut().filter(|vertex| vertex.pos.x > 0.0).for_each(|vertex| vertex.color = Color32::TRANSPARENT);
    ctx.layer_painter(LayerId::background()).add(mesh);
}
