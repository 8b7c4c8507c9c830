//! Identifying patterns on every core, in their order, as they arrive, in bounded memory.
//!
//! ```text
//! reader --jobs--> workers
//!    '----tickets, in order----> the caller, who waits for each ticket's answer
//! ```

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use lifekit::{IdentifyOptions, Identity, identify_with};

use crate::cli::source::{Item, Items};
use crate::host::interrupt;
use crate::host::message::{Failure, safe};
use crate::host::progress::Progress;
use crate::host::quantity::grouped;

/// How far the workers may get ahead of a slow pattern, in tickets.
const WINDOW: usize = 1024;
/// A pattern takes one more ticket for every so many cells, so that few large ones are held.
const CELLS_A_TICKET: u128 = 1 << 16;
const TICK: Duration = Duration::from_millis(50);

/// A pattern whose warnings have not been shown, and what it is, if that was asked.
pub struct Finding {
    pub item: Item,
    pub identity: Option<Identity>,
}

pub enum Event {
    Found(Box<Finding>),
    Failed(Failure),
    /// A moment has passed: the time to flush output.
    Waiting,
}

struct Job {
    item: Item,
    is_first: bool,
    generation: Arc<AtomicU64>,
    answer: SyncSender<Event>,
}

enum Ticket {
    Ready(Event),
    Pending { label: String, generation: Arc<AtomicU64>, answer: Receiver<Event> },
    Filler,
}

/// Tells `consume` of each of the items in order, identified if there are `options` and it
/// `is_wanted`. It shows
/// progress meanwhile, and stops at the first error of `consume`.
pub fn identify_all<'a>(
    open: impl FnOnce() -> Items<'a> + Send,
    options: Option<&IdentifyOptions>,
    is_wanted: impl Fn(&Item) -> bool + Send,
    consume: impl FnMut(Event) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let workers = options.map_or(0, |options| options.engine.threads.map_or(cores, usize::from));
    let workers = workers.min(cores);
    let (jobs, queue) = mpsc::sync_channel(WINDOW);
    let (tickets, line) = mpsc::sync_channel(WINDOW);
    let (queue, stop) = (&Mutex::new(queue), &AtomicBool::new(false));
    thread::scope(|scope| {
        scope.spawn(move || read(open(), options.map(|_| jobs), is_wanted, &tickets));
        for options in std::iter::repeat_n(options, workers).flatten() {
            let next = || queue.lock().ok()?.recv().ok();
            scope.spawn(move || std::iter::from_fn(next).for_each(|job| work(job, options, stop)));
        }
        let result = collect(line, consume);
        stop.store(true, Ordering::Relaxed);
        result
    })
}

/// Ends with the items, or as soon as nobody takes tickets.
fn read(
    items: Items,
    jobs: Option<SyncSender<Job>>,
    is_wanted: impl Fn(&Item) -> bool,
    tickets: &SyncSender<Ticket>,
) -> Option<()> {
    for (index, item) in items.enumerate() {
        let cells = item.as_ref().map_or(0, |item| item.pattern.cells.population());
        let ticket = match (item, &jobs) {
            (Err(failure), _) => Ticket::Ready(Event::Failed(failure)),
            (Ok(item), Some(jobs)) if is_wanted(&item) => {
                let (label, generation) = (item.label(), Arc::<AtomicU64>::default());
                let (sender, answer) = mpsc::sync_channel(1);
                let is_first = index == 0;
                jobs.send(Job { item, is_first, generation: generation.clone(), answer: sender })
                    .ok()?;
                Ticket::Pending { label, generation, answer }
            }
            (Ok(item), _) => {
                Ticket::Ready(Event::Found(Box::new(Finding { item, identity: None })))
            }
        };
        tickets.send(ticket).ok()?;
        for _ in 0..(cells / CELLS_A_TICKET).min(WINDOW as u128 / 16) {
            tickets.send(Ticket::Filler).ok()?;
        }
    }
    Some(())
}

fn work(job: Job, options: &IdentifyOptions, stop: &AtomicBool) {
    let is_stopped = || stop.load(Ordering::Relaxed);
    if is_stopped() {
        return;
    }
    let mut options = options.clone();
    // The first may be the only one. The others share the cores with each other.
    if !job.is_first {
        options.engine.threads = Some(NonZeroUsize::MIN);
    }
    let identity = identify_with(&job.item.pattern, &options, |generation| {
        job.generation.store(generation, Ordering::Relaxed);
        if is_stopped() { ControlFlow::Break(()) } else { interrupt::flow() }
    });
    let event = match identity {
        Ok(identity) => {
            Event::Found(Box::new(Finding { item: job.item, identity: Some(identity) }))
        }
        Err(error) => Event::Failed(job.item.failure(error)),
    };
    // Nobody is waiting if the batch has been stopped.
    job.answer.send(event).ok();
}

fn collect(
    line: Receiver<Ticket>,
    mut consume: impl FnMut(Event) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (progress, mut done, mut last_tick) = (Progress::new(), 0_u64, Instant::now());
    loop {
        let event = match line.recv_timeout(TICK) {
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => Event::Waiting,
            Ok(Ticket::Filler) => continue,
            Ok(Ticket::Ready(event)) => event,
            Ok(Ticket::Pending { label, generation, answer }) => loop {
                progress.show(None, |_| {
                    let so_far = (done > 0).then(|| format!("{} done; ", grouped(done)));
                    let generation = grouped(generation.load(Ordering::Relaxed));
                    format!("{}gen {generation} of {}", so_far.unwrap_or_default(), safe(&label))
                });
                match answer.recv_timeout(TICK) {
                    Ok(event) => break event,
                    Err(RecvTimeoutError::Timeout) => consume(Event::Waiting)?,
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(Failure::new(label, anyhow!("the search crashed")).into());
                    }
                }
            },
        };
        interrupt::check()?;
        done += u64::from(!matches!(event, Event::Waiting));
        consume(event)?;
        if last_tick.elapsed() >= TICK {
            last_tick = Instant::now();
            consume(Event::Waiting)?;
        }
    }
}
