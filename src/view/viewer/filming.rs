//! Making a clip into a GIF or an MP4, a few frames at a time, behind a progress bar.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use egui::Context;

use crate::files::Claim;
use crate::view::App;
use crate::view::browser;
use crate::view::file_worker::FileWorker;
use crate::view::film::{Export, Film};
use crate::view::ui::question::{self, Reply};
use crate::view::ui::{self, theme};

/// Drawing needs the window's own thread, and has it for this long in each frame.
const TURN: Duration = Duration::from_millis(if cfg!(web) { 40 } else { 80 });

pub struct Filming {
    /// Until a job takes them.
    export: Option<(Export, Claim)>,
}

impl Filming {
    pub fn start(film: Film, path: PathBuf) -> Result<Self> {
        let claim = Claim::numbered(&path)?;
        Ok(Self { export: Some((Export::start(film)?, claim)) })
    }

    /// When every frame is drawn, it leaves the writing to `worker`.
    pub fn show(&mut self, app: &mut App, ctx: &Context, worker: &mut FileWorker<String>) -> Reply<()> {
        if let Some((export, mut claim)) = self.export.take_if(|(export, _)| export.is_complete()) {
            let (footage, _) = export.end();
            worker.add(async move || {
                footage.write(claim.file())?;
                claim.publish()?;
                Ok(format!("Saved in {}", browser::hand_out(claim.path())))
            });
        }
        let Some((export, _)) = &mut self.export else { return Reply::Given(()) };
        if app.attempt(take_turn(export)).is_none() {
            return Reply::Cancelled;
        }
        question::ask(ctx, "Filming", 320.0, |ui| {
            ui::progress(ui, ui.available_width(), export.progress());
            ui.add_space(theme::GAP);
            if ui::button(ui, "Cancel").clicked() { Reply::Cancelled } else { Reply::Waiting }
        })
    }
}

fn take_turn(export: &mut Export) -> Result<()> {
    let began = Instant::now();
    while !export.is_complete() && began.elapsed() < TURN {
        export.add_frame()?;
    }
    Ok(())
}
