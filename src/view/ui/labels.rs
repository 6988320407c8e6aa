//! What a frame shows in words, and where, for a program that drives the window.

use egui::{Context, Id, Rect, Ui};

/// Is in egui's memory once labels have been asked for. Until then none is kept.
const WANTED: &str = "labels are wanted";

type Labels = Vec<(String, Rect)>;

/// Gives a name to a widget that shows no text, or other text.
pub fn name_area(ui: &Ui, name: &str, area: Rect) {
    if ui.is_rect_visible(area) {
        ui.data_mut(|data| {
            if data.get_temp::<()>(Id::new(WANTED)).is_some() {
                data.get_temp_mut_or_default::<Labels>(Id::NULL).push((name.into(), area));
            }
        });
    }
}

/// The named areas, then all text from back to front.
pub fn labels(ctx: &Context) -> Labels {
    let mut labels: Labels = ctx.data_mut(|data| {
        data.insert_temp(Id::new(WANTED), ());
        data.remove_temp(Id::NULL).unwrap_or_default()
    });
    super::each_text(ctx, |text, clip| {
        let area = text.galley.rect.translate(text.pos.to_vec2());
        labels.extend(clip.contains(area.center()).then(|| (text.galley.text().into(), area)));
    });
    labels
}
