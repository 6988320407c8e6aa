//! The Settings screen. The shell applies and writes whatever it changes.

use egui::{ComboBox, Context, DragValue, Event, Grid, Key, ScrollArea, Sense, Slider, Ui, vec2};

use crate::content::music_style::MusicStyle;
use crate::content::text::capitalised;
use crate::player::links::Site;
use crate::record::Library;
use crate::view::keys::{Action, COMMAND, Keys};
use crate::view::settings::Settings;
use crate::view::ui::{self, theme};
use crate::view::{App, Go, Screen, page};

const BUDGETS_MB: std::ops::RangeInclusive<u32> = 10..=100_000;
const KEY_COLUMNS: usize = 4;

pub struct SettingsScreen {
    shows_keys: bool,
    /// Waiting for its new key.
    binding: Option<Action>,
    budget: Option<Budget>,
    styles: MusicStyles,
}

/// A list to choose a style of music from. Filling it reads the whole catalogue, so that waits until it is opened.
#[derive(Default)]
pub struct MusicStyles(Option<Vec<String>>);

/// The library keeps this setting itself, since headless commands need it too.
struct Budget {
    library: Library,
    used_mb: f32,
    wanted_mb: u32,
    kept_mb: u32,
}

impl SettingsScreen {
    pub fn new(app: &mut App) -> Self {
        let budget = Library::open().and_then(|library| {
            let budget = library.budget(&library.list())?;
            let kept_mb = (budget.limit_bytes / 1_000_000) as u32;
            Ok(Budget { library, used_mb: budget.used_bytes as f32 / 1e6, wanted_mb: kept_mb, kept_mb })
        });
        Self { shows_keys: false, binding: None, budget: app.attempt(budget), styles: MusicStyles::default() }
    }

    fn general(&mut self, app: &mut App, ui: &mut Ui) {
        ui.columns(2, |columns| {
            columns[0].vertical(|ui| {
                sound(ui, app, &mut self.styles);
                section(ui, "Controls");
                ui.checkbox(&mut app.settings.scroll_pans, format!("Scrolling pans, and {COMMAND}+scroll zooms"));
                ui.checkbox(&mut app.settings.shot_inset, "Follow my shots in an inset");
            });
            columns[1].vertical(|ui| {
                picture(ui, &mut app.settings);
                if let Some(budget) = &mut self.budget {
                    budget.show(ui, app);
                }
                links(ui, &mut app.settings.site);
            });
        });
    }

    /// Before anything else reads the keyboard, takes the key that is being waited for.
    fn take_key(&mut self, ctx: &Context, keys: &mut Keys) {
        let Some(action) = self.binding else { return };
        let pressed = |event: &Event| if let Event::Key { key, pressed: true, .. } = event { Some(*key) } else { None };
        let Some(key) = ctx.input_mut(|input| {
            input.events.extract_if(.., |event| pressed(event).is_some()).find_map(|it| pressed(&it))
        }) else {
            return;
        };
        if Keys::can_bind(key) {
            keys.bind(action, key);
        }
        self.binding.take_if(|_| Keys::can_bind(key) || key == Key::Escape);
    }

    fn keys(&mut self, keys: &mut Keys, ui: &mut Ui) {
        let actions = Vec::from_iter(Action::all());
        let rows = actions.len().div_ceil(KEY_COLUMNS);
        ui.columns(KEY_COLUMNS, |columns| {
            for (ui, actions) in columns.iter_mut().zip(actions.chunks(rows)) {
                ui.spacing_mut().item_spacing.y = 3.0;
                for &action in actions {
                    self.key(keys, ui, action);
                }
            }
        });
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if ui::button(ui, "Use the usual keys").clicked() {
                (*keys, self.binding) = (Keys::default(), None);
            }
            ui.label(ui::quiet(
                "Click an action, then press its key. One that is taken is swapped. Digits select guns.",
            ));
        });
    }

    fn key(&mut self, keys: &Keys, ui: &mut Ui, action: Action) {
        let is_waiting = self.binding == Some(action);
        let tile = ui::tile(ui, &action.label(), vec2(ui.available_width(), 26.0), is_waiting, Sense::click());
        let (painter, area) = (ui.painter(), tile.rect.shrink2(vec2(8.0, 0.0)));
        let (key, colour) =
            if is_waiting { ("press…".into(), theme::NOTICE) } else { (keys.name(action), theme::ACCENT) };
        painter.text(area.left_center(), egui::Align2::LEFT_CENTER, action.label(), theme::regular(12.0), theme::TEXT);
        painter.text(area.right_center(), egui::Align2::RIGHT_CENTER, key, theme::bold(12.0), colour);
        if tile.clicked() {
            self.binding = Some(action);
        }
    }
}

impl Screen for SettingsScreen {
    fn name(&self) -> &'static str {
        "settings"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        self.take_key(ctx, &mut app.settings.keys);
        page(ctx, "Settings", vec2(860.0, 508.0), |ui| {
            ui.horizontal(|ui| {
                for (title, shows_keys) in [("General", false), ("Keys", true)] {
                    if ui::tab(ui, title, self.shows_keys == shows_keys).clicked() {
                        (self.shows_keys, self.binding) = (shows_keys, None);
                    }
                }
            });
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match self.shows_keys {
                true => self.keys(&mut app.settings.keys, ui),
                false => self.general(app, ui),
            });
            None
        })
    }
}

fn section(ui: &mut Ui, title: &str) {
    ui.add_space(12.0);
    ui.label(ui::caps(title));
}

fn sliders<'a>(ui: &mut Ui, id: &str, rows: impl IntoIterator<Item = (&'a str, Slider<'a>)>) {
    Grid::new(id).min_col_width(110.0).spacing([theme::GAP, 6.0]).show(ui, |ui| {
        ui.spacing_mut().button_padding.y = 3.0;
        for (name, slider) in rows {
            ui.label(name);
            ui.add(slider);
            ui.end_row();
        }
    });
}

fn percent(value: &mut u8) -> Slider<'_> {
    Slider::new(value, Settings::PERCENT).suffix("%")
}

fn sound(ui: &mut Ui, app: &mut App, styles: &mut MusicStyles) {
    section(ui, "Sound");
    let Settings { volume, battle_volume, interface_volume, music_volume, live_music_volume, .. } = &mut app.settings;
    sliders(
        ui,
        "sound",
        [
            ("Everything", percent(volume)),
            ("Battle", percent(battle_volume)),
            ("Interface", percent(interface_volume)),
            ("Music", percent(music_volume)),
            ("Live music", percent(live_music_volume)),
        ],
    );
    ui.horizontal(|ui| {
        ui.set_height(30.0);
        ui.label("Style of a battle's music");
        styles.show(ui, &mut app.settings.music_style);
    });
    if app.sound.is_silent() {
        ui.label(ui::quiet("No sound device was found.").size(12.0));
    }
}

impl MusicStyles {
    pub fn show(&mut self, ui: &mut Ui, chosen: &mut String) {
        let shown = |name: &str| ui::title(&ui::one_line(name, 24));
        ComboBox::from_id_salt("music style").width(110.0).selected_text(shown(chosen)).show_ui(ui, |ui| {
            for style in self.0.get_or_insert_with(MusicStyle::names).iter() {
                ui.selectable_value(chosen, style.clone(), shown(style));
            }
        });
    }
}

fn picture(ui: &mut Ui, settings: &mut Settings) {
    section(ui, "Picture");
    let scale =
        Slider::new(&mut settings.interface_scale, Settings::SCALES).step_by(0.05).fixed_decimals(2).suffix("×");
    let frames = Slider::new(&mut settings.frame_limit, Settings::FRAME_LIMITS).suffix("/s");
    let rows = [("Interface scale", scale), ("Screen shake", percent(&mut settings.shake)), ("Most frames", frames)];
    // A browser has its own pace.
    sliders(ui, "picture", rows.into_iter().take(if cfg!(web) { 2 } else { 3 }));
    if ui::greatest_setting() < settings.interface_scale {
        ui.label(ui::quiet(format!("This window has room for a scale of {:.2}.", ui::greatest_setting())).size(12.0));
    }
    ui.checkbox(&mut settings.full_screen, "Full screen");
    ui.checkbox(&mut settings.smooth_edges, "Smooth edges, from the next launch");
}

fn links(ui: &mut Ui, site: &mut String) {
    section(ui, "Links");
    ui::field(ui, site, if cfg!(web) { "This page" } else { "The address of the game's page" }, 340.0);
    let words = match site.parse::<Site>() {
        Err(error) if !site.trim().is_empty() => ui::quiet(capitalised(&error.to_string())).color(theme::BAD),
        _ => ui::quiet("A battle that you share is a link to this site, where anyone can watch it."),
    };
    ui.label(words.size(12.0));
}

impl Budget {
    fn show(&mut self, ui: &mut Ui, app: &mut App) {
        section(ui, "Records");
        ui.spacing_mut().button_padding.y = 2.0;
        ui.horizontal(|ui| {
            ui.label("Keep automatic records within");
            let field = DragValue::new(&mut self.wanted_mb).range(BUDGETS_MB).clamp_existing_to_range(false).speed(5);
            let field = ui.add(field.update_while_editing(false).suffix(" MB"));
            if self.wanted_mb != self.kept_mb && !field.dragged() {
                self.kept_mb = self.wanted_mb;
                app.attempt(self.library.set_budget(self.kept_mb));
            }
        });
        let words = format!("They take {:.1} MB now. Saves and marked battles are never removed.", self.used_mb);
        ui.label(ui::quiet(words).size(12.0));
    }
}
