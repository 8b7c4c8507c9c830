//! Doing jobs on every core, with the answers in order and a bounded number under way.
//!
//! ```text
//! reader --jobs--> workers
//!    '----tickets, in order----> the caller, who waits for each ticket's answer
//! ```

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::engine::EngineOptions;

/// The weights of the tasks that have been read and not yet consumed add up to about this at most.
pub(crate) const WINDOW: u64 = 1024;
/// How many jobs may wait for each worker.
const QUEUED: usize = 8;
const TICK: Duration = Duration::from_millis(50);

/// An item that goes straight to the caller, and perhaps a job for it that goes to a worker.
pub(crate) struct Task<T, J> {
    pub item: T,
    pub job: Option<J>,
    /// Its share of the [`WINDOW`]: 1 for a small one, and more for one that takes much memory.
    pub weight: u64,
}

pub(crate) enum Event<'a, T, A> {
    /// The next item, with the answer to its job.
    Done(T, Option<A>),
    /// A moment has passed. This item is being waited for, if any is.
    Tick(Option<&'a T>),
}

type Request<J, A> = (J, SyncSender<A>);

/// One thread's end of the pipeline.
pub(crate) struct Worker<J, A> {
    /// One thread and an even share of the memory. It cancels once the caller has stopped.
    pub options: EngineOptions,
    queue: Arc<Mutex<Receiver<Request<J, A>>>>,
}

impl<J, A> Worker<J, A> {
    /// Answers jobs until there are no more. A worker gets its jobs in their order.
    pub(crate) fn serve(&self, mut answer: impl FnMut(J) -> A) {
        let next = || self.queue.lock().ok()?.recv().ok();
        while let Some((job, reply)) = next() {
            // Nobody is waiting for the answer once the caller has stopped.
            _ = reply.send(answer(job));
        }
    }
}

/// An item's place in the order.
struct Ticket<T, A> {
    item: T,
    weight: u64,
    answer: Option<Receiver<A>>,
}

/// Reads the tasks that `open` gives on a thread of its own, so that they may come from a slow or
/// endless stream. `work` runs once on each worker's thread, and can keep what it learns from job to
/// job. It ends with the tasks, or once `consume` has broken or failed and the task that was being read
/// has come.
pub(crate) fn in_order<T: Send, J: Send, A: Send, I: Iterator<Item = Task<T, J>>, E>(
    options: &EngineOptions,
    open: impl FnOnce() -> I + Send,
    work: impl Fn(&Worker<J, A>) + Sync,
    mut consume: impl FnMut(Event<T, A>) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let workers = options.threads.map_or(cores, usize::from).min(cores);
    let has_stopped = Arc::new(AtomicBool::new(false));
    let stop = Arc::clone(&has_stopped);
    let share = EngineOptions {
        engine: options.engine,
        threads: Some(NonZeroUsize::MIN),
        max_memory: Some(options.memory_limit() / workers as u64),
        cancel: options.cancel.or(move || stop.load(Ordering::Relaxed)),
    };
    let is_serial = options.threads == Some(NonZeroUsize::MIN);
    let (requests, queue) = mpsc::sync_channel(QUEUED * workers);
    let ((tickets, line), (consumed, freed)) = (mpsc::channel(), mpsc::channel());
    thread::scope(|scope| {
        scope.spawn(move || read(open(), is_serial, &requests, &tickets, &freed));
        for queue in std::iter::repeat_n(Arc::new(Mutex::new(queue)), workers) {
            let (worker, work) = (Worker { options: share.clone(), queue }, &work);
            scope.spawn(move || work(&worker));
        }
        let outcome = collect(line, consumed, |event| {
            // It is the workers that stop. But some reasons to, such as Python's signals, show only to
            // the caller's thread.
            if let Event::Tick(_) = event {
                options.cancel.check().ok();
            }
            consume(event)
        });
        has_stopped.store(true, Ordering::Relaxed);
        outcome
    })
}

/// `freed` brings back the weight of each ticket that has been consumed. If it `is_serial`, nothing
/// is read while a job is under way or its answer is consumed, so that only one core is at work.
fn read<T, J, A>(
    tasks: impl Iterator<Item = Task<T, J>>,
    is_serial: bool,
    requests: &SyncSender<Request<J, A>>,
    tickets: &Sender<Ticket<T, A>>,
    freed: &Receiver<u64>,
) -> Option<()> {
    let mut held = 0;
    for Task { item, job, weight } in tasks {
        let window = if is_serial && job.is_some() { 0 } else { WINDOW };
        let (reply, answer) = mpsc::sync_channel(1);
        tickets.send(Ticket { item, weight, answer: job.is_some().then_some(answer) }).ok()?;
        if let Some(job) = job {
            requests.send((job, reply)).ok()?;
        }
        held += weight;
        while held > window {
            held -= freed.recv().ok()?;
        }
    }
    Some(())
}

fn collect<T, A, E>(
    line: Receiver<Ticket<T, A>>,
    consumed: Sender<u64>,
    mut consume: impl FnMut(Event<T, A>) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    let (mut last_tick, mut next) = (Instant::now(), None::<Ticket<T, A>>);
    loop {
        if last_tick.elapsed() >= TICK {
            last_tick = Instant::now();
            if consume(Event::Tick(next.as_ref().map(|ticket| &ticket.item)))?.is_break() {
                return Ok(());
            }
        }
        let ticket = match next.take().map_or_else(|| line.recv_timeout(TICK), Ok) {
            Ok(ticket) => ticket,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        match ticket.answer.as_ref().map(|answer| answer.recv_timeout(TICK)).transpose() {
            Ok(answer) => {
                if consume(Event::Done(ticket.item, answer))?.is_break() {
                    return Ok(());
                }
                // The reader is gone once it has come to the end of the tasks.
                _ = consumed.send(ticket.weight);
            }
            Err(RecvTimeoutError::Timeout) => next = Some(ticket),
            // The worker has panicked, and the end of the scope passes that on.
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;

    use super::*;

    #[test]
    fn answers_come_in_order_and_the_reader_keeps_within_the_window() {
        let (read, mut next) = (AtomicU64::new(0), 0);
        let task = |number: u64| {
            read.store(number, Ordering::Relaxed);
            Task { item: number, job: (!number.is_multiple_of(3)).then_some(number), weight: 8 }
        };
        let work = |worker: &Worker<u64, u64>| worker.serve(|number| number * number);
        let outcome = in_order(
            &Default::default(),
            || (0..).map(task),
            work,
            |event| {
                if let Event::Done(number, square) = event {
                    assert_eq!((number, square), (next, (next % 3 > 0).then_some(next * next)));
                    assert!(read.load(Ordering::Relaxed) <= next + WINDOW / 8 + 1);
                    next += 1;
                }
                if next < 5000 { Ok(ControlFlow::Continue(())) } else { Err("enough") }
            },
        );
        assert_eq!(outcome, Err("enough"));
    }
}
