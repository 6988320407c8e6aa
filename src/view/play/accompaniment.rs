//! Quiet music that follows a live battle. It only listens.

use std::sync::Arc;

use anyhow::Result;

use crate::content::music_style::MusicStyle;
use crate::music::Accompanist;
use crate::record::Live;
use crate::sim::Event;
use crate::view::App;
use crate::view::sound::Performance;

#[derive(Default)]
pub struct Accompaniment {
    /// That which was last asked for, even if it would not open.
    style: Option<String>,
    playing: Option<(Accompanist, Performance)>,
}

impl Accompaniment {
    /// Call it in each frame in which the battle runs. It gives way to a mission's own music.
    pub fn follow(&mut self, app: &mut App, live: &Live, events: &[Event]) {
        if app.settings.live_music_volume == 0 || live.world().story().music.is_some() {
            return;
        }
        if self.style.as_ref() != Some(&app.settings.music_style) {
            self.style = Some(app.settings.music_style.clone());
            let started = start(app, live);
            self.playing = app.attempt(started).flatten();
        }
        if let Some((accompanist, performance)) = &mut self.playing {
            performance.add(&accompanist.hear(&live.world(), events, performance.seconds()));
            app.sound.keep_up(performance, app.sound.volumes.live_music);
        }
    }
}

fn start(app: &App, live: &Live) -> Result<Option<(Accompanist, Performance)>> {
    let style = Arc::new(MusicStyle::open(&app.settings.music_style)?);
    Ok(Some(Accompanist::new(live.setup().seed, style.clone())?).zip(app.sound.perform(style, 0.0)))
}
