//! The one look of every panel: colours, type and spacing.

use std::sync::Arc;

use egui::style::{HandleShape, ScrollStyle, Selection, WidgetVisuals};
use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Frame, Shadow, Stroke, TextStyle, vec2};

use crate::sim::Team;
use crate::view::paint::Colour;
use crate::view::scene::Livery;

pub const TEXT: Color32 = colour(Colour::hex(0xf3f0f7));
pub const SECONDARY: Color32 = colour(Colour::hex(0xa5a6c0));
pub const FAINT: Color32 = colour(Colour::hex(0x6c6d88));
pub const ACCENT: Color32 = colour(Colour::hex(0x3fb4ff));
/// Also energy's colour.
pub const GOOD: Color32 = colour(Colour::hex(0xb6f07a));
pub const METAL: Color32 = colour(Colour::hex(0xd3dcf0));
pub const BAD: Color32 = colour(Colour::hex(0xff6b62));
/// What has changed, or is pointed at.
pub const NOTICE: Color32 = colour(Colour::hex(0xffe27a));
pub const INK: Color32 = colour(Colour::hex(0x0f1020));
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(13, 14, 28, 222);
/// A panel that is read at length, and lets less through.
pub const SHEET: Color32 = Color32::from_rgba_premultiplied(15, 16, 31, 245);
pub const TILE: Color32 = colour(Colour::hex(0x23243b));
pub const HOVERED: Color32 = colour(Colour::hex(0x343655));
pub const CHOSEN: Color32 = colour(Colour::hex(0x1d3c5e));
/// The empty part of a bar or a ring.
pub const TRACK: Color32 = colour(Colour::hex(0x383950));
pub const BORDER: Stroke = Stroke { width: 1.0, color: Color32::from_rgba_premultiplied(30, 30, 36, 36) };

/// From the window's edge to a panel.
pub const MARGIN: f32 = 16.0;
pub const GAP: f32 = 8.0;
pub const RADIUS: u8 = 8;

pub const fn colour(colour: Colour) -> Color32 {
    let [red, green, blue, alpha] = colour.bytes();
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

pub fn team_colour(team: Team) -> Color32 {
    colour(Livery::of(team).colour)
}

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn panel() -> Frame {
    Frame::new().fill(PANEL).stroke(BORDER).corner_radius(RADIUS).inner_margin(10)
}

pub fn sheet() -> Frame {
    panel().fill(SHEET).corner_radius(12).inner_margin(20)
}

pub(super) fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A press and its release come in separate frames, however slow those are.
        options.input_options.max_click_duration = 10.0;
        // A screen advances its battle as it is shown, so it must be shown once a frame.
        options.max_passes = std::num::NonZeroUsize::MIN;
    });
    ctx.set_theme(egui::Theme::Dark);
    ctx.style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, regular(11.0)),
            (TextStyle::Body, regular(13.0)),
            (TextStyle::Button, regular(13.0)),
            (TextStyle::Heading, bold(22.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        space(&mut style.spacing);
        paint(&mut style.visuals);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.25;
        style.interaction.show_tooltips_only_when_still = false;
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    let faces = [
        (FontFamily::Proportional, "sans", dejavu::sans::regular()),
        (bold(0.0).family, "bold", dejavu::sans::bold()),
        (FontFamily::Monospace, "mono", dejavu::sans_mono::regular()),
    ];
    for (family, name, bytes) in faces {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, vec![name.into(), "sans".into()]);
    }
    fonts
}

fn space(spacing: &mut egui::Spacing) {
    spacing.item_spacing = vec2(GAP, 6.0);
    spacing.button_padding = vec2(12.0, 6.0);
    spacing.interact_size = vec2(40.0, 20.0);
    spacing.menu_margin = 10.into();
    spacing.slider_width = 180.0;
    spacing.slider_rail_height = 6.0;
    spacing.icon_width = 18.0;
    spacing.icon_width_inner = 10.0;
    spacing.icon_spacing = GAP;
    spacing.tooltip_width = 280.0;
    spacing.combo_height = 300.0;
    spacing.scroll = ScrollStyle { bar_width: 6.0, foreground_color: false, ..ScrollStyle::solid() };
}

fn paint(visuals: &mut egui::Visuals) {
    let widget = |fill, bg_fill, bg_stroke| WidgetVisuals {
        bg_fill,
        weak_bg_fill: fill,
        bg_stroke,
        corner_radius: 6.into(),
        fg_stroke: Stroke::new(1.5, TEXT),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(INK, INK, BORDER);
    visuals.widgets.inactive = widget(TILE, TRACK, Stroke::NONE);
    visuals.widgets.hovered = widget(HOVERED, FAINT, Stroke::NONE);
    visuals.widgets.active = widget(CHOSEN, CHOSEN, Stroke::new(1.5, ACCENT));
    visuals.widgets.open = widget(HOVERED, HOVERED, Stroke::NONE);
    visuals.selection = Selection { bg_fill: colour(Colour::hex(0x2672ad)), stroke: Stroke::new(1.5, TEXT) };
    (visuals.window_fill, visuals.panel_fill, visuals.window_stroke) = (INK, SHEET, BORDER);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (RADIUS.into(), RADIUS.into());
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(90) };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.extreme_bg_color = colour(Colour::hex(0x1c1d36));
    visuals.faint_bg_color = Color32::from_rgba_premultiplied(7, 7, 10, 10);
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) = (ACCENT, NOTICE, BAD);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
}
