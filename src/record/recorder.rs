//! The task that packs keyframes and writes the file, so that neither holds up a frame.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::encoder::{Encoder, Style};
use super::entry::Entry;
use super::sink::Sink;
use super::{Input, Record};
use crate::tasks::{self, Finish, Task};

/// Each second of battle is written as it ends. This covers a battle that is slow or paused, and paces retries.
const FLUSH_INTERVAL: Duration = Duration::from_secs(1);
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

pub(super) struct Recorder {
    jobs: Option<Sender<Job>>,
    task: Option<Task<()>>,
    warnings: Receiver<String>,
    receipt: Option<Receiver<()>>,
    path: Arc<OnceLock<PathBuf>>,
}

enum Job {
    Begin(Box<(Record, Sink)>),
    Append(Entry),
    Save(Box<Record>, PathBuf, Sender<Result<PathBuf>>),
    Close(Box<Record>, Sender<Result<()>>),
    /// Dropped when its turn comes, which wakes whoever waits on it.
    Receipt(Sender<()>),
}

/// A save that is being written.
pub struct Saving(Receiver<Result<PathBuf>>);

impl Saving {
    pub async fn done(self) -> Result<PathBuf> {
        tasks::receive(&self.0).await.ok_or_else(stopped)?
    }
}

fn stopped() -> anyhow::Error {
    anyhow!("the recorder has stopped")
}

impl Recorder {
    pub fn spawn() -> Self {
        let (jobs, inbox) = mpsc::channel();
        let (warn, warnings) = mpsc::channel();
        let path = Arc::new(OnceLock::new());
        let now = Instant::now();
        let worker = Worker { output: None, warn, path: path.clone(), is_failing: false, flushed: now, synced: now };
        let task = tasks::spawn(async move || worker.run(&inbox).await);
        Self { jobs: Some(jobs), task: Some(task), warnings, receipt: None, path }
    }

    /// Starts the file with `record` so far.
    pub fn begin(&self, record: Record, sink: Sink) {
        self.send(Job::Begin(Box::new((record, sink))));
    }

    pub fn append(&self, entry: Entry) {
        self.send(Job::Append(entry));
    }

    /// Writes another file. Saves are written in the order in which they were asked for.
    pub fn save(&self, record: Record, path: PathBuf) -> Saving {
        let (reply, result) = mpsc::channel();
        self.send(Job::Save(Box::new(record), path, reply));
        Saving(result)
    }

    /// Waits until all that came before the previous call has been written, or has failed to be.
    pub fn pace(&mut self) {
        let (receipt, done) = mpsc::channel();
        self.send(Job::Receipt(receipt));
        let _ = self.receipt.replace(done).map(|previous| tasks::receive(&previous).finish());
    }

    pub fn close(&self, record: Record) -> Result<()> {
        let (reply, result) = mpsc::channel();
        self.send(Job::Close(Box::new(record), reply));
        tasks::receive(&result).finish().ok_or_else(stopped)?
    }

    pub fn path(&self) -> Option<&PathBuf> {
        self.path.get()
    }

    pub fn take_warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
    }

    fn send(&self, job: Job) {
        // Should the task be gone, `close` and `Saving` report it.
        let _ = self.jobs.as_ref().map(|jobs| jobs.send(job));
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.jobs = None;
        let _ = self.task.take().map(Task::join);
    }
}

struct Worker {
    output: Option<(Encoder, Sink)>,
    warn: Sender<String>,
    path: Arc<OnceLock<PathBuf>>,
    is_failing: bool,
    flushed: Instant,
    synced: Instant,
}

impl Worker {
    async fn run(mut self, inbox: &Receiver<Job>) {
        loop {
            match tasks::receive_within(inbox, FLUSH_INTERVAL.saturating_sub(self.flushed.elapsed())).await {
                Ok(job) => self.work(job),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.flush_and_warn(),
            }
            if self.flushed.elapsed() >= FLUSH_INTERVAL {
                self.flush_and_warn();
            }
        }
    }

    fn work(&mut self, job: Job) {
        match job {
            Job::Begin(begin) => {
                let (record, mut sink) = *begin;
                let mut encoder = Encoder::new(&record, Style::File);
                // The flush that follows meets any failure again, and warns of it.
                let _ = encoder.push_all(&record, |encoder| {
                    sink.queue(encoder.take_bytes());
                    let _ = sink.write();
                    Ok(())
                });
                self.output = Some((encoder, sink));
                self.flush_and_warn();
            }
            Job::Append(entry) => self.append(entry),
            Job::Receipt(receipt) => drop(receipt),
            // Whoever asked may not be waiting for the reply.
            Job::Save(record, path, reply) => drop(reply.send(record.write(&path).map(|()| path))),
            Job::Close(record, reply) => drop(reply.send(self.close(&record))),
        }
    }

    fn append(&mut self, entry: Entry) {
        if let Entry::Keyframe(stored) | Entry::Input(Input::Anchor(stored)) = &entry {
            stored.pack();
        }
        let ends_a_second = matches!(entry, Entry::Hash(_));
        if let Some((encoder, _)) = &mut self.output {
            encoder.push(entry);
        }
        if ends_a_second && !self.is_failing {
            self.flush_and_warn();
        }
    }

    fn close(&mut self, record: &Record) -> Result<()> {
        if let Some((encoder, _)) = &mut self.output {
            encoder.close(record);
        }
        let flushed = self.flush();
        let synced = self.output.take().map_or(Ok(()), |(_, sink)| sink.sync());
        flushed.and(synced)
    }

    fn flush(&mut self) -> Result<()> {
        self.flushed = Instant::now();
        let Some((encoder, sink)) = &mut self.output else { return Ok(()) };
        encoder.end_batch();
        encoder.check()?;
        sink.queue(encoder.take_bytes());
        sink.flush()?;
        if let Some(path) = sink.path() {
            self.path.get_or_init(|| path.to_owned());
        }
        if self.synced.elapsed() >= SYNC_INTERVAL {
            self.synced = Instant::now();
            sink.sync()?;
        }
        Ok(())
    }

    fn flush_and_warn(&mut self) {
        let result = self.flush();
        let warning = match (&result, self.is_failing) {
            (Err(error), false) => format!("{error:#}; the record waits in memory until there is room for it"),
            (Ok(()), true) if self.output.is_some() => "the record is being written again; nothing was lost".to_owned(),
            _ => return,
        };
        self.is_failing = result.is_err();
        let _ = self.warn.send(warning);
    }
}
