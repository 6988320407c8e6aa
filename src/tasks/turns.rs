//! All tasks share one thread with the frames, and take short turns on it. threads.rs describes each function.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use anyhow::Result;

const TURN: Duration = Duration::from_millis(2);

thread_local! {
    /// All but those that are running.
    static QUEUE: RefCell<VecDeque<Pin<Box<dyn Future<Output = ()>>>>> = RefCell::default();
    /// `None` for work that is being finished, and so has no turns.
    static TURN_ENDS: Cell<Option<Instant>> = const { Cell::new(None) };
    /// The turn was not spent on waiting alone.
    static HAS_WORKED: Cell<bool> = const { Cell::new(false) };
}

pub struct Task<T>(Rc<RefCell<Option<T>>>);

impl<T> Task<T> {
    pub fn is_finished(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub fn join(self) -> Option<T> {
        Some(finish(until(|| self.0.take())))
    }
}

pub fn spawn<T: Send + 'static>(work: impl AsyncFnOnce() -> T + Send + 'static) -> Task<T> {
    let result = Rc::new(RefCell::new(None));
    let task = Task(result.clone());
    QUEUE.with_borrow_mut(|queue| queue.push_back(Box::pin(async move { drop(result.replace(Some(work().await))) })));
    task
}

/// Gives out turns for about that long. False if every task is waiting for something.
pub fn take_turns(time: Duration) -> bool {
    let (began, mut idle_turns) = (Instant::now(), 0);
    while idle_turns < QUEUE.with_borrow(VecDeque::len) {
        let Some(mut task) = QUEUE.with_borrow_mut(VecDeque::pop_front) else { break };
        HAS_WORKED.set(false);
        let is_done = poll(task.as_mut(), Some(Instant::now() + TURN)).is_ready();
        idle_turns = if is_done || HAS_WORKED.get() { 0 } else { idle_turns + 1 };
        if !is_done {
            QUEUE.with_borrow_mut(|queue| queue.push_back(task));
        }
        if began.elapsed() >= time {
            return true;
        }
    }
    false
}

fn poll<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>, turn_ends: Option<Instant>) -> Poll<T> {
    let outer = TURN_ENDS.replace(turn_ends);
    let poll = work.poll(&mut Context::from_waker(Waker::noop()));
    TURN_ENDS.set(outer);
    poll
}

/// Other tasks have turns while it waits for them.
pub(super) fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(result) = poll(work.as_mut(), None) {
            HAS_WORKED.set(true);
            return result;
        }
        take_turns(Duration::ZERO);
    }
}

pub async fn pause() {
    poll_fn(|_| {
        let is_over = TURN_ENDS.get().is_some_and(|end| Instant::now() >= end);
        HAS_WORKED.set(true);
        if is_over { Poll::Pending } else { Poll::Ready(()) }
    })
    .await;
}

async fn until<T>(mut found: impl FnMut() -> Option<T>) -> T {
    // Or a full inbox would make one long turn.
    pause().await;
    let found = poll_fn(|_| found().map_or(Poll::Pending, Poll::Ready)).await;
    HAS_WORKED.set(true);
    found
}

pub fn sleep(time: Duration) {
    let began = Instant::now();
    finish(until(|| (began.elapsed() >= time).then_some(())));
}

pub async fn receive<T>(inbox: &Receiver<T>) -> Option<T> {
    receive_within(inbox, Duration::MAX).await.ok()
}

pub async fn receive_within<T>(inbox: &Receiver<T>, time: Duration) -> Result<T, RecvTimeoutError> {
    let began = Instant::now();
    until(|| match inbox.try_recv() {
        Ok(message) => Some(Ok(message)),
        Err(TryRecvError::Disconnected) => Some(Err(RecvTimeoutError::Disconnected)),
        Err(TryRecvError::Empty) => (began.elapsed() >= time).then_some(Err(RecvTimeoutError::Timeout)),
    })
    .await
}

pub async fn each<I: Sync, T: Send>(items: &[I], work: impl AsyncFn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
    let mut results = Vec::new();
    for item in items {
        results.push(work(item).await?);
        pause().await;
    }
    Ok(results)
}

pub async fn both<A: Send, B: Send>(
    one: impl AsyncFnOnce() -> A + Send,
    other: impl AsyncFnOnce() -> B + Send,
) -> (A, B) {
    (one().await, other().await)
}

pub fn beside<A: Send, B>(there: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    (there(), here())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn work_that_never_ends_leaves_turns_for_the_frame_and_for_other_work() {
        let is_wanted = Arc::new(AtomicBool::new(true));
        let wanted = is_wanted.clone();
        let endless = spawn(async move || {
            while wanted.load(Relaxed) {
                pause().await;
            }
        });
        assert!(take_turns(TURN) && !endless.is_finished());
        assert_eq!(spawn(async || 7).join(), Some(7));
        is_wanted.store(false, Relaxed);
        assert_eq!(endless.join(), Some(()));
        assert!(!take_turns(Duration::MAX));
    }

    #[test]
    fn a_task_that_waits_is_idle_and_can_be_waited_for_from_within_another() {
        let ((ask, questions), (reply, answers)) = (channel(), channel());
        spawn(async move || {
            while let Some(number) = receive::<i32>(&questions).await {
                reply.send(number + 1).unwrap();
            }
        });
        assert!(!take_turns(Duration::MAX));
        let asker = spawn(async move || {
            let timeout = receive_within(&answers, TURN).await;
            ask.send(1).unwrap();
            let answer = finish(receive(&answers));
            drop(ask);
            (timeout, answer, receive(&answers).await)
        });
        assert_eq!(asker.join(), Some((Err(RecvTimeoutError::Timeout), Some(2), None)));
    }
}
