//! What a viewer plays a record on: forwards, backwards or by jumps, without the frame ever waiting.
//!
//! The frame moves a [`Clock`], and draws the cached world nearest to it. Tasks with cursors of their own fill the
//! cache ahead of the clock, make previews, read the scripts' variables, and scan the whole record once.

mod blow;
mod cache;
mod clock;
mod head;
mod scan;
mod variables;
mod worker;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

pub use blow::Blow;
pub use clock::{Clock, SPEEDS};
pub use scan::{Findings, LOG_LINES};
pub use variables::Variables;

use super::{Index, Record};
use crate::sim::{Event, TICKS_PER_SECOND, Tick, World};
use cache::Cache;
use clock::Prefetch;
use scan::Finding;
use worker::{Crew, Query, Worker};

/// How far back a [`Still`]'s events go.
pub const RECENT_TICKS: Tick = 3 * TICKS_PER_SECOND;

/// All that is needed to draw one tick.
#[derive(Clone)]
pub struct Still {
    pub world: Arc<World>,
    /// Oldest first.
    pub events: Vec<Event>,
    /// Just after a seek into a part not yet scanned, some of the events may be missing.
    is_whole: bool,
}

pub struct Deck {
    pub clock: Clock,
    pub findings: Findings,
    cache: Cache,
    index: Option<Index>,
    news: Receiver<Finding>,
    /// Of the stretches of the scan that have not been read to their ends.
    scans: VecDeque<Receiver<Finding>>,
    head: Worker<Prefetch>,
    previews: Query<Arc<World>>,
    variables: Query<Arc<Variables>>,
    still: Option<Still>,
}

impl Deck {
    /// For a few seconds of a record. It is paused at the start.
    pub fn new(record: Arc<Record>) -> Self {
        Self::open(record, false)
    }

    /// For the whole of one. Tasks play it through, to index it and to fill in [`Self::findings`].
    pub fn scanning(record: Arc<Record>) -> Self {
        Self::open(record, true)
    }

    fn open(record: Arc<Record>, is_scanned: bool) -> Self {
        let cache = Cache::default();
        let (tell, news) = mpsc::channel();
        let (index, scans) = is_scanned.then(|| scan::spawn(&record, &cache)).unzip();
        let crew = Crew { record: record.clone(), index: index.clone(), tell };
        let filled = cache.clone();
        Self {
            head: crew.hire(
                |prefetch: Prefetch| prefetch.tick,
                async move |playback, prefetch| head::serve(playback, &filled, prefetch).await,
            ),
            previews: Query::new(&crew, async |playback, tick| {
                playback.go_to(tick).await?;
                Ok(Arc::new(playback.world().clone()))
            }),
            variables: Query::new(&crew, async |playback, tick| Variables::read(playback, tick).await.map(Arc::new)),
            findings: Findings::new(&record),
            clock: Clock::new(record),
            still: None,
            cache,
            index,
            news,
            scans: scans.unwrap_or_default(),
        }
    }

    /// Call it once a frame. The clock runs only while the worlds keep up with it.
    /// Returns the events that playing forwards has just passed, which are those to be heard.
    pub fn advance(&mut self, seconds: f32) -> Vec<Event> {
        for finding in self.news.try_iter() {
            if matches!(finding, Finding::Failure(_)) {
                self.clock.pause();
            }
            self.findings.add(finding);
        }
        while let Some(scan) = self.scans.front() {
            match scan.try_recv() {
                Ok(finding) => self.findings.add(finding),
                Err(TryRecvError::Disconnected) => drop(self.scans.pop_front()),
                Err(TryRecvError::Empty) => break,
            }
        }
        let from = self.clock.tick();
        if self.cache.lock().has_world(from) {
            self.clock.advance(seconds);
        }
        let prefetch = self.clock.prefetch();
        self.head.ask(prefetch);
        let mut cache = self.cache.lock();
        cache.playhead = prefetch.tick;
        self.still = cache.nearest_world(prefetch.tick).map(|world| cache.still(self.clock.record(), world));
        cache.events(from + 1, prefetch.tick)
    }

    /// The clock's tick or, until that is ready, the nearest at hand.
    pub fn still(&self) -> Option<&Still> {
        self.still.as_ref()
    }

    /// How far the clock has come from the tick before the still's, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        if self.is_shown() { self.clock.fraction() } else { 1.0 }
    }

    /// Whether the still is of the clock's tick.
    pub fn is_shown(&self) -> bool {
        self.still.as_ref().is_some_and(|still| still.world.tick() == self.clock.tick())
    }

    /// Whether it also has all its events.
    pub fn is_settled(&self) -> bool {
        self.is_shown() && self.still.as_ref().is_some_and(|still| still.is_whole)
    }

    /// Asks for a look at `tick`, away from the clock, and gives the last look that is ready.
    pub fn preview(&mut self, tick: Tick) -> Option<Still> {
        self.previews.ask(tick).map(|world| self.cache.lock().still(self.clock.record(), world))
    }

    /// Asks for the scripts' variables at the clock, a few times a second while it runs, and gives the last read.
    pub fn variables(&mut self) -> Option<Arc<Variables>> {
        let (tick, running) = (self.clock.tick(), self.clock.is_playing());
        let spacing = if running { (self.clock.speed() * 15.0) as Tick } else { 1 };
        self.variables.ask(tick - tick % spacing.max(1))
    }

    /// The tick that the scan has reached, while it is under way.
    pub fn scanned(&self) -> Option<Tick> {
        self.index.as_ref()?.reached()
    }

    /// What the index and the cache hold.
    pub fn bytes(&self) -> usize {
        self.index.as_ref().map_or(0, Index::bytes) + self.cache.lock().bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::battle::prepare;
    use crate::content::Request;
    use crate::record::Live;

    #[test]
    fn events_that_come_after_a_still_was_taken_do_not_settle_it() {
        let mut live = Live::start(Arc::new(prepare(&Request::new("duel", 1)).unwrap())).unwrap();
        live.step();
        let mut deck = Deck::new(Arc::new(live.record().clone()));
        // The threads fill the cache that they were given, so this one holds only what the test puts in it.
        deck.cache = Cache::default();
        deck.cache.lock().add_world(Arc::new(live.world().clone()));
        deck.clock.seek(1);
        deck.advance(0.0);
        deck.cache.lock().add_events(1, Vec::new());
        assert!(deck.is_shown() && !deck.is_settled());
        deck.advance(0.0);
        assert!(deck.is_settled());
    }
}
