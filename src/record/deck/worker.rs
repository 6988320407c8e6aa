//! Tasks that each own a cursor in the record, and always work on the last thing asked of them.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use anyhow::Result;

use super::scan::Finding;
use crate::record::{Index, Playback, Record};
use crate::sim::Tick;
use crate::tasks;

/// What all of a deck's tasks start from.
#[derive(Clone)]
pub(super) struct Crew {
    pub record: Arc<Record>,
    pub index: Option<Index>,
    pub tell: Sender<Finding>,
}

/// Its task ends when it is dropped, once the job in hand is done.
pub(super) struct Worker<J> {
    jobs: Sender<J>,
    last: Option<J>,
}

impl Crew {
    /// `serve` is called again and again with the latest job, until it says that nothing is left to do.
    /// The cursor is made when the first job comes, at its `tick`.
    pub fn hire<J: Copy + Send + 'static>(
        &self,
        tick: fn(J) -> Tick,
        mut serve: impl AsyncFnMut(&mut Playback, J) -> Result<bool> + Send + 'static,
    ) -> Worker<J> {
        let crew = self.clone();
        let (jobs, inbox) = mpsc::channel();
        tasks::spawn(async move || {
            let (mut cursor, mut unfinished) = (None, None);
            while let Some(job) = latest(&inbox, unfinished).await {
                let served: Result<bool> = async {
                    let mut playback = match cursor.take() {
                        Some(playback) => playback,
                        None => crew.cursor(tick(job)).await?,
                    };
                    let has_more = serve(&mut playback, job).await?;
                    Finding::tell_warnings(&mut playback, &crew.tell);
                    cursor = Some(playback);
                    Ok(has_more)
                }
                .await;
                unfinished = matches!(served, Ok(true)).then_some(job);
                if let Err(error) = served {
                    Finding::Failure(format!("{error:#}")).tell(&crew.tell);
                }
            }
        });
        Worker { jobs, last: None }
    }

    async fn cursor(&self, tick: Tick) -> Result<Playback> {
        let mut playback = Playback::reach(self.record.clone(), tick).await?;
        if let Some(index) = &self.index {
            playback.use_index(index.clone());
        }
        Ok(playback)
    }
}

/// Waits for a job only if none is `unfinished`. `None` once the deck has gone.
async fn latest<J>(inbox: &Receiver<J>, unfinished: Option<J>) -> Option<J> {
    tasks::pause().await;
    let mut job = match unfinished {
        Some(job) => job,
        None => tasks::receive(inbox).await?,
    };
    loop {
        match inbox.try_recv() {
            Ok(newer) => job = newer,
            Err(TryRecvError::Empty) => return Some(job),
            Err(TryRecvError::Disconnected) => return None,
        }
    }
}

impl<J: Copy + PartialEq> Worker<J> {
    pub fn ask(&mut self, job: J) {
        if self.last.replace(job) != Some(job) {
            // The task outlives its worker, unless it has panicked and said so.
            let _ = self.jobs.send(job);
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
    pub fn new(crew: &Crew, find: impl AsyncFn(&mut Playback, Tick) -> Result<A> + Send + 'static) -> Self {
        let (reply, answers) = mpsc::channel();
        let serve = async move |playback: &mut Playback, tick| {
            drop(reply.send(find(playback, tick).await?));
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
