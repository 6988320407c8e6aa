//! Putting a battle on the clipboard. Its share code takes a playing of the whole, so it is made in the background.

use std::sync::Arc;

use anyhow::Result;
use egui::Context;

use super::App;
use super::playthrough::Playthrough;
use crate::player::links;
use crate::record::Record;
use crate::sim::Tick;

#[derive(Default)]
pub struct Copying(Option<Playthrough<Made>>);

struct Made {
    headline: String,
    code: String,
    moment: Option<Tick>,
}

impl Copying {
    /// A link will open at `moment`.
    pub fn start(&mut self, record: impl FnOnce() -> Result<Arc<Record>> + Send + 'static, moment: Option<Tick>) {
        self.0 = Some(Playthrough::start(async move |_| {
            let record = record()?;
            Ok(Made { headline: record.summary().headline(), code: record.share_code(&|_| ()).await?, moment })
        }));
    }

    pub fn is_under_way(&self) -> bool {
        self.0.as_ref().and_then(Playthrough::progress).is_some()
    }

    /// Once it is ready, copies the battle in one line and then its link or code.
    pub fn attend(&mut self, app: &mut App, ctx: &Context) {
        let made = self.0.as_mut().and_then(Playthrough::take);
        let Some(Made { headline, code, moment }) = made.and_then(|made| app.attempt(made)) else { return };
        let (text, trouble) = links::link_or_code(&code, moment);
        ctx.copy_text(format!("{headline}\n{text}"));
        app.notify(format!("Copied the result and its {}", if text == code { "share code" } else { "link" }));
        if let Some(trouble) = trouble {
            app.warn(trouble);
        }
    }
}
