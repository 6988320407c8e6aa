//! Threads that each own a cursor in the record, and always work on the last thing asked of them.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use anyhow::Result;

use super::scan::Finding;
use crate::record::{Index, Playback, Record};
use crate::sim::Tick;

/// What all of a deck's threads start from.
#[derive(Clone)]
pub(super) struct Crew {
    pub record: Arc<Record>,
    pub index: Option<Index>,
    pub tell: Sender<Finding>,
}

/// Its thread ends when it is dropped, once the job in hand is done.
pub(super) struct Worker<W> {
    wishes: Sender<W>,
    last: Option<W>,
}

impl Crew {
    /// `serve` is called again and again with the latest prefetch, until it says that nothing is left to do.
    /// The cursor is made when the first prefetch comes, at its `tick`.
    pub fn hire<W: Copy + Send + 'static>(
        &self,
        tick: fn(W) -> Tick,
        mut serve: impl FnMut(&mut Playback, W) -> Result<bool> + Send + 'static,
    ) -> Worker<W> {
        let (crew, (wishes, inbox)) = (self.clone(), mpsc::channel());
        std::thread::spawn(move || {
            let (mut cursor, mut unfinished) = (None, None);
            while let Some(prefetch) = latest(&inbox, unfinished) {
                let served = cursor.take().map_or_else(|| crew.cursor(tick(prefetch)), Ok).and_then(|mut playback| {
                    let has_more = serve(&mut playback, prefetch)?;
                    Finding::tell_warnings(&mut playback, &crew.tell);
                    cursor = Some(playback);
                    Ok(has_more)
                });
                unfinished = matches!(served, Ok(true)).then_some(prefetch);
                if let Err(error) = served {
                    Finding::Failure(format!("{error:#}")).tell(&crew.tell);
                }
            }
        });
        Worker { wishes, last: None }
    }

    fn cursor(&self, tick: Tick) -> Result<Playback> {
        let mut playback = Playback::at(self.record.clone(), tick)?;
        self.index.iter().for_each(|index| playback.use_index(index.clone()));
        Ok(playback)
    }
}

/// Waits for a prefetch only if none is `unfinished`. `None` once the deck has gone.
fn latest<W>(inbox: &Receiver<W>, unfinished: Option<W>) -> Option<W> {
    let mut prefetch = unfinished.or_else(|| inbox.recv().ok())?;
    loop {
        match inbox.try_recv() {
            Ok(newer) => prefetch = newer,
            Err(TryRecvError::Empty) => return Some(prefetch),
            Err(TryRecvError::Disconnected) => return None,
        }
    }
}

impl<W: Copy + PartialEq> Worker<W> {
    pub fn ask(&mut self, prefetch: W) {
        if self.last.replace(prefetch) != Some(prefetch) {
            // The thread outlives its worker, unless it has panicked and said so.
            let _ = self.wishes.send(prefetch);
        }
    }
}

/// A worker that answers one question about whichever tick it was last given.
pub(super) struct Query<A> {
    worker: Worker<Tick>,
    answers: Receiver<A>,
    answer: Option<A>,
}

impl<A: Clone + Send + 'static> Query<A> {
    pub fn new(crew: &Crew, find: fn(&mut Playback, Tick) -> Result<A>) -> Self {
        let (reply, answers) = mpsc::channel();
        let serve = move |playback: &mut Playback, tick| {
            drop(reply.send(find(playback, tick)?));
            Ok(false)
        };
        Self { worker: crew.hire(|tick| tick, serve), answers, answer: None }
    }

    /// The latest answer, which is about an earlier tick asked for until this one's is ready.
    pub fn ask(&mut self, tick: Tick) -> Option<A> {
        self.worker.ask(tick);
        self.answer = self.answers.try_iter().last().or(self.answer.take());
        self.answer.clone()
    }
}
