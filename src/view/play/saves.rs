//! The battle's files: its automatic record, its saves and their pictures, and reports of script errors.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::player::crash;
use crate::record::{Library, Live, Mark, Record};
use crate::sim::{Event, Tick};
use crate::tasks::{self, Finish};
use crate::view::App;
use crate::view::file_worker::FileWorker;
use crate::view::film::{Size, png};
use crate::view::paint::Picture;
use crate::view::scene::{Moment, Options, Scene, overview};

const PICTURE: Size = Size(320, 180);

/// Closes crashed records and keeps the budget, in the background. What it cannot do now, it does next time.
pub fn tidy_library() {
    tasks::spawn(async || Library::open()?.tidy().await);
}

pub struct Saves {
    library: Option<Library>,
    under_way: FileWorker<PathBuf>,
    is_open: bool,
}

impl Saves {
    pub fn new(app: &mut App, live: &mut Live) -> Self {
        let library = app.attempt(Library::open().context("The battle is not being recorded"));
        if let Some(library) = &library {
            live.record_in(library);
        }
        Self { library, under_way: FileWorker::default(), is_open: true }
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Passes on the recorder's warnings, and how each save went.
    pub fn report(&mut self, app: &mut App, live: &mut Live) {
        if let Some(path) = live.path() {
            crash::note_battle(path);
        }
        for warning in live.take_warnings() {
            app.warn(warning);
        }
        for saved in self.under_way.done() {
            announce(app, saved);
        }
    }

    pub fn named_path(&self, name: &str) -> Result<PathBuf> {
        self.library()?.named_path(name)
    }

    fn library(&self) -> Result<&Library> {
        self.library.as_ref().context("there is no data folder to save in; set REDOUBT_HOME to one")
    }

    pub fn save(&mut self, app: &mut App, live: &mut Live, scene: &mut Scene, events: &[Event], path: &Path) {
        take_picture(app, live, scene, events);
        let saving = live.save_as(path);
        self.under_way.add(async || saving.done().await);
    }

    pub fn quicksave(&mut self, app: &mut App, live: &mut Live, scene: &mut Scene, events: &[Event]) {
        // The one before may still be under the name that this one is written to.
        self.wait(app);
        let place = self.library().and_then(|library| Ok((library.clone(), library.new_quicksave_path()?)));
        let Some((library, path)) = app.attempt(place) else { return };
        take_picture(app, live, scene, events);
        let saving = live.save_as(&path);
        self.under_way.add(async move || library.keep_quicksave(&saving.done().await?));
    }

    /// A record of its own, with a mark on the tick of the error.
    pub fn save_report(&self, live: &mut Live, tick: Tick, text: String) -> Result<PathBuf> {
        let name = format!("report {} t{tick}", live.setup().seed);
        let path = live.save_as(&self.named_path(&name)?).done().finish()?;
        Record::edit(&path, |record| {
            record.add_mark(Mark { tick: tick.max(record.start()), text });
            Ok(())
        })?;
        Ok(path)
    }

    /// Ends the record. Returns it, and its file if that was written.
    pub fn close(
        &mut self,
        app: &mut App,
        live: &mut Live,
        scene: &mut Scene,
        events: &[Event],
    ) -> (Record, Option<PathBuf>) {
        self.is_open = false;
        self.wait(app);
        take_picture(app, live, scene, events);
        let closed = live.close();
        // The window may be closing, and the player should still learn that their battle was not kept.
        let closed = closed.inspect_err(|error| eprintln!("warning: the battle was not saved: {error:#}"));
        let record = app.attempt(closed);
        self.report(app, live);
        tidy_library();
        let path = live.path().filter(|_| record.is_some()).map(Path::to_owned);
        (record.unwrap_or_else(|| live.record().clone()), path)
    }

    /// Until every save is on disk.
    pub fn wait(&mut self, app: &mut App) {
        for saved in self.under_way.finish() {
            announce(app, saved);
        }
    }
}

fn announce(app: &mut App, saved: Result<PathBuf>) {
    if let Some(path) = app.attempt(saved) {
        app.notify(format!("Saved as “{}”", path.file_stem().unwrap_or_default().to_string_lossy()));
    }
}

fn take_picture(app: &mut App, live: &mut Live, scene: &mut Scene, events: &[Event]) {
    let (picture, world) = (Picture::new(PICTURE.0, PICTURE.1), live.world());
    let camera = overview(&world, picture.viewport());
    scene.draw(&mut app.painter, &camera, &Moment::new(&world, events), &Options::default());
    drop(world);
    app.gpu.render(&mut app.painter, &picture);
    if let Ok(png) = png(&picture.pixels(), PICTURE) {
        live.set_picture(png);
    }
}
