//! The editor of maps and missions.
//!
//! The pointer and the panels change a working `Layout` freely. Once no button is down and no field has the keyboard,
//! the difference becomes one edit of the draft.

mod bar;
mod canvas;
mod marks;
mod saving;
mod side;
mod start;
mod tables;

use anyhow::Result;
use egui::{Context, Key, Modifiers, Response};
use serde_json::{Value, json};

pub use start::EditorStart;

use super::app::fresh_seed;
use super::camera::Camera;
use super::keys::{Action, DIGITS};
use super::play::{BattleScreen, Workbench};
use super::scene::{Moment, Options, Scene, fort_view};
use super::{App, Go, Screen, camera_input, ui};
use crate::author::editor::{Draft, Handle, Problem, Thing, Yard, problems};
use crate::content::{Layout, Request, Who};
use crate::sim::{Id, Rect, Slot, World};
use crate::tasks::{self, Task};
use canvas::Canvas;
use saving::{Dialog, Saving};

/// It plays the draft, and comes back.
pub const PLAY_KEY: Key = Key::F10;

#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
enum Tool {
    Shape,
    Draw,
    Ore,
    Forts,
    Build,
    Regions,
    Map,
    Rules,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Command {
    Take(Tool),
    Undo,
    Redo,
    Remove,
    Level(usize),
    Play,
    Save,
    Pack,
    Close,
}

pub struct Editor {
    draft: Draft,
    /// The draft's, with the edit that is under way.
    layout: Layout,
    /// The draft's revision that `layout` and `yard` began from.
    revision: Option<u64>,
    yard: Yard,
    /// With the layout that it shows. It is the last that could be shown.
    world: Option<(World, Layout)>,
    scene: Scene,
    camera: Option<Camera>,
    tool: Tool,
    canvas: Canvas,
    workbench: Workbench,
    /// The one that Build works on.
    slot: Slot,
    side: side::Side,
    problems: Vec<Problem>,
    /// The revision whose problems were last asked for.
    checked: Option<u64>,
    checking: Option<Task<Vec<Problem>>>,
    saving: Saving,
    /// The device that the pointer is on in the list of names.
    pointed_at: Option<Id>,
}

impl Editor {
    pub fn new(app: &mut App, draft: Draft) -> Self {
        Self {
            layout: draft.layout().clone(),
            saving: Saving::new(app, &draft),
            draft,
            revision: None,
            yard: Yard::default(),
            world: None,
            scene: Scene::default(),
            camera: None,
            tool: Tool::Shape,
            canvas: Canvas::default(),
            workbench: Workbench::default(),
            slot: Slot::FIRST,
            side: side::Side::default(),
            problems: Vec::new(),
            checked: None,
            checking: None,
            pointed_at: None,
        }
    }

    /// Brings all that is shown up to date with the draft.
    fn follow(&mut self) {
        if self.revision.replace(self.draft.revision()) != Some(self.draft.revision()) {
            self.layout = self.draft.layout().clone();
            self.yard.follow(&self.draft);
            self.canvas.forget_what_is_gone(&self.layout);
            self.rebuild();
            if self.slot.index() >= self.layout.slots.len() {
                self.slot = Slot::FIRST;
                if self.tool == Tool::Build {
                    self.look_at_fort(self.slot);
                }
            }
        } else if self.world.as_ref().is_some_and(|(_, shown)| *shown != self.layout) {
            self.rebuild();
        }
        if let Some(found) = self.checking.take_if(|task| task.is_finished()).and_then(Task::join) {
            self.problems = found;
        }
        if self.checking.is_none() && self.checked != self.revision {
            let (request, layout) = (self.draft.request(1), self.draft.layout().clone());
            self.checked = self.revision;
            self.checking = Some(tasks::spawn(async move || problems(&request, &layout)));
        }
    }

    fn rebuild(&mut self) {
        let world = self.yard.world(&self.layout).or_else(|| Some(self.world.take()?.0));
        self.world = world.map(|world| (world, self.layout.clone()));
    }

    /// Makes the edit that is under way one of the draft's, or else says why not and drops it.
    fn commit(&mut self, app: &mut App) {
        if self.layout != *self.draft.layout() {
            app.attempt(self.draft.edit(&self.layout));
            self.layout = self.draft.layout().clone();
        }
    }

    fn read_keys(&mut self, app: &App, ctx: &Context, commands: &mut Vec<Command>) {
        let mut keys = vec![(Modifiers::COMMAND, Key::S, Command::Save), (Modifiers::NONE, PLAY_KEY, Command::Play)];
        if !ctx.wants_keyboard_input() {
            keys.push((Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, Command::Redo));
            keys.push((Modifiers::COMMAND, Key::Z, Command::Undo));
            keys.push((Modifiers::COMMAND, Key::Y, Command::Redo));
            let tools = DIGITS.into_iter().zip(<Tool as strum::VariantArray>::VARIANTS);
            keys.extend(tools.map(|(key, &tool)| (Modifiers::NONE, key, Command::Take(tool))));
            if self.tool != Tool::Build && app.settings.keys.pressed(ctx, Action::Sell) {
                commands.push(Command::Remove);
            }
        }
        for (modifiers, key, command) in keys {
            commands.extend(ctx.input_mut(|input| input.consume_key(modifiers, key)).then_some(command));
        }
    }

    /// The map, and the tool at work on it. Returns how far the tool's own panels reach up from the margin.
    fn show_field(&mut self, app: &mut App, ctx: &Context, field: Option<&Response>) -> f32 {
        let mut camera = self.camera(ctx);
        let is_panning = if self.tool == Tool::Build { self.workbench.is_panning() } else { self.canvas.is_panning() };
        let mut lift = 0.0;
        let mut orders = Vec::new();
        if let Some((world, _)) = &self.world {
            if let Some(field) = field {
                camera_input::steer(&mut camera, app, field, world, is_panning);
            }
            self.scene.draw(&mut app.painter, &camera, &Moment::new(world, &[]), &Options::default());
            if self.tool == Tool::Build {
                (orders, lift) = self.workbench.show(app, ctx, (world, self.slot), camera, field);
            }
            app.gpu.show(&mut app.painter, camera.viewport);
        }
        self.camera = Some(camera);
        if let Some(field) = field.filter(|_| self.tool != Tool::Build) {
            app.attempt(self.canvas.update(self.tool, &mut self.layout, field, camera));
        }
        self.draw_marks(ctx, camera);
        if !orders.is_empty() {
            app.attempt(self.yard.build(&mut self.draft, self.slot, &orders, self.canvas.mirrors));
        }
        lift
    }

    /// It opens on the whole map, clear of the side panel.
    fn camera(&self, ctx: &Context) -> Camera {
        let viewport = ui::viewport();
        let whole = || {
            let corners = self.layout.grounds.iter().flat_map(|ground| &ground.points);
            let bounds = corners.map(|&at| Rect::around(at, 0.0)).fold(self.layout.bounds, Rect::join).grown(5.0);
            let side = side::WIDTH + 2.0 * ui::theme::MARGIN;
            let share = side / (ctx.screen_rect().width() - side);
            Camera::fit(bounds.min, bounds.max + glam::vec2(bounds.size().x * share, 0.0), viewport)
        };
        Camera { viewport, ..self.camera.unwrap_or_else(whole) }
    }

    fn look_at_fort(&mut self, slot: Slot) {
        self.slot = slot;
        let Some((world, fort)) = self.world.as_ref().and_then(|(world, _)| Some((world, world.fort(slot)?))) else {
            return;
        };
        let mut camera = fort_view(world, fort, ui::viewport());
        // Clear of the side panel and the toolbar.
        camera.scale *= 0.8;
        camera.drag(-camera.viewport.size() * glam::vec2(0.12, 0.06));
        self.camera = Some(camera);
    }

    fn execute(&mut self, app: &mut App, command: Command) -> Option<Go> {
        self.commit(app);
        match command {
            Command::Take(tool) => self.take(tool),
            Command::Undo if self.canvas.take_back_point() => {}
            Command::Undo => drop(app.attempt(self.draft.undo())),
            Command::Redo => drop(app.attempt(self.draft.redo())),
            Command::Remove => drop(app.attempt(self.remove())),
            Command::Level(slot) => {
                let mut layout = self.layout.clone();
                app.attempt(layout.level(slot, self.canvas.mirrors).and_then(|()| self.draft.edit(&layout)));
            }
            Command::Play => {
                let go = BattleScreen::launch(app, &self.trial())?;
                app.notify(format!("{} goes back to the editor", PLAY_KEY.name()));
                return Some(go);
            }
            Command::Save => drop(self.save(app)),
            Command::Pack => self.pack(app),
            Command::Close if self.draft.is_saved() => return Some(Go::Back),
            Command::Close => self.saving.dialog = Some(Dialog::Leave { quits: false }),
        }
        None
    }

    fn take(&mut self, tool: Tool) {
        match (self.tool, tool) {
            (Tool::Build, Tool::Build) => {}
            (Tool::Build, _) => self.camera = None,
            (_, Tool::Build) => self.look_at_fort(self.chosen_slot().unwrap_or(self.slot)),
            _ => {}
        }
        self.tool = tool;
        self.canvas.put_down();
    }

    fn chosen_slot(&self) -> Option<Slot> {
        match self.canvas.chosen {
            Some(Handle { thing: Thing::Slot(index), .. }) => Slot::all().nth(index),
            _ => None,
        }
    }

    fn remove(&mut self) -> Result<()> {
        let Some(handle) = self.canvas.chosen.take() else { return Ok(()) };
        let mut layout = self.layout.clone();
        layout.remove(&handle, self.canvas.mirrors)?;
        self.draft.edit(&layout)
    }

    /// The author has the first fort that a person would, or else the first, and the AI has any other.
    fn trial(&self) -> Request {
        let people = Slot::all().zip(&self.layout.slots).filter(|(_, (_, slot))| slot.player == Who::Human);
        let mut slots = Vec::from_iter(people.map(|(slot, _)| (slot, Who::Ai("normal".into()))));
        match slots.first_mut() {
            Some((_, who)) => *who = Who::Human,
            None if self.layout.rewind => {}
            None => slots.push((Slot::FIRST, Who::Human)),
        }
        Request { slots, ..self.draft.request(fresh_seed()) }
    }

    /// Drops one thing that is held or chosen. False if there was nothing to drop.
    fn cancel(&mut self) -> bool {
        self.layout = self.draft.layout().clone();
        if self.tool == Tool::Build { self.workbench.cancel() } else { self.canvas.cancel() }
    }
}

impl Screen for Editor {
    fn name(&self) -> &'static str {
        "editor"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        self.follow();
        let mut commands = Vec::new();
        let is_free = self.saving.dialog.is_none();
        let was_listing = ctx.memory(|memory| memory.any_popup_open());
        let was_typing = std::mem::take(&mut self.side.is_typing);
        let field = camera_input::field(ctx);
        if is_free {
            ui::unfocus(ctx);
            self.read_keys(app, ctx, &mut commands);
        }
        let lift = self.show_field(app, ctx, is_free.then_some(&field));
        let top = self.show_bar(app, ctx, &mut commands);
        self.show_side(app, ctx, (top, lift), &mut commands);
        self.show_problems(ctx, lift);
        self.side.is_typing = ctx.wants_keyboard_input();
        let mut go = self.show_dialog(app, ctx);
        if is_free && !was_typing && !was_listing && ui::escape(ctx) && !self.cancel() {
            commands.push(Command::Close);
        }
        let is_busy = self.side.is_typing || ctx.input(|input| input.pointer.any_down());
        // An order or a name has changed the draft in this frame, and the working layout is behind it.
        if self.revision != Some(self.draft.revision()) {
            self.follow();
        }
        if !is_busy {
            self.commit(app);
        }
        self.watch_disk(app, is_busy);

        for command in commands {
            self.follow();
            go = self.execute(app, command).or(go);
        }
        go
    }

    fn is_home(&self) -> bool {
        true
    }

    fn may_quit(&mut self, app: &mut App) -> bool {
        self.follow();
        self.commit(app);
        let may_quit = self.draft.is_saved() || self.saving.is_abandoned;
        if !may_quit {
            self.saving.dialog = Some(Dialog::Leave { quits: true });
        }
        may_quit
    }

    fn leave(&mut self, app: &mut App) {
        self.settle_spare(app);
    }

    fn facts(&self) -> Value {
        let scale = macroquad::window::screen_dpi_scale();
        let Layout { grounds, ore, slots, regions, .. } = &self.layout;
        let fort = self.world.as_ref().and_then(|(world, _)| world.fort(self.slot));
        json!({
            "origin": self.camera.map(|camera| camera.to_screen(glam::Vec2::ZERO) * scale),
            "scale": self.camera.map(|camera| camera.scale * scale),
            "is_gliding": false,
            "points": Vec::from_iter(grounds.iter().map(|ground| ground.points.len())),
            "ore": ore.len(),
            "slots": slots.len(),
            "regions": regions.len(),
            "struts": fort.map(|fort| fort.struts.len()),
            "devices": fort.map(|fort| fort.devices.len()),
            "is_saved": self.draft.is_saved(),
            "problems": self.is_checked().then(|| Vec::from_iter(self.problems.iter().map(|problem| &problem.text))),
        })
    }
}
