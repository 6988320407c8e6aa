//! The battle's files: its automatic record, its saves and their pictures, and reports of script errors.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::record::{Library, Live, Mark, QUICKSAVE, Record, Saving};
use crate::sim::{Event, Tick};
use crate::view::App;
use crate::view::film::{Size, png};
use crate::view::keys::Action;
use crate::view::paint::Picture;
use crate::view::scene::{Moment, Options, Scene, overview};

const PICTURE: Size = Size(320, 180);

/// Closes crashed records and keeps the budget, in the background. What it cannot do now, it does next time.
pub fn tidy_library() {
    std::thread::spawn(|| Library::open().and_then(|library| library.tidy()));
}

pub struct Saves {
    library: Option<Library>,
    under_way: Vec<Saving>,
    is_open: bool,
}

impl Saves {
    pub fn new(app: &mut App, live: &mut Live) -> Self {
        let library = app.attempt(Library::open().context("The battle is not being recorded"));
        library.iter().for_each(|library| live.record_in(library));
        Self { library, under_way: Vec::new(), is_open: true }
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Passes on the recorder's warnings, and how each save went.
    pub fn report(&mut self, app: &mut App, live: &mut Live) {
        live.take_warnings().into_iter().for_each(|warning| app.warn(warning));
        self.under_way.retain(|save| save.poll().map(|result| announce(app, result)).is_none());
    }

    pub fn named_path(&self, name: &str) -> Result<PathBuf> {
        self.library.as_ref().context("there is no data folder to save in; set REDOUBT_HOME to one")?.named_path(name)
    }

    pub fn save(&mut self, app: &mut App, live: &mut Live, scene: &mut Scene, events: &[Event], path: &Path) {
        take_picture(app, live, scene, events);
        self.under_way.push(live.save_as(path));
    }

    /// Its path, once any save under way is on disk.
    pub fn quicksave(&mut self, app: &mut App) -> Result<PathBuf> {
        self.wait(app);
        let path = self.named_path(QUICKSAVE)?;
        ensure!(path.exists(), "There is no quicksave yet; {} makes one", app.settings.keys.name(Action::QuickSave));
        Ok(path)
    }

    /// A record of its own, with a mark on the tick of the error.
    pub fn save_report(&self, live: &mut Live, tick: Tick, text: String) -> Result<PathBuf> {
        let name = format!("report {} t{tick}", live.setup().seed);
        let path = live.save_as(&self.named_path(&name)?).wait()?;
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

    fn wait(&mut self, app: &mut App) {
        self.under_way.drain(..).for_each(|save| announce(app, save.wait()));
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
    png(&picture.pixels(), PICTURE).into_iter().for_each(|png| live.set_picture(png));
}
