//! Small widgets and shapes that the viewer's panels share. None of them takes the keyboard.

use egui::{Align2, Color32, Painter, Rect, Response, Sense, Ui, Vec2, vec2};

use crate::view::ui::theme::{self, FAINT, SECONDARY, TEXT, TILE};
use crate::view::ui::{self, put};

/// Behind the timeline and the inspector.
pub const DOCK: Color32 = Color32::from_rgb(0x0e, 0x11, 0x22);
pub const MARK: Color32 = Color32::from_rgb(0xdc, 0xb0, 0xff);
/// Numbers and times.
pub const FIGURE: Color32 = Color32::from_rgb(0x8f, 0xd3, 0xff);
const PICKED: Color32 = Color32::from_rgb(0x3b, 0x45, 0x6b);

pub fn veil(opacity: f32) -> Color32 {
    Color32::WHITE.gamma_multiply(opacity)
}

/// One choice of a [`segments`] row.
pub struct Segment<'a> {
    pub text: &'a str,
    pub is_chosen: bool,
    pub is_enabled: bool,
    /// Of a dot before the text.
    pub colour: Option<Color32>,
}

impl<'a> Segment<'a> {
    pub fn new(text: &'a str, is_chosen: bool) -> Self {
        Self { text, is_chosen, is_enabled: true, colour: None }
    }
}

/// Choices side by side, each of size `cell`. Returns the place of the one that was clicked.
pub fn segments(ui: &mut Ui, cell: Vec2, choices: &[Segment]) -> Option<usize> {
    let (area, whole) = ui.allocate_exact_size(vec2(cell.x * choices.len() as f32 + 4.0, cell.y + 4.0), Sense::hover());
    ui.painter().rect_filled(area, 6, TILE);
    let mut clicked = None;
    for (place, choice) in choices.iter().enumerate() {
        let area = Rect::from_min_size(area.min + vec2(2.0 + cell.x * place as f32, 2.0), cell);
        let response = ui.interact(area, whole.id.with(place), Sense::CLICK);
        let (font, colour) = match (choice.is_chosen, choice.is_enabled) {
            (true, _) => (theme::bold(12.5), TEXT),
            (_, true) => (theme::regular(12.5), if response.hovered() { TEXT } else { SECONDARY }),
            _ => (theme::regular(12.5), FAINT.gamma_multiply(0.7)),
        };
        if choice.is_chosen {
            ui.painter().rect_filled(area, 5, PICKED);
        }
        let indent = if choice.colour.is_some() { 13.0 } else { 0.0 };
        let text = ui::fitted(ui.painter(), choice.text, font, colour, cell.x - indent - 2.0);
        let text = put(ui.painter(), area.center() + vec2(indent / 2.0, 0.0), Align2::CENTER_CENTER, text);
        if let Some(colour) = choice.colour {
            ui.painter().circle_filled(text.left_center() - vec2(9.0, 0.0), 4.0, colour);
        }
        clicked = clicked.or((choice.is_enabled && response.clicked()).then_some(place));
    }
    clicked
}

/// A button with words on it, that shows its `key` on hover.
pub fn text_button(ui: &mut Ui, text: &str, key: &str, is_chosen: bool) -> Response {
    let label = ui.painter().layout_no_wrap(text.into(), theme::regular(12.5), TEXT);
    let response = ui::tile(ui, text, vec2(label.size().x + 22.0, 30.0), is_chosen, Sense::CLICK);
    put(ui.painter(), response.rect.center(), Align2::CENTER_CENTER, label);
    if key.is_empty() { response } else { ui::explained(response, text, key) }
}

/// For a row that is too low for a [`text_button`].
pub fn small_button(ui: &mut Ui, text: &str) -> Response {
    let label = ui.painter().layout_no_wrap(text.into(), theme::regular(11.0), TEXT);
    let response = ui::tile(ui, text, label.size() + vec2(16.0, 7.0), false, Sense::CLICK);
    put(ui.painter(), response.rect.center(), Align2::CENTER_CENTER, label);
    response
}

/// The band behind a row that has changed, or is the current one.
pub fn band(painter: &Painter, row: Rect, colour: Color32, strength: f32) {
    painter.rect_filled(row, 3, colour.gamma_multiply(0.2 * strength));
    painter.rect_filled(row.with_max_x(row.left() + 3.0), 1, colour.gamma_multiply(strength.sqrt()));
}
